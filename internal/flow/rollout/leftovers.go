package rollout

import (
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

// salvage deals with what a crash left beside the pages' files. That may be an
// edit which a write displaced, so text that the store lacks goes into the
// history first. A page that is still to be written clears its own.
func salvage(folder *disk.Folder, db *store.DB, pages []ledger.Page) error {
	for _, p := range pages {
		left, _, err := folder.Read(disk.Aside(p.Path), page.MaxSize)
		if err != nil { // nothing is there, or the write will say what is wrong
			continue
		}
		err = db.Update(func(tx *store.Tx) error {
			if len(left) > 0 && !ledger.HasBytes(tx, disk.Sum(left)) {
				ledger.Log(tx, ledger.Entry{Event: ledger.Recovered, Page: p.ID, Path: p.Path, Hash: ledger.PutBytes(tx, left), Comment: string(left)})
			}
			return nil
		})
		if err == nil && len(p.Unwritten) == 0 {
			err = folder.Apply([]disk.Change{{Path: disk.Aside(p.Path), Remove: true}})[0]
		}
		if err != nil {
			return err
		}
	}
	return nil
}
