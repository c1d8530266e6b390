package merge

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// A prop says too little to be recognised by its words. It goes by its name within
// its tag, and the tag by its other attributes and its neighbours.

var tagHead = lazy.Regexp("^[\\s>]*(?:[-*+] +|\\d+[.)] +)?([<{:`~][<{%:`~ -]*[\\w.-]*)")

// head returns how a piece that is a tag or a fence starts, up to the end of its name.
func (p *piece) head() string {
	if m := tagHead().FindStringSubmatch(p.text[:min(len(p.text), 200)]); m != nil {
		return squeeze(m[1])
	}
	return ""
}

// isSameTag reports whether two pieces, of which one at least has props, use the same component.
func isSameTag(a, b *piece) bool {
	isTag := func(p *piece) bool { return p.kind == page.Prop || p.kind == page.Verbatim }
	return isTag(a) && isTag(b) && a.head() == b.head()
}

func isProp(s page.Segment) bool { return s.Kind == page.Prop }

func isValue(s page.Segment) bool { return s.Kind == page.Prop || s.Kind == page.Field }

// passages returns the numbers of a piece's segments that are not props.
func (l *layout) passages(piece int) (numbers []int) {
	for k, s := range l.segments(piece) {
		if !isProp(s) {
			numbers = append(numbers, l.pieces[piece].first+k)
		}
	}
	return numbers
}

// pairByName pairs the props among two runs of segments.
func pairByName(a, b []page.Segment) pairing {
	name := func(s page.Segment) string {
		if isProp(s) {
			return strings.ToLower(s.Key)
		}
		return ""
	}
	p, namesA, namesB := newPairing(len(a), len(b)), lists.Map(a, name), lists.Map(b, name)
	p.unique(namesA, namesB)
	withText := func(s page.Segment) string { // for the entries of a list, which may have moved
		if isProp(s) {
			return name(s) + "\x00" + spelling(s.Text)
		}
		return ""
	}
	p.unique(lists.Map(a, withText), lists.Map(b, withText))
	p.between(func(i, j int) float64 {
		switch {
		case namesA[i] == "" || namesA[i] != namesB[j]:
			return 0
		case a[i].Text.Equal(b[j].Text):
			return 2
		}
		return 1
	})
	return p
}

// A propPair is a prop of the master and its translation.
type propPair struct {
	source, target int
	sure           bool // the two tags are much alike in all else
}

// pairProps pairs the props of a master and a copy, given which of the copy's other segments each of the master's is.
func pairProps(master, copied *layout, segments []int) (pairs []propPair) {
	if !slices.ContainsFunc(master.Segments, isProp) {
		return nil
	}
	for a, b := range pairPieces(master, copied, segments).to {
		if b == none || !slices.ContainsFunc(master.segments(a), isProp) {
			continue
		}
		source, target := &master.pieces[a], &copied.pieces[b]
		sure := profileOf(source.shape()).resemblance(profileOf(target.shape())) >= editedAndMoved
		for k, l := range pairByName(master.segments(a), copied.segments(b)).to {
			if l != none {
				pairs = append(pairs, propPair{source.first + k, target.first + l, sure})
			}
		}
	}
	return pairs
}

// matchAddedProps lets a prop that a person added to a tag stand for the one that the master has added to it too.
func (m *merger) matchAddedProps() {
	for t, o := range m.theirsToOurs.to {
		if o == none || !slices.ContainsFunc(m.theirs.segments(t), isProp) {
			continue
		}
		for k, l := range pairByName(m.theirs.segments(t), m.ours.segments(o)).to {
			j, i := m.theirs.pieces[t].first+k, m.ours.pieces[o].first+l
			if l != none && m.segments.from[j] == none && m.oursBySource[j] == none && !hasSource(m.outcomes[i]) {
				m.oursBySource[j], m.outcomes[i].origin.From, m.outcomes[i].origin.Unsure = i, j, true
			}
		}
	}
}

// isSameAddedTag reports whether the master and the copy have surely added the same tag, as
// they have if both give it one address or the like, besides its props.
func isSameAddedTag(theirs, ours *piece) bool {
	return theirs.kind == page.Prop && theirs.shape() == ours.shape() && strings.ContainsAny(strings.Join(theirs.frame, ""), `"'`)
}

// countInlineProps counts the props that are translated as part of a sentence.
func countInlineProps(p *page.Page) (n int) {
	if p != nil {
		for _, s := range p.Segments {
			n += len(s.Text.Props())
		}
	}
	return n
}

// UntranslatedProps returns the props within a translated sentence that are as its source has them.
func UntranslatedProps(source, target page.Text) []page.Text {
	return lists.Filter(target.Props(), func(prop page.Text) bool { return slices.ContainsFunc(source.Props(), prop.Equal) })
}
