package queue

import (
	"context"
	"iter"
	"math"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
)

// A Lane is a kind of task, with its own concurrency, so that slow work in
// one lane never delays another.
type Lane struct {
	Name    string
	Workers int // batches handled at once; at least 1
	Batch   int // tasks handed over at once; at least 1
	// Bulk puts the lane under [Queue.Pause], [Queue.Halt] and the throttle.
	Bulk bool
	// Patience is how long a due task gives way while other lanes are at work,
	// for a lane whose work they may make needless. [Queue.Expedite] ignores it.
	Patience time.Duration

	// Handle does the work, outside any transaction, and hands back what to
	// record, if anything, in the one that removes the tasks. A batch that
	// fails is split to find the culprit.
	Handle func(context.Context, []Task) (Record, error)

	// Retry gives the policy at the time of a failure. Nil means no retries.
	Retry func() Retry
	// Failed, if set, hears of each failed attempt, in the transaction that
	// postpones the task or, if it was the last attempt, removes it.
	Failed func(tx *store.Tx, t Task, cause error, last bool) error
}

// A Record is the part of a handler's work that belongs in a transaction.
type Record func(*store.Tx) error

// Retry says how a failed task is tried again.
type Retry struct {
	Times int           // after the first attempt; Forever for no limit
	Delay time.Duration // before the first retry; it doubles for each, up to five minutes
}

// Forever is the Retry.Times of a task that must never be given up.
const Forever = -1

const longestBackoff = 5 * time.Minute

// After returns the wait that follows so many failed attempts.
func (r Retry) After(attempts int) time.Duration {
	wait := max(r.Delay, time.Millisecond)
	for range attempts - 1 {
		wait *= 2
		if wait > longestBackoff {
			return max(longestBackoff, r.Delay)
		}
	}
	return wait
}

// Permanent marks a handler's error as one that retrying cannot help.
func Permanent(err error) error { return permanent{err} }

type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

// Hold marks a handler's error as the whole lane's, such as a spent quota. No
// task is charged an attempt: the lane rests for the given time, with err as
// its one cause, and then tries again.
func Hold(err error, wait time.Duration) error { return hold{err, wait} }

type hold struct {
	error
	wait time.Duration
}

func (h hold) Unwrap() error { return h.error }

// A Held lane starts nothing until a time.
type Held struct {
	Lane  string    `json:"lane"`
	Cause string    `json:"cause"`
	Until time.Time `json:"until"`
}

const holds store.Table[Held] = "queue.holds"

// Holds lists the lanes whose last attempt ended in [Hold].
func (q *Queue) Holds(tx *store.Tx) iter.Seq[Held] { return holds.Scan(tx, nil) }

// Resume lets every held lane try again now.
func (q *Queue) Resume(tx *store.Tx) {
	for held := range holds.Scan(tx, nil) {
		holds.Delete(tx, store.Name(held.Lane))
		tx.OnCommit(q.wake)
	}
}

func baseLane(lane string) string {
	name, _, _ := strings.Cut(lane, "/")
	return name
}

// lanesInUse yields the lanes that have a task, with one seek for each.
func lanesInUse(tx *store.Tx) iter.Seq[string] {
	return func(yield func(string) bool) {
		key := firstDue(tx, nil)
		for key != nil {
			name, _ := key.CutName()
			if !yield(name) {
				return
			}
			key = firstDue(tx, store.Name(name).ID(math.MaxUint64))
		}
	}
}

// firstDue returns the first key of the due index from a key on, or nil.
func firstDue(tx *store.Tx, from store.Key) store.Key {
	for key := range due.From(tx, from) {
		return key
	}
	return nil
}
