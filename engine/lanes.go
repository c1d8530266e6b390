package engine

import (
	"context"
	"errors"
	"fmt"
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
	for _, name := range []string{stepLane, pollLane} {
		e.queue.Define(queue.Lane{
			Name:    name,
			Workers: l.Workers,
			Handle: func(ctx context.Context, batch []queue.Task) (queue.Record, error) {
				return e.work(ctx, batch[0], l.StepTimeout)
			},
			Retry:  func() queue.Retry { return l.Retry },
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

// owner returns the token that waits for a task, or nil if its instance has moved on.
func (e *Engine) owner(tx *store.Tx, t queue.Task) (*run, *token, error) {
	id, err := strconv.ParseUint(t.Payload, 10, 64)
	if err != nil {
		return nil, nil, err
	}
	r, err := e.resume(tx, InstanceID(id))
	if err != nil {
		return nil, nil, err
	}
	return r, r.token(func(tok token) bool { return tok.Task == t.ID }), nil
}

func (e *Engine) timeOut(tx *store.Tx, t queue.Task) error {
	r, tok, err := e.owner(tx, t)
	if tok == nil {
		return err
	}
	return r.drive(timedOut{tok.Visit})
}

// work runs or polls one working step.
func (e *Engine) work(ctx context.Context, t queue.Task, timeout time.Duration) (queue.Record, error) {
	var call Call
	err := e.db.View(func(tx *store.Tx) error {
		r, tok, err := e.owner(tx, t)
		if tok != nil {
			call = r.call(tok)
		}
		return err
	})
	if err != nil || call.Node == nil {
		return nil, err
	}
	step, err := lookup(e, e.steps, "step", call.Node.Run)
	if err != nil {
		return nil, queue.Permanent(err)
	}
	work := step.Work
	if t.Lane == pollLane {
		work = step.Poll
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
	return func(tx *store.Tx) error { return e.finish(tx, t, step, record) }, nil
}

func (e *Engine) finish(tx *store.Tx, t queue.Task, step Step, record Record) error {
	r, tok, err := e.owner(tx, t)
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

func (e *Engine) stepFailed(tx *store.Tx, t queue.Task, cause error, last bool) error {
	r, tok, err := e.owner(tx, t)
	switch {
	case tok == nil:
		return err
	case last:
		return r.drive(broke{tok.Visit, cause.Error()})
	}
	return r.report(Event{Kind: StepPostponed, Node: r.m.Node(tok.Node), Cause: cause.Error()})
}
