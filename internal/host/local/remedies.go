package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

// Remedy implements [desk.Remedies]. Each goes through the operation that its command does, and so by its rules.
func (d *Desk) Remedy(ctx context.Context, r desk.RemedyRequest) (desk.RemedyResult, error) {
	if err := d.mayRemedy(r.Kind); err != nil {
		return desk.RemedyResult{}, err
	}
	problems, err := d.Problems(ctx, r.About)
	if err != nil {
		return desk.RemedyResult{}, err
	}
	at := slices.IndexFunc(problems, func(p desk.Problem) bool { return slices.Contains(p.Remedies, r.Remedy) })
	if at < 0 {
		return desk.RemedyResult{}, errors.New("that no longer applies; somebody may have seen to it")
	}
	switch r.Kind {
	case desk.LetBurstIn:
		if r.DryRun {
			cost, _, _ := strings.Cut(strings.TrimPrefix(problems[at].Text, "held: "), ";")
			return say("%s. They are taken in now; what is live stays until it is approved.", cost), nil
		}
		return d.syncNow(ctx, desk.SyncRequest{Force: true})
	case desk.SyncNow:
		if r.DryRun {
			return say("Every file is looked at again, and whatever waits after a failure is tried now. The site's limits hold."), nil
		}
		return d.syncNow(ctx, desk.SyncRequest{})
	case desk.PullCommits:
		return d.syncNow(ctx, desk.SyncRequest{Pull: true, DryRun: r.DryRun})
	case desk.AdoptPages, desk.AdoptToReview, desk.AdoptByForce:
		return d.remedyByAdopting(ctx, r)
	case desk.MakeMissing, desk.UpdateStale:
		return d.remedyByRollout(ctx, r)
	case desk.ResetCopy:
		if r.DryRun {
			return say("%s is translated anew from its master, and goes to review. The region's own wording is dropped, and stays in the history.", r.Page), nil
		}
		_, err := d.ChangeCopies(ctx, desk.CopyChange{Pages: []string{r.Page}, Action: desk.Reset})
		return say("Made %s anew.", r.Page), err
	case desk.ExplainLaunchers:
		return d.explainLaunchers(ctx, r.Page)
	case desk.RetryWorkflow, desk.ResumeWorkflow, desk.AbortWorkflow:
		return d.remedyWorkflows(ctx, r)
	case desk.ResumeRunner:
		if r.DryRun {
			return say("The jobs and commands that wait go on."), nil
		}
		_, err := d.ControlRunner(ctx, desk.Resume)
		return say("Resumed the runner."), err
	case desk.KeepAppointment, desk.MoveAppointment, desk.CancelAppointment:
		return d.remedyAppointments(ctx, r)
	case desk.EndHold:
		if r.DryRun {
			return say("What is approved of %s goes live now, and the rest as it is approved. A page with a time of its own keeps it.", r.Subject), nil
		}
		c, err := d.ReleaseCampaign(ctx, r.Subject)
		return say("Released %s: %d of %s live.", r.Subject, c.Live, plural.Count(c.Pages, "page")), err
	case desk.PublishPage, desk.PublishOther:
		return d.remedyByJob(ctx, r, desk.PublishJob, "goes live now")
	case desk.UnpublishPage, desk.UnpublishOther:
		return d.remedyByJob(ctx, r, desk.UnpublishJob, "comes off the live site now, and its file stays")
	case desk.RestoreFile:
		return d.remedyByJob(ctx, r, desk.RestoreJob, "gets its file back")
	case desk.RollBackPage, desk.RollBackOther:
		if r.DryRun {
			return say("%s goes back at once to the version that was live before. Its file is not changed.", r.Page), nil
		}
		_, err := d.Rollback(ctx, r.Page)
		return say("Rolled back %s.", r.Page), err
	case desk.VerifyAndRepair:
		return d.remedyByRepair(ctx, r.DryRun)
	}
	return desk.RemedyResult{}, errors.New("choose the model to start on it")
}

func say(format string, args ...any) desk.RemedyResult {
	return desk.RemedyResult{Text: fmt.Sprintf(format, args...)}
}

func idle(format string, args ...any) desk.RemedyResult {
	return desk.RemedyResult{Text: fmt.Sprintf(format, args...), Idle: true}
}

// firstOf returns the first of the failures as an error, or nil if there is none.
func firstOf(failures []string) error {
	if len(failures) == 0 {
		return nil
	}
	return fmt.Errorf("that is done, but this is failing: %s", someOf(failures))
}

// syncNow does not wait for the work that it makes due, if the site is running and will do it.
func (d *Desk) syncNow(ctx context.Context, r desk.SyncRequest) (desk.RemedyResult, error) {
	r.OnlyTake = d.Intake.Health().Watching
	report, err := d.Sync(ctx, r)
	if err == nil && r.OnlyTake && !r.DryRun {
		err = d.tryAgain(&report, time.Now())
	}
	if err != nil {
		return desk.RemedyResult{}, err
	}
	switch pull := report.Pull; {
	case r.DryRun && pull != nil && pull.Commits > 0:
		return say("This takes in %s of %s, with %s. Changed pages go to review.", plural.Count(pull.Commits, "commit"), pull.Upstream, plural.Count(len(pull.Files), "changed file")), nil
	case report.Held != "":
		return desk.RemedyResult{}, errors.New(report.Held)
	case r.DryRun:
		return say("The remote branch has no new commit. The site is only synced."), nil
	}
	return say("Synced: %s changed, %s started.", plural.Count(len(report.Changed)+len(report.Files), "file"), plural.Count(report.Reviews, "review")), firstOf(report.Failures)
}

func (d *Desk) remedyByAdopting(ctx context.Context, r desk.RemedyRequest) (desk.RemedyResult, error) {
	request := desk.AdoptRequest{Review: r.Kind == desk.AdoptToReview, Force: r.Kind == desk.AdoptByForce}
	const unseen = "Every regional page and file of the site that signoff has not accounted for "
	switch {
	case r.DryRun && request.Review:
		return say(unseen + "goes to its region's review, and none goes live before that."), nil
	case r.DryRun && request.Force:
		return say(unseen + "goes live as it is, on your word, though nothing shows that its region approved it."), nil
	case r.DryRun:
		return say(unseen + "goes live as it is, with no review. Where signoff has run before, only what was approved does."), nil
	}
	found, err := d.Adopt(ctx, request)
	live, inReview := 0, 0
	for _, region := range found.Regions {
		live, inReview = live+len(region.Live), inReview+len(region.InReview)
	}
	return say("Adopted: %s live, %d in review.", plural.Count(live, "page"), inReview), cmp.Or(err, firstOf(found.Failures))
}

func (d *Desk) remedyByRollout(ctx context.Context, r desk.RemedyRequest) (desk.RemedyResult, error) {
	report, err := d.Rollout(ctx, desk.RolloutRequest{
		Stale: r.Kind == desk.UpdateStale, Pages: []string{r.Page}, DryRun: r.DryRun, Force: r.PastLimits, OnlyTake: d.Intake.Health().Watching,
	})
	switch {
	case err != nil:
		return desk.RemedyResult{}, err
	case r.DryRun && report.Pages == 0:
		return idle("%s", cmp.Or(report.Held, strings.Join(report.Skipped, " "), "There is nothing to roll out.")), nil
	case r.DryRun:
		result := say("%s is made from its master, and goes to review. %s would go to translators; the memory has %d more.",
			r.Page, plural.Count(report.Characters, "character"), report.MemoryCharacters)
		if report.Held != "" {
			result.Text, result.PastLimits = result.Text+" This is past the site's limits.", true
		}
		return result, nil
	case report.Held != "":
		return desk.RemedyResult{}, errors.New(report.Held)
	}
	return say("Rolled out %s.", r.Page), nil
}

func (d *Desk) explainLaunchers(ctx context.Context, page string) (desk.RemedyResult, error) {
	why, err := d.Why(ctx, page)
	lines := lists.Map(why.Launchers, func(l desk.Launcher) string {
		if l.Matches {
			return l.Name + " starts " + l.Workflow
		}
		return l.Name + " does not take it: " + l.Reason
	})
	if len(lines) == 0 {
		lines = []string{"The site has no launchers."}
	}
	return idle("%s", strings.TrimSpace(strings.Join(append(lines, why.Note), "\n"))), err
}

// remedyWorkflows controls a page's workflows or, with no page, all that have failed for one cause.
func (d *Desk) remedyWorkflows(ctx context.Context, r desk.RemedyRequest) (desk.RemedyResult, error) {
	instances, err := read(d, func(tx *store.Tx) ([]engine.Instance, error) {
		found := lists.Filter(slices.Collect(d.Engine.InState(tx, engine.Failed)), func(in engine.Instance) bool { return in.Cause == r.Subject })
		if r.Page != "" {
			p, _ := ledger.PageAt(tx, r.Page)
			found = d.Engine.Live(tx, p.ID.Key())
		}
		return lists.Filter(found, func(in engine.Instance) bool {
			return in.Parent == 0 && (r.Kind != desk.RetryWorkflow || in.State == engine.Failed) && (r.Kind != desk.ResumeWorkflow || in.Paused)
		}), nil
	})
	if err != nil {
		return desk.RemedyResult{}, err
	}
	control, does, done := desk.Retry, "The step that failed runs again in %s.", "Retried"
	switch r.Kind {
	case desk.ResumeWorkflow:
		control, does, done = desk.Resume, "This lets %s go on.", "Resumed"
	case desk.AbortWorkflow:
		control, does, done = desk.Abort, "This ends %s for good, and withdraws the open items. What is live stays.", "Aborted"
	}
	models := lists.Distinct(lists.Map(instances, func(in engine.Instance) string { return in.Model }))
	what := fmt.Sprintf("%s (%s)", plural.Count(len(instances), "workflow"), strings.Join(models, ", "))
	if r.DryRun {
		return say(does, what), nil
	}
	var failures []string
	for i, in := range instances {
		now, err := d.Control(withBatchID(ctx, i), desk.ControlRequest{Instance: formatInstanceID(in.ID), Control: control})
		switch {
		case ctx.Err() != nil:
			return desk.RemedyResult{}, ctx.Err()
		case err != nil:
			failures = append(failures, err.Error())
		case now.State == string(engine.Failed):
			failures = append(failures, now.Cause)
		}
	}
	return say("%s %s.", done, what), firstOf(failures)
}

// remedyAppointments changes a page's appointment to go live or, with no page, all that are suspended for one reason.
func (d *Desk) remedyAppointments(ctx context.Context, r desk.RemedyRequest) (desk.RemedyResult, error) {
	overdue := 0
	paths, err := read(d, func(tx *store.Tx) ([]string, error) {
		pages := suspendedPages(tx)[ledger.Suspension(r.Subject)]
		if p, ok := ledger.PageAt(tx, r.Page); ok {
			pages = []ledger.Page{p}
		}
		overdue = lists.Count(pages, func(p ledger.Page) bool {
			next := ledger.GetLive(tx, p.ID).Next
			return next != nil && next.Hold == "" && !next.NotBefore.After(tx.Now())
		})
		return lists.Map(pages, func(p ledger.Page) string { return p.Path }), nil
	})
	if err != nil || len(paths) == 0 {
		return idle("No appointment is suspended."), err
	}
	count := plural.Count(len(paths), "appointment")
	switch {
	case r.DryRun && r.Kind == desk.KeepAppointment:
		return say("%s: what was approved goes live at its own time, or with its campaign, so %s at once. First cancel any that was called off after the backup.",
			someOf(paths), plural.Phrase(overdue, "page does", "pages do")), nil
	case r.DryRun && r.Kind == desk.MoveAppointment:
		return say("%s: what was approved goes live at the time that you give.", someOf(paths)), nil
	case r.DryRun:
		return say("%s: what was approved will not go live, and what is live now stays.", someOf(paths)), nil
	case r.Kind == desk.CancelAppointment:
		_, err := d.Reschedule(ctx, desk.Rescheduling{Pages: paths, Action: desk.Publish})
		return say("Cancelled %s.", count), err
	case r.Kind == desk.MoveAppointment && strings.TrimSpace(r.To) == "":
		return desk.RemedyResult{}, errors.New("say when it is to go live")
	case r.Kind == desk.MoveAppointment:
		_, err := d.Reschedule(ctx, desk.Rescheduling{Pages: paths, Action: desk.Publish, To: r.To})
		return say("Moved %s.", count), err
	}
	_, err = d.changePages(ctx, paths, func() ([]ledger.PageID, error) { return d.changeAllOrNone(ctx, paths, d.keepAppointment) })
	return say("%s in force again.", plural.Phrase(len(paths), "appointment is", "appointments are")), err
}

// keepAppointment ends the suspension that a restore has caused, and never brings a page's time forward.
func (d *Desk) keepAppointment(tx *store.Tx, p ledger.Page) error {
	next := ledger.GetLive(tx, p.ID).Next
	if next == nil || next.Suspended != ledger.StoreRestored {
		return nil
	}
	if d.Publisher.DatesOf(tx, p, *next) != d.Publisher.DatesNow(tx, p) {
		return fmt.Errorf("%s has other dates than were approved; give it a time, or cancel it, first", p.Path)
	}
	to := slices.MaxFunc([]time.Time{next.NotBefore, tx.Now()}, time.Time.Compare)
	if err := d.Publisher.Reschedule(tx, p, publish.Move{Action: desk.Publish, To: to, By: d.Caller}); err != nil {
		return fmt.Errorf("%s: %w", p.Path, err)
	}
	return nil
}

// remedyByJob runs a job of one row. The desk chose the path, so a remote admin names no file of the machine.
func (d *Desk) remedyByJob(ctx context.Context, r desk.RemedyRequest, kind desk.JobKind, effect string) (desk.RemedyResult, error) {
	report, err := d.startJob(ctx, desk.JobRequest{Kind: kind, Rows: []desk.JobRow{{Row: 1, Page: r.Page}}, DryRun: r.DryRun})
	if err == nil && report.ID != "" {
		if _, err = d.AwaitJob(ctx, report.ID); err == nil {
			report, err = d.JobReport(ctx, desk.RowQuery{Job: report.ID})
		}
	}
	if err != nil {
		return desk.RemedyResult{}, err
	}
	row := report.Rows[0]
	row.Detail = strings.TrimLeft(strings.TrimPrefix(row.Detail, "taken down"), "; ") // which effect says
	switch {
	case row.Result == desk.RowFailed:
		return desk.RemedyResult{}, fmt.Errorf("%s %s: %s", kind, r.Page, row.Detail)
	case row.Result == desk.RowSkipped:
		return idle("Nothing is done to %s: %s.", r.Page, row.Detail), nil
	case r.DryRun:
		return say("%s %s.", r.Page, strings.TrimSuffix(effect+": "+row.Detail, ": ")), nil
	case row.Result == desk.RowPending:
		return say("Job %s is to %s %s. It waits: %s.", report.ID, kind, r.Page, report.Waiting), nil
	}
	return say("Done: %s %s.", kind, r.Page), nil
}

func (d *Desk) remedyByRepair(ctx context.Context, dryRun bool) (desk.RemedyResult, error) {
	found, err := d.Verify(ctx, desk.VerifyRequest{Repair: !dryRun})
	if err != nil {
		return desk.RemedyResult{}, err
	}
	describe := func(f desk.Finding) string { return fmt.Sprintf("%s: %s at %s", f.Page, f.Difference, f.Agent) }
	if !dryRun {
		left := lists.Filter(found.Findings, func(f desk.Finding) bool { return !f.Repaired })
		return say("Repaired %s.", plural.Count(len(found.Findings), "file")), firstOf(lists.Map(left, describe))
	}
	result := idle("No live file differs from what was approved; %d were checked.", found.Files)
	if len(found.Findings) > 0 {
		result = say("%s from what was approved. Altered and lost files are written again, and added ones are removed.", plural.Phrase(len(found.Findings), "file differs", "files differ"))
	}
	lines := slices.Concat([]string{result.Text}, lists.Map(found.Findings, describe), lists.Map(found.DeadLinks, desk.DeadLink.String))
	if len(found.Unchecked) > 0 {
		lines = append(lines, "Not checked, since they are no folders: "+strings.Join(found.Unchecked, ", "))
	}
	const listed = 200
	if len(lines) > listed {
		lines = append(lines[:listed], fmt.Sprintf("and %d more", len(lines)-listed))
	}
	result.Text = strings.Join(lines, "\n")
	return result, nil
}
