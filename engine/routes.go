package engine

import (
	"cmp"
	"slices"
)

// A Route is one way in which a person can end a human node.
type Route struct {
	Name    string
	To      string   // the node that it leads to
	Rules   []string // it is offered if all are true
	Default bool
	Meaning Meaning
	Line    int
}

// Routes returns a human node's routes. Where it has none of its own, they are
// those of the OR splits that follow it, if these name theirs.
func (m *Model) Routes(n *Node) (routes []Route) {
	for _, t := range m.From(n.ID) {
		if t.Route == "" && len(n.Routes) > 0 {
			for _, name := range n.Routes {
				routes = append(routes, Route{Name: name, To: t.To})
			}
			continue
		}
		found := m.namedRoutes(t, nil, map[string]bool{})
		if len(found) == 0 {
			found = []Route{{Name: RouteDone, To: t.To}}
		}
		routes = append(routes, found...)
	}
	for i := range routes {
		routes[i].Meaning = n.meaning(routes[i].Name)
	}
	return routes
}

// exits returns a human node's routes, or any other node's own transitions as routes.
func (m *Model) exits(n *Node) (routes []Route) {
	if n.Type == HumanNode {
		return m.Routes(n)
	}
	for _, t := range m.From(n.ID) {
		routes = append(routes, Route{Name: cmp.Or(t.Route, RouteDone), To: t.To})
	}
	return routes
}

func findRoute(routes []Route, name string) (Route, bool) {
	if i := slices.IndexFunc(routes, func(r Route) bool { return r.Name == name }); i >= 0 {
		return routes[i], true
	}
	return Route{}, false
}

// namedRoutes returns the named routes that a transition is, or leads straight to.
func (m *Model) namedRoutes(t Transition, rules []string, seen map[string]bool) (routes []Route) {
	if t.Rule != "" && !t.Default {
		rules = appendCopy(rules, t.Rule)
	}
	if t.Route != "" {
		return []Route{{Name: t.Route, To: t.To, Rules: rules, Default: t.Default, Line: t.Line}}
	}
	if next := m.Node(t.To); next == nil || seen[t.To] || next.Type != OrSplitNode && next.Type != OrJoinNode {
		return nil
	}
	seen[t.To] = true
	for _, onward := range m.From(t.To) {
		routes = append(routes, m.namedRoutes(onward, rules, seen)...)
	}
	return routes
}

// Reach returns the nodes that can be reached from the given ones. It includes
// those for which stop is true, and does not go on from them.
func (m *Model) Reach(stop func(*Node) bool, from ...string) map[string]bool {
	edges, halts := map[string][]string{}, map[string]bool{}
	for i := range m.Nodes {
		halts[m.Nodes[i].ID] = stop(&m.Nodes[i])
	}
	for _, t := range m.Transitions {
		if !halts[t.From] {
			edges[t.From] = append(edges[t.From], t.To)
		}
	}
	return reach(edges, from...)
}
