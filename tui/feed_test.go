package tui

import (
	"slices"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"pgregory.net/rapid"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/testenv"
)

// Replies come here in any order, with keys and the site's changes between them.
func TestTheKeptFrameIsNeverStale(t *testing.T) {
	testenv.Slow(t)
	keys := []tea.KeyMsg{{Type: tea.KeyEnter}, {Type: tea.KeyEsc}, {Type: tea.KeyRight}, {Type: tea.KeyCtrlD}}
	for _, r := range "jkG11234/oryuwvHW" {
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) { // the clock stands still, as between two ticks
			d := adminDesk()
			b := newBench(t, d, 80, 24)
			defer b.cancel()
			var pending []tea.Cmd
			for range 80 {
				var msg tea.Msg = reply(func() bool {
					b.epoch++
					return false
				})
				switch event, id := rapid.IntRange(0, 9).Draw(t, "event"), b.inbox.id; {
				case event < 6 && len(pending) > 0:
					i := rapid.IntRange(0, len(pending)-1).Draw(t, "reply")
					msg = pending[i]()
					pending = slices.Delete(pending, i, i+1)
				case event%3 == 0:
					msg = rapid.SampledFrom(keys).Draw(t, "key")
				case id == "" || d.reviews[id].Ended != nil:
				case event == 7:
					d.supersede(id, "Autre.")
				case event == 8:
					d.end(id, desk.End{Refusal: desk.Decided, Message: "approved by fr2"})
				}
				b.handle(msg)
				pending, b.cmds, b.timers = append(pending, b.cmds...), nil, nil
				kept := b.View()
				b.view = ""
				if b.View() != kept {
					t.Fatalf("the screen shows\n%s\nand should show\n%s", kept, b.View())
				}
			}
		})
	})
}

func TestAnAnswerThatRepeatsItselfIsNotDrawn(t *testing.T) {
	b := newBench(t, busyDesk(), 80, 24)
	defer b.cancel()
	b.epoch++
	b.load()
	if len(b.cmds) == 0 {
		t.Fatal("nothing was asked again")
	}
	for _, cmd := range b.cmds {
		b.handle(cmd())
		if b.view == "" || b.review.drawnWidth == 0 {
			t.Error("the frame was thrown away")
		}
	}
}

func TestASessionAsksForItsListOnce(t *testing.T) {
	d := newDesk(clean(3)...)
	d.delay["Overview"] = overviewWait / 2
	use(t, d, func(term *terminal) {
		term.shows("1 of 3")
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.calls["Inbox"] != 1 || d.calls["Review"] != 1 {
			term.Errorf("the desk was asked %v", d.calls)
		}
	})
}

func TestASlowOverviewHoldsUpNeitherTheListNorKeys(t *testing.T) {
	d := newDesk(clean(3)...)
	d.delay["Overview"] = 20 * time.Second
	use(t, d, func(term *terminal) {
		term.shows("1 of 3")
		term.press("j")
		term.shows("2 of 3")
	})
}
