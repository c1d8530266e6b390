//go:build unix

package child

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func program(t *testing.T, text string, mode os.FileMode) Command {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "p.sh"), []byte(text), mode); err != nil {
		t.Fatal(err)
	}
	return Command{Dir: dir, Args: []string{"./p.sh", "$HOME; a"}}
}

func TestAProgramGetsItsArgumentsAsText(t *testing.T) {
	c := program(t, "#!/bin/sh\necho \"$1\" $WORD *; cat", 0o755)
	c.Env, c.Stdin = []string{"WORD=b"}, []byte("c")
	if out, err := Run(t.Context(), c); err != nil || string(out) != "$HOME; a b p.sh\nc" {
		t.Errorf("%q, %v", out, err)
	}
}

func TestAFailureIsOneLine(t *testing.T) {
	c := program(t, "#!/bin/sh\necho half; seq 1000 >&2; printf 'no \\033pair' >&2; exit 3", 0o755)
	c.Stdin = make([]byte, 1<<20) // never read
	out, err := Run(t.Context(), c)
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || exit.ExitCode() != 3 || string(out) != "half\n" || errors.Is(err, ErrNotFound) {
		t.Fatalf("%q, %v", out, err)
	}
	if s := err.Error(); !strings.HasPrefix(s, "run ./p.sh: exit status 3: ") || !strings.HasSuffix(s, "999 1000 no ␛pair") {
		t.Error(s)
	}
}

func TestProgramsThatCannotStart(t *testing.T) {
	for want, c := range map[string]Command{
		"is empty":            {},
		`"./a" is not found`:  {Dir: t.TempDir(), Args: []string{"./a"}},
		`"a -u" is not found`: {Args: []string{"a -u"}},
		"make it executable":  program(t, "#!/bin/sh\n", 0o644),
		"with a #! line":      program(t, "echo\n", 0o755),
		"carriage return":     program(t, "#!/bin/sh\r\necho\r\n", 0o755),
	} {
		if _, err := Run(t.Context(), c); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func TestEndlessOutputIsEnded(t *testing.T) {
	if _, err := Run(t.Context(), Command{Args: []string{"yes"}, MaxOutput: 100}); !errors.Is(err, ErrTooMuchOutput) {
		t.Error(err)
	}
}

func TestCancellingEndsTheChildren(t *testing.T) {
	c := program(t, "#!/bin/sh\nsleep 600 >pipe &\nwait", 0o755)
	if err := syscall.Mkfifo(filepath.Join(c.Dir, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	done := make(chan error, 1)
	go func() {
		_, err := Run(ctx, c)
		done <- err
	}()
	pipe, err := os.Open(filepath.Join(c.Dir, "pipe")) // returns once the child has started
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	late := errors.New("too late")
	cancel(late)
	if _, err := io.ReadAll(pipe); err != nil { // returns once the child is gone
		t.Fatal(err)
	}
	if err := <-done; !errors.Is(err, late) {
		t.Error(err)
	}
}
