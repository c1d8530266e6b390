package merge

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

// passages are runs of segments, as they are compared.
type passages struct {
	exact, words, class []string
	runs                [][]page.Segment
	profiles            []profile
}

func newPassages(runs [][]page.Segment) *passages {
	p := &passages{runs: runs, profiles: make([]profile, len(runs))}
	for _, run := range runs {
		var exact, words strings.Builder
		class := string(page.Prop)
		if k := slices.IndexFunc(run, func(s page.Segment) bool { return !isProp(s) }); k >= 0 {
			class = string(run[k].Kind) + keyPath(run[k].Key)
		}
		exact.WriteString(class)
		for _, s := range run {
			exact.WriteString("\x01" + spelling(s.Text))
			words.WriteString("\x01" + s.Text.XML())
		}
		p.exact, p.words, p.class = append(p.exact, exact.String()), append(p.words, words.String()), append(p.class, class)
	}
	return p
}

func (p *passages) profile(i int) profile {
	if p.profiles[i] == nil {
		var plain strings.Builder
		for _, s := range p.runs[i] {
			plain.WriteString(s.Text.Plain() + " ")
		}
		p.profiles[i] = profileOf(plain.String())
	}
	return p.profiles[i]
}

// keys returns the key of each passage that is a value outside any list.
func (p *passages) keys() []string {
	keys := make([]string, len(p.runs))
	for i, run := range p.runs {
		if !strings.Contains(run[0].Key, "[") && !isProp(run[0]) {
			keys[i] = keyPath(run[0].Key)
		}
	}
	return keys
}

func (p *passages) isValue(i int) bool {
	return !slices.ContainsFunc(p.runs[i], func(s page.Segment) bool { return !isValue(s) })
}

// pairPassages pairs what is the same, then what was edited, then whatever of
// one kind stands in the same place, as a passage that was rewritten does.
func pairPassages(a, b *passages) pairing {
	p := newPairing(len(a.runs), len(b.runs))
	firstKey := func(run []page.Segment) string { return exactKey(run[0]) }
	p.unique(lists.Map(a.runs, firstKey), lists.Map(b.runs, firstKey))
	p.unique(a.keys(), b.keys())
	p.equal(a.exact, b.exact)
	resembling := func(least float64) func(i, j int) float64 {
		return func(i, j int) float64 {
			if a.class[i] != b.class[j] && (a.isValue(i) || b.isValue(j)) {
				return 0
			}
			if a.words[i] == b.words[j] {
				return 2
			}
			if r := a.profile(i).resemblance(b.profile(j)); r >= least {
				return r
			}
			return 0
		}
	}
	p.between(oneIf(func(i, j int) bool { return a.words[i] == b.words[j] && a.isValue(i) == b.isValue(j) }))
	p.between(resembling(editedAndMoved))
	p.anywhere(resembling(editedAndMoved))
	p.between(resembling(editedInPlace))
	p.between(func(i, j int) float64 {
		if a.class[i] != b.class[j] {
			return 0
		}
		x, y := a.profile(i), b.profile(j)
		return 0.2 + x.resemblance(y) + 0.1*float64(min(len(x), len(y)))/float64(max(len(x), len(y)))
	})
	return p
}

// compare pairs the segments of two versions of one page. It goes by pieces
// first, so that a cell is looked for in its own row.
func compare(a, b *layout) pairing {
	if areNodes(a.Page, b.Page) {
		return pairByProperty(indexNodes(a.Page), indexNodes(b.Page), samePath)
	}
	inA, inB := a.prose(), b.prose()
	x, y := newPassages(lists.Map(inA, a.segments)), newPassages(lists.Map(inB, b.segments))
	segments := newPairing(len(a.Segments), len(b.Segments))
	for i, j := range pairPassages(x, y).to {
		if j == none {
			continue
		}
		for k, l := range pairWithin(x.runs[i], y.runs[j]) {
			if l != none {
				segments.join(a.pieces[inA[i]].first+k, b.pieces[inB[j]].first+l)
			}
		}
	}
	segments.unique(spellings(a.Page), spellings(b.Page))
	return segments
}

func pairWithin(a, b []page.Segment) []int {
	hasProps := slices.ContainsFunc(a, isProp) || slices.ContainsFunc(b, isProp)
	if len(a) == len(b) && !hasProps && (len(a) == 1 || a[0].Kind == page.Cell) {
		same := make([]int, len(a))
		for i := range same {
			same[i] = i
		}
		return same
	}
	p := pairByName(a, b)
	for i, j := range pairPassages(newPassages(slices.Collect(slices.Chunk(a, 1))), newPassages(slices.Collect(slices.Chunk(b, 1)))).to {
		if j != none && (!isProp(a[i]) || a[i].Text.Equal(b[j].Text)) {
			p.join(i, j)
		}
	}
	return p.to
}

func spellings(p *page.Page) []string {
	return lists.Map(p.Segments, func(s page.Segment) string { return spelling(s.Text) })
}

// pairPieces pairs the pieces of two pages, given which of b's segments each of
// a's is. What is not prose goes by its name, its text and its neighbours.
func pairPieces(a, b *layout, segments []int) pairing {
	p := newPairing(len(a.pieces), len(b.pieces))
	for i, j := range segments {
		if j != none {
			p.join(a.pieceOf[i], b.pieceOf[j])
		}
	}
	namesA, shapesA := a.identities()
	namesB, shapesB := b.identities()
	same := func(i, j int) bool { return shapesA[i] != "" && shapesA[i] == shapesB[j] }
	sameKind := func(i, j int) bool {
		x, y := &a.pieces[i], &b.pieces[j]
		if x.kind == page.Prop || y.kind == page.Prop {
			return isSameTag(x, y)
		}
		return shapesA[i] != "" && shapesB[j] != "" && x.kind == y.kind && x.key == y.key && x.name == y.name
	}
	p.unique(namesA, namesB)
	p.extendPairs(func(i, j int) bool { return same(i, j) || sameKind(i, j) && a.pieces[i].key != "" })
	p.between(oneIf(same))
	contentA, contentB := a.content(shapesA), b.content(shapesB)
	p.unique(contentA, contentB)
	p.extendPairs(same)

	profiles := map[string]profile{}
	resembles := func(i, j int) float64 {
		for _, shape := range []string{shapesA[i], shapesB[j]} {
			if profiles[shape] == nil {
				profiles[shape] = profileOf(shape)
			}
		}
		return profiles[shapesA[i]].resemblance(profiles[shapesB[j]])
	}
	edited := func(i, j int) float64 {
		if contentA[i] == "" || contentB[j] == "" || !sameKind(i, j) || resembles(i, j) < editedAndMoved {
			return 0
		}
		return resembles(i, j)
	}
	p.between(edited)
	p.anywhere(edited)
	p.between(func(i, j int) float64 {
		if !sameKind(i, j) || a.pieces[i].key == "" && a.pieces[i].kind == b.pieces[j].kind && shapesA[i][0] != shapesB[j][0] && resembles(i, j) < editedInPlace {
			return 0
		}
		return 0.1 + resembles(i, j)
	})
	return p
}

// identities returns the name and the shape of each piece that is not prose, or is a tag.
func (l *layout) identities() (names, shapes []string) {
	names, shapes = make([]string, len(l.pieces)), make([]string, len(l.pieces))
	for i := range l.pieces {
		if p := &l.pieces[i]; p.count() == 0 || p.kind == page.Prop {
			names[i], shapes[i] = p.name, p.shape()
		}
	}
	return names, shapes
}

// content blanks the shapes that mean nothing away from their place: syntax,
// and the values of a list's items.
func (l *layout) content(shapes []string) []string {
	shapes = slices.Clone(shapes)
	for i, shape := range shapes {
		if kind := l.pieces[i].kind; kind != page.Verbatim && kind != page.Prop || !strings.ContainsFunc(shape, unicode.IsLetter) {
			shapes[i] = ""
		}
	}
	return shapes
}
