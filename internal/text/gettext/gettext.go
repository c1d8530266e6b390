// Package gettext reads and writes the syntax of PO files: their entries, their header
// and its Plural-Forms. It knows nothing of pages, or of how a catalogue follows its template.
package gettext

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/cldr"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// PluralForms is the value of the header: how many forms there are, and which a number takes.
type PluralForms struct {
	Text  string
	Count int
	index expression
}

// Default is what gettext assumes of a file that does not say.
var Default, _ = Parse("nplurals=2; plural=(n != 1);")

const (
	maxLength = 2000 // bytes; the longest in use has a few hundred
	// million is where the numbers start for which gettext's catalogues have no form of their own.
	million = 1_000_000
)

var header = lazy.Regexp(`^\s*nplurals\s*=\s*(\d+)\s*;\s*plural\s*=([^;]+)[;\s]*$`)

// Parse reads the header's value. An error gives the cause and the remedy.
func Parse(text string) (PluralForms, error) {
	errShape := errors.New(`Plural-Forms cannot be read; write it like "nplurals=2; plural=(n != 1);"`)
	m := header().FindStringSubmatch(text)
	if m == nil || len(text) > maxLength {
		return PluralForms{}, errShape
	}
	count, _ := strconv.Atoi(m[1])
	index, ok := compile(m[2])
	switch {
	case !ok:
		return PluralForms{}, errShape
	case count < 1 || count > len(cldr.Categories):
		return PluralForms{}, fmt.Errorf("Plural-Forms has %s forms, and a language has 1 to %d; correct nplurals", m[1], len(cldr.Categories))
	}
	for n := range 200 {
		if form := index(n); form < 0 || form >= count {
			return PluralForms{}, fmt.Errorf("Plural-Forms chooses form %d for the number %d, but has only %d; correct nplurals or plural", form, n, count)
		}
	}
	return PluralForms{strings.TrimSpace(text), count, index}, nil
}

// ForLanguage returns a language's forms by CLDR's rules for whole numbers, or Default if it is not known.
func ForLanguage(tag string) PluralForms {
	forms := lists.Filter(cldr.Cardinal(tag), func(f cldr.Form) bool { return len(f.Integers) > 0 && f.Integers[0] < million })
	if len(forms) == 0 {
		return Default
	}
	var formula strings.Builder
	for i, f := range forms[:len(forms)-1] {
		fmt.Fprintf(&formula, "%s ? %d : ", condition(f.Rule), i)
	}
	written := fmt.Sprintf("(%s%d)", formula.String(), len(forms)-1)
	if usual, ok := usualSpellings[written]; ok {
		written = usual
	}
	parsed, err := Parse(fmt.Sprintf("nplurals=%d; plural=%s;", len(forms), written))
	if err != nil {
		return Default
	}
	return parsed
}

var usualSpellings = map[string]string{
	"(0)": "0", "(n==1 ? 0 : 1)": "(n != 1)", "(n==0 || n==1 ? 0 : 1)": "(n > 1)", "((n==0 || n==1) ? 0 : 1)": "(n > 1)", "(n<=1 ? 0 : 1)": "(n > 1)",
}

var relation = lazy.Regexp(`^([a-z])(?: % (\d+))? (!?=) ([\d.,]+)$`)

// condition writes one of CLDR's rules in C. For a whole number, n and i are the number, and every other operand is 0.
func condition(rule string) string {
	var alternatives []string
	for alternative := range strings.SplitSeq(strings.TrimSpace(rule), " or ") {
		var tests []string
		possible := true
		for text := range strings.SplitSeq(alternative, " and ") {
			m := relation().FindStringSubmatch(text)
			switch {
			case m == nil:
				possible = false
			case m[1] == "n" || m[1] == "i":
				tests = append(tests, membership(strings.TrimSuffix("n%"+m[2], "%"), m[4], m[3] == "="))
			default:
				possible = possible && strings.HasPrefix(m[4], "0") == (m[3] == "=")
			}
		}
		if possible {
			alternatives = append(alternatives, strings.Join(tests, " && "))
		}
	}
	return strings.Join(lists.Distinct(alternatives), " || ")
}

// membership tests whether an operand is in a list such as 2..4,9, or is not.
func membership(operand, list string, isIn bool) string {
	var tests []string
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "..")
		switch {
		case !isRange && isIn:
			tests = append(tests, operand+"=="+item)
		case !isRange:
			tests = append(tests, operand+"!="+item)
		case isIn && from == "0":
			tests = append(tests, operand+"<="+to)
		case isIn:
			tests = append(tests, operand+">="+from+" && "+operand+"<="+to)
		default:
			tests = append(tests, "("+operand+"<"+from+" || "+operand+">"+to+")")
		}
	}
	if isIn && len(tests) > 1 {
		return "(" + strings.Join(tests, " || ") + ")"
	}
	return strings.Join(tests, " && ")
}

// Categories returns the category of each form in a language, no two alike. A form
// that CLDR does not give the language, as in older catalogues, gets one that is free.
func (p PluralForms) Categories(tag string) []cldr.Category {
	categories := make([]cldr.Category, p.Count)
	assign := func(form int, category cldr.Category) {
		if form >= 0 && form < p.Count && categories[form] == "" && !slices.Contains(categories, category) {
			categories[form] = category
		}
	}
	known := cldr.Cardinal(tag)
	if n := len(known); n > 0 { // "other" goes first, so that it is the one that a single form is
		known = slices.Concat(known[n-1:], known[:n-1])
	}
	for _, f := range known {
		if len(f.Integers) > 0 {
			assign(p.commonestForm(f.Integers), f.Category)
		}
	}
	if p.Count > 1 {
		assign(p.index(1), cldr.One)
	}
	if p.index(0) != p.index(5) {
		assign(p.index(0), cldr.Zero)
	}
	for _, category := range slices.Backward(cldr.Categories) {
		assign(slices.Index(categories, ""), category)
	}
	return categories
}

func (p PluralForms) commonestForm(numbers []int) int {
	forms := lists.Map(numbers, p.index)
	count := func(form int) int { return lists.Count(forms, func(other int) bool { return other == form }) }
	return slices.MaxFunc(forms, func(a, b int) int { return count(a) - count(b) })
}

// LocaleName spells a language tag as gettext and Chrome do: pt_BR, zh_Hans.
func LocaleName(tag string) string {
	parts := strings.FieldsFunc(strings.ToLower(tag), func(r rune) bool { return r == '-' || r == '_' })
	for i, part := range parts {
		switch {
		case i > 0 && len(part) == 2:
			parts[i] = strings.ToUpper(part)
		case i > 0 && len(part) == 4:
			parts[i] = strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return strings.Join(parts, "_")
}
