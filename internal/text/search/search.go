// Package search finds words in text as a person means them: whatever their
// case, accents, width and kind of space or apostrophe.
package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns the form in which a query and a text are compared.
func Fold(text string) string {
	var b strings.Builder
	for text != "" {
		folded, size := foldFirst(text)
		b.WriteString(folded)
		text = text[size:]
	}
	return b.String()
}

// Find returns the range of bytes of each place in text that matches a query, which must be folded.
func Find(text, query string) (ranges [][]int) {
	var b strings.Builder
	var starts, ends []int // of the character in text, for each folded byte
	for at := 0; at < len(text) && query != ""; {
		folded, size := foldFirst(text[at:])
		b.WriteString(folded)
		for range len(folded) {
			starts, ends = append(starts, at), append(ends, at+size)
		}
		at += size
	}
	for from := 0; from < b.Len(); {
		i := strings.Index(b.String()[from:], query)
		if i < 0 {
			break
		}
		end := ends[from+i+len(query)-1]
		ranges = append(ranges, []int{starts[from+i], end})
		for from < len(ends) && ends[from] <= end {
			from++
		}
	}
	return ranges
}

// spellings are the letters and signs that Unicode does not take apart.
var spellings = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ",
	"’", "'", "‘", "'", "“", `"`, "”", `"`, "‐", "-", "\n", " ")

// foldFirst folds the first character of text with its marks, and returns their size.
func foldFirst(text string) (folded string, size int) {
	if text[0] < utf8.RuneSelf && text[0] != '\n' && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return strings.ToLower(text[:1]), 1
	}
	size = max(norm.NFKC.NextBoundaryInString(text, true), 1)
	bare := strings.Map(func(r rune) rune {
		if isAccent(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text[:size]))
	return spellings.Replace(norm.NFC.String(bare)), size
}

// isAccent reports whether people leave a mark out when they type. In Indic scripts and kana a mark makes another word.
func isAccent(r rune) bool {
	const afterArabic = 0x700
	return r < afterArabic && unicode.Is(unicode.Mn, r)
}
