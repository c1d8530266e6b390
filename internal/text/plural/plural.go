// Package plural makes English words agree with a number.
package plural

import (
	"strconv"
	"strings"
)

// Count writes a number and a regular noun: "1 page", "2 pages", "2 copies".
func Count(n int, noun string) string {
	stem, endsInY := strings.CutSuffix(noun, "y")
	if endsInY && strings.TrimRight(stem, "aeiou") == stem {
		return Phrase(n, noun, stem+"ies")
	}
	return Phrase(n, noun, noun+"s")
}

// Phrase writes a number and the words that agree with it: "1 page waits", "2 pages wait".
func Phrase(n int, one, several string) string { return strconv.Itoa(n) + " " + Word(n, one, several) }

// Word returns the form that agrees with n, without the number.
func Word(n int, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}
