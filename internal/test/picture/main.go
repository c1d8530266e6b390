// Picture runs the demo on a terminal and saves its screen as the README's picture:
//
//	go run ./internal/test/picture docs/inbox.svg
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"

	"github.com/signoff/signoff/internal/test/ptyterm"
)

const columns, rows = 140, 28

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
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	demo := exec.CommandContext(ctx, program, "demo", dir+"/site")
	demo.Env = append(os.Environ(), "NO_COLOR=", "SIGNOFF_USER=")
	term, err := ptyterm.Start(demo, columns, rows)
	if err != nil {
		return err
	}
	defer term.Close()

	for _, step := range []struct {
		keys  string
		shows []string
	}{
		{"", []string{"Inbox 9", "─ watching ─"}},
		{"G", []string{"9 of 9", "✗ 1 blocking", "30% is missing", "Delivery is free"}},
	} {
		typed := term.Type(step.keys)
		screen, err := term.Await(ctx, func(screen string) bool {
			return !slices.ContainsFunc(step.shows, func(text string) bool { return !strings.Contains(screen, text) })
		})
		if err := errors.Join(typed, err); err != nil {
			return fmt.Errorf("wait for %q: %w\n%s", step.shows, err, screen)
		}
	}
	var picture string
	term.Inspect(func(screen *vt.Emulator) { picture = svg(screen) })
	return os.WriteFile(file, []byte(picture), 0o666)
}
