package site

import (
	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

func (p *parser) generator() {
	p.s.Generator = generator.Unknown
	if p.Generator == "" {
		return
	}
	name := choose(p, "generator", p.Generator, lists.Map(generator.All, func(g *generator.Generator) string { return g.Name }), at("generator"))
	for _, g := range generator.All {
		if g.Name == name {
			p.s.Generator = g
		}
	}
}

// PageOptions says how the page at a site path is read.
func (s *Settings) PageOptions(name string) page.Options {
	return page.Options{
		Keys: s.keysOf(name), Strings: s.HoldsStrings(name), Languages: s.languages(),
		Generator: s.Generator, Headings: s.headings, Components: s.Components, Timing: s.timing,
		Rules: s.rules, Node: s.ruledNode(name),
	}
}
