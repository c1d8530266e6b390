package search

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A Change puts New in place of a range of bytes.
type Change struct {
	Start, End int
	New        string
}

// A Replacer replaces one phrase with another in prose. Unlike [Find] it takes whole words, and accents count.
// A phrase in lower case matches in any case, and one with a capital only as it is written, or all in capitals.
type Replacer struct {
	old, new       *regexp.Regexp
	oldText, typed string
	tag            language.Tag
}

// NewReplacer returns a Replacer for text in a language. Neither phrase may be blank.
func NewReplacer(old, replacement, languageTag string) *Replacer {
	r := &Replacer{oldText: old, typed: norm.NFC.String(replacement), tag: language.Make(languageTag)}
	r.old, r.new = r.pattern(old), r.pattern(replacement)
	return r
}

func (r *Replacer) upper(s string) string { return cases.Upper(r.tag).String(s) }

func hasCapital(s string) bool { return strings.ContainsFunc(s, unicode.IsUpper) }

// pattern matches a phrase whatever its kinds of space and apostrophe, and however its accents are encoded.
func (r *Replacer) pattern(phrase string) *regexp.Regexp {
	spell := func(phrase string, anyCase bool) string {
		var b strings.Builder
		for _, c := range norm.NFC.String(strings.Join(strings.Fields(phrase), " ")) {
			forms := []string{string(c)}
			switch {
			case c == ' ':
				b.WriteString(`\p{Zs}+`)
				continue
			case c == '\'' || c == '’':
				forms = []string{"'", "’"}
			case anyCase:
				forms = append(forms, r.upper(string(c)))
			}
			for i, form := range forms {
				forms[i] = regexp.QuoteMeta(form) + "|" + regexp.QuoteMeta(norm.NFD.String(form))
			}
			b.WriteString("(?:" + strings.Join(forms, "|") + ")")
		}
		return b.String()
	}
	return regexp.MustCompile(spell(phrase, !hasCapital(phrase)) + "|" + spell(r.upper(phrase), false))
}

// HasOld reports whether a text has the phrase that is replaced.
func (r *Replacer) HasOld(text string) bool { return len(r.Changes(text)) > 0 }

// HasNew reports whether a text has the phrase that replaces it.
func (r *Replacer) HasNew(text string) bool { return len(wholeMatches(r.new, text)) > 0 }

// Changes returns what to change in a text, in order. It leaves alone what already is the new
// phrase, so that "panier" becomes "panier d'achat" only once.
func (r *Replacer) Changes(text string) (changes []Change) {
	found := wholeMatches(r.old, text)
	if found == nil {
		return nil
	}
	done := wholeMatches(r.new, text)
	for _, m := range found {
		isDone := slices.ContainsFunc(done, func(d []int) bool { return d[0] <= m[0] && m[1] <= d[1] && d[1]-d[0] > m[1]-m[0] })
		was := text[m[0]:m[1]]
		if now := r.spellLike(was, text[:m[0]]); !isDone && now != was {
			changes = append(changes, Change{m[0], m[1], now})
		}
	}
	return changes
}

// spellLike gives the new phrase the capitals of the one that was found after some text.
func (r *Replacer) spellLike(found, before string) string {
	first, _ := utf8.DecodeRuneInString(found)
	isShouted := utf8.RuneCountInString(found) > 1 && hasCapital(found) && found == r.upper(found)
	firstWord, _, _ := strings.Cut(r.typed, " ")
	before = strings.TrimRight(before, " \u00a0\u202f«“\"(¿¡")
	startsSentence := before == "" || strings.ContainsAny(before[len(before)-1:], ".!?")
	switch {
	case isShouted && r.oldText != r.upper(r.oldText):
		return r.upper(r.typed)
	case unicode.IsUpper(first) && !hasCapital(firstWord) && (startsSentence || !hasCapital(r.oldText)):
		_, size := utf8.DecodeRuneInString(r.typed)
		return cases.Title(r.tag).String(r.typed[:size]) + r.typed[size:]
	}
	return r.typed
}

// address matches what is written as prose and is an address, a path or a file's name.
var address = lazy.Regexp(`(?i)(?:\b[a-z]+://|\bwww\.|(?:^|[\s(])/)[!-~\p{Latin}]+|[\w.+\p{Latin}-]+@[\w.\p{Latin}-]+|[\w\p{Latin}/-]*[\w\p{Latin}]\.[a-z]{2,}\b(?:[./][!-~]+)?`)

// wholeMatches returns the matches that are whole words, and no part of an address.
func wholeMatches(pattern *regexp.Regexp, text string) (whole [][]int) {
	var addresses [][]int
	for at := 0; at < len(text); {
		m := pattern.FindStringIndex(text[at:])
		if m == nil {
			break
		}
		if addresses == nil {
			addresses = append(address().FindAllStringIndex(text, -1), []int{0, 0})
		}
		start, end := at+m[0], at+m[1]
		inAddress := slices.ContainsFunc(addresses, func(a []int) bool { return a[0] < end && start < a[1] && (a[0] < start || end < a[1]) })
		last, _ := utf8.DecodeLastRuneInString(text[:end])
		takesParticles := unicode.Is(unicode.Hangul, last)
		if !inAddress && isBoundary(text, start) && (isBoundary(text, end) || takesParticles) {
			whole, at = append(whole, []int{start, end}), end
			continue
		}
		_, size := utf8.DecodeRuneInString(text[start:])
		at = start + size
	}
	return whole
}

// isBoundary reports whether a word may end or start at an offset. A hyphen joins letters, and a point or comma digits.
func isBoundary(text string, at int) bool {
	left, leftSize := utf8.DecodeLastRuneInString(text[:at])
	right, rightSize := utf8.DecodeRuneInString(text[at:])
	farLeft, _ := utf8.DecodeLastRuneInString(text[:at-leftSize])
	farRight, _ := utf8.DecodeRuneInString(text[at+rightSize:])
	joins := func(a, between, b rune) bool {
		isNumber := unicode.IsDigit(a) && unicode.IsDigit(b) && strings.ContainsRune(".,\u00a0\u202f", between)
		return isNumber || strings.ContainsRune("-‐‑\u00ad\u200c\u200d", between) && isInWord(a) && isInWord(b)
	}
	isLatinBeforeParticle := unicode.Is(unicode.Hangul, right) && !unicode.Is(unicode.Hangul, left)
	isInside := isInWord(left) && isInWord(right) && !isLatinBeforeParticle
	return !isInside && !unicode.IsMark(right) && !joins(farLeft, left, right) && !joins(left, right, farRight)
}

// isInWord reports whether a character belongs to a word of a script that parts its words with spaces.
func isInWord(c rune) bool {
	isUnspaced := c == 'ー' || unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
	return c == '_' || !isUnspaced && unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark)
}
