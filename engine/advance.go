package engine

import (
	"fmt"
	"slices"
	"time"
)

// maxUnattended stops a model that loops with no person in the loop.
const maxUnattended = 10_000

// advance is the whole logic of an instance, with no I/O and no clock. Where
// it needs a step, a rule or a chooser it returns that as an effect, and the
// runner brings the answer as the next input.
func advance(m *Model, s state, in input, now time.Time) (state, []effect, error) {
	if s.State.Ended() {
		return s, nil, ErrEnded
	}
	s.Tokens = slices.Clone(s.Tokens)
	mv := move{m: m, state: s, now: now}
	if err := in.apply(&mv); err != nil {
		return s, nil, err
	}
	mv.conclude()
	return mv.state, mv.effects, nil
}

// A move is one call of advance, under way.
type move struct {
	state
	m       *Model
	now     time.Time
	effects []effect
}

func (mv *move) do(e effect) { mv.effects = append(mv.effects, e) }

// arrive puts a new token on a node. Only Node, Due and Also of t count.
func (mv *move) arrive(t token) {
	n := mv.m.Node(t.Node)
	if n.Type == EndNode {
		return
	}
	mv.Visits++
	mv.Unattended++
	mv.Tokens = append(mv.Tokens, token{Visit: mv.Visits, Node: n.ID, Due: t.Due, Also: t.Also})
	tok := mv.visit(mv.Visits)
	if mv.Unattended > maxUnattended {
		mv.fail(tok, fmt.Sprintf("it has run %d steps with no person acting; the model loops", maxUnattended))
		return
	}
	mv.enter(tok)
}

// enter begins the work of a token's node.
func (mv *move) enter(t *token) {
	n := mv.m.Node(t.Node)
	t.Phase, t.Cause = asking, ""
	switch n.Type {
	case StartNode:
		mv.leave(t, mv.m.From(n.ID)[0].To)
	case ProcessNode:
		t.Phase = working
		mv.do(runStep{t.Visit})
	case OrSplitNode:
		mv.do(askRules{t.Visit, branches(mv.m.From(n.ID))})
	case HumanNode:
		if mv.FirstHuman == "" {
			mv.FirstHuman = n.ID
		}
		if n.Assign.Chooser != "" {
			mv.do(askChooser{t.Visit})
		} else {
			mv.assign(t, n.Assign.To)
		}
	}
}

// branches puts a split's default last.
func branches(out []Transition) []Transition {
	var ruled, defaults []Transition
	for _, t := range out {
		if t.Default {
			t.Rule = ""
			defaults = append(defaults, t)
		} else {
			ruled = append(ruled, t)
		}
	}
	return append(ruled, defaults...)
}

// assign opens a token's item.
func (mv *move) assign(t *token, to []string) {
	n := mv.m.Node(t.Node)
	item := Item{
		Instance: mv.ID, Node: n.ID, Title: n.Name(), Opened: mv.now,
		Assignees: union(to, t.Also), Routes: []string{RouteDone}, Handed: n.Type == ProcessNode,
	}
	if !item.Handed {
		item.Routes, _ = mv.m.routes(n)
		item.Rejects = n.Rejects
	}
	if n.Timeout.After > 0 {
		if t.Due.IsZero() {
			t.Due = mv.now.Add(n.Timeout.After)
		}
		item.Due = t.Due
		mv.do(schedule{t.Visit, timerLane, t.Due})
	}
	t.Phase = human
	mv.do(openItem{t.Visit, item})
}

// leave takes a token off its node and puts a new one on the next.
func (mv *move) leave(t *token, to string) {
	mv.remove(*t, "")
	mv.arrive(token{Node: to})
}

// remove takes a token away, with its task and its item.
func (mv *move) remove(t token, cause string) {
	mv.release(&t, cause)
	mv.Tokens = slices.DeleteFunc(mv.Tokens, func(other token) bool { return other.Visit == t.Visit })
}

func (mv *move) removeAll(cause string) {
	for len(mv.Tokens) > 0 {
		mv.remove(mv.Tokens[0], cause)
	}
}

// release cancels a token's task and withdraws its item.
func (mv *move) release(t *token, cause string) {
	if t.Task != 0 {
		mv.do(cancelTask{t.Task})
	}
	if t.Item != 0 {
		mv.do(closeItem{t.Item, Event{Kind: ItemWithdrawn, Cause: cause}})
	}
	t.Task, t.Item = 0, 0
}

func (mv *move) fail(t *token, cause string) {
	n := mv.m.Node(t.Node)
	mv.release(t, cause)
	t.Phase, t.Cause = failed, n.Name()+": "+cause
	mv.do(emit{Event{Kind: InstanceFailed, Node: n, Cause: t.Cause}})
}

// conclude derives the instance's state from its tokens.
func (mv *move) conclude() {
	if mv.State == Aborted {
		mv.Step, mv.Ended = "", mv.now
		return
	}
	if len(mv.Tokens) == 0 {
		mv.State, mv.Step, mv.Cause, mv.Ended = Completed, "", "", mv.now
		mv.do(emit{Event{Kind: InstanceCompleted}})
		return
	}
	telling := mv.token(func(t token) bool { return t.Phase == failed })
	mv.State = Failed
	if telling == nil {
		telling, mv.State = mv.token(func(t token) bool { return t.Phase != human }), Running
	}
	if telling == nil {
		telling, mv.State = &mv.Tokens[0], Suspended
	}
	mv.Step, mv.Cause = mv.m.Node(telling.Node).Name(), telling.Cause
}

func (m *Model) start() *Node {
	return &m.Nodes[slices.IndexFunc(m.Nodes, func(n Node) bool { return n.Type == StartNode })]
}

// routes returns a human node's choices, and the node that each leads to.
func (m *Model) routes(n *Node) (names, targets []string) {
	for _, t := range m.From(n.ID) {
		offered := []string{t.Route}
		if t.Route == "" {
			if offered = n.Routes; len(offered) == 0 {
				offered = []string{RouteDone}
			}
		}
		for _, name := range offered {
			names, targets = append(names, name), append(targets, t.To)
		}
	}
	return names, targets
}
