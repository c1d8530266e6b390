package engine

import (
	"cmp"
	"fmt"
	"time"

	"github.com/signoff/signoff/engine/queue"
)

const defaultInterval = time.Minute

// work runs a token's step, or leaves that to Resume.
func (mv *move) work(t *token) {
	t.Phase = working
	if !mv.Paused {
		visit := t.Visit
		mv.addEffect(func(r *run) (input, error) { return r.runStep(visit) })
	}
}

func (r *run) runStep(visit int) (input, error) {
	recording := false
	answer := r.ask(visit, func(r *run, _ *token, call Call) (input, error) {
		step, err := lookup(r.e, r.e.steps, "step", call.Node.Run)
		if err != nil {
			return nil, err
		}
		recording = step.Work == nil
		if !recording {
			return schedule{visit: visit, lane: stepLane, at: r.tx.Now()}.perform(r)
		}
		result, err := step.Record(r.tx, call)
		if err != nil {
			return nil, err
		}
		return step.answer(visit, result)
	})
	if b, ok := answer.(tokenFailed); ok && recording {
		if t := r.visit(visit); r.m.Node(t.Node).Retries != nil {
			return r.postpone(t, queue.Task{Lane: stepLane, Attempts: 1}, b.cause)
		}
	}
	return answer, nil
}

func (s Step) answer(visit int, result Result) (input, error) {
	if result.Wait && s.Poll == nil {
		return nil, queue.Permanent(fmt.Errorf("the step %s waits, but has no Poll", s.Name))
	}
	return onVisit{visit, func(mv *move, t *token) { mv.applyResult(t, result, max(s.Interval, 0)) }}, nil
}

// applyResult moves a token on by the result of its step. The interval is the step's own.
func (mv *move) applyResult(t *token, result Result, interval time.Duration) {
	n := mv.m.Node(t.Node)
	mv.set(result.Set)
	t.Task = 0
	switch {
	case result.Abort != "":
		mv.abort("", result.Abort)
	case len(result.HandTo) > 0:
		t.Phase, t.Votes = human, []vote{{}}
		mv.open(t, 0, result.HandTo, []string{RouteDone})
	case t.Signalled:
		mv.finish(t)
	case result.Wait:
		mv.wakeAt(t, polling, mv.now.Add(cmp.Or(n.Interval, interval, defaultInterval)))
	case n.Wait.Signal != "":
		t.Phase = listening
	case n.Repeat:
		t.Phase = asking
		mv.ask(t.Visit, askRules(mv.m.From(n.ID)))
	default:
		mv.finish(t)
	}
}

func (mv *move) finish(t *token) {
	mv.emit(news{Kind: StepDone, Node: mv.m.Node(t.Node)})
	mv.pass(t)
}

// repeat has a step whose condition does not hold yet run again later.
func (mv *move) repeat(t *token, n *Node) {
	t.Tries++
	if t.Tries == n.Limit {
		mv.fail(t, fmt.Sprintf("its condition is still false after %d runs", t.Tries))
		return
	}
	mv.wakeAt(t, sleeping, mv.now.Add(cmp.Or(n.Interval, defaultInterval)))
}

// dropTask forgets a step's task that fell due while its instance was paused.
func (mv *move) dropTask(t *token) {
	t.Task = 0
	mv.requeue(t)
}

// tokenFailed says that a token's step, rule or chooser has failed for good.
type tokenFailed struct {
	visit int
	cause string
}

func (in tokenFailed) apply(mv *move) error {
	if t := mv.visit(in.visit); t != nil {
		mv.fail(t, in.cause)
	}
	return nil
}

// onPolls is an input that changes each token that polls, in an instance and its children.
type onPolls func(*move, *token)

func (change onPolls) apply(mv *move) error {
	mv.each(func(t *token) {
		mv.sendToChildren(t, change)
		if t.Phase == polling {
			change(mv, t)
		}
	})
	return nil
}
