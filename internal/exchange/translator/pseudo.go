package translator

import (
	"context"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// PseudoLabel starts every pseudo translation, so that nobody takes one for real.
const PseudoLabel = "(pseudo) "

// pseudo accents letters, to show the flow without a real translator. It keeps
// all that a check compares, so it raises no alarms.
type pseudo struct{}

func (pseudo) limits() limits { return limits{texts: math.MaxInt, bytes: math.MaxInt} }

// figure matches addresses, and numbers with their currency or unit.
var figure = regexp.MustCompile(`\w+://\S+|www\.\S+|\S+@\S+|(?:\b[A-Z]{3}[ \x{a0}])?\S*\pN\S*(?:[ \x{a0}]\S*\pN\S*)*(?:[ \x{a0}]\pL+)?`)

// findFigures returns the matches of figure. That is slow to fail, so it is tried only from the word before a likely one.
func findFigures(text string) (found [][]int) {
	isSign := func(r rune) bool { return r == '@' || r == ':' || r == '.' || unicode.IsNumber(r) }
	for from := 0; ; {
		sign := strings.IndexFunc(strings.TrimSuffix(text[from:], "."), isSign)
		if sign < 0 {
			return found
		}
		space := max(strings.LastIndexByte(text[from:from+sign], ' '), 0)
		from += strings.LastIndexByte(text[from:from+space], ' ') + 1
		at := figure.FindStringIndex(text[from:])
		if at == nil {
			return found
		}
		found, from = append(found, []int{from + at[0], from + at[1]}), from+at[1]
	}
}

func (pseudo) translate(_ context.Context, r Request) ([]string, error) {
	required := map[string]string{}
	for term, translation := range r.Glossary.For(r.Target) {
		required[strings.ToLower(term)] = translation
	}
	names := newPhrases(r.Glossary.Keep, "")
	terms := newPhrases(slices.Collect(maps.Keys(required)), "(?i)")
	answers := make([]string, len(r.Texts))
	for i, text := range r.Texts {
		l := terms.replace(names.protect(parse(strings.TrimSpace(text))), func(term string) string { return required[strings.ToLower(term)] })
		l = phrases{findFigures}.protect(l)
		for j, p := range l {
			if p.kind == prose {
				l[j].value = strings.Map(accent, p.value)
			}
		}
		answers[i] = PseudoLabel + l.String()
	}
	return answers, nil
}

var accented = []rune("áçéíñöšüýžÁÇÉÍÑÖŠÜÝŽ")

func accent(r rune) rune {
	if i := strings.IndexRune("aceinosuyzACEINOSUYZ", r); i >= 0 {
		return accented[i]
	}
	return r
}
