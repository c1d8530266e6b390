package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// maxUnattended stops a model that loops with nothing to wait for.
const maxUnattended = 2 * MaxNodes

// advance is the whole logic of an instance, with no I/O and no clock. Where
// it needs a step, a rule or a chooser it returns that as an effect, and the
// runner brings the answer as the next input.
func advance(m *Model, s state, in input, now time.Time) (state, []effect, error) {
	if s.State.Ended() {
		return s, nil, ErrEnded
	}
	mv := move{m: m, state: s.clone(), now: now}
	if err := in.apply(&mv); err != nil {
		return s, nil, err
	}
	mv.conclude()
	return mv.state, mv.effects, nil
}

// An input is something that happened to an instance. One about a visit that
// is over changes nothing.
type input interface{ apply(*move) error }

// A move is one call of advance, under way. A pointer to one of its tokens is
// good only until a token arrives or leaves.
type move struct {
	state
	m       *Model
	now     time.Time
	effects []effect
}

func (mv *move) do(e effect) { mv.effects = append(mv.effects, e) }

func (mv *move) set(values Metadata) { mv.Metadata = mv.Metadata.with(values) }

type begun struct{ note string }

func (in begun) apply(mv *move) error {
	mv.do(emit{Event{Kind: InstanceStarted, Actor: mv.Initiator}})
	mv.arrive(token{Node: mv.m.start().ID, Past: past{Note: in.note}})
	return nil
}

// arrive puts a new token on a node, and moves it on as far as it can go.
func (mv *move) arrive(t token) { mv.proceed(mv.place(t)) }

func (mv *move) place(t token) (visit int) {
	mv.Visits++
	t.Visit, t.Phase = mv.Visits, asking
	mv.Tokens = append(mv.Tokens, t)
	return t.Visit
}

func (mv *move) proceed(visit int) {
	if mv.visit(visit) == nil {
		return // another branch has ended this one
	}
	t := mv.escape(visit)
	mv.Unattended++
	switch {
	case mv.m.Node(t.Node).Type == EndNode:
		mv.remove(*t, "")
	case mv.Unattended > maxUnattended:
		mv.fail(t, fmt.Sprintf("it has run %d steps with no person acting; the model loops", maxUnattended))
	default:
		mv.enter(t)
	}
}

// enter begins the work of a token's node.
func (mv *move) enter(t *token) {
	n := mv.m.Node(t.Node)
	t.Phase, mv.Stage = asking, cmp.Or(n.Stage, mv.Stage)
	if i := slices.Index(t.Past.Trail, n.ID); i >= 0 {
		t.Past.Trail = t.Past.Trail[:i]
	}
	switch n.Type {
	case StartNode, OrJoinNode:
		mv.pass(t)
	case ProcessNode:
		mv.startClock(t)
		mv.work(t)
	case HumanNode:
		mv.attend(t)
		mv.do(askPeople{t.Visit})
	case OrSplitNode, GotoNode:
		mv.branch(t, n)
	case AndSplitNode:
		mv.fork(t, n)
	case AndJoinNode:
		mv.join(t)
	case ChildNode:
		mv.nest(t, n)
	case WaitNode:
		mv.wait(t, n)
	}
}

// pass takes a token along its node's one transition.
func (mv *move) pass(t *token) { mv.leave(t, mv.m.From(t.Node)[0].To, "") }

// leave takes a token off its node and puts a new one on the next. The cause
// is that of withdrawing what is still open there.
func (mv *move) leave(t *token, to, cause string) {
	next := token{Node: to, Past: t.Past}
	mv.remove(*t, cause)
	mv.arrive(next)
}

// remove takes a token away, with all that it waits for.
func (mv *move) remove(t token, cause string) {
	mv.release(&t, cause)
	mv.Tokens = slices.DeleteFunc(mv.Tokens, func(other token) bool { return other.Visit == t.Visit })
}

func (mv *move) removeAll(cause string) {
	for len(mv.Tokens) > 0 {
		mv.remove(mv.Tokens[0], cause)
	}
}

// release cancels a token's tasks, withdraws its items and aborts its children.
func (mv *move) release(t *token, cause string) {
	mv.cancel(&t.Task)
	mv.cancel(&t.Alarm)
	for _, id := range t.items() {
		mv.do(closeItem{id, Event{Kind: ItemWithdrawn, Cause: cause}})
	}
	mv.tellChildren(t, aborted{cause: cause})
	t.Seats, t.Children = nil, nil
}

func (mv *move) fail(t *token, cause string) {
	n := mv.m.Node(t.Node)
	mv.release(t, cause)
	t.Phase, t.Cause, t.Seats = failed, n.Name()+": "+cause, []seat{{}}
	mv.do(emit{Event{Kind: InstanceFailed, Node: n, Cause: t.Cause}})
	mv.do(openFailure{t.Visit})
}

// conclude derives the instance's state from its tokens.
func (mv *move) conclude() {
	mv.state = mv.whole()
	mv.Step = ""
	if len(mv.Tokens) == 0 {
		mv.Ended, mv.Paused = mv.now, false
		if mv.State != Aborted {
			mv.State, mv.Cause = Completed, ""
			mv.do(emit{Event{Kind: InstanceCompleted}})
		}
		return
	}
	mv.State = ""
	for _, t := range mv.Tokens {
		if state, cause := t.standing(); state.outranks(mv.State) {
			mv.State, mv.Cause, mv.Step = state, cause, mv.m.Node(t.Node).Name()
		}
	}
}
