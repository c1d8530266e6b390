// Package words knows what each language calls the things that the checks
// compare: numbers, currencies, units, dates, limits, negations and conditions.
// It finds them in a text, and knows nothing of translations or of findings.
//
// data/README.md describes the files. A language's are read when it is first asked for.
package words

//go:generate go run ./extract /usr/share/unicode/cldr/common data/cldr

import (
	"embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Kind is a sort of phrase.
type Kind string

// The kinds. data/README.md gives the keys of each.
const (
	Currency  Kind = "currency"
	Country   Kind = "country"
	Cents     Kind = "cents"
	Percent   Kind = "percent"
	Unit      Kind = "unit"
	Compound  Kind = "compound"
	Leads     Kind = "leads"
	Counter   Kind = "counter"
	Idiom     Kind = "idiom"
	Point     Kind = "point"
	Fraction  Kind = "fraction"
	Range     Kind = "range"
	Month     Kind = "month"
	MonthSign Kind = "month-sign"
	Weekday   Kind = "weekday"
	Hour      Kind = "hour"
	Time      Kind = "time"
	Period    Kind = "period"
	Bound     Kind = "bound"
	Role      Kind = "role"
	Filler    Kind = "filler"
	Negation  Kind = "negation"
	Free      Kind = "free"
	Condition Kind = "condition"
	Code      Kind = "code"
	Checkout  Kind = "checkout"
	Localised Kind = "localised"
	Size      Kind = "size"
	Everyday  Kind = "everyday"
)

// A Sense is one meaning of a phrase.
type Sense struct {
	Kind Kind
	Key  string // which of its kind, such as "7" for Sunday
	// Sure is set if the phrase always means this. One that only may mean it can
	// answer for a sure one in another text, and never raises an alarm itself.
	Sure          bool
	Before, After bool // the side of a figure on which it has this meaning
	PriceOnly     bool // it has this meaning only beside a price or a percentage
	Paid          bool // it speaks of what is paid, so it is turned round beside 折
}

// A Trait is a habit of a language.
type Trait string

// The traits.
const (
	Thorough    Trait = "thorough"     // its lists are full enough that the lack of a word means something
	Clock24     Trait = "24-hour"      // an hour with no word for the time of day is on the 24-hour clock
	UnitsFirst  Trait = "units-first"  // fünfundzwanzig
	OneWord     Trait = "one-word"     // a number under a thousand is never written as two words
	SignFirst   Trait = "sign-first"   // a currency's sign comes before its number
	Twenties    Trait = "twenties"     // quatre-vingt-dix
	EitherPoint Trait = "either-point" // its writers part thousands with a point as well as with a comma
	FreeOrder   Trait = "free-order"   // its clauses often come in another order than English has them
)

// A Lexicon is one language's words. It is safe for concurrent use.
type Lexicon struct {
	phrases  trie
	numbers  map[string]Number
	longest  int // of numbers, in bytes
	joiners  []string
	ordinals []string // endings
	duals    []string // endings
	prefixes []string // short words that are written as part of the next
	traits   []string
}

// Has reports whether the language has a trait.
func (l *Lexicon) Has(t Trait) bool { return slices.Contains(l.traits, string(t)) }

//go:embed data/*.txt data/cldr/*.txt
var files embed.FS

var lexicons sync.Map // a language to the func() *Lexicon that reads it once

// For returns the lexicon of a language such as "pt". One that is not known
// has only the signs and words that many languages share.
func For(base string) *Lexicon {
	read, ok := lexicons.Load(base)
	if !ok {
		read, _ = lexicons.LoadOrStore(base, sync.OnceValue(func() *Lexicon { return readLexicon(base) }))
	}
	return read.(func() *Lexicon)()
}

func readLexicon(base string) *Lexicon {
	l := &Lexicon{phrases: newTrie(), numbers: map[string]Number{}}
	for _, name := range []string{"cldr/" + base, "common", base} {
		data, _ := files.ReadFile("data/" + name + ".txt") // a language need not have either file
		for line := range strings.Lines(string(data)) {
			if head, list, ok := strings.Cut(line, ": "); ok && line[0] != '#' {
				l.addLine(readSense(head), list)
			}
		}
	}
	return l
}

func readSense(head string) Sense {
	head, tags, _ := strings.Cut(head, " @")
	kind, key, _ := strings.Cut(head, " ")
	has := func(tag string) bool { return strings.Contains(tags, tag) }
	return Sense{Kind: Kind(kind), Key: key, Before: has("before"), After: has("after"), PriceOnly: has("price"), Paid: has("paid")}
}

func (l *Lexicon) addLine(sense Sense, list string) {
	_, folded := Fold(list)
	for i, part := range strings.Split(string(folded), "|") {
		sense.Sure = i == 0
		for phrase := range strings.SplitSeq(part, ",") {
			if phrase := strings.TrimSpace(phrase); phrase != "" {
				l.add(sense, phrase)
			}
		}
	}
}

func (l *Lexicon) add(sense Sense, phrase string) {
	switch sense.Kind {
	case "number":
		v, _ := strconv.ParseFloat(sense.Key, 64)
		l.numbers[phrase], l.longest = Number{Value: v, Cardinal: sense.Sure}, max(l.longest, len(phrase))
	case "joiner":
		l.joiners = append(l.joiners, phrase)
	case "ordinal":
		l.ordinals = append(l.ordinals, phrase)
	case "dual":
		l.duals = append(l.duals, phrase)
	case "prefix":
		l.prefixes = append(l.prefixes, phrase)
	case "trait":
		l.traits = append(l.traits, phrase)
	default:
		l.phrases.add(phrase, sense)
		if sense.Kind.class() == Unit || sense.Kind == Weekday || sense.Kind == Month {
			l.phrases.add(withoutAccents(phrase), sense)
		}
		if strings.ContainsFunc(phrase, isHangul) { // Korean spacing varies
			l.phrases.add(strings.ReplaceAll(phrase, " ", ""), sense)
		}
	}
}

// class groups the kinds of which only the longest phrase counts: 日元 is no 日.
func (k Kind) class() Kind {
	if k == Currency || k == Cents || k == Percent {
		return Unit
	}
	return k
}
