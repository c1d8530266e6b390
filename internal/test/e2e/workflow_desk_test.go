package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// A wfDesk is a person's desk on a site that is open but not running, so that no timer fires.
type wfDesk struct {
	desk.Desk
	*testing.T
	close func() error
}

func wfOpen(t *testing.T, s *sitetest.Site, person string) wfDesk {
	t.Helper()
	open, err := host.Open(t.Context(), s.Dir, host.Options{Version: cli.Version()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = open.Close() }) // the test may have closed it
	return wfDesk{open.Desk(desk.Caller{Person: person}), t, open.Close}
}

func (d wfDesk) review(page string) desk.Review {
	d.Helper()
	r, err := d.Review(d.Context(), desk.Ref(page))
	if err != nil || r.Ended != nil {
		d.Fatalf("review %s: %v %+v", page, err, r.Ended)
	}
	return r
}

// edit changes the last row of a page, which is its last paragraph.
func (d wfDesk) edit(page string, kind desk.EditKind, text string) desk.Item {
	d.Helper()
	r := d.review(page)
	item, err := d.Edit(d.Context(), desk.Edit{Item: r.Item.ID, Kind: kind, Segment: r.Rows[len(r.Rows)-1].Segment, Text: text})
	if err != nil {
		d.Fatal(err)
	}
	return item
}

func (d wfDesk) want(refusal desk.Refusal) func([]desk.Outcome, error) {
	return func(outcomes []desk.Outcome, err error) {
		d.Helper()
		if err != nil || outcomes[0].Refusal != refusal {
			d.Fatalf("got %+v, %v; want the refusal %q", outcomes, err, refusal)
		}
	}
}

func (d wfDesk) approve(id desk.ItemID, hold time.Duration) ([]desk.Outcome, error) {
	return d.Decide(d.Context(), desk.Decision{Items: []desk.Ref{desk.Ref(id)}, Route: desk.RouteApprove, Hold: hold})
}

func wfInReview(t *testing.T) *sitetest.Site {
	s := sitetest.New(t, sitetest.Settings)
	s.Write(wfMaster, wfPage)
	s.Must("sync")
	return s
}

func wfEntry(s *sitetest.Site, page, event string) desk.Entry {
	s.Helper()
	for _, e := range slices.Backward(sitetest.JSON[[]desk.Entry](s, "history", page)) {
		if e.Event == event {
			return e
		}
	}
	s.Fatalf("the history of %s has no %s", page, event)
	return desk.Entry{}
}

func TestBulkApprovalSkipsByName(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	args := []string{"approve", "--as", "fr1"}
	for _, name := range []string{"a", "b", "c", "blocked", "stale"} {
		s.Write("content/en/"+name+".md", wfPage)
		args = append(args, "content/fr/"+name+".md")
	}
	s.Must("sync")
	s.Replace("content/fr/blocked.md", "30%", "20%")
	s.Must("sync")
	s.Replace("content/en/stale.md", "30%", "40%")

	r := s.Run(args...)
	skipped := strings.Split(strings.TrimSpace(r.Err), "\n")
	if r.Code != 1 || strings.Count(r.Out, ": live") != 3 || len(skipped) != 2 ||
		!strings.Contains(skipped[0], "blocked.md") || !strings.Contains(skipped[0], "blocked by number") ||
		!strings.Contains(skipped[1], "stale.md") || !strings.Contains(skipped[1], "out of date") {
		t.Fatalf("%+v", r)
	}
	if items := sitetest.JSON[[]desk.Item](s, "inbox", "--as", "fr1"); len(items) != 2 || !strings.Contains(s.Must("show", "content/fr/stale.md"), "40%") {
		t.Errorf("want one item for each skipped page, on its new words: %+v", items)
	}
}

func TestAnInboxEditIsWhatGoesLive(t *testing.T) {
	t.Parallel()
	s := wfInReview(t)
	d := wfOpen(t, s, "fr1")
	before := d.review(wfCopy).Item
	after := d.edit(wfCopy, desk.EditSegment, "Économisez 30 % jusqu'à dimanche.")
	d.want(desk.OutOfDate)(d.approve(before.ID, 0))
	d.want("")(d.approve(after.ID, 0))
	if live := s.Read("published/" + wfCopy); live != s.Read(wfCopy) || !strings.Contains(live, "Économisez") {
		t.Errorf("live:\n%s", live)
	}
	if e := wfEntry(s, wfCopy, "edited"); e.Actor != "fr1" {
		t.Errorf("the history names %q as the editor", e.Actor)
	}
}

func TestAnInboxEditVoidsApprovalsAndKeepsReviewers(t *testing.T) {
	t.Parallel()
	for _, page := range []string{wfCopy, wfMaster} {
		s := wfSite(t, "", nil)
		s.Must("start", "parallel-approval", page, "--as", "maya", "--set", "reviewers=lead,de1")
		s.Must("approve", page, "--as", "lead")
		d := wfOpen(t, s, "de1")
		d.want("")(d.approve(d.edit(page, desk.EditSegment, "30% today.").ID, 0))
		if s.Read("published/"+page) != "" {
			t.Fatalf("%s went live on an approval of other words", page)
		}
		s.Must("approve", page, "--as", "lead")
		if !strings.Contains(s.Read("published/"+page), "30% today.") || s.Read(page) != s.Read("published/"+page) {
			t.Errorf("%s is not live as edited", page)
		}
	}
}

func TestConflictRemedies(t *testing.T) {
	t.Parallel()
	for kind, want := range map[desk.EditKind]string{desk.KeepWording: "lundi", desk.TakeProposal: "", desk.EditSegment: "mardi"} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			s := wfInReview(t)
			d := wfOpen(t, s, "fr1")
			d.want("")(d.approve(d.edit(wfCopy, desk.EditSegment, "30 % jusqu'à lundi.").ID, 0))
			s.Replace(wfMaster, "Sunday", "Monday")
			s.Must("sync")
			r := d.review(wfCopy)
			d.want(desk.Blocked)(d.approve(r.Item.ID, 0))
			if kind == desk.TakeProposal {
				want = r.Rows[len(r.Rows)-1].Proposal.String()
			}
			d.want("")(d.approve(d.edit(wfCopy, kind, "30 % jusqu'à mardi.").ID, 0))
			if live := s.Read("published/" + wfCopy); want == "" || !strings.Contains(live, want) {
				t.Errorf("want %q in:\n%s", want, live)
			}
		})
	}
}

func TestAHeldDecision(t *testing.T) {
	t.Parallel()
	s := wfInReview(t)
	d, other := wfOpen(t, s, "fr1"), wfOpen(t, s, "fr2")
	id := d.review(wfCopy).Item.ID
	ids := []desk.ItemID{id}
	d.want("")(d.approve(id, time.Hour))
	other.want(desk.Decided)(other.approve(id, 0))
	other.want(desk.Forbidden)(other.Undo(t.Context(), ids))
	d.want("")(d.Undo(t.Context(), ids))
	d.want("")(d.approve(id, time.Hour))
	if err := d.close(); err != nil {
		t.Fatal(err)
	}

	d = wfOpen(t, s, "fr1")
	s.Must("sync")
	if s.Read("published/"+wfCopy) != "" || len(sitetest.JSON[[]desk.Item](s, "inbox", "--as", "fr1")) != 0 {
		t.Fatal("the decision is no longer held after a restart")
	}
	approved := s.Read(wfCopy)
	s.Write(wfCopy, approved+"\nPlus.\n")
	d.want("")(d.Confirm(t.Context(), ids))
	d.want(desk.Decided)(d.Undo(t.Context(), ids))
	if live := s.Read("published/" + wfCopy); live != approved {
		t.Errorf("want the approved bytes live, got:\n%s", live)
	}
}

func TestAnEditCannotOvertakeAHeldDecision(t *testing.T) {
	t.Parallel()
	s := wfSite(t, "", map[string]string{"m.yaml": "steps: [{id: r, assign: {to: [lead, de1, fr1], need: 2}, routes: {approve: p, reject: end}}, {id: p, run: publish}]"})
	s.Must("start", "m", wfCopy)
	s.Must("approve", wfCopy, "--as", "fr1")
	lead, late := wfOpen(t, s, "lead"), wfOpen(t, s, "de1")
	lead.want("")(lead.approve(lead.review(wfCopy).Item.ID, time.Hour))
	_, err := late.Edit(t.Context(), desk.Edit{Item: late.review(wfCopy).Item.ID, Kind: desk.EditPage, Text: wfPage})
	if err == nil || !strings.Contains(err.Error(), "enough people have agreed") {
		t.Errorf("an edit that nobody would review: %v", err)
	}
}

func TestAnAuthorsEditDoesNotMakeThemTheReviewer(t *testing.T) {
	t.Parallel()
	s := wfSite(t, "", map[string]string{"m.yaml": `steps:
- {id: review, assign: lead, routes: {approve: publish, reject: rework}}
- {id: rework, assign: {chooser: initiator}, next: review}
- {id: publish, run: publish}`})
	s.Must("start", "m", wfCopy, "--as", "maya")
	s.Must("reject", wfCopy, "--as", "lead", "--reason", "no")
	d := wfOpen(t, s, "maya")
	d.want(desk.Forbidden)(d.approve(d.edit(wfCopy, desk.EditSegment, "30 % ce soir.").ID, 0))
	s.Must("approve", wfCopy, "--as", "lead")
	if !strings.Contains(s.Read("published/"+wfCopy), "ce soir") {
		t.Error("the edit is not live")
	}
}
