package diagram

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// A lane is a vertical path, from one row to another.
type lane struct {
	first, last int
	x           int
}

// A row holds a step, or a horizontal path that ties some lanes together.
type row struct {
	node  *desk.Node
	on    *lane // the step's, or the label's
	ties  []*lane
	label string
}

// A plan has each step on a row of its own, below all that lead to it.
// Branches leave to the right, and loops go back up on the left.
type plan struct {
	rows  []row
	lanes []*lane // from left to right
	loops []*lane // from right to left
}

// A step is a node while the plan is made.
type step struct {
	*desk.Node
	out      []edge
	visited  bool
	open     bool // the search is still below it
	ends     bool // it leads to the end without a loop
	looped   bool // a loop comes back to it
	awaited  int  // the edges into it that are not drawn yet, loops aside
	arriving []*lane
	loop     *lane
}

type edge struct {
	to    *step
	label string
	back  bool
}

func arrange(m desk.Model) *plan {
	steps, byID := make([]*step, len(m.Nodes)), map[string]*step{}
	for i := range m.Nodes {
		steps[i] = &step{Node: &m.Nodes[i]}
		byID[m.Nodes[i].ID] = steps[i]
	}
	for _, t := range m.Transitions {
		if from, to := byID[t.From], byID[t.To]; from != nil && to != nil {
			from.out = append(from.out, edge{to: to, label: t.Label})
		}
	}
	slices.SortStableFunc(steps, func(a, b *step) int { return falseFirst(a.Type != "start", b.Type != "start") })
	var roots []*step
	for _, s := range steps {
		if !s.visited {
			s.findLoops()
			roots = append(roots, s)
		}
	}
	p := &plan{}
	for _, s := range roots {
		if s.awaited == 0 && s.arriving == nil {
			s.arriving = []*lane{p.branch(len(p.lanes))}
			p.place(s)
		}
	}
	p.assignColumns()
	return p
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// findLoops marks the edges that lead back. Branches that only loop are put first, so that the end comes last.
func (s *step) findLoops() {
	s.visited, s.open, s.ends = true, true, s.Type == "end"
	for i := range s.out {
		e := &s.out[i]
		e.back = e.to.open
		if e.back {
			e.to.looped = true
			continue
		}
		e.to.awaited++
		if !e.to.visited {
			e.to.findLoops()
		}
		s.ends = s.ends || e.to.ends
	}
	s.open = false
	slices.SortStableFunc(s.out, func(a, b edge) int { return falseFirst(!a.back && a.to.ends, !b.back && b.to.ends) })
}

// branch starts a lane on the next row.
func (p *plan) branch(index int) *lane {
	l := &lane{first: len(p.rows)}
	p.lanes = slices.Insert(p.lanes, index, l)
	return l
}

// add appends a row, and extends its lanes to it.
func (p *plan) add(r row) {
	for _, l := range append(r.ties, r.on) {
		if l != nil {
			l.last = len(p.rows)
		}
	}
	p.rows = append(p.rows, r)
}

func (p *plan) place(s *step) {
	on := slices.MinFunc(s.arriving, func(a, b *lane) int { return slices.Index(p.lanes, a) - slices.Index(p.lanes, b) })
	if len(s.arriving) > 1 {
		p.add(row{ties: s.arriving})
	} else if len(p.rows) > 0 && p.rows[len(p.rows)-1].node != nil {
		p.add(row{})
	}
	r := row{node: s.Node, on: on}
	if s.looped {
		s.loop = &lane{first: len(p.rows)}
		p.loops = slices.Insert(p.loops, 0, s.loop)
		r.ties = []*lane{s.loop, on}
	}
	p.add(r)
	for i, e := range s.out {
		p.drawEdge(e, on, i == len(s.out)-1)
	}
}

// drawEdge draws an edge. A step's last edge stays in its lane.
func (p *plan) drawEdge(e edge, on *lane, last bool) {
	if e.back {
		p.add(row{ties: []*lane{e.to.loop, on}, label: strings.TrimSpace(e.label + " ↑ back to " + name(*e.to.Node))})
		return
	}
	e.to.awaited--
	label := e.label
	switch {
	case label == "":
	case e.to.awaited > 0 || len(e.to.arriving) > 0:
		label += " → " + destination(e.to)
	default:
		label += " ↓"
	}
	switch {
	case !last:
		side := p.branch(slices.Index(p.lanes, on) + 1)
		p.add(row{ties: []*lane{on, side}, label: label})
		on = side
	case label != "":
		p.add(row{on: on, label: label})
	}
	e.to.arriving = append(e.to.arriving, on)
	if e.to.awaited == 0 {
		p.place(e.to)
	}
}

// destination names where an edge leads, looking past joins, which say nothing.
func destination(s *step) string {
	for s.Type == "or-join" && len(s.out) == 1 && !s.out[0].back {
		s = s.out[0].to
	}
	return name(*s.Node)
}
