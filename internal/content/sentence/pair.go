package sentence

import (
	"math"
	"slices"
	"sync"

	"github.com/signoff/signoff/internal/content/page"
)

// A Pair is some sentences and their translation: mostly one of each, and more where the
// translator merged or split them or where nothing tells them apart. Target is empty for
// what the translation leaves out, and Source for what it adds.
type Pair struct{ Source, Target []page.Slice }

const (
	// confidence is how likely a division must be for a paragraph to be divided there.
	confidence = 0.9
	// maxSentences bounds the work for one paragraph. A longer one is one pair.
	maxSentences = 100
)

// Match divides a paragraph and its translation into pairs, in order, which hold all of both.
// Where it is sure of no division, the whole is one pair.
func Match(source, target page.Text) []Pair { return NewSource(Split(source)).Match(target) }

// A Source is a paragraph that is read once, for all of its translations. It is safe for concurrent use.
type Source struct {
	Sentences []page.Slice

	read    sync.Once
	lengths []float64
	marks   map[mark]int // each one's index in anchors
	anchors []anchor     // as a translation would have them
}

// NewSource returns the source that has these sentences.
func NewSource(sentences []page.Slice) *Source { return &Source{Sentences: sentences} }

// Match is the package's [Match] for this source.
func (s *Source) Match(target page.Text) []Pair {
	if len(s.Sentences) == 1 {
		return s.MatchSentences(Split(target))
	}
	return s.MatchSentences(Phrases(target))
}

// MatchSentences is [Source.Match] for a translation that is split already.
func (s *Source) MatchSentences(target []page.Slice) (pairs []Pair) {
	source := s.Sentences
	n, m := len(source), len(target)
	if n == 0 || m == 0 || n+m == 2 || max(n, m) > maxSentences {
		return []Pair{{source, target}}
	}
	g := s.newGrid(target)
	likelihood := g.divisions()
	fromI, fromJ := 0, 0
	for i := range n + 1 {
		for j := range m + 1 {
			isEnd := i == n && j == m
			if isEnd || i+j > 0 && i >= fromI && j >= fromJ && likelihood[i*(m+1)+j] >= confidence && !g.isCrossed(i, j) {
				pairs = append(pairs, Pair{source[fromI:i:i], target[fromJ:j:j]})
				fromI, fromJ = i, j
			}
		}
	}
	return pairs
}

// A step pairs so many sentences of each side, as often as its prior says.
type step struct {
	source, target int
	prior          float64
}

var (
	steps = []step{{1, 1, 0.89}, {1, 2, 0.04}, {2, 1, 0.03}, {2, 2, 0.006}, {1, 3, 0.004}, {3, 1, 0.003}, {1, 4, 0.001}, {1, 0, 0.012}, {0, 1, 0.012}}
	// scales are how much longer a language may run than the source's.
	scales = []float64{0.8, 1, 1.2, 1.45}
)

// A side is the sentences of one language, as what a translation keeps of them.
type side struct {
	lengths []float64
	anchors [][]anchor // by sentence; only those that the other side has too
}

// An anchor is a number, a link, a code or the beginning of a word, which proves less.
type anchor struct {
	isStem bool
	places []int // the other side's sentences that have it
}

type grid struct{ source, target side }

type mark struct {
	text   string
	isStem bool
}

// readMarks calls found with each mark of each sentence, in order, and returns the sentences' lengths.
func readMarks(sentences []page.Slice, found func(sentence int, m mark)) []float64 {
	lengths := make([]float64, len(sentences))
	for i, one := range sentences {
		plain := one.Text.Plain()
		for _, text := range append(Numbers(plain), Codes(one.Text)...) {
			found(i, mark{text, false})
		}
		for _, text := range Stems(plain) {
			found(i, mark{text, true})
		}
		lengths[i] = Length(plain)
	}
	return lengths
}

func withPlace(places []int, sentence int) []int {
	if slices.Contains(places, sentence) {
		return places
	}
	return append(places, sentence)
}

func (s *Source) findMarks() {
	s.marks = map[mark]int{}
	s.lengths = readMarks(s.Sentences, func(sentence int, m mark) {
		k, isKnown := s.marks[m]
		if !isKnown {
			k = len(s.anchors)
			s.marks[m], s.anchors = k, append(s.anchors, anchor{isStem: m.isStem})
		}
		s.anchors[k].places = withPlace(s.anchors[k].places, sentence)
	})
}

func (s *Source) newGrid(target []page.Slice) grid {
	s.read.Do(s.findMarks)
	places := make([][]int, len(s.anchors))
	lengths := readMarks(target, func(sentence int, m mark) {
		if k, isShared := s.marks[m]; isShared {
			places[k] = withPlace(places[k], sentence)
		}
	})
	g := grid{side{s.lengths, make([][]anchor, len(s.lengths))}, side{lengths, make([][]anchor, len(target))}}
	for k, a := range s.anchors {
		if places[k] != nil {
			g.source.add(a.places, anchor{a.isStem, places[k]})
			g.target.add(places[k], a)
		}
	}
	return g
}

func (s side) add(sentences []int, a anchor) {
	for _, i := range sentences {
		s.anchors[i] = append(s.anchors[i], a)
	}
}

// strays counts the anchors of some sentences that the other side has only outside the given ones.
func (s side) strays(from, to, otherFrom, otherTo int) (firm, stems float64) {
	for _, own := range s.anchors[from:to] {
		for _, a := range own {
			switch k, _ := slices.BinarySearch(a.places, otherFrom); {
			case k < len(a.places) && a.places[k] < otherTo:
			case a.isStem:
				stems++
			default:
				firm++
			}
		}
	}
	return firm, stems
}

// isCrossed reports whether a number, link or code that is before a division on one side is only after it on the other, and the other way round.
func (g grid) isCrossed(i, j int) bool {
	n, m := len(g.source.anchors), len(g.target.anchors)
	early, _ := g.source.strays(0, i, 0, j)
	late, _ := g.target.strays(j, m, i, n)
	otherEarly, _ := g.target.strays(0, j, 0, i)
	otherLate, _ := g.source.strays(i, n, j, m)
	return early > 0 && late > 0 || otherEarly > 0 && otherLate > 0
}

func total(lengths []float64) (sum float64) {
	for _, l := range lengths {
		sum += l
	}
	return sum
}

// A move is a step from one place of the grid, which is a number of sentences of each side, to another.
type move struct {
	from, to       int
	weight         float64 // whatever the scale
	source, target float64 // lengths
}

func (g grid) moves() []move {
	n, m := len(g.source.lengths), len(g.target.lengths)
	moves := make([]move, 0, (n+1)*(m+1)*len(steps)/2)
	for i := range n + 1 {
		for j := range m + 1 {
			for _, s := range steps {
				toI, toJ := i+s.source, j+s.target
				if toI > n || toJ > m {
					continue
				}
				firm, stems := g.source.strays(i, toI, j, toJ)
				otherFirm, otherStems := g.target.strays(j, toJ, i, toI)
				moves = append(moves, move{
					from: i*(m+1) + j, to: toI*(m+1) + toJ, weight: s.prior * math.Exp(-1.5*min(firm+otherFirm, 4)-0.6*min(stems+otherStems, 8)),
					source: total(g.source.lengths[i:toI]), target: total(g.target.lengths[j:toJ]),
				})
			}
		}
	}
	return moves
}

// fit is how likely the move's two lengths are. Short sentences vary more.
func (mv move) fit(scale float64) float64 {
	if mv.source == 0 || mv.target == 0 {
		return 0.75
	}
	miss := math.Log((mv.target + 4) / (scale*mv.source + 4))
	return 0.93*Bell(miss, 0.1+0.9/math.Sqrt(mv.source+4)) + 0.07*Bell(miss, 0.5)
}

// divisions returns how likely each place is to lie between two pairs, over all ways to pair the sentences.
func (g grid) divisions() []float64 {
	moves, places := g.moves(), (len(g.source.lengths)+1)*(len(g.target.lengths)+1)
	likelihood, weights := make([]float64, places), make([]float64, len(moves))
	forward, backward := make([]float64, places), make([]float64, places)
	for _, scale := range scales {
		clear(forward)
		clear(backward)
		forward[0], backward[places-1] = 1, 1
		for k, mv := range moves {
			weights[k] = mv.weight * mv.fit(scale)
			forward[mv.to] += forward[mv.from] * weights[k]
		}
		for k, mv := range slices.Backward(moves) {
			backward[mv.from] += backward[mv.to] * weights[k]
		}
		for place := range likelihood {
			likelihood[place] += forward[place] * backward[place]
		}
	}
	all := likelihood[0]
	for place := range likelihood {
		likelihood[place] /= all
	}
	return likelihood
}
