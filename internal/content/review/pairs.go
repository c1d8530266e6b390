package review

import (
	"strings"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// A pair is a piece of the page and its source. Either may be nil.
type pair struct {
	source, target *piece
	checks         []desk.Check
	flags          []string // the names of the checks that keeping its wording settles
	lacks          []lack   // the plural forms that belong above the target
	inherited      bool     // the target is the region's own, and came from another address
}

// A pairedCopy is a copy as pairs, in the page's order. Each piece of either page
// is in a pair, and a source that was translated in parts is in several.
type pairedCopy struct {
	merge.Copy
	sources, targets []*piece
	pairs            []*pair
	whole            pair   // for what is about no one piece
	formsLanguage    string // whose plural forms the page should have; set by inspectWording
	built            build  // likewise
}

// pairCopy pairs segments by their lineage or, if the copy is unaligned and
// guess is set, by a guess.
func pairCopy(c merge.Copy, guess bool) *pairedCopy {
	c = merge.Restore(c.Master, c.Page, c.Lineage)
	pc := &pairedCopy{Copy: c, sources: piecesOf(c.Master), targets: withoutAddedPins(piecesOf(c.Page), c.Master)}
	from := lists.Map(c.Lineage.Segments, func(o merge.Origin) int { return o.From })
	if guess && c.Lineage.Unaligned {
		from = merge.Guess(c.Master, c.Page)
	}
	bySegment := make(map[int]*piece, len(pc.sources))
	for _, p := range pc.sources {
		if p.isProse() {
			bySegment[p.Segment] = p
		}
	}
	m := matching{source: make([]*piece, len(pc.targets)), taken: make([]bool, len(pc.sources))}
	for _, t := range pc.targets {
		if t.isProse() {
			m.join(bySegment[from[t.Segment]], t)
		}
	}
	m.byName(pc.sources, pc.targets)
	m.byPlace(pc.sources, pc.targets)
	pc.pairs = m.inOrder(pc.sources, pc.targets)
	pc.dropUnusedForms()
	return pc
}

type matching struct {
	source []*piece // of each target
	taken  []bool   // for each source
}

func (m matching) join(source, target *piece) {
	if source != nil {
		m.source[target.index], m.taken[source.index] = source, true
	}
}

// byName pairs properties that have one key, and verbatim pieces that are the same.
func (m matching) byName(sources, targets []*piece) {
	type name struct {
		kind page.Kind
		text string
	}
	nameOf := func(p *piece) name {
		if p.Kind == page.Property {
			return name{p.Kind, strings.ToLower(p.Key)}
		}
		return name{p.Kind, p.literal()}
	}
	waiting := map[name][]*piece{}
	for _, s := range sources {
		if !s.isProse() {
			waiting[nameOf(s)] = append(waiting[nameOf(s)], s)
		}
	}
	for _, t := range targets {
		if t.isProse() {
			continue
		}
		if queue := waiting[nameOf(t)]; len(queue) > 0 {
			m.join(queue[0], t)
			waiting[nameOf(t)] = queue[1:]
		}
	}
}

// byPlace pairs the verbatim pieces that differ and follow the same pair.
func (m matching) byPlace(sources, targets []*piece) {
	next := 0
	for _, t := range targets {
		if m.source[t.index] == nil && t.Kind == page.Verbatim {
			for ; next < len(sources) && !m.taken[next]; next++ {
				if s := sources[next]; s.Kind == page.Verbatim && s.Front == t.Front {
					m.join(s, t)
					break
				}
			}
		}
		if s := m.source[t.index]; s != nil {
			next = s.index + 1
		}
	}
}

// inOrder puts each source that nothing came from after the source before it.
func (m matching) inOrder(sources, targets []*piece) (pairs []*pair) {
	last := make([]*piece, len(sources)) // the last target of each
	for i, s := range m.source {
		if s != nil {
			last[s.index] = targets[i]
		}
	}
	pairs = make([]*pair, 0, len(targets))
	// The master's first paragraph belongs below all of the page's front matter.
	var body []*pair
	lacking := func(from int, inFront bool) {
		for ; from < len(sources) && !m.taken[from]; from++ {
			if p := (&pair{source: sources[from]}); inFront && !p.source.Front {
				body = append(body, p)
			} else {
				pairs = append(pairs, p)
			}
		}
	}
	lacking(0, true)
	for i, t := range targets {
		if !t.Front {
			pairs, body = append(pairs, body...), nil
		}
		s := m.source[i]
		pairs = append(pairs, &pair{source: s, target: t})
		if s != nil && last[s.index] == t {
			lacking(s.index+1, t.Front)
		}
	}
	return append(pairs, body...)
}

// origin returns the lineage of a pair's target, which must be prose.
func (pc *pairedCopy) origin(p *pair) merge.Origin { return pc.Lineage.Segments[p.target.Segment] }
