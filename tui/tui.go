// Package tui is the inbox: the screens on which people review pages and
// follow campaigns. It knows a site only as a desk, and keeps no state outside
// a call of Run, so that many people's screens can share a process. It serves
// only this module's commands, since a desk's types are internal.
package tui

import (
	"cmp"
	"context"
	"io"
	"os"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/desk"
)

// A Desk is the part of a person's desk that the screens use.
type Desk interface {
	desk.Reviews
	desk.Discussions
	desk.Reports
	desk.Workflows
	desk.Releases
	desk.Jobs
	desk.Costs
	desk.Oversight
	desk.Remedies
	desk.Wording
	desk.Triage
	Rollout(context.Context, desk.RolloutRequest) (desk.SyncReport, error)
}

// Options describe the terminal. The zero value is this process's own.
type Options struct {
	Input  io.Reader
	Output io.Writer
	// Env is the terminal's environment, which says what colours it has.
	Env []string
	// Sizes brings the size of a terminal that Output cannot be asked for.
	Sizes <-chan Size
	// Editor is the command that edits a whole page, given its file as the
	// last argument. Without one, pages are edited a segment at a time.
	Editor []string
	Demo   *Demo
	// Now is the time that dates are shown against, and in its location.
	Now func() time.Time
}

// A Size is a terminal's, in cells.
type Size struct{ Width, Height int }

// Run shows the inbox until the person quits or ctx ends, and then lets the
// decisions that could still be undone take effect. It handles no signals.
func Run(ctx context.Context, d Desk, opts Options) error {
	opts.Output = cmp.Or[io.Writer](opts.Output, os.Stdout)
	if opts.Env == nil {
		opts.Env = os.Environ()
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	m := newModel(ctx, d, opts)
	settings := []tea.ProgramOption{
		tea.WithOutput(opts.Output), tea.WithEnvironment(opts.Env),
		tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler(),
	}
	if opts.Input != nil {
		settings = append(settings, tea.WithInput(opts.Input))
	}
	program := tea.NewProgram(m, settings...)

	running, stop := context.WithCancel(ctx)
	defer stop()
	go relay(running, program, opts.Sizes)
	if m.demo.Play != nil {
		go m.startPilot(running, program.Send)()
	}
	_, err := program.Run()
	m.cancel()
	defer m.review.reporter.wait()
	defer m.review.attendant.wait()
	_, _ = io.WriteString(opts.Output, m.unsentText()) // the terminal may have gone

	// A decision stands even if its terminal has gone.
	last, done := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer done()
	waiting, fault := confirm(last, m.desk, m.decisions.unconfirmed())
	for _, said := range waiting {
		_, _ = io.WriteString(opts.Output, said+"\r\n") // the terminal may have gone
	}
	if fault != nil {
		return fault
	}
	return err
}

func relay(ctx context.Context, program *tea.Program, sizes <-chan Size) {
	for {
		select {
		case <-ctx.Done():
			program.Quit()
			return
		case size, open := <-sizes:
			if !open {
				sizes = nil
				continue
			}
			program.Send(tea.WindowSizeMsg(size))
		}
	}
}
