package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// MaxNodes is far above any real model, and keeps the checks below quick.
const MaxNodes = 1000

// Validate returns the first fault in the model's graph, with its file and line.
func (m *Model) Validate() error {
	if len(m.Nodes) > MaxNodes || len(m.Transitions) > 4*MaxNodes {
		return m.Errorf(0, "the model has %d steps and %d transitions, and the limits are %d and %d; split it",
			len(m.Nodes), len(m.Transitions), MaxNodes, 4*MaxNodes)
	}
	starts := 0
	for i, n := range m.Nodes {
		if m.Node(n.ID) != &m.Nodes[i] {
			return m.Errorf(n.Line, "two steps have the id %q; rename one", n.ID)
		}
		if n.Type == StartNode {
			starts++
		}
	}
	if starts != 1 {
		return m.Errorf(0, "the model has %d starts; it needs exactly one", starts)
	}
	for _, t := range m.Transitions {
		for _, id := range []string{t.From, t.To} {
			if m.Node(id) == nil {
				return m.Errorf(t.Line, "the transition from %q to %q dangles: no step has the id %q", t.From, t.To, id)
			}
		}
	}
	for i := range m.Nodes {
		if fault := m.fault(&m.Nodes[i]); fault != "" {
			return m.Errorf(m.Nodes[i].Line, "step %q %s", m.Nodes[i].ID, fault)
		}
	}
	if fault := fieldsFault(m.Inputs); fault != "" {
		return m.Errorf(0, "the model %s", fault)
	}
	if err := m.validatePaths(); err != nil {
		return err
	}
	return m.validateForks()
}

func (m *Model) validatePaths() error {
	forward, backward := map[string][]string{}, map[string][]string{}
	for _, t := range m.Transitions {
		forward[t.From] = append(forward[t.From], t.To)
		backward[t.To] = append(backward[t.To], t.From)
	}
	reached, ending := reach(forward, m.start().ID), reach(backward, m.ends()...)
	// The last such step is the one that closes the loop.
	for _, n := range slices.Backward(m.Nodes) {
		if reached[n.ID] && !ending[n.ID] {
			return m.Errorf(n.Line, "there is no way from step %q to the end; give it or a step before it a route out", n.ID)
		}
	}
	for _, n := range m.Nodes {
		if !reached[n.ID] && n.Type != EndNode {
			return m.Errorf(n.Line, "nothing leads to step %q, so it would never run; lead to it or remove it", n.ID)
		}
	}
	return nil
}

// validateForks refuses the shapes in which a join could fire without one of
// its branches, or a step could run once for each.
func (m *Model) validateForks() error {
	for i := range m.Nodes {
		split := &m.Nodes[i]
		if split.Type != AndSplitNode {
			continue
		}
		join := m.Node(split.Join)
		if join.Type == AndJoinNode {
			outside := []string{m.start().ID, m.From(join.ID)[0].To}
			if m.Reach(func(n *Node) bool { return n == split }, outside...)[join.ID] {
				return m.Errorf(join.Line, "step %q can be reached without passing %q, whose branches it joins; lead to %[2]q instead of into a branch", join.ID, split.ID)
			}
		}
		inside, taken := m.inside(split), map[string]bool{}
		outside := func(n *Node) bool { return n == join || !inside[n.ID] }
		for _, branch := range m.From(split.ID) {
			if !inside[branch.To] {
				return m.Errorf(branch.Line, "the branch %q of %q must be reached from there alone, and lead to %q", branch.To, split.ID, join.ID)
			}
			reached := m.Reach(outside, branch.To)
			for j := range m.Nodes {
				if n := &m.Nodes[j]; reached[n.ID] && !outside(n) && n.Type != EndNode {
					if taken[n.ID] {
						return m.Errorf(n.Line, "step %q is on two branches of %q, so it would run twice; lead each branch to their join", n.ID, split.ID)
					}
					taken[n.ID] = true
				}
			}
		}
	}
	return nil
}

func reach(edges map[string][]string, from ...string) map[string]bool {
	seen := map[string]bool{}
	for len(from) > 0 {
		id := from[0]
		from = from[1:]
		if !seen[id] {
			seen[id] = true
			from = append(from, edges[id]...)
		}
	}
	return seen
}

// fault says what is wrong with one node, or "".
func (m *Model) fault(n *Node) string {
	out := m.From(n.ID)
	switch {
	case n.Type == EndNode:
		return ""
	case len(out) == 0 && (n.Type == OrSplitNode || n.Type == AndSplitNode):
		return "is a split with no route; give it one"
	case len(out) == 0:
		return "leads nowhere; give it a transition"
	case len(out) > 1 && slices.Contains([]NodeType{StartNode, ProcessNode, WaitNode, OrJoinNode, AndJoinNode}, n.Type):
		return "has several transitions; put a split after it"
	case n.Stage != "" && len(m.Stages) > 0 && !slices.Contains(m.Stages, n.Stage):
		return fmt.Sprintf("has the unknown stage %q; %s", n.Stage, yamlfile.Suggest(n.Stage, m.Stages))
	case n.Limit < 0 || n.Retries != nil && *n.Retries < 0:
		return "has a count below 0; write 0 or more"
	}
	return cmp.Or(m.typeFault(n, out), m.timeoutFault(n))
}

func (m *Model) typeFault(n *Node, out []Transition) string {
	switch n.Type {
	case StartNode, OrSplitNode, OrJoinNode, AndJoinNode:
	case ProcessNode:
		if n.Run == "" {
			return "names nothing to run"
		}
		if n.Repeat && n.Wait.Signal != "" {
			return "waits for both a condition and a signal; keep one"
		}
	case HumanNode:
		return m.humanFault(n)
	case AndSplitNode:
		if join := m.Node(n.Join); join == nil || join.Type != AndJoinNode && join.Type != EndNode {
			return "has branches that never meet; give it a join"
		}
	case GotoNode:
		if !slices.ContainsFunc(out, func(t Transition) bool { return t.Default }) {
			return "has nowhere to go when it does not jump; give it a default transition"
		}
	case ChildNode:
		return m.childFault(n)
	case WaitNode:
		return n.Wait.fault()
	default:
		return fmt.Sprintf("has the unknown type %q", n.Type)
	}
	return ""
}

func (m *Model) humanFault(n *Node) string {
	a, routes := n.Assign, m.Routes(n)
	var names, onward []string
	for _, route := range routes {
		names = append(names, route.Name)
		if !n.rejects(route.Name) && !slices.Contains(onward, route.To) {
			onward = append(onward, route.To)
		}
	}
	switch {
	case m.Transient:
		return "waits for a person, which a transient model may not; remove transient"
	case len(a.To) == 0 && a.Chooser == "" && a.From == "":
		return "is assigned to nobody; name people, a metadata key or a chooser"
	case len(union(names)) < len(names):
		return "has two routes with one name; name each"
	case !slices.Contains([]Need{"", NeedAll, NeedSome, NeedInTurn, NeedEach}, a.Need):
		return fmt.Sprintf("has the unknown need %q", a.Need)
	case a.Need == NeedSome && a.Count < 1:
		return "needs nobody to agree; ask for 1 or more"
	case a.Need != "" && len(onward) > 1:
		return "asks several people, who could choose different ways on; keep one route that is no rejection"
	}
	return fieldsFault(n.Form)
}

func (m *Model) childFault(n *Node) string {
	routes := m.exits(n)
	others := slices.DeleteFunc(slices.Clone(routes), func(r Route) bool { return r.Name == RouteReject })
	switch {
	case n.Child.Model == "":
		return "names no model to run"
	case n.Child.Model == m.Name:
		return fmt.Sprintf("runs %s, so the model contains itself; loop with a goto instead", m.Name)
	case (n.Child.Each == "") != (n.Child.As == ""):
		return "needs both each, the list, and as, the key under which a child gets its entry"
	case len(others) != 1 || len(routes) > 2:
		return `needs one route for when its children complete, and may have "reject" beside it`
	}
	return ""
}

func (w Wait) fault() string {
	if w.Signal != "" && (w.For > 0 || w.Until != "") || w.For > 0 && w.Until != "" || w == (Wait{}) {
		return "must wait for exactly one of a length of time, a time and a signal"
	}
	if _, err := parseTime(w.Until, time.UTC); w.literal() && err != nil {
		return "cannot wait: " + err.Error()
	}
	return ""
}

func (m *Model) timeoutFault(n *Node) string {
	t := n.Timeout
	switch {
	case t.Then == "" && t.After <= 0 && t.Remind <= 0:
	case t.Then != "" && t.After <= 0:
		return "has a timeout with no time; say after how long"
	case n.Type != HumanNode && (!t.ends() || t.Remind > 0):
		return "has nobody to remind or escalate from; its timeout can advance or fail"
	case !t.ends() && t.Then != "" && t.Then != Escalate && t.Then != Remind:
		return fmt.Sprintf("has the unknown timeout action %q", t.Then)
	case t.Then == Advance:
		if _, ok := m.timeoutRoute(n); !ok {
			var names []string
			for _, route := range m.exits(n) {
				names = append(names, route.Name)
			}
			return "has a timeout that advances by none of its routes; set route to one of " + strings.Join(names, ", ")
		}
	}
	return ""
}

func fieldsFault(fields []Field) string {
	kinds, seen := []string{string(TextField), string(ChoiceField), string(PeopleField)}, map[string]bool{}
	for _, f := range fields {
		switch {
		case f.Name == "":
			return "has a field with no name; give it one"
		case seen[f.Name]:
			return fmt.Sprintf("has two fields called %q; rename one", f.Name)
		case !slices.Contains(kinds, string(f.Kind)):
			return fmt.Sprintf("has a field of the unknown kind %q; %s", f.Kind, yamlfile.Suggest(string(f.Kind), kinds))
		case (f.Kind == ChoiceField) != (len(f.Options) > 0):
			return fmt.Sprintf("has the field %q, which needs options if it is a choice, and none otherwise", f.Name)
		}
		seen[f.Name] = true
	}
	return ""
}
