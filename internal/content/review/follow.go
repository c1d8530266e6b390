package review

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
)

// Nowhere stands for the index of a block that a page does not have.
const Nowhere = -1

// BlockAt returns the index of the first block on a line, or else of the nearest before it.
// A line above all blocks has the first. segment, unless nil, chooses among those on the line.
func BlockAt(p *page.Page, line int, segment *int) int {
	blocks := p.Blocks()
	on := slices.IndexFunc(blocks, func(b page.Block) bool { return b.Line == line && segment != nil && b.Segment == *segment })
	if on == Nowhere {
		on = slices.IndexFunc(blocks, func(b page.Block) bool { return b.Line == line })
	}
	if on != Nowhere || len(blocks) == 0 {
		return on
	}
	for i, b := range slices.Backward(blocks) {
		if b.Line < line {
			return i
		}
	}
	return 0
}

// Quote returns the start of a block's words.
func Quote(p *page.Page, b page.Block) string {
	const longest = 120
	words := wordsOf(p, b)
	if runes := []rune(words); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return words
}

func wordsOf(p *page.Page, b page.Block) string {
	if b.Segment >= 0 {
		return p.Segments[b.Segment].Text.Plain()
	}
	if p.Nodes() != nil && b.Kind == page.Property {
		return b.Label + ": " + b.Value
	}
	return p.RawBlock(b)
}

// A likeness is what a block is known again by.
type likeness struct {
	kind              page.Kind
	key, text, source string
}

func likenesses(c merge.Copy) []likeness {
	all := make([]likeness, len(c.Page.Blocks()))
	for i, b := range c.Page.Blocks() {
		all[i] = likeness{kind: b.Kind, key: b.Key, text: strings.Join(strings.Fields(wordsOf(c.Page, b)), " ")}
		if c.Master == nil || b.Segment < 0 || b.Segment >= len(c.Lineage.Segments) {
			continue
		}
		if from := c.Lineage.Segments[b.Segment].From; from >= 0 && from < len(c.Master.Segments) {
			all[i].source = c.Master.Segments[from].Text.Plain()
		}
	}
	return all
}

// A Trail leads from the blocks of one revision of a page to those of another.
type Trail struct {
	from, to []likeness
	leadsTo  []int  // for each of from
	taken    []bool // for each of to
}

// NewTrail pairs the blocks that have kept their place, their key, their source or their words.
func NewTrail(from, to merge.Copy) *Trail {
	t := &Trail{from: likenesses(from), to: likenesses(to)}
	t.leadsTo, t.taken = slices.Repeat([]int{Nowhere}, len(t.from)), make([]bool, len(t.to))
	i, j := 0, 0
	pairUpTo := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			t.leadsTo[i], t.taken[j] = j, true
		}
	}
	for _, edit := range worddiff.Edits(t.from, t.to) {
		pairUpTo(edit.Start)
		i, j = edit.End, edit.ReplEnd
	}
	pairUpTo(len(t.from))
	t.pairBy(func(l likeness) string { return l.source })
	t.pairBy(func(l likeness) string { return l.text })
	t.pairBy(func(l likeness) string {
		if l.kind == page.Prop { // many components have a prop of one name
			return ""
		}
		return l.key
	})
	return t
}

// pairBy pairs, in order, the blocks that are left and have the same trait, unless that is empty.
func (t *Trail) pairBy(trait func(likeness) string) {
	free := map[string][]int{}
	for j, l := range t.to {
		if !t.taken[j] && trait(l) != "" {
			free[trait(l)] = append(free[trait(l)], j)
		}
	}
	for i, l := range t.from {
		if same := free[trait(l)]; t.leadsTo[i] == Nowhere && len(same) > 0 {
			t.leadsTo[i], t.taken[same[0]], free[trait(l)] = same[0], true, same[1:]
		}
	}
}

// Follow returns the index of the block that a block has become, or [Nowhere], and whether its words differ.
func (t *Trail) Follow(block int) (now int, reworded bool) {
	now = t.leadsTo[block]
	if now == Nowhere {
		now = t.mostAlike(t.from[block])
	}
	if now == Nowhere {
		now = t.inPlaceOf(block)
	}
	return now, now != Nowhere && t.to[now].text != t.from[block].text
}

// mostAlike returns the unpaired block that shares the most words with one, if that is over half.
func (t *Trail) mostAlike(was likeness) int {
	best, score := Nowhere, 0.5
	text, source := wordSet(was.text), wordSet(was.source)
	for j, l := range t.to {
		if t.taken[j] || l.key != was.key {
			continue
		}
		if shared := max(overlap(text, wordSet(l.text)), overlap(source, wordSet(l.source))); shared > score {
			best, score = j, shared
		}
	}
	return best
}

// inPlaceOf returns the block that stands where one stood, if as many blocks were put there as went.
func (t *Trail) inPlaceOf(block int) int {
	first, end := block, block
	for first > 0 && t.leadsTo[first-1] == Nowhere {
		first--
	}
	for end < len(t.from) && t.leadsTo[end] == Nowhere {
		end++
	}
	start := 0
	if first > 0 {
		start = t.leadsTo[first-1] + 1
	}
	stop := start
	for stop < len(t.to) && !t.taken[stop] {
		stop++
	}
	now, was := start+block-first, t.from[block]
	if stop-start != end-first || t.to[now].kind != was.kind || t.to[now].key != was.key {
		return Nowhere
	}
	return now
}

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, token := range worddiff.Tokens(desk.Text{{Text: strings.ToLower(text)}}) {
		if strings.ContainsFunc(token.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			set[token.Text] = true
		}
	}
	return set
}

// overlap is 1 for equal sets, and 0 for those with nothing in common.
func overlap(a, b map[string]bool) float64 {
	shared := 0
	for word := range a {
		if b[word] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}
