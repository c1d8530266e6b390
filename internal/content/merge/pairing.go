package merge

import (
	"slices"
	"sort"
)

const none = -1

// A pairing matches the items of two lists, each with one other at most. Its
// methods add pairs among the items still free, so the surest test goes first.
type pairing struct{ to, from []int }

func newPairing(n, m int) pairing {
	return pairing{slices.Repeat([]int{none}, n), slices.Repeat([]int{none}, m)}
}

func (p pairing) free(i, j int) bool {
	return i >= 0 && j >= 0 && i < len(p.to) && j < len(p.from) && p.to[i] == none && p.from[j] == none
}

func (p pairing) join(i, j int) {
	if p.free(i, j) {
		p.to[i], p.from[j] = j, i
	}
}

// unique pairs items whose key occurs once on each side. An empty key is none.
func (p pairing) unique(a, b []string) {
	once := func(keys []string) map[string]int {
		at := make(map[string]int, len(keys))
		for i, key := range keys {
			if _, again := at[key]; again || key == "" {
				i = none
			}
			at[key] = i
		}
		return at
	}
	inB := once(b)
	for key, i := range once(a) {
		if j, ok := inB[key]; ok {
			p.join(i, j)
		}
	}
}

// extendPairs pairs the items that follow a pair, then those before one, for as long
// as they are the same. That tells repeated items apart by their neighbours.
func (p pairing) extendPairs(same func(i, j int) bool) {
	try := func(i, j int) {
		if p.free(i, j) && same(i, j) {
			p.join(i, j)
		}
	}
	for i := range p.to {
		if p.to[i] != none {
			try(i+1, p.to[i]+1)
		}
	}
	for i := range slices.Backward(p.to) {
		if p.to[i] != none {
			try(i-1, p.to[i]-1)
		}
	}
}

// equalInPlace pairs items with the same key, if it is unique or their neighbours are paired.
func (p pairing) equalInPlace(a, b []string) {
	same := func(i, j int) bool { return a[i] == b[j] }
	p.unique(a, b)
	p.extendPairs(same)
	p.between(oneIf(same))
}

// equal pairs items with the same key: in place where it can, and else as moves.
func (p pairing) equal(a, b []string) {
	p.equalInPlace(a, b)
	waiting := map[string][]int{}
	for _, j := range unpaired(p.from, 0, len(b)) {
		waiting[b[j]] = append(waiting[b[j]], j)
	}
	for _, i := range unpaired(p.to, 0, len(a)) {
		if queue := waiting[a[i]]; len(queue) > 0 {
			p.join(i, queue[0])
			waiting[a[i]] = queue[1:]
		}
	}
}

func oneIf(test func(i, j int) bool) func(i, j int) float64 {
	return func(i, j int) float64 {
		if test(i, j) {
			return 1
		}
		return 0
	}
}

// maxCells bounds the work on one run of unpaired items. Past it, only items in
// the same position are compared.
const maxCells = 250_000

// between pairs items that lie between the same two pairs, in order, for the
// highest total score. A score of zero is no pair.
func (p pairing) between(score func(i, j int) float64) {
	i, j := 0, 0
	for next, unmoved := range p.unmoved() {
		if unmoved {
			p.inOrder(unpaired(p.to, i, next), unpaired(p.from, j, p.to[next]), score)
			i, j = next+1, p.to[next]+1
		}
	}
	p.inOrder(unpaired(p.to, i, len(p.to)), unpaired(p.from, j, len(p.from)), score)
}

// PairInOrder pairs the items of two lists, of n and m items, in order and for the highest
// total score. It returns the partner of each item of the first list, or -1.
func PairInOrder(n, m int, score func(i, j int) float64) []int {
	p := newPairing(n, m)
	p.between(score)
	return p.to
}

func (p pairing) inOrder(a, b []int, score func(i, j int) float64) {
	if len(a) == 0 || len(b) == 0 {
		return
	}
	if len(a)*len(b) > maxCells {
		for k := range min(len(a), len(b)) {
			if score(a[k], b[k]) > 0 {
				p.join(a[k], b[k])
			}
		}
		return
	}
	width := len(b) + 1
	best := make([]float64, (len(a)+1)*width)
	for x := range slices.Backward(a) {
		for y := range slices.Backward(b) {
			at := x*width + y
			best[at] = max(best[at+1], best[at+width], best[at+width+1]+score(a[x], b[y]))
		}
	}
	for x, y := 0, 0; x < len(a) && y < len(b); {
		at := x*width + y
		switch s := score(a[x], b[y]); {
		case s > 0 && best[at] <= best[at+width+1]+s+1e-9:
			p.join(a[x], b[y])
			x, y = x+1, y+1
		case best[at+width] >= best[at+1]:
			x++
		default:
			y++
		}
	}
}

// anywhere pairs items wherever they are, the highest scores first.
func (p pairing) anywhere(score func(i, j int) float64) {
	a, b := unpaired(p.to, 0, len(p.to)), unpaired(p.from, 0, len(p.from))
	if len(a)*len(b) > maxCells {
		return
	}
	type candidate struct {
		i, j  int
		score float64
	}
	var all []candidate
	for _, i := range a {
		for _, j := range b {
			if s := score(i, j); s > 0 {
				all = append(all, candidate{i, j, s})
			}
		}
	}
	sort.SliceStable(all, func(x, y int) bool { return all[x].score > all[y].score })
	for _, c := range all {
		p.join(c.i, c.j)
	}
}

func unpaired(side []int, start, end int) []int {
	var found []int
	for i := start; i < end; i++ {
		if side[i] == none {
			found = append(found, i)
		}
	}
	return found
}

// unmoved marks the first list's items in the longest run of pairs that are in
// the same order on both sides. The other pairs have moved.
func (p pairing) unmoved() []bool {
	var ends []int // of the best run of each length
	before := make([]int, len(p.to))
	for i, j := range p.to {
		if j == none {
			continue
		}
		n := sort.Search(len(ends), func(k int) bool { return p.to[ends[k]] > j })
		before[i] = none
		if n > 0 {
			before[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	unmoved := make([]bool, len(p.to))
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i != none; i = before[i] {
			unmoved[i] = true
		}
	}
	return unmoved
}
