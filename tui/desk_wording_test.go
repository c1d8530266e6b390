package tui

import (
	"context"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
)

// memoryWording is a memoryDesk's part for [desk.Wording].
type memoryWording struct {
	found        []desk.Found
	reworded     []desk.Reworded
	hints        desk.Hints
	replacements []desk.Replacement
}

func (d *memoryDesk) Find(ctx context.Context, _ desk.FindQuery) ([]desk.Found, error) {
	return answer(ctx, d, "Find", func() []desk.Found { return d.found })
}

func (d *memoryDesk) Hints(ctx context.Context, _ desk.HintQuery) (desk.Hints, error) {
	return answer(ctx, d, "Hints", func() desk.Hints { return d.hints })
}

func (d *memoryDesk) Replace(ctx context.Context, r desk.Replacement) ([]desk.Reworded, error) {
	return answer(ctx, d, "Replace", func() []desk.Reworded {
		d.replacements = append(d.replacements, r)
		return filter(d.reworded, func(p desk.Reworded) bool { return r.DryRun || r.Previewed[p.Page] != "" })
	})
}

const (
	cartSource, cartWording  = "Add it to your cart. Returns are free.", "Ajoutez-le à votre chariot. Les retours sont libres."
	alt1, alt3               = "\x1b1", "\x1b3"
	toFind, onPage, inRegion = "\x06", "\x10", "\x12"
)

func wordingDesk() *memoryDesk {
	d := newDesk(page("cart", "Votre commande", checked(row(desk.Paragraph, cartSource, cartWording), "glossary", desk.Warn, "“cart” should be “panier”")))
	d.hints = desk.Hints{
		Matches: []desk.Match{
			{Percent: 100, By: "approved before", Wording: words("Les retours sont gratuits."), Editable: "Ajoutez-le à votre chariot. Les retours sont gratuits."},
			{
				Percent: 80, By: "approved before", Wording: words("Mettez-les dans votre panier."), Editable: "Mettez-les dans votre panier. Les retours sont libres.",
				Source: worddiff.Text(words("Add them to your cart."), words("Add it to your cart.")),
			},
		},
		Terms: []desk.Term{{Source: "cart", Target: "panier", Missing: true, Suspects: []string{"chariot", "votre", "retours"}}},
	}
	for i, title := range []string{"Votre commande", "Livraison", "Aide"} {
		path := "/content/fr/page" + itoa(i) + ".md"
		d.found = append(d.found, desk.Found{Page: path, Title: title, Region: "fr", Line: 7, Source: cartSource, Text: cartWording})
		diff := worddiff.Text(words(cartWording), words("Ajoutez-le à votre panier. Les retours sont libres."))
		d.reworded = append(d.reworded, desk.Reworded{Page: path, Title: title, Revision: "r" + itoa(i), Status: desk.Live, Changes: []desk.Rewording{{Line: 7, Diff: diff}}})
	}
	d.reworded[2].Skipped = "somebody is editing it; try again when they have finished"
	return d
}

var toPreview = []string{toFind, "chariot", enter, enter, "R", enter, "panier", enter}

func TestAReplacementChangesOnlyThePagesThatStayInItsPreview(t *testing.T) {
	d := wordingDesk()
	use(t, d, func(term *terminal) {
		term.press(toPreview...)
		term.press(" ", enter)
		term.shows("Reword 1 page?")
		d.delay["Replace"] = time.Second
		term.press("y")
		term.wait(time.Second / 2)
		d.change(func() { d.supersede("1", "Ajoutez-le à votre panier.") })
		term.wait(2 * time.Second)
		term.shows("Reworded 1 page, which goes to review.")
		if r := nth(d.replacements, 1); r.Old != "chariot" || r.New != "panier" || r.Region != "fr" || len(r.Previewed) != 1 || r.Previewed["/content/fr/page1.md"] != "r1" {
			term.Errorf("the replacements are %+v", d.replacements)
		}
	})
}

func TestAHintIsTakenWithAKeyAndLosesNothingThatWasTyped(t *testing.T) {
	for _, c := range []struct {
		keys []string
		want string
	}{
		{[]string{alt1}, "Ajoutez-le à votre chariot. Les retours sont gratuits."},
		{[]string{"\x01", "Oui ! ", alt1}, "Oui ! Ajoutez-le à votre chariot. Les retours sont gratuits."},
		{[]string{"\x15", "Autre chose", alt1, alt1}, "Autre chose"},
		{[]string{"\x15", "Votre", alt3}, "Votre panier"},
	} {
		d := wordingDesk()
		use(t, d, func(term *terminal) {
			term.press(enter, "e")
			term.wait(time.Second)
			term.press(append(c.keys, enter)...)
			if got := nth(d.edits, 0).Text; got != c.want {
				term.Errorf("%q saves %q, want %q", c.keys, got, c.want)
			}
		})
	}
}

func TestAGlossaryFindingIsAppliedHereOnThePageOrInTheRegion(t *testing.T) {
	for _, c := range []struct {
		keys    []string
		segment int
		old     string
	}{{[]string{enter}, 2, "chariot"}, {[]string{down, onPage}, desk.NoSegment, "votre"}} {
		d := wordingDesk()
		use(t, d, func(term *terminal) {
			term.press("I")
			term.wait(time.Second)
			term.press(c.keys...)
			if e := nth(d.edits, 0); e.Kind != desk.ApplyTerm || e.Term != "cart" || e.Segment != c.segment || e.Text != c.old {
				term.Errorf("%q makes %+v", c.keys, d.edits)
			}
		})
	}
	d := wordingDesk()
	use(t, d, func(term *terminal) {
		term.press("I", inRegion)
		term.shows("Replace “chariot” with “panier” in fr")
		if r := nth(d.replacements, 0); r.Term != "cart" || !r.DryRun {
			term.Errorf("the replacements are %+v", d.replacements)
		}
	})
}

func TestTheApproverIsToldHowFarTheirFixWentAndOfferedTheRest(t *testing.T) {
	d := wordingDesk()
	d.results = map[desk.ItemID]desk.Outcome{"1": {Item: "1", Page: "/content/fr/cart.md", Status: desk.Live, Spread: desk.Spread{Reached: 99, Offered: 3}}}
	use(t, d, func(term *terminal) {
		term.press("a")
		term.wait(holdTime + time.Second)
		term.shows("99 other open pages", "3 more pages")
		term.press("U")
		term.shows("Use the wording of /content/fr/cart.md")
	})
}
