package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// controls are the keys that administer an instance. The footer offers admins
// those that suit its state; the desk decides whether each is allowed.
func (ui *session) controls(t desk.Trace, changed func(desk.Instance)) []binding {
	in := t.Instance
	live := ui.overview.Admin && in.ID != "" && in.State != completed && in.State != aborted
	// Only the hint goes by the wording of a step's detail.
	signalled := slices.ContainsFunc(t.Model.Nodes, func(n desk.Node) bool {
		return slices.Contains(t.At, n.ID) && strings.Contains(n.Detail, "signal")
	})
	c := control{ui, in, changed}
	toggle := pauseOrResume(in.Paused)
	return []binding{
		keyRetry.to(func() { c.apply(desk.Retry) }).irreversible().onlyIf(live && in.State == failed),
		keySignal.to(c.asking(c.askSignal)).onlyIf(live && signalled),
		keyPause.to(func() { c.apply(toggle) }).irreversible().as(string(toggle)).onlyIf(live && (in.Paused || in.State != failed)),
		keyAbort.to(c.asking(c.askAbort)).onlyIf(live),
	}
}

func pauseOrResume(paused bool) desk.Control {
	if paused {
		return desk.Resume
	}
	return desk.Pause
}

// A control acts on one instance, and reports what became of it.
type control struct {
	ui      *session
	in      desk.Instance
	changed func(desk.Instance)
}

const noInstance = "There is no workflow here."

var controlled = map[desk.Control]string{
	desk.Pause: "Paused", desk.Resume: "Resumed", desk.Retry: "Retried", desk.Abort: "Aborted", desk.Signal: "Signalled", desk.Halt: "Halted",
}

func (c control) name() string {
	if c.in.Page == "" {
		return "instance " + c.in.ID + " of " + c.in.Model
	}
	return "instance " + c.in.ID + " on " + shortPath(c.in.Page, 32).String()
}

func (c control) request(q desk.ControlRequest) func(context.Context, Desk) (desk.Instance, error) {
	q.Instance = c.in.ID
	return func(ctx context.Context, d Desk) (desk.Instance, error) { return d.Control(ctx, q) }
}

func (c control) done(what desk.Control) func(desk.Instance) {
	return func(in desk.Instance) {
		c.changed(in)
		if what == desk.Retry && in.State == failed {
			c.ui.warn("It failed again: " + in.Cause)
		} else {
			c.ui.tell(controlled[what] + " " + c.name() + ".")
		}
	}
}

func (c control) apply(what desk.Control) {
	if c.in.ID == "" {
		c.ui.warn(noInstance)
		return
	}
	attempt(c.ui, "Saving", "", c.request(desk.ControlRequest{Control: what}), c.done(what))
}

// asking returns ask, or else what says why there is nothing to ask.
func (c control) asking(ask func()) func() {
	switch {
	case c.ui.overview.Auditor:
		return func() { c.ui.refuse("Nothing was done", readOnly) }
	case c.in.ID == "":
		return func() { c.ui.refuse("Nothing was done", noInstance) }
	}
	return ask
}

func (c control) askAbort() {
	questions := []question{textQuestion("why", "Reason", "its items are withdrawn, and this cannot be undone", true)}
	c.ui.ask("Abort "+c.name(), "abort", questions, func(d *dialog, answers map[string]string) {
		submit(c.ui, d, "Aborting", c.request(desk.ControlRequest{Control: desk.Abort, Comment: answers["why"]}), c.done(desk.Abort))
	})
}

func (c control) askSignal() {
	questions := []question{textQuestion("signal", "Signal", "its name, if several steps wait", false), textQuestion("set", "Metadata", "key=value; key=value", false)}
	c.ui.ask("End the wait of "+c.name(), "signal", questions, func(d *dialog, answers map[string]string) {
		q := desk.ControlRequest{Control: desk.Signal, Signal: answers["signal"], Metadata: map[string]string{}}
		for pair := range strings.FieldsFuncSeq(answers["set"], func(r rune) bool { return r == ';' }) {
			name, value, ok := strings.Cut(pair, "=")
			name = strings.TrimSpace(name)
			if !ok || name == "" {
				d.fault = "Write “" + strings.TrimSpace(pair) + "” as key=value."
				return
			}
			q.Metadata[name] = strings.TrimSpace(value)
		}
		submit(c.ui, d, "Signalling", c.request(q), c.done(desk.Signal))
	})
}
