package review

import (
	"slices"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
)

// segments checks each translation against its source, on its first pair.
func (in inspection) segments() {
	parts := map[*piece][]int{}
	for i, p := range in.pairs {
		if p.source.prose() && p.target.prose() {
			parts[p.source] = append(parts[p.source], i)
		}
	}
	for _, source := range in.sources {
		at := parts[source]
		if len(at) == 0 || !in.worded(in.pairs[at[0]]) {
			continue
		}
		first := in.pairs[at[0]]
		var group []*pair
		for _, i := range at {
			group = append(group, in.pairs[i])
		}
		found := in.against(group)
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
			after, before := in.unpaired(at[len(at)-1], +1), in.unpaired(at[0], -1)
			var best []*pair
			for _, wider := range slices.Concat(after, before) {
				if fewer := in.against(slices.Concat(group, wider)); better(fewer, found) || loose && best == nil && len(fewer) == 0 {
					found, best = fewer, wider
				}
			}
			for _, p := range best {
				in.absorbed[p] = true
			}
		}
		first.checks = append(first.checks, found...)
	}
}

// better reports whether a has only findings that b has too, and fewer.
func better(a, b []desk.Check) bool {
	return len(a) < len(b) && !slices.ContainsFunc(a, func(c desk.Check) bool { return !slices.Contains(b, c) })
}

// against checks a group's targets against its sources.
func (in inspection) against(group []*pair) []desk.Check {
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

// unpaired returns ever longer runs of the one-sided prose beside pair i.
func (in inspection) unpaired(i, step int) (runs [][]*pair) {
	const longest = 3
	var run []*pair
	for i += step; i >= 0 && i < len(in.pairs) && len(run) < longest; i += step {
		p := in.pairs[i]
		if !in.stray(p) || !p.source.prose() && !p.target.prose() {
			break
		}
		run = append(slices.Clip(run), p)
		runs = append(runs, run)
	}
	return runs
}

// stray reports whether a pair has one side, and has not been checked yet.
func (in inspection) stray(p *pair) bool {
	return (p.source == nil || p.target == nil) && !in.absorbed[p]
}

// strays checks what only one of the pages has. A region may leave text out or
// add its own, so that only warns. A price that is gone while another has come
// is a wrong price, however the text around it was rewritten.
func (in inspection) strays() {
	var lacking, local []*piece
	for _, p := range in.pairs {
		if in.stray(p) && p.target == nil {
			lacking = append(lacking, p.source)
		} else if in.stray(p) {
			local = append(local, p.target)
		}
	}
	missing, added := in.Prices(checkable(lacking...), checkable(local...))
	level := desk.Warn
	if len(missing) > 0 && len(added) > 0 {
		level = desk.Block
	}
	only := func(own, all []string) []string {
		return slices.DeleteFunc(own, func(price string) bool { return !slices.Contains(all, price) })
	}
	told := false // of this run of lacking text
	for _, p := range in.pairs {
		switch {
		case !in.stray(p):
			told = false
		case p.target == nil:
			own, _ := in.Prices(checkable(p.source), check.Text{})
			own = only(own, missing)
			if len(own) > 0 {
				p.add(check.Number, level, "%s: the page lacks this part of the master", check.Difference(own, nil))
				told = true
			} else if p.source.prose() && !told {
				p.add(check.Length, desk.Warn, "the page lacks this part of the master: “%s”", opening(p.source))
				told = true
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

func opening(p *piece) string {
	const most = 50
	words := []rune(p.text().String())
	if len(words) > most {
		return string(words[:most]) + "…"
	}
	return string(words)
}
