package local

import (
	"context"
	"errors"

	"github.com/signoff/signoff/internal/desk"
)

// Jobs implements [desk.Jobs].
func (d *Desk) Jobs(context.Context, desk.JobQuery) ([]desk.Job, error) { return []desk.Job{}, nil }

// JobReport implements [desk.Jobs].
func (d *Desk) JobReport(context.Context, desk.RowQuery) (desk.JobReport, error) {
	return desk.JobReport{}, errors.ErrUnsupported
}

// ControlJob implements [desk.Jobs].
func (d *Desk) ControlJob(context.Context, desk.JobControl) (desk.Job, error) {
	return desk.Job{}, errors.ErrUnsupported
}

// AwaitJob implements [desk.Jobs].
func (d *Desk) AwaitJob(context.Context, desk.JobID) (desk.Job, error) {
	return desk.Job{}, errors.ErrUnsupported
}

// ControlRunner implements [desk.Jobs].
func (d *Desk) ControlRunner(context.Context, desk.Control) (desk.Runner, error) {
	return desk.Runner{}, errors.ErrUnsupported
}

// Status implements [desk.Jobs].
func (d *Desk) Status(context.Context) (desk.SiteStatus, error) { return desk.SiteStatus{}, nil }

// Schedules implements [desk.Jobs].
func (d *Desk) Schedules(context.Context) ([]desk.Schedule, error) { return []desk.Schedule{}, nil }
