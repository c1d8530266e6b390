package translate

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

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

func keyOf(prefix store.Key, source string) store.Key {
	sum := sha256.Sum256([]byte(source))
	return slices.Concat(prefix, sum[:16])
}

func (p pair) memoryKey(source string) store.Key { return keyOf(p.memoryPrefix, source) }
func (p pair) answerKey(source string) store.Key { return keyOf(p.answerPrefix, source) }

// lookUp returns the translation of a source that needs no translator, and whether there is one.
func (s *Service) lookUp(tx *store.Tx, p pair, page ledger.PageID, source string) (merge.Answer, bool) {
	if xml := memory.Get(tx, p.memoryKey(source)); xml != nil {
		return merge.Answer{XML: string(xml), Wording: merge.Memory, By: "approved before"}, true
	}
	if t, ok := s.Setup.Current().Memory.Find(p.target, source); ok {
		return merge.Answer{XML: t.XML, Wording: merge.Memory, By: t.Label}, true
	}
	for _, variant := range p.variants {
		if xml := memory.Get(tx, keyOf(languagesKey(p.source, variant), source)); xml != nil {
			return merge.Answer{XML: string(xml), Wording: merge.Memory, By: "approved for " + variant}, true
		}
		if t, ok := s.Setup.Current().Memory.Find(variant, source); ok {
			return merge.Answer{XML: t.XML, Wording: merge.Memory, By: t.Label}, true
		}
	}
	key := p.answerKey(source)
	xml := answers.Get(tx, key.ID(uint64(page)))
	if xml == nil {
		xml = answers.Get(tx, key)
	}
	answer := merge.Answer{XML: string(xml), Wording: merge.Machine, By: p.translator.Name}
	if p.translator.Type == site.Pseudo {
		answer.Wording = merge.Pseudo
	}
	return answer, xml != nil
}

// knownTo is lookUp for one page. It also knows what an agency has been sent and has not returned.
func (s *Service) knownTo(tx *store.Tx, p pair, page ledger.PageID) merge.Known {
	found := map[string]merge.Answer{}
	return func(source string) (merge.Answer, bool) {
		answer, seen := found[source]
		if !seen {
			var ok bool
			switch answer, ok = s.lookUp(tx, p, page, source); {
			case ok:
			case p.translator.Type == site.XLIFF && ordered.Get(tx, p.answerKey(source)) != nil:
				answer = merge.Answer{Wording: merge.Pending}
			default:
				answer = merge.Answer{}
			}
			found[source] = answer
		}
		return answer, answer.Wording != ""
	}
}

// Learn adds an approved copy's wording to the memory.
func (s *Service) Learn(tx *store.Tx, region string, c merge.Copy) {
	storePairs(tx, memory, s.pairOf(region, c), merge.Pairs(c))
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

// LearnAdopted keeps an adopted copy's wording as suggestions.
func (s *Service) LearnAdopted(tx *store.Tx, region string, c merge.Copy) {
	storePairs(tx, suggestions, s.pairOf(region, c), merge.AdoptedPairs(c))
}

func storePairs(tx *store.Tx, in store.Bucket, p pair, pairs []merge.Pair) {
	for _, learned := range pairs {
		if key := p.memoryKey(learned.Source); string(in.Get(tx, key)) != learned.Target {
			in.Put(tx, key, []byte(learned.Target))
		}
	}
}

// Suggest offers a copy's reviewer the wording that adopted pages have for its pending segments.
func (s *Service) Suggest(tx *store.Tx, page ledger.Page, c merge.Copy) merge.Copy {
	p := s.pairOf(page.Region, c)
	return merge.Suggest(c, s.Copies.Target(page), func(source string) string { return p.suggestion(tx, source) })
}

// suggestion returns how an adopted page words a source, or "".
func (p pair) suggestion(tx *store.Tx, source string) string {
	return string(suggestions.Get(tx, p.memoryKey(source)))
}

// A Quote is the text that some copies need translated. It counts each source
// once for each language, as it would be billed.
type Quote struct {
	Characters       int // that a translator would be sent
	MemoryCharacters int // that are known already
	// ByTranslator divides Characters among the translators; those of regions with none are in no entry.
	ByTranslator map[string]int
	seen         map[string]bool
}

// Quote adds a region's copy to q.
func (s *Service) Quote(tx *store.Tx, q *Quote, region string, c merge.Copy) {
	if q.seen == nil {
		q.seen, q.ByTranslator = map[string]bool{}, map[string]int{}
	}
	p := s.pairOf(region, c)
	for _, need := range merge.Needs(c, s.knownTo(tx, p, 0)) {
		source := need.Source
		key := string(p.answerKey(source))
		if q.seen[key] {
			continue
		}
		q.seen[key] = true
		characters := utf8.RuneCountInString(source)
		if _, ok := s.lookUp(tx, p, 0, source); ok {
			q.MemoryCharacters += characters
			continue
		}
		q.Characters += characters
		if p.translator.Name != "" {
			q.ByTranslator[p.translator.Name] += characters
		}
	}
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
