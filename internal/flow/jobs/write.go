package jobs

import (
	"errors"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/packages"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/docview"
)

// write changes the site's files, each only if it still holds the bytes that were kept.
func (w *activeJob) write(items []*activeRow) {
	if len(items) == 0 {
		return
	}
	var opened *packages.File
	if w.Kind == desk.InstallJob {
		var err error
		if opened, err = packages.Open(w.inStateDir(w.Package)); err != nil {
			for _, it := range items {
				it.fail(err)
			}
			return
		}
		defer opened.Close()
	}
	var changes []disk.Change
	var changed []*activeRow
	size := 0
	for _, it := range items {
		c, err := w.change(it, opened)
		if err != nil {
			it.fail(err)
			continue
		}
		if !c.Remove {
			it.Hash = c.Hash()
			c.Guard.Written = []disk.Hash{it.Hash}
		}
		changes, changed = append(changes, c), append(changed, it)
		size += len(c.Data)
		if size >= batchBytes {
			w.apply(changes, changed)
			changes, changed, size = nil, nil, 0
		}
	}
	w.apply(changes, changed)
}

// change returns what a row does to its file.
func (w *activeJob) change(it *activeRow, opened *packages.File) (c disk.Change, err error) {
	c = disk.Change{Path: it.Page, Remove: w.Kind == desk.DeleteJob, Guard: &disk.Guard{Before: it.Before}}
	switch w.Kind {
	case desk.InstallJob:
		err = w.unpack(&c, it, opened)
	case desk.RestoreJob:
		c.Stream = ledger.Stream(w.DB, it.Hash)
		err = w.DB.View(func(tx *store.Tx) error {
			c.Mode, _ = displacedModes.Get(tx, modeKey(it.Page, it.Hash))
			return nil
		})
	}
	return c, err
}

// unpack gives a change the bytes that a package has for a row.
func (w *activeJob) unpack(c *disk.Change, it *activeRow, opened *packages.File) error {
	entry, err := opened.Entry(it.Entry)
	if err != nil {
		return err
	}
	src := entry.Source()
	c.Executable = src.Executable
	if !it.Node {
		c.Stream.Content = src.Content
		c.Stream.Hash, err = disk.SumOf(src.Content)
		return err
	}
	var held []byte
	err = w.DB.View(func(tx *store.Tx) (err error) {
		if it.Before != "" && ledger.SizeOf(tx, it.Before) <= docview.MaxSize {
			held, err = ledger.GetBytes(tx, it.Before)
		}
		return err
	})
	if err == nil {
		c.Data, err = opened.NodeBytes(entry, held, w.destination())
	}
	return err
}

func (w *activeJob) apply(changes []disk.Change, items []*activeRow) {
	for i, err := range w.folder.Apply(changes) {
		if errors.Is(err, disk.ErrEdited) {
			items[i].fail(errors.New("the file was edited meanwhile, and is left as it is"))
		} else if err != nil {
			items[i].fail(err)
		}
	}
}

// noteWritten puts a row's change of a file in the history, with the bytes that it displaced.
func (w *activeJob) noteWritten(tx *store.Tx, it *activeRow) {
	p, _ := pageAt(tx, it.Page)
	entry := ledger.Entry{Event: installed, Page: p.ID, Path: it.Page, Hash: it.Before}
	switch {
	case w.Kind == desk.DeleteJob:
		entry.Event = deleted
	case it.Before != "" && it.Before != it.Hash:
		entry.Event = replaced
	case w.Kind == desk.RestoreJob:
		entry.Event, entry.Hash = restored, it.Hash
	}
	w.log(tx, entry)
}
