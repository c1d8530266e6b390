package cli

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cells"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// A watched desk shows the progress of its long calls, if standard error is a terminal.
type watched struct {
	desk.Desk
	app *app
}

func (w watched) Sync(ctx context.Context, r desk.SyncRequest) (desk.SyncReport, error) {
	defer w.app.progress(ctx, w.queued())()
	return w.Desk.Sync(ctx, r)
}

func (w watched) Rollout(ctx context.Context, r desk.RolloutRequest) (desk.SyncReport, error) {
	defer w.app.progress(ctx, w.queued())()
	return w.Desk.Rollout(ctx, r)
}

func (w watched) Adopt(ctx context.Context, r desk.AdoptRequest) (desk.Adoption, error) {
	defer w.app.progress(ctx, w.queued())()
	return w.Desk.Adopt(ctx, r)
}

func (w watched) AwaitJob(ctx context.Context, id desk.JobID) (desk.Job, error) {
	defer w.app.progress(ctx, func(ctx context.Context) gauge {
		j, _ := w.JobReport(ctx, desk.RowQuery{Job: id, Limit: 1}) // the call itself reports any fault
		return gauge{j.Done, j.Total, joined(", ", fmt.Sprintf("job %s: %d of %d", id, j.Done, j.Total), timeLeft(j.Job), j.Waiting)}
	})()
	return w.Desk.AwaitJob(ctx, id)
}

// queued measures the queue against the longest that it has been.
func (w watched) queued() func(context.Context) gauge {
	most := 0
	return func(ctx context.Context) gauge {
		o, _ := w.Overview(ctx, "") // the call itself reports any fault
		most = max(most, o.Queued)
		if most == 0 {
			return gauge{text: "looking at the site"}
		}
		return gauge{most - o.Queued, most, plural.Count(o.Queued, "task") + " queued"}
	}
}

// A gauge is one reading of some work.
type gauge struct {
	done, total int
	text        string
}

func (g gauge) line(width int) string {
	size := min(30, width/3)
	full := size * g.done / max(g.total, 1)
	return cells.Cut(strings.Repeat("█", full)+strings.Repeat("░", size-full)+" "+termsafe.Line(g.text), width-1)
}

// redraw is also how long work takes before it gets a bar.
const redraw = 200 * time.Millisecond

// progress keeps a bar on the terminal until stop, which erases it.
func (a *app) progress(ctx context.Context, measure func(context.Context) gauge) (stop func()) {
	if columns(a.err) == 0 {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var drawing sync.WaitGroup
	drawing.Go(func() {
		erase := ""
		for {
			select {
			case <-time.After(redraw):
				erase = "\r" + ansi.EraseLineRight
				fmt.Fprint(a.err, "\r"+measure(ctx).line(columns(a.err))+ansi.EraseLineRight)
			case <-ctx.Done():
				fmt.Fprint(a.err, erase)
				return
			}
		}
	})
	return func() {
		cancel()
		drawing.Wait()
	}
}

func timeLeft(j desk.Job) string {
	if j.SecondsLeft == nil {
		return ""
	}
	return (time.Duration(*j.SecondsLeft) * time.Second).String() + " left"
}
