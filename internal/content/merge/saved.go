package merge

import (
	"bytes"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

// Saved returns the copy after a person saved p over history[0]. history is the
// page's revisions, newest first, and the result has history[0]'s master.
func Saved(p *page.Page, by string, history []Copy) Copy {
	if len(history) == 0 || history[0].Master == nil {
		return savedUnaligned(p, by, history)
	}
	p = p.CutLike(history[0].Master)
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
	rewritten := !areNodes(p) && s.rewritten()
	if rewritten && !s.realign() {
		return savedUnaligned(p, by, history)
	}
	s.attributeEdits()
	s.creditFilledForms()
	l := s.last.Lineage
	l.Segments = s.origins
	l.Notes = append(s.openNotes(), s.listUndone()...)
	return bindNodes(newCopy(s.last.Master, p, followMarks(s.last.Page, p, l)))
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

// assign gives segment i an origin, unless another segment has its source. Plural forms may share one.
func (s *save) assign(i int, o Origin) bool {
	if o.From != Local && s.taken[o.From] && !o.Loose && s.last.Master.PluralOf(o.From) == nil {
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
	aligned := Align(s.last.Master, s.page.Page, Target{Language: s.last.Lineage.Language})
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
			o = s.last.Lineage.Segments[old].reworded(s.by, s.last.Page.Segments[old].Text, text)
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

// findStart sets s.start to the earlier revision that the page is most like, if that is not the last.
func (s *save) findStart() {
	texts := s.page.texts()
	best := max(0.5, overlap(cutIntoPieces(s.last.Page).texts(), texts))
	for _, c := range s.earlier {
		if c.Master == nil || c.Lineage.Unaligned {
			continue
		}
		if share := overlap(cutIntoPieces(c.Page).texts(), texts); share > best {
			c = c.editable()
			if !c.Lineage.Unaligned && (s.last.Lineage.Unaligned || s.showsOlderState(c)) {
				best, s.start = share, &c
			}
		}
	}
}

// showsOlderState reports whether the page has something of c that the last revision has not, or
// lacks something that has come since. An edit of what is new also makes it more like c.
func (s *save) showsOlderState(c Copy) bool {
	last := cutIntoPieces(s.last.Page)
	then, now := cutIntoPieces(c.Page).textSet(), last.textSet()
	if slices.ContainsFunc(s.page.texts(), func(text string) bool { return then[text] && !now[text] }) {
		return true
	}
	for i, saved := range pairPieces(last, s.page, compare(last, s.page).to).to {
		if saved == none && !then[last.pieces[i].displayText()] {
			return true
		}
	}
	return false
}

// matchEarlierRevisions gives text that is also in an earlier revision the origin that it had there.
// Source text counts only if the person began from a revision that had it:
// otherwise they typed it because they want it.
func (s *save) matchEarlierRevisions() {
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
		c = c.editable()
		if c.Lineage.Unaligned {
			continue
		}
		origins := originsFor(c, s.last.Master)
		for i, j := range compare(cutIntoPieces(c.Page), s.page).from {
			if j == none || !s.unknown(i) || old[j] != texts[i] || c.Lineage.Segments[j].Wording == Pending && k < len(s.earlier) {
				continue
			}
			s.assign(i, s.withReplacedWording(origins[j]))
		}
	}
}

// withReplacedWording keeps the up-to-date wording that outdated wording replaces, so
// that a reviewer can have it back.
func (s *save) withReplacedWording(o Origin) Origin {
	if o.From == Local || o.Outdated == nil {
		return o
	}
	if i := slices.IndexFunc(s.last.Lineage.Segments, func(l Origin) bool { return l.From == o.From }); i >= 0 {
		if last := s.last.Lineage.Segments[i]; !last.isSource() && last.olderSource() == nil {
			o.Previous = s.last.version(i)
		}
	}
	return o
}

// editedStale returns the old source if text is an edit of a segment's previous
// wording, and not of the translation that has replaced it.
func (s *save) editedStale(old int, text page.Text) *Excerpt {
	o := s.last.Lineage.Segments[old]
	if o.Previous == nil || o.isSource() || o.has(Pending) || o.Wording == Person && o.Shares == nil || o.Previous.Source.is(s.last.Master.Segments[o.From].Text) {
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
	had := cutIntoPieces(s.last.Page).texts()
	return slices.DeleteFunc(s.last.Lineage.Notes, func(n Note) bool {
		return n.Cause != BothMoved && slices.Contains(has, n.Now) || slices.Contains(had, n.Own) && !slices.Contains(has, n.Own)
	})
}

// listUndone notes what the master has changed since the revision that the person
// began from, and the save takes back: new segments, and all that is not prose.
func (s *save) listUndone() []Note {
	master := s.last.Master
	if s.start == nil || bytes.Equal(s.start.Master.Source, master.Source) {
		return nil
	}
	var notes []Note
	then, now := cutIntoPieces(s.start.Master), cutIntoPieces(master)
	segments := compare(then, now)
	held := holders(s.last.Lineage.Segments, len(master.Segments))
	for j, old := range segments.from {
		if old == none && held[j] != none && !s.taken[j] {
			notes = append(notes, Note{Cause: Undone, Now: master.Raw(j)})
		}
	}
	pieces, had, has := pairPieces(then, now, segments.to), cutIntoPieces(s.last.Page).texts(), s.page.texts()
	for j, i := range pieces.from {
		n := Note{Cause: Undone, Now: now.pieces[j].displayText()}
		if i != none {
			n.Was = then.pieces[i].displayText()
		}
		if now.pieces[j].count() == 0 && n.Was != n.Now && slices.Contains(had, n.Now) && !slices.Contains(has, n.Now) {
			notes = append(notes, n)
		}
	}
	for _, i := range unpaired(pieces.to, 0, len(pieces.to)) {
		if was := then.pieces[i].displayText(); then.pieces[i].count() == 0 && slices.Contains(has, was) && !slices.Contains(had, was) {
			notes = append(notes, Note{Cause: Undone, Was: was, Own: was})
		}
	}
	return notes
}
