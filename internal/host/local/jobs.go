package local

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
)

// inspect is read for those who may know how the whole site runs.
func inspect[T any](d *Desk, answer func(*store.Tx) (T, error)) (out T, err error) {
	if !d.seesAll() {
		return out, d.mustBeAdmin("see how the site runs")
	}
	return read(d, answer)
}

// Jobs implements [desk.Jobs].
func (d *Desk) Jobs(_ context.Context, q desk.JobQuery) ([]desk.Job, error) {
	return inspect(d, func(tx *store.Tx) ([]desk.Job, error) { return d.Runner.List(tx, q.Limit), nil })
}

// JobReport implements [desk.Jobs].
func (d *Desk) JobReport(_ context.Context, q desk.RowQuery) (desk.JobReport, error) {
	return inspect(d, func(tx *store.Tx) (desk.JobReport, error) { return d.Runner.Report(tx, q) })
}

// ControlJob implements [desk.Jobs].
func (d *Desk) ControlJob(ctx context.Context, c desk.JobControl) (desk.Job, error) {
	if err := d.mustBeAdmin(string(c.Control) + " a job"); err != nil {
		return desk.Job{}, err
	}
	return once(ctx, d, func(tx *store.Tx) (desk.Job, error) { return d.Runner.Control(tx, c) })
}

// AwaitJob implements [desk.Jobs].
func (d *Desk) AwaitJob(ctx context.Context, id desk.JobID) (desk.Job, error) {
	if err := d.mustBeAdmin("run a job"); err != nil {
		return desk.Job{}, err
	}
	wrote, err := d.Runner.Await(ctx, id)
	if err == nil && wrote {
		_, err = d.finish(ctx)
	} else if err == nil {
		err = d.follow(ctx, []string{publish.CampaignTopic})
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
	control, ok := map[desk.Control]func(*store.Tx){desk.Pause: d.Queue.Pause, desk.Resume: d.Queue.Unpause, desk.Halt: d.Queue.Halt}[c]
	if !ok {
		return desk.Runner{}, fmt.Errorf("the runner cannot %s; it can pause, resume or halt", c)
	}
	return once(ctx, d, func(tx *store.Tx) (desk.Runner, error) {
		control(tx)
		ledger.Log(tx, ledger.Entry{Event: "runner", Actor: d.Person, Account: d.Account, Comment: string(c)})
		return d.runner(tx), nil
	})
}

func (s *Site) runner(tx *store.Tx) desk.Runner {
	cause := s.Throttle.Cause()
	return desk.Runner{Workers: s.settings().Runner.Workers, Paused: s.Queue.Paused(tx), Throttled: cause != "", Cause: cause}
}

// Status implements [desk.Jobs].
func (d *Desk) Status(ctx context.Context) (desk.SiteStatus, error) {
	if _, err := d.Setup.Reload(); err != nil {
		return desk.SiteStatus{}, err
	}
	// A wait with no cause is the time between the two readings that the processors' use takes.
	if wait := d.Throttle.Wait(); wait > 0 && d.Throttle.Cause() == "" {
		select {
		case <-time.After(wait):
			d.Throttle.Wait()
		case <-ctx.Done():
			return desk.SiteStatus{}, ctx.Err()
		}
	}
	health := d.Intake.Health()
	return inspect(d, func(tx *store.Tx) (desk.SiteStatus, error) {
		out := desk.SiteStatus{Problems: append(d.failures(tx), health.Problems...), Watching: health.Watching, Runner: d.runner(tx), Lanes: []desk.Lane{}}
		if held := ledger.GetSite(tx).Hold; held != "" {
			out.Problems = append(out.Problems, held)
		}
		if out.Runner.Paused {
			out.Problems = append(out.Problems, `the runner is paused, so jobs and commands wait; "signoff runner resume" lets them go on`)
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
		countItems(tx, &out)
		return out, nil
	})
}

func countItems(tx *store.Tx, out *desk.SiteStatus) {
	for _, item := range ledger.Inbox(tx, nil, nil, desk.InboxQuery{}).Items {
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
	return inspect(d, func(tx *store.Tx) ([]desk.Schedule, error) { return d.Scheduler.List(tx), nil })
}
