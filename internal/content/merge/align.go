package merge

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

const (
	// certain is the certainty from which a pair may be overwritten.
	certain = 0.9
	// likely is the certainty from which a pair is made at all, if it has
	// strong evidence of its own and not only a place that fits.
	likely, strongEvidence = 0.6, 2
	// covered is the share of the two pages' text that trusted pairs must account
	// for, and coveredEach the share of either alone.
	covered, coveredEach = 0.7, 0.4
)

// Align gives an existing translation a lineage, by its structure, links, code,
// numbers and lengths. Where that is not clear, the copy is unaligned, as a wrong
// alignment is worse than none.
func Align(master, p *page.Page, t Target) Copy {
	if master == nil {
		return Unaligned(nil, p)
	}
	if master.Gettext() != nil {
		return alignCatalogue(master, p, t)
	}
	p = p.CutLike(master)
	if areNodes(master, p) {
		return alignNodes(master, p)
	}
	v := viewForCopy(master, p, t.Language)
	source := v.Page
	if local, err := (Target{Link: t.Link}).localise(source, source.Source); err == nil {
		source = local
	}
	a := align(source, p, idsPinnedBy(p, source))
	if !a.confident() {
		return Unaligned(master, p)
	}
	return v.restore(newCopy(v.Page, p, Lineage{Segments: a.origins(bead.trusted)}), t.Language)
}

// Guess returns for each segment of p the segment of master that it most likely
// translates, or Local. It is for display only.
func Guess(master, p *page.Page) []int {
	if master == nil {
		return slices.Repeat([]int{Local}, len(p.Segments))
	}
	origins := align(master, p, nil).origins(func(bead) bool { return true })
	return lists.Map(origins, func(o Origin) int { return o.From })
}

// An alignment pairs values by their keys, and the rest by beads.
type alignment struct {
	source, target side
	values         pairing
	beads          []bead
}

type side struct {
	*layout
	body   []int // the pieces that beads count
	traits []traits
}

// align takes the master's headings to be pinned with ids, by segment.
func align(master, p *page.Page, ids map[int]string) alignment {
	source, target := cutIntoPieces(master), cutIntoPieces(p)
	a := alignment{source: side{layout: source}, target: side{layout: target}}
	a.values = pairValues(source, target)
	a.source.gather(a.values.to)
	a.target.gather(a.values.from)
	for k, piece := range a.source.body {
		if id := ids[source.pieces[piece].first]; id != "" {
			a.source.traits[k].pin(id)
		}
	}
	l, ok := newLattice(a.source.traits, a.target.traits)
	if !ok {
		return a
	}
	l.narrow()
	l.fitScale()
	a.beads = l.beads()
	return a
}

// pairValues pairs the values of two pages by their keys.
func pairValues(source, target *layout) pairing {
	values := newPairing(len(source.Segments), len(target.Segments))
	values.unique(exactKeys(source), exactKeys(target))
	values.unique(source.valueKeys(target), target.valueKeys(source))
	return values
}

// exactKeys returns the key of each value outside any list, in its own letter case: "Open" and "open" may be two messages.
func exactKeys(l *layout) []string {
	return lists.Map(l.Segments, exactKey)
}

func exactKey(s page.Segment) string {
	if s.Kind != page.Field || listIndex().MatchString(s.Key) {
		return ""
	}
	return s.Key
}

// valueKeys returns each value's key. A position in a list is part of it only if
// the other page has as many such values; otherwise they are aligned as prose.
func (l *layout) valueKeys(other *layout) []string {
	surplus := map[string]int{}
	for _, seg := range l.Segments {
		if !isProp(seg) {
			surplus[keyPath(seg.Key)]++
		}
	}
	for _, seg := range other.Segments {
		if !isProp(seg) {
			surplus[keyPath(seg.Key)]--
		}
	}
	keys := make([]string, len(l.Segments))
	for i, seg := range l.Segments {
		if key := keyPath(seg.Key); key != "" && surplus[key] == 0 && !isProp(seg) {
			keys[i] = key + strings.Join(listIndex().FindAllString(seg.Key, -1), "")
		}
	}
	return keys
}

func (s *side) gather(values []int) {
	prose := s.prose()
	s.traits = make([]traits, 0, len(prose))
	for _, i := range prose {
		if p := &s.pieces[i]; values[p.first] == none && p.name == "" && p.kind != page.Prop {
			s.body, s.traits = append(s.body, i), append(s.traits, traitsOf(s.layout, i))
		}
	}
}

// confident reports whether trusted pairs with enough evidence make up
// most of both pages.
func (a alignment) confident() bool {
	if a.source.Options().Strings { // keys say what each value is, however few of them the copy has
		return len(a.target.Segments) == 0 || len(unpaired(a.values.from, 0, len(a.values.from))) < len(a.values.from) || a.coversBoth()
	}
	return a.coversBoth()
}

func (a alignment) coversBoth() bool {
	if len(a.source.body) == 0 || len(a.target.body) == 0 {
		props := lists.Count(a.source.Segments, isProp)
		return len(a.source.body) == len(a.target.body) && (len(unpaired(a.values.to, 0, len(a.values.to)))-props)*2 <= len(a.values.to)-props
	}
	var source, target, support, needed float64
	for _, b := range a.beads {
		size := length(a.source.traits[b.source : b.source+b.sources])
		if b.trusted() {
			source += size
			target += length(a.target.traits[b.target : b.target+b.targets])
		}
		// Any two pages of a site may share their headings. A short passage
		// cannot give the evidence that a long one should.
		if a.source.traits[b.source].kind != page.Heading {
			support += b.evidence
			needed += min(max(size/100, 0.5), 1.5)
		}
	}
	if len(a.beads) == len(a.source.body) && len(a.beads) == len(a.target.body) {
		needed *= 0.75 // one for one throughout is evidence in itself
	}
	source, target = source/length(a.source.traits), target/length(a.target.traits)
	return support >= needed && min(source, target) >= coveredEach && source+target >= 2*covered
}

func length(passages []traits) float64 {
	total := 0.0
	for _, t := range passages {
		total += t.length
	}
	return total
}

func (b bead) trusted() bool {
	return b.certainty >= certain || b.certainty >= likely && b.evidence >= strongEvidence
}

// origins returns the lineage that the chosen beads give.
func (a alignment) origins(chosen func(bead) bool) []Origin {
	origins := make([]Origin, len(a.target.Segments))
	for i, j := range a.values.from {
		origins[i] = Origin{From: j, Wording: Adopted}
	}
	for _, b := range a.beads {
		if !chosen(b) {
			continue
		}
		source := a.source.passages(a.source.body[b.source])
		for _, piece := range a.target.body[b.target : b.target+b.targets] {
			target := a.target.passages(piece)
			loose := b.sources+b.targets > 2 || b.certainty < certain || len(source) != len(target)
			for k := range min(len(source), len(target)) {
				if k == 0 || len(source) == len(target) {
					origins[target[k]] = Origin{From: source[k], Wording: Adopted, Loose: loose}
				}
			}
		}
	}
	for _, pair := range pairProps(a.source.layout, a.target.layout, holders(origins, len(a.source.Segments))) {
		origins[pair.target] = Origin{From: pair.source, Wording: Adopted, Loose: !pair.sure}
	}
	return origins
}
