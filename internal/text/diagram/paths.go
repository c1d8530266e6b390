package diagram

import (
	"cmp"
	"slices"
)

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
