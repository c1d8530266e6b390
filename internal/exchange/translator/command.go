package translator

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/sys/child"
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
		l, names[i] = hide(keep.protect(parse(text)))
		fmt.Fprintf(&in, frame, l)
	}
	out, err := c.run(ctx, r, in.Bytes())
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(out) {
		return nil, failedRun(fmt.Errorf("run %s: its output is not UTF-8; have it write UTF-8", c.argv[0]))
	}
	answers := slices.Collect(strings.Lines(strings.TrimPrefix(out, "\ufeff")))
	for len(answers) > len(r.Texts) && strings.TrimSpace(answers[len(answers)-1]) == "" {
		answers = answers[:len(answers)-1]
	}
	if len(answers) != len(r.Texts) {
		return nil, failedRun(fmt.Errorf("run %s: it wrote %d lines for the %d it was given; it must write one line for each", c.argv[0], len(answers), len(r.Texts)))
	}
	for i, answer := range answers {
		answers[i] = names[i].restore(parse(unframe.Replace(strings.TrimRight(answer, "\r\n")))).String()
	}
	return answers, nil
}

func (c command) run(ctx context.Context, r Request, in []byte) (string, error) {
	out, err := child.Run(ctx, child.Command{
		Dir: c.dir, Args: c.argv, Stdin: in, MaxOutput: 1<<20 + 16*len(in),
		Env: []string{"SIGNOFF_SOURCE=" + r.Source, "SIGNOFF_TARGET=" + r.Target},
	})
	if start, ok := errors.AsType[*child.StartError](err); ok {
		return "", &Held{Cause: start.Cause, Remedy: start.Remedy}
	}
	if errors.Is(err, child.ErrTooMuchOutput) {
		err = fmt.Errorf("run %s: it wrote far more than it was given; it must write one line for each", c.argv[0])
	}
	if err != nil {
		return "", failedRun(err)
	}
	return string(out), nil
}

// failedRun holds only the language, since a program does not say whether it lacks that one or is down.
func failedRun(err error) *Outage {
	return &Outage{Err: err, DoubtAfter: doubtIfPaid, OneLanguage: true}
}
