package merge

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// looseTranslation returns a long page, and a translation that joins, splits, adds and leaves out paragraphs.
func looseTranslation(r *rand.Rand) (master, translation string) {
	var from, to strings.Builder
	gap, mistakes := r.IntN(80), 5+r.IntN(40)
	for i := range 80 {
		size, figure := 2+r.IntN(30), ""
		if r.IntN(4) == 0 {
			figure = fmt.Sprint(i)
		}
		fmt.Fprintf(&from, "%s%s\n\n", strings.Repeat("one ", size), figure)
		switch words := strings.Repeat("deux ", size) + figure; {
		case i > gap && i < gap+15:
		case r.IntN(mistakes) > 3:
			to.WriteString(words + "\n\n")
		default:
			to.WriteString([]string{words + " ", words[:size*2] + "\n\n" + words[size*2:] + "\n\n", words + "\n\nen plus\n\n"}[r.IntN(3)])
		}
	}
	return from.String(), to.String()
}

func TestNarrowingLosesNoTrustedPair(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 12 {
		master, translation := looseTranslation(r)
		narrow := align(parse(t, "page.md", master), parse(t, "page.md", translation), nil)
		l, _ := newLattice(narrow.source.traits, narrow.target.traits)
		l.fitScale()
		isSame := func(a, b bead) bool {
			return a.source == b.source && a.target == b.target && a.sources == b.sources && a.targets == b.targets && math.Abs(a.certainty-b.certainty) < 0.01
		}
		isUntrusted := func(b bead) bool { return !b.trusted() }
		got, want := slices.DeleteFunc(narrow.beads, isUntrusted), slices.DeleteFunc(l.beads(), isUntrusted)
		if !slices.EqualFunc(got, want, isSame) {
			t.Errorf("page %d has the pairs\n%v, and in the whole lattice\n%v", n, got, want)
		}
	}
}

func TestAnOvertakenCopyIsOneThatARolloutChanges(t *testing.T) {
	const title, first, second = "# Boots\n\n", "They cost 89 euros in [our stores](/stores/).\n\n", "Order by 12 May, and get 3 pairs.\n"
	old := parse(t, "page.md", title+first+second)
	c := Align(old, parse(t, "page.md", "# Bottes\n\nElles coûtent 89 euros dans [nos magasins](/stores/).\n\nCommandez avant le 12 mai : 3 paires.\n"), Target{})
	for master, want := range map[string]bool{
		title + strings.Replace(first, "89", "99", 1) + second: true,
		title + first: true,
		title + first + "Returns are free.\n\n" + second:                  true,
		title + first + second + "\n    code\n":                           false,
		title + strings.Replace(first, " euros", "\neuros", 1) + second:   false,
		title + strings.Replace(first, "/stores/", "/shops/", 1) + second: false,
	} {
		now := parse(t, "page.md", master)
		next, flagged, err := Roll(c, now, Target{})
		isChanged := flagged || !slices.Equal(next.Page.Source, c.Page.Source)
		if got := IsOvertaken(c, now); err != nil || got != want || got && !isChanged {
			t.Errorf("%q: overtaken %v, changed %v, error %v", master, got, isChanged, err)
		}
	}
}
