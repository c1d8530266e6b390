package translate

import (
	"crypto/sha256"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/exchange/translator"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// A rejection bars a wording of a source from the memory and the cache, until a reviewer approves it.
type rejection struct {
	Wording string        `json:"wording"`
	Page    ledger.PageID `json:"page"`
	// Reasons are for the translator. Those that were given to an author never leave the site.
	Reasons []string `json:"reasons,omitempty"`
	// Pointed is set if a reason was about this very segment, and not only about its page.
	Pointed bool `json:"pointed,omitempty"`
}

// rejections are keyed as the memory is, and then by the wording.
const rejections store.Table[rejection] = "translate.rejections"

// withWording adds a wording to a key. A no-break space is not a space here: it may be the very correction.
func withWording(key store.Key, wording string) store.Key {
	words := strings.FieldsFunc(html.UnescapeString(wording), func(r rune) bool { return r <= ' ' })
	sum := sha256.Sum256([]byte(strings.Join(words, " ")))
	return slices.Concat(key, sum[:16])
}

func (p pair) rejectionKey(source, wording string) store.Key {
	return withWording(p.memoryKey(source), wording)
}

// isRejected reports whether a wording is barred under any of some keys of the memory.
func isRejected(tx *store.Tx, wording string, memoryKeys ...store.Key) bool {
	return slices.ContainsFunc(memoryKeys, func(key store.Key) bool { return store.Bucket(rejections).Get(tx, withWording(key, wording)) != nil })
}

func bareWords(xml string) string { return strings.Join(strings.Fields(sentence.Plain(xml)), " ") }

// bar takes a wording of a source out of the memory, however a page has respelled it, and with it any longer
// wording that the source has there. The memory folder is not ours to change, so lookups pass over what is barred.
func (s *Service) bar(tx *store.Tx, p pair, source string, r rejection) {
	put := func(wording string) {
		before, _ := rejections.Get(tx, p.rejectionKey(source, wording))
		now := r
		now.Wording = wording
		if len(now.Reasons) == 0 {
			now.Reasons, now.Pointed = before.Reasons, before.Pointed
		}
		rejections.Put(tx, p.rejectionKey(source, wording), now)
	}
	words := bareWords(r.Wording)
	for {
		known, ok := s.remember(tx, p, source)
		if !ok || words == "" || !strings.Contains(bareWords(known.XML), words) {
			break
		}
		put(known.XML)
	}
	if cached, ok := s.lookUp(tx, p, r.Page, source); ok && bareWords(cached.XML) == words {
		put(cached.XML)
	}
	put(r.Wording)
	if key := p.memoryKey(source); isRejected(tx, string(memory.Get(tx, key)), key) {
		memory.Delete(tx, key)
	}
	p.dropAnswer(tx, source, r.Page)
	for key, xml := range answers.Scan(tx, p.answerKey(source)) { // those that were given for other pages
		if bareWords(string(xml)) == words {
			answers.Delete(tx, slices.Clone(key))
		}
	}
}

// dropAnswer has the translator asked again for a source.
func (p pair) dropAnswer(tx *store.Tx, source string, page ledger.PageID) {
	answers.Delete(tx, p.answerKey(source))
	answers.Delete(tx, p.answerKey(source).ID(uint64(page)))
}

// objections returns the wordings of a source that were sent back to a translator, with why.
func (p pair) objections(tx *store.Tx, source string) (found []translator.Objection) {
	for r := range rejections.Scan(tx, p.memoryKey(source)) {
		isNew := !slices.ContainsFunc(found, func(o translator.Objection) bool { return bareWords(o.Wording) == bareWords(r.Wording) })
		if len(r.Reasons) > 0 && isNew {
			found = append(found, translator.Objection{Wording: r.Wording, Reasons: r.Reasons})
		}
	}
	return found
}

// objectionsTo returns the objections to what some jobs lack, by source.
func (s *Service) objectionsTo(jobs []job) (map[string][]translator.Objection, error) {
	all := map[string][]translator.Objection{}
	return all, s.DB.View(func(tx *store.Tx) error {
		if isEmpty(tx, store.Bucket(rejections)) {
			return nil
		}
		for _, j := range jobs {
			for _, source := range j.missing {
				all[source] = j.objections(tx, source)
			}
		}
		return nil
	})
}

// approvedWording returns the wording of a page's last approved revision.
func (s *Service) approvedWording(tx *store.Tx, page ledger.PageID) map[merge.Pair]bool {
	approved := map[merge.Pair]bool{}
	rev := ledger.GetRevision(tx, ledger.GetLive(tx, page).Approved)
	if rev.Master == 0 {
		return approved
	}
	if c, err := s.Copies.Load(tx, rev); err == nil { // one that cannot be read vouches for nothing
		for _, piece := range merge.SuppliedWording(c) {
			approved[piece.Pair] = true
		}
	}
	return approved
}

// Pardon lifts the bar on the wording of a copy that is being approved. Wording that was rejected
// on another page stays barred if this page had it live already, since its reviewer did not look at it now.
func (s *Service) Pardon(tx *store.Tx, page ledger.Page, c merge.Copy) {
	handBacks.Delete(tx, store.ID(page.ID))
	if isEmpty(tx, store.Bucket(rejections)) {
		return
	}
	p := s.pairOf(page.Region, c)
	barred := lists.Filter(merge.Pairs(c), func(w merge.Pair) bool { return isRejected(tx, w.Target, p.memoryKey(w.Source)) })
	if len(barred) == 0 {
		return
	}
	before := s.approvedWording(tx, page.ID)
	for _, w := range barred {
		key := p.rejectionKey(w.Source, w.Target)
		if r, _ := rejections.Get(tx, key); r.Page == page.ID || !before[w] {
			rejections.Delete(tx, key)
		}
	}
}

// dropRepeats is for the answers that a page has just taken. One that repeats a rejected wording serves no other page,
// and the reviewer is told of it if they had asked for another.
func (j job) dropRepeats(tx *store.Tx) (notes []note) {
	if isEmpty(tx, store.Bucket(rejections)) {
		return nil
	}
	repeats := 0
	for _, source := range slices.Sorted(maps.Keys(j.answers)) {
		r, isRepeat := rejections.Get(tx, j.rejectionKey(source, j.answers[source].XML))
		if !isRepeat {
			continue
		}
		j.dropAnswer(tx, source, j.page.ID)
		if len(r.Reasons) == 0 {
			continue
		}
		repeats++
		if r.Pointed {
			notes = append(notes, note{ledger.System, source, j.translator.Name + " has given the rejected wording again."})
		}
	}
	if repeats > 0 && repeats == len(j.answers) && len(notes) == 0 {
		return []note{{ledger.System, "", j.translator.Name + " has changed nothing of the rejected wording."}}
	}
	return notes
}
