package review

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/worddiff"
)

// A revisionMatch says which piece of a page's revision became which of the next.
type revisionMatch struct {
	was, now map[*piece]*piece
	changed  map[*piece]bool // the later revision's pieces that are new or differ
}

// matchRevisions matches the pieces of two revisions, in order: a piece that has moved
// is removed in one place and added in another.
func matchRevisions(before, after []*piece) revisionMatch {
	s := revisionMatch{map[*piece]*piece{}, map[*piece]*piece{}, map[*piece]bool{}}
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
		s.matchRewritten(before[e.Start:e.End], after[e.ReplStart:e.ReplEnd])
		i, j = e.End, e.ReplEnd
	}
	keepUntil(len(before))
	for _, p := range after {
		s.changed[p] = s.was[p] == nil || s.was[p].signature() != p.signature()
	}
	return s
}

func (s revisionMatch) join(before, after *piece) { s.was[after], s.now[before] = before, after }

// matchRewritten matches a stretch of pieces with the stretch that replaced it, in
// order and so that the most words are kept.
func (s revisionMatch) matchRewritten(before, after []*piece) {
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
	// score is 0 for pieces that cannot match, and at most 110.
	score := func(a, b *piece) int {
		if !strings.EqualFold(a.Key, b.Key) || a.isProse() != b.isProse() {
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
	for x, y := range merge.PairInOrder(len(before), len(after), func(x, y int) float64 { return float64(score(before[x], after[y])) }) {
		if y >= 0 {
			s.join(before[x], after[y])
		}
	}
}
