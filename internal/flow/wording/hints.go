package wording

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// Hints returns what the memory and the glossary have for a segment of a page's head.
func (s *Service) Hints(tx *store.Tx, p ledger.Page, segment int) (desk.Hints, error) {
	hints := desk.Hints{Matches: []desk.Match{}, Terms: []desk.Term{}}
	if p.IsMaster() || p.Head == 0 {
		return hints, nil
	}
	c, err := s.load(tx, ledger.GetRevision(tx, p.Head))
	if err != nil {
		return hints, err
	}
	if segment < 0 || segment >= len(c.Page.Segments) {
		return hints, fmt.Errorf("the page has no segment %d", segment)
	}
	hints.Matches = s.findMatches(tx, p, c, segment)
	glossary := review.GlossaryOf(s.Setup.Settings(), p.Region)
	for _, t := range glossary.Terms(c, segment) {
		if t.Missing {
			t.Suspects = glossary.Suspects(c, segment, t)
		}
		hints.Terms = append(hints.Terms, t)
	}
	return hints, nil
}

// findMatches returns the memory's wordings that would change a segment, best first.
func (s *Service) findMatches(tx *store.Tx, p ledger.Page, c merge.Copy, segment int) []desk.Match {
	const perSlot, most = 3, 5
	matches := []desk.Match{}
	for _, slot := range c.Slots(segment) {
		for _, m := range s.Translator.Matches(tx, p.Region, c, slot.Source.XML(), perSlot) {
			wording, raw, ok := slot.Try(m.Target)
			if !ok || slices.ContainsFunc(matches, func(other desk.Match) bool { return other.Editable == raw }) {
				continue
			}
			match := desk.Match{Percent: m.Percent, By: m.By, Wording: desk.Text{{Text: wording.Plain()}}, Editable: raw}
			match.Source = worddiff.Text(desk.Text{{Text: merge.WordsOf(m.Source).Plain()}}, desk.Text{{Text: merge.WordsOf(slot.Source.XML()).Plain()}})
			matches = append(matches, match)
		}
	}
	slices.SortStableFunc(matches, func(a, b desk.Match) int { return cmp.Compare(b.Percent, a.Percent) })
	return matches[:min(len(matches), most)]
}
