package local

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// A remote caller who is neither admin nor auditor learns nothing of the site's
// machine: not its paths, accounts or commands, nor what the commands printed.
// Whatever builds an answer passes it through the function here for its type.

// withheld replaces the cause of a fault.
const withheld = "a fault that an admin can look into"

// withholdError replaces an error that names a file of the machine. It is meant to be deferred.
func (d *Desk) withholdError(err *error) {
	if *err != nil && !d.canReadAll() && strings.Contains((*err).Error(), d.Root) {
		*err = errors.New("stopped by " + withheld)
	}
}

// withholdFaults takes a page's faults out of text, except those that the page's own content causes.
func (d *Desk) withholdFaults(tx *store.Tx, path, text string) string {
	if text == "" || d.canReadAll() {
		return text
	}
	p, _ := ledger.PageAt(tx, path)
	for stage, fault := range ledger.GetFaults(tx, p.ID) {
		if stage != ledger.Reading && stage != ledger.Rolling {
			text = strings.ReplaceAll(text, fault.Cause, withheld)
		}
	}
	return text
}

func (d *Desk) withholdFromOutcome(tx *store.Tx, o *desk.Outcome) {
	if o.Fault && !d.canReadAll() {
		o.Message = "the decision stands, and waits on " + withheld
	}
	o.Message = d.withholdFaults(tx, o.Page, o.Message)
}

func (d *Desk) withholdFromEntry(e *desk.Entry) {
	if d.canReadAll() {
		return
	}
	e.Account = ""
	if e.Event == string(ledger.Failed) || e.Event == string(engine.StepPostponed) {
		e.Comment = withheld
	}
}

func (d *Desk) withholdFromInstance(in *desk.Instance) {
	if in.Cause != "" && in.State != string(engine.Aborted) && !d.canReadAll() {
		in.Cause = withheld
	}
}

func (d *Desk) withholdFromItem(it *desk.Item) {
	if it.Kind == desk.FailureItem && !d.canReadAll() {
		it.Note = withheld
	}
}

func (d *Desk) withholdFromModel(m *desk.Model) {
	for i, n := range m.Nodes {
		if n.Type == "process" && !d.canReadAll() {
			m.Nodes[i].Detail = ""
		}
	}
}

// withholdFromCampaign leaves only the totals and the pages that the caller may read,
// and reports whether there is such a page. It needs the grid, and then drops it unless keepGrid is set.
func (d *Desk) withholdFromCampaign(tx *store.Tx, c *desk.Campaign, keepGrid bool) bool {
	if d.canReadAll() {
		return true
	}
	grid, seen := c.Grid, map[string]bool{}
	if grid == nil { // the caller was still an admin when the campaign was read
		return false
	}
	grid.Rows = slices.DeleteFunc(grid.Rows, func(row desk.GridRow) bool {
		for region, cell := range row.Cells {
			p, _ := ledger.PageAt(tx, cell.Page)
			p.Region = region
			if d.canRead(tx, p) {
				cell.Detail = d.withholdFaults(tx, cell.Page, cell.Detail)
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
