package review

import (
	"github.com/signoff/signoff/internal/content/worddiff"
	"slices"
	"strings"
)

// A succession says which piece of a page's revision became which of the next.
type succession struct {
	was, now map[*piece]*piece
	changed  map[*piece]bool // the later revision's pieces that are new or differ
}

// follow matches the pieces of two revisions, in order: a piece that has moved
// is removed in one place and added in another.
func follow(before, after []*piece) succession {
	s := succession{map[*piece]*piece{}, map[*piece]*piece{}, map[*piece]bool{}}
	signatures := func(pieces []*piece) (all []string) {
		for _, p := range pieces {
			all = append(all, p.signature())
		}
		return all
	}
	i, j := 0, 0
	keepUntil := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			s.join(before[i], after[j])
		}
	}
	for _, e := range worddiff.Edits(signatures(before), signatures(after)) {
		keepUntil(e.Start)
		s.rewritten(before[e.Start:e.End], after[e.ReplStart:e.ReplEnd])
		i, j = e.End, e.ReplEnd
	}
	keepUntil(len(before))
	for _, p := range after {
		s.changed[p] = s.was[p] == nil || s.was[p].signature() != p.signature()
	}
	return s
}

func (s succession) join(before, after *piece) { s.was[after], s.now[before] = before, after }

// rewritten matches a stretch of pieces with the stretch that replaced it, in
// order and so that the most words are kept.
func (s succession) rewritten(before, after []*piece) {
	const mostCells = 40_000
	if len(before)*len(after) > mostCells {
		for k := range min(len(before), len(after)) {
			if before[k].Kind == after[k].Kind && before[k].Key == after[k].Key {
				s.join(before[k], after[k])
			}
		}
		return
	}
	words := map[*piece]map[string]bool{}
	for _, p := range slices.Concat(before, after) {
		words[p] = map[string]bool{}
		for _, t := range worddiff.Tokens(p.text()) {
			if word := strings.TrimSpace(t.Text); word != "" {
				words[p][word] = true
			}
		}
	}
	// score is 0 for pieces that cannot be one, and up to 110.
	score := func(a, b *piece) int {
		if !strings.EqualFold(a.Key, b.Key) || a.prose() != b.prose() {
			return 0
		}
		shared := 0
		for word := range words[a] {
			if words[b][word] {
				shared++
			}
		}
		likeness := 200 * shared / max(len(words[a])+len(words[b]), 1)
		if a.Kind == b.Kind {
			return likeness + 10
		} else if likeness < 50 {
			return 0
		}
		return likeness
	}
	width := len(after) + 1
	best := make([]int, (len(before)+1)*width)
	for x, a := range slices.Backward(before) {
		for y, b := range slices.Backward(after) {
			at := x*width + y
			best[at] = max(best[at+1], best[at+width], best[at+width+1]+score(a, b))
		}
	}
	for x, y := 0, 0; x < len(before) && y < len(after); {
		at := x*width + y
		switch gain := score(before[x], after[y]); {
		case gain > 0 && best[at] == best[at+width+1]+gain:
			s.join(before[x], after[y])
			x, y = x+1, y+1
		case best[at] == best[at+width]:
			x++
		default:
			y++
		}
	}
}
