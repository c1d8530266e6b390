package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// A Draft is a job that has been checked, and has changed nothing. It must be closed.
type Draft struct {
	runner   *Runner
	job      job
	items    []*activeRow
	encoded  [][]byte // the rows, so that the transaction which starts the job is short
	hasPages bool
	started  bool
}

// Draft checks every row of a request. An error is for the request as a whole.
func (r *Runner) Draft(request desk.JobRequest, by desk.Caller) (*Draft, error) {
	w, err := r.activate(job{Kind: request.Kind, Source: request.Source, Agent: request.Agent, By: by.Person, Account: by.Account})
	if err != nil {
		return nil, err
	}
	defer w.folder.Close()
	d := &Draft{runner: r}
	switch request.Kind {
	case desk.InstallJob:
		d.items, err = w.checkPackage(request)
	case desk.PublishJob, desk.UnpublishJob, desk.DeleteJob, desk.RestoreJob:
		err = w.checkAgent()
		if err == nil {
			d.items, err = w.checkList(request)
		}
	default:
		err = fmt.Errorf("there is no kind of job %q", request.Kind)
	}
	d.job = w.job
	if err != nil {
		d.Close()
		return nil, err
	}
	d.job.Total = len(d.items)
	d.hasPages = slices.ContainsFunc(d.items, func(it *activeRow) bool { return w.isPage(it.Page) })
	return d, nil
}

func (w *activeJob) checkAgent() error {
	var names []string
	for _, agent := range w.settings.Agents {
		names = append(names, agent.Name)
	}
	switch {
	case w.Agent == "":
	case !slices.Contains(names, w.Agent):
		return fmt.Errorf("there is no agent %q; %s", w.Agent, yamlfile.Suggest(w.Agent, names))
	case w.writes() && len(names) > 1:
		return errors.New(`a file that is deleted comes down at every agent; leave out --agent, or use "signoff unpublish"`)
	}
	return nil
}

// Report says what the job would do.
func (d *Draft) Report() desk.JobReport {
	j := d.job
	report := desk.JobReport{
		Job:  desk.Job{Kind: j.Kind, Source: j.Source, Agent: j.Agent, By: j.By, Total: j.Total},
		Rows: make([]desk.JobRow, len(d.items)),
	}
	for i, it := range d.items {
		report.Rows[i] = it.JobRow
		if it.Result == desk.RowFailed && !it.failsAlone {
			report.Failed++
		}
	}
	return report
}

// Ready takes in what has changed on disk, so that the job starts from the files as
// they are, and on a site that has been started. It refuses while changes are held.
func (d *Draft) Ready(ctx context.Context) error {
	r := d.runner
	report, err := r.intake.Take(ctx, intake.Request{Scan: d.job.writes() || d.hasPages, Limited: true, By: d.job.caller()})
	if err == nil && report.Held != "" {
		err = errors.New(report.Held)
	}
	d.encoded = make([][]byte, len(d.items))
	for i := 0; i < len(d.items) && err == nil; i++ {
		d.encoded[i], err = json.Marshal(d.items[i].row)
	}
	return err
}

// Close removes the draft's copy of its package, unless its job was started.
func (d *Draft) Close() {
	if !d.started {
		d.runner.removePackage(d.job.Package)
	}
}

// viewInBatches reads in short transactions, since a long one keeps the store from growing.
func (w *activeJob) viewInBatches(items []*activeRow, look func(*store.Tx, *activeRow)) error {
	for some := range slices.Chunk(items, batchRows) {
		err := w.DB.View(func(tx *store.Tx) error {
			for _, it := range some {
				look(tx, it)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
