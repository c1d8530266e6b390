package local

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/branch"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/flow/opinion"
	"github.com/signoff/signoff/internal/flow/outage"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// Sync implements [desk.Operations].
func (d *Desk) Sync(ctx context.Context, r desk.SyncRequest) (desk.SyncReport, error) {
	if _, err := d.Setup.Reload(); err != nil {
		return desk.SyncReport{}, err
	}
	err := d.mayOperate("sync")
	if r.Force {
		err = d.mustBeAdmin("let a burst past the limits")
	}
	if err != nil {
		return desk.SyncReport{}, err
	}
	began, err := read(d, func(tx *store.Tx) (uint64, error) { return ledger.LastEntry(tx), nil })
	if err != nil {
		return desk.SyncReport{}, err
	}
	asked, take := time.Now(), d.Intake.Take
	if r.Pull {
		take = d.Intake.Pull
	}
	report, err := take(ctx, intake.Request{Scan: true, Limited: !r.Force, DryRun: r.DryRun, By: d.Caller})
	report.Skipped = append(report.Skipped, d.listUnreadSetup(r.DryRun)...)
	if err != nil || r.DryRun || r.OnlyTake {
		return report, err
	}
	if err := d.tryAgain(&report, asked); err != nil {
		return report, err
	}
	failures, err := d.runAllDue(ctx)
	if err != nil {
		return report, err
	}
	report.Failures = append(report.Failures, failures...)
	return read(d, func(tx *store.Tx) (desk.SyncReport, error) {
		report.Skipped = append(report.Skipped, publish.Suspended(tx)...)
		report.Skipped = append(report.Skipped, lists.Filter(d.listProblems(tx), opinion.IsHold)...)
		for _, b := range branch.Branches(tx, d.settings()) {
			report.Skipped = append(report.Skipped, b.Notes...)
		}
		if len(report.Changed)+len(report.Files) == 0 {
			report.Translated = countPagesWith(tx, began, ledger.Translated)
			report.Delivered = countPagesWith(tx, began, ledger.Published, ledger.Unpublished)
		}
		return report, nil
	})
}

// listUnreadSetup names the broken files that a dry run goes without. Any other run has them among its failures.
func (d *Desk) listUnreadSetup(isDry bool) []string {
	if !isDry || !d.canReadAll() { // a fault may quote the file
		return nil
	}
	return d.Setup.Current().Problems
}

// tryAgain collects returned translations, and makes due all that waits after a failure.
// It does not poll a step that has run since it was asked for, as that of each page just rolled out has.
func (d *Desk) tryAgain(report *desk.SyncReport, asked time.Time) (err error) {
	report.Skipped = append(report.Skipped, d.Translator.Collect()...)
	report.Refilled, err = d.Publisher.Refill()
	if err != nil {
		return err
	}
	return d.DB.Update(func(tx *store.Tx) error {
		d.Queue.Resume(tx)
		outage.Resume(tx)
		d.Queue.Hasten(tx, rollout.WriteLane)
		d.Queue.Hasten(tx, rollout.WriteLaterLane)
		d.Translator.OrderNow(tx)
		d.Publisher.Retry(tx)
		d.Runner.Retry(tx)
		d.Engine.PollOlder(tx, asked)
		return nil
	})
}

// countPagesWith counts the pages that have had one of the events since an entry of the history.
func countPagesWith(tx *store.Tx, since uint64, events ...ledger.Event) int {
	pages := map[string]bool{} // by path, since a listed file is no page of the ledger's
	for e := range ledger.HistoryBackward(tx, 0) {
		if e.ID <= since {
			break
		}
		if slices.Contains(events, e.Event) {
			pages[e.Path] = true
		}
	}
	return len(pages)
}

// runAllDue runs all that is due, and returns what is failing then.
func (d *Desk) runAllDue(ctx context.Context) ([]string, error) {
	err := d.Queue.Drain(ctx)
	if err == nil && d.settings().Mail != nil { // no more notices will come, so their mail need not wait for others
		err = d.DB.Update(d.Notifier.Flush)
		if err == nil {
			err = d.Queue.Drain(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	return read(d, func(tx *store.Tx) ([]string, error) { return d.listFailures(tx), nil })
}

// Rollout implements [desk.Operations].
func (d *Desk) Rollout(ctx context.Context, r desk.RolloutRequest) (report desk.SyncReport, err error) {
	if _, err := d.Setup.Reload(); err != nil {
		return report, err
	}
	if err := errors.Join(d.mayOperate("roll out"), d.checkRegion(r.Region)); err != nil {
		return report, err
	}
	if r.Force && !d.isAdmin() {
		return report, d.mustBeAdmin("let a rollout past the limits")
	}
	for i, name := range r.Pages {
		r.Pages[i] = d.pageOrFolder(name)
		if !d.Intake.Covers(r.Pages[i]) && !d.Intake.Covers(d.sitePath(name)) {
			return report, fmt.Errorf("%s is no master, copy of one, or folder of this site; give its path from the site's root", r.Pages[i])
		}
	}
	rollOut := d.Intake.Fill
	if r.Stale {
		rollOut = d.Intake.CatchUp
	}
	report, err = rollOut(ctx, intake.Request{Limited: !r.Force, DryRun: r.DryRun, By: d.Caller}, func(copyPath, masterPath, region string) bool {
		return (r.Region == "" || r.Region == region) && (len(r.Pages) == 0 || slices.ContainsFunc(r.Pages, func(name string) bool {
			folder := strings.TrimSuffix(name, "/") + "/"
			return strings.HasPrefix(copyPath+"/", folder) || strings.HasPrefix(masterPath+"/", folder)
		}))
	})
	report.Skipped = append(report.Skipped, d.listUnreadSetup(r.DryRun)...)
	if err == nil && !r.DryRun && !r.OnlyTake {
		report.Failures, err = d.runAllDue(ctx)
	}
	return report, err
}

// Adopt implements [desk.Operations].
func (d *Desk) Adopt(ctx context.Context, r desk.AdoptRequest) (desk.Adoption, error) {
	if err := d.mayOperate("adopt pages"); err != nil {
		return desk.Adoption{}, err
	}
	if r.Force && !d.isAdmin() {
		return desk.Adoption{}, d.mustBeAdmin("vouch for pages")
	}
	if !r.Review {
		if err := d.Branches.CheckMerged(ctx); err != nil {
			return desk.Adoption{}, err
		}
	}
	found, err := d.Intake.Adopt(ctx, d.Caller, r)
	if err != nil {
		return desk.Adoption{}, err
	}
	out := desk.Adoption{Unapproved: found.Unapproved, Notes: append([]string{}, found.Notes...), Unread: append([]string{}, found.Unread...)}
	out.Failures, err = d.runAllDue(ctx)
	if err != nil {
		return out, err
	}
	if out.Omissions, err = d.Intake.Omissions(ctx); err != nil {
		return out, err
	}
	pages, err := d.Pages(ctx, desk.PageQuery{})
	isLive := func(p desk.Page) bool {
		region, _ := d.settings().Region(p.Region)
		isStale := found.Stale[p.Page] || region.From != "" && p.LiveRevision == p.Revision
		return p.Status == desk.Live || p.Status == desk.Outdated && isStale
	}
	for _, region := range d.settings().Regions {
		pathsWhere := func(is func(desk.Page) bool) []string {
			paths := []string{}
			for _, p := range pages {
				if p.Region == region.Name && is(p) {
					paths = append(paths, p.Page)
				}
			}
			return paths
		}
		pathsWith := func(statuses ...desk.Status) []string {
			return pathsWhere(func(p desk.Page) bool { return slices.Contains(statuses, p.Status) })
		}
		out.Regions = append(out.Regions, desk.RegionAdoption{
			Region: region.Name, Live: pathsWhere(isLive), Scheduled: pathsWith(desk.Scheduled), InReview: pathsWith(desk.InReview, desk.Translating),
			Unreviewed: pathsWith(desk.Unreviewed), Missing: pathsWith(desk.Missing),
			Orphaned:  pathsWhere(func(p desk.Page) bool { return p.Master == "" && !p.Plain && p.Status != desk.Unpublished }),
			Files:     pathsWhere(func(p desk.Page) bool { return p.Plain }),
			Unaligned: pathsWhere(func(p desk.Page) bool { return found.Unaligned[p.Page] }),
			Stale:     pathsWhere(func(p desk.Page) bool { return found.Stale[p.Page] }),
		})
	}
	return out, err
}

// ChangeCopies implements [desk.Operations].
func (d *Desk) ChangeCopies(ctx context.Context, r desk.CopyChange) ([]desk.Page, error) {
	if err := d.mayOperate(string(r.Action) + " a page"); err != nil {
		return nil, err
	}
	var ids []ledger.PageID
	return d.changePages(ctx, r.Pages, func() ([]ledger.PageID, error) {
		err := d.Intake.Edit(ctx, d.Caller, func(editor intake.Editor) (err error) {
			ids, err = d.changeAllOrNone(ctx, r.Pages, func(tx *store.Tx, p ledger.Page) error { return editor.ChangeCopy(tx, p, r.Action) })
			return err
		})
		return ids, err
	})
}

// changePages takes in the pages' files, calls change, runs the tasks that this makes due, and returns the changed pages.
func (d *Desk) changePages(ctx context.Context, names []string, change func() ([]ledger.PageID, error)) ([]desk.Page, error) {
	topics, err := d.Intake.Look(ctx, lists.Map(names, d.sitePath)...)
	if err != nil {
		return nil, err
	}
	ids, err := change()
	if err != nil {
		return nil, err
	}
	if err := d.runFollowUps(ctx, append(topics, lists.Map(ids, ledger.PageID.Key)...)); err != nil {
		return nil, err
	}
	return read(d, func(tx *store.Tx) ([]desk.Page, error) {
		pages, view := []desk.Page{}, d.view(tx)
		for _, id := range ids {
			p, _ := ledger.GetPage(tx, id)
			pages = append(pages, view.Page(view.Of(p)))
		}
		return pages, nil
	})
}

// changeAllOrNone changes all of the named pages, or none.
func (d *Desk) changeAllOrNone(ctx context.Context, names []string, change func(*store.Tx, ledger.Page) error) ([]ledger.PageID, error) {
	return writeOnce(ctx, d, func(tx *store.Tx) (ids []ledger.PageID, err error) {
		for _, name := range names {
			p, err := d.findPage(tx, name)
			if err == nil {
				err = change(tx, p)
			}
			if err != nil {
				return nil, err
			}
			ids = append(ids, p.ID)
		}
		return ids, nil
	})
}

// Why implements [desk.Operations].
func (d *Desk) Why(_ context.Context, name string) (desk.Why, error) {
	if !d.canReadAll() {
		return desk.Why{}, d.mustBeAdmin("ask about launchers")
	}
	if why, err := read(d, func(tx *store.Tx) (desk.Why, error) { return d.explainSet(tx, name), nil }); err != nil || why.Page != "" {
		return why, err
	}
	why, err := d.Intake.Why(d.sitePath(name))
	if err != nil {
		return why, err
	}
	return read(d, func(tx *store.Tx) (desk.Why, error) {
		p, _ := ledger.PageAt(tx, why.Page)
		if p.Path == why.Page && p.Family != "" && (!p.IsMaster() || p.Tracking == ledger.Gated || d.Engine.HasLive(tx, p.ID.Key()) || len(ledger.SetsOf(tx, p.ID)) > 0) {
			view := d.view(tx)
			if page := view.Page(view.Of(p)); p.Head != 0 || page.Status != desk.Unpublished { // or it never had a copy
				why.Status, why.Detail = page.Status, page.Detail
			}
		} else if wait := d.view(tx).MasterWait(p); p.Path == why.Page && wait != "" {
			why.Status, why.Detail = desk.Scheduled, wait
		}
		return why, nil
	})
}
