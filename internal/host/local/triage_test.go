package local_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

func (f fixture) inbox(person string, q desk.InboxQuery) []desk.Item {
	return must(f.local(person).Inbox(f.Context(), q)).Items
}

func (f fixture) withdraw(person, ref string) (desk.Outcome, error) {
	return f.remote(person).Withdraw(f.Context(), desk.Withdrawal{Page: desk.Ref(ref), Reason: "wrong price"})
}

// change saves a new French text, and returns it.
func (f fixture) change() string {
	f.Write(french, f.Read(french)+"\nLivraison offerte.\n")
	f.sync()
	return f.Read(french)
}

func (f fixture) isLive(want string) {
	f.Helper()
	if got := f.Read("published/" + french); got != want {
		f.Fatalf("live is %q, want %q", got, want)
	}
}

// staysOff tries every way to put the French page live with no review.
func (f fixture) staysOff(text string) {
	f.Helper()
	for _, command := range []string{"publish --yes " + french, "rollback " + french, "verify --repair", "adopt --force", "sync"} {
		f.Run(append(strings.Fields(command), "--as", "ops")...)
		if f.Read("published/"+french) == text {
			f.Fatalf("%s put the withdrawn text live", command)
		}
	}
}

func TestAWithdrawalBringsBackWhatWasLiveBefore(t *testing.T) {
	f := newFixture(t, settings)
	first := f.Read(french)
	f.approve("fr1", french)
	second := f.change()
	f.approve("fr1", french)
	f.isLive(second)

	for _, person := range []string{"de1", "ops", "eve"} {
		if _, err := f.withdraw(person, french); err == nil {
			t.Errorf("%s withdrew the approval of fr1", person)
		}
	}
	out := must(f.withdraw("fr1", french))
	f.isLive(first)
	it := f.item(french)
	if out.Status != desk.InReview || out.Next != it.ID || it.Returned != desk.AfterWithdrawal || !strings.Contains(it.Note, "wrong price") {
		t.Errorf("the outcome is %+v, and the item %+v", out, it)
	}
	if record := f.Read(".approvals/fr.jsonl"); !strings.Contains(record, `"withdrawn":[{"revision":"`+it.Revision) || strings.Count(record, it.Revision) != 1 {
		t.Errorf("the record has %s", record)
	}
	decided := f.inbox("fr1", desk.InboxQuery{Decided: true})
	if len(decided) != 2 || decided[0].Decision.Verdict != desk.VerdictWithdrawn || decided[1].Decision.Status != desk.Live {
		t.Fatalf("decided: %+v", decided)
	}
	if _, err := f.withdraw("fr1", string(decided[0].ID)); !says(err, "no longer counts") {
		t.Errorf("a second withdrawal: %v", err)
	}
	f.staysOff(second)

	f.approve("fr1", french)
	f.isLive(second)
	if strings.Contains(f.Read(".approvals/fr.jsonl"), "withdrawn") {
		t.Error("the record still has the withdrawal")
	}
}

func TestAWithdrawalTakesDownAPageWithNothingBefore(t *testing.T) {
	for name, prepare := range map[string]func(fixture){
		"new": func(fixture) {},
		"taken down before": func(f fixture) {
			f.approve("fr1", french)
			f.Must("unpublish", french, "--yes", "--as", "ops")
			f.change()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, settings)
			prepare(f)
			f.approve("fr1", french)
			if out := must(f.withdraw("fr1", french)); out.Message != "it is off the live site" || out.Status != desk.InReview {
				t.Errorf("%+v", out)
			}
			f.isLive("")
			f.staysOff(f.Read(french))
		})
	}
}

func TestWithdrawingAReplacedApprovalLeavesTheLaterOne(t *testing.T) {
	f := newFixture(t, settings)
	first := f.Read(french)
	f.approve("fr1", french)
	second := f.change()
	f.approve("ops", french)
	if out := must(f.withdraw("fr1", french)); out.Status != desk.Live {
		t.Errorf("%+v", out)
	}
	f.isLive(second)
	f.staysOff(first)
	must(f.withdraw("ops", french))
	f.isLive("")
}

func TestAWithdrawalEndsAWait(t *testing.T) {
	for name, prepare := range map[string]func(fixture){
		"scheduled": func(f fixture) { f.Replace(master, "author:", "publishAt: 2099-01-01\nauthor:") },
		"held":      func(f fixture) { f.Write("signoff.yaml", settings+"hold_campaigns: true\n") },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, settings)
			prepare(f)
			f.sync()
			if out := f.decide("fr1", french, desk.Decision{Route: desk.RouteApprove}); !strings.HasPrefix(out.Message, "goes live") {
				t.Errorf("the approval says %+v", out)
			}
			if out := must(f.withdraw("fr1", french)); out.Status != desk.InReview {
				t.Errorf("%+v", out)
			}
			f.approve("de1", german)
			for _, a := range must(f.local("ops").Scheduled(f.Context())) {
				if a.Page == "/"+french {
					t.Errorf("it is still scheduled: %+v", a)
				}
			}
			f.isLive("")
			f.staysOff(f.Read(french))
		})
	}
}

func TestEachOfSeveralApproversCanWithdraw(t *testing.T) {
	f := newFixture(t, settings)
	f.start("  - {id: legal, assign: de1, routes: {approve: publish, reject: end}}\n  - {id: publish, run: publish}\n")
	f.approve("de1", french)
	must(f.withdraw("de1", french)) // while it waits for fr1
	f.approve("fr1", french)
	f.isLive("")
	f.approve("de1", french)
	f.isLive(f.Read(french))

	must(f.withdraw("de1", french))
	f.isLive("")
	f.approve("fr1", french)
	f.isLive("")
	f.approve("de1", french)
	f.isLive(f.Read(french))
}

func TestWithdrawingAHeldApprovalUndoesIt(t *testing.T) {
	f := newFixture(t, settings)
	id := f.item(french).ID
	f.decide("fr1", french, desk.Decision{Route: desk.RouteApprove, Hold: time.Hour})
	if decided := f.inbox("fr1", desk.InboxQuery{Decided: true}); len(decided) != 1 || decided[0].Decision.IfWithdrawn == "" {
		t.Fatalf("decided: %+v", decided)
	}
	must(f.withdraw("fr1", french))
	if f.item(french).ID != id || len(f.events(french, "published"))+len(f.inbox("fr1", desk.InboxQuery{Decided: true})) > 0 {
		t.Error("the approval took effect")
	}
}

func TestASnoozeIsOnePersonsAndEnds(t *testing.T) {
	f := newFixture(t, strings.Replace(settings, "groups:\n", "groups:\n  pair: [fr1, de1]\n", 1))
	must(f.local("fr1").HandOver(f.Context(), desk.Handover{Item: french, To: "pair"}))
	before := f.item(french)
	snooze := func(d time.Duration) desk.Outcome {
		return must(f.remote("fr1").Snooze(f.Context(), desk.Snoozing{Items: []desk.Ref{french}, Until: new(time.Now().Add(d))}))[0]
	}
	if snooze(-time.Hour).Refusal == "" || snooze(2*desk.MaxSnooze).Refusal == "" {
		t.Error("a time that has passed, or is too far off, was taken")
	}
	snooze(48 * time.Hour)
	hidden := f.inbox("fr1", desk.InboxQuery{Filter: "is:snoozed"})
	if len(f.inbox("fr1", desk.InboxQuery{})) != 0 || len(hidden) != 1 || hidden[0].Snoozed == nil || !hidden[0].Due.Equal(*before.Due) {
		t.Errorf("snoozed: %+v", hidden)
	}
	if len(f.inbox("de1", desk.InboxQuery{})) != 2 || len(f.inbox("de1", desk.InboxQuery{Filter: "is:snoozed"})) != 0 {
		t.Error("it is hidden from a colleague")
	}
	f.change()
	if len(f.inbox("fr1", desk.InboxQuery{})) != 1 {
		t.Error("the changed page is still hidden")
	}

	snooze(time.Second)
	ctx, cancel := context.WithTimeout(f.Context(), 30*time.Second)
	defer cancel()
	for o := (desk.Overview{}); o.Open == 0; { // only the end of the snooze can end this wait
		o = must(f.local("fr1").Overview(ctx, o.Version))
	}
}

func TestBlockedAndReturnedPagesComeFirst(t *testing.T) {
	f := newFixture(t, settings)
	for _, name := range []string{"Coats", "Bags"} {
		f.Write("content/en/"+name+".md", strings.Replace(sale, "Sale", name, 1))
		f.sync()
	}
	f.decide("fr1", "content/fr/Coats.md", desk.Decision{Route: desk.RouteReject, Comment: "too short"})
	f.Write("content/fr/Coats.md", f.Read("content/fr/Coats.md")+"\nLivraison offerte.\n")
	f.sync()
	f.Replace("content/fr/Bags.md", "30", "20")
	f.sync()
	for q, want := range map[*desk.InboxQuery]string{
		{}:                      "Bags Coats sale",
		{Order: desk.ByOldest}:  "sale Coats Bags",
		{Order: desk.ByDue}:     "sale Coats Bags",
		{Filter: "is:returned"}: "Coats",
		{Filter: "is:blocked"}:  "Bags",
	} {
		got := lists.Map(f.inbox("fr1", *q), func(it desk.Item) string {
			return strings.TrimSuffix(strings.TrimPrefix(it.Page, "/content/fr/"), ".md")
		})
		if strings.Join(got, " ") != want {
			t.Errorf("%+v lists %v, want %s", q, got, want)
		}
	}
}

func TestAPageThatIsSentBackIsReturned(t *testing.T) {
	f := newFixture(t, settings)
	f.start("  - {id: first, assign: de1}\n  - {id: second, assign: lead}\n")
	f.decide("de1", french, desk.Decision{})
	must(f.local("lead").HandOver(f.Context(), desk.Handover{Item: french}))
	if back := f.inbox("de1", desk.InboxQuery{})[0]; back.Page != "/"+french || back.Returned != desk.AfterSendBack {
		t.Errorf("the first item is %+v", back)
	}
}

func TestAnAcceptedFindingIsNotRaisedAgain(t *testing.T) {
	f := newFixture(t, settings)
	const other = "content/fr/boots.md"
	f.Write("content/en/boots.md", strings.Replace(sale, "Sale", "Boots", 1))
	f.sync()
	for _, page := range []string{french, other, german} {
		f.Replace(page, "30", "20")
	}
	f.sync()
	raised := func(page string, want int) {
		t.Helper()
		review := must(f.local("ops").Review(f.Context(), desk.Ref(page)))
		onRows := 0
		for _, row := range review.Rows {
			onRows += len(row.Checks)
		}
		if len(review.Item.Checks) != want || onRows != want {
			t.Fatalf("%s has %+v and %d on its rows, want %d", page, review.Item.Checks, onRows, want)
		}
	}
	raised(other, 1)
	f.decide("fr1", french, desk.Decision{Route: desk.RouteApprove, Force: true})
	raised(other, 0)
	raised(german, 1)
	must(f.withdraw("fr1", french))
	raised(other, 1)
	raised(french, 1)

	f.decide("fr1", french, desk.Decision{Route: desk.RouteApprove, Force: true})
	f.change()
	raised(french, 0)
	f.approve("fr1", french)
	if approvals := f.events(french, "approved"); len(approvals[len(approvals)-1].Overridden) != 1 {
		t.Errorf("the history hides the override: %+v", approvals)
	}
	f.Replace(french, "20", "20 vraiment")
	f.sync()
	raised(french, 1)
}

func TestAnApprovalStopsWhileAColleagueEdits(t *testing.T) {
	f := newFixture(t, settings)
	attend := func(person string, a desk.Attendance) []desk.Presence {
		return must(f.remote(person).Attend(f.Context(), a))
	}
	version := must(f.local("ops").Overview(f.Context(), "")).Version
	attend("ops", desk.Attendance{Page: french, Editing: true})
	if others := attend("fr1", desk.Attendance{Page: french}); len(others) != 1 || others[0].Person != "ops" || !others[0].Editing {
		t.Errorf("fr1 sees %+v", others)
	}
	if others := attend("de1", desk.Attendance{Page: french, Editing: true}); len(others) != 0 {
		t.Errorf("de1, who may not read the page, sees %+v", others)
	}
	if must(f.local("ops").Overview(f.Context(), "")).Version != version {
		t.Error("presence was written to the store")
	}
	if out := f.decide("fr1", french, desk.Decision{Route: desk.RouteApprove, Force: true}); out.Refusal != desk.Busy {
		t.Errorf("%+v", out)
	}
	attend("ops", desk.Attendance{})
	f.approve("fr1", french)

	attend("ops", desk.Attendance{Page: german, Editing: true})
	if out := f.decide("de1", german, desk.Decision{Route: desk.RouteApprove, Anyway: true}); out.Refusal != "" {
		t.Errorf("%+v", out)
	}
}
