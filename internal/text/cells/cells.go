// Package cells measures, cuts and wraps text by the cells that it takes in a
// terminal. The text must hold no escape sequences; see package termsafe.
package cells

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"
	"golang.org/x/text/width"
)

// first returns the length in bytes and the width of the first character of s.
// Some terminals give a cluster of code points one width, and others add them
// up. The width is the greater, and unsure says that terminals may differ.
func first(s string) (size, cells int, unsure bool) {
	if s[0] < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return 1, 1, false
	}
	r, size := utf8.DecodeRuneInString(s)
	next, _ := utf8.DecodeRuneInString(s[size:])
	if isSimple(r) && (size == len(s) || isSimple(next)) {
		return size, 1, false
	}
	return firstCluster(s)
}

// isSimple reports whether r is among the common characters that take one cell, and join none of their kind.
func isSimple(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return r >= ' ' && r <= '~'
	case ambiguousIsWide:
		return false
	case r < '\u0300': // Latin
		return r >= '\u00a0' && r != '\u00ad'
	}
	return r >= 'Ά' && r <= 'ҁ' || r >= '‐' && r <= '‧' || r >= '←' && r <= '⋿' || r >= '─' && r <= '◯' || r >= '✓' && r <= '✗'
}

// ambiguousIsWide is set by RUNEWIDTH_EASTASIAN, for terminals that give such characters as é and ─ two cells.
var ambiguousIsWide = ansi.StringWidth("─") > 1

// firstCluster is first for any text, by Unicode's tables.
func firstCluster(s string) (size, cells int, unsure bool) {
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
		if len(s) > 1 && s[0]|s[1] < utf8.RuneSelf { // as in first, less the call
			s, cells = s[1:], cells+1
			continue
		}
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

// Wrap breaks text into lines of w cells: where Unicode allows a break, except
// after a slash, and inside a word that is wider than a line. At width 0 it
// breaks only where the text does.
func Wrap(text string, w int) []string { return wrap(text, w, firstWord) }

// WrapAtSpaces is Wrap for text whose paths and names must stay whole, to be copied.
func WrapAtSpaces(text string, w int) []string { return wrap(text, w, throughSpace) }

// Breaks returns the offset at which each of Wrap's lines ends, for w above 0.
// A line includes the spaces that follow it, though they may not fit.
func Breaks(text string, w int) []int { return breaks(text, w, firstWord) }

func wrap(text string, w int, nextWord func(string) string) (lines []string) {
	if w <= 0 {
		return strings.Split(text, "\n")
	}
	for paragraph := range strings.SplitSeq(text, "\n") {
		start := 0
		for _, end := range breaks(paragraph, w, nextWord) {
			lines = append(lines, strings.TrimRight(paragraph[start:end], " "))
			start = end
		}
	}
	return lines
}

func breaks(text string, w int, nextWord func(string) string) (ends []int) {
	if !strings.Contains(text, "\n") && len(Prefix(text, w)) == len(text) {
		return []int{len(text)}
	}
	at, used := 0, 0
	for at < len(text) {
		word := nextWord(text[at:])
		if used+Width(strings.TrimRight(word, " \n")) > w {
			if used > 0 {
				ends, used = append(ends, at), 0
			}
			for { // a word that is wider than the line
				n := max(len(Prefix(word, w)), len(First(word)))
				if n >= len(strings.TrimRight(word, " \n")) {
					break
				}
				at, word = at+n, word[n:]
				ends = append(ends, at)
			}
		}
		at, used = at+len(word), used+Width(word)
		if strings.HasSuffix(word, "\n") && at < len(text) {
			ends, used = append(ends, at), 0
		}
	}
	return append(ends, at)
}

// firstWord returns text up to the first place where a line may break.
func firstWord(text string) string {
	word, rest, _, state := uniseg.FirstLineSegmentInString(text, -1)
	for strings.HasSuffix(word, "/") && rest != "" { // an address is one word
		_, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		word = text[:len(text)-len(rest)]
	}
	if i := strings.Index(word, " /"); i > 0 { // Unicode joins a path to the word before it
		word = word[:i+1]
	}
	if i := strings.IndexByte(word, '\n'); i >= 0 { // uniseg misses the break before "-1"
		word = word[:i+1]
	}
	return word
}

func throughSpace(text string) string {
	if i := strings.IndexByte(text, ' '); i >= 0 {
		return text[:i+1]
	}
	return text
}
