package status

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/dates"
)

// Members yields the copies that a campaign counts, by family: those that its
// masters ask for, missing or not, and those that name it themselves.
func (v View) Members(campaign string) iter.Seq[[]Copy] {
	return func(yield func([]Copy) bool) {
		seen := map[string]bool{"": true}
		for p := range ledger.InCampaign(v.Tx, campaign) {
			name := p.Family
			if seen[name] {
				continue
			}
			seen[name] = true
			copies := slices.DeleteFunc(v.Family(name), func(c Copy) bool { return c.CountedIn() != campaign })
			if len(copies) > 0 && !yield(copies) {
				return
			}
		}
	}
}

// CountedIn returns the campaign that counts the copy, or "".
func (c Copy) CountedIn() string {
	if c.isWanted() || !c.Page.Gone && (c.Master.ID == 0 || c.Page.Detached) && !c.Head.Draft {
		return cmp.Or(c.Master.Campaign, c.Page.Campaign)
	}
	return ""
}

// IsLive reports whether every agent has a revision of the copy that comes from the current master.
func (v View) IsLive(c Copy) bool {
	return c.Live.IsLive() && len(c.Live.Except) == 0 && publish.Delivered(v.Settings, c.Page, c.Live) && v.isFromNewestMaster(c, ledger.GetRevision(v.Tx, c.Live.Current.Revision))
}

// Campaign says how far a campaign is. It has no pages if there is none with that id.
func (v View) Campaign(id string, grid bool) desk.Campaign {
	out := desk.Campaign{ID: id, Regions: map[string]desk.Progress{}}
	if grid {
		out.Grid = &desk.Grid{}
		for _, region := range v.Settings.Regions {
			out.Grid.Regions = append(out.Grid.Regions, region.Name)
		}
	}
	waits := map[string][]time.Duration{} // by region
	for copies := range v.Members(id) {
		first := copies[0]
		row := desk.GridRow{Master: first.Master.Path, Title: cmp.Or(first.MasterHead.Title, first.Head.Title, first.Master.Path), Cells: map[string]desk.Page{}}
		for _, c := range copies {
			region := out.Regions[c.Page.Region]
			waits[c.Page.Region] = append(waits[c.Page.Region], v.count(&region, c)...)
			out.Regions[c.Page.Region] = region
			if grid {
				row.Cells[c.Page.Region] = v.Page(c)
			}
		}
		if grid {
			out.Grid.Rows = append(out.Grid.Rows, row)
		}
	}
	for name, region := range out.Regions {
		region.Turnaround = median(waits[name])
		out.Regions[name] = region
		out.Pages, out.Live, out.Approved = out.Pages+region.Pages, out.Live+region.Live, out.Approved+region.Approved
	}
	out.Turnaround, out.Complete = median(slices.Concat(slices.Collect(maps.Values(waits))...)), out.Pages > 0 && out.Live == out.Pages
	state := ledger.GetCampaign(v.Tx, id)
	out.Held = v.Settings.Holds(id) && !state.Launched && !out.Complete
	out.HeldBy = ledger.GetHeldBy(v.Tx, id).Why
	out.PublishAt, out.UnpublishAt = v.movedTo(state.GoesLive), v.movedTo(state.ComesDown)
	return out
}

func (v View) movedTo(m *ledger.Move) *time.Time {
	if m == nil {
		return nil
	}
	zone := v.Settings.Zone("")
	at, err := dates.Relative(m.To, m.Said.In(zone))
	if err != nil { // it cannot fail: the move was checked when it was made
		return nil
	}
	return new(at.In(zone))
}

func median(waits []time.Duration) (seconds *int) {
	if len(waits) == 0 {
		return nil
	}
	slices.Sort(waits)
	return new(int((waits[(len(waits)-1)/2] + waits[len(waits)/2]).Seconds() / 2))
}

// IsApproved reports whether a revision of the copy that comes from the current master is live, or waits to be.
func (v View) IsApproved(c Copy) bool {
	return slices.ContainsFunc(c.Live.Releases(), func(r *ledger.Release) bool {
		return r.Suspended == "" && v.isFromNewestMaster(c, ledger.GetRevision(v.Tx, r.Revision))
	})
}
