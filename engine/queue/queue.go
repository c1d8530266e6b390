// Package queue is durable deferred work: steps, timers, retries and anything
// else that must happen later, whatever happens to the process. It must not
// know what a task does.
//
// Nothing runs unless somebody asks: [Queue.Run] works on everything until it
// is stopped, and [Queue.Drain] on what is due. An idle queue uses no CPU.
package queue

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/signoff/signoff/engine/store"
)

// Schema is the format of the queue's buckets, for [store.Open].
func Schema() store.Schema { return store.Schema{Name: "queue"} }

// ErrClosed is returned by Run and Drain when the queue is closed under them.
var ErrClosed = errors.New("the queue is closed")

// A Queue runs the tasks in one store. It is safe for concurrent use.
type Queue struct {
	db      *store.DB
	stale   chan struct{}
	idle    chan func() // to a goroutine that has finished its batch
	closing context.Context
	close   context.CancelFunc
	running sync.WaitGroup
	// These two are used inside transactions, where waiting for mu could deadlock.
	bulk  atomic.Pointer[bulkContext]
	fault atomic.Pointer[error]

	expedited atomic.Pointer[time.Time] // when that was last asked for

	mu             sync.Mutex
	lanes          map[string]Lane
	requests       []*request
	taken          map[TaskID]bool
	busy           map[string]int  // handlers at work, by lane
	open           map[string]int  // batches whose outcome is not yet recorded, by lane
	backlog        map[string]bool // the lanes whose due tasks were more than their workers, at the last look
	bookmarks      map[string]bookmark
	reserves       map[string]*reserve
	refused        map[string]error // why the store refused a lane's last outcome
	gate           func() time.Duration
	throttledUntil time.Time // when the gate's last wait ends
}

// A request is one waiting call of Run, Drain or Expedite.
type request struct {
	topics map[string]bool // empty for all
	drain  bool
	urgent bool // it passes the throttle
	done   chan error
}

func (d *request) covers(topic []byte) bool { return len(d.topics) == 0 || d.topics[string(topic)] }

// New returns the queue of db. Close it before db.
func New(db *store.DB) *Queue {
	q := &Queue{
		db:        db,
		stale:     make(chan struct{}, 1),
		lanes:     map[string]Lane{},
		taken:     map[TaskID]bool{},
		busy:      map[string]int{},
		open:      map[string]int{},
		backlog:   map[string]bool{},
		idle:      make(chan func()),
		bookmarks: map[string]bookmark{},
		reserves:  map[string]*reserve{},
		refused:   map[string]error{},
	}
	q.closing, q.close = context.WithCancel(context.Background())
	q.bulk.Store(q.newBulkContext())
	q.running.Go(q.dispatch)
	return q
}

// Define adds a lane, or replaces the one with its name. Running handlers
// finish as they began. Tasks of a lane that is not defined wait.
func (q *Queue) Define(lane Lane) {
	lane.Workers, lane.Batch = max(lane.Workers, 1), max(lane.Batch, 1)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.lanes[lane.Name] = lane
	q.wake()
}

// Run works on every task as it falls due, until ctx ends.
func (q *Queue) Run(ctx context.Context) error {
	return q.await(ctx, &request{})
}

// Drain works on the tasks of the given topics, or of all if none is given,
// until none is due or running and no retry is about to be.
func (q *Queue) Drain(ctx context.Context, topics ...string) error {
	return q.await(ctx, drainOf(topics))
}

// Expedite is Drain for work that a person is waiting for: it goes ahead of
// other work, and the throttle does not hold it back. A pause still does.
func (q *Queue) Expedite(ctx context.Context, topics ...string) error {
	d := drainOf(topics)
	d.urgent = true
	q.expedited.Store(new(time.Now()))
	return q.await(ctx, d)
}

// ExpeditedWithin reports whether a person has lately waited for work. Bulk work should then come in small batches, since they may again.
func (q *Queue) ExpeditedWithin(span time.Duration) bool {
	last := q.expedited.Load()
	return last != nil && time.Since(*last) < span
}

func drainOf(topics []string) *request {
	d := &request{topics: map[string]bool{}, drain: true}
	for _, topic := range topics {
		d.topics[topic] = true
	}
	return d
}

func (q *Queue) await(ctx context.Context, d *request) error {
	d.done = make(chan error, 1)
	q.mu.Lock()
	q.requests = append(q.requests, d)
	q.mu.Unlock()
	q.wake()
	defer func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.requests = slices.DeleteFunc(q.requests, func(other *request) bool { return other == d })
		clear(q.reserves)
		q.wake()
	}()
	select {
	case err := <-d.done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-q.closing.Done():
		return ErrClosed
	}
}

// Due counts the tasks that are due or running.
func (q *Queue) Due(tx *store.Tx) (n int) {
	for lane := range lanesInUse(tx) {
		for e := range entries(tx, lane, nil) {
			if e.at.After(tx.Now()) {
				break
			}
			n++
		}
	}
	return n
}

// Close cancels the handlers at work and waits for them. Their tasks stay
// queued, with no attempt charged.
func (q *Queue) Close() {
	q.close()
	q.running.Wait()
}

func (q *Queue) wake() {
	select {
	case q.stale <- struct{}{}:
	default: // a pass is already on its way
	}
}
