package local

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/branch"
	"github.com/signoff/signoff/internal/flow/links"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
)

// readSiteWide is [read], for callers who may read everything.
func readSiteWide[T any](d *Desk, answer func(*store.Tx) (T, error)) (out T, err error) {
	if !d.canReadAll() {
		return out, d.mustBeAdmin("see how the site runs")
	}
	return read(d, answer)
}

// Jobs implements [desk.Jobs].
func (d *Desk) Jobs(_ context.Context, q desk.JobQuery) ([]desk.Job, error) {
	return readSiteWide(d, func(tx *store.Tx) ([]desk.Job, error) { return d.Runner.List(tx, q.Limit), nil })
}

// JobReport implements [desk.Jobs].
func (d *Desk) JobReport(_ context.Context, q desk.RowQuery) (desk.JobReport, error) {
	return readSiteWide(d, func(tx *store.Tx) (desk.JobReport, error) { return d.Runner.Report(tx, q) })
}

// ControlJob implements [desk.Jobs].
func (d *Desk) ControlJob(ctx context.Context, c desk.JobControl) (desk.Job, error) {
	if err := d.mustBeAdmin(string(c.Control) + " a job"); err != nil {
		return desk.Job{}, err
	}
	return writeOnce(ctx, d, func(tx *store.Tx) (desk.Job, error) { return d.Runner.Control(tx, c) })
}

// AwaitJob implements [desk.Jobs].
func (d *Desk) AwaitJob(ctx context.Context, id desk.JobID) (desk.Job, error) {
	if err := d.mustBeAdmin("run a job"); err != nil {
		return desk.Job{}, err
	}
	wrote, err := d.Runner.Await(ctx, id)
	if err == nil && wrote {
		_, err = d.runAllDue(ctx)
	} else if err == nil {
		err = d.runFollowUps(ctx, []string{publish.CampaignTopic})
	}
	if err != nil {
		return desk.Job{}, err
	}
	report, err := d.JobReport(ctx, desk.RowQuery{Job: id, Limit: 1})
	return report.Job, err
}

// ControlRunner implements [desk.Jobs].
func (d *Desk) ControlRunner(ctx context.Context, c desk.Control) (desk.Runner, error) {
	if err := d.mustBeAdmin(string(c) + " the runner"); err != nil {
		return desk.Runner{}, err
	}
	return writeOnce(ctx, d, func(tx *store.Tx) (desk.Runner, error) {
		switch c {
		case desk.Pause:
			d.Queue.Pause(tx)
		case desk.Resume:
			d.Queue.Unpause(tx)
		case desk.Halt:
			d.Queue.Halt(tx)
		default:
			return desk.Runner{}, fmt.Errorf("the runner cannot %s; it can pause, resume or halt", c)
		}
		ledger.Log(tx, ledger.Entry{Event: "runner", Actor: d.Person, Account: d.Account, Comment: string(c)})
		return d.describeRunner(tx), nil
	})
}

func (s *Site) describeRunner(tx *store.Tx) desk.Runner {
	cause := s.Throttle.Cause()
	return desk.Runner{Workers: s.settings().Runner.Workers, Paused: s.Queue.Paused(tx), Throttled: cause != "", Cause: cause}
}

// measureThrottle returns why the throttle holds bulk work back just now, or "".
func (s *Site) measureThrottle(ctx context.Context) (string, error) {
	// Measuring processor use takes two readings. A wait with no cause is the time until the second.
	if wait := s.Throttle.Wait(); wait > 0 && s.Throttle.Cause() == "" {
		select {
		case <-time.After(wait):
			s.Throttle.Wait()
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	return s.Throttle.Cause(), nil
}

// Status implements [desk.Jobs].
func (d *Desk) Status(ctx context.Context) (desk.SiteStatus, error) {
	if _, err := d.Setup.Reload(); err != nil {
		return desk.SiteStatus{}, err
	}
	if _, err := d.measureThrottle(ctx); err != nil {
		return desk.SiteStatus{}, err
	}
	health := d.Intake.Health()
	status, err := readSiteWide(d, func(tx *store.Tx) (desk.SiteStatus, error) {
		out := desk.SiteStatus{Problems: append(d.listFailures(tx), health.Problems...), Watching: health.Watching, Runner: d.describeRunner(tx), Lanes: []desk.Lane{}}
		if held := ledger.GetSite(tx).Hold; held != "" {
			out.Problems = append(out.Problems, held)
		}
		if out.Runner.Paused {
			out.Problems = append(out.Problems, runnerPaused)
		}
		for _, j := range d.Runner.List(tx, 0) {
			if !j.State.Ended() {
				out.Jobs++
			}
		}
		for _, depth := range d.Queue.Depths(tx) {
			lane := desk.Lane{Lane: depth.Lane, Due: depth.Due, Waiting: depth.Waiting}
			if depth.Due > 0 {
				lane.Oldest = &depth.Oldest
			}
			out.Lanes = append(out.Lanes, lane)
		}
		out.Problems = append(out.Problems, slices.Concat(d.Runner.Problems(tx), publish.Suspended(tx))...)
		out.Branches = branch.Branches(tx, d.settings())
		out.Stale = ledger.CountStale(tx)
		countItems(tx, &out)
		return out, nil
	})
	if err != nil {
		return status, err
	}
	status.DeadLinks, err = links.Dead(d.DB, d.Setup, d.Copies)
	if i := slices.IndexFunc(status.DeadLinks, func(l desk.DeadLink) bool { return l.Fatal }); i >= 0 {
		status.Problems = append(status.Problems, fmt.Sprintf(`%s, so the site's build fails; change or unpublish that page, and see "signoff verify" for any others`, status.DeadLinks[i]))
	}
	return status, err
}

func countItems(tx *store.Tx, out *desk.SiteStatus) {
	for _, item := range ledger.Inbox(tx, ledger.Viewer{}, desk.InboxQuery{}).Items {
		out.Open++
		if item.Due != nil && item.Due.Before(tx.Now()) {
			out.Overdue++
		}
		if out.Oldest == nil || item.Opened.Before(out.Oldest.Opened) {
			out.Oldest = &item
		}
	}
}

// Schedules implements [desk.Jobs].
func (d *Desk) Schedules(context.Context) ([]desk.Schedule, error) {
	if _, err := d.Setup.Reload(); err != nil {
		return nil, err
	}
	return readSiteWide(d, func(tx *store.Tx) ([]desk.Schedule, error) { return d.Scheduler.List(tx), nil })
}
