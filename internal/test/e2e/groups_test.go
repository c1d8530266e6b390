package e2e

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
	"github.com/signoff/signoff/internal/text/lists"
)

const newSentence = "Returns are free for 60 days."

// A shop has approved pages, each with three paragraphs of its own.
type shop struct {
	*sitetest.Site
	pages int
}

func newShop(t *testing.T, pages int, regions ...string) shop {
	settings := "language: en\nlayout: {master: 'content/en/{page}.{ext}', region: 'content/{region}/{page}.{ext}'}\ngroups: {admins: [ops]}\n" +
		"people: {maya: {name: Maya}}\ntranslator: pseudo\ntranslators: {pseudo: {type: pseudo}}\nregions:\n"
	for _, region := range regions {
		if region == "be" {
			settings += "  be: {language: fr-BE, from: fr, approvers: be1}\n"
		} else {
			settings += fmt.Sprintf("  %s: {approvers: %[1]s1}\n", region)
		}
	}
	s := shop{sitetest.New(t, settings), pages}
	for n := range pages {
		s.Write(s.file("en", n), fmt.Sprintf("---\ntitle: Offer %d\nauthor: maya\n---\n\nRange %[1]d has warm boots.\n\nRange %[1]d is in stock. Order range %[1]d today.\n\n- Range %[1]d ships at once.\n", n))
	}
	s.Must("sync")
	for items := sitetest.JSON[[]desk.Item](s.Site, "inbox", "--all"); len(items) > 0; items = sitetest.JSON[[]desk.Item](s.Site, "inbox", "--all") {
		s.Must(append([]string{"approve"}, lists.Map(items, func(it desk.Item) string { return string(it.ID) })...)...)
	}
	return s
}

func (s shop) file(region string, n int) string {
	return fmt.Sprintf("content/%s/offer%d.md", region, n)
}

// addSentence adds the same sentence to some masters, in one of three places.
func (s shop) addSentence(from, to int) {
	for n := from; n < to; n++ {
		after := []string{"boots.", "stock.", "once."}[n%3]
		s.Replace(s.file("en", n), after, after+" "+newSentence)
	}
	s.Must("sync")
}

func (s shop) items(person string) []desk.Item {
	return sitetest.JSON[[]desk.Item](s.Site, "inbox", "--as", person)
}

// wantGroups checks how many of fr1's items have each change, most first.
func (s shop) wantGroups(want ...int) {
	s.Helper()
	s.wantGroupsOf("fr1", want...)
}

func (s shop) wantGroupsOf(person string, want ...int) {
	s.Helper()
	count := map[string]int{}
	for _, it := range s.items(person) {
		count[it.Change]++
	}
	var got []int
	for _, n := range count {
		got = append(got, n)
	}
	slices.SortFunc(got, func(a, b int) int { return b - a })
	if !slices.Equal(got, want) {
		s.Fatalf("the groups have %v pages, want %v:\n%s", got, want, s.Must("inbox", "--as", person))
	}
}

// isLive reports whether a copy is live as it is now.
func (s shop) isLive(region string, n int) bool {
	return s.Read("published/"+s.file(region, n)) == s.Read(s.file(region, n))
}

func TestOneSentenceOnAHundredPagesIsTwelveDecisions(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	regions := strings.Fields("fr de es ja ar it nl ko hi pt sv zh")
	s := newShop(t, 100, regions...)
	s.addSentence(0, 100)
	for _, region := range regions {
		items := s.items(region + "1")
		if len(items) != 100 {
			t.Fatalf("%s has %d items", region, len(items))
		}
		s.Must("approve", "--same", string(items[0].ID), "--as", region+"1")
		for n := range s.pages {
			if !s.isLive(region, n) || !strings.Contains(s.Read(s.file(region, n)), "60") {
				t.Fatalf("%s is not live with the sentence", s.file(region, n))
			}
		}
	}
	if left := sitetest.JSON[[]desk.Item](s.Site, "inbox", "--all"); len(left) > 0 {
		t.Errorf("%d items are left", len(left))
	}
	history := sitetest.JSON[[]desk.Entry](s.Site, "history", s.file("ja", 57))
	if !slices.ContainsFunc(history, func(e desk.Entry) bool { return e.Event == "approved" && e.Actor == "ja1" }) {
		t.Errorf("the page has no approval of its own: %+v", history)
	}
	s.Must("verify")
}

func TestAPageThatDiffersInAnyWayIsNotInTheGroup(t *testing.T) {
	t.Parallel()
	s := newShop(t, 10, "fr")
	s.Replace(s.file("en", 1), "Order range", "Buy range")
	s.Replace(s.file("en", 2), "author:", "publishAt: 2090-01-01\nauthor:")
	s.Must("unpublish", s.file("fr", 3), "--yes")
	s.Write(s.file("en", 10), "A page that is new. "+newSentence+"\n")
	s.addSentence(0, 10)
	s.wantGroups(7, 1, 1, 1, 1)

	s.Must("comment", s.file("fr", 4), "Is that so for boots?", "--as", "fr1")
	s.Must("snooze", s.file("fr", 5), "--until", "2h", "--as", "fr1")
	s.wantGroups(5, 1, 1, 1, 1, 1)

	s.Write(s.file("fr", 6), s.Read(s.file("fr", 6))+"\nUne note locale.\n") // and nothing has taken it in yet
	if r := s.Run("approve", "--same", s.file("fr", 0), "--as", "fr1"); r.Code != 1 || !strings.Contains(r.Err, "offer6.md") {
		t.Errorf("%+v", r)
	}
	for n := range 11 {
		if want := n == 0 || n >= 7 && n <= 9; s.isLive("fr", n) != want {
			t.Errorf("page %d is live: %t", n, !want)
		}
	}
}

func TestNothingUnseenIsDecidedWithAGroup(t *testing.T) {
	t.Parallel()
	s := newShop(t, 5, "fr")
	s.addSentence(0, 3)
	if out := s.Must("show", s.file("fr", 0), "--as", "fr1"); !strings.Contains(out, "The same change is on 2 other pages") {
		t.Errorf("show says:\n%s", out)
	}
	s.addSentence(3, 4)
	if r := s.Run("approve", "--same", s.file("fr", 0), "--as", "fr1"); r.Code != 1 || !strings.Contains(r.Err, "after you were shown") || !s.isLive("fr", 2) || s.isLive("fr", 3) {
		t.Errorf("a page joined late: %+v", r)
	}

	s.addSentence(4, 5)
	s.Must("show", s.file("fr", 3), "--as", "fr1")
	for _, n := range []int{3, 4} {
		s.Replace(s.file("en", n), "60 days", "6 days")
	}
	s.Must("sync")
	s.wantGroups(2)
	if r := s.Run("approve", "--same", s.file("fr", 3), "--as", "fr1"); r.Code != 1 || s.isLive("fr", 3) || s.isLive("fr", 4) {
		t.Errorf("the change is another since it was shown: %+v", r)
	}
}

func TestARejectedGroupIsOneNoticeAndComesBackAsOne(t *testing.T) {
	t.Parallel()
	s := newShop(t, 6, "fr")
	s.addSentence(0, 6)
	s.Must("reject", s.file("fr", 5), "--reason", "The stock is wrong", "--as", "fr1")
	s.Must("reject", "--same", s.file("fr", 0), "--reason", "It is 30 days", "--line", "6", "--as", "fr1")
	notices := sitetest.JSON[[]desk.Notice](s.Site, "notices", "--as", "maya")
	if len(notices) != 2 || !strings.Contains(notices[0].Text, "and 4 other pages with the same change") {
		t.Errorf("%+v", notices)
	}
	for n := range 3 {
		said := sitetest.JSON[[]desk.Comment](s.Site, "comments", s.file("fr", n))
		if line := strings.Split(s.Read(s.file("fr", n)), "\n")[max(said[0].Line-1, 0)]; !strings.Contains(line, "60") {
			t.Errorf("on page %d the reason is at %q", n, line)
		}
	}
	for n := range 6 {
		s.Replace(s.file("en", n), "60 days", "30 days")
	}
	s.Must("sync")
	s.wantGroups(5, 1)
}

func TestACorrectionMadeOnceReachesTheWholeGroup(t *testing.T) {
	t.Parallel()
	for lead := range 3 { // each place of the sentence
		t.Run(fmt.Sprint(lead), func(t *testing.T) { correctGroup(t, lead) })
	}
}

func correctGroup(t *testing.T, lead int) {
	t.Parallel()
	s := newShop(t, 9, "fr")
	s.addSentence(lead, lead+1)
	s.addSentence(0, lead)
	s.addSentence(lead+1, 9)
	d, ctx := s.Serve().Desk(desk.Caller{Person: "fr1", Remote: true}), t.Context()
	list, err := d.Inbox(ctx, desk.InboxQuery{Fold: true})
	if err != nil || list.Total != 1 || list.Folded != 8 {
		t.Fatalf("%+v, %v", list, err)
	}
	row := list.Items[0]
	review, err := d.Review(ctx, desk.Ref(row.ID))
	if err != nil {
		t.Fatal(err)
	}
	changed := lists.Filter(review.Rows, func(r desk.Row) bool { return r.Changed })[0]
	wrong := lists.Filter(changed.TargetDiff, func(s desk.Span) bool { return s.Change == desk.Added })[0].Text
	const right = "Les retours sont offerts pendant 60 jours."
	next, err := d.Edit(ctx, desk.Edit{Item: row.ID, Same: row.Same, Kind: desk.EditSegment, Segment: changed.Segment, Text: strings.Replace(changed.Editable, strings.TrimSpace(wrong), right, 1)})
	if err != nil || len(next.Same) != 8 {
		t.Fatalf("%+v, %v", next, err)
	}
	s.wantGroups(9)

	items := append([]desk.ItemID{next.ID}, next.Same...)
	if _, err := d.Decide(ctx, desk.Decision{Items: lists.Map(items, func(id desk.ItemID) desk.Ref { return desk.Ref(id) }), Route: desk.RouteApprove, Same: true, Hold: time.Hour}); err != nil {
		t.Fatal(err)
	}
	s.wantGroups()
	if _, err := d.Undo(ctx, items); err != nil {
		t.Fatal(err)
	}
	s.wantGroups(9)
	s.Must("approve", "--same", string(next.ID), "--as", "fr1")
	for n := range 9 {
		if live := s.Read("published/" + s.file("fr", n)); strings.Count(live, right) != 1 || strings.Count(live, "60") != 1 {
			t.Errorf("page %d is live as:\n%s", n, live)
		}
	}
}

func TestANewPageMarksTheSentencesThatItsRegionHasApproved(t *testing.T) {
	t.Parallel()
	s := newShop(t, 2, "fr", "de")
	s.addSentence(0, 2)
	s.Must("approve", "--same", s.file("fr", 0), "--as", "fr1")
	s.Write(s.file("en", 2), newSentence+" Range 2 is all new.\n\nRange 1 has warm boots.\n")
	s.Must("sync")
	familiar := func(region string) (sources []string) {
		for _, row := range sitetest.JSON[desk.Review](s.Site, "show", s.file(region, 2)).Rows {
			for _, span := range row.FamiliarSource {
				if span.Change == desk.Familiar {
					sources = append(sources, span.Text)
				}
			}
		}
		return sources
	}
	want := func(region string, sources ...string) {
		t.Helper()
		if got := familiar(region); !slices.Equal(got, sources) {
			t.Errorf("%s has %q, want %q", region, got, sources)
		}
	}
	want("fr", newSentence, "Range 1 has warm boots.")
	want("de", "Range 1 has warm boots.")
	if out := s.Must("show", s.file("fr", 2)); !strings.Contains(out, "[✓ "+newSentence+"]") || !strings.Contains(out, "2 of 3 sentences approved before") {
		t.Errorf("show says:\n%s", out)
	}

	s.Replace(s.file("fr", 2), "2", "7") // a finding beside the familiar sentence
	s.Must("sync")
	want("fr", "Range 1 has warm boots.")
	s.Replace(s.file("fr", 2), "7", "2")
	s.Must("sync")
	s.Must("withdraw", s.file("fr", 0), "--reason", "It is 30 days", "--as", "fr1")
	want("fr", "Range 1 has warm boots.")
}

func TestAFixAndAReplacementAreOneChangeEachDownToAFollower(t *testing.T) {
	t.Parallel()
	s := newShop(t, 6, "fr", "be")
	approveAll := func(region string, pages int) {
		t.Helper()
		s.wantGroupsOf(region+"1", pages)
		s.Must("approve", "--same", string(s.items(region + "1")[0].ID), "--as", region+"1")
	}
	s.addSentence(0, 6)
	correct := func(wording string) {
		t.Helper()
		text := s.Read(s.file("fr", 0))
		s.Write(s.file("fr", 0), regexp.MustCompile(`(\(pseudo\) Rétürñš|Les retours)[^.]*\.`).ReplaceAllString(text, wording))
		s.Must("sync")
		s.Must("approve", s.file("fr", 0), "--as", "fr1")
	}
	correct("Les retours sont offerts pendant 60 jours.")
	approveAll("fr", 5)
	approveAll("be", 6)

	correct("Les retours sont gratuits pendant 60 jours.")
	s.Must("spread", s.file("fr", 0), "--yes", "--as", "fr1")
	approveAll("fr", 5)
	approveAll("be", 6)

	s.Must("replace", "Ráñgé", "Gamme", "--region", "fr", "--yes", "--as", "fr1")
	if out := s.Must("show", s.file("fr", 0), "--as", "fr1"); !strings.Contains(out, "“Ráñgé” → “Gamme”, in any sentence) is on 5 other pages") {
		t.Errorf("show says:\n%s", out)
	}
	approveAll("fr", 6)
	approveAll("be", 6)
	for n := range 6 {
		if live := s.Read("published/" + s.file("be", n)); !strings.Contains(live, "gratuits") || !strings.Contains(live, "Gamme") {
			t.Errorf("page %d is live as:\n%s", n, live)
		}
	}
}

func TestItemsOfAnUpgradedStoreAreGrouped(t *testing.T) {
	t.Parallel()
	s := newShop(t, 3, "fr")
	s.Replace(s.file("en", 1), "Order range", "Buy range")
	s.addSentence(0, 3)
	db, err := store.Open(s.Path(".signoff/state.db"), queue.Schema(), engine.Schema(), ledger.Schema())
	if err != nil {
		t.Fatal(err)
	}
	err = db.Update(func(tx *store.Tx) error { // as the migration leaves it
		for _, c := range slices.Collect(ledger.ListedCards(tx)) {
			c.Difference = ledger.Difference{}
			ledger.PutCard(tx, c)
		}
		ledger.EditSite(tx, func(site *ledger.Site) { site.Ungrouped = true })
		return nil
	})
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	s.wantGroups(2, 1)
}
