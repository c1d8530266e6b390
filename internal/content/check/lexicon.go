package check

import (
	_ "embed"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

//go:embed numbers.txt
var numbersFile string

// A lexicon is one language's words for numbers and months.
type lexicon struct {
	numbers   map[string]float64
	cardinals map[string]bool // the plain word for each number
	months    map[string]float64
	joiners   map[string]bool // "and"
	longest   int             // in bytes
}

// lexicons has no entry for a language whose number words are not known.
var lexicons = readLexicons()

func readLexicons() map[string]*lexicon {
	all := map[string]*lexicon{}
	for line := range strings.Lines(norm.NFC.String(numbersFile)) {
		fields := strings.Fields(line)
		if len(fields) < 2 || fields[0] == "#" {
			continue
		}
		if all[fields[0]] == nil {
			all[fields[0]] = &lexicon{numbers: map[string]float64{}, cardinals: map[string]bool{}, months: map[string]float64{}, joiners: map[string]bool{}}
		}
		all[fields[0]].addEntries(fields[1], fields[2:])
	}
	return all
}

func (l *lexicon) addEntries(kind string, entries []string) {
	v := 0.0
	for _, entry := range entries {
		v++
		if value, words, ok := strings.Cut(entry, "="); ok {
			v, _ = strconv.ParseFloat(value, 64)
			entry = words
		}
		for word := range strings.SplitSeq(entry, "/") {
			switch kind {
			case "months":
				l.months[word] = v
			case "and":
				l.joiners[word] = true
			default:
				l.numbers[word], l.longest = v, max(l.longest, len(word))
				l.cardinals[word] = kind == "numbers" && strings.HasPrefix(entry+"/", word+"/")
			}
		}
	}
}

// values reads a word that is made of number words and joiners alone, such as
// "fünfundzwanzig".
func (l *lexicon) values(word string) (values []float64, ok bool) {
	const longestCompound = 80
	if len(word) > longestCompound {
		return nil, false
	}
	for n := min(len(word), l.longest); n > 0; n-- {
		v, number := l.numbers[word[:n]]
		if !number && !l.joiners[word[:n]] {
			continue
		}
		if n < len(word) {
			values, ok = l.values(word[n:])
			if !ok || len(values) == 0 {
				continue
			}
		}
		if number {
			values = append([]float64{v}, values...)
		}
		return values, true
	}
	return nil, false
}

// longestAt returns the length of the longest number word that starts text.
func (l *lexicon) longestAt(text []rune) int {
	for n := min(len(text), 3); n > 0; n-- {
		if _, ok := l.numbers[string(text[:n])]; ok {
			return n
		}
	}
	return 0
}
