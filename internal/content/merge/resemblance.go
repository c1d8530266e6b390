package merge

import (
	"slices"
	"unicode"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

// Resemblances from which one text counts as an edit of another.
const (
	editedInPlace  = 0.5
	editedAndMoved = 0.7
)

// A profile is a text's sorted runs of three characters, which compare texts in
// any script, with or without spaces.
type profile []uint64

func profileOf(s string) profile {
	var p profile
	var run uint64
	for _, c := range s + " " {
		run = (run<<21 | uint64(unicode.ToLower(c))) & (1<<63 - 1)
		p = append(p, run)
	}
	slices.Sort(p)
	return p
}

// resemblance runs from 0, for nothing in common, to 1.
func (p profile) resemblance(q profile) float64 {
	return 2 * float64(shared(p, q)) / float64(len(p)+len(q))
}

func resemblance(a, b page.Text) float64 {
	return profileOf(a.Plain()).resemblance(profileOf(b.Plain()))
}

// Similarity returns the share of their segments that two pages have in common,
// from 0 to 1. Pages with no segments are compared by what else they hold.
func Similarity(a, b *page.Page) float64 {
	if len(a.Segments)+len(b.Segments) == 0 {
		return overlap(cutIntoPieces(a).texts(), cutIntoPieces(b).texts())
	}
	return overlap(spellings(a), spellings(b))
}

func (l *layout) texts() []string {
	return lists.Map(l.pieces, func(p piece) string { return p.displayText() })
}

// overlap returns the share of their items that two lists have in common. It sorts them.
func overlap(a, b []string) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	slices.Sort(a)
	slices.Sort(b)
	return 2 * float64(shared(a, b)) / float64(len(a)+len(b))
}

func (l *layout) textSet() map[string]bool {
	texts := map[string]bool{}
	for _, text := range l.texts() {
		texts[text] = true
	}
	return texts
}
