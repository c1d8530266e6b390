package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
)

// A grid is a table's columns at one width. Each cell is a block, so that the cursor
// can rest on it; the first block of a table's line draws them all.
type grid struct {
	widths []int
	twin   bool // each side has the columns to itself; otherwise the master's line is above the page's
	ruled  bool // a table's line may take several of the screen's
}

// grid returns nil for a block that is in no table, or in one so wide that its cells are listed instead.
func (s rowLayout) grid(b block) *grid {
	if b.table == nil || s.rightToLeft {
		return nil
	}
	g, known := s.grids[b.table]
	if !known {
		g = s.fitGrid(b.table)
		s.grids[b.table] = g
	}
	return g
}

func (s rowLayout) fitGrid(t *readable.Table) *grid {
	columns := t.Measure(s.page.Rows, func(row *desk.Row) []string {
		source, target := s.view.Sides(s.page, row)
		return []string{s.cellWords(source), s.cellWords(target)}
	})
	borders := 3*t.Columns - 1
	g := &grid{widths: readable.Fit(columns, s.column-borders, readable.Roomy), twin: true}
	if g.widths == nil {
		g = &grid{widths: readable.Fit(columns, s.fullWidth-s.tagWidth()-borders, readable.Tight), ruled: !s.alone}
	}
	if g.widths == nil {
		return nil
	}
	for i, c := range columns {
		g.ruled = g.ruled || c.Widest > g.widths[i]
	}
	return g
}

// emptyCell stands for a cell that only the other side has.
const emptyCell = "(none)"

// cellWords is what a side of a cell takes room for.
func (s rowLayout) cellWords(text desk.Text) string {
	if len(text) == 0 && !s.alone {
		return emptyCell
	}
	return styled(text, normal).String()
}

// tableLine returns the range of the blocks that share block i's line of a table.
func tableLine(blocks []block, i int) (from, to int) {
	b := nth(blocks, i)
	shares := func(other block) bool { return b.table != nil && other.table == b.table && other.line == b.line }
	from, to = i, i+1
	for shares(nth(blocks, from-1)) {
		from--
	}
	for shares(nth(blocks, to)) {
		to++
	}
	return from, to
}

// drawnWith returns the range of the blocks that are drawn as one with block i.
func (s rowLayout) drawnWith(i int) (from, to int) {
	if s.grid(nth(s.blocks, i)) == nil {
		return i, i + 1
	}
	return tableLine(s.blocks, i)
}

// gridLine draws a table's line, and below it what there is to say of each cell.
func (s rowLayout) gridLine(g *grid, from, to int) []line {
	first := s.blocks[from]
	header := first.table.Lines[first.line].Header
	source, target := s.gridCells(g, from, to, header)
	rule := func(dash string) line {
		return put(muted, dash+dash+strings.Join(mapped(g.widths, func(w int) string { return strings.Repeat(dash, w) }), dash+"┼"+dash))
	}
	var foot []line
	continues := nth(s.blocks, to).table == first.table
	switch {
	case header:
		foot = []line{rule("─")}
	case g.ruled && continues:
		foot = []line{rule("┄")}
	}
	var lines []line
	if g.twin {
		target = slices.Concat(target, s.cellRemarks(from, to, s.column))
		source = append(source, make([]line, max(len(target)-len(source), 0))...)
		target = append(target, make([]line, len(source)-len(target))...)
		lines = beside(append(source, foot...), s.column, sideBar(slices.ContainsFunc(s.blocks[from:to], changed)), append(target, foot...))
	} else {
		tag := s.tagWidth()
		lines = slices.Concat(
			indent(put(muted, s.source).fit(tag), source), indent(put(accent, s.target).fit(tag), target),
			indent(gap(tag), append(s.cellRemarks(from, to, s.fullWidth-tag), foot...)))
	}
	if !continues {
		lines = append(lines, nil)
	}
	return lines
}

// gridCells draws both sides of a table's line in columns.
func (s rowLayout) gridCells(g *grid, from, to int, header bool) (source, target []line) {
	sources, targets := make([][]line, len(g.widths)), make([][]line, len(g.widths))
	for i := from; i < to; i++ {
		row := s.blocks[i].row
		c, base := row.Place.Column, normal
		if header || row.Place.Header {
			base = bold
		}
		draw := func(text desk.Text, base ink, mark line) []line {
			lines := []line{put(muted|italic, emptyCell)}
			if len(text) > 0 {
				lines = s.side(row, text, base, g.widths[c])
			}
			for n, l := range lines {
				lines[n] = cat(cellBorder(c, mark.shownIf(n == 0)), l.fit(g.widths[c])).onClick(func() { s.pick(i) })
			}
			return lines
		}
		sourceText, targetText := s.sides(row)
		targets[c] = append(targets[c], draw(targetText, base, s.cellMark(i))...)
		switch {
		case g.twin:
			sources[c] = append(sources[c], draw(sourceText, base, nil)...)
		case !s.alone && !sameOnBothSides(row):
			sources[c] = append(sources[c], draw(sourceText, base|muted, nil)...)
		}
	}
	return g.join(sources), g.join(targets)
}

func (g *grid) join(columns [][]line) []line {
	lines := make([]line, slices.Max(mapped(columns, func(c []line) int { return len(c) })))
	for c, column := range columns {
		for n := range lines {
			cell := nth(column, n)
			if cell == nil {
				cell = cat(cellBorder(c, nil), gap(g.widths[c]))
			}
			lines[n] = append(lines[n], cell...)
		}
	}
	return lines
}

// cellBorder is what stands before a cell: its mark if it has one, or else the column's border.
func cellBorder(column int, mark line) line {
	if column == 0 {
		return mark.fit(2)
	}
	if mark == nil {
		mark = put(muted, "┆")
	}
	return cat(gap(1), mark, gap(1))
}

func (s rowLayout) cellMark(i int) line {
	switch b := s.blocks[i]; {
	case s.isCursor(i):
		return put(selected|bold, "▸")
	case blocking(b.checks) > 0:
		return put(bad|bold, "✗")
	case flagged(b):
		return put(caution|bold, "!")
	case changed(b):
		return put(accent|bold, "~")
	}
	return nil
}

// cellRemarks are those of each cell of a line, under the name of its column.
func (s rowLayout) cellRemarks(from, to, w int) (lines []line) {
	for i := from; i < to; i++ {
		row := s.blocks[i].row
		remarks, origin := s.remarks(row, w-2), s.origin(row)
		if len(remarks)+len(origin) > 0 {
			name := dotted(put(muted, "↳ "+s.columnName(s.blocks[i])).cut(w/2), origin)
			for _, l := range append([]line{name}, indent(gap(2), remarks)...) {
				lines = append(lines, l.onClick(func() { s.pick(i) }))
			}
		}
	}
	return lines
}

func (s rowLayout) columnName(b block) string {
	column := b.row.Place.Column
	return cmp.Or(b.table.ColumnName(s.page.Rows, column), "column "+itoa(column+1))
}

// bracket ties together the cells of a table's line where they are listed one below the other.
func bracket(blocks []block, i int) string {
	switch from, to := tableLine(blocks, i); {
	case blocks[i].table == nil:
		return ""
	case to-from == 1:
		return "▫"
	case i == from:
		return "┌"
	case i == to-1:
		return "└"
	}
	return "├"
}

// neighbour returns the block a step above or below the cursor. In a table it keeps to the column.
func (r *review) neighbour(by int) int {
	s := r.layOut()
	from, to := s.drawnWith(r.at)
	next := to
	if by < 0 {
		next = from - 1
	}
	if next < 0 || next >= len(r.blocks) {
		return r.at
	}
	from, to = s.drawnWith(next)
	for b := r.block(); b.table != nil && r.blocks[from].table == b.table && from < to-1 && r.blocks[from].row.Place.Column < b.row.Place.Column; {
		from++
	}
	return from
}
