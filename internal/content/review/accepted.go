package review

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/desk"
)

// fingerprint gives each finding what stands for it in any page of the region, and leaves out those that are accepted.
// The message is part of it, so that accepting one fault of a text hides no other that comes to light later.
func (pc *pairedCopy) fingerprint(region string, accepted []desk.Check) {
	for _, p := range append([]*pair{&pc.whole}, pc.pairs...) {
		if len(p.checks) == 0 {
			continue
		}
		text := sha256.Sum256(fmt.Appendf(nil, "%q", pc.textsOf(p)))
		for i, c := range p.checks {
			sum := sha256.Sum256(fmt.Appendf(text[:], "%q %q %q", region, c.Check, c.Message))
			p.checks[i].Fingerprint = fmt.Sprintf("%x", sum[:12])
		}
		p.checks = slices.DeleteFunc(p.checks, func(c desk.Check) bool {
			return slices.ContainsFunc(accepted, func(a desk.Check) bool { return a.Fingerprint == c.Fingerprint })
		})
	}
}

// textsOf returns the sources and the wordings that a pair's findings are about.
func (pc *pairedCopy) textsOf(p *pair) [2][]string {
	sources, targets := []*piece{p.source}, []*piece{p.target}
	switch {
	case p == &pc.whole:
		sources, targets = pc.sources, pc.targets
	case pc.Lineage.Unaligned: // its source is not known
		sources = pc.sources
	case p.source != nil: // it may have been translated in parts
		targets = nil
		for _, part := range pc.pairs {
			if part.source == p.source {
				targets = append(targets, part.target)
			}
		}
	}
	var texts [2][]string
	for side, pieces := range [][]*piece{sources, targets} {
		for _, one := range pieces {
			texts[side] = append(texts[side], one.text().String())
		}
	}
	return texts
}
