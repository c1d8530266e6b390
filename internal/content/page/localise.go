package page

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// Localised returns the source with any language property and direction set for tag, unless
// tag is empty, and with each link but no asset led where link says, unless that
// is nil. Only the start of an address is rewritten, so the rest keeps its escapes.
func (p *Page) Localised(tag string, link func(url string) string) []byte {
	var languages []edit
	if tag != "" {
		languages = p.languageEdits(tag)
	}
	edits, done := slices.Clip(languages), 0
	for _, r := range p.references {
		if link == nil || r.Kind != Link || r.Start < done ||
			slices.ContainsFunc(languages, func(e edit) bool { return e.start < r.End && r.Start < e.end }) {
			continue
		}
		from, to := r.URL, link(r.URL)
		for from != "" && to != "" && from[len(from)-1] == to[len(to)-1] {
			from, to = from[:len(from)-1], to[:len(to)-1]
		}
		if strings.HasPrefix(string(p.Source[r.Start:r.End]), from) {
			edits, done = append(edits, edit{span{r.Start, r.Start + len(from)}, to}), r.End
		}
	}
	return splice(p.Source, edits)
}

func (p *Page) languageEdits(tag string) []edit {
	var edits []edit
	for _, s := range p.languages {
		edits = append(edits, edit{s.span, s.form.quote(tag, p.eol)})
	}
	if s := p.direction; s.start < s.end {
		if want := map[bool]string{false: "ltr", true: "rtl"}[RightToLeft(tag)]; !strings.EqualFold(string(p.Source[s.start:s.end]), want) {
			edits = append(edits, edit{s, want})
		}
	}
	return edits
}

var rightToLeftScripts = set("Adlm Arab Aran Hebr Mand Nkoo Rohg Samr Syrc Thaa")

// RightToLeft reports whether a language is written from right to left.
func RightToLeft(tag string) bool {
	script, _ := language.Make(tag).Script()
	return rightToLeftScripts[script.String()]
}
