package intake

import (
	"errors"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/recorder"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup/starter"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/git"
)

// readRecord gives a new store, and any adoption, what earlier stores wrote
// into the repository. A copy that is no longer in the layout is entered in the
// ledger at once, so that it is not taken for a master.
func (ps *pass) readRecord() error {
	if ps.site.Started && ps.adopt == nil {
		return nil
	}
	entries, err := recorder.Entries(ps.in.Root, ps.disk.Folder)
	if err != nil {
		return err
	}
	var recorded record.Entries
	err = ps.in.DB.View(func(tx *store.Tx) error { recorded = recorder.FromElsewhere(tx, entries); return nil })
	if ps.adopt != nil {
		ps.adopt.recorded = recorded
	}
	if err != nil || ps.site.Started {
		return err
	}
	outside := maps.Clone(recorded)
	maps.DeleteFunc(outside, func(path string, _ record.Entry) bool {
		place, family := ledger.LocateFile(ps.settings, path)
		return family != "" && place.Region != ""
	})
	if ps.adopt == nil && (len(outside) < len(recorded) || ps.DryRun && len(outside) > 0) {
		return errNotAdopted
	}
	return recorder.Replay{Recorder: ps.in.Recorder}.Run(outside)
}

// replayRecord ends the adoption of a site whose store is new, or a change of its settings.
func (ps *pass) replayRecord() error {
	if ps.site.Started && ps.Scan && ps.reconfigured() {
		return ps.replayLeftInFolders()
	}
	if ps.adopt == nil || ps.site.Started {
		return nil
	}
	return recorder.Replay{Recorder: ps.in.Recorder, OnlyPublished: ps.adopt.Review}.Run(ps.adopt.recorded)
}

// replayLeftInFolders is for an agent that is back in the settings, and was not there when the store was lost. The
// pages that an earlier store left in its folder are on the site, so their pictures must not change under them.
func (ps *pass) replayLeftInFolders() error {
	entries, err := recorder.Entries(ps.in.Root, ps.disk.Folder)
	if err != nil {
		return nil //nolint:nilerr // a record that cannot be read is named when it is next written
	}
	err = ps.in.DB.View(func(tx *store.Tx) error {
		entries = recorder.FromElsewhere(tx, entries)
		for path, e := range entries {
			p, known := ledger.PageAt(tx, path)
			if l := ledger.GetLive(tx, p.ID); !known || e.Live == nil || l.Current != nil || l.Approved != 0 {
				delete(entries, path)
			} else {
				entries[path] = record.Entry{Page: e.Page, Region: e.Region, Time: e.Time, Live: e.Live}
			}
		}
		return nil
	})
	if err != nil || len(entries) == 0 {
		return err
	}
	return recorder.Replay{Recorder: ps.in.Recorder, OnlyPublished: true}.Run(entries)
}

var errNoRecord = errors.New(`signoff has run on this site before, and ` + record.Dir + `/ does not say what was approved, so the regional pages may hold text that nobody has approved; ` +
	`bring that folder or a backup of the store back, or run "signoff adopt --review" to send the pages to review, or "signoff adopt --force" to accept them as they are`)

// checkEarlierRuns finds out whether an adoption is the site's first, and refuses
// one that has nothing to tell approved pages by.
func (ps *pass) checkEarlierRuns() error {
	if ps.adopt == nil || len(ps.adopt.recorded) > 0 {
		return nil
	}
	if ps.site.Started {
		return ps.in.DB.View(func(tx *store.Tx) error {
			ps.adopt.first = !hasHadCopies(tx)
			return nil
		})
	}
	own, err := record.Regions(ps.in.Root) // as an adoption that was cut short leaves
	if err != nil {
		return err
	}
	ps.adopt.first = len(own) > 0 || !ps.hasRunBefore()
	if !ps.adopt.first && len(ps.adopt.published) == 0 && !ps.adopt.Review && !ps.adopt.Force {
		return errNoRecord
	}
	return nil
}

func hasHadCopies(tx *store.Tx) bool {
	for _, region := range ledger.Regions(tx) {
		for p := range ledger.InRegion(tx, region) {
			if p.Head != 0 {
				return true
			}
		}
	}
	return false
}

// hasRunBefore reports whether signoff may have written any copy of a site that has neither store nor record.
func (ps *pass) hasRunBefore() bool {
	if record.IsUnstarted(ps.disk.Folder) || !starter.IsWritten(ps.in.Root) {
		return false
	}
	repo := git.Open(ps.in.Root)
	if repo == nil || slices.ContainsFunc(ps.settings.Regions, func(r site.Region) bool {
		written, _ := repo.OriginOf(ps.ctx, record.File(r.Name))
		return written.Hash != ""
	}) {
		return true
	}
	// A copy was there before signoff if it was committed before the empty record, or with it.
	since, _ := repo.OriginOf(ps.ctx, record.Attributes) // without an answer, no copy is known to be older
	for _, byRegion := range ps.touched {
		for region, files := range byRegion {
			if region != "" && slices.ContainsFunc(files, func(f *plan.File) bool {
				return since.Hash == "" || f.Commit.Dirty || !since.Ancestors[f.Commit.Hash] && f.Commit.Hash != since.Hash
			}) {
				return true
			}
		}
	}
	return false
}
