package merge

import (
	"math"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

// A bead pairs a run of the master's passages with a run of the translation's.
// One of the two runs has a single passage.
type bead struct {
	source, target   int // the first of each run
	sources, targets int
	evidence         float64
	certainty        float64 // its share of the likelihood of all alignments
}

// A step is a way that a translation can go on, with the logarithm of how
// often translations do.
type step struct {
	sources, targets int
	prior            float64
}

var steps = []step{
	{1, 1, 0}, {1, 0, -2.5}, {0, 1, -2.5},
	{2, 1, -3}, {1, 2, -3}, {3, 1, -4.5}, {1, 3, -4.5}, {4, 1, -6}, {1, 4, -6},
}

const (
	// slack is how far an alignment may stray from the diagonal, beyond what
	// the two lengths force.
	slack = 30
	// maxLattice bounds the work on one pair of pages.
	maxLattice = 500_000
)

// A lattice holds every way to align two lists of passages in order.
type lattice struct {
	source, target [][]traits // by first passage, then by how many more are joined to it
	scale          float64
	low, width     int // the band of target minus source positions that is searched
}

func newLattice(source, target []traits) (*lattice, bool) {
	l := &lattice{source: runs(source), target: runs(target)}
	l.low = max(min(0, len(target)-len(source))-slack, -len(source))
	l.width = min(max(0, len(target)-len(source))+slack, len(target)) - l.low + 1
	return l, (len(source)+1)*l.width <= maxLattice
}

// runs joins each paragraph with up to three that follow it.
func runs(passages []traits) [][]traits {
	joinable := func(t traits) bool { return t.kind != page.Heading && t.kind != page.Cell && t.kind != page.Field }
	all := make([][]traits, len(passages))
	for i, t := range passages {
		all[i] = []traits{t}
		for k := i + 1; k < min(i+4, len(passages)) && joinable(t) && joinable(passages[k]); k++ {
			t = t.join(passages[k])
			all[i] = append(all[i], t)
		}
	}
	return all
}

// cell returns the index of a position, or none outside the lattice.
func (l *lattice) cell(i, j int) int {
	if d := j - i - l.low; i <= len(l.source) && j >= 0 && j <= len(l.target) && d >= 0 && d < l.width {
		return i*l.width + d
	}
	return none
}

// take returns where a step from a position leads, and the evidence for it.
func (l *lattice) take(i, j int, s step) (cell int, support float64) {
	cell = l.cell(i+s.sources, j+s.targets)
	if cell == none || s.sources == 0 || s.targets == 0 {
		return cell, 0
	}
	if s.sources > len(l.source[i]) || s.targets > len(l.target[j]) {
		return none, 0
	}
	return cell, evidence(l.source[i][s.sources-1], l.target[j][s.targets-1], l.scale)
}

// beads returns the likeliest alignment.
func (l *lattice) beads() []bead {
	size, never := (len(l.source)+1)*l.width, math.Inf(-1)
	ahead, behind, best := slices.Repeat([]float64{never}, size), slices.Repeat([]float64{never}, size), slices.Repeat([]float64{never}, size)
	choice := make([]uint8, size)
	start, end := l.cell(0, 0), l.cell(len(l.source), len(l.target))
	ahead[end], best[end], behind[start] = 0, 0, 0
	each := func(at int, f func(k, to int, score float64)) {
		i := at / l.width
		j := at%l.width + i + l.low
		if l.cell(i, j) == none {
			return
		}
		for k, s := range steps {
			if to, support := l.take(i, j, s); to != none {
				f(k, to, s.prior+support)
			}
		}
	}
	for at := size - 1; at >= 0; at-- {
		each(at, func(k, to int, score float64) {
			ahead[at] = logSum(ahead[at], ahead[to]+score)
			if best[to]+score > best[at] {
				best[at], choice[at] = best[to]+score, uint8(k)
			}
		})
	}
	for at := range size {
		each(at, func(_, to int, score float64) { behind[to] = logSum(behind[to], behind[at]+score) })
	}

	var beads []bead
	for i, j, at := 0, 0, start; at != end; {
		s := steps[choice[at]]
		to, support := l.take(i, j, s)
		if s.sources > 0 && s.targets > 0 {
			beads = append(beads, bead{i, j, s.sources, s.targets, support, math.Exp(behind[at] + s.prior + support + ahead[to] - ahead[start])})
		}
		i, j, at = i+s.sources, j+s.targets, to
	}
	return beads
}

func logSum(a, b float64) float64 {
	a, b = max(a, b), min(a, b)
	if math.IsInf(b, -1) {
		return a
	}
	return a + math.Log1p(math.Exp(b-a))
}
