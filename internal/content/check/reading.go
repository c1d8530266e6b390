package check

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/check/words"
)

// A reading is one side's text, with the phrases and figures that are in it.
type reading struct {
	locale
	words    *words.Lexicon
	from     Text
	written  []rune // its prose, and then its code
	text     []rune // written, folded rune by rune
	proseEnd int
	phones   []phone
	cues     []words.Match // in order
	figures  []figure      // in order, but for the silent ones and the months
	done     int           // the end of the last figure
	ends     []int         // of its sentences
}

// A comparison is a source and its translation, each read once for all the checks.
type comparison struct{ source, target *reading }

func (c *Checker) read(source, target Text) comparison {
	both := comparison{c.source.fold(source), c.target.fold(target)}
	both.takePhones()
	both.source.scan()
	both.target.scan()
	return both
}

// isThorough reports whether both languages are known well enough for the lack of a word to mean something.
func (c comparison) isThorough() bool {
	return c.source.words.Has(words.Thorough) && c.target.words.Has(words.Thorough)
}

// The signs in {% and %} belong to a template's tag, and make no percentage.
var tagDelimiters = strings.NewReplacer("{%", "{", "%}", "}")

// lexicon returns the language's words, which are read only once there is a text to check.
func (l locale) lexicon() *words.Lexicon { return words.For(cmp.Or(l.base, "und")) }

func (l locale) fold(t Text) *reading {
	s := &reading{locale: l, words: l.lexicon(), from: t}
	s.written, s.text = words.Fold(withoutAddresses(t.Prose))
	s.proseEnd = len(s.text)
	if t.Code != "" {
		written, text := words.Fold("\n" + withoutAddresses(tagDelimiters.Replace(t.Code)))
		s.written, s.text = append(s.written, written...), append(s.text, text...)
	}
	return s
}

func (s *reading) scan() {
	s.cues, s.ends = s.words.Scan(s.text), sentenceEnds(s.written[:s.proseEnd])
	for i := 0; i < len(s.text); {
		if isDigit(s.text[i]) {
			s.numeral(i)
		} else if s.text[i] > '@' {
			s.readNumberInWords(i)
		}
		i = max(s.done, i+max(1, words.Length(s.text[i:])))
	}
	s.joinNeighbours()
	s.addIdiomsAndMonths()
	s.addHalves()
}

// at returns the rune at i, or 0 outside the text.
func (s *reading) at(i int) rune {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

// skip returns the place after the first of the prefixes that is at i, or i.
func (s *reading) skip(i int, prefixes ...string) int {
	for _, p := range prefixes {
		end, matches := i, true
		for _, r := range p {
			end, matches = end+1, matches && s.at(end) == r
		}
		if matches {
			return end
		}
	}
	return i
}

// skipBack returns the place before the runes of set that end at i.
func (s *reading) skipBack(i int, set string) int {
	for i > 0 && strings.ContainsRune(set, s.text[i-1]) {
		i--
	}
	return i
}

func (s *reading) wordAt(i int) string { return string(s.text[i : i+words.Length(s.text[i:])]) }

// quote returns a stretch as it is written, on one line.
func (s *reading) quote(start, end int) string {
	return strings.ReplaceAll(strings.TrimSpace(string(s.written[start:end])), "\n", " ")
}

// isUpper reports whether a stretch has no small letters.
func (s *reading) isUpper(start, end int) bool {
	return !slices.ContainsFunc(s.written[start:end], unicode.IsLower)
}

// cuesIn returns the phrases that start in a stretch.
func (s *reading) cuesIn(start, end int) []words.Match {
	rest := s.cues[sort.Search(len(s.cues), func(i int) bool { return s.cues[i].Start >= start }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Start >= end })]
}

// cueAt returns a phrase of a kind that starts at i.
func (s *reading) cueAt(i int, kind words.Kind) (words.Match, bool) {
	for _, m := range s.cuesIn(i, i+1) {
		if m.Kind == kind {
			return m, true
		}
	}
	return words.Match{}, false
}

// longestCue is more runes than any phrase that comes before a figure has.
const longestCue = 30

// cueBefore returns a phrase of a kind that ends at i.
func (s *reading) cueBefore(i int, kind words.Kind) (words.Match, bool) {
	for _, m := range s.cuesIn(i-longestCue, i) {
		if m.Kind == kind && m.End == i {
			return m, true
		}
	}
	return words.Match{}, false
}

func (s *reading) hasCueAt(i int, kind words.Kind) bool {
	_, ok := s.cueAt(i, kind)
	return ok
}

// proseCues returns the phrases of a kind that a reader sees.
func (s *reading) proseCues(kind words.Kind) (found []words.Match) {
	for _, m := range s.cuesIn(0, s.proseEnd) {
		if m.Kind == kind {
			found = append(found, m)
		}
	}
	return found
}

// beside returns the sure phrases of a kind that speak of a figure: those next
// to it, or parted from it only by words such as "an extra".
func (s *reading) beside(f figure, kind words.Kind) (found []words.Match) {
	const mostFillers = 3
	applies := func(m words.Match) bool { return m.Kind == kind && m.Sure && (f.isPrice() || !m.PriceOnly) }
	for i, n := f.start, 0; n <= mostFillers && found == nil; n++ {
		i = s.skipBack(i, " \n-:")
		for _, m := range s.cuesIn(i-longestCue, i) {
			if m.End == i && m.Before && applies(m) {
				found = append(found, m)
			}
		}
		filler, ok := s.cueBefore(i, words.Filler)
		if !ok {
			break
		}
		i = filler.Start
	}
	for i, n := f.tail, 0; n <= mostFillers; n++ {
		i = s.skip(i, " ")
		for _, m := range s.cuesIn(i, i+1) {
			if m.After && applies(m) && !isDigit(s.at(s.skip(m.End, " "))) {
				found = append(found, m)
			}
		}
		filler, ok := s.cueAt(i, words.Filler)
		if !ok {
			break
		}
		i = filler.End
	}
	return found
}

// sentence returns the stretch of the nth sentence.
func (s *reading) sentence(n int) (start, end int) {
	if n > 0 {
		start = s.ends[n-1]
	}
	if n >= len(s.ends) {
		return start, len(s.text)
	}
	return start, s.ends[n]
}

// sentenceAt returns the stretch of the sentence that holds i.
func (s *reading) sentenceAt(i int) (start, end int) { return s.sentence(sort.SearchInts(s.ends, i+1)) }

// has reports whether the text has these folded runes, with no Latin letter or digit joined to them.
func (s *reading) has(word []rune) bool {
	for i := 0; i+len(word) <= len(s.text); i++ {
		if s.text[i] == word[0] && !inCode(s.at(i-1)) && !inCode(s.at(i+len(word))) && slices.Equal(s.text[i:i+len(word)], word) {
			return true
		}
	}
	return false
}

// answers reports whether the text has a phrase with the sense of another
// side's, or has that phrase itself, as it would in a name.
func (s *reading) answers(other *reading, cue words.Match) bool {
	return slices.ContainsFunc(s.cues, func(m words.Match) bool { return m.Kind == cue.Kind && m.Key == cue.Key }) ||
		s.has(other.text[cue.Start:cue.End])
}

// unanswered returns the first sure phrase for each sense of a kind that the other side lacks.
func (s *reading) unanswered(other *reading, kind words.Kind) (found []words.Match) {
	var seen []string
	for _, m := range s.proseCues(kind) {
		if m.Sure && !slices.Contains(seen, m.Key) {
			seen = append(seen, m.Key)
			if !other.answers(s, m) {
				found = append(found, m)
			}
		}
	}
	return found
}

// quoted returns a phrase in quotation marks.
func (s *reading) quoted(m words.Match) string { return "“" + s.quote(m.Start, m.End) + "”" }
