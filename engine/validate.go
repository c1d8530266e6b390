package engine

import "slices"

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
