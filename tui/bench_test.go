package tui

import (
	"context"
	"io"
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
	work := b.cmds
	b.cmds, b.timers = nil, nil
	b.View()
	if !b.review.drawnAt.IsZero() {
		b.review.drawnAt = b.review.drawnAt.Add(-displayDelay)
	}
	for _, cmd := range work {
		b.run(cmd())
	}
}

func (b bench) press(r rune) { b.run(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}) }

// A Bench is a bench for the benchmarks on a real site, which cannot be in this package.
type Bench struct{ bench }

func NewBench(t failer, d Desk, w, h int) Bench { return Bench{newBench(t, d, w, h)} }

func (b Bench) Press(k tea.KeyMsg) { b.run(k) }

// Place returns the cursor's place in the list, and the list's length.
func (b Bench) Place() (index, total int) { return b.inbox.index, b.inbox.window.Total }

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
