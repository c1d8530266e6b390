// Package cells measures, cuts and wraps text by the cells that it takes in a
// terminal. The text must hold no escape sequences; see package termsafe.
package cells

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/width"
)

// first returns the length in bytes and the width of the first character of s.
// Some terminals give a cluster of code points one width, and others add them
// up. The width is the greater, and unsure says that terminals may differ.
func first(s string) (size, cells int, unsure bool) {
	if s[0] < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return 1, 1, false
	}
	cluster, whole := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	sum := 0
	for _, r := range cluster {
		switch kind := width.LookupRune(r).Kind(); {
		case r != '\u00ad' && unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf): // marks and joiners take no cell
		case r >= 0x1160 && r <= 0x11ff: // nor do the vowels and endings of a Korean syllable
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			sum += 2
		default:
			sum++
		}
		unsure = unsure || r > 0xffff
	}
	return len(cluster), max(whole, sum), unsure || whole != sum
}

// First returns the first character of s, with its marks. s must not be empty.
func First(s string) string {
	size, _, _ := first(s)
	return s[:size]
}

// Measure returns the width of s, and whether some terminals draw it narrower.
func Measure(s string) (cells int, unsure bool) {
	for s != "" {
		size, w, u := first(s)
		s, cells, unsure = s[size:], cells+w, unsure || u
	}
	return cells, unsure
}

// Width returns the most cells that s takes.
func Width(s string) int {
	cells, _ := Measure(s)
	return cells
}

// Prefix returns as much of the start of s as fits in w cells.
func Prefix(s string, w int) string {
	n := 0
	for n < len(s) {
		size, cells, _ := first(s[n:])
		if cells > w {
			break
		}
		n, w = n+size, w-cells
	}
	return s[:n]
}

// Cut shortens s to w cells, ending in an ellipsis if anything is lost.
func Cut(s string, w int) string {
	if w <= 0 || Width(s) <= w {
		return Prefix(s, w)
	}
	return Prefix(s, w-1) + "…"
}

// Pad adds spaces to s until it takes w cells.
func Pad(s string, w int) string { return s + strings.Repeat(" ", max(w-Width(s), 0)) }
