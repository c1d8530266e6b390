package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"

	"github.com/signoff/signoff/internal/text/cells"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// report prints a result: as JSON if that was asked for, and otherwise by text.
func report[T any](a *app, result T, text func()) error {
	if !a.json {
		text()
		return nil
	}
	encoder := json.NewEncoder(a.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// columns returns the width of the terminal that a stream is, or 0 if it is none.
func columns(stream io.Writer) int {
	f, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(f.Fd()) {
		return 0
	}
	if width, _, err := term.GetSize(f.Fd()); err == nil && width > 0 {
		return width
	}
	return 80
}

// list prints a list: as JSON, as a table on a terminal, and as lines of
// tab-separated fields with no header for a pipe.
func list[T any](a *app, items []T, empty, header string, row func(T) []string) error {
	return report(a, items, func() {
		if len(items) == 0 {
			a.warn("%s", empty)
			return
		}
		if columns(a.out) > 0 {
			table(a.out, tabulate(items, header, row, func(cell string) string { return termsafe.Line(docview.NamePages(cell)) }))
			return
		}
		for _, cells := range tabulate(items, header, row, termsafe.Line)[1:] {
			fmt.Fprintln(a.out, strings.Join(cells, "\t"))
		}
	})
}

// clock writes a time for the reader: short on a terminal, and in full for a program.
func (a *app) clock(t *time.Time) string {
	switch {
	case t == nil || t.IsZero():
		return ""
	case columns(a.out) > 0:
		return t.Local().Format("2006-01-02 15:04")
	}
	return t.Format(time.RFC3339)
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// tabulate returns the header's words and then a row for each item, with every cell passed through clean.
func tabulate[T any](items []T, header string, row func(T) []string, clean func(string) string) [][]string {
	rows := [][]string{strings.Fields(header)}
	for _, item := range items {
		cells := row(item)
		for i := range cells {
			cells[i] = clean(cells[i])
		}
		rows = append(rows, cells)
	}
	return rows
}

const (
	gutter = "  "
	// narrowest is the least room in which text is still wrapped within its own column.
	narrowest = 24
)

// table prints rows, of which the first is the header, as wide as w's terminal at most.
func table(w io.Writer, rows [][]string) { fmt.Fprint(w, layOut(rows, columns(w))) }

// layOut keeps columns straight in any script, and leaves out those with nothing
// in them. What does not fit in width, unless that is 0, is wrapped between
// words: in its own column if that is the last and has room, and else below its row.
func layOut(rows [][]string, width int) string {
	var shown, widths []int
	for i, title := range rows[0] {
		widest := 0
		for _, row := range rows[1:] {
			widest = max(widest, cells.Width(row[i]))
		}
		if widest > 0 {
			shown, widths = append(shown, i), append(widths, max(widest, len(title)))
		}
	}
	fit, used := 0, 0
	for fit < len(shown) && (width == 0 || fit == 0 || used+widths[fit] <= width) {
		fit, used = fit+1, used+widths[fit]+len(gutter)
	}
	var out strings.Builder
	for _, row := range rows {
		var line string
		var rest []string
		for n, i := range shown {
			if n < fit {
				line += cells.Pad(row[i], widths[n]) + gutter
			} else {
				rest = append(rest, row[i])
			}
		}
		indent := 2 * len(gutter)
		if len(rest) == 1 && width-used >= narrowest {
			indent = used
		}
		for n, part := range cells.WrapAtSpaces(joined(gutter, rest...), max(width-indent, 1)) {
			if part != "" && (n > 0 || indent != used) {
				line = strings.TrimRight(line, " ") + "\n" + strings.Repeat(" ", indent)
			}
			line += part
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return out.String()
}
