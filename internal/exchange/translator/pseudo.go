package translator

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// PseudoLabel starts every pseudo translation, so that nobody takes one for real.
const PseudoLabel = "(pseudo) "

// pseudo accents letters, to show the flow without a real translator. It keeps
// all that a check compares, so it raises no alarms.
type pseudo struct{}

func (pseudo) limits() limits { return limits{texts: math.MaxInt, bytes: math.MaxInt} }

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
				l[j].value = accent(p.value)
			}
		}
		answers[i] = PseudoLabel + l.String()
	}
	return answers, nil
}

var accented = [utf8.RuneSelf]string{
	'a': "á", 'c': "ç", 'e': "é", 'i': "í", 'n': "ñ", 'o': "ö", 's': "š", 'u': "ü", 'y': "ý", 'z': "ž",
	'A': "Á", 'C': "Ç", 'E': "É", 'I': "Í", 'N': "Ñ", 'O': "Ö", 'S': "Š", 'U': "Ü", 'Y': "Ý", 'Z': "Ž",
}

func accent(s string) string {
	var b strings.Builder
	b.Grow(2 * len(s))
	for _, r := range s {
		if r < utf8.RuneSelf && accented[r] != "" {
			b.WriteString(accented[r])
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
