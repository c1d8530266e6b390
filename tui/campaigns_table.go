package tui

import (
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/docview"
)

// gridLayout is the width of the titles' column and of each region's.
type gridLayout struct {
	titles      int
	cells       []int
	spelled     bool // cells have room for their status in words
	left, right int  // the regions in view
}

func (c *campaigns) layOut(rows []desk.BoardRow, w int) gridLayout {
	regions := c.regions()
	g := gridLayout{titles: max(12, 2*len(itoa(c.board.value.Total))+8)} // for the place in the list
	narrowest := 3
	for _, row := range rows {
		g.titles = max(g.titles, rowTitle(row).width()+3)
		if isFolder(row) {
			narrowest = 5
		}
	}
	needed := 0
	for _, region := range regions {
		cell := clamp(columnTitle(region, 9).width()+1, narrowest, 9)
		g.cells, needed = append(g.cells, cell), needed+cell
	}
	w-- // for the arrow that says there are more regions
	g.titles = min(g.titles, 44, max(w-needed, w/3))
	room, n := w-g.titles, max(len(regions), 1)
	g.spelled = room/n >= 13 && narrowest == 3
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

// status draws a page's mark or, for a folder, the mark that most needs attention and how many pages are not live.
func (g gridLayout) status(row desk.BoardRow, cell desk.BoardCell) line {
	look := lookOf(cell.Page.Status)
	switch {
	case cell.Pages == 0:
		return nil
	case isFolder(row):
		return put(look.hue, look.mark+shortCount(cell.Pages-cell.Live))
	case g.spelled:
		return look.spelled()
	}
	return put(look.hue, look.mark)
}

// shortCount fits a count below 100,000 into three cells, and is empty for 0.
func shortCount(n int) string {
	if n >= 1000 {
		return itoa(n/1000) + "k"
	}
	return nonZero("%d", n)
}

// table returns a line of regions and so many rows.
func (c *campaigns) table(w, rows int) []line {
	total, regions := c.board.value.Total, c.regions()
	from, to := c.row.window(total, rows)
	var shown []desk.BoardRow
	for y := from; y < to; y++ {
		shown = append(shown, c.rowAt(y))
	}
	g := c.layOut(shown, w)

	scrolled := scrollArrows(from > 0, to < total)
	head := spread(put(accent, "  "+scrolled+" "+itoa(c.row.index+1)+"/"+itoa(total)).shownIf(scrolled != ""), put(accent, "←").shownIf(g.left > 0), g.titles)
	for x := g.left; x < g.right; x++ {
		hue := muted
		if x == c.region.index {
			hue = accent | bold
		}
		head = cat(head, g.cell(x, columnTitle(regions[x], g.cells[x]).in(hue)))
	}
	lines := []line{cat(head, put(accent, "→").shownIf(g.right < len(regions)))}
	for y := from; y < to; y++ {
		here := y == c.row.index
		l := cat(gap(2), rowTitle(shown[y-from]))
		if here {
			l = cat(put(accent, "▸ "), rowTitle(shown[y-from]).in(bold))
		}
		l = l.cut(g.titles - 1).fit(g.titles)
		for x := g.left; x < g.right; x++ {
			cell := g.cell(x, g.status(shown[y-from], nth(shown[y-from].Cells, x)))
			current := here && x == c.region.index
			if current {
				cell = cell.in(selected | bold)
			}
			l = append(l, cell.onClick(func() {
				c.move(y - c.row.index)
				c.region.set(regions, x)
				if current {
					c.open()
				}
			})...)
		}
		lines = append(lines, l)
	}
	return lines
}

// columnTitle fits a region's name into a cell. The end of language-masters/fr is what tells it from its neighbours.
func columnTitle(region string, w int) line { return shortPath(region, w-1) }

func rowTitle(row desk.BoardRow) line {
	switch {
	case isFolder(row):
		return cat(put(accent, row.Title), put(muted, " "+itoa(row.Masters)))
	case row.Name != "" && (row.Title == "" || rightToLeft(row.Title)):
		return put(normal, docview.BaseName(row.Name))
	}
	return put(normal, row.Title)
}
