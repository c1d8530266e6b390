package page

import (
	"sort"
	"strconv"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A Place says where in a table a block is. Each number counts from 0.
type Place struct {
	Table, Row, Column int
	Header             bool // it is in a cell that names others
	Markup             bool // it is only the table's own tags
}

// A tableMark says that the bytes from start to the next mark are in a cell, or else in no table.
type tableMark struct {
	start  int
	inside bool
	Place
}

var tableTags = lazy.Regexp(`(?i)^(?:\s*</?(?:table|thead|tbody|tfoot|tr|td|th|colgroup|col|caption|p|div|ul|ol|li)(?:\s[^<>]*)?/?>)+$`)

// PlaceOf returns a block's place in a table, if it is in one. A table within a cell counts as that cell's content.
func (p *Page) PlaceOf(b Block) (Place, bool) {
	next := sort.Search(len(p.tableMarks), func(i int) bool { return p.tableMarks[i].start > b.Start })
	if next == 0 || !p.tableMarks[next-1].inside {
		return Place{}, false
	}
	place := p.tableMarks[next-1].Place
	place.Markup = b.Kind == Verbatim && tableTags().Match(p.Source[b.Start:b.End])
	return place, true
}

// A tableTracker follows the tables of a page. One in HTML may span several blocks of Markdown.
type tableTracker struct {
	count int
	depth int   // of the open <table> elements
	next  Place // of the next cell
	// takenUntil has, for each column that a cell with rowspan covers, the first row in which it is free.
	takenUntil map[int]int
}

func (r *reader) markTable(start int, inside bool, place Place) {
	r.page.tableMarks = append(r.page.tableMarks, tableMark{start, inside, place})
}

// noteTable records the cells of a Markdown table.
func (m *markdownReader) noteTable(t ast.Node) {
	if m.tables.depth > 0 {
		return
	}
	place, end := Place{Table: m.tables.count}, 0
	m.tables.count++
	for row := t.FirstChild(); row != nil; row = row.NextSibling() {
		place.Column, place.Header = 0, row.Kind() == table.KindTableHeader
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			if at := m.extent(cell); at.start < at.end {
				m.markTable(at.start, true, place)
				end = at.end
			}
			place.Column++
		}
		place.Row++
	}
	if end > 0 {
		m.markTable(m.lineFrom(end).end, false, Place{})
	}
}

// noteTableTag records what a tag of HTML does to a table.
func (r *reader) noteTableTag(t tag, at span) {
	tt := &r.tables
	switch {
	case t.name == "table" && t.opensElement():
		tt.depth++
		if tt.depth == 1 {
			tt.next, tt.takenUntil = Place{Table: tt.count, Row: -1}, map[int]int{}
			tt.count++
			r.markTable(at.start, true, tt.next)
		}
	case t.name == "table" && t.closing && tt.depth > 0:
		tt.depth--
		if tt.depth == 0 {
			r.markTable(at.end, false, Place{})
		}
	case tt.depth != 1 || t.closing:
	case t.name == "caption":
		r.markTable(at.start, false, Place{})
	case t.name == "tr":
		tt.next.Row, tt.next.Column = tt.next.Row+1, 0
	case t.name == "td" || t.name == "th":
		tt.next.Row, tt.next.Header = max(tt.next.Row, 0), t.name == "th"
		for tt.takenUntil[tt.next.Column] > tt.next.Row {
			tt.next.Column++
		}
		r.markTable(at.start, true, tt.next)
		for range cellSpan(t, "colspan") {
			tt.takenUntil[tt.next.Column] = tt.next.Row + cellSpan(t, "rowspan")
			tt.next.Column++
		}
	}
}

// cellSpan returns how many rows or columns a cell covers.
func cellSpan(t tag, attribute string) int {
	const most = 100
	n, _ := strconv.Atoi(t.value(attribute)) // what is no number counts as 1, as in a browser
	return min(max(n, 1), most)
}
