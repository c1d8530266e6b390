package translate

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// The keys of these buckets are a prefix of a [pair], and a hash of the source text.
const (
	// memory has the wording of approved pages.
	memory store.Bucket = "translate.memory"
	// suggestions has adopted wording, which may be stale and is never applied unasked.
	suggestions store.Bucket = "translate.suggestions"
	// answers has what each translator returned, so that nothing is paid for
	// twice. An answer that was given for one page is under that page as well.
	answers store.Bucket = "translate.answers"
)

// A sourceSum stands for a source in a key.
type sourceSum [16]byte

func sumOf(source string) sourceSum {
	var short [256]byte // most sources need no room on the heap
	sum := sha256.Sum256(append(short[:0], source...))
	return sourceSum(sum[:])
}

func (sum sourceSum) under(prefix store.Key) store.Key {
	return append(append(make(store.Key, 0, len(prefix)+len(sum)), prefix...), sum[:]...)
}

func keyOf(prefix store.Key, source string) store.Key { return sumOf(source).under(prefix) }

func (p pair) memoryKey(source string) store.Key { return keyOf(p.memoryPrefix, source) }
func (p pair) answerKey(source string) store.Key { return keyOf(p.answerPrefix, source) }

const approvedBefore = "approved before"

// remember returns the memory's wording for a source, and whether it has one: what was approved, or else
// what the memory folder has, or else what was imported. The variants of the language come after its own.
// Rejected wording is passed over.
func (s *Service) remember(tx *store.Tx, p pair, source string) (merge.Answer, bool) {
	return s.rememberSummed(tx, &p, source, sumOf(source))
}

func (s *Service) rememberSummed(tx *store.Tx, p *pair, source string, sum sourceSum) (merge.Answer, bool) {
	own := sum.under(p.memoryPrefix)
	key, by := own, approvedBefore
	for i, target := range append([]string{p.target}, p.variants...) {
		if i > 0 {
			key, by = sum.under(languagesKey(p.source, target)), "approved for "+target
		}
		isBarred := func(xml string) bool { return isRejected(tx, xml, key, own) }
		if xml := memory.Get(tx, key); xml != nil && !isBarred(string(xml)) {
			return merge.Answer{XML: string(xml), Wording: merge.Memory, By: by}, true
		}
		if t, ok := s.Setup.Current().Memory.Find(target, source); ok && !isBarred(t.XML) {
			return merge.Answer{XML: t.XML, Wording: merge.Memory, By: t.Label}, true
		}
		if t, ok := imported.Get(tx, key); ok && !isBarred(t.XML) {
			return merge.Answer{XML: t.XML, Wording: merge.Memory, By: t.File}, true
		}
	}
	return merge.Answer{}, false
}

// lookUp returns the translation of a source that needs no translator, and whether there is one.
func (s *Service) lookUp(tx *store.Tx, p pair, page ledger.PageID, source string) (merge.Answer, bool) {
	sum := sumOf(source)
	if answer, ok := s.rememberSummed(tx, &p, source, sum); ok {
		return answer, true
	}
	key := sum.under(p.answerPrefix)
	var xml []byte
	if p.translator.Type == site.XLIFF { // only an agency answers for one page
		xml = answers.Get(tx, key.ID(uint64(page)))
	}
	if xml == nil {
		xml = answers.Get(tx, key)
	}
	answer := merge.Answer{XML: string(xml), Wording: merge.Machine, By: p.translator.Name}
	switch p.translator.Type {
	case site.Pseudo:
		answer.Wording = merge.Pseudo
	case site.XLIFF:
		answer.Wording = merge.Agency
	}
	return answer, xml != nil
}

// usualSources is about how many texts a short page needs translated.
const usualSources = 24

// knownTo is lookUp for one page. It also knows what an agency has been sent and has not returned.
func (s *Service) knownTo(tx *store.Tx, p pair, page ledger.PageID) merge.Known {
	return func(source string) (merge.Answer, bool) {
		if answer, ok := s.lookUp(tx, p, page, source); ok {
			return answer, true
		}
		if p.translator.Type == site.XLIFF && ordered.Get(tx, p.answerKey(source)) != nil {
			return merge.Answer{Wording: merge.Pending}, true
		}
		return merge.Answer{}, false
	}
}

// Learn adds an approved copy's wording to the memory. pairs are its [merge.Pairs], which Learn may change.
func (s *Service) Learn(tx *store.Tx, region string, c merge.Copy, pairs []merge.Pair) {
	if isEmpty(tx, memory) {
		marks.Put(tx, allListed, nil)
	}
	p := s.pairOf(region, c)
	pairs = withoutCorrected(tx, p, pairs)
	storePairs(tx, memory, p, pairs)
	for _, learned := range pairs {
		listSource(tx, learned.Source)
	}
}

// Forget takes a copy's wording out of the memory, where no other has replaced it.
func (s *Service) Forget(tx *store.Tx, region string, c merge.Copy) {
	p := s.pairOf(region, c)
	for _, learned := range merge.Pairs(c) {
		if key := p.memoryKey(learned.Source); string(memory.Get(tx, key)) == learned.Target {
			memory.Delete(tx, key)
		}
	}
}

// LearnAdopted keeps an adopted copy's wording as suggestions. pairs are its [merge.AdoptedPairs].
func (s *Service) LearnAdopted(tx *store.Tx, region string, c merge.Copy, pairs []merge.Pair) {
	storePairs(tx, suggestions, s.pairOf(region, c), pairs)
}

func storePairs(tx *store.Tx, in store.Bucket, p pair, pairs []merge.Pair) {
	hasRejections := !isEmpty(tx, store.Bucket(rejections))
	for _, learned := range pairs {
		key := p.memoryKey(learned.Source)
		if string(in.Get(tx, key)) != learned.Target && (!hasRejections || !isRejected(tx, learned.Target, key)) {
			in.Put(tx, key, []byte(learned.Target))
		}
	}
}

// Suggest offers a copy's reviewer the wording that adopted pages have for its pending segments.
func (s *Service) Suggest(tx *store.Tx, page ledger.Page, c merge.Copy) merge.Copy {
	if isEmpty(tx, suggestions) {
		return c
	}
	p := s.pairOf(page.Region, c)
	return merge.Suggest(c, s.Copies.Target(page), func(source string) string { return p.suggestion(tx, source) })
}

// suggestion returns how an adopted page words a source, or "".
func (p pair) suggestion(tx *store.Tx, source string) string {
	xml := string(suggestions.Get(tx, p.memoryKey(source)))
	if xml != "" && isRejected(tx, xml, p.memoryKey(source)) {
		return ""
	}
	return xml
}

// describeSources says for the history where a translation came from.
func describeSources(answers map[string]merge.Answer) string {
	counts := map[string]int{}
	for _, a := range answers {
		if a.Wording == merge.Memory {
			counts["from memory ("+a.By+")"]++
		} else {
			counts["by "+a.By]++
		}
	}
	var parts []string
	for _, from := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[from], from))
	}
	return "segments: " + strings.Join(parts, ", ")
}
