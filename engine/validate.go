package engine

import (
	"fmt"
	"slices"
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
	return m.validatePaths()
}

// fault says what is wrong with one node, or "".
func (m *Model) fault(n *Node) string {
	out := m.From(n.ID)
	if n.Type != EndNode && len(out) == 0 {
		return "leads nowhere; give it a transition"
	}
	switch n.Type {
	case EndNode, OrSplitNode:
	case StartNode, ProcessNode:
		if len(out) > 1 {
			return "has several transitions; put a split after it"
		}
		if n.Type == ProcessNode && n.Run == "" {
			return "names nothing to run"
		}
	case HumanNode:
		if len(n.Assign.To) == 0 && n.Assign.Chooser == "" {
			return "is assigned to nobody; name people or a chooser"
		}
		if names, _ := m.routes(n); len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
			return "has two routes with one name; name each"
		}
		if n.Timeout.Then != "" && n.Timeout.After <= 0 {
			return "has a timeout with no time; say after how long"
		}
	default:
		return fmt.Sprintf("has the unknown type %q", n.Type)
	}
	return ""
}

func (m *Model) validatePaths() error {
	forward, backward := map[string][]string{}, map[string][]string{}
	for _, t := range m.Transitions {
		forward[t.From] = append(forward[t.From], t.To)
		backward[t.To] = append(backward[t.To], t.From)
	}
	var ends []string
	for _, n := range m.Nodes {
		if n.Type == EndNode {
			ends = append(ends, n.ID)
		}
	}
	reached, ending := reach(forward, m.start().ID), reach(backward, ends...)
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

func reach(edges map[string][]string, from ...string) map[string]bool {
	seen := map[string]bool{}
	for len(from) > 0 {
		id := from[0]
		if from = from[1:]; !seen[id] {
			seen[id] = true
			from = append(from, edges[id]...)
		}
	}
	return seen
}
