package tui

import (
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

const leftButton, wheelDown = 0, 65

func TestFilter(t *testing.T) {
	d := newDesk(clean(30)...)
	use(t, d, func(term *terminal) {
		term.press("/", "page 2")
		term.shows("/page 2 · 11 pages")
		term.press("x")
		term.shows("No page matches “page 2x”")
		term.press(backspace + enter + "ja")
		term.decided(d, "approve 20")
		term.press(esc)
		term.shows("▸  Page 21", "20 of 29")
	})
}

func TestRepliesToOutdatedRequestsAreDropped(t *testing.T) {
	d := newDesk(clean(30)...)
	use(t, d, func(term *terminal) {
		d.change(func() { d.delay["Inbox"] = 5 * time.Second })
		term.press("/page 1")
		d.mu.Lock()
		d.delay["Inbox"] = 0
		d.mu.Unlock()
		term.press("7")
		term.wait(10 * time.Second)
		term.shows("/page 17 · 1 page")
	})
}

func TestABusySiteIsLookedAtSparingly(t *testing.T) {
	d := newDesk(clean(1)...)
	d.delay["Inbox"] = 100 * time.Millisecond
	use(t, d, func(term *terminal) {
		for range 2000 {
			d.change(func() { d.add(warned()) })
			time.Sleep(time.Millisecond)
		}
		term.lacks("1 of 1 ")
		term.wait(time.Second)
		term.shows("1 of 2001")
		if n := d.calls["Inbox"]; n > 15 {
			t.Errorf("2,000 changes in two seconds made %d requests", n)
		}
	})
}

func TestOnlyAdminsSeeEveryonesItems(t *testing.T) {
	d := newDesk(clean(1)...)
	use(t, d, func(term *terminal) {
		term.press("o")
		term.shows("Only admins")
		d.change(func() { d.admin = true })
		term.press(esc, "o")
		term.shows("Everyone's · 1 page", "approvers-fr")
	})
}

func TestALaterReviewShowsWhatChanged(t *testing.T) {
	use(t, newDesk(secondReview()), func(term *terminal) {
		term.press(enter)
		term.lacks("Faites pour durer")
		term.press("c")
		term.shows("▌ Boots from [−€69][+€59].")
		term.press("n")
		term.shows("▌ Open until")
		term.press("w")
		term.shows("Faites pour durer", "▌ Open until")
	})
}

func TestEveryLineOfALongPageCanBeReached(t *testing.T) {
	var long strings.Builder
	for i := range 600 {
		long.WriteString("mot" + itoa(i) + ". ")
	}
	use(t, newDesk(page("long", "Long", row(desk.Paragraph, "Words.", long.String()), row(desk.Paragraph, "End.", "Fin."))), func(term *terminal) {
		term.press(enter)
		seen := ""
		for n := 0; n < 30 && !strings.Contains(seen, "Fin."); n++ {
			term.press("j")
			seen += term.screen()
		}
		for word := range strings.FieldsSeq(long.String() + "Fin.") {
			if !strings.Contains(seen, word) {
				t.Fatalf("j went past %s", word)
			}
		}
	})
}

func TestMouse(t *testing.T) {
	d := busyDesk()
	use(t, d, func(term *terminal) {
		term.pointAt("Save 30%", wheelDown)
		term.shows("▸  Soldes", "Livraison offerte")
		term.pointAt("2026-w35", wheelDown)
		term.shows("▸  Retours")
		term.pointAt("Rentrée", leftButton)
		term.pointAt("Rentrée des classes     ↑", leftButton)
		term.shows("Master en", "Des sacs")
		term.pointAt("a approve", leftButton)
		term.decided(d, "approve 4")
		term.pointAt("Campaigns", leftButton)
		term.pointAt("✗  ", leftButton)
		term.shows("Wrong date")
	})
}

func TestTheGridOpensAReviewOrAHistory(t *testing.T) {
	d := busyDesk()
	use(t, d, func(term *terminal) {
		term.press("2j" + enter)
		term.shows("Renvoyez-le.")
		term.press("a")
		term.decided(d, "approve 2")
		term.shows("28 of 35 live", "u undo")
		term.press(right + enter)
		term.shows("History of /content/de/returns.md")
		term.press(esc)
		d.change(func() { d.campaigns[1].Live++ })
		term.wait(beat)
		term.shows("29 of 35 live")
	})
}

func TestWorkflowsByState(t *testing.T) {
	use(t, busyDesk(), func(term *terminal) {
		term.press("3" + right + right + right)
		term.shows("the quota is used up", "▶ □    Translation")
		term.lacks("/content/fr/sale.md")
	})
}

func TestEveryNoticeCanBeMarkedAsRead(t *testing.T) {
	use(t, busyDesk(), func(term *terminal) {
		term.press("4")
		term.shows("Notices 1", "▸●")
		term.press("m")
		term.lacks("Notices 1")
		term.lacks("●")
	})
}

func TestANoticeOpensItsPageAndIsRead(t *testing.T) {
	d := busyDesk()
	use(t, d, func(term *terminal) {
		term.press("4" + enter)
		term.shows("Économisez 20 %")
		term.lacks("Notices 1")
		term.press(esc)
		term.shows("enter open the page")
		term.lacks("●")
	})
}
