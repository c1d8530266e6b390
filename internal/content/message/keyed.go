package message

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

var formKey = lazy.Regexp(`(?i)^(?:(.*)([._]))?(zero|one|two|few|many|other)$`)

// SplitKey cuts a key's path, such as "hats_few" or "cart.hats.few", before the
// plural category that ends it. stem keeps its last dot or underscore. category
// is in lower case, and empty if there is none.
func SplitKey(key string) (stem, category string) {
	if key == "" || !strings.ContainsAny(key[len(key)-1:], "oewyr") { // most keys stop here
		return "", ""
	}
	m := formKey().FindStringSubmatch(key)
	if m == nil {
		return "", ""
	}
	return m[1] + m[2], strings.ToLower(m[3])
}

// A Wording is the value under one form's key.
type Wording struct{ Category, Value string }

// NewKeyed returns the choice that a master's keys with one stem make, or nil if
// they are no plural: "other" is also an ordinary word. hasBase says that the
// stem is a key by itself.
func NewKeyed(stem string, wordings []Wording, hasBase bool) *Choice {
	c := &Choice{Kind: Keyed, hasBase: hasBase, Branches: lists.Map(wordings, func(w Wording) Branch { return Branch{Selector: w.Category, Body: plain(w.Value)} })}
	c.Ordinal = strings.HasSuffix(stem, "_ordinal_") || strings.Contains(strings.ToLower(stem), "ordinal") && c.has("two") && c.has("few")
	c.Variable = c.findCount()
	isList := c.has("two") && !c.has("few") // step_one, step_two
	switch {
	case !c.has(other) && (!c.has("few") || !c.has("many")): // Russian can do without
		return nil
	case len(wordings) == 1 && !strings.Contains(strings.ToLower(c.Variable), "count"): // Hugo has every string under "other"
		return nil
	case c.Variable != "" || c.Ordinal || c.has("one") && !isList:
		return c
	}
	return nil
}

// HasBase reports whether the master has a key without a suffix beside the forms.
func (c *Choice) HasBase() bool { return c.hasBase }

var (
	countName = lazy.Regexp(`(?i)^(?:\{+|%[{(]?|:|\$\{?)\.?(?:n|nb|num|number|count|pluralcount|smart_count)(?:\}+|%|\)\w|\$)?$|^\{\{\.\}\}$|^%\d+\$\w*[diu]$`)
	firstWord = lazy.Regexp(`^\s*\pL+`)
)

// findCount returns the variable that shows the number: one that is named so,
// or else one after which the singular and the plural have different words.
func (c *Choice) findCount() string {
	plural, singular := c.branch(other).Body.general(), c.branch("one").Body.general()
	variables := Variables(plural)
	if i := slices.IndexFunc(variables, func(v Variable) bool { return countName().MatchString(v.Name) }); i >= 0 {
		return variables[i].Name
	}
	inSingular := Variables(singular)
	for _, v := range variables {
		if !slices.ContainsFunc(inSingular, v.isSame) {
			return v.Name
		}
	}
	for _, v := range variables {
		w := inSingular[slices.IndexFunc(inSingular, v.isSame)]
		if a, b := firstWord().FindString(plural[v.end:]), firstWord().FindString(singular[w.end:]); a != b && (shareStem(a, b) || isPlural(strings.TrimSpace(b), strings.TrimSpace(a))) {
			return v.Name
		}
	}
	return ""
}

func (v Variable) isSame(w Variable) bool { return v.Name == w.Name }

// shareStem reports whether two words may be one word's singular and plural.
func shareStem(a, b string) bool {
	x, y := []rune(strings.ToLower(strings.TrimSpace(a))), []rune(strings.ToLower(strings.TrimSpace(b)))
	same := 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	return same >= 3 && same >= min(len(x), len(y))-2 && max(len(x), len(y))-same <= 3
}
