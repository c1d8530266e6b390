package queue

import (
	"time"

	"github.com/signoff/signoff/engine/store"
)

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
