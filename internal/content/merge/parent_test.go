package merge

import "testing"

func TestJoiningAParentDropsOnlyTheUntranslatedTextThatItLacks(t *testing.T) {
	master := parse(t, "a.md", "Warm boots.\n\nOnly this week.\n\nFree returns.\n")
	target := Target{Name: "b.md", Language: "fr"}
	untranslated, err := New(master, target)
	if err != nil {
		t.Fatal(err)
	}
	parent := newCopy(master, parse(t, "p.md", "Bottes chaudes.\n\nRetours gratuits.\n"), Lineage{Segments: []Origin{{From: 0, Wording: Person}, {From: 2, Wording: Person}}})
	reworded, err := Retype(untranslated, 1, "Cette semaine.", "be1")
	if err != nil {
		t.Fatal(err)
	}
	for want, own := range map[string]Copy{
		"Warm boots.\n\nFree returns.\n":                   untranslated,
		"Warm boots.\n\nCette semaine.\n\nFree returns.\n": reworded,
	} {
		got := Lower(own, parent.Page, parent, target)
		if last := got.Lineage.Segments[len(got.Lineage.Segments)-1]; string(got.Page.Source) != want || last.From != 1 {
			t.Errorf("got %q, whose last paragraph is from %d; want %q, from 1", got.Page.Source, last.From, want)
		}
	}
}
