package message

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"

	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

var (
	// A condition is Laravel's or Symfony's: {0}, {1,2}, [2,*], ]1,Inf[.
	condition    = lazy.Regexp(`^(?:\{[-\d, ]+\}|[\[\]] *(?:-?\d+|\*|-Inf) *(?:, *(?:-?\d+|\*|\+?Inf) *)?[\[\]])`)
	symfonyLabel = lazy.Regexp(`^\w+: +`)
	letters      = lazy.Regexp(`\pL+`)
	singular     = lazy.Regexp(`(?i)\b(?:an?|one|1)\b`)
)

// splitPipes cuts a value at each bar that is not escaped or part of a variable.
func splitPipes(value string) (parts []string) {
	sc, from := NewScanner(value), 0
	for i := 0; i < len(value); i++ {
		switch {
		case strings.HasPrefix(value[i:], "||"):
			i++
		case value[i] == '|':
			parts, from = append(parts, strings.TrimSpace(value[from:i])), i+1
		default:
			i += max(sc.Measure(value, i)-1, 0)
		}
	}
	return append(parts, strings.TrimSpace(value[from:]))
}

// parsePipes returns the choice that a master's value is, or nil if its bars are only punctuation, as in "Home | Shop".
func parsePipes(value string, l Library) *Choice {
	if !strings.Contains(value, "|") || strings.Contains(value, "\n") {
		return nil
	}
	parts := splitPipes(value)
	if len(parts) < 2 || len(parts) > maxPlural || slices.Contains(parts, "") {
		return nil
	}
	c := &Choice{Kind: PHPPipes, separator: "|"}
	if strings.Contains(value, " | ") {
		c.separator = " | "
	}
	last, before := parts[len(parts)-1], parts[len(parts)-2]
	c.Branches = []Branch{{Selector: "one", Body: plain(before)}, {Selector: other, Body: plain(last)}}
	c.Variable = c.findCount()
	// {0} is also the first variable of a list, so it takes another condition to tell.
	conditions := lists.Map(parts, condition().FindString)
	hasConditions := slices.ContainsFunc(conditions, func(s string) bool { return s != "" && s != "{0}" }) ||
		conditions[0] != "" && (c.Variable == ":count" || c.Variable == "%count%")
	if !hasConditions {
		if len(parts) > 6 || !areForms(before, last, c.Variable) {
			return nil
		}
		if isVueName(c.Variable) || c.Variable == "" && (c.separator != "|" || l == Vue || l == Braces) {
			c.Kind = VuePipes
		}
	}
	c.Branches = c.label(value, "")
	if hasConditions {
		c.Variable = c.findCount()
	}
	return c
}

func isVueName(name string) bool {
	return strings.HasPrefix(name, "{") && !strings.HasPrefix(name, "{{")
}

// areForms reports whether two parts look like a singular and its plural.
func areForms(one, several, count string) bool {
	a, b := letters().FindAllString(withoutVariables(one), -1), letters().FindAllString(withoutVariables(several), -1)
	if len(a)+len(b) > maxForms {
		return false
	}
	isPluralOf := func(word string) bool {
		return slices.ContainsFunc(a, func(w string) bool { return isPlural(strings.ToLower(w), strings.ToLower(word)) })
	}
	switch {
	case countName().MatchString(count):
		return singular().MatchString(one) || shows(one, count) || slices.ContainsFunc(b, isPluralOf)
	case count != "":
		return slices.ContainsFunc(b, isPluralOf)
	}
	differing := lists.Filter(b, func(word string) bool { return !slices.Contains(a, word) })
	return slices.ContainsFunc(differing, isPluralOf) && len(a)-len(b) >= 0 && len(a)-len(b) <= 1 && len(differing) <= 1+len(b)/2
}

var irregular = map[string]string{"person": "people", "child": "children", "man": "men", "woman": "women", "foot": "feet", "is": "are"}

// isPlural goes by English, and by the endings that its neighbours share with it.
func isPlural(one, several string) bool {
	return several != "" && irregular[one] == several || len(several) > len(one) && strings.HasSuffix(several, "s") && shareStem(one, several)
}

func withoutVariables(text string) string {
	for _, v := range Variables(text) {
		text = strings.Replace(text, v.Written, " ", 1)
	}
	return text
}

func shows(text, name string) bool {
	return slices.ContainsFunc(Variables(text), func(v Variable) bool { return v.Name == name })
}

// label gives the parts of a value their selectors, which follow from their number and
// their language. A master's language is not known, and is given as "".
func (c *Choice) label(value, tag string) (branches []Branch) {
	var positional []int
	parts, end := splitPipes(value), 0
	for i, part := range parts[:min(len(parts), maxPlural)] {
		end += strings.Index(value[end:], part) + len(part)
		var selector string
		if c.Kind == PHPPipes {
			selector = condition().FindString(part)
		}
		if selector == "" {
			positional = append(positional, i)
		}
		if selector == "" && c.Variable == "%count%" {
			part = symfonyLabel().ReplaceAllString(part, "")
		}
		body := strings.TrimSpace(part[len(selector):])
		branches = append(branches, Branch{selector, plain(body), end - len(body), end})
	}
	for k, selector := range c.positions(len(positional), tag) {
		branches[positional[k]].Selector = selector
	}
	return branches
}

// positions returns the selectors of n parts that have no condition.
func (c *Choice) positions(n int, tag string) []string {
	own := everydayCategories(tag)
	if c.Kind == PHPPipes {
		own = phpCategories(tag)
	}
	switch {
	case len(own) > 2 && n == len(own) && (c.Kind == PHPPipes || n > 3 || len(c.Branches) == 2):
		return own
	case len(own) > 2 && n == len(own)+1 && c.Kind == VuePipes:
		return append([]string{"=0"}, own...)
	case n == 3 && c.Kind == VuePipes:
		return []string{"=0", "one", other}
	case n == 0:
		return nil
	}
	selectors := []string{"one", "few", "many", "two", "zero"}[:min(n-1, 5)]
	for len(selectors) < n {
		selectors = append(selectors, other)
	}
	return selectors
}

// vueSelectors returns the parts that a copy has. vue-i18n's own rule reads two as
// one and other, and more as zero, one and other. A language with more forms
// gets a zero first, so that the rule is still right for 0, 1 and 2.
func (c *Choice) vueSelectors(tag string) []string {
	switch own := everydayCategories(tag); {
	case len(own) > 2 && own[0] == "zero":
		return own
	case len(own) > 2:
		return append([]string{"=0"}, own...)
	case len(own) == 1 && len(c.Branches) == 2:
		return own
	case len(c.Branches) > 3:
		return []string{"=0", "one", other}
	}
	return c.selectors()
}

// phpSelectors returns the parts that a copy has. Laravel counts the parts with a
// condition too, so those without come first. A condition with no upper end gives
// way to them where a language has several forms for its numbers.
func (c *Choice) phpSelectors(tag string) []string {
	own, conditions := phpCategories(tag), lists.Filter(c.selectors(), condition().MatchString)
	bounded := lists.Filter(conditions, func(s string) bool { return !isEndless(s) })
	if len(conditions) == len(c.Branches) && (len(own) <= 2 || len(bounded) == len(conditions)) {
		return conditions
	}
	return slices.Concat(own, bounded)
}

// Laravel and Symfony share a table of their own, which is older than CLDR. It
// gives every language that it does not list one form.
var (
	phpTwoForms = strings.Fields(`af am bg bh bn ca da de el en eo es et eu fa fi fil fo fr fur fy gl gu gun ha he hi hu hy is it ku lb ln
		mg mk ml mn mr nah nb ne nl nn no nso oc om or pa pap ps pt so sq sv sw ta te ti tk ur wa zu`)
	phpAsCLDR = strings.Fields("ar be bs cs hr lt lv pl ro ru sh sk sl sr uk")
	phpOthers = map[string][]string{"ga": {"one", "two", other}, "cy": {"one", "two", "few", other}, "mt": {"one", "few", "many", other}}
)

func phpCategories(tag string) []string {
	base, _, _ := language.Make(tag).Raw()
	switch code := base.String(); {
	case slices.Contains(phpTwoForms, code):
		return []string{"one", other}
	case slices.Contains(phpAsCLDR, code):
		return everydayCategories(tag)
	case phpOthers[code] != nil:
		return phpOthers[code]
	}
	return []string{other}
}

func isEndless(selector string) bool {
	_, last, _ := strings.Cut(selector, ",")
	return strings.Contains(last, "*") || strings.Contains(last, "Inf")
}

var wholeNumber = lazy.Regexp(`-?\d{1,9}`)

// numbersOf returns the first numbers that an exact selector or a condition takes.
func numbersOf(selector string) (numbers []int) {
	const most = 100
	for _, digits := range wholeNumber().FindAllString(selector, most) {
		n, _ := strconv.Atoi(digits) // nine digits at most
		numbers = append(numbers, n)
	}
	if len(numbers) == 0 || !strings.ContainsAny(selector[:1], "[]") {
		return numbers
	}
	first, last := numbers[0], numbers[len(numbers)-1]
	if selector[0] == ']' {
		first++
	}
	if isEndless(selector) {
		last = first + most
	} else if strings.HasSuffix(selector, "[") {
		last--
	}
	numbers = nil
	for n := first; n <= min(last, first+most); n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

func (c *Choice) writePipes(forms []Form, wordings []string) string {
	parts := slices.Clone(wordings)
	for i, f := range forms {
		if condition().MatchString(f.Selector) {
			parts[i] = f.Selector + " " + parts[i]
		}
	}
	return strings.Join(parts, c.separator)
}
