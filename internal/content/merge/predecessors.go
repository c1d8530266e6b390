package merge

import (
	"cmp"
	"hash/fnv"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// Alike is the share of its segments, or of its word pairs, that a page keeps if it is moved and edited at once.
const Alike = 0.6

// candidatesEach is how many pages one page is compared with in a round, which keeps a round linear.
const candidatesEach = 24

// A Sketch is what is needed of a page to recognise it at another address.
type Sketch struct {
	segments, phrases profile
	clues             []clue // sorted by id
}

// A clue is something that tells a page from others: a phrase, an address, a part of its name.
type clue struct {
	id     uint64
	weight float64
}

func compareClues(a, b clue) int { return cmp.Compare(a.id, b.id) }

// word matches a number, a character of a script that has no spaces, or a run of other letters.
var word = lazy.Regexp(`\pN+|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\PL\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+`)

func hashOf(parts ...string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(strings.Join(parts, "\x00")))
	return h.Sum64()
}

// NewSketch describes the page p at the path name. With a nil p only the name
// counts, and such sketches are all alike: use that for pages with the same bytes.
func NewSketch(name string, p *page.Page) Sketch {
	var s Sketch
	stem := strings.TrimSuffix(name, path.Ext(name))
	for i, c := range stem {
		if c == '/' {
			s.clues = append(s.clues, clue{hashOf("name", stem[i:]), 2})
		}
	}
	s.addWords("name", stem, 0.5)
	if p != nil {
		s.addContent(p)
	}
	slices.Sort(s.segments)
	slices.Sort(s.phrases)
	slices.SortFunc(s.clues, compareClues)
	s.clues = slices.Compact(s.clues)
	return s
}

func (s *Sketch) addWords(kind, text string, weight float64) {
	for _, w := range word().FindAllString(text, -1) {
		s.clues = append(s.clues, clue{hashOf("word of", kind, w), weight})
	}
}

func (s *Sketch) addContent(p *page.Page) {
	texts := lists.Map(p.Segments, func(segment page.Segment) string { return segment.Text.Plain() })
	if len(texts) == 0 {
		texts = cutIntoPieces(p).texts()
	}
	for _, text := range texts {
		s.segments = append(s.segments, hashOf(text))
		s.addWords("text", text, 1)
		previous := ""
		for _, w := range append(word().FindAllString(text, -1), "") {
			s.phrases = append(s.phrases, hashOf(previous, w))
			s.clues = append(s.clues, clue{hashOf(previous, w), 1})
			previous = w
		}
	}
	// Links count for little, since a move is often the reason to change them.
	for _, r := range p.References() {
		s.clues = append(s.clues, clue{hashOf("link", r.URL), 0.5})
		s.addWords("link", r.URL, 0.25)
	}
	for _, b := range p.Blocks() {
		switch b.Kind {
		case page.Property:
			s.addWords(b.Key, b.Value, 1)
		case page.Verbatim:
			s.addWords("code", string(p.Source[b.Start:b.End]), 0.5)
		}
	}
}

// Likeness runs from 0, for pages with no words in common, to 1.
func (s Sketch) Likeness(other Sketch) float64 {
	if len(s.segments)+len(other.segments) == 0 {
		return 1
	}
	return max(s.segments.resemblance(other.segments), s.phrases.resemblance(other.phrases))
}

// Predecessors pairs new pages with the old ones that they were, and returns the
// index of the old page by that of the new. Both lists are in order of name,
// which decides where nothing else does. Rare clues count most, so pages that
// share nearly all their text are told apart by the rest.
func Predecessors(news, olds []Sketch) map[int]int {
	pairs, taken := map[int]int{}, map[int]bool{}
	for {
		r := newRound(news, olds, pairs, taken)
		matches := r.matches()
		if len(matches) == 0 {
			return pairs
		}
		// A page whose best match goes to another waits for the next round, in which it sees further candidates.
		for _, m := range matches {
			if !taken[m.old] {
				pairs[m.new], taken[m.old] = m.old, true
			}
		}
	}
}

// A round holds the pages that are not yet paired.
type round struct {
	news, olds       []Sketch
	newLeft, oldLeft []int
	holders          map[uint64][]int // for each clue, the positions in oldLeft that have it
	newCounts        map[uint64]int   // for each clue, how many of newLeft have it
}

type match struct {
	new, old int
	score    float64
	distance int // between their positions in order of name
}

func betterMatch(a, b match) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.distance, b.distance))
}

func newRound(news, olds []Sketch, pairs map[int]int, taken map[int]bool) *round {
	r := &round{news: news, olds: olds, holders: map[uint64][]int{}, newCounts: map[uint64]int{}}
	for i, s := range news {
		if _, paired := pairs[i]; paired {
			continue
		}
		r.newLeft = append(r.newLeft, i)
		for _, c := range s.clues {
			r.newCounts[c.id]++
		}
	}
	for i, s := range olds {
		if taken[i] {
			continue
		}
		for _, c := range s.clues {
			if r.newCounts[c.id] > 0 {
				r.holders[c.id] = append(r.holders[c.id], len(r.oldLeft))
			}
		}
		r.oldLeft = append(r.oldLeft, i)
	}
	return r
}

// matches returns the best match of each new page that has one, the best first.
func (r *round) matches() (matches []match) {
	for at, i := range r.newLeft {
		expected := at * len(r.oldLeft) / len(r.newLeft)
		shared := lists.Filter(r.news[i].clues, func(c clue) bool { return r.holders[c.id] != nil })
		for k, c := range shared {
			shared[k].weight /= float64(max(len(r.holders[c.id]), r.newCounts[c.id]))
		}
		var own []match
		for _, position := range r.candidates(shared, expected) {
			old := r.oldLeft[position]
			if r.news[i].Likeness(r.olds[old]) >= Alike {
				own = append(own, match{i, old, sharedWeight(shared, r.olds[old].clues), max(position-expected, expected-position)})
			}
		}
		if len(own) > 0 {
			matches = append(matches, slices.MinFunc(own, betterMatch))
		}
	}
	slices.SortStableFunc(matches, betterMatch)
	return matches
}

// candidates returns the position expected, and those of the old pages that have the weightiest clues.
func (r *round) candidates(clues []clue, expected int) []int {
	if len(r.oldLeft) == 0 {
		return nil
	}
	found := map[int]bool{expected: true}
	for _, c := range slices.SortedStableFunc(slices.Values(clues), func(a, b clue) int { return cmp.Compare(b.weight, a.weight) }) {
		if len(found) >= min(candidatesEach, len(r.oldLeft)) {
			break
		}
		holders := r.holders[c.id]
		middle, _ := slices.BinarySearch(holders, expected)
		for _, position := range holders[max(0, middle-candidatesEach):min(len(holders), middle+candidatesEach)] {
			found[position] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// sharedWeight sums the weights of those clues that others has too.
func sharedWeight(clues, others []clue) (sum float64) {
	for _, c := range clues {
		if _, found := slices.BinarySearchFunc(others, c, compareClues); found {
			sum += c.weight
		}
	}
	return sum
}
