package review

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// checkSegments checks each translation against its source, on its first pair.
func (in inspection) checkSegments() {
	parts := make([][]int, len(in.sources))
	for i, p := range in.pairs {
		if p.source.isProse() && p.target.isProse() && !in.isMessage(p) {
			parts[p.source.index] = append(parts[p.source.index], i)
		}
	}
	for _, at := range parts {
		if len(at) == 0 || !in.isTranslated(in.pairs[at[0]]) {
			continue
		}
		first := in.pairs[at[0]]
		group := lists.Map(at, func(i int) *pair { return in.pairs[i] })
		found := in.checkGroup(group)
		if in.origin(first).Wording == merge.Copied {
			// No translator sees a bare price, so its form is nobody's mistake.
			for i := range found {
				found[i].Level = desk.Warn
			}
		}
		// A translator may have merged or split paragraphs. What looks wrong on
		// its own is then right together with the unpaired text beside it.
		loose := in.origin(first).Loose
		if len(found) > 0 || loose {
			after, before := in.unpairedRuns(at[len(at)-1], +1), in.unpairedRuns(at[0], -1)
			var best []*pair
			for _, wider := range slices.Concat(after, before) {
				if fewer := in.checkGroup(slices.Concat(group, wider)); isProperSubset(fewer, found) || loose && best == nil && len(fewer) == 0 {
					found, best = fewer, wider
				}
			}
			for _, p := range best {
				in.checkedWithNeighbour[p] = true
			}
		}
		first.checks = append(first.checks, found...)
	}
}

// isProperSubset reports whether a has only findings that b has too, and fewer.
func isProperSubset(a, b []desk.Check) bool {
	return len(a) < len(b) && !slices.ContainsFunc(a, func(c desk.Check) bool { return !slices.Contains(b, c) })
}

// checkGroup checks a group's targets against its sources.
func (in inspection) checkGroup(group []*pair) []desk.Check {
	var sources, targets []*piece
	for _, p := range group {
		if p.source != nil && !slices.Contains(sources, p.source) {
			sources = append(sources, p.source)
		}
		if p.target != nil {
			targets = append(targets, p.target)
		}
	}
	return in.Segment(checkable(sources...), checkable(targets...))
}

// unpairedRuns returns ever longer runs of the one-sided prose beside pair i.
func (in inspection) unpairedRuns(i, step int) (runs [][]*pair) {
	const longest = 3
	var run []*pair
	for i += step; i >= 0 && i < len(in.pairs) && len(run) < longest; i += step {
		p := in.pairs[i]
		if !in.isUnchecked(p) || !p.source.isProse() && !p.target.isProse() {
			break
		}
		run = append(slices.Clip(run), p)
		runs = append(runs, run)
	}
	return runs
}

// isUnchecked reports whether a pair has one side, and has not been checked yet.
func (in inspection) isUnchecked(p *pair) bool {
	return (p.source == nil || p.target == nil) && !in.checkedWithNeighbour[p] && !p.source.isAside() && !p.target.isAside()
}

// checkUnpaired checks what only one of the pages has. A region may leave text out or
// add its own, so that only warns. A price that is gone while another has come
// is a wrong price, however the text around it was rewritten.
func (in inspection) checkUnpaired() {
	var lacking, local []*piece
	for _, p := range in.pairs {
		if in.isUnchecked(p) && p.target == nil {
			lacking = append(lacking, p.source)
		} else if in.isUnchecked(p) {
			local = append(local, p.target)
		}
	}
	if len(lacking)+len(local) == 0 {
		return
	}
	missing, added := in.Prices(checkable(lacking...), checkable(local...))
	level := desk.Warn
	if len(missing) > 0 && len(added) > 0 {
		level = desk.Block
	}
	only := func(own, all []string) []string {
		return slices.DeleteFunc(own, func(price string) bool { return !slices.Contains(all, price) })
	}
	reported := false // whether this run of missing text has a finding yet
	for _, p := range in.pairs {
		switch {
		case !in.isUnchecked(p):
			reported = false
		case p.target == nil:
			own, _ := in.Prices(checkable(p.source), check.Text{})
			own = only(own, missing)
			if len(own) > 0 {
				p.add(check.Number, level, "%s: the page lacks this part of the master", check.Difference(own, nil))
				reported = true
			} else if p.source.isProse() && !reported && p.source.Kind != page.Prop { // the page may have it, and not look like prose
				p.add(check.Length, desk.Warn, "the page lacks this part of the master: “%s”", check.Shorten(p.source.text().String()))
				reported = true
			}
		default:
			_, own := in.Prices(check.Text{}, checkable(p.target))
			own = only(own, added)
			if len(own) > 0 {
				p.add(check.Number, level, "%s: the master does not have this part", check.Difference(nil, own))
			}
		}
	}
}

// checkLiterals checks the properties and verbatim pieces that differ from the
// master's. A region may change those, so only prices, promo codes and links are checked.
func (in inspection) checkLiterals() {
	for _, p := range in.pairs {
		if p.source == nil || p.target == nil || p.target.isProse() || p.target.isAside() || p.source.literal() == p.target.literal() {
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
		p.checks = append(p.checks, check.PromoSettings(p.source.Key+": "+p.source.literal(), p.target.Key+": "+p.target.literal())...)
		// A link definition is checked in the segments that use it.
		if p.target.Kind == page.Verbatim && strings.HasPrefix(p.target.literal(), "[") {
			continue
		}
		p.checks = append(p.checks, in.Links(linksIn(p.source), linksIn(p.target))...)
	}
}

func linksIn(p *piece) (text check.Text) {
	references := p.page.References()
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
