package merge

import (
	"math"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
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

var (
	singleSteps = []step{{1, 1, 0}, {1, 0, -2.5}, {0, 1, -2.5}}
	steps       = slices.Concat(singleSteps, []step{{2, 1, -3}, {1, 2, -3}, {3, 1, -4.5}, {1, 3, -4.5}, {4, 1, -6}, {1, 4, -6}})
)

const (
	// slack is how far an alignment may stray from the diagonal, beyond what
	// the two lengths force.
	slack = 30
	// An alignment is plausible if its score is within margin of the best one's, and
	// marginForUnpaired more for each passage that the best leaves alone, which may belong to a join.
	margin, marginForUnpaired = 15, 1
	// maxLattice bounds the work on one pair of pages.
	maxLattice = 500_000
	// usualScale is the first guess of how much longer a translation runs.
	usualScale = 1.1
)

// A lattice holds every way to align two lists of passages in order.
type lattice struct {
	source, target [][]traits // by first passage, then by how many more are joined to it
	scale          float64
	low, width     int    // the band of target minus source positions that is searched
	isClosed       []bool // by cell
	spare          []move // the room of the last moves
}

func newLattice(source, target []traits) (*lattice, bool) {
	l := &lattice{source: runs(source), target: runs(target), scale: usualScale}
	l.low = max(min(0, len(target)-len(source))-slack, -len(source))
	l.width = min(max(0, len(target)-len(source))+slack, len(target)) - l.low + 1
	size := (len(source) + 1) * l.width
	if size > maxLattice {
		return nil, false
	}
	l.isClosed = make([]bool, size)
	return l, true
}

// runs joins each paragraph with up to three that follow it.
func runs(passages []traits) [][]traits {
	joinable := func(t traits) bool { return t.kind != page.Heading && t.kind != page.Cell && t.kind != page.Field }
	all := make([][]traits, len(passages))
	for i, t := range passages {
		all[i] = append(make([]traits, 0, 4), t)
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

func (l *lattice) position(cell int) (i, j int) {
	i = cell / l.width
	return i, cell%l.width + i + l.low
}

func (l *lattice) start() int { return l.cell(0, 0) }
func (l *lattice) end() int   { return l.cell(len(l.source), len(l.target)) }

// A move is a step from one cell to another. Its score is its prior and its evidence.
type move struct {
	from, to int32
	score    float64
}

// moves returns the steps that lead from one open cell to another, in the order of the first.
// The next call overwrites them.
func (l *lattice) moves(steps []step) []move {
	moves := slices.Grow(l.spare[:0], len(steps)*lists.Count(l.isClosed, func(closed bool) bool { return !closed }))
	for from, closed := range l.isClosed {
		if closed {
			continue
		}
		i, j := l.position(from)
		if l.cell(i, j) == none {
			continue
		}
		for _, s := range steps {
			switch to := l.cell(i+s.sources, j+s.targets); {
			case to == none || l.isClosed[to]:
			case s.sources == 0 || s.targets == 0:
				moves = append(moves, move{int32(from), int32(to), s.prior})
			case s.sources <= len(l.source[i]) && s.targets <= len(l.target[j]):
				moves = append(moves, move{int32(from), int32(to), s.prior + evidence(&l.source[i][s.sources-1], &l.target[j][s.targets-1], l.scale)})
			}
		}
	}
	l.spare = moves
	return moves
}

// scoresFrom returns a score for each cell, of which only the given one has been reached.
func (l *lattice) scoresFrom(cell int) []float64 {
	scores := slices.Repeat([]float64{math.Inf(-1)}, len(l.isClosed))
	scores[cell] = 0
	return scores
}

// bestPath returns the moves of the likeliest alignment, and the best score from each cell to the end.
func (l *lattice) bestPath(moves []move) (path []move, best []float64) {
	best, choice := l.scoresFrom(l.end()), make([]int32, len(l.isClosed))
	for k, m := range slices.Backward(moves) {
		if score := best[m.to] + m.score; score >= best[m.from] {
			best[m.from], choice[m.from] = score, int32(k)
		}
	}
	for at := l.start(); at != l.end(); at = int(moves[choice[at]].to) {
		path = append(path, moves[choice[at]])
	}
	return path, best
}

// narrow closes the cells that no plausible alignment passes, so that joined passages need be weighed
// only in the few others. It goes by single passages.
func (l *lattice) narrow() {
	moves := l.moves(singleSteps)
	path, ahead := l.bestPath(moves)
	behind := l.scoresFrom(l.start())
	for _, m := range moves {
		behind[m.to] = max(behind[m.to], behind[m.from]+m.score)
	}
	unpaired := 2*len(path) - len(l.source) - len(l.target)
	least := ahead[l.start()] - margin - marginForUnpaired*float64(unpaired)
	first, last := l.width, 0 // the part of the band that has open cells
	for cell := range l.isClosed {
		l.isClosed[cell] = behind[cell]+ahead[cell] < least
		if !l.isClosed[cell] {
			first, last = min(first, cell%l.width), max(last, cell%l.width)
		}
	}
	kept := l.isClosed[:0]
	for row := range slices.Chunk(l.isClosed, l.width) {
		kept = append(kept, row[first:last+1]...)
	}
	l.low, l.width, l.isClosed = l.low+first, last-first+1, kept
}

// beadOf returns what a move pairs, and false if it passes over a passage.
func (l *lattice) beadOf(m move) (bead, bool) {
	i, j := l.position(int(m.from))
	toI, toJ := l.position(int(m.to))
	return bead{source: i, target: j, sources: toI - i, targets: toJ - j}, toI > i && toJ > j
}

func (l *lattice) sides(b bead) (source, target *traits) {
	return &l.source[b.source][b.sources-1], &l.target[b.target][b.targets-1]
}

// fitScale finds how much longer this translation runs.
func (l *lattice) fitScale() {
	const priorLetters = 400 // the first guess counts as much as this many letters
	from, to := float64(priorLetters), priorLetters*l.scale
	path, _ := l.bestPath(l.moves(steps))
	for _, m := range path {
		if b, ok := l.beadOf(m); ok {
			source, target := l.sides(b)
			from, to = from+source.length, to+target.length
		}
	}
	l.scale = to / from
}

// beads returns the likeliest alignment.
func (l *lattice) beads() (beads []bead) {
	moves, ahead, behind := l.moves(steps), l.scoresFrom(l.end()), l.scoresFrom(l.start())
	for _, m := range slices.Backward(moves) {
		ahead[m.from] = logSum(ahead[m.from], ahead[m.to]+m.score)
	}
	for _, m := range moves {
		behind[m.to] = logSum(behind[m.to], behind[m.from]+m.score)
	}
	path, _ := l.bestPath(moves)
	for _, m := range path {
		if b, ok := l.beadOf(m); ok {
			source, target := l.sides(b)
			b.evidence = evidence(source, target, l.scale)
			b.certainty = math.Exp(behind[m.from] + m.score + ahead[m.to] - ahead[l.start()])
			beads = append(beads, b)
		}
	}
	return beads
}

func logSum(a, b float64) float64 {
	const negligible = -25
	if a < b {
		a, b = b, a
	}
	if b <= a+negligible {
		return a
	}
	return a + math.Log1p(math.Exp(b-a))
}
