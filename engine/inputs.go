package engine

import (
	"fmt"
	"slices"
	"time"
)

// An input is something that happened to an instance. One about a visit that
// is over changes nothing.
type input interface{ apply(*move) error }

type begun struct{}

func (begun) apply(mv *move) error {
	mv.do(emit{Event{Kind: InstanceStarted, Actor: mv.Initiator}})
	mv.arrive(token{Node: mv.m.start().ID})
	return nil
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
	mv.Metadata, t.Task = mv.Metadata.with(in.result.Set), 0
	switch {
	case len(in.result.HandTo) > 0:
		mv.assign(t, in.result.HandTo)
	case in.result.Wait:
		t.Phase = polling
		mv.do(schedule{t.Visit, pollLane, mv.now.Add(in.interval)})
	default:
		mv.do(emit{Event{Kind: StepDone, Node: mv.m.Node(t.Node)}})
		mv.leave(t, mv.m.From(t.Node)[0].To)
	}
	return nil
}

type chosen struct {
	visit     int
	assignees []string
}

func (in chosen) apply(mv *move) error {
	switch t := mv.visit(in.visit); {
	case t == nil:
	case len(in.assignees) == 0:
		mv.fail(t, fmt.Sprintf("the chooser %s named nobody", mv.m.Node(t.Node).Assign.Chooser))
	default:
		mv.assign(t, in.assignees)
	}
	return nil
}

type routed struct {
	visit int
	to    string // empty if no rule was true
}

func (in routed) apply(mv *move) error {
	switch t := mv.visit(in.visit); {
	case t == nil:
	case in.to == "":
		mv.fail(t, "no rule is true and there is no default route; add one")
	default:
		mv.leave(t, in.to)
	}
	return nil
}

type decided struct {
	item     ItemID
	decision Decision
}

func (in decided) apply(mv *move) error {
	t := mv.token(func(t token) bool { return t.Item == in.item })
	if t == nil {
		return ErrNoItem
	}
	n, d := mv.m.Node(t.Node), in.decision
	mv.Metadata, mv.Unattended, t.Item = mv.Metadata.with(d.Set), 0, 0
	mv.do(closeItem{in.item, Event{Kind: ItemDecided, Node: n, Actor: d.Actor, Decision: d}})
	if n.Type == ProcessNode {
		t.DoneBy = d.Actor
		mv.release(t, "")
		mv.enter(t)
		return nil
	}
	names, targets := mv.m.routes(n)
	mv.leave(t, targets[slices.Index(names, d.Route)])
	return nil
}

type timedOut struct{ visit int }

func (in timedOut) apply(mv *move) error {
	if t := mv.visit(in.visit); t != nil {
		t.Task = 0
		mv.do(escalate{t.Item, mv.m.Node(t.Node)})
	}
	return nil
}

type broke struct {
	visit int
	cause string
}

func (in broke) apply(mv *move) error {
	if t := mv.visit(in.visit); t != nil {
		mv.fail(t, in.cause)
	}
	return nil
}

type abandoned struct{ cause string }

func (in abandoned) apply(mv *move) error {
	for i := range mv.Tokens {
		if t := &mv.Tokens[i]; t.Phase == polling {
			mv.fail(t, in.cause)
		}
	}
	return nil
}

type nudged struct{}

func (nudged) apply(mv *move) error {
	for i := range mv.Tokens {
		if t := &mv.Tokens[i]; t.Phase == polling {
			mv.release(t, "")
			mv.do(schedule{t.Visit, pollLane, mv.now})
		}
	}
	return nil
}

type retried struct{ actor string }

func (in retried) apply(mv *move) error {
	if mv.State != Failed {
		return fmt.Errorf("the instance is %s; only one that is %s can be retried", mv.State, Failed)
	}
	mv.do(emit{Event{Kind: InstanceRetried, Actor: in.actor}})
	mv.Unattended = 0
	for _, t := range slices.Clone(mv.Tokens) {
		if t.Phase == failed {
			mv.enter(mv.visit(t.Visit))
		}
	}
	return nil
}

type aborted struct{ actor, cause string }

func (in aborted) apply(mv *move) error {
	mv.removeAll(in.cause)
	mv.State, mv.Cause = Aborted, in.cause
	mv.do(emit{Event{Kind: InstanceAborted, Actor: in.actor, Cause: in.cause}})
	return nil
}

type reopened struct {
	also []string
	set  Metadata
}

func (in reopened) apply(mv *move) error {
	again := token{Node: mv.FirstHuman, Also: in.also}
	if again.Node == "" { // only a step's own item can be open
		t := mv.token(func(t token) bool { return t.Phase == human })
		if t == nil {
			return nil
		}
		again.Node = t.Node
	}
	// The clock keeps running, or each edit would put off the timeout.
	if t := mv.token(func(t token) bool { return t.Node == again.Node }); t != nil {
		again.Due = t.Due
	}
	mv.Metadata, mv.Unattended = mv.Metadata.with(in.set), 0
	mv.removeAll("reopened")
	mv.arrive(again)
	return nil
}
