package merge

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

// printSize is the length of a segment's print, which is a hash: three bytes in base 64.
const printSize = 4

func prints(p *page.Page) string {
	if p == nil {
		return ""
	}
	return printsOf(p)
}

var printsOf = page.Memo(func(p *page.Page) string {
	all := make([]byte, 0, printSize*len(p.Segments))
	for _, s := range p.Segments {
		hash := sha256.Sum256(p.Source[s.Start:s.End])
		all = base64.RawURLEncoding.AppendEncode(all, hash[:3])
	}
	return string(all)
})

// newCopy makes a copy whose lineage can tell later whether it still fits.
func newCopy(master, p *page.Page, l Lineage) Copy {
	l.Parser, l.Prints, l.MasterPrints = page.Version, prints(p), prints(master)
	l.InlineProps, l.Segments = countInlineProps(master), bindEntries(master, p, l)
	return Copy{Master: master, Page: p, Lineage: l}
}

// Restore makes a copy from stored pages and their lineage. If the pages are now
// cut into other segments, because the parser or the settings changed,
// the lineage is repaired, and failing that the copy is unaligned.
func Restore(master, p *page.Page, l Lineage) Copy {
	p = p.CutLike(master)
	if l.isConsistent() && (master != nil || l.Unaligned) {
		now := newCopy(master, p, l)
		fits := now.Lineage.Prints == l.Prints && now.Lineage.MasterPrints == l.MasterPrints
		if !fits && !l.Unaligned {
			now, fits = repaired(now, l)
		}
		if fits {
			now.Lineage.Segments = bindForms(master, p, now.Lineage)
			if now.Lineage.InlineProps > l.InlineProps {
				now = now.withNewPropsPending()
			}
			now.Recut = countPending(now.Lineage) > countPending(l)
			return now
		}
	}
	c := Unaligned(master, p)
	if master != nil {
		c.Lineage.Outdated, c.Lineage.Since = l.Outdated, l.Since
		if !l.Outdated && slices.ContainsFunc(l.Segments, func(o Origin) bool { return o.flagged() || o.Wording == Pending }) {
			c.Lineage.Outdated = true // its flags are lost, but not that it had some
		}
		c.Lineage.Notes = l.Notes
	}
	return c
}

// isConsistent reports whether the lineage agrees with itself.
func (l Lineage) isConsistent() bool {
	return l.Parser > 0 && len(l.Prints) == printSize*len(l.Segments) && len(l.MasterPrints)%printSize == 0 &&
		!slices.ContainsFunc(l.Segments, func(o Origin) bool {
			return o.From < Local || o.From >= len(l.MasterPrints)/printSize || o.From == Local && (o.Wording == Pending || o.Previous != nil)
		})
}
