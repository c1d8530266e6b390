package merge

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/page"
)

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
	akin := func(i, j int) bool {
		x, y := &a.pieces[i], &b.pieces[j]
		return shapesA[i] != "" && shapesB[j] != "" && x.kind == y.kind && x.key == y.key && x.name == y.name
	}
	p.unique(namesA, namesB)
	p.spread(func(i, j int) bool { return same(i, j) || akin(i, j) && a.pieces[i].key != "" })
	p.between(oneIf(same))
	contentA, contentB := a.content(shapesA), b.content(shapesB)
	p.unique(contentA, contentB)
	p.spread(same)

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
		if contentA[i] == "" || contentB[j] == "" || !akin(i, j) || resembles(i, j) < editedAndMoved {
			return 0
		}
		return resembles(i, j)
	}
	p.between(edited)
	p.anywhere(edited)
	p.between(func(i, j int) float64 {
		if !akin(i, j) || a.pieces[i].key == "" && shapesA[i][0] != shapesB[j][0] && resembles(i, j) < editedInPlace {
			return 0
		}
		return 0.1 + resembles(i, j)
	})
	return p
}

// identities returns the name and the shape of each piece that is not prose.
func (l *layout) identities() (names, shapes []string) {
	names, shapes = make([]string, len(l.pieces)), make([]string, len(l.pieces))
	for i := range l.pieces {
		if p := &l.pieces[i]; p.count() == 0 {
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
		if l.pieces[i].kind != page.Verbatim || !strings.ContainsFunc(shape, unicode.IsLetter) {
			shapes[i] = ""
		}
	}
	return shapes
}
