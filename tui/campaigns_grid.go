package tui

import (
	"path"

	"github.com/signoff/signoff/internal/desk"
)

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
