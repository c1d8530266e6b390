package rollout

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A writing is the changes that bring one page's files up to its newest intent.
type writing struct {
	page    ledger.PageID
	intent  ledger.Intent
	changes []disk.Change // the page's file, then any that it has left
	errs    []error
}

// Write puts the pages' newest intents on disk and confirms them. It returns
// the paths at which it found somebody's edit instead, which the caller must
// look at. Nobody may look at the pages' files while it runs.
func Write(folder *disk.Folder, db *store.DB, ids []ledger.PageID) (edited []string, err error) {
	var writings []writing
	var pages []ledger.Page
	err = db.View(func(tx *store.Tx) error {
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			p, _ := ledger.GetPage(tx, id)
			pages = append(pages, p)
			if len(p.Unwritten) == 0 {
				continue
			}
			w, err := plan(tx, p)
			if err != nil {
				return err
			}
			writings = append(writings, w)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := storeLeftovers(folder, db, pages); err != nil || len(writings) == 0 {
		return nil, err
	}
	apply(folder, writings)
	var failure error
	err = db.Update(func(tx *store.Tx) error {
		for _, w := range writings {
			for i, err := range w.errs {
				if errors.Is(err, disk.ErrEdited) {
					edited = append(edited, w.changes[i].Path)
				} else if err != nil {
					failure = unwritable(err)
				}
			}
			w.confirm(tx)
		}
		return nil
	})
	return edited, errors.Join(err, failure)
}

// unwritable names no file, so that the pages of one folder share a cause.
func unwritable(err error) error {
	if at, ok := errors.AsType[*fs.PathError](err); ok {
		err = at.Err
	}
	return fmt.Errorf("the copy cannot be written: %w", err)
}

func plan(tx *store.Tx, p ledger.Page) (writing, error) {
	w := writing{page: p.ID, intent: p.Unwritten[len(p.Unwritten)-1]}
	data, err := ledger.GetBytes(tx, w.intent.Hash)
	guard := &disk.Guard{Before: p.Disk}
	for _, intent := range p.Unwritten {
		guard.Written = append(guard.Written, intent.Hash)
	}
	w.changes = []disk.Change{{Path: p.Path, Data: data, Guard: guard}}
	for _, left := range p.Left {
		w.changes = append(w.changes, disk.Change{Path: left.Path, Remove: true, Guard: &disk.Guard{Before: left.Hash}})
	}
	return w, err
}

func apply(folder *disk.Folder, writings []writing) {
	var changes []disk.Change
	for _, w := range writings {
		changes = append(changes, w.changes...)
	}
	errs := folder.Apply(changes)
	for i := range writings {
		w := &writings[i]
		w.errs, errs = errs[:len(w.changes)], errs[len(w.changes):]
		for _, left := range w.changes[1:] {
			folder.Prune(left.Path)
		}
	}
}

// confirm records what was written. Later intents may have joined meanwhile.
func (w writing) confirm(tx *store.Tx) {
	if slices.ContainsFunc(w.errs, func(err error) bool { return err != nil && !errors.Is(err, disk.ErrEdited) }) {
		return
	}
	ledger.SetFault(tx, w.page, ledger.Writing, ledger.Fault{})
	p, _ := ledger.GetPage(tx, w.page)
	p.Left = nil
	if i := slices.Index(p.Unwritten, w.intent); i >= 0 && w.errs[0] == nil {
		p.Disk, p.Base, p.Unwritten = w.intent.Hash, w.intent.Revision, p.Unwritten[i+1:]
	}
	ledger.PutPage(tx, p)
}

// storeLeftovers deals with what a crash left beside the pages' files. That may be an
// edit which a write displaced, so text that the store lacks goes into the
// history first. A page that is still to be written clears its own.
func storeLeftovers(folder *disk.Folder, db *store.DB, pages []ledger.Page) error {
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
