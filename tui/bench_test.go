package tui

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/desk"
)

// A bench drives the model on one goroutine, with no terminal and no timers.
type bench struct{ *model }

type failer interface{ Fatal(...any) }

func newBench(t failer, d Desk, w, h int) bench {
	m := newModel(context.Background(), d, Options{Output: io.Discard, Env: []string{"TERM=xterm-256color"}, Now: func() time.Time { return noon }})
	b := bench{m}
	b.run(tea.WindowSizeMsg{Width: w, Height: h})
	if !b.review.loaded() {
		t.Fatal("the inbox did not open:\n" + b.View())
	}
	return b
}

// run delivers a message and every reply that follows, and draws after each, as Bubble Tea does.
func (b bench) run(msg tea.Msg) {
	b.handle(msg)
	b.settle()
	work := b.cmds
	b.cmds, b.timers = nil, nil
	b.View()
	if !b.review.drawnAt.IsZero() {
		b.review.drawnAt = b.review.drawnAt.Add(-sightTime)
	}
	for _, cmd := range work {
		b.run(cmd())
	}
}

func (b bench) press(r rune) { b.run(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}) }

func largeDesk(n int) *memoryDesk {
	d, sale := newDesk(), wrongPrice()
	for i := range n {
		sale.Item.Title, sale.Item.Page, sale.Item.Campaign = "Soldes "+itoa(i), "/content/fr/"+itoa(i)+".md", "campaign-"+itoa(i/108)
		d.add(sale)
	}
	return d
}

func atBothSizes(b *testing.B, run func(b *testing.B, w, h int)) {
	b.Run("80x24", func(b *testing.B) { run(b, 80, 24) })
	b.Run("250x70", func(b *testing.B) { run(b, 250, 70) })
}

// BenchmarkKeyToFrame moves down 100,000 items, to the frame that shows the next page.
func BenchmarkKeyToFrame(b *testing.B) {
	d := largeDesk(100_000)
	atBothSizes(b, func(b *testing.B, w, h int) {
		screen := newBench(b, d, w, h)
		for b.Loop() {
			screen.press('j')
		}
		if !strings.Contains(screen.View(), "Soldes "+itoa(b.N)) {
			b.Fatal("the cursor is elsewhere:\n" + screen.View())
		}
	})
}

// BenchmarkFirstFrame opens an inbox of 100,000 items, to the frame that shows its first page.
func BenchmarkFirstFrame(b *testing.B) {
	d := largeDesk(100_000)
	atBothSizes(b, func(b *testing.B, w, h int) {
		for b.Loop() {
			newBench(b, d, w, h)
		}
	})
}

// BenchmarkFilterKeystroke types and deletes a digit over 10,000 items, to the frame that shows the matches.
func BenchmarkFilterKeystroke(b *testing.B) {
	d := largeDesk(10_000)
	atBothSizes(b, func(b *testing.B, w, h int) {
		screen := newBench(b, d, w, h)
		for _, r := range "/soldes 7" {
			screen.press(r)
		}
		keys := []tea.KeyMsg{{Type: tea.KeyRunes, Runes: []rune{'7'}}, {Type: tea.KeyBackspace}}
		for i := 0; b.Loop(); i++ {
			screen.run(keys[i%2])
			if got := screen.inbox.window.Total; got != []int{111, 1111}[i%2] {
				b.Fatalf("%d matches", got)
			}
		}
	})
}

// BenchmarkLongPage goes from end to end of a page of 10,000 paragraphs.
func BenchmarkLongPage(b *testing.B) {
	rows := make([]desk.Row, 10_000)
	for i := range rows {
		rows[i] = wrongPrice().Rows[6]
	}
	long := page("long", "Long")
	long.Rows = rows
	screen := newBench(b, newDesk(long), 80, 24)
	screen.run(tea.KeyMsg{Type: tea.KeyEnter})
	for i := 0; b.Loop(); i++ {
		screen.review.arrange()
		screen.press([]rune("Gg")[i%2])
	}
}
