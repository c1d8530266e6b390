package words

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Fold returns a text's runes, and beside each the one form that stands for every
// way of writing it. Marks that are unseen, or that writers may omit, are in neither.
func Fold(s string) (written, folded []rune) {
	written, folded = make([]rune, 0, len(s)), make([]rune, 0, len(s))
	for _, r := range norm.NFC.String(s) {
		const tatweel, nukta = 0x640, 0x93C
		if r < 0x80 || r != tatweel && r != nukta && (r < 0x64B || r > 0x652) && !unicode.Is(unicode.Cf, r) {
			written, folded = append(written, r), append(folded, FoldRune(r))
		}
	}
	return written, folded
}

// FoldRune gives every way of writing a letter, a digit, a sign or a space one form.
func FoldRune(r rune) rune {
	switch {
	case r < 0x80:
	case r == '，': // ends a clause far more often than it groups digits
		return r
	case r >= '！' && r <= '～':
		r -= '！' - '!'
	case variants[r] != 0:
		return variants[r]
	case unicode.IsDigit(r):
		// Unicode sets every script's digits out in runs of ten, from zero.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	if unicode.IsSpace(r) && r != '\n' {
		return ' '
	}
	return unicode.ToLower(r)
}

var variants = map[rune]rune{
	'٪': '%', '﹪': '%', '’': '\'', '￥': '¥', '￦': '₩', '￡': '£', '‐': '-', '‑': '-', '−': '-', '〜': '~',
	'أ': 'ا', 'إ': 'ا', 'آ': 'ا', 'ё': 'е', 'Ё': 'е', 'ँ': 'ं',
}

// InWord reports whether r is a letter of a script in which a word ends at a
// space. Korean has spaces, but joins its particles to the word.
func InWord(r rune) bool {
	if r < 0x80 {
		return r|0x20 >= 'a' && r|0x20 <= 'z'
	}
	const thai, latinExtended, punctuation = 0x0E00, 0x1E00, 0x2000
	return (r < thai || r >= latinExtended && r < punctuation) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// Length is the length of the word that starts text.
func Length(text []rune) int {
	n := 0
	for n < len(text) && InWord(text[n]) {
		n++
	}
	return n
}

func isHangul(r rune) bool { return r >= 0xAC00 && r <= 0xD7A3 }

func withoutAccents(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x303 {
			return -1
		}
		return r
	}, norm.NFD.String(s)))
}
