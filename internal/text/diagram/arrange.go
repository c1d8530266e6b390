package diagram

import (
	"cmp"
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

// laneWidth is a lane and the space to the next.
const laneWidth = 2

var symbols = map[string]rune{
	"start": '○', "end": '●', "process": '□', "participant": '■', "child": '▣', "wait": '◔',
	"or-split": '◇', "or-join": '◇', "goto": '◇', "and-split": '◆', "and-join": '◆',
}

// corners is indexed by the directions in which paths leave a cell.
var corners = []rune(" │││─╯╮┤─╰╭├─┴┬┼")

const (
	up = 1 << iota
	down
	left
	right
)

// assignColumns gives each lane the first column that is clear of those before it.
func (p *plan) assignColumns() {
	loops := pack(p.loops)
	for _, l := range p.loops {
		l.x = loops - laneWidth - l.x
	}
	pack(p.lanes)
	for _, l := range p.lanes {
		l.x += loops
	}
}

func pack(lanes []*lane) (width int) {
	for i, l := range lanes {
		for _, other := range lanes[:i] {
			if other.first <= l.last && l.first <= other.last {
				l.x = max(l.x, other.x+laneWidth)
			}
		}
		width = max(width, l.x+laneWidth)
	}
	return width
}

func (p *plan) width() (width int) {
	for _, l := range p.lanes {
		width = max(width, l.x+1)
	}
	return width
}

// draw returns a row's paths or, for the lines that its text runs on to, those that go on below it.
func (p *plan) draw(y int, below bool) string {
	directions, r := make([]int, p.width()), p.rows[y]
	for _, l := range slices.Concat(p.loops, p.lanes) {
		if l.first < y && y <= l.last && !below {
			directions[l.x] |= up
		}
		if l.first <= y && y < l.last {
			directions[l.x] |= down
		}
	}
	if below {
		r = row{}
	}
	tie(directions, r.ties)
	out := make([]rune, len(directions))
	for x, c := range directions {
		out[x] = corners[c]
	}
	if r.node != nil {
		out[r.on.x] = cmp.Or(symbols[r.node.Type], '□')
		if len(r.ties) > 0 {
			out[r.on.x-1] = '▸'
		}
	} else if r.on != nil {
		out[r.on.x] = '▾' // the lane that the row's label is about
	}
	return string(out)
}

// tie joins lanes by a horizontal path, which passes behind the others.
func tie(directions []int, lanes []*lane) {
	from, to := len(directions), -1
	for _, l := range lanes {
		from, to = min(from, l.x), max(to, l.x)
	}
	for x := from; x <= to; x++ {
		if directions[x] != 0 && !slices.ContainsFunc(lanes, func(l *lane) bool { return l.x == x }) {
			continue
		}
		if x > from {
			directions[x] |= left
		}
		if x < to {
			directions[x] |= right
		}
	}
}
