package merge

import (
	"errors"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

// Retype replaces a segment with what a person typed, in the notation of
// page.Raw, and settles its flags.
func Retype(c Copy, segment int, typed, by string) (Copy, error) {
	c = c.editable()
	p, err := c.Page.Retype(segment, typed)
	if err != nil {
		return c, err
	}
	if o := &c.Lineage.Segments[segment]; p != c.Page || o.flagged() || o.Wording == Pending || c.isFuzzy(segment) {
		*o = o.reworded(by, c.Page.Segments[segment].Text, p.Segments[segment].Text)
	}
	return c.withPage(p.Confirm(segment)), nil
}

func (o Origin) edited(by string) Origin {
	return Origin{From: o.From, Wording: Person, By: by, Swaps: o.Swaps, Corrects: o.Corrects, Loose: o.Loose, Previous: o.Previous}
}

// Keep settles a segment's flags in favour of its wording as it stands; source
// text that is kept becomes the person's. For WholePage it settles the flags
// that belong to no segment.
func Keep(c Copy, segment int, by string) (Copy, error) {
	c = c.editable()
	l := &c.Lineage
	if segment == WholePage {
		if !l.Outdated && len(l.Notes) == 0 {
			return c, errors.New("the page as a whole has nothing to settle")
		}
		l.Outdated, l.Since, l.Notes = false, "", nil
		return c, nil
	}
	if err := c.checkSegment(segment); err != nil {
		return c, err
	}
	switch o := &l.Segments[segment]; {
	case o.Wording == Pending || o.has(Pending) && !o.flagged():
		*o = o.edited(by)
	case o.flagged() || c.isFuzzy(segment):
		*o = o.settled()
		o.KeptBy = by
	default:
		return c, errors.New("this text has nothing to settle")
	}
	return c.withPage(c.Page.Confirm(segment)), nil
}

// TakeProposal settles a conflict in favour of the master: the segment takes the
// proposal, or goes if its source has gone. What it said becomes its previous wording.
func TakeProposal(c Copy, segment int, by string) (Copy, error) {
	c = c.editable()
	if err := c.checkSegment(segment); err != nil {
		return c, err
	}
	o := c.Lineage.Segments[segment]
	var proposal *Version
	switch {
	case o.From == Local && o.olderSource() != nil:
		return c.without(segment)
	case o.Conflict == nil:
		return c, errors.New("this text is not in conflict, so it has no proposal")
	case o.Conflict.Proposal != nil:
		proposal = o.Conflict.Proposal
	case untranslated(c.Master, o.From).Wording == Copied:
		proposal = &Version{Text: excerpt(c.Master, o.From), Wording: Copied}
	default:
		return c, errors.New("the new source has not been translated; keep this text, or edit it")
	}
	p, err := retype(c.Page, segment, proposal.Text.Raw)
	if err != nil {
		return c, err
	}
	taken := proposal.origin(o.From)
	taken.KeptBy, taken.Loose, taken.Previous = by, o.Loose, c.version(segment)
	c.Lineage.Segments[segment] = taken
	return c.withPage(p.Confirm(segment)), nil
}

// TakePrevious gives a segment back the wording that it had before its source
// changed, with the source's links as they are now.
func TakePrevious(c Copy, segment int, by string) (Copy, error) {
	c = c.editable()
	if err := c.checkSegment(segment); err != nil {
		return c, err
	}
	o := c.Lineage.Segments[segment]
	if o.Previous == nil {
		return c, errors.New("this text has no previous wording")
	}
	p, err := retype(c.Page, segment, o.Previous.Text.Raw)
	if err != nil {
		return c, err
	}
	was := o.Previous.Source.text(c.Master)
	// Recode needs two texts that differ only in their codes, so the old words get the new codes.
	if now, err := c.Master.Segments[o.From].Text.Fill(was.XML()); err == nil && oneCodeApart(was, now) {
		text, _ := p.Segments[segment].Text.Recode(was, now) // a code that the wording has changed stays
		if recoded, err := rewrite(p, segment, text); err == nil {
			p = recoded
		}
	}
	c.Lineage.Segments[segment] = Origin{From: o.From, Wording: o.Previous.Wording, By: o.Previous.By, Shares: o.Previous.Shares, Swaps: o.Previous.Swaps, KeptBy: by, Loose: o.Loose}
	return c.withPage(p.Confirm(segment)), nil
}

// oneCodeApart reports whether a single code changed. With more, they may only
// have changed places.
func oneCodeApart(a, b page.Text) bool {
	changed, others := 0, b.Codes()
	for i, c := range a.Codes() {
		if c != others[i] {
			changed++
		}
	}
	return changed == 1
}

// without removes the piece that a segment is in, unless that would also remove
// wording that must stay.
func (c Copy) without(segment int) (Copy, error) {
	if areNodes(c.Master, c.Page) {
		return c.withoutText(segment)
	}
	refusal := errors.New("this text cannot be removed on its own; edit the whole page")
	m := &merger{old: c, master: c.Master, ours: cutIntoPieces(c.Page), theirs: &layout{}}
	m.theirsToOurs = newPairing(0, len(m.ours.pieces))
	gone := m.ours.pieceOf[segment]
	for i, o := range c.Lineage.Segments {
		goes := m.ours.pieceOf[i] == gone
		if goes && (o.From != Local || o.olderSource() == nil) {
			return c, refusal
		}
		m.outcomes = append(m.outcomes, wording{origin: o, of: m.ours, segment: i, dropped: goes})
	}
	var drafts []draft
	for o := range m.ours.pieces {
		drafts = append(drafts, m.draftOurs(o))
	}
	m.lineage = c.Lineage
	p, origins, err := m.write(slices.Delete(drafts, gone, gone+1), c.Page.Name)
	if err != nil {
		return c, refusal
	}
	m.lineage.Segments = origins
	return newCopy(c.Master, p, m.lineage), nil
}
