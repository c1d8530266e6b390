// Package child runs a program that a site names: a command step, an agent or
// a translator. No shell is involved. It knows nothing of what the program is for.
package child

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/signoff/signoff/internal/text/termsafe"
)

var (
	// ErrNotFound matches a program that is absent or is no program: trying
	// again is of no use until somebody acts. The error is a *StartError.
	ErrNotFound = errors.New("the program cannot be started")
	// ErrTooMuchOutput matches a program that was ended for passing MaxOutput.
	ErrTooMuchOutput = errors.New("it wrote too much")
)

// A Command is a program and what it is given.
type Command struct {
	Dir       string   // where it runs, and what a program such as ./push.sh is relative to
	Args      []string // the program, then its arguments
	Env       []string // KEY=value, added to this process's
	Stdin     []byte
	MaxOutput int // bytes of standard output; 16 MiB if zero
}

// A StartError says why a program cannot be started, and what to do about it.
type StartError struct{ Cause, Remedy string }

func (e *StartError) Error() string { return e.Cause + "; " + e.Remedy }
func (e *StartError) Unwrap() error { return ErrNotFound }

// Run returns what the program wrote, even if it failed. The end of ctx ends
// the program and the processes it started, and the error then wraps the
// context's cause. An exit status is wrapped as an *exec.ExitError.
func Run(ctx context.Context, c Command) (stdout []byte, err error) {
	if len(c.Args) == 0 || c.Args[0] == "" {
		return nil, &StartError{"the command is empty", `give "command" a list of arguments, the program first`}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	out, errs := &limitedBuffer{limit: cmp.Or(c.MaxOutput, 16<<20), stop: stop}, &tail{}
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, bytes.NewReader(c.Stdin), out, errs
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.WaitDelay = time.Second // a daemon that it started may hold the pipes for ever
	killChildrenToo(cmd)

	err = cmd.Start()
	if err == nil {
		err = cmd.Wait()
		if err == nil || errors.Is(err, exec.ErrWaitDelay) {
			return out.text, nil
		}
	} else if why := c.explainStart(cmd.Path, err); why != nil {
		return nil, why
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return out.text, fmt.Errorf("run %s: %w%s", termsafe.Line(c.Args[0]), err, errs)
}

// explainStart explains a failure to start, unless it may pass, as a lack of memory does.
func (c Command) explainStart(path string, err error) *StartError {
	program := fmt.Sprintf("the program %q", c.Args[0])
	switch {
	case errors.Is(err, fs.ErrNotExist) && c.fileExists(path):
		return &StartError{program + " cannot be run", "correct its #! line, which must name an installed program and not end in a carriage return"}
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist), errors.Is(err, exec.ErrDot), errors.Is(err, syscall.ENOTDIR):
		return &StartError{program + " is not found", `install it, or correct "command": a list of arguments, with ./ before a script in the site`}
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENOEXEC):
		return &StartError{program + " cannot be run", "make it executable, with a #! line if it is a script"}
	}
	return nil
}

func (c Command) fileExists(path string) bool {
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.Dir, path)
	}
	_, err := os.Stat(path)
	return err == nil
}

type limitedBuffer struct {
	text  []byte
	limit int
	stop  context.CancelCauseFunc
}

func (c *limitedBuffer) Write(p []byte) (int, error) {
	if len(c.text)+len(p) > c.limit {
		err := fmt.Errorf("%w (over %d bytes)", ErrTooMuchOutput, c.limit)
		c.stop(err)
		return 0, err
	}
	c.text = append(c.text, p...)
	return len(p), nil
}

// tail keeps the end of standard error, where the cause usually is.
type tail struct{ end []byte }

func (t *tail) Write(p []byte) (int, error) {
	const size = 400
	t.end = append(t.end, p...)
	t.end = t.end[max(0, len(t.end)-size):]
	return len(p), nil
}

func (t *tail) String() string {
	if text := strings.TrimSpace(strings.ToValidUTF8(string(t.end), "")); text != "" {
		return ": " + termsafe.Line(text)
	}
	return ""
}
