package merge

import (
	"bytes"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

// Inherit gives the segments that wait for translation the wording of their source, which is
// the approved text of the region parent. For a person's own wording that becomes the proposal.
func Inherit(c Copy, t Target, parent string) Copy {
	c = c.editable()
	if !slices.ContainsFunc(c.Lineage.Segments, c.needsTranslation) {
		return c
	}
	sources := t.sources(c.Master)
	for i, o := range c.Lineage.Segments {
		if o.Wording == Pending && len(c.standingSwaps(i)) == 0 && spelling(c.Page.Segments[i].Text) == spelling(sources.Segments[o.From].Text) { // so it keeps its very bytes
			c.Lineage.Segments[i] = Origin{From: o.From, Wording: Inherited, By: parent, Previous: o.Previous}
		}
	}
	answers := map[string]Answer{}
	for _, source := range Sources(c) {
		answers[source] = Answer{XML: source, Wording: Inherited, By: parent}
	}
	next, _ := Translate(c, t, answers)
	return next
}

// InheritPairs is Inherit for a catalogue, which holds its master's text and so stays a copy of the
// master. It takes the wording that approved, the parent's copy, has for each source.
func InheritPairs(c Copy, t Target, approved Copy, parent string) Copy {
	answers := map[string]Answer{}
	for _, p := range approved.editable().pairs(Memory, Machine, Agency, Person, Adopted, Inherited, Pseudo) {
		answers[p.Source] = Answer{XML: p.Target, Wording: Inherited, By: parent}
	}
	c = c.editable()
	before := slices.Clone(c.Lineage.Segments)
	for i, o := range before {
		if o.Wording == Inherited && o.From != Local {
			c.Lineage.Segments[i].Wording = Pending
		}
	}
	next, _ := Translate(c, t, answers)
	for i, o := range before {
		if o.Wording == Inherited && next.Lineage.Segments[i].Wording == Pending {
			next.Lineage.Segments[i] = o
		}
	}
	return next
}

// PendingMachine returns the copy with all that a translator or the memory worded waiting for translation again.
func PendingMachine(c Copy) Copy {
	c = c.editable()
	for i, o := range c.Lineage.Segments {
		if o.isMachines() && o.From != Local && o.KeptBy == "" && !o.flagged() && !o.Loose {
			c.Lineage.Segments[i].Wording = Pending
		}
	}
	return c
}

// Lift makes a copy of parent's page a copy of the master that parent follows. Its bytes stay,
// and what it has inherited counts as worded by whoever did so in the parent.
func Lift(c, parent Copy, t Target) Copy {
	c, parent = c.editable(), parent.editable()
	if c.Lineage.Unaligned || parent.Lineage.Unaligned || len(c.Master.Segments) != len(parent.Page.Segments) {
		return Realign(c, parent.Master, t)
	}
	return c.withSources(parent.Master, func(o *Origin) int {
		theirs := parent.Lineage.Segments[o.From]
		o.Loose = o.Loose || theirs.Loose
		if o.Wording == Inherited && !theirs.isSource() {
			o.Wording, o.By = theirs.Wording, theirs.By
		}
		return theirs.From
	})
}

// Lower makes a copy one of source. Its bytes stay, but for the master's untranslated text that source lacks.
// lifted is source as a copy of the master; it must have the same master as c, or the two are aligned anew.
func Lower(c Copy, source *page.Page, lifted Copy, t Target) Copy {
	c, lifted = c.editable(), lifted.editable()
	if c.Lineage.Unaligned || lifted.Lineage.Unaligned || !bytes.Equal(c.Master.Source, lifted.Master.Source) ||
		len(c.Master.Segments) != len(lifted.Master.Segments) || len(source.Segments) != len(lifted.Page.Segments) {
		return Realign(c, source, t)
	}
	held := holders(lifted.Lineage.Segments, len(c.Master.Segments))
	next := c.withSources(source, func(o *Origin) int {
		j := held[o.From]
		if j == none {
			return Local
		}
		o.Loose = o.Loose || lifted.Lineage.Segments[j].Loose && o.Wording != Pending
		return j
	})
	// What both added to the master, as from an ancestor that they share, is one text.
	held = holders(next.Lineage.Segments, len(source.Segments))
	for i, o := range next.Lineage.Segments {
		for j := 0; o.From == Local && !o.flagged() && j < len(held); j++ {
			if held[j] == none && source.Segments[j].Text.XML() == c.Page.Segments[i].Text.XML() {
				held[j], o.From, next.Lineage.Segments[i].From = i, j, j
			}
		}
	}
	for i, was := range slices.Backward(c.Lineage.Segments) {
		if i >= len(next.Lineage.Segments) || !was.isUnworded() || next.Lineage.Segments[i].From != Local {
			continue
		}
		if shorter, err := next.without(i); err == nil { // else it stays, flagged
			next = shorter
		}
	}
	return next
}

// isUnworded reports whether a segment is only its source's text, and nobody's earlier wording is kept with it.
func (o Origin) isUnworded() bool {
	if o.Previous != nil {
		return o.Wording == Pending && o.Previous.IsOnlyTranslated()
	}
	return o.Wording == Pending && o.From != Local
}

// withSources returns the copy as one of another master. sourceOf gives the new source of each segment that has one.
func (c Copy) withSources(master *page.Page, sourceOf func(*Origin) int) Copy {
	l := c.Lineage
	l.Segments, l.Removed, l.Since = slices.Clone(l.Segments), nil, ""
	for i := range l.Segments {
		o := &l.Segments[i]
		if o.From == Local {
			continue
		}
		o.From = sourceOf(o)
		if o.From == Local && o.Wording == Pending { // nothing would translate it now
			o.Outdated = c.writtenFor(i)
		}
		*o = o.detachedIfLocal()
	}
	return bindNodes(newCopy(master, c.Page, l))
}

// Realign makes a copy one of another master, where no lineage leads from the one to the other.
// Its bytes stay, as does what people have worded or must still look at. master may be nil.
func Realign(c Copy, master *page.Page, t Target) Copy {
	c = c.editable()
	next := Align(master, c.Page, t).editable()
	if master != nil && next.Lineage.Unaligned {
		next = alignByWords(master, next.Page)
	}
	isPending := func(o Origin) bool { return o.Wording == Pending || o.flagged() }
	next.Lineage.Outdated = master != nil && (c.Lineage.Outdated || slices.ContainsFunc(c.Lineage.Segments, isPending))
	next.Lineage.Notes = c.Lineage.Notes
	if len(next.Lineage.Segments) != len(c.Lineage.Segments) {
		return Unaligned(master, c.Page)
	}
	for i, o := range c.Lineage.Segments {
		if o.Wording == Person {
			next.Lineage.Segments[i].Wording, next.Lineage.Segments[i].By = Person, o.By
		}
	}
	return next
}

// alignByWords pairs two pages as versions of one text. Unless half of p is word for word the master's, it is unaligned.
func alignByWords(master, p *page.Page) Copy {
	sources := compare(cutIntoPieces(master), cutIntoPieces(p)).from
	origins, same := make([]Origin, len(sources)), 0
	for i, j := range sources {
		origins[i] = Origin{From: Local, Wording: Adopted}
		if j == none {
			continue
		}
		origins[i].From, origins[i].Loose = j, master.Segments[j].Text.XML() != p.Segments[i].Text.XML()
		if !origins[i].Loose {
			same++
		}
	}
	if 2*same < len(origins) {
		return Unaligned(master, p)
	}
	return newCopy(master, p, Lineage{Segments: origins})
}

// OwnWhereDifferent is for a copy in its source's language, where the words themselves show what is paired.
// Adopted wording that is not its source's is somebody's edit, and no translation, so it is protected.
func OwnWhereDifferent(c Copy) Copy {
	c = c.editable()
	isSame := func(i int, o Origin) bool {
		return o.From != Local && c.Page.Segments[i].Text.XML() == c.Master.Segments[o.From].Text.XML()
	}
	hasTwin := map[int]bool{} // by source
	for i, o := range c.Lineage.Segments {
		hasTwin[o.From] = hasTwin[o.From] || isSame(i, o)
	}
	for i, o := range c.Lineage.Segments {
		switch {
		case o.Wording == Person && !o.flagged() && c.repeatsNodeSource(i):
			o = Origin{From: o.From, Wording: Adopted}
		case isSame(i, o):
			o.Loose = false
		case o.Wording == Adopted && hasTwin[o.From]: // it was taken for the second part of one translation
			o = Origin{From: Local, Wording: Person}
		case o.Wording == Adopted && o.From != Local:
			o.Wording = Person
		}
		c.Lineage.Segments[i] = o
	}
	return c
}
