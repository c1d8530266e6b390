package tui

import (
	"context"
	"path"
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
		c.ui.send(openHistory{page.Page})
	}
}

func (c *campaigns) bindings() []binding {
	page, ok := c.cell()
	across := func(by int) func() { return func() { c.region.set(c.grid().Regions, c.region.index+by) } }
	return slices.Concat([]binding{
		keyRight.to(across(1)).pair("←↑↓→", "move").onlyIf(len(c.grid().Rows) > 0), keyLeft.to(across(-1)),
		keyOpen.to(c.open).as("history").asWhile(page.Item != "", "review").onlyIf(ok),
	}, c.controls(), []binding{
		keyCampaign.to(func() { c.step(1) }).onlyIf(len(c.list.value) > 1), keyCampaignBack.to(func() { c.step(-1) }),
		keyHistory.sends(openHistory{page.Page}).onlyIf(page.Item != ""),
		keyBack.sends(goToInbox{}).as("inbox"),
	})
}

// gridLayout is the width of the titles' column and of each region's.
type gridLayout struct {
	titles      int
	cells       []int
	spelled     bool // cells have room for their status in words
	left, right int  // the regions in view
}

func (c *campaigns) layOut(rows []desk.GridRow, w int) gridLayout {
	regions := c.grid().Regions
	g := gridLayout{titles: 12}
	for _, row := range rows {
		g.titles = max(g.titles, rowTitle(row).width()+3)
	}
	needed := 0
	for _, region := range regions {
		cell := clamp(put(normal, region).width()+1, 3, 9)
		g.cells, needed = append(g.cells, cell), needed+cell
	}
	w-- // for the arrow that says there are more regions
	g.titles = min(g.titles, 44, max(w-needed, w/3))
	room, n := w-g.titles, max(len(regions), 1)
	g.spelled = room/n >= 13
	for i := range g.cells {
		g.cells[i] += clamp((room-needed)/n, 0, 4)
		if g.spelled {
			g.cells[i] = min(room/n, 15)
		}
	}

	fit := func(from int) (to int) {
		used := 0
		for to = from; to < len(regions) && (to == from || used+g.cells[to] <= room); to++ {
			used += g.cells[to]
		}
		return to
	}
	at := &c.region
	for at.top = min(at.top, at.index); fit(at.top) <= at.index && at.top < at.index; {
		at.top++
	}
	for at.top > 0 && fit(at.top-1) == len(regions) {
		at.top--
	}
	g.left, g.right = at.top, fit(at.top)
	return g
}

func (g gridLayout) cell(x int, l line) line {
	if g.spelled {
		return cat(gap(1), l).fit(g.cells[x])
	}
	return cat(gap((g.cells[x]-l.width())/2), l).fit(g.cells[x])
}

func (g gridLayout) status(row desk.GridRow, region string) line {
	page, ok := row.Cells[region]
	look := lookOf(page.Status)
	if g.spelled {
		return look.spelled().shownIf(ok)
	}
	return put(look.hue, look.mark).shownIf(ok)
}

// table returns a line of regions and so many rows.
func (c *campaigns) table(w, rows int) []line {
	grid := c.grid()
	from, to := c.master.window(len(grid.Rows), rows)
	g := c.layOut(grid.Rows[from:to], w)

	scrolled := scrollArrows(from > 0, to < len(grid.Rows))
	head := spread(put(accent, "  "+scrolled+" more").shownIf(scrolled != ""), put(accent, "←").shownIf(g.left > 0), g.titles)
	for x := g.left; x < g.right; x++ {
		hue := muted
		if x == c.region.index {
			hue = accent | bold
		}
		head = cat(head, g.cell(x, put(hue, grid.Regions[x])))
	}
	lines := []line{cat(head, put(accent, "→").shownIf(g.right < len(grid.Regions)))}
	for y := from; y < to; y++ {
		here := y == c.master.index
		l := cat(gap(2), rowTitle(grid.Rows[y]))
		if here {
			l = cat(put(accent, "▸ "), rowTitle(grid.Rows[y]).in(bold))
		}
		l = l.cut(g.titles - 1).fit(g.titles)
		for x := g.left; x < g.right; x++ {
			cell := g.cell(x, g.status(grid.Rows[y], grid.Regions[x]))
			current := here && x == c.region.index
			if current {
				cell = cell.in(selected | bold)
			}
			l = append(l, cell.onClick(func() {
				c.master.set(c.masters(), y)
				c.region.set(grid.Regions, x)
				if current {
					c.open()
				}
			})...)
		}
		lines = append(lines, l)
	}
	return lines
}

func rowTitle(row desk.GridRow) line {
	if row.Title == "" || rightToLeft(row.Title) {
		return put(normal, path.Base(row.Master))
	}
	return put(normal, row.Title)
}
