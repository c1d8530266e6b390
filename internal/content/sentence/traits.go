package sentence

import (
	"math"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/content/page"
)

// Codes returns the links, code and shortcodes of a text, as far as a translation keeps them.
func Codes(t page.Text) (codes []string) {
	for _, c := range t.Codes() {
		switch {
		case c.URL != "":
			codes = append(codes, lastName(c.URL))
		case c.Close == "" && c.Kind != page.BreakCode && c.Kind != page.TagCode:
			codes = append(codes, strings.Join(strings.Fields(c.Open), ""))
		}
	}
	return codes
}

// Length returns a text's length, in about the letters that English would take.
func Length(s string) float64 {
	const firstHangul = 0x1100 // which comes before the other three scripts
	length := 0.0
	for _, c := range s {
		switch {
		case c < firstHangul:
			length++
		case isCommonHan(c):
			length += 3
		case isCommonKana(c):
			length += 1.5
		case unicode.Is(unicode.Han, c):
			length += 3
		case unicode.Is(unicode.Hangul, c):
			length += 2.2
		case unicode.In(c, unicode.Hiragana, unicode.Katakana):
			length += 1.5
		default:
			length++
		}
	}
	return length
}

// These are nearly all of a Chinese or Japanese text, and spare a search through Unicode's tables.
func isCommonHan(c rune) bool  { return '一' <= c && c <= '龥' }
func isCommonKana(c rune) bool { return 'ぁ' <= c && c <= 'ゖ' || 'ァ' <= c && c <= 'ヺ' }
func isCommonCJK(c rune) bool  { return isCommonHan(c) || isCommonKana(c) }

// Numbers returns each run of digits, in ASCII whatever its script.
func Numbers(s string) []string {
	var runs []string
	var run []byte
	for _, c := range s {
		if isDigit(c) {
			zero := c
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			run = append(run, byte('0'+(c-zero)%10))
		} else if len(run) > 0 {
			runs, run = append(runs, string(run)), run[:0]
		}
	}
	if len(run) > 0 {
		runs = append(runs, string(run))
	}
	return runs
}

func isDigit(c rune) bool {
	const firstOtherDigit = '٠'
	return '0' <= c && c <= '9' || c >= firstOtherDigit && !isCommonCJK(c) && unicode.IsDigit(c)
}

// Stems returns the first letters of each long word or abbreviation in Latin script.
func Stems(s string) []string {
	const size = 5
	found := make([]string, 0, len(s)/8)
	for s != "" {
		letters, stemEnd, end := 0, 0, len(s)
		for i, c := range s {
			if !isLatin(c) {
				end = i
				break
			}
			letters++
			if letters <= size {
				stemEnd = i + utf8.RuneLen(c)
			}
		}
		if letters >= size || letters > 1 && !strings.ContainsFunc(s[:end], hasCapital) {
			found = append(found, strings.ToLower(s[:stemEnd]))
		}
		_, gap := utf8.DecodeRuneInString(s[end:])
		s = s[end+gap:]
	}
	return found
}

// hasCapital reports whether a letter has a capital other than itself.
func hasCapital(c rune) bool { return unicode.ToUpper(c) != c }

func isLatin(c rune) bool {
	if c <= unicode.MaxASCII {
		return 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return isOtherLatin(c)
}

func isOtherLatin(c rune) bool {
	if 'À' <= c && c <= 'ʸ' {
		return c != '×' && c != '÷'
	}
	isAnotherAlphabet := 0x370 <= c && c < 0x1d00 || isCommonCJK(c) // from Greek on, which need not be looked up
	return !isAnotherAlphabet && unicode.Is(unicode.Latin, c)
}

// lastName returns the part of an address that pointing it into a region leaves alone.
func lastName(url string) string {
	if i := strings.IndexAny(url, "?#"); i > 0 {
		url = url[:i]
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(url), "www."), ".")
	return strings.ToLower(name)
}

// Bell is the density of a normal distribution at x, but for a constant factor.
func Bell(x, spread float64) float64 { return math.Exp(-x*x/(2*spread*spread)) / spread }
