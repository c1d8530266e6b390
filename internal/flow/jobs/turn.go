package jobs

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/vault"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

const (
	// A turn begins at most chunkRows, and reads about chunkBytes. So that is
	// about the most that an approval waits behind, in the store or at an agent.
	chunkRows  = 128
	chunkBytes = 4 << 20
	maxOpen    = 2 * chunkRows
	// maxFile is the largest file that a job reads.
	maxFile = vault.MaxFile
	// lookAgain is how soon a job whose rows are all held up has another turn.
	lookAgain = 2 * time.Second
)

// An item is a row in a turn.
type item struct {
	row
	index int
	file  file
	mode  fs.FileMode // the file's permissions
}

// A file is what a path held when it was read.
type file struct {
	data  []byte
	there bool
	fault error
}

// turn ends the rows that have arrived, and begins the next ones. Until its
// record commits it has changed nothing that a second run would not find done.
func (r *Runner) turn(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	r.attended.Store(true)
	var j job
	var open, next []*item
	err := r.DB.View(func(tx *store.Tx) (err error) {
		j, err = find(tx, desk.JobID(batch[0].Payload))
		load := func(i int) *item {
			row, _ := rows.Get(tx, j.rowKey(i))
			return &item{row: row, index: i}
		}
		for _, i := range j.Open {
			open = append(open, load(i))
		}
		for i := j.Begun; i < min(j.Begun+chunkRows, j.Total) && !j.Paused && !j.Halted; i++ {
			next = append(next, load(i))
		}
		return err
	})
	if err != nil || !j.Ended.IsZero() {
		return nil, err
	}
	w, err := r.begin(j)
	if err != nil {
		return nil, err
	}
	defer w.folder.Close()
	// The last turn's deliveries are being made meanwhile.
	if next, err = w.read(next); err != nil {
		return nil, err
	}
	awaited := j.deliveries()
	if len(next) > 0 {
		awaited = awaited[:1]
	}
	if err := r.Queue.Drain(ctx, awaited...); err != nil {
		return nil, err
	}
	arrived, waiting, err := w.arrivals(open)
	if err == nil && j.writes() {
		w.write(arrived)
	}
	if err == nil && j.writes() && j.spent() {
		var report desk.SyncReport
		report, err = r.intake.Take(ctx, intake.Request{Scan: true, Limited: true, By: w.caller()})
		j.Note = report.Held
	}
	if err != nil {
		return nil, err
	}
	return func(tx *store.Tx) error {
		now, err := find(tx, desk.JobID(batch[0].Payload))
		if err == nil && now.Ended.IsZero() {
			w.job, w.Waiting, w.Note = now, waiting, j.Note
			w.record(tx, open, next)
		}
		return err
	}, nil
}

// read reads the files that the rows need, and returns as many rows as fit a turn.
func (w *work) read(next []*item) ([]*item, error) {
	size := 0
	for i, it := range next {
		if size >= chunkBytes {
			next = next[:i]
			break
		}
		if it.Result == desk.RowPending && (w.writes() || w.Kind == desk.PublishJob && !w.isPage(it.Page)) {
			data, info, err := w.folder.Read(it.Page, maxFile)
			it.file = (file{data, err == nil, err})
			if errors.Is(err, fs.ErrNotExist) {
				it.file.fault = nil
			}
			if it.file.there {
				it.mode = info.Mode().Perm()
			}
			size += len(data)
		}
	}
	// Pages are parsed now, so that the transaction need not.
	return next, w.DB.View(func(tx *store.Tx) error {
		for _, it := range next {
			if w.Kind == desk.PublishJob && w.isPage(it.Page) {
				_, _ = w.order(tx, it)
			}
		}
		return nil
	})
}

// arrivals gives a result to each open row that its agents have, or have failed
// at for all their retries. It returns the former, and what holds up the rest.
func (w *work) arrivals(open []*item) (arrived []*item, waiting string, err error) {
	err = w.DB.View(func(tx *store.Tx) error {
		for _, it := range open {
			switch due, fault := w.due(tx, it.Page); {
			case !due:
				it.Result, arrived = desk.RowDone, append(arrived, it)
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
	return arrived, waiting, err
}

func (w *work) due(tx *store.Tx, path string) (due bool, fault ledger.Fault) {
	if w.Kind == desk.RestoreJob || w.Kind == desk.InstallJob {
		return false, fault
	}
	agents := w.settings.Agents
	p, isPage := w.pageAt(tx, path)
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

// record stores the results of a turn, and begins as many rows as there is room for.
func (w *work) record(tx *store.Tx, open, next []*item) {
	done := w.Begun - len(w.Open)
	w.Open = nil
	for _, it := range open {
		if it.Result == desk.RowPending {
			w.Open = append(w.Open, it.index)
			continue
		}
		if it.Result == desk.RowDone && w.writes() {
			w.noteWritten(tx, it)
		}
		w.put(tx, it)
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
					it.Result, it.Detail = desk.RowFailed, err.Error()
				}
			}
		}
		w.put(tx, it)
	}
	again, gained := tx.Now(), w.Begun-len(w.Open)-done
	if gained == 0 && w.Begun == begun && len(w.Open) > 0 {
		again = again.Add(lookAgain)
	} else {
		w.Waiting = ""
	}
	// A long gap is time in which nobody ran the site.
	if gap := tx.Now().Sub(w.Turned); gained > 0 && gap < time.Minute {
		pace := gap / time.Duration(gained)
		w.Pace = (3*cmp.Or(w.Pace, pace) + pace) / 4
	}
	w.Turned, w.Side = tx.Now(), 1-w.Side
	w.save(tx, &w.job, again)
}

func (w *work) put(tx *store.Tx, it *item) {
	switch it.Result {
	case desk.RowPending:
		w.Open = append(w.Open, it.index)
	case desk.RowFailed:
		w.Failed++
	}
	rows.Put(tx, w.rowKey(it.index), it.row)
}

// keep has the ledger keep the bytes that a row is about to displace.
func keep(tx *store.Tx, it *item) (h disk.Hash) {
	if it.file.there {
		h = ledger.PutBytes(tx, it.file.data)
	}
	return h
}
