package queue

import (
	"bytes"
	"time"

	"github.com/signoff/signoff/engine/store"
)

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
	q.fault.Store(&refusal)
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
