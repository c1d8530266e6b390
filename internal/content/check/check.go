// Package check finds the mistakes in a translation that a program can find:
// wrong numbers, currencies and codes, lost limits, negations and conditions,
// changed links, ignored glossary terms, missing sentences and
// the wrong language. A false alarm teaches people to ignore the next one, so
// each check stays silent where it is in doubt.
//
// It is pure, and knows nothing of settings, or of which segments belong together.
package check

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
)

// The names of the checks.
const (
	Markup      = "markup"
	Number      = "number"
	Link        = "link"
	Glossary    = "glossary"
	Length      = "length"
	Language    = "language"
	Code        = "code"
	Weekday     = "weekday"
	Unit        = "unit"
	Qualifier   = "qualifier"
	Negation    = "negation"
	Condition   = "condition"
	Repeated    = "repeated"
	Consistency = "consistency"
)

// Text is one side of a comparison: a segment, or a whole page.
type Text struct {
	Prose     string   // what a reader sees, without markup or code
	Links     []string // the targets of its links and images
	Code      string   // its inline code, shortcodes and formulas, which may hold a price
	Bold      string   // the parts of Prose that are bold
	Variables []string // the codes that a site fills in, such as {name}
}

// TextOf returns the texts of one or more segments as one side.
func TextOf(texts ...page.Text) Text {
	var prose, bold, code, links, variables []string
	for _, t := range texts {
		prose = append(prose, t.Plain())
		for _, s := range t.Spans() {
			if s.Bold {
				bold = append(bold, s.Text)
			}
		}
		for _, c := range t.Codes() {
			if isVariable(c) {
				variables = append(variables, c.Open)
			}
			switch {
			case c.URL != "":
				links = append(links, c.URL)
			case c.Kind == page.LiteralCode, c.Kind == page.ShortcodeCode, c.Kind == page.MathCode:
				code = append(code, c.Open)
			}
		}
	}
	return Text{Prose: strings.Join(prose, "\n"), Bold: strings.Join(bold, "\n"), Links: links, Code: strings.Join(code, "\n"), Variables: variables}
}

// Rules say what a region's translations must keep to.
type Rules struct {
	Source, Target language.Tag
	Keep           []string          // names that are never translated
	Terms          map[string]string // a source term to its translation
	// Link returns where a link of the master leads in the region. If it is
	// nil, links lead to the same place.
	Link   func(target string) string
	Region string // its name, which may mark a link as the region's own
	// Moved has the relative paths that a copy writes otherwise, since it is in another folder.
	Moved map[string]string
}

// A Checker applies one region's rules. It is safe for concurrent use.
type Checker struct {
	rules          Rules
	source, target locale
	terms          []term
}

// New returns a Checker for the rules.
func New(r Rules) *Checker {
	return &Checker{rules: r, source: localeOf(r.Source), target: localeOf(r.Target), terms: newTerms(r.Terms)}
}

// Segment runs every check on a translation and its source. The results have
// their default levels and no line.
func (c *Checker) Segment(source, target Text) []desk.Check {
	both := c.read(source, target)
	found := slices.Concat(c.Variables(source, target), both.numbers(), both.codes(), c.Links(source, target))
	// In the wrong language, missing words and an odd length need no warning of their own.
	if wrong := c.Language(source, target); wrong != nil {
		return append(found, wrong...)
	}
	found = slices.Concat(found, both.units(), both.weekdays(), both.qualifiers(), both.negations(), c.Glossary(source, target))
	// Where a whole sentence is gone, its conditions are too.
	if short := c.Length(source, target); short != nil {
		return append(found, short...)
	}
	return append(found, both.conditions()...)
}

func warn(check, format string, args ...any) []desk.Check {
	return []desk.Check{{Check: check, Level: desk.Warn, Message: fmt.Sprintf(format, args...)}}
}

// Difference describes two lists as "30% is missing, 20% is new".
func Difference(missing, added []string) string {
	var parts []string
	if len(missing) > 0 {
		parts = append(parts, listWithVerb(missing)+" missing")
	}
	if len(added) > 0 {
		parts = append(parts, listWithVerb(added)+" new")
	}
	return strings.Join(parts, ", ")
}

// listWithVerb writes a list as "a is" or "a, b and c are".
func listWithVerb(items []string) string {
	const most = 5
	switch n := len(items); {
	case n == 1:
		return items[0] + " is"
	case n > most:
		return fmt.Sprintf("%s and %d more are", strings.Join(items[:most-1], ", "), n-most+1)
	default:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1] + " are"
	}
}

// A locale is what the checks need to know of a language tag.
type locale struct {
	base     string // "pt" for pt-BR
	script   string // ISO 15924, such as "Latn" or "Jpan"; "" if it is unknown
	decimal  rune   // the decimal mark that goes with the digits 0 to 9
	currency string // ISO 4217, of its region; "" if it is unknown
	regional bool   // the tag names its region, which is else a guess
}

var locales sync.Map // by language.Tag

func localeOf(tag language.Tag) locale {
	l, isKnown := locales.Load(tag)
	if !isKnown {
		l, _ = locales.LoadOrStore(tag, newLocale(tag))
	}
	return l.(locale)
}

func newLocale(tag language.Tag) locale {
	if tag == language.Und {
		return locale{decimal: '.'}
	}
	l := locale{decimal: '.'}
	base, _ := tag.Base()
	l.base = base.String()
	if l.base == "nb" || l.base == "nn" {
		l.base = "no"
	}
	region, confidence := tag.Region()
	if own, ok := currency.FromRegion(region); ok {
		l.currency, l.regional = own.String(), confidence == language.Exact
	}
	if script, confidence := tag.Script(); confidence != language.No {
		l.script = script.String()
	}
	if strings.Contains(message.NewPrinter(tag).Sprint(1.5), ",") {
		l.decimal = ','
	}
	return l
}
