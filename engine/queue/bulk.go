package queue

import (
	"context"
	"time"

	"github.com/signoff/signoff/engine/store"
)

// state holds what is true of the whole queue.
const state store.Bucket = "queue.state"

var pausedKey = store.Name("paused")

// Pause keeps every bulk lane from starting anything until Unpause, across
// restarts. What is running finishes, and no drain waits for these lanes.
func (q *Queue) Pause(tx *store.Tx) {
	state.Put(tx, pausedKey, nil)
	tx.OnCommit(q.wake)
}

// Halt is Pause that also cancels the bulk handlers at work. Their tasks stay
// queued, with no attempt charged.
func (q *Queue) Halt(tx *store.Tx) {
	q.Pause(tx)
	tx.OnCommit(func() { q.bulk.Swap(q.newBulkContext()).cancel() })
}

// Unpause undoes Pause and Halt.
func (q *Queue) Unpause(tx *store.Tx) {
	state.Delete(tx, pausedKey)
	tx.OnCommit(q.wake)
}

// Paused reports whether the bulk lanes are paused or halted.
func (q *Queue) Paused(tx *store.Tx) bool { return state.Get(tx, pausedKey) != nil }

// A bulkContext is given to the bulk handlers. Halt cancels it and makes a new one.
type bulkContext struct {
	ctx    context.Context
	cancel context.CancelFunc
}

func (q *Queue) newBulkContext() *bulkContext {
	ctx, end := context.WithCancel(q.closing)
	return &bulkContext{ctx, end}
}

// SetThrottle sets the gate that says how long bulk work must wait; nil is none.
// It is asked only when there is bulk work to start, and not again before its
// wait is over. It must be quick, and must not use the queue or the store.
func (q *Queue) SetThrottle(gate func() (wait time.Duration)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.gate, q.throttledUntil = gate, time.Time{}
	q.wake()
}

// throttled asks the gate at most once in a pass.
func (q *Queue) throttled(p *pass) bool {
	if !p.asked && q.gate != nil {
		p.asked = true
		now := time.Now()
		if !q.throttledUntil.After(now) {
			q.throttledUntil = now.Add(q.gate())
		}
		p.throttled = q.throttledUntil.After(now)
		if p.throttled {
			p.wakeAt(q.throttledUntil)
		}
	}
	return p.throttled
}
