package readable

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cells"
)

// A Table is a run of a review's rows that are the pieces of one table.
type Table struct {
	Lines   []Line
	Columns int
}

// A Line is a row of a table: the review's rows from From up to To. A cell may be several of them, or none.
type Line struct {
	From, To int
	Header   bool // all its cells name others
}

// From returns the index of the table's first row.
func (t Table) From() int { return t.Lines[0].From }

// To returns the index after its last.
func (t Table) To() int { return t.Lines[len(t.Lines)-1].To }

// Cells returns the pieces of each column in a line.
func (t Table) Cells(rows []desk.Row, l Line) [][]*desk.Row {
	pieces := make([][]*desk.Row, t.Columns)
	for i := l.From; i < l.To; i++ {
		if place := rows[i].Place; !place.Markup {
			pieces[place.Column] = append(pieces[place.Column], &rows[i])
		}
	}
	return pieces
}

// Tables returns the tables among rows, in order.
func Tables(rows []desk.Row) (tables []Table) {
	// Places count in the page, or else in the master or an older revision, so only those of one sort compare.
	var inPage, previous *desk.Row
	for i := range rows {
		row := &rows[i]
		if row.Place == nil {
			inPage, previous = nil, nil
			continue
		}
		if i == 0 || rows[i-1].Place == nil || row.Line > 0 && inPage != nil && inPage.Place.Table != row.Place.Table {
			tables = append(tables, Table{Lines: []Line{{From: i, Header: true}}})
			previous = nil
		}
		if row.Line > 0 {
			inPage = row
		}
		t := &tables[len(tables)-1]
		if !row.Place.Markup && previous != nil && startsLine(previous, row) {
			t.Lines = append(t.Lines, Line{From: i, Header: true})
		}
		l := &t.Lines[len(t.Lines)-1]
		l.To = i + 1
		if !row.Place.Markup {
			l.Header = l.Header && row.Place.Header
			t.Columns, previous = max(t.Columns, row.Place.Column+1), row
		}
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return t.Columns == 0 })
}

func startsLine(previous, row *desk.Row) bool {
	if (previous.Line > 0) == (row.Line > 0) {
		return previous.Place.Row != row.Place.Row
	}
	return row.Place.Column < previous.Place.Column || row.Place.Column == previous.Place.Column && previous.Place.Row != row.Place.Row
}

// isIdleMarkup reports whether a row is only a table's tags, just as the master has them, so that drawing the table says it all.
func isIdleMarkup(page *desk.Review, row *desk.Row) bool {
	if row.Place == nil || !row.Place.Markup || len(row.Checks)+len(row.Threads) > 0 || Differs(row) {
		return false
	}
	bare := !strings.Contains(row.Source.String()+row.Target.String(), "=")
	return bare || page.Master == "" || slices.Equal(row.Source, row.Target)
}

// ColumnName returns what the table's header calls a column, or "".
func (t Table) ColumnName(rows []desk.Row, column int) string {
	if head := t.Lines[0]; head.Header {
		for _, row := range rows[head.From:head.To] {
			if !row.Place.Markup && row.Place.Column == column {
				return row.Target.String()
			}
		}
	}
	return ""
}

// A Column says how many cells of a terminal a table's column needs.
type Column struct {
	Widest int // of its lines of text
	Word   int // the widest that should not be broken
}

// Measure returns what each column needs, for the texts that shown gives of each piece.
func (t Table) Measure(rows []desk.Row, shown func(*desk.Row) []string) []Column {
	columns := make([]Column, t.Columns)
	for i := t.From(); i < t.To(); i++ {
		if rows[i].Place.Markup {
			continue
		}
		c := &columns[rows[i].Place.Column]
		for text := range strings.SplitSeq(strings.Join(shown(&rows[i]), "\n"), "\n") {
			c.Widest = max(c.Widest, cells.Width(text))
			for word := range strings.SplitSeq(text, " ") {
				// Wide characters need no space to break at.
				if n := utf8.RuneCountInString(word); n > c.Word && cells.Width(word) <= n {
					c.Word = max(c.Word, cells.Width(word))
				}
			}
		}
	}
	return columns
}

// The narrowest that a column is wrapped to: where there is another way to show the table well, and where there is not.
const (
	Roomy = 22
	Tight = 10
)

// Fit shares room among columns. It returns nil if one would be wrapped to less than narrowest, or in the middle of a word.
func Fit(columns []Column, room, narrowest int) []int {
	const longestWord = 24
	widths, wanted := make([]int, len(columns)), 0
	for i, c := range columns {
		widths[i] = max(min(c.Widest, max(narrowest, min(c.Word, longestWord))), 1)
		room -= widths[i]
		wanted += max(c.Widest-widths[i], 0)
	}
	if room < 0 {
		return nil
	}
	for i, c := range columns {
		if want := c.Widest - widths[i]; want > 0 {
			share := min(want, room*want/wanted)
			widths[i], room, wanted = widths[i]+share, room-share, wanted-want
		}
	}
	return widths
}
