package check

import (
	"cmp"
	"math"
	"unicode"

	"github.com/signoff/signoff/internal/desk"
)

// growth is the usual size of a translation from English, in the units of size.
var growth = map[string]float64{
	"en": 1, "fr": 1.2, "de": 1.2, "es": 1.15, "it": 1.15, "pt": 1.1, "nl": 1.1, "ru": 1.15, "pl": 1.1,
	"ja": 0.85, "zh": 0.95, "ko": 1, "hi": 1, "bn": 1.05, "ur": 0.95, "fa": 0.9, "ar": 0.85, "he": 0.8, "th": 1.05, "vi": 1,
}

// Length warns of a translation that is too short or too long for its source.
// Less of a difference is enough where the count of sentences differs as well.
func (c *Checker) Length(source, target Text) []desk.Check {
	from, to := withoutAddresses(source.Prose), withoutAddresses(target.Prose)
	want, got := c.source.size(from), c.target.size(to)
	// A short text varies more, so a difference is weighed against the root of
	// the size, as well as against the size.
	gap, ratio := (got-want)/math.Sqrt(max(want, got, 1)), got/max(want, 1)
	if math.Abs(gap) < 1.8 {
		return nil
	}
	before, after := sentences(from), sentences(to)
	switch {
	case after < before && ratio < 0.82 && c.target.script != "Thai": // which has no full stop
		return warn(Length, "a sentence may be missing: the source has %d, this has %d", before, after)
	case gap < -3.5 && ratio < 0.55:
		return warn(Length, "something may be missing: this is much shorter than its source")
	case gap > 5 && (ratio > 2.2 || ratio > 1.7 && after > before):
		return warn(Length, "something may have been added: this is much longer than its source")
	}
	return nil
}

// size is about how many English letters it takes to say what prose says.
func (l locale) size(prose string) float64 {
	han := 2.9
	if l.base == "ja" {
		han = 2
	}
	size := 0.0
	for _, r := range prose {
		switch {
		case r >= 0x3040 && r <= 0x30FF: // kana
			size += 1.3
		case r >= 0xAC00 && r <= 0xD7A3: // Hangul syllables
			size += 2.1
		case r >= 0x3400 && unicode.Is(unicode.Han, r):
			size += han
		case unicode.IsLetter(r), unicode.IsDigit(r), r >= 0x900 && r < 0x1100 && unicode.IsMark(r): // Indic vowel signs
			size++
		}
	}
	return size / cmp.Or(growth[l.base], 1.05)
}

func sentences(prose string) int { return len(sentenceEnds([]rune(prose))) }

// sentenceEnds returns where each stretch that ends in a full stop or the like
// gives way to the next. A point inside a word or a number, or before a small letter, ends none.
func sentenceEnds(prose []rune) (ends []int) {
	const shortest = 4 // letters; fewer are an abbreviation, such as "Dr."
	letters, point := 0, -1
	for i, r := range prose {
		switch {
		case r == '.':
			point = i
		case r == '!' || r == '?' || r >= 0x80 && unicode.Is(unicode.Sentence_Terminal, r):
			if letters > 0 {
				ends, letters = append(ends, i+1), 0
			}
		case unicode.IsLetter(r), unicode.IsDigit(r):
			if point >= 0 && point < i-1 && !unicode.IsLower(r) && letters >= shortest {
				ends, letters = append(ends, point+1), 0
			}
			letters, point = letters+1, -1
		}
	}
	if letters > 0 {
		ends = append(ends, len(prose))
	}
	return ends
}
