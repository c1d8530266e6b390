package wording

import (
	"fmt"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/review"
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
	glossary := review.GlossaryOf(s.Setup.Settings(), p.Region)
	for _, t := range glossary.Terms(c, segment) {
		if t.Missing {
			t.Suspects = glossary.Suspects(c, segment, t)
		}
		hints.Terms = append(hints.Terms, t)
	}
	return hints, nil
}
