package tui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/desk"
)

// A Pilot works the keyboard for the visitor of a demo, from another goroutine.
// Once the visitor has taken over, its context is done and its methods do nothing.
type Pilot struct {
	ctx  context.Context
	m    *model
	send func(tea.Msg)
}

// A Sight is what a pilot can tell from the screen.
type Sight struct {
	// Ready says that every key has been acted on, and the screen has loaded.
	Ready   bool
	Reading bool        // a page fills the screen
	Page    desk.Review // the one that is read, or under the list's cursor
	Open    int         // how many rows wait
	Pages   int         // how many pages those stand for
	// CampaignLive says that the latest news is a campaign that is live everywhere.
	CampaignLive bool
}

// playback is the state of the pilot, as the screen knows it.
type playback struct {
	stop    context.CancelFunc // nil unless the pilot has the keyboard
	caption string
	key     string // the last that the pilot pressed as a command
	keyAt   time.Time
}

// startPilot gives the demo's pilot the keyboard, and returns the function that plays.
func (m *model) startPilot(ctx context.Context, send func(tea.Msg)) (play func()) {
	ctx, m.playback.stop = context.WithCancel(ctx)
	p := &Pilot{ctx, m, send}
	return func() {
		m.demo.Play(ctx, p)
		p.do(func() {
			m.playback.stop()
			m.playback.stop = nil
		})
	}
}

// do runs on Bubble Tea's loop, so that nothing of the pilot's follows the key that takes over.
func (p *Pilot) do(work func()) { onLoop(p, true, func() struct{} { work(); return struct{}{} }) }

func onLoop[T any](p *Pilot, isNews bool, work func() T) (result T) {
	done := make(chan T, 1)
	p.send(reply(func() bool {
		if p.ctx.Err() == nil {
			done <- work()
		}
		return isNews
	}))
	select {
	case result = <-done:
	case <-p.ctx.Done():
	}
	return result
}

// Say narrates. The last thing said stays until the visitor presses a key.
func (p *Pilot) Say(text string) { p.do(func() { p.m.playback.caption = text }) }

// Press presses a key: a character, "enter", "esc", "end" or "backspace".
func (p *Pilot) Press(name string) {
	k := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
	if named, ok := map[string]tea.KeyType{"enter": tea.KeyEnter, "esc": tea.KeyEsc, "end": tea.KeyEnd, "backspace": tea.KeyBackspace, " ": tea.KeySpace}[name]; ok {
		k.Type = named
	}
	p.do(func() {
		m := p.m
		if m.dialog == nil || len(k.Runes) > 1 {
			m.playback.key, m.playback.keyAt = name, time.Now()
		}
		if k.Type != tea.KeyRunes && k.Type != tea.KeySpace {
			k.Runes = nil
		}
		m.typing = typing{} // however fast it plays, its commands are no words
		m.enqueue(k)
	})
}

// Look returns what is on screen.
func (p *Pilot) Look() Sight {
	return onLoop(p, false, func() Sight {
		m := p.m
		return Sight{
			Ready:   len(m.queue) == 0 && m.writing == "" && m.top().ready(),
			Reading: m.review.onTop, Page: m.review.page.answer().Review, Open: m.inbox.window.Total,
			Pages: m.inbox.window.Total + m.inbox.window.Folded, CampaignLive: m.pulse.campaignLive() != nil,
		}
	})
}

// takeOver ends the playback at the visitor's key or click, and reports whether that is all the key does.
func (m *model) takeOver() bool {
	stop := m.playback.stop
	m.playback = playback{}
	if stop == nil {
		return false
	}
	stop()
	m.queue, m.typing = nil, typing{}
	m.closeDialog() // or the visitor's next key could send what the pilot was typing
	clear(m.drafts)
	m.announce("You have taken over. " + keyHelp.label + " lists every key.")
	return true
}

// narration is the pilot's caption, under a rule with its latest key. Its height is fixed, so that the page above keeps still.
func (m *model) narration(w int) []line {
	const keyShownFor = 1500 * time.Millisecond
	p := m.playback
	if p.caption == "" {
		return nil
	}
	state := put(muted, "any key takes over")
	if p.stop == nil {
		state = put(muted, "the keyboard is yours")
	}
	pressed := put(reverse|bold, " "+p.key+" ").shownIf(time.Since(p.keyAt) < keyShownFor)
	caption := hang(put(accent|bold, "» "), put(bold, p.caption), w)
	return append([]line{titled(pressed, state, w)}, box(caption, w, 2)...)
}
