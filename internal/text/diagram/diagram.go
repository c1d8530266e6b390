// Package diagram draws a model, as text for a terminal or as Mermaid. It
// knows a model only as the desk describes it, and nothing of colour.
package diagram

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cells"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// A Line is one line of a drawing. Its parts are printable, and padded to follow one another.
type Line struct {
	Graph  string // the mark of a current step, then the paths
	Title  string // a step's title, or a transition's label
	Detail string

	Node    string // the id of the step that the line is about; empty between steps
	Current bool
	Unbound bool
}

// Text draws a model's steps from top to bottom, with no heading, in lines of
// at most width columns. The steps whose ids are in at are marked as current.
func Text(m desk.Model, at []string, width int) string {
	var b strings.Builder
	for _, l := range Lines(m, at, width) {
		b.WriteString(strings.TrimRight(l.Graph+l.Title+l.Detail, " ") + "\n")
	}
	return b.String()
}

const (
	here    = "▶ "
	gap     = 2
	minText = 12 // what is left for titles however many paths there are
)

// Lines is Text in parts, for a screen that colours them.
func Lines(m desk.Model, at []string, width int) (lines []Line) {
	p := arrange(m)
	margin := strings.Repeat(" ", cells.Width(here))
	gutter := min(p.width()+gap, max(width-len(margin)-minText, 1))
	room := max(width-len(margin)-gutter, 2)
	column := titleColumn(m, room)
	for y, r := range p.rows {
		line, titles, details := Line{}, wrap(r.label, max(room-gap, 2)), []string(nil)
		for i := range titles {
			titles[i] = cells.Pad("", gap) + titles[i]
		}
		if n := r.node; n != nil {
			line = Line{Node: n.ID, Current: slices.Contains(at, n.ID), Unbound: n.Unbound}
			titles, details = nodeText(*n, column, room)
		}
		for i := range max(len(titles), len(details), 1) {
			line.Graph, line.Title, line.Detail = margin, "", ""
			if i == 0 && line.Current {
				line.Graph = here
			}
			line.Graph += cells.Pad(cells.Cut(p.draw(y, i > 0), gutter-1), gutter)
			if i < len(titles) {
				line.Title = titles[i]
			}
			if i < len(details) && details[i] != "" {
				line.Title, line.Detail = cells.Pad(line.Title, min(column+gap, room-cells.Width(details[i]))), details[i]
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// titleColumn is the width of the titles that have a detail beside them.
func titleColumn(m desk.Model, room int) (column int) {
	for _, n := range m.Nodes {
		if w := cells.Width(termsafe.Line(name(n))); detail(n) != "" && w <= room/2 {
			column = max(column, w)
		}
	}
	return column
}

// nodeText puts a detail beside its title, or below one that is too long for that.
func nodeText(n desk.Node, column, room int) (titles, details []string) {
	titles = wrap(name(n), room)
	if len(titles) > 1 || cells.Width(titles[0]) > column {
		details = make([]string, len(titles))
	}
	if detail(n) == "" {
		return titles, nil
	}
	return titles, append(details, wrap(detail(n), max(room-column-gap, 2))...)
}

// gates are what to call the steps that have no title of their own.
var gates = map[string]string{"or-split": "One of", "and-split": "All at once", "or-join": "Then", "and-join": "When all are done"}

func name(n desk.Node) string {
	title := strings.TrimSpace(n.Title)
	if strings.EqualFold(strings.NewReplacer("_", "-", " ", "-").Replace(title), n.Type) {
		return cmp.Or(gates[n.Type], title)
	}
	return cmp.Or(title, gates[n.Type], n.ID)
}

func detail(n desk.Node) string {
	text := n.Detail
	if n.Unbound {
		text = strings.TrimSuffix("UNBOUND: "+text, ": ")
	}
	if n.Stage != "" {
		text = strings.TrimSpace(text + " [" + n.Stage + "]")
	}
	return text
}

func wrap(text string, width int) []string { return cells.Wrap(termsafe.Line(text), width) }
