package local_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/text/lists"
)

// machine has a translator that is no pseudo one, and words its few phrases badly.
var machine = strings.NewReplacer("translator: pseudo", "translator: mt", "pseudo: {type: pseudo}", "mt: {type: command, command: [sh, mt.sh]}").Replace(settings) +
	"checks: {language: off, untranslated: off}\n"

const (
	machineWords = `sed -E 's/Returns are free for a month/Les retours sont libres pendant un mois/g; s/Fill your cart/Remplissez votre chariot/g; s/your cart/votre chariot/g; s/Book now/Livre maintenant/g; s/We ship/Nous livrons/g'`
	returns      = "Returns are free for a month."
	wrong, right = "Les retours sont libres pendant un mois.", "Les retours sont gratuits pendant un mois."
)

// newShop returns a site on which n French pages are in review. Their masters have body, with their number for any №.
func newShop(t *testing.T, n int, body string) fixture {
	f := openFixture(t, sitetest.New(t, machine))
	f.Write("mt.sh", machineWords)
	for i := range n {
		f.addMaster(i, body)
	}
	f.sync()
	return f
}

func (f fixture) addMaster(i int, body string) {
	f.Write(fmt.Sprintf("content/en/p%d.md", i), fmt.Sprintf("---\ntitle: Offer %d\nregions: [fr]\n---\n\n%s\n", i, strings.ReplaceAll(body, "№", fmt.Sprint(i))))
}

func fr(i int) string { return fmt.Sprintf("content/fr/p%d.md", i) }

func (f fixture) row(page, text string) (desk.Item, desk.Row) {
	f.Helper()
	review := must(f.local("fr1").Review(f.Context(), desk.Ref(page)))
	for _, row := range review.Rows {
		if strings.Contains(row.Editable, text) {
			return review.Item, row
		}
	}
	f.Fatalf("%s lacks %q:\n%s", page, text, f.Read(page))
	return desk.Item{}, desk.Row{}
}

func (f fixture) retype(page, old, typed string) {
	f.Helper()
	it, row := f.row(page, old)
	must(f.local("fr1").Edit(f.Context(), desk.Edit{Item: it.ID, Kind: desk.EditSegment, Segment: row.Segment, Text: strings.Replace(row.Editable, old, typed, 1)}))
}

func (f fixture) accept(page string) desk.Outcome {
	f.Helper()
	out := f.decide("fr1", string(f.item(page).ID), desk.Decision{Route: desk.RouteApprove})
	if out.Refusal != "" || out.Fault {
		f.Fatalf("approve %s: %s", page, out.Message)
	}
	return out
}

func (f fixture) has(file string, texts ...string) {
	f.Helper()
	for _, text := range texts {
		if !strings.Contains(f.Read(file), text) {
			f.Errorf("%s lacks %q:\n%s", file, text, f.Read(file))
		}
	}
}

func (f fixture) notices(kind desk.NoticeKind) []desk.Notice {
	return lists.Filter(must(f.local("fr1").Notices(f.Context(), desk.NoticeQuery{})), func(n desk.Notice) bool { return n.Kind == kind })
}

func TestACorrectionMadeOnceReachesAll100Pages(t *testing.T) {
	t.Parallel()
	f := newShop(t, 100, "We ship [boots №](https://example.com/№) daily. "+returns)
	f.retype(fr(0), wrong, right)
	held := f.decide("fr1", string(f.item(fr(0)).ID), desk.Decision{Route: desk.RouteApprove, Hold: time.Hour})
	f.sync()
	f.has(fr(1), wrong)

	out := must(f.local("fr1").Confirm(f.Context(), []desk.ItemID{held.Item}))[0]
	if out.Spread != (desk.Spread{Reached: 99}) || len(f.notices(desk.NoticeFix)) != 1 {
		t.Fatalf("the outcome is %+v, and the notices %+v", out, f.notices(desk.NoticeFix))
	}
	var refs []desk.Ref
	for i := 1; i < 100; i++ {
		f.has(fr(i), fmt.Sprintf("Nous livrons [boots %d](https://example.com/%[1]d) daily. %s\n", i, right))
		if live := f.Read("published/" + fr(i)); live != "" {
			t.Fatalf("live with no review: %s", live)
		}
		refs = append(refs, desk.Ref(f.item(fr(i)).ID))
	}
	must(f.local("fr1").Decide(f.Context(), desk.Decision{Items: refs, Route: desk.RouteApprove}))
	for i := range 100 {
		f.has("published/"+fr(i), right)
	}
}

func TestAFixSparesPeoplesWorkAndOffersTheRest(t *testing.T) {
	t.Parallel()
	const origin, open, live, own, edited, held, saved, label = 0, 1, 2, 3, 4, 5, 6, 7
	f := newShop(t, 7, returns)
	f.Replace("content/en/p0.md", returns, returns+"\n\nBook now")
	f.addMaster(label, "Book now")
	f.sync()
	f.accept(fr(live))
	f.retype(fr(own), "libres", "offerts")
	undo := f.decide("fr1", string(f.item(fr(held)).ID), desk.Decision{Route: desk.RouteApprove, Hold: time.Hour})
	f.retype(fr(origin), wrong, right)
	f.retype(fr(origin), "Livre maintenant", "Réservez")
	f.Replace(fr(saved), "libres", "sans frais") // which nobody has synced
	must(f.local("fr2").Attend(f.Context(), desk.Attendance{Screen: "s", Page: fr(edited), Editing: true}))

	if out := f.accept(fr(origin)); out.Spread != (desk.Spread{Reached: 1, Offered: 2}) {
		t.Errorf("the fix went %+v", out.Spread)
	}
	for page, want := range map[int]string{open: right, live: wrong, own: "offerts", edited: wrong, held: wrong, saved: "sans frais", label: "Livre maintenant"} {
		f.has(fr(page), want)
	}
	if out := must(f.local("fr1").Undo(f.Context(), []desk.ItemID{undo.Item}))[0]; out.Refusal != "" {
		t.Errorf("the fix took away an undo: %s", out.Message)
	}
	must(f.local("fr2").Attend(f.Context(), desk.Attendance{Screen: "s"}))

	// A page that is approved with the old wording does not teach it again.
	f.accept(fr(held))
	f.addMaster(8, returns)
	f.sync()
	f.has(fr(8), right)

	f.Must("spread", fr(origin), "--yes", "--except", fr(held), "--as", "fr1")
	for page, want := range map[int]string{live: right, own: "offerts", edited: right, held: wrong, saved: "sans frais", label: "Réservez"} {
		f.has(fr(page), want)
	}
	f.has("published/"+fr(live), wrong)
	f.accept(fr(live))
	f.has("published/"+fr(live), right)
}

func TestReplaceTouchesOnlyWordsAndOutlivesRollouts(t *testing.T) {
	t.Parallel()
	const kept = "\n\n`chariot` <a class=\"chariot\" href=\"/chariot\">x</a> https://x.fr/chariot chariots.\n\n```\nchariot\n```"
	f := newShop(t, 3, "## Fill your cart\n\nWe ship [your cart](https://x.fr/chariot) on day №. We ship on Monday."+kept)
	for i := range 3 {
		f.accept(fr(i))
	}
	before := f.Read(fr(0))
	if found := sitetest.JSON[[]desk.Found](f.Site, "find", "VOTRE chariot", "--region", "fr"); len(found) != 6 || found[0].Line == 0 || found[0].Source != "Fill your cart" {
		t.Errorf("found %+v", found)
	}
	args := []string{"replace", "chariot", "panier", "--region", "fr"}
	for _, refused := range [][]string{{}, {"--yes", "--as", "de1"}, {"--yes", "--as", "eve"}, {"--yes", "--except", "content/fr/p22.md"}} {
		if r := f.Run(append(args, refused...)...); r.Code != 1 {
			t.Errorf("%v gives %+v", refused, r)
		}
	}
	if out := f.Must(append(args, "--dry-run")...); !strings.Contains(out, "+ Remplissez votre panier") || f.Read(fr(0)) != before {
		t.Fatalf("the dry run says %s, and leaves %s", out, f.Read(fr(0)))
	}
	f.Must(append(args, "--yes", "--except", fr(2), "--as", "fr1")...)
	f.has(fr(0), "## Remplissez votre panier", "[votre panier](https://x.fr/chariot)", kept)
	f.has(fr(2), "votre chariot]")
	if f.Read("published/"+fr(0)) != before {
		t.Error("the replacement went live with no review")
	}

	f.addMaster(3, "We ship [your cart](https://x.fr/chariot) on day 0.")
	f.sync()
	f.accept(fr(0))
	f.has(fr(3), "[votre panier]")
	for _, i := range []int{0, 1} { // one is approved, and one still open
		f.Replace(fmt.Sprintf("content/en/p%d.md", i), "on day", "by air on day")
		f.sync()
		f.has(fr(i), "[votre panier](https://x.fr/chariot) by air on day")
		if checks := f.item(fr(i)).Checks; len(checks) > 0 {
			t.Errorf("the rollout has the findings %+v", checks)
		}
	}
	f.Replace("content/en/p0.md", "Fill your cart", "Fill your cart today")
	f.sync()
	f.has(fr(0), "Remplissez votre panier today")
}

func TestReplaceSkipsWhatChangedSinceItsPreview(t *testing.T) {
	t.Parallel()
	f := newShop(t, 3, "Fill your cart on day №.")
	r := desk.Replacement{Region: "fr", Old: "chariot", New: "panier", DryRun: true}
	if pages, err := f.remote("de1").Replace(f.Context(), r); len(pages) > 0 || err != nil {
		t.Errorf("another region's approver is shown %+v, %v", pages, err)
	}
	previewed := map[string]string{}
	for _, p := range must(f.remote("fr1").Replace(f.Context(), r)) {
		previewed[p.Page] = p.Revision
	}
	f.Write(fr(0), f.Read(fr(0))+"\nUn autre chariot.\n")
	if err := os.Remove(f.Path(fr(1))); err != nil {
		t.Fatal(err)
	}
	f.addMaster(3, "Fill your cart.")
	r.DryRun, r.Previewed = false, previewed
	pages := must(f.remote("fr1").Replace(f.Context(), r))
	if len(pages) != 3 || pages[0].Skipped == "" || pages[1].Skipped == "" || pages[2].Skipped != "" || pages[2].Status != desk.InReview {
		t.Errorf("the pages are %+v", pages)
	}
	f.sync()
	f.has(fr(0), "votre chariot", "Un autre chariot.")
	f.has(fr(2), "votre panier")
	f.has(fr(3), "votre chariot")
}

func TestAChangedGlossaryListsLivePagesAndIsAppliedFromItsFinding(t *testing.T) {
	t.Parallel()
	f := newShop(t, 2, "Fill your cart on day №.\n\nWe ship your cart.\n\nThe chariot race is on.")
	f.accept(fr(0))
	f.Write("signoff.yaml", machine+"glossary: {terms: {cart: {fr: panier}}}\n")
	f.sync()
	f.Write("signoff.yaml", f.Read("signoff.yaml")+"# The same glossary.\n")
	f.sync()
	if told := f.notices(desk.NoticeGlossary); len(told) != 1 || !strings.Contains(told[0].Text, "1 live page lacks the glossary's “panier”: /"+fr(0)) {
		t.Errorf("the notices are %+v", told)
	}
	if found := sitetest.JSON[[]desk.Found](f.Site, "find", "--glossary"); len(found) != 2 || found[1].Page != "/"+fr(0) {
		t.Errorf("found %+v", found)
	}

	it, row := f.row(fr(1), "Nous livrons")
	term := must(f.remote("fr1").Hints(f.Context(), desk.HintQuery{Page: fr(1), Segment: row.Segment})).Terms[0]
	if !term.Missing || term.Suspects[0] != "chariot" {
		t.Fatalf("the term is %+v", term)
	}
	it = must(f.remote("fr1").Edit(f.Context(), desk.Edit{Item: it.ID, Kind: desk.ApplyTerm, Segment: row.Segment, Term: "cart", Text: "chariot"}))
	f.has(fr(1), "Remplissez votre chariot", "livrons votre panier")
	it = must(f.remote("fr1").Edit(f.Context(), desk.Edit{Item: it.ID, Kind: desk.ApplyTerm, Segment: desk.NoSegment, Term: "cart", Text: "chariot"}))
	f.has(fr(1), "Remplissez votre panier", "The chariot race")
	if len(it.Checks) > 0 {
		t.Errorf("the page still has %+v", it.Checks)
	}
	f.Must("replace", "chariot", "panier", "--region", "fr", "--term", "cart", "--yes")
	f.has(fr(0), "Remplissez votre panier", "livrons votre panier", "The chariot race")
}

func TestTheFilterSearchesThePagesText(t *testing.T) {
	t.Parallel()
	f := newShop(t, 2, "Fill your cart.")
	f.retype(fr(1), "chariot", "**Équipement** 登山靴")
	for filter, want := range map[string]int{"remplissez": 2, "chariot": 1, "equip votre": 1, "ement": 0, "山靴": 1, "chariot equip": 0, "vo": 0} {
		if got := len(f.inbox("fr1", desk.InboxQuery{Filter: filter})); got != want {
			t.Errorf("%q finds %d items, want %d", filter, got, want)
		}
	}
}

func TestHintsHaveApprovedAndCloseMatchesForEachSentence(t *testing.T) {
	t.Parallel()
	f := newShop(t, 1, returns+" We ship [boots](https://x.fr/a) to every town in the country.")
	f.addMaster(1, "We ship [tents](https://x.fr/b) to every town in the country. "+returns)
	f.sync()
	f.retype(fr(1), "libres", "offerts")
	f.retype(fr(0), wrong, right)
	f.retype(fr(0), "to every town in the country", "dans toutes les villes du pays")
	f.accept(fr(0))
	_, row := f.row(fr(1), "offerts")
	matches := must(f.remote("fr1").Hints(f.Context(), desk.HintQuery{Page: fr(1), Segment: row.Segment})).Matches
	if len(matches) < 2 || matches[0].Percent != 100 || matches[0].Editable != "Nous livrons [tents](https://x.fr/b) to every town in the country. "+right {
		t.Fatalf("the matches are %+v", matches)
	}
	if near := matches[1]; near.Percent == 100 || len(near.Source) == 0 || !strings.HasPrefix(near.Editable, "Nous livrons [boots](https://x.fr/b) dans toutes les villes du pays. Les retours sont offerts") {
		t.Errorf("the close match is %+v", near)
	}
	if _, err := f.remote("de1").Hints(f.Context(), desk.HintQuery{Page: fr(1)}); err == nil {
		t.Error("another region's approver gets hints")
	}
}

func TestAReplacementAndAnOfferAreEachOneChangeToReview(t *testing.T) {
	t.Parallel()
	f := newShop(t, 4, "Fill your cart on day №. "+returns)
	f.Replace("content/en/p1.md", "Fill", "- We ship your cart.\n\nFill")
	f.sync()
	for i := range 4 {
		f.accept(fr(i))
	}
	f.Write(fr(3), f.Read(fr(3))+"\nUne note.\n")
	f.sync()
	f.Must("replace", "chariot", "panier", "--region", "fr", "--yes")
	f.Must("approve", "--same", string(f.item(fr(0)).ID), "--as", "fr1")
	for i, want := range []string{"panier", "panier", "panier", "chariot"} {
		f.has("published/"+fr(i), want)
	}

	f.retype(fr(3), wrong, right)
	if out := f.accept(fr(3)); out.Spread != (desk.Spread{Offered: 3}) {
		t.Errorf("the fix went %+v", out.Spread)
	}
	f.Must("spread", fr(3), "--yes")
	f.Must("approve", "--same", string(f.item(fr(0)).ID), "--as", "fr1")
	for i := range 4 {
		f.has("published/"+fr(i), "votre panier", right)
	}
}
