package message

import (
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/cldr"
	"github.com/signoff/signoff/internal/text/lists"
)

// A Form is one wording that a master's choice has in a language.
type Form struct {
	Selector string
	From     string // the selector of the master's branch that it is translated from
	Sample   string // a number that takes it; empty if that is not known
	Numbers  []int  // the first whole numbers that take it

	choice *Choice
}

// million is where the numbers start that few sites ever count to.
const million = 1_000_000

// IsRare reports whether only fractions or millions take the form.
func (f Form) IsRare() bool {
	return f.Sample != "" && (len(f.Numbers) == 0 || f.Numbers[0] >= million)
}

// IsEssential reports whether the language itself needs the form for everyday numbers.
func (f Form) IsEssential(tag string) bool {
	return !f.IsRare() && slices.ContainsFunc(f.choice.rules(tag), func(rule cldr.Form) bool { return string(rule.Category) == f.Selector })
}

// isSingle reports whether the form's words can stand for its number, as "a hat" does.
// French is let off for using the singular for 0 too.
func (f Form) isSingle() bool {
	return !f.IsRare() && (len(f.Numbers) == 1 || slices.Equal(f.Numbers, []int{0, 1}))
}

// Describe names the form for a person: "few (2, 3, 4, 22…)".
func (f Form) Describe() string {
	const most = 4
	numbers := strings.Join(lists.Map(f.Numbers[:min(most, len(f.Numbers))], strconv.Itoa), ", ")
	switch {
	case f.Sample == "" || !isCategory(f.Selector):
		return f.Selector
	case len(f.Numbers) == 0:
		numbers = f.Sample + "…"
	case len(f.Numbers) > most:
		numbers += "…"
	}
	return f.Selector + " (" + numbers + ")"
}

func (c *Choice) selectors() []string {
	return lists.Map(c.Branches, func(b Branch) string { return b.Selector })
}

func (c *Choice) rules(tag string) []cldr.Form {
	if c.Ordinal {
		return cldr.Ordinal(tag)
	}
	return cldr.Cardinal(tag)
}

// everydayCategories returns those that a language has for whole numbers below a million.
func everydayCategories(tag string) (categories []string) {
	for _, f := range cldr.Cardinal(tag) {
		if len(f.Integers) > 0 && f.Integers[0] < million {
			categories = append(categories, string(f.Category))
		}
	}
	return categories
}

// Forms returns the wordings that the choice needs in a language, in the order
// in which they are written. A language that is not known gets the master's.
func (c *Choice) Forms(tag string) []Form {
	return lists.Map(c.neededSelectors(tag), func(selector string) Form { return c.Form(selector, tag) })
}

func (c *Choice) neededSelectors(tag string) []string {
	rules := c.rules(tag)
	switch {
	case c.Kind == Select || rules == nil:
		return c.selectors()
	case c.Kind == VuePipes:
		return c.vueSelectors(tag)
	case c.Kind == PHPPipes:
		return c.phpSelectors(tag)
	}
	needed := lists.Filter(c.selectors(), icuExact().MatchString)
	// Rails and i18next take "zero" for 0 in every language.
	if c.Kind == Keyed && c.has("zero") && rules[0].Category != cldr.Zero {
		needed = append(needed, "zero")
	}
	for _, rule := range rules {
		isTaken := len(rule.Integers) > 0 && len(c.uncovered(rule)) == 0 || rule.Category == cldr.One && c.hasBase
		if !isTaken || rule.Category == cldr.Other || c.has(string(rule.Category)) {
			needed = append(needed, string(rule.Category))
		}
	}
	return needed
}

// uncovered returns the numbers of a category that no exact branch takes first.
func (c *Choice) uncovered(rule cldr.Form) []int {
	var taken []int
	for _, selector := range c.selectors() {
		if selector == "zero" && c.Kind == Keyed && rule.Category != cldr.Zero {
			taken = append(taken, 0)
		} else if !isCategory(selector) && !isEndless(selector) {
			taken = append(taken, numbersOf(selector)...)
		}
	}
	return lists.Filter(rule.Integers, func(n int) bool { return !slices.Contains(taken, n+c.offset) })
}

// Form returns any form that a copy may have, needed or not.
func (c *Choice) Form(selector, tag string) Form {
	f := Form{Selector: selector, From: c.branch(selector).Selector, choice: c}
	rules := c.rules(tag)
	i := slices.IndexFunc(rules, func(rule cldr.Form) bool { return string(rule.Category) == selector })
	switch {
	case c.Kind == Select:
		return f
	case !isCategory(selector):
		f.Numbers = lists.Map(numbersOf(selector), func(n int) int { return n - c.offset })
	case i < 0 && selector == "zero":
		f.Numbers = []int{0}
	case i < 0 && selector == "one":
		f.Numbers = []int{1}
	case i >= 0:
		f.Numbers, f.Sample = rules[i].Integers, rules[i].Sample
		if left := c.uncovered(rules[i]); left != nil {
			f.Numbers = left
		}
	}
	f.Sample = f.chooseSample()
	switch n, err := strconv.Atoi(f.Sample); {
	case err != nil:
	case c.Ordinal && isCategory(selector):
		f.From = c.branch(englishOrdinal(n)).Selector
	case !c.has(selector) && n == 1 && f.isSingle():
		f.From = c.branch("one").Selector
	case c.has(selector) && isCategory(selector) && selector != other && !f.isSingle() && c.Variable != "" && !c.showsCount(selector):
		// Russian's "one" is for 21 too, which "a hat" cannot say.
		f.From, f.Sample = c.branch(other).Selector, f.sampleFrom(2)
	case !c.has(selector) && n < 2 && !f.isSingle():
		f.Sample = f.sampleFrom(2) // "21 hats" is English, and "1 hats" is not
	}
	return f
}

func (f Form) chooseSample() string {
	n, err := strconv.Atoi(f.Sample)
	switch {
	case len(f.Numbers) == 0:
		return f.Sample
	case f.choice.Ordinal && f.Selector == other:
		return f.sampleFrom(4)
	case err == nil && slices.Contains(f.Numbers, n):
		return f.Sample
	case f.Selector == "one":
		return f.sampleFrom(1)
	}
	return f.sampleFrom(2)
}

// sampleFrom returns the form's first number from least on, or else its first.
func (f Form) sampleFrom(least int) string {
	return strconv.Itoa(f.Numbers[max(0, slices.IndexFunc(f.Numbers, func(n int) bool { return n >= least }))])
}

// englishOrdinal returns the form in which a master most likely has a rank. A master
// in another language lacks most of English's forms, and so gives its "other".
func englishOrdinal(n int) string {
	for _, rule := range cldr.Ordinal("en") {
		if slices.Contains(rule.Integers, n) {
			return string(rule.Category)
		}
	}
	return other
}

func (c *Choice) showsCount(selector string) bool {
	return shows(c.branch(selector).Body.general(), c.Variable)
}

// IsCount reports whether a token is the form's number. With an offset, only # is.
func (f Form) IsCount(token string) bool {
	c := f.choice
	switch {
	case f.Sample == "" || c.Variable == "" || token == "" || token[0] == '\'':
		return false
	case IsUnnumbered(token):
		return token[0] == '%' && strings.HasSuffix(c.Variable, "$"+token[1:])
	}
	return nameOf(token) == c.Variable && (c.offset == 0 || pound().MatchString(token))
}

// hasTwin reports whether another of the language's forms is translated from the same words.
func (f Form) hasTwin(tag string) bool {
	words := f.choice.branch(f.From).Body.general()
	if f.choice.Kind == Select {
		return lists.Count(f.choice.Branches, func(b Branch) bool { return b.Body.general() == words }) > 1
	}
	return slices.ContainsFunc(f.choice.Forms(tag), func(g Form) bool {
		return g.Selector != f.Selector && f.choice.branch(g.From).Body.general() == words
	})
}
