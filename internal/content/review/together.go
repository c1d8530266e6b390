package review

import (
	"slices"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/merge"
)

// checkTogether compares the page's translations with each other. It leaves out
// a source that was translated in parts, and the forms of a plural, which may
// rightly share a source or a wording.
func (in inspection) checkTogether() {
	parts := map[*piece]int{}
	for _, p := range in.pairs {
		parts[p.source]++
	}
	var pairs []*pair
	var all []check.Translation
	for _, p := range in.pairs {
		if p.source.isProse() && parts[p.source] == 1 && in.isTranslated(p) && in.origin(p).Wording != merge.Copied && in.pluralOf(p) == nil {
			pairs = append(pairs, p)
			all = append(all, check.Translation{Source: p.source.segment().Text.Plain(), Target: p.target.segment().Text.Plain(), Line: p.target.Line})
		}
	}
	for i, found := range in.Together(all) {
		pairs[i].checks = slices.Concat(pairs[i].checks, found)
	}
}
