package translator

import (
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/text/lazy"
)

// These two match up to the end of a word.
var (
	webAddress   = lazy.Regexp(`\w+://.+|www\..+|.+@.+`)
	currencyCode = lazy.Regexp(`\b[A-Z]{3}$`)
)

// findFigures returns where a text has addresses, and numbers with their currency or unit.
func findFigures(text string) (found [][]int) {
	for start := 0; start < len(text); {
		word := firstWord(text[start:])
		end := start + len(word)
		switch address := findAddress(word); {
		case address != 0 && hasNumber(word):
			end = amountEnd(text, end)
			found = append(found, []int{start, end})
		case address >= 0:
			found = append(found, []int{start + address, end})
		case word == "":
			end++
		case unicode.IsUpper(rune(word[len(word)-1])) && hasNumber(nextWord(text, end)) && currencyCode().MatchString(word):
			start, end = end-len("USD"), amountEnd(text, end)
			found = append(found, []int{start, end})
		}
		start = end
	}
	return found
}

// firstWord returns a text up to its first space. A no-break space is none.
func firstWord(text string) string {
	for i := range len(text) {
		switch text[i] {
		case ' ', '\t', '\n', '\f', '\r':
			return text[:i]
		}
	}
	return text
}

// nextWord returns the word that one space parts from the end of another, or "".
func nextWord(text string, end int) string {
	if rest, isSpaced := strings.CutPrefix(text[end:], " "); isSpaced {
		return firstWord(rest)
	}
	return ""
}

func hasNumber(word string) bool { return strings.ContainsFunc(word, unicode.IsNumber) }

// findAddress returns where an address starts in a word, or -1.
func findAddress(word string) int {
	if strings.Contains(word, "@") || strings.Contains(word, "://") || strings.Contains(word, "www.") {
		if at := webAddress().FindStringIndex(word); at != nil {
			return at[0]
		}
	}
	return -1
}

// amountEnd extends the end of a word over the numbers that follow it, and then over the letters of a unit.
func amountEnd(text string, end int) int {
	word := nextWord(text, end)
	for hasNumber(word) {
		end += len(" ") + len(word)
		word = nextWord(text, end)
	}
	if unit := len(word) - len(strings.TrimLeftFunc(word, unicode.IsLetter)); unit > 0 {
		end += len(" ") + unit
	}
	return end
}
