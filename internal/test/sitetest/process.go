package sitetest

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/sys/quietterm"
)

const asProgram = "SIGNOFF_TEST_AS_PROGRAM"

// Main makes the test binary the program, if [Site.Command] started it. TestMain calls it first.
func Main() {
	quietterm.Restore()
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
}

// Command returns the program as a process of its own, as ops unless args have
// --as. It is killed when the test ends.
func (s *Site) Command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		s.Fatal(err)
	}
	cmd := exec.CommandContext(s.Context(), self, s.withDefaults(args)...)
	cmd.Env = append(os.Environ(), asProgram+"=1")
	return cmd
}

// Serve keeps the site running in this process until the test ends, and returns once it is watching.
func (s *Site) Serve() *host.Site {
	s.Helper()
	running, err := host.Open(s.Context(), s.Dir, host.Options{Run: true, Version: cli.Version()})
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() {
		if err := running.Close(); err != nil {
			s.Error(err)
		}
	})
	Await(s, running.Desk(desk.Caller{Person: "ops"}), "the watcher", func(o desk.Overview) bool { return o.Watching })
	return running
}

// awaitTimeout only keeps a broken test from hanging.
const awaitTimeout = 2 * time.Minute

// Await returns once done is true. It asks again each time that the site changes.
func Await(t testing.TB, d desk.Desk, what string, done func(desk.Overview) bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), awaitTimeout)
	defer cancel()
	for seen := (desk.Overview{}); ; {
		next, err := d.Overview(ctx, seen.Version)
		if err != nil {
			t.Fatalf("waiting for %s: %v; the site's problems: %q", what, err, seen.Problems)
		}
		seen = next
		if done(seen) {
			return
		}
	}
}
