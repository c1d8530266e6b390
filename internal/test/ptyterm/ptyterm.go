// Package ptyterm runs a program on a pseudo-terminal and keeps its screen, for
// tests and for the picture in the docs. It must not know the program.
package ptyterm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"sync"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// A Terminal has 256 colours, and answers none of the program's questions.
type Terminal struct {
	cmd *exec.Cmd
	pty *os.File

	mu      sync.Mutex
	display *vt.Emulator
	output  []byte
	changed chan struct{}
	ended   chan struct{}
}

// Start runs cmd on a terminal of the given size. The caller must call Wait or Close.
func Start(cmd *exec.Cmd, width, height int) (*Terminal, error) {
	cmd.Env = append(cmd.Environ(), "TERM=xterm-256color", "COLORTERM=", "CI=")
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	if err != nil {
		return nil, fmt.Errorf("start %s on a terminal: %w", cmd.Path, err)
	}
	t := &Terminal{cmd: cmd, pty: file, display: vt.NewEmulator(width, height), changed: make(chan struct{}), ended: make(chan struct{})}
	go func() { _, _ = io.Copy(io.Discard, t.display) }() // its answers, which block it until they are read
	go t.readOutput()
	return t, nil
}

func (t *Terminal) readOutput() {
	defer close(t.ended)
	if answers, ok := t.display.InputPipe().(io.Closer); ok {
		defer answers.Close()
	}
	for buffer := make([]byte, 1<<16); ; {
		n, err := t.pty.Read(buffer)
		t.mu.Lock()
		t.output = append(t.output, buffer[:n]...)
		_, _ = t.display.Write(buffer[:n]) // it fails only once closed
		close(t.changed)
		t.changed = make(chan struct{})
		t.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// Type sends keys in one write.
func (t *Terminal) Type(keys string) error {
	_, err := t.pty.WriteString(keys)
	return err
}

// Resize changes the size, as dragging a window does.
func (t *Terminal) Resize(width, height int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.display.Resize(width, height)
	return pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
}

var padding = regexp.MustCompile(`(?m) +$`)

// Await returns the screen's text once done is true of it, or else with the reason that it never will be.
func (t *Terminal) Await(ctx context.Context, done func(screen string) bool) (string, error) {
	for stop := error(nil); ; {
		t.mu.Lock()
		screen, changed := padding.ReplaceAllString(t.display.String(), ""), t.changed
		t.mu.Unlock()
		if done(screen) {
			return screen, nil
		}
		if stop != nil {
			return screen, stop
		}
		select {
		case <-changed:
		case <-t.ended:
			stop = errors.New("the program has ended")
		case <-ctx.Done():
			stop = ctx.Err()
		}
	}
}

// Inspect holds the screen still while look reads it.
func (t *Terminal) Inspect(look func(*vt.Emulator)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	look(t.display)
}

// Transcript returns all that the program has written.
func (t *Terminal) Transcript() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.output)
}

// Wait returns how the program ended, once all that it wrote is on the screen.
func (t *Terminal) Wait() error {
	err := t.cmd.Wait()
	<-t.ended
	return errors.Join(err, t.pty.Close())
}

// Close kills the program, unless it has been waited for.
func (t *Terminal) Close() {
	if t.cmd.ProcessState == nil {
		_ = t.cmd.Process.Kill() // it may have ended by itself
		_ = t.Wait()
	}
}
