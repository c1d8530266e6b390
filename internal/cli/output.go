package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"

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
		rows := [][]string{strings.Fields(header)}
		for _, item := range items {
			cells := row(item)
			for i := range cells {
				cells[i] = termsafe.Line(cells[i])
			}
			rows = append(rows, cells)
		}
		if columns(a.out) > 0 {
			table(a.out, rows)
			return
		}
		var b strings.Builder
		for _, cells := range rows[1:] {
			b.WriteString(strings.Join(cells, "\t") + "\n")
		}
		fmt.Fprint(a.out, b.String())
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
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}
