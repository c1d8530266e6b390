package sidebyside

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cells"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// rows writes each table that fits as a table, and each other row by writeRow.
func (p printer) rows(r desk.Review, writeRow func(i int)) {
	tables := readable.Tables(r.Rows)
	for i := 0; i < len(r.Rows); i++ {
		if len(tables) > 0 && tables[0].From() == i {
			t := tables[0]
			tables = tables[1:]
			if p.table(r, t) {
				i = t.To() - 1
				continue
			}
		}
		writeRow(i)
	}
}

// table writes each line of a table below the master's, and reports whether it had the room.
func (p printer) table(r desk.Review, t readable.Table) bool {
	const border = " │ "
	if r.RightToLeft || page.RightToLeft(r.SourceLanguage) {
		return false
	}
	from, to := languageTags(r)
	digits := len(strconv.Itoa(slices.Max(lists.Map(r.Rows[t.From():t.To()], func(row desk.Row) int { return row.Line }))))
	blank := strings.Repeat(" ", digits+1+cells.Width(to))
	source := func(row *desk.Row) string { return termsafe.Text(sideText(*row, row.Source, row.SourceDiff)) }
	target := func(row *desk.Row) string { return termsafe.Text(sideText(*row, row.Target, row.TargetDiff)) }
	columns := t.Measure(r.Rows, func(row *desk.Row) []string { return []string{source(row), target(row)} })
	widths := readable.Fit(columns, cmp.Or(p.width, math.MaxInt16)-len(blank)-cells.Width(border)*(t.Columns-1), readable.Tight)
	if widths == nil {
		return false
	}
	p.line("")
	for n, l := range t.Lines {
		pieces, rows := t.Cells(r.Rows, l), r.Rows[l.From:l.To]
		side := func(lead string, text func(*desk.Row) string) {
			wrapped := make([][]string, t.Columns)
			for c := range wrapped {
				wrapped[c] = cells.Wrap(strings.Join(lists.Map(pieces[c], text), "\n"), widths[c])
			}
			for y := range slices.Max(lists.Map(wrapped, func(lines []string) int { return len(lines) })) {
				parts := make([]string, t.Columns)
				for c := range parts {
					wrapped[c] = append(wrapped[c], "")
					parts[c] = cells.Pad(wrapped[c][y], widths[c])
				}
				p.line(lead + strings.Join(parts, border))
				lead = blank
			}
		}
		if r.Master != "" {
			side(blank[:digits+1]+from, source)
		}
		side(lineLabel(rows, digits)+to, target)
		p.cellRemarks(blank, r, t, rows)
		if n < len(t.Lines)-1 && (l.Header || r.Master != "") {
			p.line(blank + strings.Join(lists.Map(widths, func(w int) string { return strings.Repeat("─", w) }), "─┼─"))
		}
	}
	return true
}

// lineLabel is the line of the file that rows begin on, with a star if one has changed.
func lineLabel(rows []desk.Row, digits int) string {
	number, mark := "", " "
	if i := slices.IndexFunc(rows, func(row desk.Row) bool { return row.Line > 0 }); i >= 0 {
		number = strconv.Itoa(rows[i].Line)
	}
	if slices.ContainsFunc(rows, func(row desk.Row) bool { return row.Changed }) {
		mark = "*"
	}
	return strings.Repeat(" ", digits-len(number)) + number + mark
}

// cellRemarks writes what goes below each cell under its column's name, and any of the table's tags that are not the master's.
func (p printer) cellRemarks(indent string, r desk.Review, t readable.Table, rows []desk.Row) {
	for _, row := range rows {
		if row.Place.Markup {
			p.hang(indent+"in the master: ", sideText(row, row.Source, row.SourceDiff))
			p.hang(indent+"in this page:  ", sideText(row, row.Target, row.TargetDiff))
		} else if row.Origin != "" || row.Inherited || len(row.Previous)+len(row.Proposal)+len(row.Checks)+len(row.Threads) > 0 {
			name := cmp.Or(t.ColumnName(r.Rows, row.Place.Column), "column "+strconv.Itoa(row.Place.Column+1))
			p.hang(indent+"↳ ", termsafe.Line(strings.TrimSuffix(name+" · "+origin(row), " · ")))
		}
		p.remarks(indent+"  ", row)
	}
}
