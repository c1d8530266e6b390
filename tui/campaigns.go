package tui

import (
	"context"
	"slices"

	"github.com/signoff/signoff/internal/desk"
)

// campaigns shows one campaign at a time as a grid of masters by regions.
type campaigns struct {
	ui        *session
	list      feed[struct{}, []desk.Campaign]
	one       feed[string, []desk.Campaign]
	scheduled feed[struct{}, []desk.Appointment]

	campaign, master, region cursor[string]
}

func (c *campaigns) load() {
	c.list.want(c.ui, struct{}{}, func(ctx context.Context, d Desk) ([]desk.Campaign, error) {
		return d.Campaigns(ctx, desk.CampaignQuery{})
	}, func(all []desk.Campaign) {
		if c.campaign.id == "" { // begin with the first that is unfinished, or else the last
			c.campaign.index = slices.IndexFunc(all, func(one desk.Campaign) bool { return !one.Complete })
			if c.campaign.index < 0 {
				c.campaign.index = len(all) - 1
			}
		}
		c.campaign.find(c.ids())
	})
	if id := c.campaign.id; id != "" {
		c.scheduled.want(c.ui, struct{}{}, func(ctx context.Context, d Desk) ([]desk.Appointment, error) { return d.Scheduled(ctx) }, nil)
		c.one.want(c.ui, id, func(ctx context.Context, d Desk) ([]desk.Campaign, error) {
			return d.Campaigns(ctx, desk.CampaignQuery{ID: id, Grid: true})
		}, func([]desk.Campaign) {
			c.master.find(c.masters())
			c.region.find(c.grid().Regions)
		})
	}
}

func (c *campaigns) ready() bool {
	return c.list.settled() && (c.campaign.id == "" || c.one.settled() && c.scheduled.settled())
}

func (c *campaigns) ids() []string {
	return mapped(c.list.value, func(one desk.Campaign) string { return one.ID })
}

func (c *campaigns) grid() desk.Grid {
	if g := nth(c.one.answer(), 0).Grid; g != nil {
		return *g
	}
	return desk.Grid{}
}

func (c *campaigns) masters() []string {
	return mapped(c.grid().Rows, func(row desk.GridRow) string { return row.Master })
}

func (c *campaigns) cell() (desk.Page, bool) {
	page, ok := nth(c.grid().Rows, c.master.index).Cells[c.region.id]
	return page, ok
}

func (c *campaigns) move(by int) { c.master.set(c.masters(), c.master.index+by) }

func (c *campaigns) step(by int) {
	if n := len(c.list.value); n > 0 {
		c.campaign.set(c.ids(), (c.campaign.index+by+n)%n)
	}
}

// open shows the cell's review if it has one, and else its history.
func (c *campaigns) open() {
	if page, _ := c.cell(); page.Item != "" {
		c.ui.send(openPage{desk.Ref(page.Item)})
	} else {
		c.history()
	}
}

func (c *campaigns) history() {
	page, _ := c.cell()
	c.ui.send(openHistory{page.Page})
}

func (c *campaigns) bindings() []binding {
	page, ok := c.cell()
	across := func(by int) func() { return func() { c.region.set(c.grid().Regions, c.region.index+by) } }
	return slices.Concat([]binding{
		keyRight.to(across(1)).pair("←↑↓→", "move").onlyIf(len(c.grid().Rows) > 0), keyLeft.to(across(-1)),
		keyOpen.to(c.open).as("history").asWhile(page.Item != "", "review").onlyIf(ok),
	}, c.controls(), []binding{
		keyCampaign.to(func() { c.step(1) }).onlyIf(len(c.list.value) > 1), keyCampaignBack.to(func() { c.step(-1) }),
		keyHistory.to(c.history).onlyIf(page.Item != ""),
		keyBack.sends(goToInbox{}).as("inbox"),
	})
}
