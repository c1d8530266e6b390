package inbox

import (
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/ledger"
)

// background returns what the review of a revision needs from the page's history.
func (cards *Cards) background(tx *store.Tx, rev ledger.Revision) (review.Background, error) {
	b := review.Background{Withheld: rev.Withheld}

	from := predecessor(tx, rev, ledger.GetLive(tx, rev.Page).Approved)
	if from.ID == 0 {
		return b, nil
	}
	var err error
	b.MovedFrom = from.Path
	b.MasterChanged = ledger.GetRevision(tx, from.Master).Hash != ledger.GetRevision(tx, rev.Master).Hash
	b.Predecessor, err = cards.Copies.Page(tx, from)
	return b, err
}

// predecessor returns the last revision at another address that rev's wording
// comes from, or the zero one if rev's address has been approved since.
func predecessor(tx *store.Tx, rev ledger.Revision, approved ledger.RevisionID) (from ledger.Revision) {
	for r := rev; r.ID != 0; r = ledger.GetRevision(tx, r.Previous) {
		if r.Path != rev.Path && from.ID == 0 {
			from = r
		}
		if r.ID <= approved {
			if r.Path == rev.Path && from.Hash == r.Hash { // it has only been away and back
				return ledger.Revision{}
			}
			break
		}
		if r.Donor != 0 && from.ID == 0 {
			return ledger.GetRevision(tx, r.Donor)
		}
	}
	return from
}
