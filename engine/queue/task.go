package queue

import (
	"iter"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
)

// A TaskID names a task. Ids ascend.
type TaskID uint64

// A Task is a piece of deferred work. It runs at least once, so running it
// again must do no harm.
type Task struct {
	ID TaskID `json:"id"`
	// Lane is a [Lane]'s name, or that name, a slash and more: each such
	// lane has the named one's handler, and workers and a hold of its own.
	Lane string `json:"lane"`
	// Order, if set, makes the task wait for earlier ones in its lane with the same Order.
	Order string `json:"order,omitempty"`
	// Topic says what the task is about, for [Queue.Drain].
	Topic     string    `json:"topic,omitempty"`
	NotBefore time.Time `json:"notBefore"`
	Since     time.Time `json:"since,omitzero"` // when NotBefore was set; the queue fills it in
	Payload   string    `json:"payload,omitempty"`
	Attempts  int       `json:"attempts,omitempty"` // that failed
}

const (
	tasks store.Table[Task] = "queue.tasks"
	// due has lane, time and id for each task that waits for no other. The
	// value is a kind byte and the topic, so that choosing work decodes nothing.
	due store.Bucket = "queue.due"
	// ordered has lane, order and id.
	ordered store.Bucket = "queue.ordered"
)

const (
	firstTry byte = iota
	retry
)

func (t Task) dueKey() store.Key   { return store.Name(t.Lane).Time(t.NotBefore).ID(uint64(t.ID)) }
func (t Task) orderKey() store.Key { return store.Name(t.Lane).Name(t.Order) }

// Add queues a task, for now unless it has a NotBefore.
func (q *Queue) Add(tx *store.Tx, t Task) TaskID {
	q.correctClock(tx)
	t.ID, t.Since = TaskID(tasks.NextID(tx)), tx.Now()
	if t.NotBefore.IsZero() {
		t.NotBefore = tx.Now()
	}
	tasks.Put(tx, store.ID(t.ID), t)
	if t.Order != "" {
		ordered.Put(tx, t.orderKey().ID(uint64(t.ID)), nil)
	}
	if t.Order == "" || firstInOrder(tx, t) == t.ID {
		q.markDue(tx, t)
	}
	return t.ID
}

// Cancel removes a task. If it is running, its handler is not stopped, and
// what the handler hands back is still recorded.
func (q *Queue) Cancel(tx *store.Tx, id TaskID) {
	if t, ok := tasks.Get(tx, store.ID(id)); ok {
		q.remove(tx, t)
	}
}

// cancelTaken is Cancel for a task that was read when it started, and need be read again only if it has been moved since.
func (q *Queue) cancelTaken(tx *store.Tx, t Task) {
	if due.Get(tx, t.dueKey()) == nil {
		q.Cancel(tx, t.ID)
	} else {
		q.remove(tx, t)
	}
}

func (q *Queue) remove(tx *store.Tx, t Task) {
	tasks.Delete(tx, store.ID(t.ID))
	due.Delete(tx, t.dueKey())
	if t.Order == "" {
		return
	}
	ordered.Delete(tx, t.orderKey().ID(uint64(t.ID)))
	if next, ok := tasks.Get(tx, store.ID(firstInOrder(tx, t))); ok {
		q.markDue(tx, next)
	}
}

// Hasten makes every task of a lane, and of the lanes under it, due now.
func (q *Queue) Hasten(tx *store.Tx, lane string) { q.HastenOlder(tx, lane, tx.Now()) }

// HastenOlder is [Queue.Hasten], but leaves the tasks that have been given their time since a moment.
func (q *Queue) HastenOlder(tx *store.Tx, lane string, moment time.Time) {
	q.correctClock(tx)
	for name := range lanesInUse(tx) {
		if !strings.HasPrefix(name+"/", lane+"/") {
			continue
		}
		for t := range tasks.Via(tx, due.Scan(tx, store.Name(name))) {
			isNewer := t.Since.After(moment) && !t.Since.After(tx.Now()) // later still, and the clock has been set back
			if t.NotBefore.After(tx.Now()) && !isNewer {
				q.move(tx, t, tx.Now())
			}
		}
	}
}

// DueIn yields a lane's tasks that are due or running, the oldest first.
func (q *Queue) DueIn(tx *store.Tx, lane string) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for t := range tasks.Via(tx, due.Scan(tx, store.Name(lane))) {
			if t.NotBefore.After(tx.Now()) || !yield(t) {
				return
			}
		}
	}
}

// firstInOrder returns the oldest task with t's lane and order, or 0.
func firstInOrder(tx *store.Tx, t Task) TaskID {
	for key := range ordered.Scan(tx, t.orderKey()) {
		return TaskID(key.LastID())
	}
	return 0
}

func (q *Queue) markDue(tx *store.Tx, t Task) {
	kind := firstTry
	if t.Attempts > 0 {
		kind = retry
	}
	due.Put(tx, t.dueKey(), append([]byte{kind}, t.Topic...))
	tx.OnCommit(q.wake)
}

// move gives a released task another time.
func (q *Queue) move(tx *store.Tx, t Task, to time.Time) {
	due.Delete(tx, t.dueKey())
	t.Since, t.NotBefore = tx.Now(), to
	tasks.Put(tx, store.ID(t.ID), t)
	q.markDue(tx, t)
}

// Has reports whether a task is queued or running.
func (q *Queue) Has(tx *store.Tx, id TaskID) bool {
	return store.Bucket(tasks).Get(tx, store.ID(id)) != nil
}

// clockKey has the time at which a task or a hold was last given its time.
var clockKey = store.Name("clock")

// clockSetBack returns how far the clock is behind the last time that the queue wrote.
func clockSetBack(tx *store.Tx) time.Duration {
	mark := store.Key(state.Get(tx, clockKey))
	if mark == nil {
		return 0
	}
	last, _ := mark.CutTime()
	return max(last.Sub(tx.Now()), 0)
}

// correctClock must come before a task or a hold is given a time. If the clock was
// set back, what was due at once is due now, a retry waits no longer than it was
// meant to, and holds end. A task that was given a time of its own keeps it.
func (q *Queue) correctClock(tx *store.Tx) {
	behind := clockSetBack(tx) > 0
	state.Put(tx, clockKey, store.Key(nil).Time(tx.Now()))
	if !behind {
		return
	}
	tx.OnCommit(q.wake)
	q.Resume(tx)
	for t := range tasks.Scan(tx, nil) {
		wait := max(t.NotBefore.Sub(t.Since), 0)
		at := tx.Now().Add(wait)
		switch {
		case !at.Before(t.NotBefore), wait > 0 && t.Attempts == 0:
		case due.Get(tx, t.dueKey()) != nil:
			q.move(tx, t, at)
		default: // it waits for another of its order
			t.Since, t.NotBefore = tx.Now(), at
			tasks.Put(tx, store.ID(t.ID), t)
		}
	}
}
