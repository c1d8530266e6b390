package check

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// withoutKept returns prose without its addresses, and without what the glossary keeps as it is.
func (c *Checker) withoutKept(prose string) string {
	prose = norm.NFC.String(withoutAddresses(prose))
	for _, name := range c.rules.Keep {
		prose, _ = cutWord(prose, norm.NFC.String(name))
	}
	for _, t := range c.terms {
		if strings.EqualFold(t.source, t.target) && strings.EqualFold(strings.TrimSpace(prose), t.source) {
			return ""
		}
	}
	return prose
}

// title matches words in quotation marks, and words with capitals that only short ones join.
var title = lazy.Regexp(`["“„«「『][^"“”„«»「」『』]+["”“»」』]|\p{Lu}\pL*(?: (?:\p{Ll}{1,4} ){0,2}\p{Lu}\pL*)+`)

// withoutTitles takes out the titles and quotations that a translation has
// from its source, as long as some words of its own are left.
func withoutTitles(target, source string) string {
	if source == "" || !strings.Contains(target, " ") || countCapitals(target) < 2 && !strings.ContainsAny(target, `"“„«「『`) {
		return target
	}
	rest := title().ReplaceAllStringFunc(target, func(name string) string {
		if strings.Contains(source, strings.Trim(name, "\"“”„«»「」『』 \u00a0\u202f")) {
			return " "
		}
		// A sentence's first word has a capital too.
		if first, rest, _ := strings.Cut(name, " "); strings.Contains(rest, " ") && strings.Contains(source, rest) {
			return first
		}
		return name
	})
	if rest == target || !slices.ContainsFunc(strings.Fields(rest), func(word string) bool { return !strings.Contains(source, word) }) {
		return target
	}
	return rest
}

func countCapitals(s string) int { return lists.Count([]rune(s), unicode.IsUpper) }

func splitSentences(prose string) (all []string) {
	runes, start := []rune(prose), 0
	for _, end := range sentenceEnds(runes) {
		all, start = append(all, strings.TrimSpace(string(runes[start:end]))), end
	}
	return all
}

// copiedSentence warns of a translation, or a sentence of one, that has its source's own words.
func (c *Checker) copiedSentence(source, target string) []desk.Check {
	if c.source.base == c.target.base || source == "" {
		return nil
	}
	name := languageName(c.source.base)
	if slices.Equal(wordsOf(source), wordsOf(target)) {
		if c.isMoreThanAName(source) {
			return warn(Language, "this is still in %s", name)
		}
		return nil
	}
	own := splitSentences(target)
	for _, sentence := range splitSentences(source) {
		if len(own) > 1 && slices.Contains(own, sentence) && !strings.ContainsAny(sentence, `"“”`) && c.isMoreThanAName(sentence) {
			return warn(Language, "“%s” is still in %s", sentence, name)
		}
	}
	return nil
}

// isMoreThanAName reports whether some words are a phrase of the master's language.
func (c *Checker) isMoreThanAName(prose string) bool {
	all := wordsOf(prose)
	lower := lists.Filter(strings.Fields(prose), func(word string) bool { return unicode.IsLower([]rune(word)[0]) })
	small := len(lower)
	// A name may have "of" or "as a" in small letters, but no two other words.
	if len(all) >= 3 && (small >= 3 || lists.Count(lower, func(word string) bool { return len(word) > 3 && commonWords().words[word] == 0 }) >= 2) {
		return true
	}
	count := func(l locale) int {
		s := l.fold(Text{Prose: prose})
		s.cues = s.words.Scan(s.text)
		return len(s.proseCues(words.Everyday))
	}
	everyday := count(c.source) - count(c.target)
	common := lists.Count(all, func(word string) bool {
		return commonWords().has(c.source.base, word) && !commonWords().has(c.target.base, word)
	})
	// A name has capitals, and a phrase that has them too is told by having only everyday words.
	return len(all) >= 2 && (everyday > 0 && (small > 0 || everyday+common >= len(all)) ||
		common > 0 && small >= 2 && strings.ContainsAny(prose, ".!?"))
}

func (v vocabulary) has(base, word string) bool {
	i := slices.Index(v.bases, base)
	return i >= 0 && v.words[word]&(1<<i) != 0
}
