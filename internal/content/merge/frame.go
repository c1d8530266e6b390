package merge

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/page"
)

// A draft is a piece of the merged page.
type draft struct {
	ours, theirs int // the pieces that it stands for, or none
	frame        []string
	in           *layout // where the frame is from
	piece        *piece
	wordings     []wording
}

// draftOurs drafts a piece of the copy in its own frame.
func (m *merger) draftOurs(o int) draft {
	p := &m.ours.pieces[o]
	return draft{o, m.theirsToOurs.from[o], p.frame, m.ours, p, slices.Clone(m.outcomes[p.first : p.first+p.count()])}
}

// draftTheirs drafts a piece in the master's frame.
func (m *merger) draftTheirs(t int) draft {
	p := &m.theirs.pieces[t]
	d := draft{m.theirsToOurs.to[t], t, p.frame, m.theirs, p, nil}
	for k := range p.count() {
		d.wordings = append(d.wordings, m.wordingFor(p.first+k))
	}
	return d
}

// reconcile drafts a piece of the copy, or reports that it goes.
func (m *merger) reconcile(o int) (d draft, stays bool) {
	b, t := m.baseToOurs.from[o], m.theirsToOurs.from[o]
	if b == none {
		return m.draftOurs(o), true
	}
	base, ours := &m.base.pieces[b], &m.ours.pieces[o]
	if t == none {
		return m.draftOurs(o), m.staysAfterRemoval(base, ours)
	}
	theirs := &m.theirs.pieces[t]
	theirSlots := sameSlots(base, theirs, func(b, t int) bool { return m.segments.to[b] == t })
	ourSlots := sameSlots(base, ours, func(b, o int) bool { return m.old.Lineage.Segments[o].From == b })
	// A frame with other slots has no room for wording that must stay.
	room := theirSlots || !m.hasLocalWording(ours)
	switch {
	case theirSlots && slices.Equal(base.frame, theirs.frame):
	case ourSlots && room && slices.Equal(base.frame, ours.frame):
		return m.draftTheirs(t), true
	case theirSlots && base.shape() == theirs.shape():
	case ourSlots && room && base.shape() == ours.shape():
		return m.draftTheirs(t), true
	case theirSlots && ours.shape() == theirs.shape():
	case ours.kind == page.Prop && ours.shape() == theirs.shape() && sameSlots(theirs, ours, func(t, o int) bool { return m.oursBySource[t] == o }):
	default:
		if frame, ok := m.mergeTag(base, theirs, ours); ok && ourSlots && room {
			d = m.draftTheirs(t)
			d.frame = frame
			return d, true
		}
		d = m.draftOurs(o)
		if frame, ok := mergeFrames(base, theirs, ours); ok && theirSlots && ourSlots {
			d.frame = frame
		} else {
			m.noteConflict(base, theirs, ours)
		}
		return d, true
	}
	return m.draftOurs(o), true
}

func sameSlots(a, b *piece, same func(i, j int) bool) bool {
	for k := range min(a.count(), b.count()) {
		if !same(a.first+k, b.first+k) {
			return false
		}
	}
	return a.count() == b.count()
}

// mergeFrames merges changes to different parts of a frame, such as a heading's
// level and its id.
func mergeFrames(base, theirs, ours *piece) ([]string, bool) {
	if base.count() == 0 || base.count() != theirs.count() || base.count() != ours.count() || base.kind != theirs.kind {
		return nil, false
	}
	frame := slices.Clone(ours.frame)
	for k := range frame {
		switch b, t, o := base.frame[k], theirs.frame[k], ours.frame[k]; {
		case b == t || o == t:
		case b == o:
			frame[k] = t
		default:
			return nil, false
		}
	}
	return frame, true
}

// mergeTag returns the frame of a tag whose props the master has added to, removed or reordered, as in
// a list of cards. The copy's own changes between two props stay, if the master has left that place alone.
func (m *merger) mergeTag(base, theirs, ours *piece) ([]string, bool) {
	if base.kind != page.Prop || theirs.kind != page.Prop || base.count() != ours.count() {
		return nil, false
	}
	// was has the base's number for each of the master's props, between those for the tag's two ends.
	was := []int{0}
	for _, b := range m.segments.from[theirs.first:][:theirs.count()] {
		if b < base.first || b >= base.first+base.count() {
			was = append(was, none)
		} else {
			was = append(was, b-base.first+1)
		}
	}
	was = append(was, base.count()+1)
	frame, kept := slices.Clone(theirs.frame), make([]bool, len(base.frame))
	for k, text := range theirs.frame {
		if b := was[k]; b != none && was[k+1] == b+1 && (squeeze(text) == squeeze(base.frame[b]) || squeeze(text) == squeeze(ours.frame[b])) {
			frame[k], kept[b] = ours.frame[b], true
		}
	}
	for b, text := range base.frame {
		if !kept[b] && squeeze(text) != squeeze(ours.frame[b]) {
			return nil, false
		}
	}
	return frame, true
}

// splitsOwnBlock reports whether a block that the copy has its own version of is read as several
// pieces in the master now. They would be added beside it, and say everything twice.
func (m *merger) splitsOwnBlock() bool {
	for b, o := range m.baseToOurs.to {
		block := &m.base.pieces[b]
		if o == none || block.kind != page.Verbatim || block.shape() == m.ours.pieces[o].shape() {
			continue
		}
		for t, p := range m.theirs.pieces {
			if m.baseToTheirs.from[t] == none && m.theirsToOurs.to[t] == none && p.kind == page.Prop && strings.Contains(block.text, p.text) {
				return true
			}
		}
	}
	return false
}

// staysAfterRemoval reports whether a piece stays though the master has removed it.
func (m *merger) staysAfterRemoval(base, ours *piece) bool {
	if ours.count() == 0 {
		if base.shape() != ours.shape() {
			m.noteConflict(base, nil, ours)
			return true
		}
		return strings.HasPrefix(ours.name, "[") && m.refersTo(ours.name) || ours.isBracket() && m.holdsLocalValue(ours.path)
	}
	if base.count() == 0 { // a tag that a person has given a prop
		m.noteConflict(base, nil, ours)
	}
	return m.hasLocalWording(ours) || frameWords(base) != frameWords(ours)
}

// hasLocalWording reports whether a piece of the copy has wording that has no source and must stay.
func (m *merger) hasLocalWording(ours *piece) bool {
	return slices.ContainsFunc(m.outcomes[ours.first:ours.first+ours.count()], func(w wording) bool { return !w.dropped && w.origin.From == Local })
}

// frameWords returns what a frame says besides markup: an id, a cell of code.
func frameWords(p *piece) string {
	return strings.Map(func(c rune) rune {
		if unicode.In(c, unicode.Letter, unicode.Number, unicode.So) {
			return unicode.ToLower(c)
		}
		return -1
	}, listMarker().ReplaceAllString(strings.Join(p.frame, ""), ""))
}

// refersTo reports whether wording that stays uses a link definition.
func (m *merger) refersTo(label string) bool {
	return slices.ContainsFunc(m.outcomes, func(w wording) bool {
		if w.dropped || w.of != m.ours {
			return false
		}
		text := m.ours.Segments[w.segment].Text
		if w.recoded != nil {
			text = *w.recoded
		}
		return strings.Contains(strings.ToLower(spelling(text)), "]"+label)
	})
}

// noteConflict notes a change of the master to a piece that the copy has changed or
// removed. A nil piece is one that is not there.
func (m *merger) noteConflict(base, theirs, ours *piece) {
	n := Note{Cause: BothChanged}
	if base != nil {
		n.Name, n.Was = base.name, base.displayText()
	}
	if theirs != nil {
		n.Name, n.Now = theirs.name, theirs.displayText()
	}
	if ours != nil {
		n.Own = ours.displayText()
	}
	m.lineage.addNote(n)
}
