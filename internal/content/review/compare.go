package review

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// baseline returns what the rows' diffs are against, or nil. That is the approved
// revision. If the page is outdated and that revision would show no change of the
// master, its master is replaced by the one that the page was written for.
func (pc *pairedCopy) baseline(approved *merge.Copy) *pairedCopy {
	if pc.Master != nil && pc.Lineage.Outdated && pc.Lineage.Since != "" &&
		(approved == nil || approved.Master == nil || bytes.Equal(approved.Master.Source, pc.Master.Source)) {
		if since, err := page.Parse(pc.Master.Name, []byte(pc.Lineage.Since), pc.Master.Options()); err == nil {
			before := pc.Page
			if approved != nil {
				before = approved.Page
			}
			return pairCopy(merge.Unaligned(since, before), true)
		}
	}
	if approved == nil {
		return nil
	}
	return pairCopy(*approved, true)
}

// compare gives the rows their diffs against before, and adds rows for
// what has gone. Rows are Changed only if before was approved.
func (pc *pairedCopy) compare(rows []desk.Row, before *pairedCopy, approved bool) []desk.Row {
	sources, targets := matchRevisions(before.sources, pc.sources), matchRevisions(before.targets, pc.targets)
	rowOf := map[*piece]int{}
	for i, p := range pc.pairs {
		row := &rows[i]
		if p.source != nil {
			rowOf[p.source] = i
			row.Changed = sources.changed(p.source) && !p.source.isAside()
			if row.SourceDiff == nil && !p.source.isAside() {
				row.SourceDiff = sources.diff(p.source)
			}
		}
		if p.target != nil {
			rowOf[p.target] = i
			row.Changed = row.Changed || targets.changed(p.target)
			row.TargetDiff = targets.diff(p.target)
		}
	}

	// A piece that has gone is shown beside its counterpart, if that now stands
	// alone, and otherwise in a row of its own after the last row that is left.
	gone, last := map[int][]desk.Row{}, -1
	shown := map[*piece]bool{}
	for _, p := range before.pairs {
		source, target := sources.now[p.source], targets.now[p.target]
		if i, ok := rowOf[cmp.Or(target, source)]; ok {
			last = i
		}
		lostSource, lostTarget := sources.lost(p.source) && !shown[p.source] && !p.source.isAside(), targets.lost(p.target)
		if !lostSource && !lostTarget {
			continue
		}
		shown[p.source] = true
		var row *desk.Row
		if lostSource && target != nil && pc.pairs[last].source == nil || lostTarget && source != nil && pc.pairs[last].target == nil {
			row = &rows[last]
		} else {
			gone[last] = append(gone[last], cmp.Or(p.target, p.source).emptyRow())
			row = &gone[last][len(gone[last])-1]
		}
		row.Changed = true
		if lostSource && row.SourceDiff == nil {
			row.SourceDiff = worddiff.Text(p.source.text(), nil)
		}
		if lostTarget {
			row.TargetDiff = append(row.TargetDiff, worddiff.Text(p.target.text(), nil)...)
		}
	}

	all := append([]desk.Row{}, gone[-1]...)
	for i, row := range rows {
		all = append(append(all, row), gone[i]...)
	}
	for i := range all {
		all[i].Changed = all[i].Changed && approved
	}
	return all
}

// A revisionMatch says which piece of a page's revision became which of the next.
type revisionMatch struct {
	was, now map[*piece]*piece
	// Only an AEM page has these.
	moved   map[*piece]string // the nodes that have, each with its opening words
	implied map[*piece]bool   // the pieces whose coming or going another's row tells
}

func newRevisionMatch() revisionMatch {
	return revisionMatch{map[*piece]*piece{}, map[*piece]*piece{}, map[*piece]string{}, map[*piece]bool{}}
}

// lost reports whether there is a piece, of the earlier revision, and it has gone.
func (s revisionMatch) lost(p *piece) bool { return p != nil && s.now[p] == nil && !s.implied[p] }

// diff returns the change that made a piece of the later revision, or nil.
func (s revisionMatch) diff(p *piece) desk.Text {
	if s.implied[p] {
		return nil
	}
	if words, moved := s.moved[p]; moved && s.was[p].literal() == p.literal() {
		return desk.Text{{Text: p.literal() + words + " "}, {Text: "(moved)", Change: desk.Added}}
	}
	return worddiff.Text(s.was[p].text(), p.text())
}

// changed reports whether a piece of the later revision is new or differs.
func (s revisionMatch) changed(p *piece) bool {
	if s.was[p] == nil {
		return !s.implied[p]
	}
	_, moved := s.moved[p]
	return moved || s.was[p].signature() != p.signature()
}

// matchRevisions matches the pieces of two revisions, in order: a piece that has moved
// is removed in one place and added in another.
func matchRevisions(before, after []*piece) revisionMatch {
	if len(after) > 0 && after[0].page.Nodes() != nil {
		return matchNodes(before, after)
	}
	s := newRevisionMatch()
	s.matchInOrder(before, after)
	return s
}

func (s revisionMatch) matchInOrder(before, after []*piece) {
	i, j := 0, 0
	keepUntil := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			s.join(before[i], after[j])
		}
	}
	for _, e := range worddiff.Edits(lists.Map(before, (*piece).signature), lists.Map(after, (*piece).signature)) {
		keepUntil(e.Start)
		s.matchRewritten(before[e.Start:e.End], after[e.ReplStart:e.ReplEnd])
		i, j = e.End, e.ReplEnd
	}
	keepUntil(len(before))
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
