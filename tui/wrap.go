package tui

import (
	"strings"

	"golang.org/x/text/unicode/bidi"

	"github.com/signoff/signoff/internal/text/cells"
)

// wrap draws a paragraph in w cells. An empty one takes no lines.
func (l line) wrap(w int) []line {
	text := l.String()
	if text == "" {
		return nil
	}
	var out []line
	start, skipped := 0, 0 // skipped is the length of the spans dropped from l
	for _, end := range cells.Breaks(text, max(w, 1)) {
		stop := start + len(strings.TrimRight(text[start:end], " \n"))
		for len(l) > 0 && skipped+len(l[0].text) <= start {
			skipped, l = skipped+len(l[0].text), l[1:]
		}
		var row line
		for i, at := 0, skipped; i < len(l) && at < stop; i, at = i+1, at+len(l[i].text) {
			row = append(row, l[i].with(text[max(at, start):min(at+len(l[i].text), stop)]))
		}
		out, start = append(out, row), end
	}
	return out
}

// hang draws a paragraph in w cells after a lead, indenting its other lines to match.
func hang(lead, body line, w int) []line {
	return indent(lead, body.wrap(w-lead.width()))
}

func indent(lead line, lines []line) []line {
	out := make([]line, len(lines))
	for i, l := range lines {
		out[i] = cat(lead, l)
		lead = gap(lead.width())
	}
	return out
}

// flow draws short facts in w cells, breaking only between them.
func flow(facts []line, w int) []line {
	lines := []line{nil}
	for _, fact := range facts {
		last := &lines[len(lines)-1]
		if longer := dotted(*last, fact); longer.width() <= w || len(*last) == 0 || len(fact) == 0 {
			*last = longer
		} else {
			lines = append(lines, fact)
		}
	}
	return lines
}

// atMost keeps n lines, and shows that there were more.
func atMost(lines []line, n, w int) []line {
	if len(lines) <= n {
		return lines
	}
	lines = lines[:max(n, 0):max(n, 0)]
	if n > 0 {
		lines[n-1] = cat(lines[n-1], put(muted, " …")).cut(w)
	}
	return lines
}

// rightToLeft reports whether s has letters that a terminal may reorder, along
// with whatever else is on their line.
func rightToLeft(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool {
		if r < '\u0590' { // Hebrew is the first such script
			return false
		}
		p, _ := bidi.LookupRune(r)
		return p.Class() == bidi.R || p.Class() == bidi.AL
	})
}

// spaceBefore separates text from the words before it. Right-to-left text gets a line of its own.
func spaceBefore(text string) string {
	if rightToLeft(text) {
		return "\n"
	}
	return " "
}
