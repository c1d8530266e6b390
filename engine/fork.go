package engine

import (
	"cmp"
	"slices"
)

// A fork is one visit to an AND split, which each of its branches remembers.
type fork struct {
	Visit int    `json:"visit"`
	Node  string `json:"node"`
	Trail int    `json:"trail,omitempty"` // the trail's length at the split
}

// fork places every branch before any moves, so that none finds itself alone at the join.
func (mv *move) fork(t *token, n *Node) {
	branch := t.Past
	branch.Forks = appendCopy(branch.Forks, fork{t.Visit, n.ID, len(branch.Trail)})
	mv.remove(*t, "")
	var visits []int
	for _, out := range mv.m.From(n.ID) {
		visits = append(visits, mv.place(token{Node: out.To, Past: branch}))
	}
	for _, visit := range visits {
		mv.proceed(visit)
	}
}

// join holds a token until it is the last of its fork, and then passes one on.
func (mv *move) join(t *token) {
	at, depth := t.Node, len(t.Past.Forks)-1
	if depth < 0 || mv.m.Node(t.Past.Forks[depth].Node).Join != at {
		mv.pass(t)
		return
	}
	t.Phase = joined
	f := t.Past.Forks[depth]
	if mv.token(func(other *token) bool { return other.in(f) && (other.Phase != joined || other.Node != at) }) == nil {
		mv.pass(mv.unfork(t.Visit, depth))
	}
}

// leaveForks ends the other branches of each split that a token has left for good.
func (mv *move) leaveForks(visit int) *token {
	t := mv.visit(visit)
	for depth, f := range t.Past.Forks {
		if !mv.m.inside(mv.m.Node(f.Node))[t.Node] {
			return mv.unfork(visit, depth)
		}
	}
	return t
}

// unfork leaves a token as the only one of its fork at that depth, and returns it.
func (mv *move) unfork(visit, depth int) *token {
	p := mv.visit(visit).Past
	f := p.Forks[depth]
	joining := mv.visit(visit).Phase == joined
	attended, note := false, ""
	mv.each(func(other *token) {
		if !other.in(f) {
			return
		}
		if len(other.Past.Trail) > f.Trail {
			attended, note = true, cmp.Or(note, other.Past.Note)
		}
		if other.Visit != visit {
			mv.remove(*other, cmp.Or(p.Note, "another branch has left "+mv.m.Node(f.Node).Name()))
		}
	})
	if attended && joining { // a branch with no people still has the note from before the split
		p.Note = note
	}
	p.Forks = p.Forks[:depth]
	if attended && len(p.Trail) >= f.Trail {
		p.Trail = appendCopy(p.Trail[:f.Trail], f.Node)
	}
	t := mv.visit(visit)
	t.Past = p
	return t
}

func (t *token) in(f fork) bool { return slices.Contains(t.Past.Forks, f) }

// inside returns an AND split's join, and the nodes on the way to it that can
// be reached only through the split.
func (m *Model) inside(split *Node) map[string]bool {
	backward := map[string][]string{}
	for _, t := range m.Transitions {
		if t.From != split.ID {
			backward[t.To] = append(backward[t.To], t.From)
		}
	}
	joins := []string{split.Join}
	if m.Node(split.Join).Type == EndNode {
		joins = m.ends()
	}
	inside := reach(backward, joins...)
	for id := range m.Reach(func(n *Node) bool { return n == split }, m.start().ID) {
		if !slices.Contains(joins, id) {
			delete(inside, id)
		}
	}
	return inside
}
