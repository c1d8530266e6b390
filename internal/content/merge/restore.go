package merge

import (
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

// printSize is the length of a segment's print, which is a hash: three bytes in base 64.
const printSize = 4

func prints(p *page.Page) string {
	if p == nil {
		return ""
	}
	all := make([]byte, 0, printSize*len(p.Segments))
	for _, s := range p.Segments {
		hash := sha256.Sum256(p.Source[s.Start:s.End])
		all = base64.RawURLEncoding.AppendEncode(all, hash[:3])
	}
	return string(all)
}

// newCopy makes a copy whose lineage can tell later whether it still fits.
func newCopy(master, p *page.Page, l Lineage) Copy {
	l.Parser, l.Prints, l.MasterPrints = page.Version, prints(p), prints(master)
	return Copy{master, p, l}
}

// Restore makes a copy from stored pages and their lineage. If the pages are now
// cut into other segments, because the parser or the translated keys changed,
// the lineage is repaired, and failing that the copy is unaligned.
func Restore(master, p *page.Page, l Lineage) Copy {
	isConsistent := l.isConsistent() && (master != nil || l.Unaligned)
	now := newCopy(master, p, l)
	if isConsistent && now.Lineage.Prints == l.Prints && now.Lineage.MasterPrints == l.MasterPrints {
		return now
	}
	if isConsistent && !l.Unaligned {
		if origins, ok := repair(master, p, l); ok {
			now.Lineage.Segments = origins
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

// repair finds the lineage's segments again by their prints. The others are
// paired by key and position, and are a person's unless they are the master's
// text, as that is the wording which is never overwritten.
func repair(master, p *page.Page, l Lineage) ([]Origin, bool) {
	own, sources := pairPrints(l.Prints, prints(p)), pairPrints(l.MasterPrints, prints(master))
	origins := slices.Repeat([]Origin{{From: Local, Wording: Person}}, len(p.Segments))
	pairs, found := newPairing(len(master.Segments), len(p.Segments)), 0
	for old, i := range own.to {
		o := l.Segments[old]
		if i == none || o.From != Local && sources.to[o.From] == none {
			if o.flagged() && len(p.Segments) >= len(l.Segments) {
				return nil, false
			}
			continue
		}
		if o.From != Local {
			o.From = sources.to[o.From]
			pairs.join(o.From, i)
		}
		origins[i] = o
		found++
	}
	if 2*found < min(len(l.Segments), len(p.Segments)) {
		return nil, false
	}
	unknown := func(i int) bool {
		return own.from[i] == none || origins[i].From == Local && l.Segments[own.from[i]].From != Local
	}
	pairs.between(oneIf(func(j, i int) bool {
		source, s := master.Segments[j], p.Segments[i]
		return unknown(i) && source.Kind == s.Kind && keyPath(source.Key) == keyPath(s.Key) &&
			(sources.from[j] == none || own.from[i] == none)
	}))
	for i, j := range pairs.from {
		switch {
		case j == none || !unknown(i):
		case master.Segments[j].Text.XML() == p.Segments[i].Text.XML():
			origins[i] = untranslated(master, j)
		default:
			origins[i] = Origin{From: j, Wording: Person, Unsure: true}
		}
	}
	return origins, true
}

var onePrint = regexp.MustCompile(strings.Repeat(".", printSize))

func pairPrints(old, now string) pairing {
	a, b := onePrint.FindAllString(old, -1), onePrint.FindAllString(now, -1)
	p := newPairing(len(a), len(b))
	p.equalInPlace(a, b)
	return p
}
