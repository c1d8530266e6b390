package local

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// A screened desk keeps the site's machine out of what it answers about the
// caller's own pages: its paths, accounts and commands, and what these printed.
type screened struct{ *Desk }

// Screened returns the desk to hand to its caller.
func (d *Desk) Screened() desk.Desk {
	if d.Remote {
		return screened{d}
	}
	return d
}

// withheld stands for the cause of a fault.
const withheld = "a fault that an admin can look into"

// screen edits the answer to a call, unless the caller may read everything.
func screen[T any](s screened, call func() (T, error), edit func(*store.Tx, *T)) (T, error) {
	out, err := call()
	switch {
	case s.seesAll():
		return out, err
	case err != nil && strings.Contains(err.Error(), s.Root):
		return *new(T), errors.New("stopped by " + withheld)
	case err != nil:
		return *new(T), err
	}
	return read(s.Desk, func(tx *store.Tx) (T, error) { edit(tx, &out); return out, nil })
}

func each[T any](edit func(*store.Tx, *T)) func(*store.Tx, *[]T) {
	return func(tx *store.Tx, all *[]T) {
		for i := range *all {
			edit(tx, &(*all)[i])
		}
	}
}

// withhold takes a page's faults out of text, but for those that lie in the page itself.
func withhold(tx *store.Tx, path, text string) string {
	if text == "" {
		return ""
	}
	p, _ := ledger.PageAt(tx, path)
	for stage, fault := range ledger.GetFaults(tx, p.ID) {
		if stage != ledger.Reading && stage != ledger.Rolling {
			text = strings.ReplaceAll(text, fault.Cause, withheld)
		}
	}
	return text
}

func screenOutcome(tx *store.Tx, o *desk.Outcome) {
	if o.Fault {
		o.Message = "the decision stands, and waits on " + withheld
	}
	o.Message = withhold(tx, o.Page, o.Message)
}

func screenPage(tx *store.Tx, p *desk.Page) { p.Detail = withhold(tx, p.Page, p.Detail) }

func screenEntry(_ *store.Tx, e *desk.Entry) {
	e.Account = ""
	if e.Event == string(ledger.Failed) || e.Event == string(engine.StepPostponed) {
		e.Comment = withheld
	}
}

func screenInstance(_ *store.Tx, in *desk.Instance) {
	if in.Cause != "" && in.State != string(engine.Aborted) {
		in.Cause = withheld
	}
}

func screenItem(_ *store.Tx, it *desk.Item) {
	if it.Kind == desk.FailureItem {
		it.Note = withheld
	}
}

func screenModel(_ *store.Tx, m *desk.Model) {
	for i, n := range m.Nodes {
		if n.Type == "process" {
			m.Nodes[i].Detail = ""
		}
	}
}

func (s screened) Inbox(ctx context.Context, q desk.InboxQuery) (desk.Inbox, error) {
	return screen(s, func() (desk.Inbox, error) { return s.Desk.Inbox(ctx, q) }, func(tx *store.Tx, in *desk.Inbox) {
		each(screenItem)(tx, &in.Items)
	})
}

func (s screened) Review(ctx context.Context, ref desk.Ref) (desk.Review, error) {
	return screen(s, func() (desk.Review, error) { return s.Desk.Review(ctx, ref) }, func(tx *store.Tx, r *desk.Review) {
		screenItem(tx, &r.Item)
		if r.Ended != nil {
			r.Ended.Message = withhold(tx, r.Item.Page, r.Ended.Message)
		}
	})
}

func (s screened) Edit(ctx context.Context, e desk.Edit) (desk.Item, error) {
	return screen(s, func() (desk.Item, error) { return s.Desk.Edit(ctx, e) }, screenItem)
}

func (s screened) Decide(ctx context.Context, d desk.Decision) ([]desk.Outcome, error) {
	return screen(s, func() ([]desk.Outcome, error) { return s.Desk.Decide(ctx, d) }, each(screenOutcome))
}

func (s screened) Undo(ctx context.Context, ids []desk.ItemID) ([]desk.Outcome, error) {
	return screen(s, func() ([]desk.Outcome, error) { return s.Desk.Undo(ctx, ids) }, each(screenOutcome))
}

func (s screened) Confirm(ctx context.Context, ids []desk.ItemID) ([]desk.Outcome, error) {
	return screen(s, func() ([]desk.Outcome, error) { return s.Desk.Confirm(ctx, ids) }, each(screenOutcome))
}

func (s screened) HandOver(ctx context.Context, h desk.Handover) (desk.Outcome, error) {
	return screen(s, func() (desk.Outcome, error) { return s.Desk.HandOver(ctx, h) }, screenOutcome)
}

func (s screened) Pages(ctx context.Context, q desk.PageQuery) ([]desk.Page, error) {
	return screen(s, func() ([]desk.Page, error) { return s.Desk.Pages(ctx, q) }, each(screenPage))
}

func (s screened) History(ctx context.Context, q desk.HistoryQuery) ([]desk.Entry, error) {
	return screen(s, func() ([]desk.Entry, error) { return s.Desk.History(ctx, q) }, each(screenEntry))
}

func (s screened) Models(ctx context.Context) ([]desk.Model, error) {
	return screen(s, func() ([]desk.Model, error) { return s.Desk.Models(ctx) }, each(screenModel))
}

func (s screened) Instances(ctx context.Context, q desk.InstanceQuery) ([]desk.Instance, error) {
	return screen(s, func() ([]desk.Instance, error) { return s.Desk.Instances(ctx, q) }, each(screenInstance))
}

func (s screened) Start(ctx context.Context, r desk.StartRequest) (desk.Instance, error) {
	return screen(s, func() (desk.Instance, error) { return s.Desk.Start(ctx, r) }, screenInstance)
}

func (s screened) Trace(ctx context.Context, id string) (desk.Trace, error) {
	return screen(s, func() (desk.Trace, error) { return s.Desk.Trace(ctx, id) }, func(tx *store.Tx, t *desk.Trace) {
		screenInstance(tx, &t.Instance)
		screenModel(tx, &t.Model)
		each(screenItem)(tx, &t.Items)
		each(screenEntry)(tx, &t.History)
	})
}

func (s screened) SetAbsence(ctx context.Context, a desk.Absence) ([]desk.Absence, error) {
	return screen(s, func() ([]desk.Absence, error) { return s.Desk.SetAbsence(ctx, a) }, func(_ *store.Tx, all *[]desk.Absence) {
		*all = slices.DeleteFunc(*all, func(a desk.Absence) bool { return a.Person != s.Person && a.Deputy != s.Person })
	})
}

// censor leaves in a campaign its totals and the pages that the caller may
// read, and reports whether there are any. It needs the grid, and keeps it if asked.
func (d *Desk) censor(tx *store.Tx, c *desk.Campaign, keepGrid bool) bool {
	if d.seesAll() {
		return true
	}
	grid, seen := c.Grid, map[string]bool{}
	if grid == nil { // they were an admin a moment ago
		return false
	}
	grid.Rows = slices.DeleteFunc(grid.Rows, func(row desk.GridRow) bool {
		for region, cell := range row.Cells {
			p, _ := ledger.PageAt(tx, cell.Page)
			p.Region = region
			if d.sees(tx, p) {
				screenPage(tx, &cell)
				row.Cells[region], seen[region] = cell, true
			} else {
				delete(row.Cells, region)
			}
		}
		return len(row.Cells) == 0
	})
	grid.Regions = slices.DeleteFunc(grid.Regions, func(region string) bool { return !seen[region] })
	maps.DeleteFunc(c.Regions, func(region string, _ desk.Progress) bool { return !seen[region] })
	if !keepGrid {
		c.Grid = nil
	}
	return len(seen) > 0
}
