package tui

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/testenv"
)

// typeAt sends text a character at a time, or in one write if pace is 0.
func (t *terminal) typeAt(pace time.Duration, text string) {
	if pace == 0 {
		t.press(text)
		return
	}
	for _, r := range text {
		if _, err := io.WriteString(t.keyboard, string(r)); err != nil {
			t.Fatal(err)
		}
		t.wait(pace)
	}
}

func TestTypedWordsDecideNothing(t *testing.T) {
	for _, text := range []string{"/sac", "approve", "a sale", "ja bitte", "are you there\r", "are", "really bad\r", "aqua", "maybe", "да a", "x\x7fa\ra", "x\ta"} {
		for _, pace := range []time.Duration{0, time.Second} {
			t.Run(text+" "+pace.String(), func(t *testing.T) {
				d := newDesk(clean(4)...)
				use(t, d, func(term *terminal) {
					term.press(enter)
					term.typeAt(pace, text)
					term.wait(holdTime)
					term.decided(d, "")
					if len(d.confirmed) > 0 {
						t.Errorf("%v took effect", d.confirmed)
					}
				})
			})
		}
	}
}

func TestRandomSentencesDecideNothingOnAnyScreen(t *testing.T) {
	testenv.Slow(t)
	vocabulary := strings.Fields(`add about again area really read every the price sale maybe any just know near Lyon Ryan Please Take
		avec après argent rien encore été oui jamais mais aber auch Arbeit rabatt nicht eins Bitte Danke Kalt größer yes`)
	screens := []string{"", enter, enter + "v", "*", "*a", "m", "2", "3", "4", "?", "H", "!"}
	paces := []time.Duration{0, 60 * time.Millisecond, 200 * time.Millisecond}
	for seed := range 2 * len(screens) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		var sentence string
		for range 3 {
			sentence += vocabulary[random.IntN(len(vocabulary))] + []string{" ", ", ", enter, "x\x7f "}[random.IntN(4)]
		}
		t.Run(itoa(seed)+" "+sentence, func(t *testing.T) {
			d := operatorsDesk()
			use(t, d, func(term *terminal) {
				term.press(screens[seed%len(screens)])
				term.wait(2 * time.Second)
				term.typeAt(paces[random.IntN(len(paces))], sentence+enter)
				term.wait(2 * time.Second)
				term.decided(d, "")
				if len(d.edits)+len(d.requests) > 0 {
					t.Errorf("edited %v and asked %v", d.edits, d.requests)
				}
			})
		})
	}
}

func TestAVerySlowWordIsTakenBack(t *testing.T) {
	d := newDesk(clean(2)...)
	use(t, d, func(term *terminal) {
		term.typeAt(2500*time.Millisecond, "add a")
		term.decided(d, "")
	})
}

func TestTypingIsToldAndEnds(t *testing.T) {
	for name, end := range map[string]func(*terminal){
		"esc":   func(term *terminal) { term.press(esc) },
		"arrow": func(term *terminal) { term.press(up) },
		"pause": func(term *terminal) { term.wait(typingPause + time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(clean(4)...)
			use(t, d, func(term *terminal) {
				term.press("a")
				term.wait(time.Second)
				term.press("add")
				term.shows("ignored as text", "Press esc", "Taken back, as part of a word: “Page 2”")
				end(term)
				term.lacks("ignored as text")
				term.press("a", enter+"a")
				term.decided(d, "approve 1, approve 2, approve 3")
			})
		})
	}
}

func TestAReasonIsSentAfterAPauseOrAnArrow(t *testing.T) {
	d := newDesk(clean(3)...)
	use(t, d, func(term *terminal) {
		term.press("r", "typo"+enter, "rtypo"+enter)
		term.decided(d, "reject 1")
		term.shows("Not sent")
		term.press(right + enter)
		term.decided(d, "reject 1, reject 2")
	})
}

func TestDecisionsInARowAreNamedAndUndone(t *testing.T) {
	d := newDesk(clean(6)...)
	use(t, d, func(term *terminal) {
		term.press("aarNo"+enter, " j a")
		term.shows("Approved “Page 1”", "Approved “Page 2”", "Rejected “Page 3”", "Approved 2 pages  u undo")
		for _, left := range []string{"approve 1, approve 2, reject 3", "approve 1, approve 2", "approve 1", ""} {
			term.press("u")
			term.decided(d, left)
		}
		term.lacks("u undo")
	})
}

func TestABulkReportStopsOfferingUndo(t *testing.T) {
	use(t, busyDesk(), func(term *terminal) {
		term.press("*ay")
		term.shows("skipped", "u undo")
		term.wait(8 * time.Second)
		term.lacks("u undo")
	})
}

func TestAPageThatStillWaitsIsTold(t *testing.T) {
	d := newDesk(clean(2)...)
	waits := desk.Outcome{Page: "sale.md", Message: "waits for fr1 at Regional Review", Status: desk.InReview}
	d.results = map[desk.ItemID]desk.Outcome{"1": waits}
	use(t, d, func(term *terminal) {
		term.press("a")
		term.wait(holdTime)
		term.shows("» Approved “Page 1”: waits for fr1 at Regional Review")
		term.hangUp()
		if err := <-term.done; err != nil || !strings.Contains(term.output.String(), "sale.md: waits for fr1") {
			t.Errorf("leaving did not tell it, or gave the error %v", err)
		}
	})
}
