package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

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
			return r.drive(dueWhilePaused{tok.Visit})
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
