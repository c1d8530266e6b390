package tui

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

func (d *memoryDesk) Scheduled(ctx context.Context) ([]desk.Appointment, error) {
	return answer(ctx, d, "Scheduled", func() []desk.Appointment { return d.scheduled })
}

func (d *memoryDesk) Jobs(ctx context.Context, _ desk.JobQuery) ([]desk.Job, error) {
	return answer(ctx, d, "Jobs", func() []desk.Job { return mapped(d.jobs, func(r desk.JobReport) desk.Job { return r.Job }) })
}

func (d *memoryDesk) job(id desk.JobID) *desk.JobReport {
	return &d.jobs[slices.IndexFunc(d.jobs, func(r desk.JobReport) bool { return r.ID == id })]
}

func (d *memoryDesk) JobReport(ctx context.Context, q desk.RowQuery) (desk.JobReport, error) {
	return answer(ctx, d, "JobReport", func() desk.JobReport {
		r := *d.job(q.Job)
		rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row desk.JobRow) bool { return q.Result != "" && row.Result != q.Result })
		r.Rows = rows[min(q.Offset, len(rows)):min(q.Offset+q.Limit, len(rows))]
		return r
	})
}

func (d *memoryDesk) ControlJob(ctx context.Context, q desk.JobControl) (desk.Job, error) {
	return answer(ctx, d, "ControlJob", func() desk.Job {
		r := d.job(q.Job)
		r.State = map[desk.Control]desk.JobState{desk.Pause: desk.JobPaused, desk.Resume: desk.JobRunning, desk.Halt: desk.JobHalted}[q.Control]
		return r.Job
	})
}

func (d *memoryDesk) ControlRunner(ctx context.Context, what desk.Control) (desk.Runner, error) {
	return answer(ctx, d, "ControlRunner", func() desk.Runner {
		d.runner.Paused = what != desk.Resume
		return d.runner
	})
}

func (d *memoryDesk) Status(ctx context.Context) (desk.SiteStatus, error) {
	return answer(ctx, d, "Status", func() desk.SiteStatus {
		return desk.SiteStatus{Runner: d.runner, Lanes: []desk.Lane{{Lane: "jobs", Due: 3}}}
	})
}

// operatorsDesk is an admin's, with a held campaign, appointments, jobs and a tool.
func operatorsDesk() *memoryDesk {
	d := adminDesk()
	campaign := &d.campaigns[1]
	campaign.Held, campaign.Turnaround = true, new(5*3600)
	campaign.Regions["es"] = desk.Progress{Pages: 3, Live: 2, Turnaround: new(40 * 60)}
	friday := in(43 * time.Hour).In(time.FixedZone("CEST", 2*3600))
	cell := campaign.Grid.Rows[0].Cells["es"]
	cell.Status, cell.Detail = desk.Scheduled, "goes live on Friday"
	campaign.Grid.Rows[0].Cells["es"] = cell
	d.scheduled = []desk.Appointment{
		{Page: cell.Page, Campaign: campaign.ID, Action: desk.Publish, At: &friday, Held: true, Newest: true, By: []string{"es1"}},
		{Page: "/content/fr/returns.md", Campaign: campaign.ID, Action: desk.Publish, At: &friday, Revision: "41aa", By: []string{"fr2"}},
	}
	d.reviews["2"].Appointment = &d.scheduled[1]

	big := desk.JobReport{Job: desk.Job{
		ID: "2", Kind: desk.PublishJob, Source: "lists/autumn.xlsx", By: "ops", State: desk.JobRunning,
		Total: 1000, Done: 600, Failed: 2, Started: *in(-3 * time.Minute), SecondsLeft: new(125),
	}}
	for i := range big.Total {
		result := desk.RowPending
		if i < big.Done {
			result = desk.RowDone
		}
		row := desk.JobRow{Row: i + 2, Page: fmt.Sprintf("/content/fr/page-%d.md", i+1), Result: result}
		if i == 2 || i == 500 {
			row.Result, row.Detail = desk.RowFailed, "nobody has approved it, so it cannot be published from a list"
		}
		big.Rows = append(big.Rows, row)
	}
	d.runner = desk.Runner{Workers: 4}
	d.jobs = []desk.JobReport{big, {
		Job:  desk.Job{ID: "1", Kind: desk.UnpublishJob, By: "ops", State: desk.JobDone, Total: 1, Done: 1, Started: *in(-26 * time.Hour), Ended: in(-26 * time.Hour)},
		Rows: []desk.JobRow{{Row: 1, Page: "/content/fr/spring.md", Result: desk.RowDone}},
	}}
	d.models = append(d.models, desk.Model{Name: "flush-cache", Title: "Flush the Cache", Description: "Empties the CDN below a path.", Tool: true,
		Inputs: []desk.FormField{{Name: "path", Label: "Path", Kind: desk.TextField, Required: true}}})
	return d
}
