package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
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
		for _, cells := range rows[1:] {
			widest = max(widest, ansi.StringWidth(cells[i]))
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
	for _, cells := range rows {
		var line string
		var rest []string
		for n, i := range shown {
			if n < fit {
				line += cells[i] + strings.Repeat(" ", widths[n]-ansi.StringWidth(cells[i])) + gutter
			} else {
				rest = append(rest, cells[i])
			}
		}
		indent := 2 * len(gutter)
		if len(rest) == 1 && width-used >= narrowest {
			indent = used
		}
		for n, part := range wrapped(joined(gutter, rest...), width-indent) {
			if n > 0 || indent != used {
				line = strings.TrimRight(line, " ") + "\n" + strings.Repeat(" ", indent)
			}
			line += part
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return out.String()
}

// wrapped breaks text at spaces alone, so that a path or a name can still be copied, unless a word is wider than width.
func wrapped(text string, width int) (lines []string) {
	if text == "" {
		return nil
	}
	for i, word := range strings.Split(text, " ") {
		if last := len(lines) - 1; i > 0 && ansi.StringWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else if word != "" || i == 0 {
			lines = append(lines, strings.Split(ansi.Hardwrap(word, width, true), "\n")...)
		}
	}
	return lines
}
