// Package recorder keeps the repository's record of approvals level with the
// ledger, and takes from it what a lost or restored store lacks. It must not
// know how a revision came to be approved.
package recorder

import (
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/flow/withdraw"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A Recorder keeps one site's record.
type Recorder struct {
	Root       string
	DB         *store.DB
	Queue      *queue.Queue
	Engine     *engine.Engine
	Setup      *setup.Loader
	Copies     *rollout.Copies
	Publisher  *publish.Publisher
	Notifier   *notify.Notifier
	Withdrawer *withdraw.Withdrawer
}

const (
	// names has the name under which this store signs its lines.
	names store.Bucket = "recorder.name"
	// stamps has how each region's file stood when this store last wrote it.
	stamps store.Bucket = "recorder.stamps"
)

// StoreName returns the name under which this store signs its lines.
func StoreName(tx *store.Tx) string { return string(names.Get(tx, store.Name("store"))) }

func renameStore(tx *store.Tx) {
	names.Put(tx, store.Name("store"), []byte(strings.ToLower(rand.Text()[:8])))
}

// stampOf is empty for a region that has no file.
func stampOf(folder *disk.Folder, region string) string {
	info, err := folder.Stat(record.File(region))
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

// isAsWritten reports whether a region's file is as this store left it.
func isAsWritten(tx *store.Tx, folder *disk.Folder, region string) bool {
	stamp := stamps.Get(tx, store.Name(region))
	return stamp != nil && string(stamp) == stampOf(folder, region)
}

// QueueChangedFiles queues the rewriting of each region's file that somebody else has changed or deleted, as a checkout does.
func (r *Recorder) QueueChangedFiles(folder *disk.Folder) error {
	var stale []string
	err := r.DB.View(func(tx *store.Tx) error {
		regions := ledger.Regions(tx)
		stale = slices.DeleteFunc(regions, func(region string) bool { return isAsWritten(tx, folder, region) })
		return nil
	})
	if err != nil || len(stale) == 0 {
		return err
	}
	return r.DB.Update(func(tx *store.Tx) error {
		for _, region := range stale {
			r.Queue.Add(tx, ledger.RecordTask(region, ""))
		}
		return nil
	})
}

// Write does a batch of [ledger.RecordLane].
func (r *Recorder) Write(folder *disk.Folder, batch []queue.Task) (queue.Record, error) {
	paths := map[string][]string{} // by region
	for _, t := range batch {
		region, path := ledger.ReadRecordTask(t)
		paths[region] = append(paths[region], path)
	}
	var changed []*record.Sheet
	for region := range paths {
		sheet, err := record.ReadSheet(folder, region)
		if err == nil {
			err = r.DB.View(func(tx *store.Tx) error {
				if slices.Contains(paths[region], "") || !isAsWritten(tx, folder, region) {
					paths[region] = append(addresses(tx, region), sheet.Pages()...)
				}
				return r.updateSheet(tx, sheet, paths[region])
			})
		}
		if err != nil {
			return nil, err
		}
		if sheet.IsChanged() {
			changed = append(changed, sheet)
		}
	}
	if len(changed) > 0 {
		if err := record.Write(folder, changed); err != nil {
			return nil, err
		}
	}
	written := map[string]string{}
	for region := range paths {
		written[region] = stampOf(folder, region)
	}
	return func(tx *store.Tx) error {
		for region, stamp := range written {
			stamps.Put(tx, store.Name(region), []byte(stamp))
		}
		return nil
	}, nil
}

// addresses returns every path at which a region has a copy or a release.
func addresses(tx *store.Tx, region string) (paths []string) {
	for p := range ledger.InRegion(tx, region) {
		if p.Head != 0 {
			paths = append(paths, p.Path)
		}
		for _, release := range ledger.GetLive(tx, p.ID).Releases() {
			paths = append(paths, release.Path)
		}
	}
	return paths
}

// updateSheet puts the ledger's entries for some addresses in a region's file.
func (r *Recorder) updateSheet(tx *store.Tx, sheet *record.Sheet, paths []string) error {
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		theirs, listed, err := sheet.Get(path)
		if ours := r.entryFor(tx, path); err == nil && ours.Page != "" && (!listed || supersedes(ours, theirs)) {
			err = sheet.Set(ours)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// supersedes is false if the file's entry says as much as the ledger's, or has later news from another clone.
func supersedes(ours, theirs record.Entry) bool {
	isSame := ours.Approves(theirs) && slices.EqualFunc(ours.Withdrawn, theirs.Withdrawn, record.Withdrawal.Is)
	isOvertaken := theirs.Store != ours.Store && theirs.Time.After(ours.Time)
	return !isSame && !ours.Time.IsZero() && !isOvertaken
}

// entryFor returns what the ledger has at an address. The entry has no page if no copy was ever there.
func (r *Recorder) entryFor(tx *store.Tx, path string) record.Entry {
	p, _ := ledger.PageAt(tx, path)
	pages := []ledger.Page{p}
	if id := ledger.LiveAt(tx, path); id != 0 && id != p.ID { // it has moved, and is still live here
		moved, _ := ledger.GetPage(tx, id)
		pages = append(pages, moved)
	}
	entry := record.Entry{Store: StoreName(tx)}
	for _, p := range pages {
		if p.ID == 0 || p.IsMaster() {
			continue
		}
		l := ledger.GetLive(tx, p.ID)
		entry.Page = path
		if l.Changed.After(entry.Time) {
			entry.Time = l.Changed
		}
		for _, w := range l.Withdrawn {
			if w.Path == path {
				entry.Withdrawn = append(entry.Withdrawn, describeWithdrawal(w))
			}
		}
		for _, release := range l.Releases() {
			switch {
			case release.Path != path || release.Basis == ledger.Unreviewed || release.Suspended != "":
			case release == l.Current:
				entry.Live = Describe(tx, *release)
			default:
				entry.Next = Describe(tx, *release)
				entry.Next.From, entry.Next.Dates = release.NotBefore.UTC(), r.Publisher.DatesOf(tx, p, *release)
				entry.Next.Set = describeSet(tx, release.Set)
			}
		}
	}
	return entry
}

func describeWithdrawal(w ledger.Withdrawal) record.Withdrawal {
	return record.Withdrawal{Revision: w.Hash, Files: w.Files, By: w.By, Time: w.Time}
}

// Describe returns a release as the record has it.
func Describe(tx *store.Tx, r ledger.Release) *record.Release {
	rev := ledger.GetRevision(tx, r.Revision)
	out := &record.Release{Revision: rev.Hash, State: rev.State, Basis: string(r.Basis), By: r.By, Until: r.Until.UTC()}
	if len(r.Pins) > 0 {
		out.Files = map[string]disk.Hash{}
	}
	for _, pin := range r.Pins {
		out.Files[pin.Path] = pin.Hash
	}
	return out
}

// Entries reads the whole record.
func Entries(root string, folder *disk.Folder) (record.Entries, error) {
	regions, err := record.Regions(root)
	if err != nil {
		return nil, err
	}
	return record.Read(folder, regions...)
}

// FromElsewhere returns the entries that another store wrote.
func FromElsewhere(tx *store.Tx, entries record.Entries) record.Entries {
	own, others := StoreName(tx), maps.Clone(entries)
	maps.DeleteFunc(others, func(_ string, e record.Entry) bool { return e.Store == own })
	return others
}
