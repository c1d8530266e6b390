package review

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
)

func changed(r desk.Row) bool { return r.Changed }

func TestRowsHoldTheWholeFile(t *testing.T) {
	c := edited(t, translated(t), "price: 49.90\n", "tax: included\n", "## Cette semaine\n\n", "", "- [", "Mentions légales.\n\n- [")
	rows := rowsOf(t, c, nil, settings(t, ""), "fr")
	expect(t, told(rows, nil),
		"2 field title Summer sale | Soldes d’été",
		"3 property lang en | fr",
		"0 property price 49.90 |",
		"4 property tax | included",
		"0 heading This week |",
		"7 paragraph Save 30% on all summer clothing until Sunday. | Économisez 30 % sur la mode d’été jusqu’à dimanche.",
		"9 paragraph Linen shirts and light dresses are included. | Les chemises en lin et les robes légères en font partie.",
		"11 paragraph Delivery is free on orders over €50. | La livraison est offerte au-delà de 50 €.",
		"13 paragraph | Mentions légales.",
		"15 item Find a store (/en/stores/) | Trouver un magasin (/fr/stores/)",
		`17 verbatim {{< banner offer="30%" >}} | {{< banner offer="30%" >}}`)
	if r := rows[5]; r.Origin != desk.FromMemory || r.By != "model-written" || r.CanKeep || !r.Target[1].Bold ||
		r.Editable != "Économisez **30 %** sur la mode d’été jusqu’à dimanche." {
		t.Errorf("translated: %+v", r)
	}
	if r := rows[8]; r.Origin != desk.FromPerson || r.By != "fr2" {
		t.Errorf("local: %+v", r)
	}
	if r := rows[4]; r.Depth != 2 || r.Origin != "" || r.Segment != desk.NoSegment {
		t.Errorf("lacking: %+v", r)
	}
}

func TestOnlyWhatChangedSinceTheApprovalIsMarked(t *testing.T) {
	approved := translated(t)
	for name, c := range map[string]struct {
		copy merge.Copy
		want []string
	}{
		"nothing":   {approved, nil},
		"rewrapped": {edited(t, approved, "mode d’été", "mode\nd’été"), nil},
		"line ends": {merge.Saved(parse(t, "\ufeff"+strings.ReplaceAll(string(approved.Page.Source), "\n", "\r\n")), "fr2", []merge.Copy{approved}), nil},
		"retranslated": {rolled(t, approved, "**30%", "**40%"), []string{
			"9 paragraph Save [-30-]{+40+}% on all summer clothing until Sunday. | Économisez [-30-]{+40+} % sur la mode d’été jusqu’à dimanche."}},
		"link": {rolled(t, approved, "/en/stores/", "/en/shops/"), []string{
			"15 item Find a store[- (/en/stores/)-]{+ (/en/shops/)+} | Trouver un magasin[- (/fr/stores/)-]{+ (/fr/shops/)+}"}},
		"property and code": {edited(t, approved, "lang: fr", "lang: fr-FR", "banner", "poster"), []string{
			"3 property lang en | fr{+-FR+}", `17 verbatim {{< banner offer="30%" >}} | {{< [-banner-]{+poster+} offer="30%" >}}`}},
		"heading level": {edited(t, approved, "## ", "### "), []string{"7 heading This week | Cette semaine"}},
		"added":         {rolled(t, approved, "Linen", "Hurry.\n\nLinen"), []string{"11 paragraph {+Hurry.+} | {+Hurry.+}"}},
		"removed from the master": {rolled(t, approved, "Delivery is free on orders over €50.\n\n", ""), []string{
			"0 paragraph [-Delivery is free on orders over €50.-] | [-" + delivery + "-]"}},
		"removed from the copy": {edited(t, approved, delivery+"\n\n", ""), []string{
			"0 paragraph Delivery is free on orders over €50. | [-" + delivery + "-]"}},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, told(rowsOf(t, c.copy, &approved, settings(t, ""), "fr"), changed), c.want...)
		})
	}
}

func TestARemovedRowStandsWhereItWas(t *testing.T) {
	approved := translated(t)
	rows := rowsOf(t, rolled(t, approved, "Linen shirts and light dresses are included.\n\n", ""), &approved, settings(t, ""), "fr")
	if i := slices.IndexFunc(rows, changed); i != 5 {
		t.Errorf("at %d of\n%s", i, strings.Join(told(rows, nil), "\n"))
	}
}

func TestARetranslatedRowOffersItsPreviousWording(t *testing.T) {
	r := rowsOf(t, rolled(t, translated(t), "**30%", "**40%"), nil, settings(t, ""), "fr")[4]
	if !strings.Contains(r.Previous.String(), "30 %") || r.CanKeep || r.SourceDiff != nil {
		t.Errorf("%+v", r)
	}
}

func TestAConflictShowsBothSourcesAndAProposal(t *testing.T) {
	s, own := settings(t, ""), edited(t, translated(t), "Économisez", "Gagnez")
	c := rolled(t, own, "**30%", "**40%")
	r := rowsOf(t, c, nil, s, "fr")[4]
	if marked(r.SourceDiff) != "Save [-30-]{+40+}% on all summer clothing until Sunday." || !r.CanKeep ||
		!strings.HasPrefix(r.Proposal.String(), "Économisez 40 %") || r.Checks[0].Check != "conflict" {
		t.Errorf("%+v", r)
	}
	kept, err := merge.Keep(c, r.Segment, "fr1")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, said(Checks(kept, Background{}, s, "fr")), "9 block number: 40% is missing, 30 % is new")

	gone := rolled(t, own, "Save **30%** on all summer clothing until Sunday.\n\n", "")
	rows := rowsOf(t, gone, &own, s, "fr")
	expect(t, told(rows, changed), "9 paragraph [-Save -][-30%-][- on all summer clothing until Sunday.-] | Gagnez 30 % sur la mode d’été jusqu’à dimanche.")
	if r := rows[4]; !r.CanKeep || len(r.Proposal) == 0 || without(r.Proposal, desk.Removed) != "" {
		t.Errorf("%+v", r)
	}
}

func TestAnOutdatedPageShowsItsMastersDiff(t *testing.T) {
	s, c := settings(t, ""), translated(t)
	adopted := merge.Unaligned(c.Master, c.Page)
	c = rolled(t, adopted, "light dresses", "sandals", "## This week\n\n", "")
	for _, approved := range []*merge.Copy{nil, &adopted} {
		rows := rowsOf(t, c, approved, s, "fr")
		expect(t, told(rows, func(r desk.Row) bool { return r.SourceDiff != nil }),
			"7 heading [-This week-] | Cette semaine",
			"11 paragraph Linen shirts and [-light dresses-]{+sandals+} are included. | Les chemises en lin et les robes légères en font partie.")
		r := rows[0]
		if r.Segment != desk.NoSegment || !r.CanKeep || r.Checks[0].Check != "outdated" || r.Checks[0].Line != 0 {
			t.Fatalf("%+v", r)
		}
		kept, err := merge.Keep(c, r.Segment, "fr1")
		if err != nil || len(Checks(kept, Background{}, s, "fr")) > 0 {
			t.Errorf("after keeping: %q, %v", said(Checks(kept, Background{}, s, "fr")), err)
		}
	}
}

func TestAChangeThatNoSegmentTookIsOnTheFirstRow(t *testing.T) {
	c := rolled(t, edited(t, translated(t), "banner", "poster"), "banner", "flag")
	r := rowsOf(t, c, nil, settings(t, ""), "fr")[0]
	if !r.CanKeep || r.Checks[0].Check != "conflict" || !strings.Contains(marked(r.SourceDiff), "[-banner-]{+flag+}") {
		t.Errorf("%+v", r)
	}
}

func TestAPageWithNoMaster(t *testing.T) {
	approved := merge.Unaligned(nil, parse(t, "# Mentions\n\nUn texte.\n\nUn autre.\n"))
	c := edited(t, approved, "Un texte.", "Un bon texte.", "\nUn autre.\n", "")
	expect(t, told(rowsOf(t, c, &approved, settings(t, ""), "fr"), nil),
		"1 heading | Mentions", "3 paragraph | Un {+bon +}texte.", "0 paragraph | [-Un autre.-]")
	if rows := Rows(merge.Unaligned(nil, parse(t, "")), Background{}, nil, settings(t, ""), "fr"); rows == nil || len(rows) > 0 {
		t.Errorf("an empty page has %#v", rows)
	}
}
