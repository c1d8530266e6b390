package tui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/width"
)

// cluster returns the length in bytes and the width of the first character of
// s. Some terminals give a cluster one width and others add up its code points:
// the width is the greater, and unsure says that they differ.
func cluster(s string) (size, cells int, unsure bool) {
	if s[0] < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return 1, 1, false
	}
	first, whole := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	sum := 0
	for _, r := range first {
		switch kind := width.LookupRune(r).Kind(); {
		case r != '\u00ad' && unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf), r >= 0x1160 && r <= 0x11ff:
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			sum += 2
		default:
			sum++
		}
		unsure = unsure || r > 0xffff
	}
	return len(first), max(whole, sum), unsure || whole != sum
}

func measure(s string) (cells int, unsure bool) {
	for s != "" {
		size, w, u := cluster(s)
		s, cells, unsure = s[size:], cells+w, unsure || u
	}
	return cells, unsure
}

// prefix returns how many bytes of s fit in so many cells.
func prefix(s string, cells int) int {
	n := 0
	for n < len(s) {
		size, w, _ := cluster(s[n:])
		cells -= w
		if cells < 0 {
			break
		}
		n += size
	}
	return n
}

// breaks returns the offset at which each line of text ends when it is set in
// w cells. A line keeps the spaces that follow it, though they may not fit.
func breaks(text string, w int) []int {
	var ends []int
	at, used, state := 0, 0, -1
	for rest := text; rest != ""; {
		var word string
		word, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		for strings.HasSuffix(word, "/") && rest != "" { // an address is one word
			_, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
			word = text[at : len(text)-len(rest)]
		}
		if i := strings.IndexByte(word, '\n') + 1; i > 0 { // uniseg misses the break before "-1"
			word, rest, state = word[:i], text[at+i:], -1
		}
		if inked, _ := measure(strings.TrimRight(word, " \n")); used+inked > w {
			if used > 0 {
				ends, used = append(ends, at), 0
			}
			for { // a word longer than the line
				first, _, _ := cluster(word)
				n := max(prefix(word, w), first)
				if n >= len(strings.TrimRight(word, " \n")) {
					break
				}
				at, word = at+n, word[n:]
				ends = append(ends, at)
			}
		}
		cells, _ := measure(word)
		at, used = at+len(word), used+cells
		if strings.HasSuffix(word, "\n") && rest != "" {
			ends, used = append(ends, at), 0
		}
	}
	return append(ends, at)
}

// wrap sets a paragraph in w cells. An empty one takes no lines.
func (l line) wrap(w int) []line {
	text := l.String()
	if text == "" {
		return nil
	}
	var out []line
	start, skipped := 0, 0 // skipped is the length of the spans dropped from l
	for _, end := range breaks(text, max(w, 1)) {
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

// hang sets a paragraph in w cells after a lead, indenting its other lines to match.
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

// flow sets short facts in w cells, breaking only between them.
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
		if r < 0x590 {
			return false
		}
		p, _ := bidi.LookupRune(r)
		return p.Class() == bidi.R || p.Class() == bidi.AL
	})
}
