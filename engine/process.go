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
		mv.addEffect(runStep{t.Visit})
	}
}

type runStep struct{ visit int }

func (ef runStep) perform(r *run) (input, error) {
	recording := false
	answer := r.ask(ef.visit, func(call Call) (input, error) {
		step, err := lookup(r.e, r.e.steps, "step", call.Node.Run)
		if err != nil {
			return nil, err
		}
		recording = step.Work == nil
		if !recording {
			return schedule{visit: ef.visit, lane: stepLane, at: r.tx.Now()}.perform(r)
		}
		result, err := step.Record(r.tx, call)
		if err != nil {
			return nil, err
		}
		return step.answer(ef.visit, result)
	})
	if b, ok := answer.(tokenFailed); ok && recording {
		if t := r.visit(ef.visit); r.m.Node(t.Node).Retries != nil {
			return r.postpone(t, queue.Task{Lane: stepLane, Attempts: 1}, b.cause)
		}
	}
	return answer, nil
}

func (s Step) answer(visit int, result Result) (input, error) {
	if result.Wait && s.Poll == nil {
		return nil, queue.Permanent(fmt.Errorf("the step %s waits, but has no Poll", s.Name))
	}
	return stepped{visit, result, max(s.Interval, 0)}, nil
}

type stepped struct {
	visit    int
	result   Result
	interval time.Duration
}

func (in stepped) apply(mv *move) error {
	t := mv.visit(in.visit)
	if t == nil {
		return nil
	}
	n := mv.m.Node(t.Node)
	mv.set(in.result.Set)
	t.Task = 0
	switch {
	case in.result.Abort != "":
		return aborted{cause: in.result.Abort}.apply(mv)
	case len(in.result.HandTo) > 0:
		t.Phase, t.Votes = human, []vote{{}}
		mv.open(t, 0, in.result.HandTo, []string{RouteDone})
	case t.Signalled:
		mv.finish(t)
	case in.result.Wait:
		mv.wakeAt(t, polling, mv.now.Add(cmp.Or(n.Interval, in.interval, defaultInterval)))
	case n.Wait.Signal != "":
		t.Phase = listening
	case n.Repeat:
		t.Phase = asking
		mv.addEffect(askRules{t.Visit, mv.m.From(n.ID)})
	default:
		mv.finish(t)
	}
	return nil
}

func (mv *move) finish(t *token) {
	mv.addEffect(emit{Event{Kind: StepDone, Node: mv.m.Node(t.Node)}})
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

// dueWhilePaused says that a step's task was due while its instance was paused.
type dueWhilePaused struct{ visit int }

func (in dueWhilePaused) apply(mv *move) error {
	if t := mv.visit(in.visit); t != nil {
		t.Task = 0
		mv.requeue(t)
	}
	return nil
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

// pollsFailed comes from [Engine.Fail].
type pollsFailed struct{ cause string }

func (in pollsFailed) apply(mv *move) error {
	mv.each(func(t *token) {
		mv.sendToChildren(t, in)
		if t.Phase == polling {
			mv.fail(t, in.cause)
		}
	})
	return nil
}

// pollRequested comes from [Engine.Poll].
type pollRequested struct{}

func (in pollRequested) apply(mv *move) error {
	mv.each(func(t *token) {
		mv.sendToChildren(t, in)
		if t.Phase == polling {
			mv.wakeAt(t, polling, mv.now)
		}
	})
	return nil
}
