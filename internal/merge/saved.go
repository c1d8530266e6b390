package merge

import (
	"bytes"
	"slices"

	"github.com/signoff/signoff/internal/page"
)

// Saved returns the copy after a person saved p over history[0]. history is the
// page's revisions, newest first, and the result has history[0]'s master.
func Saved(p *page.Page, by string, history []Copy) Copy {
	if len(history) == 0 || history[0].Master == nil {
		return savedUnaligned(p, by, history)
	}
	s := &save{by: by, page: cut(p), last: history[0].editable(), earlier: history[1:]}
	s.findStart()
	if s.last.Lineage.Unaligned {
		if s.start == nil {
			return savedUnaligned(p, by, history)
		}
		s.last = hold(*s.start, s.last.Master) // a rewrite was taken back
		s.earlier, s.start = nil, nil
	}
	s.pairs = compare(cut(s.last.Page), s.page)
	s.origins = make([]Origin, len(p.Segments))
	s.taken = map[int]bool{}
	s.keepUntouched()
	s.findReturns()
	rewritten := s.rewritten()
	if rewritten && !s.realign() {
		return savedUnaligned(p, by, history)
	}
	s.creditEdits()
	l := s.last.Lineage
	l.Segments = s.origins
	l.Notes = append(s.openNotes(), s.undone()...)
	return seal(s.last.Master, p, l)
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

func (s *save) findStart() {
	texts := s.page.texts()
	best := max(0.5, overlap(cut(s.last.Page).texts(), texts))
	for _, c := range s.earlier {
		if c.Master == nil || c.Lineage.Unaligned {
			continue
		}
		if share := overlap(cut(c.Page).texts(), texts); share > best {
			if c = c.editable(); !c.Lineage.Unaligned {
				best, s.start = share, &c
			}
		}
	}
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

// findReturns gives text that an earlier revision had its origin from then.
// Source text counts only if the person began from a revision that had it:
// otherwise they typed it because they want it.
func (s *save) findReturns() {
	texts := spellings(s.page.Page)
	revisions := s.earlier
	if s.start != nil {
		revisions = append(slices.Clip(revisions), *s.start)
	}
	for k, c := range revisions {
		wanted := map[string]bool{}
		for i, text := range texts {
			wanted[text] = wanted[text] || s.unknown(i)
		}
		old := spellings(c.Page)
		if !slices.ContainsFunc(old, func(text string) bool { return wanted[text] }) {
			continue
		}
		if c = c.editable(); c.Lineage.Unaligned {
			continue
		}
		origins := carry(c, s.last.Master)
		for i, j := range compare(cut(c.Page), s.page).from {
			if j == none || !s.unknown(i) || old[j] != texts[i] || c.Lineage.Segments[j].Wording == Pending && k < len(s.earlier) {
				continue
			}
			s.assign(i, s.displacing(origins[j]))
		}
	}
}

// displacing keeps the up-to-date wording that outdated wording replaces, so
// that a reviewer can have it back.
func (s *save) displacing(o Origin) Origin {
	if o.From == Local || o.Outdated == nil {
		return o
	}
	if i := slices.IndexFunc(s.last.Lineage.Segments, func(l Origin) bool { return l.From == o.From }); i >= 0 {
		if last := s.last.Lineage.Segments[i]; !last.isSource() && last.behind() == nil {
			o.Previous = s.last.version(i)
		}
	}
	return o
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
			if o = o.edited(s.by); s.unknown(i) {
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

// creditEdits makes the rest the person's. An edit of wording that was already
// out of date when they began is still out of date.
func (s *save) creditEdits() {
	var began []int
	var then []Origin
	if s.start != nil {
		began, then = compare(cut(s.start.Page), s.page).from, carry(*s.start, s.last.Master)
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

// editedStale returns the old source if text is an edit of a segment's previous
// wording, and not of the translation that has replaced it.
func (s *save) editedStale(old int, text page.Text) *Excerpt {
	o := s.last.Lineage.Segments[old]
	if o.Previous == nil || o.isSource() || o.Wording == Person || o.Previous.Source.is(s.last.Master.Segments[o.From].Text) {
		return nil
	}
	if r := resemblance(o.Previous.Text.text(s.last.Page), text); r >= editedAndMoved && r > resemblance(s.last.Page.Segments[old].Text, text) {
		return &o.Previous.Source
	}
	return nil
}

// openNotes drops the notes whose subject the person has changed or brought in.
func (s *save) openNotes() []Note {
	has := s.page.texts()
	for j := range s.last.Master.Segments {
		if s.taken[j] {
			has = append(has, s.last.Master.Raw(j))
		}
	}
	had := cut(s.last.Page).texts()
	return slices.DeleteFunc(s.last.Lineage.Notes, func(n Note) bool {
		return n.Cause != BothMoved && slices.Contains(has, n.Now) || slices.Contains(had, n.Own) && !slices.Contains(has, n.Own)
	})
}

// undone notes what the master has changed since the revision that the person
// began from, and the save takes back: new segments, and all that is not prose.
func (s *save) undone() []Note {
	master := s.last.Master
	if s.start == nil || bytes.Equal(s.start.Master.Source, master.Source) {
		return nil
	}
	var notes []Note
	then, now := cut(s.start.Master), cut(master)
	segments := compare(then, now)
	held := holders(s.last.Lineage.Segments, len(master.Segments))
	for j, old := range segments.from {
		if old == none && held[j] != none && !s.taken[j] {
			notes = append(notes, Note{Cause: Undone, Now: master.Raw(j)})
		}
	}
	pieces, had, has := pairPieces(then, now, segments.to), cut(s.last.Page).texts(), s.page.texts()
	for j, i := range pieces.from {
		n := Note{Cause: Undone, Now: now.pieces[j].shown()}
		if i != none {
			n.Was = then.pieces[i].shown()
		}
		if now.pieces[j].count() == 0 && n.Was != n.Now && slices.Contains(had, n.Now) && !slices.Contains(has, n.Now) {
			notes = append(notes, n)
		}
	}
	for _, i := range unpaired(pieces.to, 0, len(pieces.to)) {
		if was := then.pieces[i].shown(); then.pieces[i].count() == 0 && slices.Contains(has, was) && !slices.Contains(had, was) {
			notes = append(notes, Note{Cause: Undone, Was: was, Own: was})
		}
	}
	return notes
}
