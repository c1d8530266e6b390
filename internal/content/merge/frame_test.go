package merge

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
)

func TestAListOfCardsFollowsItsMasterAroundTheCopysOwnChanges(t *testing.T) {
	const (
		head  = "The winter shop is open.\n\n<Cards\n  labels={{ /* shown on top */ size: 2 }}\n  items={[\n"
		boots = "    { title: 'Warm boots', href: '/boots' },\n"
		coats = "    { title: 'Long coats', href: '/coats' },\n"
		hats  = "    { title: 'Wool hats', href: '/hats' },\n"
		belts = "    { title: 'Wide belts', href: '/belts' },\n"
		end   = "  ]}\n/>\n"
	)
	french := strings.NewReplacer("The winter shop is open", "La boutique d'hiver est ouverte", "shown on top", "en haut",
		"'Warm boots'", `"Bottes d'hiver"`, "Long coats", "Manteaux longs", "Wool hats", "Bonnets de laine", "Wide belts", "WIDE BELTS")
	target := Target{Name: "fr.mdx"}
	source := head + boots + coats + hats + end
	adopted := Align(parse(t, "en.mdx", source), parse(t, "fr.mdx", french.Replace(source)), target)
	for name, c := range map[string]struct {
		cards    string
		conflict bool
	}{
		"added last": {cards: boots + coats + hats + belts}, "added between": {cards: boots + belts + coats + hats},
		"removed": {cards: boots + hats}, "reordered": {cards: boots + hats + coats},
		"added where the copy has its own": {cards: belts + boots + coats + hats, conflict: true},
	} {
		t.Run(name, func(t *testing.T) {
			want := head + c.cards + end
			next, _, err := Roll(adopted, parse(t, "en.mdx", want), target)
			next = shout(next, target)
			if c.conflict {
				want = source
			}
			if got := string(next.Page.Source); err != nil || (len(Flags(next)) > 0) != c.conflict || got != french.Replace(want) {
				t.Errorf("%v, %v:\n%s", err, Flags(next), got)
			}
		})
	}
}

func TestABlockThatIsReadAnewIsNotAddedBesideTheCopys(t *testing.T) {
	const source = "The winter shop is open.\n\n<Grid>\n  <LinkCard title=\"Warm boots\" href=\"/boots\" />\n  <LinkCard title=\"Long coats\" href=\"/coats\" />\n</Grid>\n"
	french := strings.NewReplacer("The winter shop is open", "La boutique d'hiver est ouverte", "Warm boots", "Bottes", "Long coats", "Manteaux").Replace(source)
	asCode := func(name, src string) *page.Page {
		p, err := page.Parse(name, []byte(src), page.Options{Components: map[string]generator.Component{"grid": {Body: generator.Code}}})
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	target := Target{Name: "fr.mdx"}
	adopted := Align(asCode("en.mdx", source), asCode("fr.mdx", french), target)
	next, flagged, err := Roll(adopted, parse(t, "en.mdx", strings.Replace(source, "/coats", "/jackets", 1)), target)
	if got := string(next.Page.Source); err != nil || !flagged || got != french {
		t.Errorf("%v, %v:\n%s", err, Flags(next), got)
	}
}

func TestAPropertyThatBothAddedToAnItemIsThereOnce(t *testing.T) {
	const source = "---\nactions:\n  - title: Get started\n    icon: arrow\n  - title: See the shop\n    icon: cart\n---\n\nThe winter shop is open.\n"
	french := strings.NewReplacer("Get started", "Commencer", "See the shop", "Voir la boutique", "The winter shop is open", "La boutique d'hiver est ouverte")
	updated, target := strings.Replace(source, "cart\n", "cart\n    variant: minimal\n", 1), Target{Name: "fr.md"}
	for own, flags := range map[string]int{"minimal": 0, "primary": 1} {
		want := strings.Replace(french.Replace(updated), "minimal", own, 1)
		next, _, err := Roll(Align(parse(t, "en.md", source), parse(t, "fr.md", want), target), parse(t, "en.md", updated), target)
		if err != nil || next.Lineage.Outdated || len(Flags(next)) != flags || string(next.Page.Source) != want {
			t.Errorf("%v, %v:\n%s", err, Flags(next), next.Page.Source)
		}
	}
}
