package tui

import (
	"slices"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func (t *terminal) asked(d *memoryDesk, want ...string) {
	t.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	if !slices.Equal(d.requests, want) {
		t.Fatalf("asked %q, want %q:\n%s", d.requests, want, t.screen())
	}
}

func TestTheGridIsWalkedByFolderAndFiltered(t *testing.T) {
	use(t, manualDesk(), func(term *terminal) {
		term.press("2", "G")
		term.shows("2 Pages", "▸ Page 1001", "1002/1002")
		term.press("g", "j", enter)
		term.shows("reference/", "▸ Page 0", "esc up")
		term.press(esc)
		term.shows("▸ reference/ 250")
		term.press("/", "Old ", enter)
		term.shows("filter: Old", "OldPage 2")
		term.press(esc)
		term.lacks("OldPage")
	})
}

func TestNudgingAndReassigningReachWhatWasChosen(t *testing.T) {
	d := manualDesk()
	use(t, d, func(term *terminal) {
		term.press("2", right, "n", enter, "")
		term.shows("de1 (3 pages)", "de2 (3 pages, 2h ago)")
		term.asked(d)
		term.press("By Friday", enter, "")
		term.shows("Nudged de1 (3 pages).")
		term.press("D", down, enter, "", "fr2", enter, enter, "")
		term.shows("1 item is now with fr2.", "it is assigned to legal")
		term.asked(d, "nudge { false guides/ de [] } By Friday", "reassign { false  de [] } fr2")
	})
}

func TestANoticeThatAsksForARemedyOffersTheKeyToAdminsOnly(t *testing.T) {
	for _, admin := range []bool{true, false} {
		d := newDesk()
		d.admin, d.notices = admin, []desk.Notice{{ID: "1", Page: "/content/fr/sale.md", Text: `an admin runs "signoff scheduled cancel"`}}
		use(t, d, func(term *terminal) {
			term.press("4")
			if !admin {
				term.lacks("! fix")
				return
			}
			term.shows("! fix")
			term.press("!")
			term.shows("Take down /content/fr/sale.md")
		})
	}
}

func TestAnAdminIsNotSentToAnAdmin(t *testing.T) {
	d := manualDesk()
	d.problems = []string{"hugo.toml:3: the table is not closed"}
	use(t, d, func(term *terminal) {
		term.press("!")
		term.shows("the table is not closed")
		term.lacks("An admin can see to this")
	})
}

func TestARemedyAsksFirstAndIsOfferedOnlyWhenNeeded(t *testing.T) {
	d := manualDesk()
	use(t, d, func(term *terminal) {
		term.shows("! fix")
		term.press("!", enter, "", esc, enter, "")
		term.shows("Let the held changes in?", "would start 1080 reviews")
		term.asked(d)
		term.press("y", "", "")
		term.asked(d, "let-in")
		term.shows("Synced.", "Nothing needs an admin")
		d.change(func() {})
		term.press(esc)
		term.lacks("! fix")
	})
}
