package intake

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/record"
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
	entries, err := recorder.Entries(ps.Root, ps.folder)
	if err != nil {
		return err
	}
	err = ps.DB.View(func(tx *store.Tx) error {
		ps.recorded = recorder.FromElsewhere(tx, entries)
		return nil
	})
	if err != nil || ps.site.Started {
		return err
	}
	outside := maps.Clone(ps.recorded)
	maps.DeleteFunc(outside, func(path string, _ record.Entry) bool {
		place, family := ledger.Locate(ps.settings, path)
		return family != "" && place.Region != ""
	})
	if ps.adopt == nil && (len(outside) < len(ps.recorded) || ps.DryRun && len(outside) > 0) {
		return errNotAdopted
	}
	return recorder.Replay{Recorder: ps.Recorder}.Run(outside)
}

// replayRecord ends the adoption of a site whose store is new.
func (ps *pass) replayRecord() error {
	if ps.adopt == nil || ps.site.Started {
		return nil
	}
	return recorder.Replay{Recorder: ps.Recorder, OnlyPublished: ps.adopt.Review}.Run(ps.recorded)
}

var errNoRecord = errors.New(`signoff has run on this site before, and ` + record.Dir + `/ does not say what was approved, so the regional pages may hold text that nobody has approved; ` +
	`bring that folder or a backup of the store back, or run "signoff adopt --review" to send the pages to review, or "signoff adopt --force" to accept them as they are`)

// judgePast finds out whether an adoption is the site's first, and refuses
// one that has nothing to tell approved pages by.
func (ps *pass) judgePast() error {
	if ps.adopt == nil || len(ps.recorded) > 0 {
		return nil
	}
	if ps.site.Started {
		return ps.DB.View(func(tx *store.Tx) error {
			ps.adopt.first = !hasHadCopies(tx)
			return nil
		})
	}
	own, err := record.Regions(ps.Root) // as an adoption that was cut short leaves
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
	if record.IsUnstarted(ps.folder) || !starter.IsWritten(ps.Root) {
		return false
	}
	var since git.Origin
	var beganWithRecord bool
	if repo := git.Open(ps.Root); repo != nil {
		since, _ = repo.OriginOf(ps.ctx, "/"+site.File) // without an answer, no copy is known to be older
		began, _ := repo.OriginOf(ps.ctx, record.Attributes)
		beganWithRecord = began.Hash != "" && began.Hash == since.Hash
	}
	// A copy was there before signoff if it was committed before the settings, or together with them and the empty record.
	for _, slots := range ps.touched {
		for region, files := range slots {
			if region != "" && slices.ContainsFunc(files, func(f *file) bool {
				c := ps.commits[f.path]
				return c.Dirty || !since.Ancestors[c.Hash] && (c.Hash != since.Hash || !beganWithRecord)
			}) {
				return true
			}
		}
	}
	return false
}

// dropFormerCopies keeps a file that was a regional copy from being read as a master, which other settings can make it look like.
func (ps *pass) dropFormerCopies(tx *store.Tx, family string) {
	slots := ps.touched[family]
	slots[""] = slices.DeleteFunc(slots[""], func(f *file) bool {
		p, _ := ledger.PageAt(tx, f.path)
		former := p.Path == f.path && !p.IsMaster()
		if former {
			ps.noteFormerCopy(p)
		}
		return former
	})
}

func (ps *pass) noteFormerCopy(p ledger.Page) {
	line := fmt.Sprintf("skipped %q, which was a copy for the region %s, and never becomes a master; delete it, or save it under another name", p.Path[1:], p.Region)
	if !slices.Contains(ps.report.Skipped, line) {
		ps.report.Skipped = append(ps.report.Skipped, line)
	}
}
