package ledger

import "github.com/signoff/signoff/engine/store"

// Rejections is how often a page has been turned down. Only package inbox writes it.
type Rejections struct {
	Count int        `json:"count"`
	Last  RevisionID `json:"last,omitempty"`
}

const rejections store.Table[Rejections] = "ledger.rejections"

// GetRejections returns a page's rejections. Last is 0 if a later revision has been approved.
func GetRejections(tx *store.Tx, l Live) Rejections {
	r, _ := rejections.Get(tx, store.ID(l.Page))
	if r.Last < l.Approved {
		r.Last = 0
	}
	return r
}

// AddRejection counts the rejection of a revision.
func AddRejection(tx *store.Tx, rev Revision) {
	r, _ := rejections.Get(tx, store.ID(rev.Page))
	rejections.Put(tx, store.ID(rev.Page), Rejections{r.Count + 1, rev.ID})
}
