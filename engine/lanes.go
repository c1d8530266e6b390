package engine

import (
	"context"
	"errors"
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
		return r.drive(woken{tok.Visit})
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
	return r.drive(alarmed{tok.Visit})
}
