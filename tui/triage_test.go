package tui

import (
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

// decidedDesk has an approval and a rejection behind it.
func decidedDesk() *memoryDesk {
	d := busyDesk()
	d.decisions = []desk.Decision{
		{Items: []desk.Ref{"1"}, Route: desk.RouteReject, Comment: "The discount is 30%"},
		{Items: []desk.Ref{"4"}, Route: desk.RouteApprove},
	}
	return d
}

// urgentDesk has a blocked, a returned and an overdue page ahead of the others, and a colleague at work.
func urgentDesk() *memoryDesk {
	d := busyDesk()
	d.reviews["3"].Item.Returned = desk.AfterRejection
	d.order, d.urgent = []desk.ItemID{"1", "3", "4", "2", "5"}, 3
	d.colleagues = []desk.Presence{{Person: "fr2", Name: "Luc"}}
	return d
}

func TestAnApprovalIsFollowedByLiveAndCanBeWithdrawn(t *testing.T) {
	d := newDesk(page("boots", "Bottes"), page("bags", "Sacs"))
	d.results = map[desk.ItemID]desk.Outcome{"1": {Status: desk.Live}, "2": {Status: desk.Live}}
	use(t, d, func(term *terminal) {
		term.press("a")
		term.wait(holdTime)
		term.shows("Approved “Bottes”: live")
		term.press("a")
		term.wait(holdTime)
		term.shows("Approved 2 pages: live", "Y lists what you decided", "Y to withdraw")
		term.press("Y", "j", "X")
		term.shows("Withdraw your approval of “Bottes”", "The page comes off the live site.")
		term.press(enter)
		term.shows("Reason is needed")
		term.press("Wrong price", enter)
		term.shows("Withdrew “Bottes”: it is off the live site. It is in review again.", "withdrawn")
		term.lacks("2 pages: live")
		if want := (desk.Withdrawal{Page: "1", Reason: "Wrong price"}); len(d.withdrawals) != 1 || d.withdrawals[0] != want {
			term.Fatalf("withdrew %v, want %v", d.withdrawals, want)
		}
	})
}

func TestUndoIsNotOfferedOnceItIsTooLate(t *testing.T) {
	for _, keys := range []string{"*ay", "*ay" + enter, "*an"} {
		use(t, busyDesk(), func(term *terminal) {
			term.press(keys)
			term.shows("u undo")
			term.wait(8 * time.Second)
			term.lacks("u undo")
		})
	}
}

func TestASnoozedPageLeavesTheListUntilItIsWoken(t *testing.T) {
	d := newDesk(page("boots", "Bottes"))
	use(t, d, func(term *terminal) {
		term.press("z", "Never", enter)
		term.shows("Snooze “Bottes”", "✗")
		term.press(esc, "z", "3d", enter)
		term.shows("Snoozed “Bottes” until", "The deadline is before that", "z shows the 1 snoozed page")
		term.press("z")
		term.shows("snoozed until", "z wake")
		term.press("z")
		term.wait(slowestLetter)
		term.shows("“Bottes” is waiting for you again")
		term.lacks("snoozed")
	})
}

func TestTheListCanBeSortedOtherwise(t *testing.T) {
	d := urgentDesk()
	use(t, d, func(term *terminal) {
		term.shows("Blocked, returned or late", "↺")
		term.press("s", down, enter)
		term.shows("By deadline")
		term.lacks("Blocked, returned or late")
		if d.sortedBy != desk.ByDue {
			term.Fatalf("asked for the order %q", d.sortedBy)
		}
	})
}

func TestColleaguesLearnWhichPageIsOpen(t *testing.T) {
	d := urgentDesk()
	attends := func(term *terminal, page string, editing bool) {
		term.Helper()
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.attendance.Page != page || d.attendance.Editing != editing {
			term.Fatalf("the desk has %+v, want %q and editing %t", d.attendance, page, editing)
		}
	}
	use(t, d, func(term *terminal) {
		first := d.reviews["1"].Item.Page
		term.wait(attendEvery)
		term.shows("Luc is reading this too")
		attends(term, first, false)
		term.press("e")
		attends(term, first, true)
		term.press(esc, "2")
		attends(term, "", false)
		d.change(func() { d.colleagues = nil })
		term.press("1")
		term.wait(attendEvery)
		term.lacks("Luc")
		term.hangUp()
		term.wait(beat)
		attends(term, "", false)
	})
}

func TestAnApprovalAsksWhileAColleagueEdits(t *testing.T) {
	d := newDesk(page("boots", "Bottes"), page("bags", "Sacs"))
	d.refuse["1"] = desk.Outcome{Refusal: desk.Busy, Message: "Luc is editing this page"}
	use(t, d, func(term *terminal) {
		term.press("ay")
		term.shows("Luc is editing this page", "y approve anyway")
		term.decided(d, "")
		term.press("y")
		term.decided(d, "approve 1")
	})
}
