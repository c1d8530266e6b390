package translator

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/plain"
)

// command runs a program that reads a text a line and writes one a line.
type command struct {
	dir  string
	argv []string
}

// Starting the program costs more than any one text, so batches are large.
func (command) limits() limits { return limits{texts: 2000, bytes: 1 << 20} }

func (c command) translate(ctx context.Context, r Request) ([]string, error) {
	// Apertium takes a line break for a space: it moves words from one line to
	// the next, and joins lines. Only a block element keeps texts apart.
	frame, unframe := "%s\n", strings.NewReplacer()
	if slices.ContainsFunc(c.argv, func(arg string) bool { return strings.Contains(arg, "apertium") }) {
		frame, unframe = "<p>%s</p>\n", strings.NewReplacer("<p>", "", "</p>", "")
	}
	var in bytes.Buffer
	keep, names := newPhrases(r.Glossary.Keep, ""), make([]hidden, len(r.Texts))
	for i, text := range r.Texts {
		var l line
		l, names[i] = hide(keep.keep(parse(text)))
		fmt.Fprintf(&in, frame, l)
	}
	out, err := c.run(ctx, r, &in)
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(out) {
		return nil, fmt.Errorf("run %s: its output is not UTF-8; have it write UTF-8", c.argv[0])
	}
	answers := slices.Collect(strings.Lines(strings.TrimPrefix(out, "\ufeff")))
	for len(answers) > len(r.Texts) && strings.TrimSpace(answers[len(answers)-1]) == "" {
		answers = answers[:len(answers)-1]
	}
	if len(answers) != len(r.Texts) {
		return nil, fmt.Errorf("run %s: it wrote %d lines for the %d it was given; it must write one line for each", c.argv[0], len(answers), len(r.Texts))
	}
	for i, answer := range answers {
		answers[i] = names[i].restore(parse(unframe.Replace(strings.TrimRight(answer, "\r\n")))).String()
	}
	return answers, nil
}

func (c command) run(ctx context.Context, r Request, in *bytes.Buffer) (string, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	out, errs := &capped{room: 1<<20 + 16*in.Len(), stop: stop}, &tail{}
	cmd := exec.CommandContext(ctx, c.argv[0], c.argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.dir, in, out, errs
	cmd.Env = append(cmd.Environ(), "SIGNOFF_SOURCE="+r.Source, "SIGNOFF_TARGET="+r.Target)
	cmd.WaitDelay = time.Second // a daemon that it started may hold the pipes for ever
	killChildrenToo(cmd)

	switch err := cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return out.text.String(), nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("run %s: %w%s", c.argv[0], context.Cause(ctx), errs)
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist), errors.Is(err, exec.ErrDot):
		return "", &Held{fmt.Sprintf("the program %q is not found", c.argv[0]), `install it, or correct "command": a list of arguments, with ./ before a script in the site`}
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENOEXEC):
		return "", &Held{fmt.Sprintf("the program %q cannot be run", c.argv[0]), "make it executable, with a #! line if it is a script"}
	default:
		return "", fmt.Errorf("run %s: %w%s", c.argv[0], err, errs)
	}
}

// capped stops a program that writes far more than any translation could be.
type capped struct {
	text strings.Builder
	room int
	stop context.CancelCauseFunc
}

func (c *capped) Write(p []byte) (int, error) {
	if c.room -= len(p); c.room < 0 {
		err := errors.New("it wrote far more than it was given; it must write one line for each")
		c.stop(err)
		return 0, err
	}
	return c.text.Write(p)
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
		return ": " + plain.Line(text)
	}
	return ""
}
