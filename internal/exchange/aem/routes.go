package aem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
)

// approvalKey is the metadata that approving or rejecting sets.
const approvalKey = "approvalStatus"

func isHuman(n *engine.Node) bool { return n.Type == engine.HumanNode }

// A router is a reader whose graph is complete, and indexed by node id.
type router struct {
	*reader
	nodes   map[string]*engine.Node
	leaving map[string][]int // of the model's transitions
}

// assignRoutes works out what each person can choose, which AEM leaves to its inbox.
// The links are the model's first transitions, with their branches' names.
func (r *reader) assignRoutes(links []link) {
	graph := router{r, map[string]*engine.Node{}, map[string][]int{}}
	for i := range r.m.Nodes {
		graph.nodes[r.m.Nodes[i].ID] = &r.m.Nodes[i]
	}
	for i, t := range r.m.Transitions {
		graph.leaving[t.From] = append(graph.leaving[t.From], i)
	}
	for i := range r.m.Nodes {
		if n := &r.m.Nodes[i]; isHuman(n) {
			graph.nameRoutes(n, links)
			graph.markRejections(n)
			graph.setTimeoutRoute(n)
		}
	}
}

func (r router) nameRoutes(n *engine.Node, links []link) {
	if len(n.Routes) > 0 {
		return
	}
	ahead := r.reach(isHuman, r.next(n.ID)...)
	picks, rules := r.choices(n.ID, map[string]bool{})
	switch {
	case len(r.next(n.ID)) == 1 && (strings.Contains(rules, approvalKey) || (len(picks) < 2 || rules != "") && r.reads(ahead, approvalKey)):
		n.Routes = []string{approve, reject}
	case len(picks) < 2 || r.dialogs[n.ID] && rules != "":
		if runs(ahead, publish, unpublish) {
			n.Routes = []string{approve}
		}
	default:
		taken := map[string]bool{}
		for _, i := range picks {
			t := &r.m.Transitions[i]
			name := r.label(*t, links[i].name)
			t.Route = name
			for count := 2; taken[strings.ToLower(t.Route)]; count++ {
				t.Route = fmt.Sprintf("%s %d", name, count)
			}
			taken[strings.ToLower(t.Route)] = true
		}
	}
}

// choices returns the transitions that a person at a node chooses among, by
// index, and their rules. Only OR splits and joins lie between.
func (r router) choices(id string, seen map[string]bool) (choices []int, rules string) {
	seen[id] = true
	for _, i := range r.leaving[id] {
		t := r.m.Transitions[i]
		rules += t.Rule
		next := r.nodes[t.To]
		// A branch that is empty is a choice, so only a lone transition is followed through a join.
		if next != nil && !seen[t.To] && (next.Type == engine.OrSplitNode || next.Type == engine.OrJoinNode && len(r.next(id)) == 1) {
			more, theirs := r.choices(t.To, seen)
			choices, rules = append(choices, more...), rules+theirs
		} else {
			choices = append(choices, i)
		}
	}
	return choices, rules
}

// label is a branch's name, or where it has none of its own, its first step's.
func (r router) label(t engine.Transition, branch string) string {
	switch next := r.nodes[t.To]; {
	case branch != "" && strings.TrimRight(branch, " 0123456789") != "Branch":
		return routeName(branch)
	case next == nil || next.Type == engine.OrJoinNode:
		return "continue"
	default:
		return routeName(next.Name())
	}
}

// markRejections marks the routes that cannot publish without coming back
// here, if another can. The engine reads their names.
func (r router) markRejections(n *engine.Node) {
	routes := r.m.Routes(n)
	publishes := func(route engine.Route) bool {
		return runs(r.reach(func(other *engine.Node) bool { return other == n }, route.To), publish)
	}
	some := len(routes) > 1 && slices.ContainsFunc(routes, publishes)
	for _, route := range routes {
		if some && route.Meaning != engine.Approves && !publishes(route) {
			n.Rejects = append(n.Rejects, route.Name)
		}
	}
}

// setTimeoutRoute has a timeout take the default route, or else the first.
func (r router) setTimeoutRoute(n *engine.Node) {
	routes := r.m.Routes(n)
	if n.Timeout.Then != engine.Advance || len(routes) == 0 {
		return
	}
	route := routes[max(slices.IndexFunc(routes, func(route engine.Route) bool { return route.Default }), 0)]
	if i := slices.Index(n.Routes, reject); i >= 0 {
		route = routes[i] // nobody has approved, so the rules will say so
	}
	n.Timeout.Route = route.Name
	if route.Name != reject && runs(r.reach(isHuman, route.To), publish) {
		r.warn(n.Line, "the timeout of %q advances towards publishing; a regional page that nobody approved will fail there", n.Name())
	}
}

func (r router) next(id string) (ids []string) {
	for _, i := range r.leaving[id] {
		ids = append(ids, r.m.Transitions[i].To)
	}
	return ids
}

// reach is [engine.Model.Reach], but visits only the nodes that it returns.
func (r router) reach(stop func(*engine.Node) bool, from ...string) (reached []*engine.Node) {
	for seen := map[string]bool{}; len(from) > 0; from = from[1:] {
		if n := r.nodes[from[0]]; n != nil && !seen[n.ID] {
			seen[n.ID] = true
			reached = append(reached, n)
			if !stop(n) {
				from = append(from, r.next(n.ID)...)
			}
		}
	}
	return reached
}

func runs(among []*engine.Node, steps ...string) bool {
	return slices.ContainsFunc(among, func(n *engine.Node) bool { return slices.Contains(steps, n.Run) })
}

func (r router) reads(among []*engine.Node, key string) bool {
	return slices.ContainsFunc(among, func(n *engine.Node) bool {
		return slices.ContainsFunc(r.leaving[n.ID], func(i int) bool { return strings.Contains(r.m.Transitions[i].Rule, key) })
	})
}
