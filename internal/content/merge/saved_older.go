package merge

import (
	"bytes"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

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
			if !c.Lineage.Unaligned {
				best, s.start = share, &c
			}
		}
	}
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
