package ledger

import (
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/sys/disk"
)

// PeekBytes returns the bytes with a hash at a cost that does not depend on
// their size: it neither copies nor checks them. They must not be changed, nor
// used after the transaction.
func PeekBytes(tx *store.Tx, h disk.Hash) []byte {
	return blobs.Get(tx, hashes.Get(tx, store.Key(h)))
}
