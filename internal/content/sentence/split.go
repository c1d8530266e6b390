// Package sentence cuts a paragraph into sentences, pairs them with those of its
// translation, and counts words. It is pure, and needs to be told no language.
package sentence

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lazy"
)

// Split returns a text's sentences, of which [page.Join] makes the text again. Sentences
// that markup, brackets or quotes hold together stay one, as do those that may be one.
func Split(t page.Text) []page.Slice { return spaceLast(t.Cut(boundaries)) }

// Alone returns a text as a sentence that another may follow.
func Alone(t page.Text) page.Slice { return spaceLast([]page.Slice{{Text: t}})[0] }

// spaceLast gives the last slice the space that its script puts after a sentence.
func spaceLast(all []page.Slice) []page.Slice {
	last := &all[len(all)-1]
	last.Spaced = !strings.ContainsRune("。！？．｡」』）", last.Text.LastRune())
	return all
}

// Phrases is [Split], and also cuts at each space of a script that has no full stop.
func Phrases(t page.Text) []page.Slice { return spaceLast(t.Cut(phraseBoundaries)) }

// label matches what may stand before a sentence's first word, such as "(a)" or the mark of a pseudo translation.
var label = lazy.Regexp(` \([a-z]+\) \P{Ll}`)

// boundaries returns where each sentence but the first starts: Unicode's boundaries, less the doubtful ones.
func boundaries(s string) (offsets []int) {
	if stop := indexTerminal(s); stop < 0 || stop == len(s)-1 {
		return nil
	}
	if strings.Contains(s, " (") { // Unicode finds no sentence that starts in lower case
		s = label().ReplaceAllStringFunc(s, func(found string) string { return " (X" + found[len(" (X"):] })
	}
	for rest := s; ; {
		// The rules look back one character from a full stop, so what is before that need not be read.
		stop := indexTerminal(rest)
		if stop < 0 || stop == len(rest)-1 {
			return offsets
		}
		_, size := utf8.DecodeLastRuneInString(rest[:stop])
		_, rest, _ = uniseg.FirstSentenceInString(rest[stop-size:], -1)
		before := strings.TrimRight(s[:len(s)-len(rest)], "「『（《【") // Unicode leaves them with the sentence before
		if rest != "" && endsSentence(before, s[len(before):]) {
			offsets = append(offsets, len(before))
		}
	}
}

// IsTerminal reports whether a character may end a sentence.
func IsTerminal(c rune) bool {
	return c == '.' || c == '!' || c == '?' || c >= firstOtherTerminal && !isCommonCJK(c) && unicode.Is(unicode.Sentence_Terminal, c)
}

// firstOtherTerminal is the Armenian full stop, which comes after Latin, Greek and Cyrillic.
const firstOtherTerminal = '։'

func indexTerminal(s string) int {
	for i, c := range s {
		if (c <= '?' || c >= firstOtherTerminal) && IsTerminal(c) {
			return i
		}
	}
	return -1
}

// maxAside is how far back an open bracket or quote is looked for, in bytes.
const maxAside = 600

func endsSentence(before, after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	last, _ := utf8.DecodeLastRuneInString(before)
	if unicode.IsLower(next) || last < utf8.RuneSelf && last != ' ' && !isUnspaced(next) {
		return false
	}
	if strings.ContainsRune("」』）", last) && unicode.Is(unicode.Hiragana, next) { // 「…。」と言った
		return false
	}
	before = before[max(0, len(before)-maxAside):]
	for _, marks := range [][2]string{{"(", ")"}, {"（", "）"}, {"「", "」"}, {"『", "』"}, {"«", "»"}, {"“", "”"}} {
		if strings.Contains(after[:min(len(after), maxAside)], marks[1]) && strings.LastIndex(before, marks[0]) > strings.LastIndex(before, marks[1]) {
			return false
		}
	}
	stem, dotted := strings.CutSuffix(strings.TrimRight(before, " "), ".")
	return !dotted || !isAbbreviation(stem)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

var (
	// abbreviations are those that a name or a noun usually follows. Others, such as "etc.", end a sentence if a capital does.
	abbreviations = setOf(`Mr Mrs Ms Mx Dr Prof St Mt Ft Jr Sr Gen Gov Sen Rev Capt Lt Col Sgt No Nos Fig Vol Ch Sec Dept Ave
		vs cf approx incl excl esp viz fig vol pp
		Nr Hr Fr Str Abb Abs Bd Kap Tel bzw ca evtl ggf inkl exkl zzgl sog vgl bspw ggü gem
		MM Mme Mlle Me Ste av bd env ex Sra Srta Dra Ud Uds Av Avda ej pág núm aprox Sig Dott Ing Avv es pag Exmo Dhr Mevr bijv
		ул им стр рис см напр тов проф डॉ प्रो श्री ডা ডঃ`)
	// articles come before an ordinal number that is written with a full stop.
	articles = setOf("am im vom zum zur beim der die das den dem des ab bis seit Am Im Vom Zum Zur Beim Der Die Das Den Ab Bis Seit")
)

// precedesWord reports whether a character is a space, or an opening bracket or quote.
func precedesWord(c rune) bool {
	switch c {
	case '(', '[', '"', '“', '„', '«':
		return true
	}
	return unicode.IsSpace(c)
}

// isAbbreviation reports whether a full stop after the text belongs to its last word.
func isAbbreviation(text string) bool {
	fields := strings.FieldsFunc(text[max(0, len(text)-60):], precedesWord)
	if len(fields) == 0 {
		return false
	}
	word := fields[len(fields)-1]
	if len(word) <= 2 && strings.Trim(word, "0123456789") == "" {
		return len(fields) == 1 || articles[fields[len(fields)-2]]
	}
	letters := strings.Split(word, ".")
	last, size := utf8.DecodeRuneInString(letters[len(letters)-1])
	isInitial := size == len(letters[len(letters)-1]) && (unicode.IsUpper(last) || unicode.IsLower(last))
	followsNumber := len(letters) == 1 && len(fields) > 1 && strings.ContainsFunc(fields[len(fields)-2], unicode.IsDigit) // a unit: 5 m.
	return abbreviations[word] || isInitial && !followsNumber
}

// phraseBoundaries adds the spaces of Thai and Lao, which end sentences and also clauses.
func phraseBoundaries(s string) (offsets []int) {
	var last, beforeLast rune
	sure := boundaries(s)
	if strings.IndexByte(s, 0xe0) < 0 { // the first byte of each of their letters
		return sure
	}
	for i, c := range s {
		switch {
		case len(sure) > 0 && sure[0] == i:
			offsets, sure = append(offsets, i), sure[1:]
		case last == ' ' && hasNoFullStop(beforeLast) && hasNoFullStop(c):
			offsets = append(offsets, i)
		}
		beforeLast, last = last, c
	}
	return offsets
}

func hasNoFullStop(c rune) bool { return c >= 0xe00 && c <= 0xeff && c != 'ๆ' }

func isUnspaced(c rune) bool { return charactersPerWord(c) > 0 }

// charactersPerWord is the length of a word in a script that puts no spaces between them, or else 0.
func charactersPerWord(c rune) float64 {
	switch {
	case c < 0xe00:
		return 0
	case unicode.Is(unicode.Han, c):
		return 2
	case unicode.In(c, unicode.Hiragana, unicode.Katakana), c == 'ー':
		return 3
	case unicode.In(c, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return 6
	}
	return 0
}

// Words counts the words of plain text. In a script without spaces, it estimates them from the characters.
func Words(plain string) int {
	count, counted := 0.0, false
	for _, c := range plain {
		switch {
		case 'a' <= c && c <= 'z' && counted: // as most are
		case c == '—' || unicode.IsSpace(c):
			counted = false
		case isUnspaced(c):
			count, counted = count+1/charactersPerWord(c), false
		case !counted && (unicode.IsLetter(c) || unicode.IsNumber(c)):
			count, counted = count+1, true
		}
	}
	return int(math.Ceil(count - 1e-6))
}
