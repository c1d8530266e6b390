package check

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

func named(found []desk.Check) []string {
	return lists.Map(found, func(c desk.Check) string { return fmt.Sprintf("%s %s: %s", c.Level, c.Check, c.Message) })
}

func TestRules(t *testing.T) {
	data, err := os.ReadFile("testdata/rules.txt")
	if err != nil {
		t.Fatal(err)
	}
	for n, line := range strings.Split(string(data), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		f := strings.Split(line, " | ")
		if got := named(checker(f[0], Rules{}).Segment(Text{Prose: f[1]}, Text{Prose: f[2]})); !slices.Equal(got, f[3:]) {
			t.Errorf("rules.txt:%d: %s\n got %q", n+1, line, got)
		}
	}
}

func TestAPromoCodeInMarkup(t *testing.T) {
	read := func(markdown string) Text {
		p, err := page.Parse("a.md", []byte(markdown), page.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return TextOf(p.Segments[0].Text)
	}
	const changed = "block: the promo code SPRING has become FRUEHLING"
	for _, c := range [][3]string{
		{"Use code **SPRING** at checkout.", "Nutzen Sie den Code **FRUEHLING** an der Kasse.", changed},
		{"Use code `SPRING` at checkout.", "Nutzen Sie den Code `FRUEHLING` an der Kasse.", changed},
		{"Use code `SPRING` at checkout.", "Nutzen Sie den Code **SPRING** an der Kasse."},
		{"The code reads `HOME` first.", "Der Code liest zuerst `HEIM`."},
	} {
		if got := said(checker("de", Rules{}).Codes(read(c[0]), read(c[1]))); got != c[2] {
			t.Errorf("%q → %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestPromoSettings(t *testing.T) {
	for _, c := range [][3]string{
		{"promo_code: SAVE20", "promo_code: SPAREN20", "block: the promo code SAVE20 has become SPAREN20"},
		{`{{< banner code="FREESHIP" >}}`, `{{< banner >}}`, "block: the promo code FREESHIP is missing"},
		{`{{< banner coupon="SAVE20" size="1" >}}`, `{{< banner size="2" coupon='SAVE20' >}}`},
		{"language_code: EN-GB", "language_code: DE-DE"},
		{"promo: SALE.png", "promo: SOLDES.png"},
	} {
		if got := said(PromoSettings(c[0], c[1])); got != c[2] {
			t.Errorf("%q → %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestNamesThatTheGlossaryKeepsAreNotUntranslated(t *testing.T) {
	try(t, Rules{Keep: []string{"Shop and Save", "No Limits"}, Terms: map[string]string{"gift shop": "Gift Shop"}}, (*Checker).Segment, []row{
		{"de", "Shop and Save", "Shop and Save"},
		{"de", "Gift shop", "Gift Shop"},
		{"de", "Try No Limits.", "Testen Sie No Limits."},
		{"de", "Shop and save", "Shop and save", "warn: this is still in English"},
	})
}

func TestTogether(t *testing.T) {
	const repeated = "warn repeated: 3 different sources on this page have this same translation"
	for name, rows := range map[string][][3]string{
		"one answer":     {{"Summer sale", "Quota exceeded", repeated}, {"Find a store near you", "Quota exceeded", repeated}, {"Delivery is free today", "Quota exceeded.", repeated}},
		"synonyms":       {{"Cart", "Panier"}, {"Bag", "Panier"}, {"Basket", "Panier"}},
		"near sources":   {{"Add this item to your shopping bag", "Ajouter au panier"}, {"Add this item to your shopping cart", "Ajouter au panier"}},
		"two wordings":   {{"Find a store near you", "Trouver un magasin"}, {"Find a store near you", "Chercher une boutique", "warn consistency: line 1 has the same source, and says “Trouver un magasin”"}},
		"only in commas": {{"Find a store near you", "Trouver un magasin"}, {"Find a store near you.", "trouver un magasin !"}},
		"with a gloss":   {{"Find a store near you", "Trouver un magasin (store)"}, {"Find a store near you", "Trouver un magasin"}},
		"verb and noun":  {{"Order", "Commander"}, {"Order", "Commande"}},
	} {
		var all []Translation
		for i, row := range rows {
			all = append(all, Translation{row[0], row[1], i + 1})
		}
		found := checker("fr", Rules{}).Together(all)
		for i, row := range rows {
			if got := strings.Join(named(found[i]), "; "); got != row[2] {
				t.Errorf("%s, row %d: got %q, want %q", name, i, got, row[2])
			}
		}
	}
}

// A text must never differ from itself, in any language, however it is cut.
func TestATextAgreesWithItself(t *testing.T) {
	for _, p := range readPairs(t, "testdata/fresh.tsv") {
		c, runes := checker(p.languages+">"+p.languages, Rules{}), []rune(p.target)
		for cut := 0; cut < len(runes); cut += 7 {
			for _, text := range []Text{{Prose: string(runes[cut:])}, {Prose: string(runes[:cut])}} {
				found := slices.DeleteFunc(c.Segment(text, text), func(c desk.Check) bool { return c.Check == Language })
				if len(found) > 0 {
					t.Errorf("%s: %q: %s", p.languages, text.Prose, said(found))
				}
			}
		}
	}
}

// An unaligned page is checked as one text.
func BenchmarkLongText(b *testing.B) {
	c := checker("fr", Rules{})
	source := Text{Prose: strings.Repeat("Up to half of 20 boots are not 30% off until Sunday, with code SAVE30. ", 2000)}
	target := Text{Prose: strings.Repeat("La moitié des 20 bottes sont à -35 % jusqu’à samedi, avec le code PROMO30. ", 2000)}
	for b.Loop() {
		c.Segment(source, target)
	}
}
