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
	mv.ask(t.Visit, askRules(slices.Concat(ruled, defaults)))
}

// askRules has a token take the first of the branches whose rule holds.
func askRules(branches []Transition) question {
	return func(r *run, t *token, call Call) (input, error) {
		by, err := r.firstThatHolds(call, branches)
		return onVisit{t.Visit, func(mv *move, t *token) {
			mv.set(call.Set)
			mv.takeBranch(t, by)
		}}, err
	}
}

func (r *run) firstThatHolds(call Call, branches []Transition) (Transition, error) {
	for _, branch := range branches {
		if ok, err := r.holds(call, branch.Rule); ok || err != nil {
			return branch, err
		}
	}
	return Transition{}, nil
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

// takeBranch takes a token along a transition, which is zero if no rule was true.
func (mv *move) takeBranch(t *token, by Transition) {
	switch n := mv.m.Node(t.Node); {
	case by.To != "" && n.Repeat:
		mv.finish(t)
	case by.To != "":
		if n.Type == GotoNode {
			mv.countJump(n, !by.Default)
		}
		mv.leave(t, by.To, "")
	case n.Repeat:
		mv.repeat(t, n)
	default:
		mv.fail(t, "no rule is true and there is no default route; add one")
	}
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
