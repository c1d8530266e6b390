package merge

import (
	"bytes"
	"slices"
)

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
