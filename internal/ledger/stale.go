package ledger

import (
	"cmp"

	"github.com/signoff/signoff/engine/store"
)

// Source returns a copy's master, with the bytes that the copy's wording is of. Those are older if the copy is stale.
func (r Revision) Source(tx *store.Tx) Revision {
	master := GetRevision(tx, r.Master)
	master.Hash = cmp.Or(r.MadeFrom, master.Hash)
	return master
}

// onceStale has the pages that are stale, or have been.
const onceStale store.Bucket = "ledger.stale"

// PutSource keeps the older master that a stale copy's revision is made from.
func PutSource(tx *store.Tx, rev Revision, master []byte) {
	PutBytes(tx, master)
	mark(tx, onceStale, store.ID(rev.Page), false, true)
}

// CountStale returns how many copies are stale, and follow a master that wants them.
func CountStale(tx *store.Tx) (n int) {
	for p := range pages.Via(tx, onceStale.Scan(tx, nil)) {
		if !p.Gone && !p.Detached && p.Retired == "" && p.Family != "" && GetRevision(tx, p.Head).MadeFrom != "" {
			n++
		}
	}
	return n
}
