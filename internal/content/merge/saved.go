package merge

import (
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

// Saved returns the copy after a person saved p over history[0]. history is the
// page's revisions, newest first, and the result has history[0]'s master.
func Saved(p *page.Page, by string, history []Copy) Copy {
	if len(history) == 0 || history[0].Master == nil {
		return savedUnaligned(p, by, history)
	}
	s := &save{by: by, page: cutIntoPieces(p), last: history[0].editable(), earlier: history[1:]}
	s.findStart()
	if s.last.Lineage.Unaligned {
		if s.start == nil {
			return savedUnaligned(p, by, history)
		}
		s.last = switchMaster(*s.start, s.last.Master) // a rewrite was taken back
		s.earlier, s.start = nil, nil
	}
	s.pairs = compare(cutIntoPieces(s.last.Page), s.page)
	s.origins = make([]Origin, len(p.Segments))
	s.taken = map[int]bool{}
	s.keepUntouched()
	s.matchEarlierRevisions()
	rewritten := s.rewritten()
	if rewritten && !s.realign() {
		return savedUnaligned(p, by, history)
	}
	s.attributeEdits()
	l := s.last.Lineage
	l.Segments = s.origins
	l.Notes = append(s.openNotes(), s.listUndone()...)
	return newCopy(s.last.Master, p, l)
}

// savedUnaligned knows only which wording is new.
func savedUnaligned(p *page.Page, by string, history []Copy) Copy {
	c, known := Unaligned(nil, p), map[string]Origin{}
	if len(history) > 0 {
		last := history[0].editable()
		c = Unaligned(last.Master, p)
		c.Lineage.Outdated, c.Lineage.Since = last.Lineage.Outdated, last.Lineage.Since
		for i, text := range spellings(last.Page) {
			known[text] = last.Lineage.Segments[i]
		}
	}
	for i, text := range spellings(p) {
		o, ok := known[text]
		if !ok {
			o = Origin{Wording: Person, By: by}
		}
		c.Lineage.Segments[i] = Origin{From: Local, Wording: o.Wording, By: o.By}.detachedIfLocal()
	}
	return c
}

// A save works out where the segments of a saved page came from. An origin with
// no Wording is not known yet.
type save struct {
	by      string
	page    *layout
	last    Copy
	earlier []Copy
	start   *Copy // the earlier revision that the person began from, if not the last

	pairs   pairing // the last revision's segments to the page's
	origins []Origin
	taken   map[int]bool // the master's segments that are accounted for
}

// assign gives segment i an origin, unless another segment has its source.
func (s *save) assign(i int, o Origin) bool {
	if o.From != Local && s.taken[o.From] && !o.Loose {
		return false
	}
	s.origins[i], s.taken[o.From] = o, true
	return true
}

func (s *save) unknown(i int) bool { return s.origins[i].Wording == "" }

func (s *save) keepUntouched() {
	for i, old := range s.pairs.from {
		if old != none && spelling(s.last.Page.Segments[old].Text) == spelling(s.page.Segments[i].Text) {
			s.assign(i, s.last.Lineage.Segments[old])
		}
	}
}

// rewritten reports whether too little is recognisable to follow the edit.
func (s *save) rewritten() bool {
	followed := 0
	for i, old := range s.pairs.from {
		if !s.unknown(i) || old != none && resemblance(s.last.Page.Segments[old].Text, s.page.Segments[i].Text) >= editedInPlace {
			followed++
		}
	}
	return min(len(s.pairs.to), len(s.pairs.from))-followed > max(1, 2*followed)
}

// realign follows a rewrite by its structure, if that is the same, or else as a
// translation of the master.
func (s *save) realign() bool {
	aligned := Align(s.last.Master, s.page.Page, Target{})
	if slices.EqualFunc(s.last.Page.Segments, s.page.Segments, func(a, b page.Segment) bool { return a.Kind == b.Kind }) {
		for i, o := range s.last.Lineage.Segments {
			o = o.edited(s.by)
			if s.unknown(i) {
				o.Unsure = aligned.Lineage.Segments[i].From != o.From
				s.assign(i, o)
			}
		}
		return true
	}
	if aligned.Lineage.Unaligned {
		return false
	}
	for i, o := range aligned.Lineage.Segments {
		if s.unknown(i) {
			s.assign(i, o.edited(s.by))
		}
	}
	return true
}

// attributeEdits marks the remaining segments as the person's. An edit of wording that was already
// out of date when they began is still out of date.
func (s *save) attributeEdits() {
	var began []int
	var then []Origin
	if s.start != nil {
		began, then = compare(cutIntoPieces(s.start.Page), s.page).from, originsFor(*s.start, s.last.Master)
	}
	for i, old := range s.pairs.from {
		if !s.unknown(i) {
			continue
		}
		o, text := Origin{From: Local}.edited(s.by), s.page.Segments[i].Text
		if old != none {
			o = s.last.Lineage.Segments[old].edited(s.by)
		}
		if began != nil && began[i] != none && then[began[i]].Outdated != nil {
			if stale := then[began[i]]; old == none || stale.From == o.From {
				o.From, o.Outdated = stale.From, stale.Outdated
			}
		} else if old != none {
			o.Outdated = s.editedStale(old, text)
		}
		if !s.assign(i, o) {
			s.assign(i, Origin{From: Local}.edited(s.by))
		}
	}
}
