// Package termsafe makes other people's text safe to print on a terminal. It
// knows nothing of where the text came from.
package termsafe

import (
	"strings"
	"unicode"
)

// Line returns s as one printable line: line breaks and tabs become spaces,
// and other controls become visible marks, as in Text.
func Line(s string) string { return Text(spaces.Replace(unixLines.Replace(s))) }

// Text returns s with its line breaks kept, its tabs as four spaces, and every
// character that could drive a terminal or reorder a line as a visible mark.
func Text(s string) string {
	if isSafe(s) {
		return s
	}
	return strings.Map(visible, strings.ReplaceAll(unixLines.Replace(s), "\t", "    "))
}

// isSafe reports whether Text has nothing to change, as is so for most text.
func isSafe(s string) bool {
	for _, r := range s {
		isPlain := r >= ' ' && r <= '~'
		if !isPlain && (visible(r) != r || r == '\u2028' || r == '\u2029' || r == unicode.ReplacementChar) {
			return false
		}
	}
	return true
}

var unixLines = strings.NewReplacer("\r\n", "\n", "\u2028", "\n", "\u2029", "\n")

var spaces = strings.NewReplacer("\n", " ", "\t", " ")

func visible(r rune) rune {
	const controlPictures = 0x2400
	switch {
	case r == '\n':
	case r < ' ':
		return controlPictures + r
	case unicode.IsControl(r), r >= '\u202a' && r <= '\u202e', r >= '\u2066' && r <= '\u2069':
		return unicode.ReplacementChar
	}
	return r
}
