package words

import (
	"slices"
	"strings"
)

// A Number is what a number word says.
type Number struct {
	Value    float64
	Cardinal bool // the word is a plain one such as "two", unlike "both" or "second"
}

// Scale returns what a word such as "million" multiplies by, or 0.
func (l *Lexicon) Scale(word string) float64 {
	if v := l.numbers[word].Value; v >= 1000 {
		return v
	}
	return 0
}

// Numbers reads a word that is made of number words alone, such as
// "fünfundzwanzig". A joiner such as "and" is one, and has no numbers.
func (l *Lexicon) Numbers(word string) (numbers []Number, ok bool) {
	const longestCompound = 80
	if len(word) > longestCompound {
		return nil, false
	}
	if numbers, ok := l.compound(word); ok {
		return numbers, true
	}
	for _, prefix := range l.prefixes {
		if rest, ok := strings.CutPrefix(word, prefix); ok && l.numbers[rest].Value > 0 {
			return []Number{l.numbers[rest]}, true
		}
	}
	for _, ending := range l.ordinals {
		if stem, ok := strings.CutSuffix(word, ending); ok {
			if numbers, _ := l.compound(stem); len(numbers) > 0 {
				numbers[0].Cardinal = false
				return numbers, true
			}
		}
	}
	return nil, false
}

func (l *Lexicon) compound(word string) (numbers []Number, ok bool) {
	for n := min(len(word), l.longest); n > 0; n-- {
		number, isNumber := l.numbers[word[:n]]
		if !isNumber && !slices.Contains(l.joiners, word[:n]) {
			continue
		}
		numbers = nil
		if n < len(word) {
			numbers, _ = l.compound(word[n:])
			if len(numbers) == 0 {
				continue
			}
		}
		if isNumber {
			numbers = append([]Number{number}, numbers...)
		}
		return numbers, true
	}
	return nil, false
}

// IsDual reports whether a word's ending may say that there are two of it.
func (l *Lexicon) IsDual(word string) bool {
	return slices.ContainsFunc(l.duals, func(ending string) bool {
		return len(word) > 2*len(ending) && strings.HasSuffix(word, ending)
	})
}
