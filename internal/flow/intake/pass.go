package intake

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/outage"
	"github.com/signoff/signoff/internal/flow/translate"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/git"
)

// A pass is one look at the disk. It surveys the files, plans each family that it found news of, and applies the plans.
type pass struct {
	Request
	in       *Intake
	ctx      context.Context
	config   *setup.Setup
	settings *site.Settings
	began    time.Time     // with config in force
	site     ledger.Site   // as it was when the pass began
	waiting  []ledger.Page // those that had a waiting change then
	disk     *reader
	// lastRecorded is when the history last grew before the pass. It is known only under new settings.
	lastRecorded time.Time

	batch int // how many families are applied in one transaction

	// What the survey found.
	touched  map[string]map[string][]*plan.File // by family and region, the files that are there
	moves    map[string]string                  // the family that each moved one was
	replaced map[string]string                  // for a family whose master was replaced by a moved one, the family of that one
	assets   []string                           // those that have changed
	plain    plainWork
	// brokenCascade is the fault of a section's page that gives, or gave, values to the pages below it.
	brokenCascade error
	// prerequisites are the paths of the missing copies that others need.
	prerequisites map[string]bool
	history       *git.History // nil unless it has been read for the dating
	dating        *dating      // nil unless plans may ask what copies were made from

	// A dry run does not store the pages that a new layout gives another place.
	relocated map[ledger.PageID]ledger.Page
	joining   map[string][]ledger.PageID // those, by their new family

	report   desk.SyncReport
	metBurst bool            // that is what the report's hold is for
	quote    translate.Quote // of the plans that have been estimated
	topics   []string        // of the pages whose plans were applied
}

func (in *Intake) begin(ctx context.Context, r Request) (*pass, error) {
	config, err := in.Setup.Reload()
	if err != nil {
		return nil, err
	}
	ps := &pass{
		Request: r, in: in, ctx: ctx, config: config, settings: config.Settings, began: time.Now(), batch: familiesAtOnce,
		touched: map[string]map[string][]*plan.File{}, moves: map[string]string{}, replaced: map[string]string{},
		relocated: map[ledger.PageID]ledger.Page{}, joining: map[string][]ledger.PageID{},
		plain:  newPlainWork(),
		report: desk.SyncReport{Changed: []string{}, Files: []string{}, Copies: []string{}, Failures: []string{}},
	}
	err = in.DB.View(func(tx *store.Tx) error {
		ps.site, ps.waiting = ledger.GetSite(tx), slices.Collect(ledger.WithWaitingChange(tx))
		if ps.reconfigured() {
			ps.lastRecorded = ledger.LastEntryTime(tx)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// What was missed is found by a scan, which a look must not use to get past the limits.
	missed := !ps.site.Started || ps.reconfigured() || ps.site.Hold != "" && (!ps.site.Burst || r.Limited)
	if missed && !r.Scan && (r.Limited || !ps.site.Burst) {
		ps.Scan, ps.Limited = true, true
	}
	upload := in.DB.NewUpload()
	upload.DryRun = r.DryRun
	ps.disk, err = openReader(ctx, in.Root, ps.settings, upload)
	return ps, err
}

func (ps *pass) reconfigured() bool { return ps.site.Setup != ps.config.Fingerprint }

// run is the whole of a pass.
func (ps *pass) run() error {
	defer ps.finishDating() // if it ends before it plans
	if held := ps.in.whyCheckoutIsHeld(ps.ctx); held != "" {
		return ps.hold(held, false)
	}
	if fault := ps.settings.Project.Fault; fault != nil {
		return ps.holdForConfig(fault)
	}
	for _, step := range []func() error{ps.readRecord, ps.pinInheritedIncludes, ps.followLayout, ps.touchPulled, ps.touchStale, ps.survey, ps.touchPrerequisites} {
		if err := step(); err != nil {
			return err
		}
	}
	if held := ps.in.whyCheckoutIsHeld(ps.ctx); held != "" { // a checkout writes its files before it moves HEAD
		return ps.hold(held, false)
	}
	if ps.brokenCascade != nil {
		return ps.holdForConfig(ps.brokenCascade)
	}
	if err := ps.checkEarlierRuns(); err != nil {
		return err
	}
	if _, err := ps.planAndApply(ledger.Families); err != nil || ps.report.Held != "" {
		return err
	}
	if applied, err := ps.takePlainFiles(); err != nil || !applied {
		return err
	}
	if err := ps.replayRecord(); err != nil {
		return err
	}
	if ps.Scan {
		if err := ps.in.Recorder.QueueChangedFiles(ps.disk.Folder); err != nil {
			return err
		}
	}
	if err := ps.clearWaitingChanges(); err != nil {
		return err
	}
	return ps.recordPass()
}

// recordPass notes what need not be read again, and that a scan has left nothing behind.
func (ps *pass) recordPass() error {
	next := ps.site
	if ps.Scan && (ps.adopt == nil || !ps.site.Started) { // an adoption passes over what is known
		next = ledger.Site{Started: true, Setup: ps.config.Fingerprint, Reading: ps.settings.Reading(), Assets: strings.Join(ps.settings.Assets, "\n")}
	}
	if next == ps.site && len(ps.assets) == 0 && (!ps.Scan || len(ps.disk.pages) == 0) {
		return nil
	}
	return ps.in.DB.Update(func(tx *store.Tx) error {
		ps.disk.stampPages(tx)
		for _, path := range ps.assets {
			ps.disk.stampAsset(tx, path)
		}
		ledger.EditSite(tx, func(s *ledger.Site) { *s = next })
		if ps.site.Burst && !next.Burst && !ps.Limited {
			ledger.Log(tx, ledger.Entry{Event: ledger.Released, Actor: ps.By.Person, Account: ps.By.Account, Comment: ps.site.Hold})
		}
		if next.Setup != ps.site.Setup {
			ps.in.Engine.PollOlder(tx, ps.began) // a translator or the memory may be another
			outage.Resume(tx)
			for p := range ledger.Faulty(tx) {
				if p.IsSet() { // its model may have been mended
					ps.in.Copies.QueueSet(tx, p.ID)
				}
			}
			if g := ps.settings.Glossary; len(g.Keep)+len(g.Terms) > 0 {
				ps.in.Queue.Add(tx, queue.Task{Lane: ledger.GlossaryLane})
			}
		}
		if next.Setup != ps.site.Setup || next.Hold != ps.site.Hold {
			ps.in.Queue.Resume(tx)
		}
		return nil
	})
}
