package local

import (
	"context"
	"fmt"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

// Picture implements [desk.Pictures].
func (d *Desk) Picture(_ context.Context, hash string) ([]byte, error) {
	if !d.canReadAll() {
		return nil, d.mustBeAdmin("fetch pictures")
	}
	return read(d, func(tx *store.Tx) ([]byte, error) {
		size := len(ledger.PeekBytes(tx, disk.Hash(hash)))
		if size > desk.MaxPicture {
			return nil, fmt.Errorf("the file %.8s has %d bytes, and a review shows pictures of up to %d", hash, size, desk.MaxPicture)
		}
		return ledger.GetBytes(tx, disk.Hash(hash))
	})
}
