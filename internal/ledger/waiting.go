package ledger

import (
	"iter"

	"github.com/signoff/signoff/engine/store"
)

// waitingChanges has the pages with a change on disk that cannot be taken in while the generator's config is broken. Only package intake writes it.
const waitingChanges store.Bucket = "ledger.waitingChanges"

// HasWaitingChange reports whether a page, its master or one of its files is known to have a change that waits for the generator's config.
func HasWaitingChange(tx *store.Tx, id PageID) bool {
	return waitingChanges.Get(tx, store.ID(id)) != nil
}

// SetWaitingChange sets or clears [HasWaitingChange].
func SetWaitingChange(tx *store.Tx, id PageID, has bool) {
	mark(tx, waitingChanges, store.ID(id), HasWaitingChange(tx, id), has)
}

// WithWaitingChange yields the pages for which [HasWaitingChange] holds.
func WithWaitingChange(tx *store.Tx) iter.Seq[Page] {
	return pages.Via(tx, waitingChanges.Scan(tx, nil))
}
