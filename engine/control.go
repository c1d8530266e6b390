package engine

import "fmt"

type retried struct{ actor string }

func (in retried) apply(mv *move) error {
	if mv.State != Failed {
		return fmt.Errorf("the instance is %s; only one that is %s can be retried", mv.State, Failed)
	}
	mv.emit(news{Kind: InstanceRetried, Actor: in.actor})
	mv.Unattended = 0
	mv.each(func(t *token) {
		for _, c := range t.Children {
			if c.State == Failed {
				mv.sendToChild(c.ID, in)
			}
		}
		if t.Phase == failed {
			again := token{Node: t.Node, Past: t.Past, Also: t.Also, DoneBy: t.DoneBy, Signalled: t.Signalled}
			mv.remove(*t, "retried")
			mv.arrive(again)
		}
	})
	return nil
}

type aborted struct{ actor, cause string }

func (in aborted) apply(mv *move) error {
	mv.abort(in.actor, in.cause)
	return nil
}

func (mv *move) abort(actor, cause string) {
	mv.removeAll(cause)
	mv.State, mv.Cause = Aborted, cause
	mv.emit(news{Kind: InstanceAborted, Actor: actor, Cause: cause})
}

type paused struct {
	actor string
	on    bool
}

func (in paused) apply(mv *move) error {
	if mv.Paused == in.on {
		return nil
	}
	kind := InstanceResumed
	mv.Paused = in.on
	if in.on {
		kind = InstancePaused
	}
	if mv.Parent == 0 {
		mv.emit(news{Kind: kind, Actor: in.actor})
	}
	mv.each(func(t *token) {
		mv.sendToChildren(t, in)
		switch {
		case t.Phase == failed:
		case in.on:
			// A step may be at work, and its result must not be lost.
			mv.cancel(&t.Alarm)
			if t.Phase == sleeping {
				mv.cancel(&t.Task)
			}
		default:
			mv.setAlarm(t)
			mv.requeue(t)
		}
	})
	return nil
}

// requeue queues the task that a token did not get while its instance was paused.
func (mv *move) requeue(t *token) {
	switch {
	case t.Task != 0:
	case t.Phase == working:
		mv.work(t)
	case t.Phase == polling || t.Phase == sleeping:
		mv.wakeAt(t, t.Phase, t.Wake)
	}
}

type reopened struct {
	also []string
	set  Metadata
}

func (in reopened) apply(mv *move) error {
	const cause = "reopened"
	if mv.FirstHuman == "" { // only a step's own item can be open
		mv.each(func(t *token) {
			mv.sendToChildren(t, in)
			if t.Phase == human {
				again := token{Node: t.Node, Past: t.Past, Due: t.Due, Also: in.also}
				mv.set(in.set)
				mv.remove(*t, cause)
				mv.arrive(again)
			}
		})
		return nil
	}
	again := token{Node: mv.FirstHuman, Also: in.also}
	// The clock keeps running, or each edit would put off the timeout.
	if t := mv.token(func(t *token) bool { return t.Node == again.Node && t.Phase != failed }); t != nil {
		again.Due = t.Due
	}
	mv.set(in.set)
	mv.Unattended, mv.Jumps, mv.Rejections = 0, nil, nil
	mv.removeAll(cause)
	mv.arrive(again)
	return nil
}
