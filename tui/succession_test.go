package tui

import (
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

func TestAKeyOnItsWayNeverApprovesTheNewcomer(t *testing.T) {
	views := map[string][]string{"list": nil, "review": {enter}, "from the grid": {"2", enter}, "from a notice": {"4", enter}}
	for name, keys := range views {
		for _, late := range []time.Duration{0, time.Millisecond, 50 * time.Millisecond, 900 * time.Millisecond, time.Minute} {
			t.Run(name+" after "+late.String(), func(t *testing.T) {
				d := busyDesk()
				d.reviews["1"].Item.Checks = nil
				use(t, d, func(term *terminal) {
					term.press(keys...)
					var next desk.ItemID
					d.change(func() { next = d.supersede("1", "Tout autre.") })
					term.wait(late)
					term.press("a")
					term.decided(d, "")
					term.shows("Not approved")
					term.wait(reactionTime)
					term.press("G")
					if name == "list" {
						term.press(enter, "G")
					}
					term.shows("Tout autre.")
					term.press("a")
					term.decided(d, "approve "+string(next))
				})
			})
		}
	}
}

func TestAHeldKeyDoesNotCountAsReading(t *testing.T) {
	d := newDesk(clean(2)...)
	use(t, d, func(term *terminal) {
		d.change(func() { d.supersede("1", "Autre.") })
		term.press("a", "aaa", "a")
		term.decided(d, "")
	})
}

func TestAKeyOnItsWayNeverApprovesTheNeighbour(t *testing.T) {
	d := newDesk(clean(2)...)
	use(t, d, func(term *terminal) {
		d.change(func() { d.end("1", desk.End{Refusal: desk.Decided, Message: "approved by fr2"}) })
		term.wait(beat)
		term.shows("“Page 1”: approved by fr2", "▸  Page 2")
		term.press("a")
		term.decided(d, "")
		term.wait(reactionTime)
		term.press("a")
		term.decided(d, "approve 2")
	})
}

func TestAPageBeingReadWaitsForItsSuccessor(t *testing.T) {
	d := newDesk(clean(2)...)
	use(t, d, func(term *terminal) {
		term.press(enter)
		d.change(func() { d.end("1", desk.End{Refusal: desk.OutOfDate, Message: "its master changed"}) })
		term.wait(time.Minute)
		term.press("a")
		term.shows("Texte 1.", "This review has ended: its master changed")
		d.change(func() { d.supersede("1", "Autre.") })
		term.wait(beat)
		term.shows("[−Texte 1][+Autre].", "This is a new version")
		term.decided(d, "")
	})
}

func TestANewVersionIsComparedWithTheOneThatWasRead(t *testing.T) {
	for name, keys := range map[string][]string{"list": nil, "review": {enter}, "from a notice": {"4", enter}} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(page("sale", "Soldes", row(desk.Paragraph, "Save now.", "Moins 20 %.")))
			d.notices = busyDesk().notices
			use(t, d, func(term *terminal) {
				term.press(keys...)
				id := desk.ItemID("1")
				for _, figure := range []string{"30", "40"} { // the first of them is never read
					d.change(func() { id = d.supersede(id, "Moins "+figure+" %.") })
					term.wait(beat)
					term.shows("Moins [−20][+"+figure+"] %.", "1 change since you opened it")
				}
			})
		})
	}
}

func TestTheCursorStaysOnItsItem(t *testing.T) {
	d := newDesk(clean(400)...)
	use(t, d, func(term *terminal) {
		term.press("G", "kk")
		d.change(func() { d.order = append(d.order[300:], d.order[:200]...) })
		term.wait(beat)
		term.shows("▸  Page 398", "98 of 300")
		term.press("a")
		term.decided(d, "approve 398")
	})
}
