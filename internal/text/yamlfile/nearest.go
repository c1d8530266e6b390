package yamlfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known word that word is most likely a misspelling of, or "" if
// none is close. Letter case, hyphens and underscores are ignored.
func Nearest(word string, known []string) string {
	word = fold(word)
	best, least := "", 0
	for _, candidate := range known {
		k := fold(candidate)
		if len(word) > 2*len(k)+8 {
			continue
		}
		d := levenshtein.ComputeDistance(word, k)
		near := d <= max(len(word), len(k))/3 || d <= 2 && sameLetters(word, k) ||
			min(len(word), len(k)) >= 3 && (strings.HasPrefix(k, word) || strings.HasPrefix(word, k))
		if near && (best == "" || d < least) {
			best, least = candidate, d
		}
	}
	return best
}

// Suggest returns the remedy for an unknown word: `did you mean "x"?`, or else
// the choices.
func Suggest(word string, known []string) string {
	switch near := Nearest(word, known); {
	case near != "":
		return fmt.Sprintf("did you mean %q?", near)
	case len(known) == 0:
		return "none is defined"
	case len(known) == 1:
		return "use " + known[0]
	case len(known) > 24:
		known = append(known[:24:24], "…")
	}
	return "use one of " + strings.Join(known, ", ")
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

func fold(word string) string { return separators.Replace(strings.ToLower(word)) }

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}
