package queue

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/signoff/signoff/engine/store"
)

// manyOpen is how many outcomes of a lane, while they wait to be recorded, show that it has work in bulk.
const manyOpen = 32

// work runs a batch to its recorded outcome.
func (q *Queue) work(ctx context.Context, lane Lane, batch []Task) {
	free := sync.OnceValue(func() (othersFollow bool) {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.busy[lane.Name]--
		if !q.startReserved(lane.Name) {
			q.wake()
		}
		return q.backlog[lane.Name] || q.open[lane.Name] > manyOpen
	})
	// A lane of single tasks would spend its time waiting for commits, so its
	// worker is free once the handler returns. A batch lane keeps its worker,
	// and so each batch sees what the last one recorded.
	handled := func() bool { return false }
	if lane.Batch == 1 {
		handled = free
	}
	err := q.attempt(ctx, lane, batch, handled)
	if err != nil || ctx.Err() == nil {
		q.noteOutcome(lane.Name, err)
	}
	if err != nil {
		q.backOff(err)
	}
	q.mu.Lock()
	q.open[lane.Name]--
	delete(q.bookmarks, lane.Name)
	for _, t := range batch {
		delete(q.taken, t.ID)
	}
	q.mu.Unlock()
	free()
	q.wake()
}

// attempt returns an error only if the store could not record the outcome.
func (q *Queue) attempt(ctx context.Context, lane Lane, batch []Task, handled func() (othersFollow bool)) error {
	if ctx.Err() != nil {
		return nil //nolint:nilerr // halted or closing: the tasks stay as they are
	}
	record, cause := q.handle(ctx, lane, batch)
	update := q.db.Update
	if handled() {
		update = q.db.UpdateAmongMany
	}
	if cause == nil {
		err := update(func(tx *store.Tx) error {
			for _, t := range batch {
				q.cancelTaken(tx, t)
			}
			holds.Delete(tx, store.Name(lane.Name))
			if record != nil {
				cause = record(tx)
			}
			return cause
		})
		if cause == nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return nil //nolint:nilerr // as above
	}
	if h, ok := errors.AsType[hold](cause); ok {
		return q.db.Update(func(tx *store.Tx) error {
			q.correctClock(tx)
			holds.Put(tx, store.Name(lane.Name), Held{lane.Name, h.Error(), tx.Now().Add(h.wait)})
			return nil
		})
	}
	if half := len(batch) / 2; half > 0 {
		return errors.Join(q.attempt(ctx, lane, batch[:half], handled), q.attempt(ctx, lane, batch[half:], handled))
	}
	return q.db.Update(func(tx *store.Tx) error { return q.fail(tx, lane, batch[0].ID, cause) })
}

func (q *Queue) handle(ctx context.Context, lane Lane, batch []Task) (record Record, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = Permanent(store.Panicked(p))
		}
	}()
	return lane.Handle(ctx, batch)
}

func (q *Queue) fail(tx *store.Tx, lane Lane, id TaskID, cause error) error {
	q.correctClock(tx)
	t, ok := tasks.Get(tx, store.ID(id))
	if !ok {
		return nil // cancelled meanwhile
	}
	var policy Retry
	if lane.Retry != nil {
		policy = lane.Retry()
	}
	t.Attempts++
	last := policy.Times != Forever && (t.Attempts > policy.Times || errors.As(cause, new(permanent)))
	if last {
		q.Cancel(tx, id)
	} else {
		q.move(tx, t, tx.Now().Add(policy.After(t.Attempts)))
	}
	if lane.Failed == nil {
		return nil
	}
	return lane.Failed(tx, t, cause, last)
}

// storeBackoff is how long tasks stay taken after the store refused their
// outcome, so that a full disk does not make the queue spin.
const storeBackoff = 5 * time.Second

// Fault says why the store refuses to record work, as on a full disk, or is nil.
// Meanwhile each lane tries one batch every few seconds, charging no attempt.
func (q *Queue) Fault() error {
	if fault := q.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

func (q *Queue) noteOutcome(lane string, refusal error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if refusal == nil {
		q.forgetRefusal(lane)
		return
	}
	q.refused[lane] = refusal
	q.fault.Store(new(refusal))
}

func (q *Queue) forgetRefusal(lane string) {
	delete(q.refused, lane)
	if len(q.refused) == 0 {
		q.fault.Store(nil)
	}
}

// forgetRefusals drops those of lanes that have no task left to try again with.
func (q *Queue) forgetRefusals(tx *store.Tx) {
	for lane := range q.refused {
		if !bytes.HasPrefix(firstDue(tx, store.Name(lane)), store.Name(lane)) {
			q.forgetRefusal(lane)
		}
	}
}

// backOff ends every drain with the store's error, and then waits before the next try.
func (q *Queue) backOff(cause error) {
	q.mu.Lock()
	for _, d := range q.requests {
		if d.drain {
			d.end(cause)
		}
	}
	q.mu.Unlock()
	select {
	case <-time.After(storeBackoff):
	case <-q.closing.Done():
	}
}
