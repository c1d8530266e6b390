// Package cldr says which plural forms each language has, by Unicode's Common
// Locale Data Repository. It knows nothing of messages or of files.
//
// The files in data/ are Unicode's own, unchanged, from release 48 of its
// cldr-core package. To take a later release, replace them. The tables of
// golang.org/x/text are from release 32, which lacks forms that are in use today.
package cldr

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/language"
)

// A Category names a plural form.
type Category string

// The categories. Every language has Other.
const (
	Zero  Category = "zero"
	One   Category = "one"
	Two   Category = "two"
	Few   Category = "few"
	Many  Category = "many"
	Other Category = "other"
)

// Categories has them all, in the order in which they are written.
var Categories = []Category{Zero, One, Two, Few, Many, Other}

// A Form is a category in one language.
type Form struct {
	Category Category
	// Rule says which numbers take the form, in CLDR's notation. It is empty for Other.
	Rule string
	// Integers are the first whole numbers that take the form, in rising order.
	// There are none if only fractions take it, as with Russian's Other.
	Integers []int
	// Sample is the number that shows the form best, such as "1", "5" or "1.5".
	Sample string
}

// Cardinal returns the forms that a language uses for counts, in order, or nil
// if it is not known. tag is BCP 47, or a locale's name such as pt_BR. Callers
// must not change the result.
func Cardinal(tag string) []Form { return cardinals().find(tag) }

// Ordinal is Cardinal for ranks: 1st, 2nd, 3rd.
func Ordinal(tag string) []Form { return ordinals().find(tag) }

var (
	//go:embed data/plurals.json
	cardinalData []byte
	//go:embed data/ordinals.json
	ordinalData []byte

	cardinals = sync.OnceValue(func() table { return readTable(cardinalData) })
	ordinals  = sync.OnceValue(func() table { return readTable(ordinalData) })
)

// A table has each language's forms.
type table map[string][]Form

func (t table) find(name string) []Form {
	tag, err := language.Parse(name)
	if err != nil {
		return nil
	}
	base, _, region := tag.Raw()
	if forms, ok := t[base.String()+"-"+region.String()]; ok {
		return forms
	}
	if forms, ok := t[base.String()]; ok {
		return forms
	}
	macro, _ := language.Macro.Canonicalize(tag) // cmn is zh
	base, _, _ = macro.Raw()
	return t[base.String()]
}

func readTable(data []byte) table {
	type rules map[string]map[string]string
	var file struct {
		Supplemental struct {
			Cardinal rules `json:"plurals-type-cardinal"`
			Ordinal  rules `json:"plurals-type-ordinal"`
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		panic(err) // the file is part of the program
	}
	t := table{}
	for _, languages := range []rules{file.Supplemental.Cardinal, file.Supplemental.Ordinal} {
		for tag, byCategory := range languages {
			for _, category := range Categories {
				if rule, ok := byCategory["pluralRule-count-"+string(category)]; ok {
					t[tag] = append(t[tag], readForm(category, rule))
				}
			}
		}
	}
	delete(t, "und")
	return t
}

// readForm reads the samples that follow a rule: "… @integer 0, 5~19, … @decimal 0.0~1.5, …".
func readForm(category Category, rule string) Form {
	rule, decimals, _ := strings.Cut(rule, "@decimal")
	rule, integers, _ := strings.Cut(rule, "@integer")
	f := Form{Category: category, Rule: strings.TrimSpace(rule)}
	for item := range strings.SplitSeq(integers, ",") {
		first, last, isRange := strings.Cut(strings.TrimSpace(item), "~")
		from, err := strconv.Atoi(first)
		if err != nil { // an ellipsis, or a compact number such as 1c6
			continue
		}
		to := from
		if isRange {
			to, _ = strconv.Atoi(last)
		}
		for n := from; n <= to; n++ {
			f.Integers = append(f.Integers, n)
		}
	}
	// 0 and 1 are worded in ways of their own, so they show only the forms that are named after them.
	least := 2
	switch category {
	case Zero:
		least = 0
	case One:
		least = 1
	}
	switch i := slices.IndexFunc(f.Integers, func(n int) bool { return n >= least }); {
	case len(f.Integers) > 0:
		f.Sample = strconv.Itoa(f.Integers[max(i, 0)])
	default:
		first, _, _ := strings.Cut(decimals, ",")
		f.Sample = strings.TrimSpace(first[strings.IndexByte(first, '~')+1:])
	}
	return f
}
