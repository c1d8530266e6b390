package e2e

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/test/ptyterm"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// A terminal is the real program on an 80x24 pty, which counts the keys that it is sent.
type terminal struct {
	testing.TB
	*ptyterm.Terminal
	keystrokes int
}

func onTerminal(t testing.TB, cmd *exec.Cmd) *terminal {
	t.Helper()
	term, err := ptyterm.Start(cmd, 80, 24)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(term.Close)
	return &terminal{TB: t, Terminal: term}
}

// inboxOf opens a person's inbox, and returns once the site is being watched.
func inboxOf(s *sitetest.Site, person string) *terminal {
	s.Helper()
	term := onTerminal(s, s.Command("--as", person))
	term.shows(" watching ")
	return term
}

// press sends keys of one character each, and returns once the screen shows the texts.
func (t *terminal) press(keys string, texts ...string) {
	t.Helper()
	t.keystrokes += len([]rune(keys))
	t.write(keys, texts...)
}

// write is press for words that a person types into a field.
func (t *terminal) write(words string, texts ...string) {
	t.Helper()
	if err := t.Type(words); err != nil {
		t.Fatal(err)
	}
	t.shows(texts...)
}

// shows waits for texts, which may be wrapped over lines, and returns the screen.
func (t *terminal) shows(texts ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // only keeps a broken test from hanging
	defer cancel()
	screen, err := t.Await(ctx, func(screen string) bool {
		screen = strings.Join(strings.Fields(screen), " ")
		screen = strings.ReplaceAll(screen, "not watching", "idle")
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
	if err != nil {
		t.Fatalf("waiting for %q: %v\n%s", texts, err, screen)
	}
	return screen
}

func (t *terminal) quit() {
	t.Helper()
	t.write("q")
	if err := t.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, t.shows())
	}
}
