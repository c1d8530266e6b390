package tui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

func TestKeysTypedAheadDecideOnePageEach(t *testing.T) {
	d := newDesk(clean(6)...)
	d.delay["Decide"], d.delay["Review"] = 30*time.Millisecond, 20*time.Millisecond
	use(t, d, func(term *terminal) {
		term.press("aaarQua and up and end" + enter + "ja")
		term.wait(time.Second)
		term.decided(d, "approve 1, approve 2, approve 3, reject 4, approve 6")
		if got := d.decisions[3]; got.Comment != "Qua and up and end" || got.Line != 0 || got.Hold != 5*time.Second {
			t.Errorf("rejected with %+v", got)
		}
		for _, text := range []string{"Texte 2.", "Texte 3.", "Texte 6."} {
			if !strings.Contains(term.output.String(), text) {
				t.Errorf("%q was approved without reaching the terminal", text)
			}
		}
	})
}

func TestTextIsNeverTakenForCommands(t *testing.T) {
	manual := clean(2)
	manual[0] = routed(manual[0], "", nil, "done")
	for name, c := range map[string]struct {
		pages []desk.Review
		keys  []string
	}{
		"a reason for a step that cannot be rejected": {manual, []string{"r", "bad", " grammar"}},
		"an edit of what cannot be edited":            {clean(2), []string{enter, "j", "e", "a bag"}},
		"a paste":                                     {clean(2), []string{"\x1b[200~a\x1b[201~"}},
		"words that run into a question":              {[]desk.Review{wrongPrice()}, []string{"a a gay"}},
		"an accent typed with alt":                    {clean(2), []string{"rcaf" + esc + "e", " a"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(c.pages...)
			use(t, d, func(term *terminal) {
				term.press(c.keys...)
				term.decided(d, "")
			})
		})
	}
}

func TestApprovalOfAPageThatWasSlowToAppearIsDropped(t *testing.T) {
	d := newDesk(clean(2)...)
	use(t, d, func(term *terminal) {
		d.change(func() { d.delay["Review"] = 4 * time.Second })
		term.press("ja")
		term.shows("Loading the page")
		term.wait(5 * time.Second)
		term.decided(d, "")
		term.shows("Texte 2.", "had not appeared")
		term.press("a")
		term.decided(d, "approve 2")
	})
}

func TestABlockingCheckNeedsAnOverride(t *testing.T) {
	d := newDesk(wrongPrice(), warned())
	use(t, d, func(term *terminal) {
		term.press("a", "a", enter, esc)
		term.decided(d, "")
		term.press("ay", "a")
		term.decided(d, "approve 1, approve 2")
		if !d.decisions[0].Force || d.decisions[1].Force {
			t.Errorf("only the first is an override: %+v", d.decisions)
		}
	})
}

func TestTheDeskMayBlockToo(t *testing.T) {
	d := newDesk(clean(1)...)
	d.refuse["1"] = desk.Outcome{Refusal: desk.Blocked, Message: "link is now a blocking check"}
	use(t, d, func(term *terminal) {
		term.press("a")
		term.shows("link is now a blocking check", "y approve anyway")
		term.press("y")
		term.decided(d, "approve 1")
	})
}

func TestOtherRoutes(t *testing.T) {
	pages := append(clean(2), takeDown())
	pages[0] = routed(pages[0], "", nil, "done")
	pages[1].Item.Routes = []string{"approve", "reject", "ask legal"}
	d := newDesk(pages...)
	use(t, d, func(term *terminal) {
		term.shows("a done")
		term.lacks("r reject")
		term.press("a", "m", down, down, enter)
		term.shows("Approving takes this page off the live", "a take down")
		term.press("a")
		term.shows("Taking “Printemps” off the site")
		term.decided(d, "done 1, ask legal 2, approve 3")
	})
}

func TestRejection(t *testing.T) {
	d := newDesk(append([]desk.Review{wrongPrice(), wrongPrice()}, clean(1)...)...)
	d.reasons = []string{"Too formal"}
	use(t, d, func(term *terminal) {
		term.press("r", "  "+enter)
		term.shows("The author needs a reason")
		term.press(down, enter)
		term.press("r\t", up, enter)
		term.press(enter, "G", "rNo"+enter)
		got := mapped(d.decisions, func(q desk.Decision) string { return itoa(q.Line) + " " + q.Comment })
		if want := []string{"7 30% is missing, 20% is new", "0 Too formal", "5 No"}; !slices.Equal(got, want) {
			t.Errorf("rejected with %q, want %q", got, want)
		}
		term.shows("Nothing is waiting for you")
	})
}

func TestAReasonOutlivesARefusal(t *testing.T) {
	d := newDesk(clean(1)...)
	use(t, d, func(term *terminal) {
		term.press("rA long and careful reason")
		d.change(func() { d.supersede("1", "Autre.") })
		term.press("", enter)
		term.decided(d, "")
		term.shows("Nothing was done")
		term.press("r")
		term.shows("› A long and careful reason")
	})
}

func TestUndo(t *testing.T) {
	d := newDesk(clean(4)...)
	use(t, d, func(term *terminal) {
		term.press("aa")
		term.shows("Approved “Page 2”  u undo (5s)")
		term.press("u")
		term.decided(d, "approve 1")
		term.shows("▸  Page 2", "Texte 2.")
		term.press("u", " j a")
		term.decided(d, "approve 1, approve 2")
		term.press("u")
		term.decided(d, "")
		term.press("a")
		term.wait(holdTime)
		term.lacks("u undo")
		term.press("u")
		term.shows("Nothing to undo")
		term.decided(d, "approve 1")
	})
}

func TestLeavingConfirms(t *testing.T) {
	for name, leave := range map[string]func(*terminal){
		"q":       func(term *terminal) { term.press("aq") },
		"ctrl+c":  func(term *terminal) { term.press("a", "\x03") },
		"hang up": func(term *terminal) { term.press("a"); term.hangUp() },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(clean(2)...)
			use(t, d, func(term *terminal) {
				leave(term)
				if err := <-term.done; err != nil || !slices.Equal(d.confirmed, []desk.ItemID{"1"}) {
					t.Errorf("confirmed %v, with error %v", d.confirmed, err)
				}
			})
		})
	}
}

func TestBulkNamesWhatItSkips(t *testing.T) {
	d := newDesk(append(clean(4), wrongPrice())...)
	use(t, d, func(term *terminal) {
		term.press(" j j j j ")
		d.change(func() { d.supersede("2", "Autre.") })
		term.press("", "a")
		term.decided(d, "approve 1, approve 3, approve 4")
		term.shows("Approved 3, skipped 2", "“Page 2”", "the page changed after you opened it", "“Soldes d'été”", "blocked by number")
		term.press("u")
		term.decided(d, "")
	})
}

func TestBulkAsksAboutWarnings(t *testing.T) {
	for answer, want := range map[string]string{"y": "approve 1, approve 2", "n": "approve 1", esc: ""} {
		d := newDesk(clean(1)[0], warned())
		use(t, d, func(term *terminal) {
			term.press("*a")
			term.shows("Include 1 page with warnings?")
			term.press(answer)
			term.decided(d, want)
		})
	}
}

func TestMarkAllTakesTheWholeFilteredList(t *testing.T) {
	d := newDesk(clean(1000)...)
	use(t, d, func(term *terminal) {
		term.press("/page 9" + enter + "*rStale" + enter)
		if len(d.decisions) != 111 {
			t.Errorf("rejected %d pages, want the 111 from Page 9 to Page 999", len(d.decisions))
		}
	})
}

func TestADeskThatFailsForAWhile(t *testing.T) {
	d := newDesk(clean(2)...)
	use(t, d, func(term *terminal) {
		d.change(func() { d.broken = errors.New("connection refused") })
		term.press("", "aa")
		term.shows("does not answer", "did not confirm your decision", "Page 2")
		d.change(func() { d.broken = nil })
		term.wait(2 * time.Second)
		term.lacks("does not answer")
		term.press("a")
		term.decided(d, "approve 1")
	})
}

func TestDemo(t *testing.T) {
	d, author := newDesk(clean(2)...), newDesk()
	author.person = "maya"
	demo := &Demo{
		Welcome: "Make yourself at home.",
		People:  []Persona{{"fr1", "approves French pages"}, {"maya", "writes the master"}},
		As: func(string) Desk {
			author.changed = make(chan struct{})
			return author
		},
		Acts: []Act{{"F", "the author fixes a page", func(context.Context) (string, error) {
			return "Maya saw " + plural.Count(len(d.confirmed), "decision"), nil
		}}},
	}
	useWith(t, d, Options{Demo: demo}, func(term *terminal) {
		term.shows("» Make yourself at home.")
		term.press("g")
		term.shows("Demo site: /srv/site", "p switch person", "F the author fixes a page")
		term.press("rNo" + enter + "F")
		term.shows("Maya saw 1 decision")
		term.press("ap" + enter)
		term.shows("You are now maya", "Nothing is waiting for you")
		if !slices.Equal(d.confirmed, []desk.ItemID{"1", "2"}) {
			t.Errorf("confirmed %v", d.confirmed)
		}
	})
}
