package translate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/xliff"
	"github.com/signoff/signoff/internal/flow/discussion"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// A note comes with a translation, for the page's discussion.
type note struct {
	By     string `json:"by"`
	Source string `json:"source"` // "" for the page as a whole
	Text   string `json:"text"`
}

const (
	// seenNotes has a hash of each note that was sent, and under its page of each that came back. Tools drop a note's
	// author, and join notes into one, so ours are known by their words.
	seenNotes store.Bucket = "translate.seenNotes"
	// heldNotes wait, by page, for the translation that they are about to be written.
	heldNotes store.Table[[]note] = "translate.heldNotes"
)

func noteKey(page ledger.PageID, text string) store.Key {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r >= unicode.ReplacementChar && r <= 0xFFFF
	})
	return keyOf(store.ID(page), strings.Join(words, " "))
}

func markOurNotes(tx *store.Tx, files []xliff.File) {
	mark := func(notes []string) {
		for _, text := range notes {
			seenNotes.Put(tx, noteKey(0, text), nil)
			for line := range strings.Lines(text) {
				seenNotes.Put(tx, noteKey(0, line), nil)
			}
		}
	}
	for _, f := range files {
		mark(f.Notes)
		for _, u := range f.Units {
			mark(u.Notes)
		}
	}
}

// newNotes returns those of a source's notes that an agency wrote, and that the page's discussion does not have yet.
func (j job) newNotes(tx *store.Tx, source string, texts []string) (notes []note) {
	isOurs := func(text string) bool { return seenNotes.Get(tx, noteKey(0, text)) != nil }
	for _, text := range texts {
		if isOurs(text) || slices.Contains(j.describeContext(tx, source), text) {
			continue
		}
		text = strings.TrimSpace(strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), isOurs), ""))
		if key := noteKey(j.page.ID, source+" "+text); text != "" && seenNotes.Get(tx, key) == nil {
			seenNotes.Put(tx, key, nil)
			notes = append(notes, note{j.translator.Name, source, text})
		}
	}
	return notes
}

func holdNotes(tx *store.Tx, id ledger.PageID, notes []note) {
	if len(notes) > 0 {
		held, _ := heldNotes.Get(tx, store.ID(id))
		heldNotes.Put(tx, store.ID(id), append(held, notes...))
	}
}

// postNotes adds a page's held notes to its discussion, each on its segment, as far as the discussion's limits allow.
func (s *Service) postNotes(tx *store.Tx, id ledger.PageID) error {
	notes, _ := heldNotes.Get(tx, store.ID(id))
	if len(notes) == 0 {
		return nil
	}
	heldNotes.Delete(tx, store.ID(id))
	p, _ := ledger.GetPage(tx, id)
	c, err := s.Copies.Load(tx, ledger.GetRevision(tx, p.Head))
	if err != nil {
		return err
	}
	talk, places, blocks := s.discussion(tx, p), merge.Places(c), c.Page.Blocks()
	notes = notes[:min(len(notes), max(desk.MaxComments-len(ledger.Comments(tx, id)), 0))]
	for _, by := range lists.Distinct(lists.Map(notes, func(n note) string { return n.By })) {
		post := discussion.Post{By: desk.Caller{Person: by}, With: desk.WithDelivery}
		for _, n := range lists.Filter(notes, func(n note) bool { return n.By == by }) {
			remark := desk.Remark{Text: n.Text}
			if text := []rune(n.Text); len(text) > desk.MaxComment {
				remark.Text = string(text[:desk.MaxComment-1]) + "…"
			}
			place, isPlaced := places[n.Source]
			if i := slices.IndexFunc(blocks, func(b page.Block) bool { return isPlaced && b.Segment == place.Segment }); i >= 0 {
				remark.Line, remark.Segment = blocks[i].Line, &place.Segment
			}
			checked, err := talk.Check(remark, p.Head)
			if err != nil {
				return err
			}
			post.Remarks = append(post.Remarks, checked)
		}
		talk.Add(post)
	}
	return nil
}
