package tui

import (
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func TestSwitchingPersonKeepsWhatWasTyped(t *testing.T) {
	desks := map[string]*memoryDesk{"fr1": newDesk(clean(2)...), "maya": newDesk(clean(2)...)}
	desks["maya"].person = "maya"
	demo := &Demo{
		People: []Persona{{"fr1", "approves"}, {"maya", "writes"}},
		As: func(handle string) Desk {
			desks[handle].changed = make(chan struct{})
			return desks[handle]
		},
	}
	useWith(t, desks["fr1"], Options{Demo: demo}, func(term *terminal) {
		term.press("CKept for later\x13")
		term.press("rHalf a tho", esc)
		term.press("p" + enter)
		term.shows("You are now maya")
		term.lacks("Kept for later")
		term.press("p" + enter)
		term.shows("You are now fr1", "Kept for later")
		term.press("r")
		term.shows("Half a tho")
	})
}

func TestOpeningAPageReadsItsNewComments(t *testing.T) {
	pages := clean(2)
	pages[0].Item.NewComments, pages[1].Item.Asked = []desk.NoticeID{"7"}, true
	d := newDesk(pages...)
	d.notices = []desk.Notice{{ID: "7", Kind: desk.NoticeComment}}
	useWith(t, d, Options{}, func(term *terminal) {
		term.shows(" » ", " ? ")
		if d.notices[0].Read {
			t.Error("a preview counted as reading")
		}
		term.press(enter)
		if !d.notices[0].Read {
			t.Error("the comment is still new")
		}
	})
}
