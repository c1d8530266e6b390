package merge

import (
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

// A wording is what a segment of the merged page is to say: a segment of one of
// the merge's pages, perhaps with a last change once it is in place.
type wording struct {
	origin  Origin
	of      *layout
	segment int
	typed   string     // to be typed over it
	recoded *page.Text // to be written over it
	dropped bool
}

// decideOutcomes decides what becomes of each segment of the copy.
func (m *merger) decideOutcomes() {
	m.outcomes = make([]wording, len(m.ours.Segments))
	origins := make([]Origin, len(m.outcomes))
	for i, o := range m.old.Lineage.Segments {
		w := wording{origin: o, of: m.ours, segment: i}
		switch {
		case o.From == Local && o.olderSource() != nil:
			if j := findRestoredSource(o.olderSource(), m.master, m.segments.from); j != Local {
				w.origin = o.settled()
				w.origin.From = j
			}
		case o.From == Local:
		case m.segments.to[o.From] == none:
			w = m.outcomeOfRemoval(w)
		default:
			w = m.outcomeOfUpdate(w, m.segments.to[o.From])
		}
		m.outcomes[i], origins[i] = w, w.origin
	}
	m.oursBySource = holders(origins, len(m.master.Segments))
}

// outcomeOfRemoval is what becomes of a segment whose source is gone. One that is dropped
// may yet stay, with the rest of its piece, and is then outdated.
func (m *merger) outcomeOfRemoval(w wording) wording {
	was := m.old.writtenFor(w.segment)
	o := w.origin.settled()
	o.From = Local
	if o.Wording == Person {
		o.Conflict = &Conflict{Was: *was}
	} else {
		o.Outdated, w.dropped = was, !o.Loose
	}
	w.origin = o.detachedIfLocal()
	return w
}

// outcomeOfUpdate is what becomes of a segment whose source is now the master's segment j.
func (m *merger) outcomeOfUpdate(w wording, j int) wording {
	o, from := &w.origin, w.origin.From
	before, now := m.old.Master.Segments[from].Text, m.master.Segments[j].Text
	o.From = j
	if spelling(before) == spelling(now) || isOnlyRespaced(m.master, j, before) {
		return w
	}
	was := m.old.writtenFor(w.segment)
	switch {
	case o.olderSource().is(now):
		*o = o.settled()
	case o.Previous != nil && o.Previous.Source.is(now) && o.Wording != Person:
		w.typed, *o = o.Previous.Text.Raw, o.Previous.origin(j)
	case m.inParallel && o.Wording == Person && areCodesCrossed(before, now, m.ours.Segments[w.segment].Text):
		o.Conflict = &Conflict{Was: *was}
	case before.XML() == now.XML() && !o.isSource() && !m.master.HasChoice(j): // a copy's forms have other codes
		m.recode(&w, from, was)
	case o.Wording == Person:
		*o = o.settled()
		o.Conflict = &Conflict{Was: *was}
	case o.Loose:
		o.Outdated = was
	default:
		previous := o.Previous
		if previous == nil && !o.isSource() {
			previous = m.old.version(w.segment)
		}
		w = wording{origin: untranslated(m.master, j), of: m.theirs, segment: j}
		w.origin.Previous = previous
	}
	return w
}

// recode carries changed links and code over to a translation, whether or not
// its own links point into the region.
func (m *merger) recode(w *wording, from int, was *Excerpt) {
	o, mine := &w.origin, m.ours.Segments[w.segment].Text
	if o.Conflict != nil {
		o.Conflict = &Conflict{Was: *was} // its proposal has the old codes
	}
	recoded, err := mine.Recode(m.base.Segments[from].Text, m.theirs.Segments[o.From].Text)
	if err != nil {
		recoded, err = mine.Recode(m.old.Master.Segments[from].Text, m.master.Segments[o.From].Text)
	}
	if spelling(recoded) != spelling(mine) {
		w.recoded = &recoded
	}
	if err != nil && o.Conflict == nil {
		o.Outdated = was
	}
}

// wordingFor is the wording of the master's segment j in the merged page.
func (m *merger) wordingFor(j int) wording {
	if i := m.oursBySource[j]; i != none {
		return m.outcomes[i]
	}
	w := wording{origin: untranslated(m.master, j), of: m.theirs, segment: j}
	now := m.master.Segments[j].Text
	if k := slices.IndexFunc(m.lineage.Removed, func(v Version) bool { return v.Source.is(now) }); k >= 0 {
		v := m.lineage.Removed[k]
		w.typed, w.origin = v.Text.Raw, v.origin(j)
		m.lineage.Removed = slices.Delete(m.lineage.Removed, k, k+1)
	}
	return w
}

// recordRemoved keeps the wording of a segment that leaves the page.
func (m *merger) recordRemoved(i int) {
	o := m.old.Lineage.Segments[i]
	if o.Previous != nil {
		m.lineage.Removed = append(m.lineage.Removed, *o.Previous)
	}
	if !o.isSource() {
		m.lineage.Removed = append(m.lineage.Removed, *m.old.version(i))
	}
}
