package generator

import (
	"cmp"
	"slices"
	"strings"
)

// Headings returns the generator's rules for ids as the project's config has them.
func (p *Project) Headings() *Headings {
	h := p.Generator.Links.Headings
	switch site := p.rules.(type) {
	case *hugoSite:
		parser := site.config.get("markup", "goldmark", "parser")
		switch cmp.Or(parser.string("autoIDType"), parser.string("autoHeadingIDType")) {
		case "github-ascii":
			h.prefer(hugoASCIISlug)
		case "blackfriday":
			h.prefer(blackfridaySlug)
		}
		if parser.isOff("attribute", "title") {
			h.Attribute, h.DropsHTML = "", false
		}
	case *jekyllSite:
		if !strings.EqualFold(cmp.Or(site.config.string("markdown"), "kramdown"), "kramdown") {
			h.Attribute = ""
		} else if strings.EqualFold(site.config.string("kramdown", "input"), "kramdown") {
			h.prefer(kramdownSlug)
		}
	case *mkDocsSite:
		extensions := site.config.get("markdown_extensions")
		if slices.ContainsFunc(append([]*setting{extensions}, extensions.list()...), func(e *setting) bool { return e.get("toc").has("slugify") }) {
			h.prefer(pythonWideSlug) // each of the usual replacements keeps letters of any script
		}
	}
	return &h
}

func (h *Headings) prefer(slug Slug) { h.Slugs = append([]Slug{slug}, h.Slugs...) }
