package ledger

import (
	"cmp"

	"github.com/signoff/signoff/engine/store"
)

// findHereSince returns what a new revision's HereSince is.
func findHereSince(tx *store.Tx, r Revision) RevisionID {
	if r.Previous == 0 || r.Donor != 0 {
		return 0
	}
	before := GetRevision(tx, r.Previous)
	if before.Path != r.Path {
		return 0
	}
	return cmp.Or(before.HereSince, before.ID)
}

// Predecessor returns the last revision at another address that rev's wording
// comes from, or the zero one if rev's address has been approved since.
func Predecessor(tx *store.Tx, rev Revision, approved RevisionID) (from Revision) {
	r := rev
	if rev.HereSince != 0 {
		r = GetRevision(tx, rev.HereSince)
	}
	for ; r.ID != 0; r = GetRevision(tx, r.Previous) {
		if r.Path != rev.Path && from.ID == 0 {
			from = r
		}
		if r.ID <= approved {
			if r.Path == rev.Path && from.Hash == r.Hash { // it was moved away and back, with no change
				return Revision{}
			}
			break
		}
		if r.Donor != 0 && from.ID == 0 {
			return GetRevision(tx, r.Donor)
		}
	}
	return from
}
