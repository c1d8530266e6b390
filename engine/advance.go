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
	mv.deriveState()
	return mv.state, mv.effects, nil
}

// An input is something that happened to an instance. One about a visit that
// is over changes nothing.
type input interface{ apply(*move) error }

// onVisit is an input that changes one token, if that is still there.
type onVisit struct {
	visit  int
	change func(*move, *token)
}

func (in onVisit) apply(mv *move) error {
	if t := mv.visit(in.visit); t != nil {
		in.change(mv, t)
	}
	return nil
}

// A move is the working state of one call of advance. A pointer to one of its tokens is
// valid only until a token arrives or leaves, so an effect holds the token's visit instead.
type move struct {
	state
	m       *Model
	now     time.Time
	effects []effect
}

func (mv *move) addEffect(e effect) { mv.effects = append(mv.effects, e) }

func (mv *move) set(values Metadata) { mv.Metadata = mv.Metadata.with(values) }

type begun struct{ note string }

func (in begun) apply(mv *move) error {
	mv.emit(news{Kind: InstanceStarted, Actor: mv.Initiator})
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
	t := mv.leaveForks(visit)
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
		mv.startTimeout(t)
		mv.work(t)
	case HumanNode:
		mv.noteFirstHuman(t)
		mv.ask(t.Visit, (*run).askPeople)
	case OrSplitNode, GotoNode:
		mv.branch(t, n)
	case AndSplitNode:
		mv.fork(t, n)
	case AndJoinNode:
		mv.join(t)
	case ChildNode:
		mv.enterChildNode(t, n)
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
	mv.cancelWaits(&t, cause)
	mv.Tokens = slices.DeleteFunc(mv.Tokens, func(other token) bool { return other.Visit == t.Visit })
}

func (mv *move) removeAll(cause string) {
	for len(mv.Tokens) > 0 {
		mv.remove(mv.Tokens[0], cause)
	}
}

// cancelWaits cancels a token's tasks, withdraws its items and aborts its children.
func (mv *move) cancelWaits(t *token, cause string) {
	mv.cancel(&t.Task)
	mv.cancel(&t.Alarm)
	for _, id := range t.items() {
		mv.closeItem(id, Event{Kind: ItemWithdrawn, Cause: cause})
	}
	mv.sendToChildren(t, aborted{cause: cause})
	t.Votes, t.Children = nil, nil
}

func (mv *move) fail(t *token, cause string) {
	visit, n := t.Visit, mv.m.Node(t.Node)
	mv.cancelWaits(t, cause)
	t.Phase, t.Cause, t.Votes = failed, n.Name()+": "+cause, []vote{{}}
	mv.emit(news{Kind: InstanceFailed, Node: n, Cause: t.Cause})
	mv.addEffect(func(r *run) (input, error) { return r.openFailure(visit) })
}

// deriveState derives the instance's state from its tokens.
func (mv *move) deriveState() {
	mv.state = mv.withDerived()
	mv.Step = ""
	if len(mv.Tokens) == 0 {
		mv.Ended, mv.Paused = mv.now, false
		if mv.State != Aborted {
			mv.State, mv.Cause = Completed, ""
			mv.emit(news{Kind: InstanceCompleted})
		}
		return
	}
	mv.State = ""
	for _, t := range mv.Tokens {
		if state, cause := t.impliedState(); state.outranks(mv.State) {
			mv.State, mv.Cause, mv.Step = state, cause, mv.m.Node(t.Node).Name()
		}
	}
}
