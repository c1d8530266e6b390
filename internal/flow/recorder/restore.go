package recorder

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

const backups store.Table[uint64] = "recorder.backups"

// CountBackup puts the store ahead of a backup that has just been made.
func (r *Recorder) CountBackup(tx *store.Tx) error {
	count, _ := backups.Get(tx, store.Name("count"))
	backups.Put(tx, store.Name("count"), count+1)
	return nil
}

// progress grows with all that happens to a site.
func progress(tx *store.Tx) uint64 {
	count, _ := backups.Get(tx, store.Name("count"))
	return ledger.LastEntry(tx) + count
}

// progressFile has the store's progress. A backup leaves the file out, so a store that is behind it has been restored.
func (r *Recorder) progressFile() string { return filepath.Join(r.Root, site.StateDir, "progress") }

// NoteProgress writes down how far the store has come. A note that is late or
// lost only hides a restore, which the record then shows; so it is not synced, and it fails in silence.
func (r *Recorder) NoteProgress() {
	var last uint64
	if r.DB.View(func(tx *store.Tx) error { last = progress(tx); return nil }) != nil {
		return
	}
	if noted, there := r.readProgress(); !there || noted != last {
		_ = os.WriteFile(r.progressFile(), strconv.AppendUint(nil, last, 10), 0o660)
	}
}

func (r *Recorder) readProgress() (last uint64, there bool) {
	data, err := os.ReadFile(r.progressFile())
	last, _ = strconv.ParseUint(string(data), 10, 64)
	return last, err == nil
}

// Open must run before any task does. It names a new store, and makes a restored one safe.
func (r *Recorder) Open() error {
	folder, err := disk.Open(r.Root)
	if err != nil {
		return err
	}
	defer folder.Close()
	var named, restored bool
	var later record.Entries
	err = r.DB.View(func(tx *store.Tx) error {
		noted, there := r.readProgress()
		last := progress(tx)
		named = StoreName(tx) != ""
		restored = last > 0 && (noted > last || named && !there)
		if last > 0 {
			later = r.laterEntries(tx, folder, restored)
		}
		restored = restored || len(FromElsewhere(tx, later)) < len(later)
		return nil
	})
	if err == nil && restored {
		err = r.catchUp(later)
	}
	if err != nil {
		return err
	}
	r.NoteProgress()
	if named {
		return nil
	}
	return r.DB.Update(func(tx *store.Tx) error { renameStore(tx); return nil })
}

// laterEntries returns what the record says of the time after the ledger's last change.
// Unless all files are asked for, it reads only those that are not as this store left them.
func (r *Recorder) laterEntries(tx *store.Tx, folder *disk.Folder, all bool) record.Entries {
	regions, _ := record.Regions(r.Root) // a record that cannot be read is named when it is next written
	regions = slices.DeleteFunc(regions, func(region string) bool { return !all && isAsWritten(tx, folder, region) })
	entries, _ := record.Read(folder, regions...)
	last := ledger.LastChange(tx)
	maps.DeleteFunc(entries, func(path string, e record.Entry) bool {
		_, known := ledger.PageAt(tx, path)
		return known && !e.Time.After(last)
	})
	return entries
}

// catchUp takes from the record what was decided after the backup. What would
// go live by itself at once may have been cancelled since, so it waits for an admin.
func (r *Recorder) catchUp(later record.Entries) error {
	if err := r.DB.Update(r.suspendOverdue); err != nil {
		return err
	}
	if err := (Replay{Recorder: r}).Run(later); err != nil {
		return err
	}
	return r.DB.Update(func(tx *store.Tx) error {
		for _, path := range slices.Sorted(maps.Keys(later)) {
			r.takeDownOvertaken(tx, later[path], later)
		}
		for _, item := range slices.Collect(r.Engine.Items(tx)) {
			if item.Held != nil { // it may have been undone since
				if err := r.Engine.Undo(tx, item.ID); err != nil {
					return err
				}
			}
		}
		const text = `the store is from a backup: what was decided since is lost from the history, and "signoff status" names any appointment that now waits for you`
		ledger.Log(tx, ledger.Entry{Event: ledger.Restored, Comment: text})
		r.Notifier.Tell(tx, []string{site.Admins}, desk.Notice{Kind: desk.NoticeMessage, Text: text})
		renameStore(tx)
		return nil
	})
}

// takeDownOvertaken takes down the pages that the backup has as live with another version of a file than a page that
// went live later. They cannot have been on the site by then, and to put them back would change that page's picture.
func (r *Recorder) takeDownOvertaken(tx *store.Tx, e record.Entry, all record.Entries) {
	p, _ := ledger.PageAt(tx, e.Page)
	for e.Live != nil && e.Next == nil {
		wait := publish.WaitsFor(tx, r.Setup.Settings(), p, ledger.GetLive(tx, p.ID))
		if wait == nil || wait.File == "" || !ledger.GetLive(tx, wait.Other.ID).IsLive() || !all[wait.Other.Path].Time.Before(e.Time) {
			return
		}
		r.Publisher.TakeDown(tx, wait.Other.ID, publish.Removal{Basis: ledger.Unreviewed, By: []string{ledger.System}})
	}
}

// suspendOverdue has each appointment whose time has passed wait for an admin.
func (r *Recorder) suspendOverdue(tx *store.Tx) error {
	for _, p := range slices.Collect(ledger.Appointed(tx)) {
		if next := ledger.GetLive(tx, p.ID).Next; next != nil && !next.NotBefore.IsZero() && !next.NotBefore.After(tx.Now()) {
			r.Publisher.SuspendRestored(tx, p)
		}
	}
	return nil
}
