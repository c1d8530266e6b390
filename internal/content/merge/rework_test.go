package merge

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
)

const (
	reworkMaster = "The sale ends on Sunday. Delivery is free for everyone.\n\nSee **our** boots.\n"
	reworkFrench = "Les soldes finissent dimanche. La livraison est offerte à tous.\n\nVoir **nos** bottes.\n"
)

var reworkTarget = Target{Name: "fr/a.md", Language: "fr"}

func deliveredCopy(t *testing.T) Copy {
	t.Helper()
	master, err := page.Parse("en/a.md", []byte(reworkMaster), page.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c, err := New(master, reworkTarget)
	if err != nil {
		t.Fatal(err)
	}
	c, _ = Translate(c, reworkTarget, map[string]Answer{
		"The sale ends on Sunday. Delivery is free for everyone.": {"Les soldes finissent dimanche. La livraison est offerte à tous.", Agency, "lingua"},
		`See <g id="1">our</g> boots.`:                            {`Voir <g id="1">nos</g> bottes.`, Agency, "lingua"},
	})
	return c
}

func TestReopeningNeverAsksForAPersonsWords(t *testing.T) {
	for typed, want := range map[string][]string{
		"": {"The sale ends on Sunday. Delivery is free for everyone."},
		"Les soldes se terminent dimanche. La livraison est offerte à tous.":    {"Delivery is free for everyone."},
		"Les soldes se terminent dimanche, et la livraison est offerte à tous.": nil,
	} {
		c := deliveredCopy(t)
		if typed != "" {
			c, _ = Retype(c, 0, typed, "anne")
		}
		next, reopened := Reopen(c, func(s Supplied) bool { return s.Segment == 0 })
		if got := Sources(next); !slices.Equal(got, want) || reopened != (want != nil) || next.Page != c.Page || len(Sources(c)) > 0 {
			t.Errorf("after %q it asks for %q", typed, got)
		}
	}
}

func TestACorrectionReplacesOnlyItsOwnWording(t *testing.T) {
	corrections := map[string]string{
		"The sale ends on Sunday.": "Les soldes prennent fin dimanche.", "Delivery is free for everyone.": "Le port est offert à tous.",
		`See <g id="1">our</g> boots.`: "Voyez nos bottes.",
	}
	correct := func(s Supplied) (Answer, bool) {
		return Answer{corrections[s.Source], Agency, "lingua"}, corrections[s.Source] != ""
	}
	next, written, damaged := Resupply(deliveredCopy(t), reworkTarget, correct)
	want := strings.NewReplacer("finissent", "prennent fin", "La livraison est offerte", "Le port est offert").Replace(reworkFrench)
	if string(next.Page.Source) != want || len(written) != 2 || len(damaged) != 1 || len(Flags(next)) > 0 {
		t.Errorf("got %q, with %q written and %q damaged", next.Page.Source, written, damaged)
	}
	edited, _ := Retype(deliveredCopy(t), 0, "Les soldes se terminent dimanche. La livraison est offerte à tous.", "anne")
	if next, _, _ = Resupply(edited, reworkTarget, correct); next.Page.Raw(0) != "Les soldes se terminent dimanche. Le port est offert à tous." {
		t.Errorf("after an edit, got %q", next.Page.Raw(0))
	}
}
