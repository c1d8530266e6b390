package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/signoff/signoff/internal/text/cells"
)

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
