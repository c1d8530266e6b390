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

func TestJoiningAParentFlagsUntranslatedTextThatPeopleHadWorkedOn(t *testing.T) {
	master := parse(t, "a.md", "Warm boots.\n\nOnly this week.\n")
	target := Target{Name: "b.md", Language: "fr"}
	parent := newCopy(master, parse(t, "p.md", "Bottes chaudes.\n"), Lineage{Segments: []Origin{{From: 0, Wording: Person}}})
	for _, c := range []struct {
		previous Version
		stays    bool
	}{
		{Version{Wording: Machine}, false},
		{Version{Wording: Memory, Shares: []Share{{Wording: Agency}}}, false},
		{Version{Wording: Person}, true},
		{Version{Wording: Adopted}, true},
		{Version{Wording: Machine, Shares: []Share{{Wording: Person}}}, true},
		{Version{Wording: Machine, Shares: []Share{{Wording: Adopted}}}, true},
		{Version{Wording: Machine, Shares: []Share{{Wording: Inherited}}}, true},
		{Version{Wording: Machine, Swaps: []Swap{{Old: "semaine", New: "quinzaine"}}}, true},
	} {
		own := newCopy(master, master, Lineage{Segments: []Origin{{From: 0, Wording: Pending}, {From: 1, Wording: Pending, Previous: &c.previous}}})
		got := Lower(own, parent.Page, parent, target)
		if stays := len(got.Lineage.Segments) == 2 && got.Lineage.Segments[1].flagged(); stays != c.stays {
			t.Errorf("with %+v before it, the copy is %q", c.previous, got.Page.Source)
		}
	}
}
