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
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// A Draft is a job that has been checked, and has changed nothing. It must be closed.
type Draft struct {
	runner  *Runner
	job     job
	items   []*item
	encoded [][]byte // the rows, so that the transaction which starts the job is short
	started bool
}

// Draft checks every row of a request. An error is for the request as a whole.
func (r *Runner) Draft(request desk.JobRequest, by desk.Caller) (*Draft, error) {
	w, err := r.begin(job{Kind: request.Kind, Source: request.Source, Agent: request.Agent, By: by.Person, Account: by.Account})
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
	return d, nil
}

func (w *work) checkAgent() error {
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
		if it.Result == desk.RowFailed {
			report.Failed++
		}
	}
	return report
}

// Ready brings the ledger level with the disk, so that the job starts from what
// is there, and on a site that has run. It refuses while changes are held.
func (d *Draft) Ready(ctx context.Context) error {
	r := d.runner
	settings := r.Setup.Settings()
	scan := d.job.writes() || slices.ContainsFunc(d.items, func(it *item) bool {
		_, family := ledger.Locate(settings, it.Page)
		return family != ""
	})
	report, err := r.intake.Take(ctx, intake.Request{Scan: scan, Limited: true, By: desk.Caller{Person: d.job.By, Account: d.job.Account}})
	if err == nil && report.Held != "" {
		err = errors.New(report.Held)
	}
	d.encoded = make([][]byte, len(d.items))
	for i := 0; i < len(d.items) && err == nil; i++ {
		d.encoded[i], err = json.Marshal(d.items[i].row)
	}
	return err
}

// Close gives up what a draft that was not started holds.
func (d *Draft) Close() {
	if !d.started {
		d.runner.discard(d.job.Package)
	}
}

// eachChunk reads in short transactions, since a long one keeps the store from growing.
func (w *work) eachChunk(items []*item, look func(*store.Tx, *item)) error {
	for some := range slices.Chunk(items, chunkRows) {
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
