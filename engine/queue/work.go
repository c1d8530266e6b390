package queue

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/signoff/signoff/engine/store"
)

// storeRest is how long tasks stay taken after the store refused their
// outcome, so that a full disk does not make the queue spin.
const storeRest = 5 * time.Second

// work runs a batch to its recorded outcome.
func (q *Queue) work(lane Lane, batch []Task) {
	free := sync.OnceFunc(func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.busy[lane.Name]--
		q.wake()
	})
	// A lane of single tasks would spend its time waiting for commits, so its
	// worker is free once the handler returns. A batch lane keeps its worker,
	// and so each batch sees what the last one recorded.
	handled := func() {}
	if lane.Batch == 1 {
		handled = free
	}
	if err := q.attempt(lane, batch, handled); err != nil {
		q.rest(err)
	}
	q.mu.Lock()
	for _, t := range batch {
		delete(q.taken, t.ID)
	}
	q.mu.Unlock()
	free()
	q.wake()
}

// attempt returns an error only if the store could not record the outcome.
func (q *Queue) attempt(lane Lane, batch []Task, handled func()) error {
	record, cause := q.handle(lane, batch)
	handled()
	if cause == nil {
		err := q.db.Update(func(tx *store.Tx) error {
			for _, t := range batch {
				q.Cancel(tx, t.ID)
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
	if q.closing.Err() != nil {
		return nil
	}
	if h, ok := errors.AsType[hold](cause); ok {
		return q.db.Update(func(tx *store.Tx) error {
			holds.Put(tx, store.Name(lane.Name), Held{lane.Name, h.Error(), tx.Now().Add(h.wait)})
			return nil
		})
	}
	if half := len(batch) / 2; half > 0 {
		return errors.Join(q.attempt(lane, batch[:half], handled), q.attempt(lane, batch[half:], handled))
	}
	return q.db.Update(func(tx *store.Tx) error { return q.fail(tx, lane, batch[0].ID, cause) })
}

func (q *Queue) handle(lane Lane, batch []Task) (record Record, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = Permanent(fmt.Errorf("internal error: %v", p))
		}
	}()
	return lane.Handle(q.closing, batch)
}

func (q *Queue) fail(tx *store.Tx, lane Lane, id TaskID, cause error) error {
	t, ok := tasks.Get(tx, store.ID(id))
	if !ok {
		return nil // cancelled meanwhile
	}
	var policy Retry
	if lane.Retry != nil {
		policy = lane.Retry()
	}
	t.Attempts++
	last := policy.Times != Forever && (t.Attempts > policy.Times || isPermanent(cause))
	if last {
		q.Cancel(tx, id)
	} else {
		q.move(tx, t, tx.Now().Add(policy.after(t.Attempts)))
	}
	if lane.Failed == nil {
		return nil
	}
	return lane.Failed(tx, t, cause, last)
}

// rest tells those who drain that they wait in vain, and pauses.
func (q *Queue) rest(cause error) {
	q.mu.Lock()
	for _, d := range q.demands {
		if d.drain {
			d.end(cause)
		}
	}
	q.mu.Unlock()
	select {
	case <-time.After(storeRest):
	case <-q.closing.Done():
	}
}
