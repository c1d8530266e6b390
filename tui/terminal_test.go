package tui

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

const enter, esc, down, up, right = "\r", "\x1b", "\x1b[B", "\x1b[A", "\x1b[C"

var trailingSpace = regexp.MustCompile(`(?m) +$`)

// A terminal runs the inbox on an emulator, in time that passes only when the test lets it.
type terminal struct {
	*testing.T
	keyboard io.Writer
	sizes    chan Size
	hangUp   context.CancelFunc
	done     chan error

	mu      sync.Mutex
	display *vt.Emulator
	output  strings.Builder
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.output.Write(p)
	return t.display.Write(p)
}

// use runs a script at an 80x24 terminal, once the inbox has opened.
func use(t *testing.T, d Desk, script func(*terminal)) { useWith(t, d, Options{}, script) }

func useWith(t *testing.T, d Desk, opts Options, script func(*terminal)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		if d, ok := d.(*memoryDesk); ok {
			d.changed = make(chan struct{}) // one that belongs to the bubble
		}
		input, keyboard := io.Pipe()
		ctx, hangUp := context.WithCancel(t.Context())
		term := &terminal{T: t, keyboard: keyboard, sizes: make(chan Size), hangUp: hangUp, done: make(chan error, 1), display: vt.NewEmulator(80, 24)}
		opts.Input, opts.Output, opts.Sizes, opts.Now = input, term, term.sizes, func() time.Time { return noon }
		opts.Env = append([]string{"TERM=xterm-256color"}, opts.Env...)
		go func() {
			term.done <- Run(ctx, d, opts)
			close(term.done)
		}()
		defer func() {
			hangUp()
			keyboard.Close()
			if err := <-term.done; err != nil {
				t.Error(err)
			}
			time.Sleep(time.Minute) // for what is still waiting on a slow desk
		}()
		term.wait(beat)
		script(term)
	})
}

// beat is a moment: long enough for the screen to follow, too short for a person to.
const beat = 300 * time.Millisecond

func (t *terminal) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// press sends each string in one write, and lets the screen follow.
func (t *terminal) press(keys ...string) {
	for _, k := range keys {
		if _, err := io.WriteString(t.keyboard, k); err != nil {
			t.Fatal(err)
		}
		t.wait(beat)
	}
}

func (t *terminal) resize(w, h int) {
	t.mu.Lock()
	t.display.Resize(w, h)
	t.mu.Unlock()
	t.sizes <- Size{w, h}
	t.wait(beat)
}

func (t *terminal) screen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return trailingSpace.ReplaceAllString(t.display.String(), "")
}

// pointAt sends a mouse button at the first cell of some text.
func (t *terminal) pointAt(text string, button int) {
	t.Helper()
	for y, l := range strings.Split(t.screen(), "\n") {
		if before, _, found := strings.Cut(l, text); found {
			t.press(fmt.Sprintf("\x1b[<%d;%d;%dM", button, ansi.StringWidth(before)+1, y+1))
			return
		}
	}
	t.Fatalf("no %q to point at:\n%s", text, t.screen())
}

func (t *terminal) shows(texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(t.screen(), text) {
			t.Fatalf("the screen lacks %q:\n%s", text, t.screen())
		}
	}
}

func (t *terminal) lacks(text string) {
	t.Helper()
	if strings.Contains(t.screen(), text) {
		t.Fatalf("the screen has %q:\n%s", text, t.screen())
	}
}

func (t *terminal) decided(d *memoryDesk, want string) {
	t.Helper()
	if got := d.decided(); got != want {
		t.Fatalf("decided %q, want %q:\n%s", got, want, t.screen())
	}
}
