package jobs

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
)

const (
	// A batch begins at most batchRows, and reads about batchBytes. An approval
	// waits behind no more work than that, in the store or at an agent.
	batchRows  = 256
	batchBytes = 4 << 20
	maxOpen    = 2 * batchRows
	// For peopleAtWork after somebody's decision, a batch has only rowsBesidePeople.
	rowsBesidePeople = 48
	peopleAtWork     = 2 * time.Minute
	// retryWait is how soon a job whose rows are all held up runs its next batch.
	retryWait = 2 * time.Second
)

// An activeRow is a row that is being checked, or is in a batch.
type activeRow struct {
	row
	index int
	file  file
	// failsAlone is set for a failed row that does not keep the job from starting.
	failsAlone bool
}

func (it *activeRow) fail(err error) { it.Result, it.Detail = desk.RowFailed, err.Error() }

// A file is what a path held when it was read.
type file struct {
	ledger.Staged
	mode  fs.FileMode
	there bool
	fault error
}

// runBatch ends the rows that their agents have, and begins the next ones. If the
// process stops before the batch is recorded, running it again does no harm.
func (r *Runner) runBatch(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	r.hasWorked.Store(true)
	var j job
	var open, next []*activeRow
	err := r.DB.View(func(tx *store.Tx) (err error) {
		j, err = findJob(tx, desk.JobID(batch[0].Payload))
		load := func(i int) *activeRow {
			row, _ := rows.Get(tx, j.rowKey(i))
			return &activeRow{row: row, index: i}
		}
		for _, i := range j.Open {
			open = append(open, load(i))
		}
		for i := j.Begun; i < min(j.Begun+r.rowsPerBatch(), j.Total) && !j.Paused && !j.Halted; i++ {
			next = append(next, load(i))
		}
		return err
	})
	if err != nil || !j.Ended.IsZero() {
		return nil, err
	}
	w, err := r.activate(j)
	if err != nil {
		return nil, err
	}
	defer w.folder.Close()
	// The last batch's deliveries are being made meanwhile.
	if next, err = w.readFiles(next); err != nil {
		return nil, err
	}
	awaited := j.deliveryTopics()
	if len(next) > 0 {
		awaited = awaited[:1]
	}
	if err := r.Queue.Drain(ctx, awaited...); err != nil {
		return nil, err
	}
	delivered, waiting, err := w.checkDeliveries(open)
	if err == nil && j.writes() {
		w.write(delivered)
	}
	if err == nil && j.writes() && j.isExhausted() {
		var report desk.SyncReport
		report, err = r.intake.Take(ctx, intake.Request{Scan: true, Limited: true, By: w.caller()})
		j.Note = report.Held
	}
	if err != nil {
		return nil, err
	}
	return func(tx *store.Tx) error {
		now, err := findJob(tx, desk.JobID(batch[0].Payload))
		if err == nil && now.Ended.IsZero() {
			w.job, w.Waiting, w.Note = now, waiting, j.Note
			w.recordBatch(tx, open, next)
		}
		return err
	}, nil
}

func (r *Runner) rowsPerBatch() int {
	if r.Queue.ExpeditedWithin(peopleAtWork) {
		return rowsBesidePeople
	}
	return batchRows
}

// readFiles reads the files that the rows need, and returns as many rows as fit a batch.
func (w *activeJob) readFiles(next []*activeRow) ([]*activeRow, error) {
	upload := w.DB.NewUpload()
	defer upload.Close()
	size := 0
	for i, it := range next {
		if size >= batchBytes {
			next = next[:i]
			break
		}
		if it.Result == desk.RowPending && (w.writes() || w.Kind == desk.PublishJob && !w.isPage(it.Page)) {
			staged, info, err := ledger.StageFile(upload, w.folder, it.Page)
			if err == nil {
				it.file = file{Staged: staged, mode: info.Mode().Perm(), there: true}
			} else if info != nil || !errors.Is(err, fs.ErrNotExist) {
				it.file.fault = err
			}
			size += len(staged.Data) + int(staged.Attachment.Size)
		}
	}
	if err := w.keepStreamed(upload, next); err != nil {
		return nil, err
	}
	// Pages are parsed now, so that the transaction need not.
	return next, w.DB.View(func(tx *store.Tx) error {
		for _, it := range next {
			if w.Kind == desk.PublishJob && w.isPage(it.Page) {
				_, _ = w.planRow(tx, it)
			}
		}
		return nil
	})
}

// keepStreamed keeps the rows' uploaded files now, since the batch is recorded only after the upload has ended.
func (w *activeJob) keepStreamed(upload *store.Upload, items []*activeRow) error {
	streamed := slices.DeleteFunc(slices.Clone(items), func(it *activeRow) bool { return !it.file.IsStreamed() })
	if len(streamed) == 0 {
		return nil
	}
	if err := upload.Sync(); err != nil {
		return err
	}
	return w.DB.Update(func(tx *store.Tx) error {
		for _, it := range streamed {
			it.file.Put(tx)
		}
		return nil
	})
}

// checkDeliveries gives a result to each open row that its agents have, or have failed
// at for all their retries. It returns the former, and what holds up the rest.
func (w *activeJob) checkDeliveries(open []*activeRow) (delivered []*activeRow, waiting string, err error) {
	err = w.DB.View(func(tx *store.Tx) error {
		for _, it := range open {
			due, fault := w.awaitsDelivery(tx, it.Page)
			switch {
			case !due:
				it.Result = desk.RowDone
				delivered = append(delivered, it)
			case fault.Cause != "" && !fault.Retrying:
				it.Result, it.Detail = desk.RowFailed, fault.Cause
			case waiting == "":
				for held := range w.Queue.Holds(tx) {
					waiting = held.Cause
				}
				waiting = cmp.Or(fault.Cause, waiting)
			}
		}
		return nil
	})
	return delivered, waiting, err
}

// awaitsDelivery reports whether any of the job's agents is still to get a path, and the fault that delays it.
func (w *activeJob) awaitsDelivery(tx *store.Tx, path string) (due bool, fault ledger.Fault) {
	if w.Kind == desk.RestoreJob || w.Kind == desk.InstallJob {
		return false, fault
	}
	agents := w.settings.Agents
	p, isPage := pageAt(tx, path)
	if isPage {
		agents = w.settings.AgentsFor(p.Region)
	}
	for _, agent := range agents {
		switch {
		case due || w.Agent != "" && w.Agent != agent.Name:
		case isPage:
			due, fault = publish.PageDue(tx, agent, p)
		default:
			due, fault = publish.FileDue(tx, agent.Name, path)
		}
	}
	return due, fault
}

// recordBatch stores the results of a batch, and begins as many rows as there is room for.
func (w *activeJob) recordBatch(tx *store.Tx, open, next []*activeRow) {
	done := w.Begun - len(w.Open)
	w.Open = nil
	for _, it := range open {
		if it.Result == desk.RowDone && w.writes() {
			w.noteWritten(tx, it)
		}
		w.storeRow(tx, it)
	}
	begun := w.Begun
	for _, it := range next {
		if w.Paused || w.Halted || len(w.Open) == maxOpen {
			break
		}
		w.Begun++
		if it.Result == desk.RowPending {
			if o := w.decide(tx, it); o.carryOut != nil {
				if err := tx.Try(o.carryOut); err != nil {
					it.fail(err)
				}
			}
		}
		w.storeRow(tx, it)
	}
	again, gained := tx.Now(), w.Begun-len(w.Open)-done
	if gained == 0 && w.Begun == begun && len(w.Open) > 0 {
		again = again.Add(retryWait)
	} else {
		w.Waiting = ""
	}
	// A long gap is time in which nobody ran the site.
	if gap := tx.Now().Sub(w.Recorded); gained > 0 && gap < time.Minute {
		pace := gap / time.Duration(gained)
		w.Pace = (3*cmp.Or(w.Pace, pace) + pace) / 4
	}
	w.Recorded, w.Side = tx.Now(), 1-w.Side
	w.save(tx, &w.job, again)
}

func (w *activeJob) storeRow(tx *store.Tx, it *activeRow) {
	switch it.Result {
	case desk.RowPending:
		w.Open = append(w.Open, it.index)
	case desk.RowFailed:
		w.Failed++
	}
	rows.Put(tx, w.rowKey(it.index), it.row)
}
