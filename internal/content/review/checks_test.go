package review

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/merge"
)

const delivery = "La livraison est offerte au-delà de 50 €."

func TestChecksOfAnEditedCopy(t *testing.T) {
	for _, c := range []struct {
		name, settings string
		edit, want     []string
	}{
		{name: "clean"},
		{"wrong discount", "", []string{"30 %", "20 %"}, []string{"9 block number: 30% is missing, 20 % is new"}},
		{"lowered", "checks: {number: warn}", []string{"30 %", "20 %"}, []string{"9 warn number: 30% is missing, 20 % is new"}},
		{"off", "checks: {number: off}", []string{"30 %", "20 %"}, nil},
		{"raised", "checks: {glossary: block}\nglossary: {terms: {store: {fr: boutique}}}", nil, []string{"15 block glossary: “store” should be “boutique”"}},
		{"master's link", "", []string{"/fr/stores", "/en/stores"}, []string{"15 warn link: /en/stores/ leads to the master's page; this region's is /fr/stores/"}},
		{"price in a property", "", []string{"49.90", "94.90"}, []string{"4 block number: 49.90 is missing, 94.90 is new"}},
		{"price in a shortcode", "", []string{`"30%"`, `"20%"`}, []string{"17 block number: 30% is missing, 20% is new"}},
		{"a tag's own percent sign", "", []string{"{{< banner", "{{% columns 2 %}}\n\n{{< banner"}, nil},
		{"other language claimed", "", []string{"lang: fr", "lang: en"}, []string{"3 warn language: the page says that it is in en, but this region's language is fr"}},
		{"variety claimed", "", []string{"lang: fr", "lang: fr_CA"}, nil},
		{"price left out", "", []string{delivery + "\n\n", ""}, []string{"11 warn number: €50 is missing: the page lacks this part of the master"}},
		{"text left out", "", []string{"Les chemises en lin et les robes légères en font partie.\n\n", ""},
			[]string{"9 warn length: the page lacks this part of the master: “Linen shirts and light dresses are included.”"}},
		{"price rewritten elsewhere", "", []string{delivery + "\n\n", "", "{{< banner", "> Port gratuit dès 80 €\n\n{{< banner"}, []string{
			"11 block number: €50 is missing: the page lacks this part of the master",
			"15 block number: 80 € is new: the master does not have this part"}},
		{"paragraphs merged", "", []string{"partie.\n\n", "partie. "}, nil},
		{"paragraph split", "", []string{"offerte au-delà", "offerte.\n\nCela vaut au-delà"}, nil},
		{"wrong day", "", []string{"dimanche", "samedi"}, []string{"9 warn weekday: Sunday is missing, samedi is new"}},
		{"wrong day, raised", "checks: {weekday: block}", []string{"dimanche", "samedi"}, []string{"9 block weekday: Sunday is missing, samedi is new"}},
		{"limit turned round", "", []string{"au-delà de", "jusqu’à"}, []string{"13 warn qualifier: “over €50” has become “jusqu’à 50 €”"}},
		{"negation, off", "checks: {negation: off}", []string{"en font partie", "n’en font pas partie"}, nil},
		{"one answer to all", "checks: {length: off}", []string{"Cette semaine", "Quota dépassé", "Trouver un magasin", "Quota dépassé", "Les chemises en lin et les robes légères en font partie.", "Quota dépassé"}, []string{
			"7 warn repeated: 3 different sources on this page have this same translation",
			"11 warn repeated: 3 different sources on this page have this same translation",
			"15 warn repeated: 3 different sources on this page have this same translation"}},
		{"local addition", "", []string{delivery, delivery + "\n\nVoir l’article 12 des conditions de vente."}, nil},
		{"local addition in English", "", []string{delivery, delivery + "\n\nSee all of the terms that apply to your order."}, []string{"15 warn language: this is still in English"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			copied, s := edited(t, translated(t), c.edit...), settings(t, c.settings)
			rowsOf(t, copied, nil, s, "fr")
			expect(t, said(Checks(copied, Background{}, s, "fr")), c.want...)
		})
	}
}

func TestTextThatNobodyTranslatedRaisesNoNoise(t *testing.T) {
	const master = "Spend €1,299 or more and get a gift card for all of the family.\n"
	s := settings(t, "glossary: {terms: {gift card: {fr: carte cadeau}}}")
	pending := untranslated(t, master)
	if got := Checks(pending, Background{}, s, "fr"); len(got) != 1 || got[0].Check != "untranslated" || got[0].Level != "block" || got[0].Line != 1 {
		t.Errorf("pending: %q", said(got))
	}
	source := strings.TrimSpace(master)
	pseudo, _ := merge.Translate(pending, toFrench(t), map[string]merge.Answer{source: {XML: "⟦" + source + "⟧", Wording: merge.Pseudo}})
	expect(t, said(Checks(pseudo, Background{}, settings(t, "translator: pseudo\nglossary: {terms: {gift card: {fr: carte cadeau}}}"), "fr")))
	expect(t, said(Checks(pseudo, Background{}, s, "fr")),
		`1 block untranslated: this is pseudo text from a dry run; edit it, or have it translated with "signoff reset"`)
}

func TestABarePriceThatWasCopiedOnlyWarns(t *testing.T) {
	expect(t, said(Checks(untranslated(t, "€1,299\n"), Background{}, settings(t, ""), "fr")),
		"1 warn number: €1,299 is a different amount in this language, where points and commas change places")
}

func TestAnUnalignedPageIsCheckedAsAWhole(t *testing.T) {
	s, c := settings(t, ""), translated(t)
	moved := replaced(t, c.Page, delivery+"\n\n", "", "## Cette", delivery+"\n\n## Cette")
	expect(t, said(Checks(merge.Unaligned(c.Master, moved), Background{}, s, "fr")))

	wrong := merge.Unaligned(c.Master, replaced(t, moved, "50 €", "60 €", "/fr/stores/", "/fr/shops/"))
	rowsOf(t, wrong, nil, s, "fr")
	expect(t, said(Checks(wrong, Background{}, s, "fr")),
		"0 warn link: /fr/stores/ is missing, /fr/shops/ is new",
		"7 block number: €50 is missing, 60 € is new")
}

func TestAPageWithNoMasterIsCheckedForItsLanguage(t *testing.T) {
	c := merge.Unaligned(nil, parse(t, "Moins 30 % sur tout.\n\nDelivery is free on all of your orders.\n"))
	expect(t, said(Checks(c, Background{}, settings(t, ""), "fr")), "3 warn language: this is still in English")
	expect(t, said(Checks(merge.Unaligned(nil, parse(t, sale)), Background{}, settings(t, ""), "")))
}

func BenchmarkChecks(b *testing.B) {
	c, s := translated(b), settings(b, "glossary: {keep: [Wrenmoor], terms: {store: {fr: magasin}}}")
	for b.Loop() {
		Checks(c, Background{}, s, "fr")
	}
}
