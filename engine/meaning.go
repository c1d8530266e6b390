package engine

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// A Meaning is what a person says of the work by taking a route.
type Meaning string

// The meanings.
const (
	Approves Meaning = "approves"
	Rejects  Meaning = "rejects"
	Passes   Meaning = "passes" // hands the work on, and says neither yes nor no
	// Depends is for a plain done that leads out of its model, to a child or a
	// parent. It approves only if that model releases the work next.
	Depends Meaning = "depends"
)

// Roles tell a model's nodes apart for [Model.FixMeanings]. Each may be left out.
type Roles struct {
	// Releases reports whether a node does what people are asked to approve.
	Releases func(*Node) bool
	// Submits reports whether a human node asks the person whose work it is.
	Submits func(*Node) bool
}

func (r Roles) releases(n *Node) bool { return r.Releases != nil && r.Releases(n) }
func (r Roles) submits(n *Node) bool  { return r.Submits != nil && r.Submits(n) }

// meaning returns a route's fixed meaning or, until it has one, what is safe to assume.
func (n *Node) meaning(route string) Meaning {
	if fixed, ok := n.Meanings[route]; ok {
		return fixed
	}
	switch {
	case slices.Contains(n.Rejects, route), n.Type == ChildNode && route == RouteReject:
		return Rejects
	case ImpliedMeaning(route) == Approves:
		return Approves
	case mayReject(route) && !slices.Contains(n.NotRejects, route):
		return Rejects
	}
	return Passes
}

func (n *Node) rejects(route string) bool { return n.meaning(route) == Rejects }

// FixMeanings gives a meaning to each route of a valid model that has none.
// It returns an error for the first route whose meaning is unclear and could
// decide a release. That route has a meaning too, so a caller whose format
// cannot state one may go on. The engine does so for a model that it is given.
func (m *Model) FixMeanings(roles Roles) (unclear error) {
	for i := range m.Nodes {
		n := &m.Nodes[i]
		if n.Type != HumanNode {
			continue
		}
		fixed := map[string]Meaning{}
		for _, route := range m.Routes(n) {
			if _, ok := n.Meanings[route.Name]; ok {
				continue
			}
			meaning, doubt := m.inferMeaning(n, route, roles)
			fixed[route.Name] = meaning
			if doubt != "" && unclear == nil {
				unclear = m.Errorf(max(route.Line, n.Line), "the route %q of step %q is unclear: %s; write {to: %s, means: approves}, or rejects, or passes",
					route.Name, n.ID, doubt, route.To)
			}
		}
		if len(fixed) > 0 { // a model that is fixed may be shared, so it is not written to
			maps.Copy(fixed, n.Meanings)
			n.Meanings = fixed
		}
	}
	return unclear
}

// fixStoredMeanings is for a version that was stored with only its rejections.
// Its open items list those, so no other route may become one.
func (m *Model) fixStoredMeanings(roles Roles) {
	for i := range m.Nodes {
		if n := &m.Nodes[i]; n.Type == HumanNode && n.Meanings == nil {
			for _, route := range m.Routes(n) {
				n.NotRejects = append(n.NotRejects, route.Name)
			}
		}
	}
	_ = m.FixMeanings(roles) // nobody can edit a stored version
}

// inferMeaning returns a route's meaning, and why the model should state it, if it should.
func (m *Model) inferMeaning(n *Node, route Route, roles Roles) (meaning Meaning, doubt string) {
	switch {
	case route.Meaning == Approves, slices.Contains(n.Rejects, route.Name):
		return route.Meaning, ""
	case route.Meaning == Rejects:
		if ImpliedMeaning(route.Name) == "" && m.canRelease(n, route, roles) {
			return Rejects, "its name may be a rejection, but it can lead to a release"
		}
		return Rejects, ""
	case route.Name == RouteDone && roles.submits(n):
		return Passes, ""
	}
	next := m.lookAhead(route.To, roles)
	switch {
	case next.lapses:
		return Passes, ""
	case !next.releases && next.leaves && route.Name == RouteDone:
		return Depends, ""
	case !next.releases:
		return Passes, ""
	case slices.Contains(n.NotRejects, route.Name):
		return Approves, ""
	case mentionsApproval(route.Name):
		return Approves, "it leads to a release, but its name is not a plain approval"
	case next.ends && len(m.Routes(n)) > 1:
		return Approves, "it may lead to a release, or end without one"
	}
	return Approves, ""
}

// canRelease reports whether a route can lead to a release with no new decision at its own node.
func (m *Model) canRelease(n *Node, route Route, roles Roles) bool {
	isOwn := func(other *Node) bool { return other == n }
	before := m.Reach(isOwn, m.start().ID)
	returns := func(other *Node) bool {
		return other == n || other.Type == HumanNode && before[other.ID] && m.Reach(isOwn, other.ID)[n.ID]
	}
	for id := range m.Reach(returns, route.To) {
		if roles.releases(m.Node(id)) {
			return true
		}
	}
	return false
}

// An outlook is what can follow a route, before another person is asked.
type outlook struct {
	releases bool
	lapses   bool // a step whose timeout can take the place of its people
	ends     bool
	leaves   bool // the end or a child, where another model goes on
}

func (m *Model) lookAhead(from string, roles Roles) (p outlook) {
	stops := func(n *Node) bool { return n.Type == HumanNode || n.Type == ChildNode || roles.releases(n) }
	for id := range m.Reach(stops, from) {
		n := m.Node(id)
		p.releases = p.releases || roles.releases(n)
		p.lapses = p.lapses || n.Type == HumanNode && n.Timeout.Then == Advance
		p.ends = p.ends || n.Type == EndNode
		p.leaves = p.leaves || n.Type == EndNode || n.Type == ChildNode
	}
	return p
}

// ImpliedMeaning returns the meaning that a route's whole name implies, or "".
// Case, and what stands between the words, do not count.
func ImpliedMeaning(route string) Meaning {
	switch strings.Join(splitName(route), " ") {
	case "approve", "approved", "accept", "accepted":
		return Approves
	case "reject", "rejected", "deny", "denied", "decline", "declined", "refuse", "refused", "disapprove", "veto", "no",
		"not approved", "not accepted", "request changes", "changes requested", "needs changes", "revise", "rework",
		"send back", "cancel", "discard":
		return Rejects
	}
	return ""
}

func splitName(route string) []string {
	return strings.FieldsFunc(strings.ToLower(route), func(r rune) bool { return !unicode.IsLetter(r) })
}

// mentionsApproval reports whether a name speaks of approval, as "approval pending" does.
func mentionsApproval(route string) bool {
	name := strings.ToLower(route)
	return strings.Contains(name, "approv") || strings.Contains(name, "accept")
}

// rejectionStems are the stems of the English words that turn work down.
var rejectionStems = []string{"reject", "deny", "denied", "denial", "declin", "refus", "disapprov", "unapprov", "veto", "rework", "revise"}

// mayReject reports whether some of a name's words turn work down. Such a
// route approves only if its model says so.
func mayReject(route string) bool {
	words := splitName(route)
	has := func(some ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(some, w) })
	}
	for _, stem := range rejectionStems {
		if slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, stem) }) {
			return true
		}
	}
	if has("approve", "approved", "accept", "accepted", "publish", "ok", "ready") {
		return has("not", "don")
	}
	return has("changes", "back", "cancel", "discard") && !has("no") || len(words) == 1 && has("no")
}
