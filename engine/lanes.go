package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

// The engine's lanes. The payload of a held decision's task is its item's id,
// and of any other its instance's.
const (
	stepLane  = "engine.steps"
	pollLane  = "engine.polls"
	timerLane = "engine.timers"
	heldLane  = "engine.held"
)

// SetLimits changes the limits for the steps that start from now on.
func (e *Engine) SetLimits(l Limits) {
	e.mu.Lock()
	e.limits = l
	e.mu.Unlock()
	for _, name := range []string{stepLane, pollLane} {
		e.queue.Define(queue.Lane{
			Name:    name,
			Workers: l.Workers,
			Bulk:    true,
			Handle: func(ctx context.Context, batch []queue.Task) (queue.Record, error) {
				return e.work(ctx, batch[0], l.StepTimeout)
			},
			// Each node may have its own policy, so stepFailed applies it.
			Retry:  func() queue.Retry { return queue.Retry{Times: math.MaxInt} },
			Failed: e.stepFailed,
		})
	}
	e.defineTimer(timerLane, e.timeOut)
	e.defineTimer(heldLane, func(tx *store.Tx, t queue.Task) error {
		id, err := strconv.ParseUint(t.Payload, 10, 64)
		if item, _ := items.Get(tx, store.ID(id)); err != nil || item.Timer != t.ID {
			return err // undone, and perhaps held anew, since the timer fired
		}
		return e.Confirm(tx, ItemID(id))
	})
}

// defineTimer defines a lane whose tasks do no I/O, and are never given up.
func (e *Engine) defineTimer(name string, fire func(*store.Tx, queue.Task) error) {
	e.queue.Define(queue.Lane{
		Name:  name,
		Batch: 64,
		Retry: func() queue.Retry { return queue.Retry{Times: queue.Forever, Delay: 2 * time.Second} },
		Handle: func(_ context.Context, batch []queue.Task) (queue.Record, error) {
			return func(tx *store.Tx) error {
				for _, t := range batch {
					if err := fire(tx, t); err != nil {
						return err
					}
				}
				return nil
			}, nil
		},
	})
}

// findWaiter returns the token that waits for a task, or nil if its instance has moved on.
func (e *Engine) findWaiter(tx *store.Tx, t queue.Task) (*run, *token, error) {
	id, err := strconv.ParseUint(t.Payload, 10, 64)
	if err != nil {
		return nil, nil, err
	}
	r, err := e.loadRun(tx, InstanceID(id))
	if errors.Is(err, ErrNoInstance) {
		return nil, nil, nil // it has ended, and been deleted
	}
	if err != nil {
		return nil, nil, err
	}
	return r, r.waiter(t.ID), nil
}

func (e *Engine) timeOut(tx *store.Tx, t queue.Task) error {
	r, tok, err := e.findWaiter(tx, t)
	switch {
	case tok == nil:
		return err
	case tok.Task == t.ID:
		return r.drive(onVisit{tok.Visit, (*move).wake})
	case tok.expires(tx.Now()) && r.m.Node(tok.Node).Timeout.ends():
		// A decision that is held was made in time.
		for _, id := range tok.items() {
			if item, _ := e.Item(tx, id); item.Held != nil {
				if err := e.Confirm(tx, id); err != nil {
					return err
				}
				return e.timeOut(tx, t)
			}
		}
	}
	return r.drive(onVisit{tok.Visit, (*move).handleAlarm})
}

// work runs or polls one working step.
func (e *Engine) work(ctx context.Context, t queue.Task, timeout time.Duration) (queue.Record, error) {
	var call Call
	var seen snapshot
	err := e.db.View(func(tx *store.Tx) error {
		r, tok, err := e.findWaiter(tx, t)
		if tok != nil {
			call, seen = r.call(tok), snapshot{r.m, r.state, bytes.Clone(storedBytes(tx, r.ID))}
		}
		return err
	})
	if err != nil || call.Node == nil {
		return nil, err
	}
	if call.Instance.Paused {
		return func(tx *store.Tx) error {
			r, tok, err := e.findWaiter(tx, t)
			if tok == nil {
				return err
			}
			return r.drive(onVisit{tok.Visit, (*move).dropTask})
		}, nil
	}
	step, err := lookup(e, e.steps, "step", call.Node.Run)
	if err != nil {
		return nil, queue.Permanent(err)
	}
	work := step.Work
	if t.Lane == pollLane {
		work = step.Poll
	} else if work == nil { // a recording step is being retried
		work = func(context.Context, Call) (Record, error) {
			return func(tx *store.Tx) (Result, error) { return step.Record(tx, call) }, nil
		}
	}
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	record, err := work(ctx, call)
	if err != nil {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = fmt.Errorf("stopped after %s: %w", timeout, err)
		}
		return nil, err
	}
	return func(tx *store.Tx) error { return e.finish(tx, t, seen, step, record) }, nil
}

// A snapshot is an instance as it was when a step began. If its stored bytes are
// still the same, the store's one writer need not decode it again.
type snapshot struct {
	m     *Model
	state state
	data  []byte
}

func storedBytes(tx *store.Tx, id InstanceID) []byte {
	return store.Bucket(instances).Get(tx, store.ID(id))
}

func (s snapshot) findWaiter(e *Engine, tx *store.Tx, t queue.Task) (*run, *token, error) {
	if !bytes.Equal(s.data, storedBytes(tx, s.state.ID)) {
		return e.findWaiter(tx, t)
	}
	r := &run{e: e, tx: tx, m: s.m, state: s.state, indexed: s.state.State}
	return r, r.waiter(t.ID), nil
}

func (e *Engine) finish(tx *store.Tx, t queue.Task, seen snapshot, step Step, record Record) error {
	r, tok, err := seen.findWaiter(e, tx, t)
	if tok == nil {
		return err
	}
	var result Result
	if record != nil {
		if result, err = record(tx); err != nil {
			return err
		}
	}
	answer, err := step.answer(tok.Visit, result)
	if err != nil {
		return err
	}
	return r.drive(answer)
}

func (e *Engine) stepFailed(tx *store.Tx, t queue.Task, cause error, permanent bool) error {
	r, tok, err := e.findWaiter(tx, t)
	if tok == nil {
		return err
	}
	var answer input = tokenFailed{tok.Visit, cause.Error()}
	if !permanent {
		answer, err = r.postpone(tok, t, cause.Error())
		if answer == nil {
			r.save()
			return err
		}
	}
	return r.drive(answer)
}

// postpone schedules the next attempt at a failed task or, if the retries are
// spent, returns the input that fails its token.
func (r *run) postpone(t *token, task queue.Task, cause string) (input, error) {
	n := r.m.Node(t.Node)
	r.e.mu.RLock()
	policy := r.e.limits.Retry
	r.e.mu.RUnlock()
	if n.Retries != nil {
		policy.Times = *n.Retries
	}
	if policy.Times != queue.Forever && task.Attempts > policy.Times {
		return tokenFailed{t.Visit, cause}, nil
	}
	policy.Delay = cmp.Or(n.RetryDelay, policy.Delay)
	retry := schedule{visit: t.Visit, lane: task.Lane, at: r.tx.Now().Add(policy.After(task.Attempts)), attempts: task.Attempts}
	if _, err := retry.perform(r); err != nil {
		return nil, err
	}
	return nil, r.report(Event{Kind: StepPostponed, Node: n, Cause: cause})
}
