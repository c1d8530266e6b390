package engine

import (
	"errors"
	"maps"
	"slices"
)

// branch asks which way an OR split or a goto leads.
func (mv *move) branch(t *token, n *Node) {
	var ruled, defaults []Transition
	for _, out := range mv.m.From(n.ID) {
		if out.Default {
			out.Rule = ""
			defaults = append(defaults, out)
		} else if n.Limit == 0 || mv.Jumps[n.ID] < n.Limit {
			ruled = append(ruled, out)
		}
	}
	mv.addEffect(askRules{t.Visit, slices.Concat(ruled, defaults)})
}

type askRules struct {
	visit    int
	branches []Transition
}

func (ef askRules) perform(r *run) (input, error) {
	return r.ask(ef.visit, func(call Call) (input, error) {
		for _, branch := range ef.branches {
			if ok, err := r.holds(call, branch.Rule); ok || err != nil {
				return routed{ef.visit, branch, call.Set}, err
			}
		}
		return routed{visit: ef.visit, set: call.Set}, nil
	}), nil
}

// holds evaluates a rule, which sees what earlier ones of the call have set.
func (r *run) holds(call Call, rule string) (bool, error) {
	switch {
	case rule == "":
		return true, nil
	case r.e.opts.Rule == nil:
		return false, errors.New("the model has a rule, and the engine has no Options.Rule")
	}
	call.Instance.Metadata = call.Instance.Metadata.with(call.Set)
	return r.e.opts.Rule(r.tx, call, rule)
}

func (r *run) allHold(call Call, rules []string) (bool, error) {
	for _, rule := range rules {
		if ok, err := r.holds(call, rule); !ok || err != nil {
			return false, err
		}
	}
	return true, nil
}

type routed struct {
	visit int
	by    Transition // zero if no rule was true
	set   Metadata
}

func (in routed) apply(mv *move) error {
	t := mv.visit(in.visit)
	if t == nil {
		return nil
	}
	mv.set(in.set)
	switch n := mv.m.Node(t.Node); {
	case in.by.To != "" && n.Repeat:
		mv.finish(t)
	case in.by.To != "":
		if n.Type == GotoNode {
			mv.countJump(n, !in.by.Default)
		}
		mv.leave(t, in.by.To, "")
	case n.Repeat:
		mv.repeat(t, n)
	default:
		mv.fail(t, "no rule is true and there is no default route; add one")
	}
	return nil
}

// countJump starts the count afresh once a loop is left, for an outer loop's next round.
func (mv *move) countJump(n *Node, jumped bool) {
	jumps := map[string]int{}
	maps.Copy(jumps, mv.Jumps)
	jumps[n.ID]++
	if !jumped {
		delete(jumps, n.ID)
	}
	mv.Jumps = jumps
}
