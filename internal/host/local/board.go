package local

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/board"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

func (d *Desk) source() board.Source {
	return board.Source{DB: d.DB, View: d.view, Reader: func(tx *store.Tx) notify.Reader {
		if !d.Remote {
			return notify.Reader{All: true}
		}
		return d.Notifier.ReaderOf(tx, d.Person)
	}}
}

// Board implements [desk.Oversight].
func (d *Desk) Board(_ context.Context, q desk.BoardQuery) (_ desk.Board, err error) {
	defer d.withholdError(&err)
	if err := desk.CheckFilter(q.Filter); err != nil {
		return desk.Board{}, err
	}
	b, err := d.census.Board(d.source(), q)
	if err != nil || d.canReadAll() {
		return b, err
	}
	return read(d, func(tx *store.Tx) (desk.Board, error) {
		for _, row := range b.Rows {
			for i, c := range row.Cells {
				row.Cells[i].Page.Detail = d.withholdFaults(tx, c.Page.Page, c.Page.Detail)
			}
		}
		return b, nil
	})
}

// isLead reports whether the caller answers for every region: they are one of
// those to whom overdue reviews go, or stand in for one, or are an admin.
func (d *Desk) isLead(tx *store.Tx) bool {
	return d.isAdmin() || d.mayAct() == nil && slices.Contains(d.assigneeNames(tx), site.DefaultApprovers)
}

// selectHeld returns the selected pages that somebody holds. It refuses a selection with a part that names nothing.
func (d *Desk) selectHeld(s desk.Selection, comment string) ([]board.Member, error) {
	if err := cmp.Or(desk.CheckComment(comment), desk.CheckFilter(s.Filter)); err != nil {
		return nil, err
	}
	if _, err := d.Setup.Reload(); err != nil {
		return nil, err
	}
	if err := d.checkRegion(s.Region); err != nil {
		return nil, err
	}
	var paths []string
	for _, name := range s.Pages {
		path := d.pageOrFolder(name)
		found, err := d.census.Select(d.source(), desk.Selection{Pages: []string{path}})
		if err != nil || found == nil {
			return nil, cmp.Or(err, fmt.Errorf("%s is no page or folder of yours; give its path from the site's root", path))
		}
		paths = append(paths, path)
	}
	s.Pages = paths
	members, err := d.census.Select(d.source(), s)
	if err != nil {
		return nil, err
	}
	if members == nil && s.Campaign != "" && d.canReadAll() {
		_, err := read(d, func(tx *store.Tx) (bool, error) {
			if slices.Contains(slices.Collect(ledger.Campaigns(tx)), s.Campaign) {
				return true, nil
			}
			return false, unknownCampaign(tx, s.Campaign)
		})
		return nil, err
	}
	members = slices.DeleteFunc(members, func(m board.Member) bool { return m.ID == 0 || m.Holder == "" })
	if len(members) > desk.MaxSelected {
		return nil, fmt.Errorf("these are %d pages, and the limit is %d at once; take a region or a folder at a time", len(members), desk.MaxSelected)
	}
	return members, nil
}

// Nudge implements [desk.Oversight].
func (d *Desk) Nudge(ctx context.Context, n desk.Nudge) (_ []desk.Nudged, err error) {
	defer d.withholdError(&err)
	lead, err := read(d, func(tx *store.Tx) (bool, error) { return d.isLead(tx), nil })
	if err != nil || !lead {
		return nil, cmp.Or(err, d.mayAct(), fmt.Errorf("only an admin or somebody in %s may nudge, and %s is neither; comment on the page instead", site.DefaultApprovers, d.Person))
	}
	n.Comment = strings.TrimSpace(n.Comment)
	members, err := d.selectHeld(n.Selection, n.Comment)
	if err != nil {
		return nil, err
	}
	nudge := func(tx *store.Tx) ([]desk.Nudged, error) { return board.Nudge(d.view(tx), d.Caller, members, n), nil }
	if n.DryRun {
		return read(d, nudge)
	}
	return writeOnce(ctx, d, nudge)
}

// Reassign implements [desk.Oversight].
func (d *Desk) Reassign(ctx context.Context, r desk.Reassignment) (_ []desk.Reassigned, err error) {
	defer d.withholdError(&err)
	if err := d.mayAct(); err != nil {
		return nil, err
	}
	members, err := d.selectHeld(r.Selection, r.Comment)
	if err == nil && r.From != "" {
		err = d.checkName(r.From, true)
	}
	if err == nil && (r.To != "" || !r.DryRun) {
		err = d.checkName(r.To, true)
	}
	if err != nil {
		return nil, err
	}
	items, err := read(d, func(tx *store.Tx) ([]desk.Reassigned, error) { return d.planReassignment(tx, members, r), nil })
	if err != nil || r.DryRun {
		return items, err
	}
	var refs []desk.Ref
	var places []int
	for i, it := range items {
		if it.Refusal == "" {
			refs, places = append(refs, it.Ref), append(places, i)
		}
	}
	outcomes, err := d.applyToItems(ctx, refs, d.handOver(desk.Handover{To: r.To, Comment: r.Comment}))
	for i, o := range outcomes[:min(len(outcomes), len(places))] {
		items[places[i]].Outcome = o
	}
	return items, err
}

// planReassignment lists the items that a reassignment is about, each with what is known to stand in its way.
func (d *Desk) planReassignment(tx *store.Tx, members []board.Member, r desk.Reassignment) []desk.Reassigned {
	items, from := []desk.Reassigned{}, d.settings().Names(r.From)
	for _, m := range members {
		cards := lists.Filter(slices.Collect(ledger.OpenCards(tx, m.ID)), func(c ledger.Card) bool {
			return c.Listed() && c.Item.Kind != desk.FailureItem && (r.From == "" || overlap(c.Assignees, from))
		})
		movable := lists.Count(cards, func(c ledger.Card) bool { return d.mayActOn(tx, c) == nil })
		for _, c := range cards {
			refused := d.mayActOn(tx, c)
			switch {
			case refused != nil && d.isLead(tx):
				refused = refuse(desk.Forbidden, "only %s or an admin may pass it on, until it is overdue and comes to you; nudge them", c.Item.Assignee)
			case refused != nil:
			case slices.Equal(c.Assignees, []string{r.To}):
				refused = refuse(desk.Invalid, "%s has it already", r.To)
			case movable > 1 && r.To != "": // one person must not get two says by a slip
				refused = refuse(desk.Invalid, "it has %d open items, for %s; say whose is to move", len(cards), describeCards(cards))
			}
			it := desk.Reassigned{Outcome: desk.Outcome{Ref: desk.Ref(c.Item.ID), Item: c.Item.ID, Page: c.Item.Page, Title: c.Item.Title, Status: m.Status}, From: c.Assignees}
			if refused != nil {
				it.Refusal, it.Message = refused.Refusal, refused.Message
			}
			items = append(items, it)
		}
	}
	return items
}
