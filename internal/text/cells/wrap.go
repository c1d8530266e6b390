package cells

import (
	"strings"

	"github.com/rivo/uniseg"
)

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
