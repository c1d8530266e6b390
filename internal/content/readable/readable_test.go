package readable

import (
	"slices"
	"testing"

	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
)

func address(a string) desk.Text { return desk.Text{{Text: a, URL: true}} }

func TestOnlyASettledAddressIsFolded(t *testing.T) {
	const en, fr, other = "https://example.com/en/help/tents/pitching?from=sale", "https://example.com/fr/help/tents/pitching?from=sale", "https://example.com/fr/hilfe/tents/pitching?from=sale"
	page := &desk.Review{Master: "/en/a.md", SourceLanguage: "en", Item: desk.Item{Language: "fr"}}
	changed := desk.Row{Source: address(en), Target: address(fr), TargetDiff: worddiff.Text(address(other), address(fr))}
	for name, c := range map[string]struct {
		row  desk.Row
		view Options
		want string
	}{
		"the master's":       {desk.Row{Source: address(en), Target: address(fr)}, Options{}, "example.com/…/pitching"},
		"asked for":          {desk.Row{Source: address(en), Target: address(fr)}, Options{Addresses: true}, fr},
		"not the master's":   {desk.Row{Source: address(en), Target: address(other)}, Options{}, other},
		"the region's own":   {desk.Row{Target: address(fr)}, Options{}, fr},
		"checked":            {desk.Row{Source: address(en), Target: address(fr), Checks: []desk.Check{{Check: "link"}}}, Options{}, fr},
		"changed":            {changed, Options{}, fr},
		"changed, and clean": {changed, Options{Clean: true}, fr},
	} {
		if _, target := c.view.Sides(page, &c.row); target[len(target)-1].Text != c.want {
			t.Errorf("%s: got %v", name, target)
		}
	}
}

func TestAFoldedAddressKeepsItsHost(t *testing.T) {
	for long, want := range map[string]string{
		"https://example.com.shop.another-host.example/a/b": "example.com.shop.another-host.example/…",
		"https://example.com/short/path/":                   "example.com/short/path",
		"/fr/reference/configuration/#sidebar":              "…/#sidebar",
		"/go/somewhere?to=https://example.com/a":            "…/somewhere",
	} {
		if got := shorten(long); got != want {
			t.Errorf("%s: got %s, want %s", long, got, want)
		}
	}
}

func TestOnlyAHeavyChangeIsSplit(t *testing.T) {
	const was = "These boots keep your feet warm in any cold, from €69."
	for now, heavy := range map[string]bool{
		"These boots keep your feet warm in any cold, from €59.":      false,
		was + " They are made to last, and we mend them for nothing.": false,
		"Our boots keep the feet dry in any weather, from €69.":       true,
		"Nothing of it is left.":                                      true,
	} {
		before, after := SplitHeavy(worddiff.Text(desk.Text{{Text: was}}, desk.Text{{Text: now}}))
		if heavy && (before.String() != was || after.String() != now) || !heavy && before != nil {
			t.Errorf("%s: got %q above %q", now, before, after)
		}
	}
}

func TestFit(t *testing.T) {
	columns := []Column{{Widest: 4, Word: 4}, {Widest: 60, Word: 8}, {Widest: 30, Word: 14}}
	for room, want := range map[int][]int{200: {4, 60, 30}, 61: {4, 35, 22}, 28: {4, 10, 14}, 27: nil} {
		if got := Fit(columns, room, Tight); !slices.Equal(got, want) {
			t.Errorf("in %d: got %v, want %v", room, got, want)
		}
	}
}

func TestTheReadersViewHidesNoCheckAndNoChange(t *testing.T) {
	rows := AsRead([]desk.Row{{Line: 1, Unseen: true}, {Line: 2, Unseen: true, Changed: true}, {Checks: []desk.Check{{}}}, {}})
	for i, want := range []bool{true, false, false, true} {
		if rows[i].Unseen != want {
			t.Errorf("row %d is unseen: %v", i, rows[i].Unseen)
		}
	}
}
