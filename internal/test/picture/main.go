// Picture runs "signoff demo --play" on a terminal, and saves what it shows as the README's animation:
//
//	go run ./internal/test/picture docs/inbox.svg
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"

	"github.com/signoff/signoff/internal/test/ptyterm"
)

const (
	columns, rows = 112, 26
	frameTime     = 300 * time.Millisecond
	lastFrameTime = 6 * time.Second
	longestPlay   = 5 * time.Minute
)

// What the screen shows in the first frame, in the one for viewers that do not animate, and in the last.
const firstShows, posterShows, lastShows = "any key takes over", "A check has caught a mistake", "the keyboard is yours"

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./internal/test/picture FILE.svg")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(file string) error {
	// The site's folder is on screen, so it has a fixed name.
	dir := filepath.Join(os.TempDir(), "signoff-demo")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "signoff")
	if out, err := exec.Command("go", "build", "-o", program, "github.com/signoff/signoff").CombinedOutput(); err != nil {
		return fmt.Errorf("build signoff: %w\n%s", err, out)
	}
	demo := exec.Command(program, "demo", "--play", dir+"/site")
	demo.Env = append(os.Environ(), "NO_COLOR=", "SIGNOFF_USER=")
	term, err := ptyterm.Start(demo, columns, rows)
	if err != nil {
		return err
	}
	defer term.Close()
	f, err := record(term)
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d frames, %s\n", file, len(f.frames), time.Duration(len(f.frames))*frameTime)
	return os.WriteFile(file, []byte(f.svg()), 0o666)
}

// record takes a frame at each tick, until the play has ended.
func record(term *ptyterm.Terminal) (f film, err error) {
	ticks := time.NewTicker(frameTime)
	defer ticks.Stop()
	var text string
	for began := time.Now(); !strings.Contains(text, lastShows); <-ticks.C {
		if time.Since(began) > longestPlay {
			return f, errors.New("the play did not end:\n" + text)
		}
		term.Inspect(func(screen *vt.Emulator) {
			text = screen.String()
			if f.poster == 0 && strings.Contains(text, posterShows) {
				f.poster = len(f.frames) + 1
			}
			if len(f.frames) > 0 || strings.Contains(text, firstShows) {
				f.frames = append(f.frames, drawRows(screen))
			}
		})
	}
	for range lastFrameTime / frameTime {
		f.frames = append(f.frames, f.frames[len(f.frames)-1])
	}
	return f, nil
}
