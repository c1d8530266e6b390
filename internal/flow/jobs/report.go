package jobs

import (
	"fmt"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

func (r *Runner) describe(tx *store.Tx, j job) desk.Job {
	out := desk.Job{
		ID: desk.JobID(fmt.Sprint(j.ID)), Kind: j.Kind, Source: j.Source, Agent: j.Agent, By: j.By, State: j.state(),
		Total: j.Total, Done: j.Begun - len(j.Open), Failed: j.Failed, Started: j.Started, Waiting: j.Waiting, Note: j.Note,
	}
	switch {
	case !j.Ended.IsZero():
		out.Ended = &j.Ended
	case out.State != desk.JobRunning || j.Waiting != "":
	case r.Queue.Paused(tx):
		out.Waiting = `the runner is paused; "signoff runner resume" lets it go on`
	case r.throttle() != "":
		out.Waiting = r.throttle()
	case !r.hasWorked.Load() && !r.intake.Health().Watching:
		out.Waiting = `nothing is running the site; "signoff sync" finishes it`
	case j.Pace > 0:
		out.SecondsLeft = new(int((j.Pace*time.Duration(j.Total-out.Done) + time.Second - 1) / time.Second))
	}
	return out
}

// List returns the newest jobs, or all for a limit of 0.
func (r *Runner) List(tx *store.Tx, limit int) []desk.Job {
	all := []desk.Job{}
	for j := range jobs.Backward(tx, nil) {
		all = append(all, r.describe(tx, j))
		if len(all) == limit {
			break
		}
	}
	return all
}

// Report returns a job and a window of its rows.
func (r *Runner) Report(tx *store.Tx, q desk.RowQuery) (desk.JobReport, error) {
	j, err := findJob(tx, q.Job)
	if err != nil {
		return desk.JobReport{}, err
	}
	report := desk.JobReport{Job: r.describe(tx, j), Rows: []desk.JobRow{}}
	first, skip := max(q.Offset, 0), 0
	if q.Result != "" { // then the offset counts only the rows that have that result
		first, skip = 0, first
	}
	for i := first; i < j.Total && (q.Limit <= 0 || len(report.Rows) < q.Limit); i++ {
		row, _ := rows.Get(tx, j.rowKey(i))
		if j.Halted && i >= j.Begun && row.Result == desk.RowPending {
			row.Result, row.Detail = desk.RowSkipped, "the job was halted"
		}
		if q.Result != "" && row.Result != q.Result {
			continue
		}
		skip--
		if skip < 0 {
			report.Rows = append(report.Rows, row.JobRow)
		}
	}
	return report, nil
}
