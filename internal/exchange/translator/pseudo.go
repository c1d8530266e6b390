package translator

import (
	"context"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// PseudoLabel starts every pseudo translation, so that nobody takes one for real.
const PseudoLabel = "(pseudo) "

// pseudo accents letters, to show the flow without a real translator. It keeps
// all that a check compares, so it raises no alarms.
type pseudo struct{}

func (pseudo) limits() limits { return limits{texts: math.MaxInt, bytes: math.MaxInt} }

// figures matches addresses, and numbers with their currency or unit.
var figures = phrases{regexp.MustCompile(`\w+://\S+|www\.\S+|\S+@\S+|(?:\b[A-Z]{3}[ \x{a0}])?\S*\pN\S*(?:[ \x{a0}]\S*\pN\S*)*(?:[ \x{a0}]\pL+)?`)}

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
		l = figures.protect(l)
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
