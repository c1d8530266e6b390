package site

import (
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/signoff/signoff/internal/text/lazy"
)

// ParseTag reads a BCP 47 tag, and reports whether it names a language.
func ParseTag(s string) (language.Tag, bool) {
	tag, err := language.Parse(strings.TrimSpace(s))
	return tag, err == nil && tag != language.Und
}

// language checks a tag. Its letter case stays the site's own.
func (p *parser) language(tag string, where []string) string {
	if _, ok := ParseTag(tag); !ok {
		p.refuse(where, "%q is not a language tag; write one such as en, ja or pt-BR", tag)
	}
	return strings.ReplaceAll(strings.TrimSpace(tag), "_", "-")
}

// SameLanguage reports whether two tags are equal as BCP 47: fr_ca is fr-CA,
// and is not fr.
func SameLanguage(a, b string) bool {
	return strings.EqualFold(a, b) || matchLanguages(a, b) == sameTag
}

// RelatedLanguages reports whether two tags have the same base language, as zh-TW and zh-CN do.
func RelatedLanguages(a, b string) bool { return matchLanguages(a, b) != unrelated }

// languageMatch ranks how well one language tag stands in for another.
type languageMatch int

const (
	unrelated   languageMatch = iota
	sameBase                  // zh-TW for zh-CN
	sameScript                // fr-CA for fr-BE
	sameVariety               // fr for fr-CA; pt-BR for pt
	sameTag
)

func matchLanguages(want, have string) languageMatch {
	w, okW := ParseTag(want)
	h, okH := ParseTag(have)
	if !okW || !okH || baseOf(w) != baseOf(h) {
		return unrelated
	}
	wScript, _ := w.Script()
	hScript, _ := h.Script()
	wRegion, _ := w.Region()
	hRegion, stated := h.Region()
	switch {
	case w.String() == h.String():
		return sameTag
	case wScript != hScript:
		return sameBase
	case wRegion == hRegion || stated != language.Exact:
		return sameVariety
	}
	return sameScript
}

func baseOf(tag language.Tag) string {
	base, _ := tag.Base()
	if base.String() == "nb" {
		return "no" // sites use the two alike
	}
	return base.String()
}

// CommonLanguages are those that sites are commonly published in. Almost any two
// or three letters are some language's code (api, doc, img, io, ts), so a valid
// tag is no evidence that a folder holds a translation.
var CommonLanguages = strings.Fields(`af am ar az be bg bn bs ca ckb cs cy da de el en eo es et eu fa fi fil fr ga gl gu
	ha he hi hr hu hy id ig is it iw ja jv ka kk km kn ko ku ky lb lo lt lv mk ml mn mr ms mt my nb ne nl nn no pa pl ps
	pt ro ru si sk sl sq sr sv sw ta te tg th tl tr ug uk ur uz vi xh yo yue zh zu`)

var tagShape = lazy.Regexp(`^([a-z]{2,3})([-_](?:latn|cyrl|hans|hant|arab|deva|guru))?([-_](?:[a-z]{2}|419))?$`)

// NamesLanguage reports whether a folder or suffix reads as a language.
func NamesLanguage(name string) bool {
	m := tagShape().FindStringSubmatch(strings.ToLower(name))
	if m == nil || !slices.Contains(CommonLanguages, m[1]) {
		return false
	}
	if m[3] == "" || m[3][1:] == "419" {
		return true
	}
	country, err := language.ParseRegion(m[3][1:])
	return err == nil && country.IsCountry()
}

func (s *Settings) namesLanguage(name string) bool {
	return NamesLanguage(name) && !slices.Contains(s.notLanguages, name)
}
