package merge

import (
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A repair carries a lineage over to pages that are now cut into other segments.
type repair struct {
	master, page *page.Page
	old          Lineage
	own, sources pairing // the old segments to the new, of the page and of the master

	pairs   pairing // the master's segments to the page's
	origins []Origin
}

var onePrint = lazy.Regexp(`.{4}`)

func pairPrints(old, now string) pairing {
	a, b := onePrint().FindAllString(old, -1), onePrint().FindAllString(now, -1)
	p := newPairing(len(a), len(b))
	p.equalInPlace(a, b)
	return p
}

// repaired finds the lineage's segments again by their prints, and pairs the others by key
// and position. It reports false if the lineage seems to be that of another page.
func repaired(now Copy, l Lineage) (Copy, bool) {
	master, p := now.Master, now.Page
	r := repair{
		master: master, page: p, old: l, own: pairPrints(l.Prints, now.Lineage.Prints), sources: pairPrints(l.MasterPrints, now.Lineage.MasterPrints),
		pairs: newPairing(len(master.Segments), len(p.Segments)), origins: slices.Repeat([]Origin{{From: Local, Wording: Person}}, len(p.Segments)),
	}
	found, lostFlag := r.keepKnown()
	if l.Parser == page.Version && 2*found < min(len(l.Segments), len(p.Segments)) {
		return now, false
	}
	r.pairUnknown()
	now.Lineage.Segments, now.Lineage.Outdated, now.former = r.origins, l.Outdated || lostFlag, r.formerSegments()
	return now, true
}

// keepKnown gives each segment that is cut as before its origin, if its source is too.
func (r *repair) keepKnown() (found int, lostFlag bool) {
	for old, i := range r.own.to {
		o := r.old.Segments[old]
		if i != none && o.From != Local {
			o.From = r.sources.to[o.From]
		}
		if i == none || r.old.Segments[old].From != Local && !r.mayTranslate(o.From, i) {
			lostFlag = lostFlag || o.olderSource() != nil
			continue
		}
		r.pairs.join(o.From, i)
		r.origins[i] = o
		found++
	}
	return found, lostFlag
}

// mayTranslate guards against two values with the same words, whose prints are the same.
func (r *repair) mayTranslate(j, i int) bool {
	if j == none {
		return false
	}
	if pl := r.master.PluralOf(j); pl != nil && r.page.IsMessage(i) {
		return r.page.FormKeys()[i].ID == pl.ID
	}
	source, s := r.master.Segments[j], r.page.Segments[i]
	return !isValue(source) && !isValue(s) || source.Kind == s.Kind && keyPath(source.Key) == keyPath(s.Key)
}

func (r *repair) isUnknown(i int) bool {
	return r.own.from[i] == none || r.origins[i].From == Local && r.old.Segments[r.own.from[i]].From != Local
}

func (r *repair) pairUnknown() {
	master, copied := cutIntoPieces(r.master), cutIntoPieces(r.page)
	for j, i := range pairValues(master, copied).to {
		if i != none && r.isUnknown(i) {
			r.pairs.join(j, i)
		}
	}
	r.pairs.between(oneIf(func(j, i int) bool {
		source, s := r.master.Segments[j], r.page.Segments[i]
		return r.isUnknown(i) && !isProp(s) && source.Kind == s.Kind && keyPath(source.Key) == keyPath(s.Key) &&
			(r.sources.from[j] == none || r.own.from[i] == none)
	}))
	for _, pair := range pairProps(master, copied, r.pairs.to) {
		if r.isUnknown(pair.target) {
			r.pairs.join(pair.source, pair.target)
		}
	}
	adopted := slices.ContainsFunc(r.old.Segments, func(o Origin) bool { return o.Wording == Adopted })
	reworded := map[int]bool{} // by piece
	for i, j := range r.pairs.from {
		if j != none && r.master.Segments[j].Text.XML() != r.page.Segments[i].Text.XML() {
			reworded[copied.pieceOf[i]] = true
		}
	}
	for i, j := range r.pairs.from {
		if j != none && r.isUnknown(i) {
			// The translators of an adopted page saw its props, and left the names among them.
			s := r.page.Segments[i]
			r.origins[i] = r.originOf(i, j, adopted && isProp(s) && (reworded[copied.pieceOf[i]] || !s.Text.IsSentence()))
		}
	}
}

// originOf returns the origin of a segment that has newly been paired. Other words than the
// master's are a person's, as that is the wording which is never overwritten.
func (r *repair) originOf(i, j int, mayBeName bool) Origin {
	s := r.page.Segments[i]
	switch {
	case r.master.Segments[j].Text.XML() == s.Text.XML():
		if mayBeName {
			return Origin{From: j, Wording: Adopted}
		}
		return untranslated(r.master, j)
	case r.own.from[i] != none:
		o := r.old.Segments[r.own.from[i]]
		o.From, o.Unsure = j, true
		return o
	}
	return Origin{From: j, Wording: Person, Unsure: true}
}

// withNewPropsPending has a machine's sentences translated again where a prop in them was not prose at the time.
func (c Copy) withNewPropsPending() Copy {
	c.Lineage.Segments = slices.Clone(c.Lineage.Segments)
	for i, o := range c.Lineage.Segments {
		if o.isMachines() && o.From != Local && !o.flagged() && !o.Loose && UntranslatedProps(c.Master.Segments[o.From].Text, c.Page.Segments[i].Text) != nil {
			previous := c.version(i)
			previous.Unsure = true // its sentences have the props untranslated
			c.Lineage.Segments[i] = Origin{From: o.From, Wording: Pending, Previous: previous}
		}
	}
	return c
}

func countPending(l Lineage) (n int) {
	for _, o := range l.Segments {
		if o.Wording == Pending {
			n++
		}
	}
	return n
}
