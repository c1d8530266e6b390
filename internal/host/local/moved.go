package local

import (
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// noteMove returns a revision's background, and says in out where the page came from.
func (s *Site) noteMove(tx *store.Tx, rev ledger.Revision, out *desk.Review) (review.Background, error) {
	if out.Item.TakeDown {
		return review.Background{}, nil
	}
	background, err := s.Cards.Background(tx, rev)
	out.MovedFrom = background.MovedFrom
	if out.MovedFrom != "" {
		out.Rows = append(out.Rows, changedRow("address", out.MovedFrom, rev.Path))
	}
	return background, err
}
