package review

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
)

// literals checks the properties and verbatim pieces that differ from the
// master's. Those are the region's own affair, but for prices and links.
func (in inspection) literals() {
	var from, to []page.Reference
	for _, p := range in.pairs {
		if p.source == nil || p.target == nil || p.target.prose() || p.source.literal() == p.target.literal() {
			continue
		}
		source, target := checkable(p.source), checkable(p.target)
		if missing, added := in.Prices(source, target); len(missing)+len(added) > 0 {
			p.add(check.Number, desk.Block, "%s", check.Difference(missing, added))
		} else if namesPrice(p.target) {
			for _, c := range in.Numbers(source, target) {
				p.add(c.Check, desk.Block, "%s", c.Message)
			}
		}
		// A link definition is checked in the segments that use it.
		if p.target.Kind == page.Verbatim && strings.HasPrefix(p.target.literal(), "[") {
			continue
		}
		if from == nil {
			from, to = in.Master.References(), in.Page.References()
		}
		p.checks = append(p.checks, in.Links(linksIn(p.source, from), linksIn(p.target, to))...)
	}
}

func linksIn(p *piece, references []page.Reference) (text check.Text) {
	i, _ := slices.BinarySearchFunc(references, p.Start, func(r page.Reference, start int) int { return r.Start - start })
	for ; i < len(references) && references[i].Start < p.End; i++ {
		text.Links = append(text.Links, references[i].URL)
	}
	return text
}

// namesPrice reports whether a property's key makes its bare number a price.
func namesPrice(p *piece) bool {
	key := strings.ToLower(p.Key)
	return strings.Contains(key, "price") || strings.Contains(key, "discount")
}

func (in inspection) hasPrice(p *piece) bool {
	prices, _ := in.Prices(checkable(p), check.Text{})
	return len(prices) > 0 || namesPrice(p)
}
