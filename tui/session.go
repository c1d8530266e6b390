package tui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/desk"
)

// A session is what one person's screens share: the desk, what it says of the
// person, and the means to ask, tell and send. It knows no screen.
type session struct {
	desk   Desk
	ctx    context.Context // ends with the session
	cancel context.CancelFunc
	now    func() time.Time
	began  time.Time

	width, height int
	overview      desk.Overview // screens only read it
	offline       error         // why the desk does not answer
	epoch         int           // grows whenever what was loaded may be stale
	writing       string        // the change that the desk is making, in words
	dialog        *dialog
	drafts        drafts
	flash         flash
	pulse         pulse

	outbox       []tea.Msg // for the model, before the next key
	cmds, timers []tea.Cmd // for Bubble Tea to start
}

// send gives the model one of the messages in navigation.go.
func (ui *session) send(msg tea.Msg) { ui.outbox = append(ui.outbox, msg) }

// seesAll reports whether the person is offered everyone's items and the site's jobs.
func (ui *session) seesAll() bool { return ui.overview.Admin || ui.overview.Auditor }

// readOnly is what an auditor is told on pressing a key that would change something.
const readOnly = "You are an auditor, who may read everything and change nothing."

// A flash says what came of the last key, until the next or for a while.
type flash struct {
	text line
	at   time.Time
}

const flashTime = 10 * time.Second

func (ui *session) tell(text string) {
	ui.flash = flash{cat(put(good|bold, "✓ "), say(normal, text)), time.Now()}
}

func (ui *session) announce(text string) {
	ui.flash = flash{cat(put(accent|bold, "» "), say(normal, text)), time.Now()}
}

func (ui *session) warn(text string) {
	ui.flash = flash{cat(put(caution|bold, "! "), say(caution, text)), time.Now()}
}

func (f flash) fresh() bool { return len(f.text) > 0 && time.Since(f.at) < flashTime }

func (f flash) draw(w, h int) []line { return atMost(hang(f.text[:1], f.text[1:], w), h, w) }
