package publish_test

import (
	"testing"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
)

const (
	fromSecond = "publishAt: 2000-01-02 09:00"
	fromThird  = "publishAt: 2000-01-03 09:00"
	untilFifth = "unpublishAt: 2000-01-05 09:00"
)

// move reschedules de/a.
func move(action desk.Action, to time.Time, wantError string) step {
	return func(r *rig) {
		r.wantError(r.on("de/a", func(tx *store.Tx, p ledger.Page, _ ledger.Revision) error {
			return r.publisher.Reschedule(tx, p, publish.Move{Action: action, To: to, By: desk.Caller{Person: "ops"}})
		}), wantError)
	}
}

func TestAppointmentsFallDue(t *testing.T) {
	play(t, []story{
		{"goes live and comes down on time", "", []step{
			approve("de/a", fromSecond, untilFifth),
			at("2 08:59"), live(""), at("2 09:00"), live("de/a=1"), at("5 08:59"), live("de/a=1"), at("5 09:00"), live(""),
		}},
		{"in each region's zone", "", []step{
			approve("de/a", fromSecond), approve("fr/a", fromSecond),
			at("2 07:59"), live(""), at("2 08:00"), live("fr/a=1"), at("2 09:00"), live("de/a=1 fr/a=1"),
		}},
		{"approved after its time", "", []step{at("3 00:00"), approve("de/a", fromSecond), live("de/a=1")}},
		{"approved after its end", "", []step{approve("de/a"), at("6 00:00"), approve("de/a", untilFifth), live("")}},
		{"what is live stays meanwhile", "", []step{approve("de/a"), approve("de/a", fromSecond), live("de/a=1"), at("2 09:00"), live("de/a=2")}},
		{"kept while a newer revision is in review", "", []step{approve("de/a", fromSecond), save("de/a", fromSecond), at("2 09:00"), live("de/a=1")}},
		{"replaced by a newer approval", "", []step{
			approve("de/a", fromSecond), approve("de/a", fromThird), at("3 08:59"), live(""), at("3 09:00"), live("de/a=2"),
		}},
		{"dropped by a take-down", "", []step{approve("de/a", fromSecond), takeDown("de/a"), at("3 00:00"), live("")}},
		{"moved later", "", []step{
			approve("de/a", fromSecond), move(desk.Publish, january("4 12:00"), ""), at("4 11:59"), live(""), at("4 12:00"), live("de/a=1"),
		}},
		{"cancelled", "", []step{approve("de/a", fromSecond), move(desk.Publish, time.Time{}, ""), at("3 00:00"), live("")}},
		{"not moved past its end", "", []step{
			approve("de/a", fromSecond, untilFifth), move(desk.Publish, january("6 00:00"), "it would come down before it goes live"),
			at("2 09:00"), live("de/a=1"),
		}},
		{"a live page is given only an end", "", []step{
			approve("de/a"), move(desk.Publish, january("2 00:00"), "no such appointment"),
			move(desk.Unpublish, january("2 00:00"), ""), at("1 23:59"), live("de/a=1"), at("2 00:00"), live(""),
		}},
	})
}

func TestAppointmentsLapse(t *testing.T) {
	appointed, due := approve("de/a", fromSecond), at("2 09:00")
	deleted := change("de/a", ledger.Removed, func(p *ledger.Page) { p.Gone = true })
	refuseTakeDown := change("de/a", ledger.Rejected, func(*ledger.Page) {})
	lapsed := func(why string) step { return told("did not go live as planned: "+why, "maya", "fr1") }
	play(t, []story{
		{"rejected", "", []step{appointed, reject("de/a"), due, live(""), lapsed("legal has rejected it since")}},
		{"deleted", "", []step{appointed, deleted, due, live(""), lapsed("its file was deleted")}},
		{"made a draft", "", []step{
			appointed, change("de/a", ledger.Retired, func(p *ledger.Page) { p.Retired = "its master is a draft" }),
			due, live(""), lapsed("its master is a draft"),
		}},
		{"its address is taken", "", []step{
			appointed, rename("de/a", "/de/b.md"), save("de/c"), rename("de/c", "/de/a.md"), approve("de/c"),
			due, live("de/a=2"), lapsed("another page is live at its address"),
		}},
		{"not if its take-down was refused", "", []step{appointed, deleted, refuseTakeDown, due, live("de/a=1")}},
		{"not if the deleted page is live", "", []step{approve("de/a"), appointed, deleted, due, live("de/a=2")}},
	})
}

func TestAppointmentsAreSuspendedAndResumed(t *testing.T) {
	appointed, due := approve("de/a", fromSecond), at("2 09:00")
	suspended := func(why string) step { return told("will not go live as planned: "+why, "maya", "fr1", "ops") }
	family := func(name string) step {
		return change("de/a", ledger.Moved, func(p *ledger.Page) { p.Family = name })
	}
	masterFault := func(cause string) step {
		return onPage("en/a", func(r *rig, tx *store.Tx, p ledger.Page, _ ledger.Revision) error {
			ledger.SetFault(tx, p.ID, ledger.Reading, ledger.Fault{Cause: cause})
			r.publisher.ApplyDue(tx, r.pages["de/a"])
			return nil
		})
	}
	restored := onPage("de/a", func(r *rig, tx *store.Tx, p ledger.Page, _ ledger.Revision) error {
		r.publisher.SuspendRestored(tx, p)
		return nil
	})
	play(t, []story{
		{"its dates change, until it is approved again", "", []step{
			appointed, save("de/a", fromThird), suspended("its dates have changed"), at("4 00:00"), live(""), release("de/a"), live("de/a=2"),
		}},
		{"its master's dates change", "", []step{
			save("en/a", fromSecond), approve("de/a"), save("en/a", fromThird), suspended("its dates have changed"), at("4 00:00"), live(""),
		}},
		{"its master cannot be read for a while", "", []step{
			save("en/a", fromSecond), approve("de/a"), masterFault("broken"), suspended("it or its master cannot be read"),
			due, live(""), masterFault(""), live("de/a=1"),
		}},
		{"the change is taken back", "", []step{appointed, save("de/a", fromThird), save("de/a", fromSecond), due, live("de/a=1")}},
		{"another spelling is no change", "", []step{appointed, save("de/a", "publishAt: 2 January 2000 09:00"), due, live("de/a=1")}},
		{"naming a zone is a change", "", []step{appointed, save("de/a", fromSecond+" UTC"), due, live("")}},
		{"an admin gives it a time", "", []step{
			appointed, save("de/a", fromThird), move(desk.Publish, january("4 00:00"), ""),
			at("3 23:59"), live(""), at("4 00:00"), live("de/a=1"),
		}},
		{"it leaves the layout, and comes back", "", []step{
			appointed, family(""), suspended("it is no longer in the layout"), due, live(""),
			move(desk.Publish, january("2 09:00"), "no longer in the layout"), family("a.md"), live("de/a=1"),
		}},
		{"after a restore, only an admin resumes it", "", []step{
			appointed, restored, suspended("the store is new or from a backup"), due, save("de/a", fromSecond), live(""),
			move(desk.Publish, january("2 09:00"), ""), live("de/a=1"),
		}},
	})
}

func TestACopyFollowsItsMastersDates(t *testing.T) {
	planned := func(from, until string) step {
		return onPage("de/a", func(r *rig, tx *store.Tx, p ledger.Page, head ledger.Revision) error {
			got, err := r.publisher.Planned(tx, p, head)
			for _, date := range []struct {
				got  time.Time
				want string
			}{{got.From, from}, {got.Until, until}} {
				if date.got.IsZero() != (date.want == "") || date.want != "" && !date.got.Equal(january(date.want)) {
					r.Errorf("planned from %v until %v, want from %q until %q", got.From, got.Until, from, until)
				}
			}
			return err
		})
	}
	unaligned := onPage("de/a", func(_ *rig, tx *store.Tx, _ ledger.Page, head ledger.Revision) error {
		head.Unaligned = true
		ledger.PutRevision(tx, &head)
		return nil
	})
	detached := change("de/a", ledger.Detached, func(p *ledger.Page) { p.Detached = true })
	campaignMoved := func(r *rig) {
		r.Update(func(tx *store.Tx) {
			ledger.PutCampaign(tx, "summer", ledger.Campaign{GoesLive: &ledger.Move{To: "2000-01-04 12:00", Said: tx.Now(), Replaces: []string{"2000-01-03 09:00"}}})
		})
	}
	master := save("en/a", fromThird, untilFifth, inSummer)
	play(t, []story{
		{"neither has any", "", []step{save("en/a"), save("de/a"), planned("", "")}},
		{"it has none", "", []step{master, save("de/a"), planned("3 09:00", "5 09:00")}},
		{"its own come first", "", []step{master, save("de/a", fromSecond, "unpublishAt: 2000-01-08"), planned("2 09:00", "8 00:00")}},
		{"it lacks one", "", []step{master, save("de/a", fromSecond), planned("2 09:00", "5 09:00")}},
		{"unaligned, never before its master", "", []step{master, save("de/a", fromSecond), unaligned, planned("3 09:00", "5 09:00")}},
		{"unaligned, after its master", "", []step{master, save("de/a", "publishAt: 2000-01-04"), unaligned, planned("4 00:00", "5 09:00")}},
		{"detached", "", []step{master, save("de/a"), detached, planned("", "")}},
		{"its campaign was moved", "", []step{master, save("de/a"), campaignMoved, planned("4 12:00", "5 09:00")}},
		{"a date written after the move wins", "", []step{master, campaignMoved, save("de/a", fromSecond), planned("2 09:00", "5 09:00")}},
	})
}

const inSummer = "campaignId: summer"

func TestAHeldCampaignGoesLiveTogether(t *testing.T) {
	const (
		hold       = "hold_campaigns: true\n"
		everywhere = "de/a=1 fr/a=1 ja/a=1"
	)
	master := save("en/a", inSummer)
	twoApproved := all(master, approve("de/a", inSummer), approve("fr/a", inSummer))
	last := approve("ja/a", inSummer)
	launch := func(r *rig) {
		r.Update(func(tx *store.Tx) { r.campaigns.EndHold(tx, "summer", ledger.Entry{Actor: "ops"}) })
	}
	play(t, []story{
		{"not held by default", "", []step{twoApproved, live("de/a=1 fr/a=1")}},
		{"exempted", hold + "campaigns: {summer: {hold: false}}\n", []step{twoApproved, live("de/a=1 fr/a=1")}},
		{"in no campaign", hold, []step{save("en/a"), approve("de/a"), live("de/a=1")}},
		{"waits for a missing copy", hold, []step{twoApproved, live(""), last, live(everywhere), told("summer is live everywhere: 3 pages", "maya")}},
		{"waits for a rejected copy", hold, []step{twoApproved, reject("de/a"), last, live("")}},
		{"waits for another master's copies", hold, []step{twoApproved, save("en/b", inSummer), last, live("")}},
		{"a changed master needs new approvals", hold, []step{
			twoApproved, master, last, live(""), approve("de/a", inSummer), approve("fr/a", inSummer), live("de/a=2 fr/a=2 ja/a=1"),
		}},
		{"an edited copy keeps its approval", hold, []step{twoApproved, save("de/a", inSummer), last, live(everywhere)}},
		{"a page also waits for its time", hold, []step{
			twoApproved, approve("ja/a", inSummer, fromSecond), live("de/a=1 fr/a=1"), at("2 09:00"), live(everywhere),
		}},
		{"released by an admin", hold, []step{twoApproved, launch, live("de/a=1 fr/a=1"), last, live(everywhere)}},
		{"corrections go live one by one", hold, []step{twoApproved, last, master, approve("de/a", inSummer), live("de/a=2 fr/a=1 ja/a=1")}},
	})
}
