package check

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/desk"
)

type term struct{ source, folded, target string }

// newTerms puts the longest first, so that "gift card" is found before "card".
func newTerms(glossary map[string]string) (terms []term) {
	for source, target := range glossary {
		if folded := foldWords(source); folded != "" && target != "" {
			terms = append(terms, term{source, folded, target})
		}
	}
	slices.SortFunc(terms, func(a, b term) int {
		return cmp.Or(cmp.Compare(len(b.folded), len(a.folded)), cmp.Compare(a.source, b.source))
	})
	return terms
}

// Glossary warns of a name that was translated, and of a term that was not
// given the glossary's wording. Either may be inflected in the translation.
func (c *Checker) Glossary(source, target Text) (found []desk.Check) {
	for _, t := range c.Terms(source, target) {
		switch {
		case !t.Missing:
		case slices.Contains(c.rules.Keep, t.Source) && t.Source == t.Target:
			found = append(found, warn(Glossary, "“%s” is missing; it is never translated", t.Source)...)
		default:
			found = append(found, warn(Glossary, "“%s” should be “%s”", t.Source, t.Target)...)
		}
	}
	return found
}

// Terms returns the glossary's names and terms that a source has, each with whether its translation lacks it.
func (c *Checker) Terms(source, target Text) (found []desk.Term) {
	if len(c.rules.Keep)+len(c.terms) == 0 {
		return nil
	}
	from := norm.NFC.String(strings.Join(strings.Fields(withoutAddresses(source.Prose)), " "))
	to := foldWords(target.Prose)
	for _, name := range c.rules.Keep {
		// A name counts in its own letter case: "Apple" is kept, and "apple" is not.
		if rest, ok := cutWord(from, norm.NFC.String(name)); ok {
			from, found = rest, append(found, desk.Term{Source: name, Target: name, Missing: !strings.Contains(to, foldWords(name))})
		}
	}
	from = foldWords(from)
	for _, t := range c.terms {
		if rest, ok := cutWord(from, t.folded); ok {
			from, found = rest, append(found, desk.Term{Source: t.source, Target: t.target, Missing: !hasTerm(to, t.target)})
		}
	}
	return found
}

// cutWord blanks out each place where text has word, or its plural, whole.
func cutWord(text, word string) (rest string, found bool) {
	if word == "" || !strings.Contains(text, word) {
		return text, false
	}
	first, _ := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	var b strings.Builder
	for {
		before, after, ok := strings.Cut(text, word)
		b.WriteString(before)
		if !ok {
			return b.String(), found
		}
		previous, _ := utf8.DecodeLastRuneInString(b.String())
		ending := after[:len(after)-len(strings.TrimLeftFunc(after, words.InWord))]
		if (!words.InWord(first) || !words.InWord(previous)) && (!words.InWord(last) || ending == "" || ending == "s" || ending == "es") {
			found = true
			b.WriteString(" | ")
		} else {
			b.WriteString(word)
		}
		text = after
	}
}

// hasTerm reports whether folded text has the stem of each of the term's words.
func hasTerm(text, term string) bool {
	joined := strings.ReplaceAll(text, " ", "")
	for word := range strings.FieldsSeq(foldWords(term)) {
		stem := []rune(word)
		if words.InWord(stem[0]) {
			stem = stem[:max(len(stem)-2, min(len(stem)-1, 4), min(len(stem), 3))]
		} else {
			stem = []rune(strings.TrimSuffix(word, "ー")) // a final long vowel is a matter of house style
			text = joined                                // spacing varies where it does not part words
		}
		if !strings.Contains(text, string(stem)) {
			return false
		}
	}
	return true
}

// foldWords lowers the case, drops accents and Arabic vowel marks, and leaves
// one space for whatever is between words.
func foldWords(s string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36F, r >= 0x64B && r <= 0x655, r >= 0x80 && unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsPunct(r):
			return ' '
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s))), " ")
}
