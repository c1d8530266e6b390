package merge

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

// Roll brings a copy up to date with its master by a three-way merge. flagged
// says that the result needs a reviewer even if its bytes are as they were.
//
// An unaligned copy, or one whose merged page would not read as intended, keeps
// its bytes and becomes outdated.
func Roll(c Copy, master *page.Page, t Target) (next Copy, flagged bool, err error) {
	if master == nil || c.Page == nil {
		return c, false, errors.New("roll out: there is no master, or no copy")
	}
	c = c.editable()
	if c.Master != nil && bytes.Equal(c.Master.Source, master.Source) && !Resumes(c, t) {
		return Restore(master, c.Page, c.Lineage), false, nil
	}
	if !c.Lineage.Unaligned {
		next, err = mergeWithForms(c, master, t)
	}
	if c.Lineage.Unaligned || err != nil {
		next = switchMaster(c, master)
	}
	next.Lineage.Resumed = resumedAfter(c, t)
	next = rearrangeSentences(next)
	return next, len(Flags(next)) > 0, nil
}

// IsOvertaken reports whether a master has added prose, or has reworded or removed prose that a copy translates.
// If so, [Roll] would change or flag the copy. It takes far less work, and false proves nothing.
func IsOvertaken(c Copy, master *page.Page) bool {
	current, former, own := wordingsOf(master), wordingsOf(c.Master), wordingsOf(c.Page)
	isProse := func(s page.Segment) bool { return s.Kind != page.Field && s.Kind != page.Prop }
	for i, o := range c.Lineage.Segments {
		if o.From != Local && isProse(c.Page.Segments[i]) && !current.has[former.plain[o.From]] && !current.has[own.plain[i]] {
			return true
		}
	}
	for j, plain := range current.plain {
		if isProse(master.Segments[j]) && master.Nodes() == nil && !former.has[plain] && !own.has[plain] {
			return true
		}
	}
	return false
}

// plainWordings are the words of a page's segments.
type plainWordings struct {
	plain []string // by segment
	has   map[string]bool
}

func wordingsOf(p *page.Page) plainWordings {
	w := plainWordings{make([]string, len(p.Segments)), make(map[string]bool, len(p.Segments))}
	for i, s := range p.Segments {
		w.plain[i] = s.Text.Plain()
		w.has[w.plain[i]] = true
	}
	return w
}

// A merger holds one three-way merge. base and theirs are the old and the new
// master, localised, and ours is the copy.
type merger struct {
	old                Copy
	master             *page.Page
	base, theirs, ours *layout
	// inParallel says that the copy's additions may well be the master's, made at the same time.
	inParallel bool

	segments     pairing // base to theirs
	baseToTheirs pairing // of pieces
	baseToOurs   pairing // of pieces
	theirsToOurs pairing // of pieces

	outcomes     []wording    // by segment of ours
	oursBySource []int        // by segment of theirs: the segment of ours that stands for it
	unwanted     map[int]bool // the segments of theirs whose inheritance the copy has cancelled
	lineage      Lineage
}

func merge(c Copy, master *page.Page, t Target) (Copy, error) {
	return (&merger{old: c, master: master}).run(t)
}

func (m *merger) run(t Target) (Copy, error) {
	c, master := m.old, m.master
	if areNodes(c.Master, master, c.Page) {
		return m.mergeNodes(t)
	}
	bare, pins := liftPins(c)
	c.Page = bare
	m.old, m.ours, m.lineage = c, cutIntoPieces(c.Page), c.Lineage
	m.lineage.Notes, m.lineage.Removed = slices.Clone(c.Lineage.Notes), slices.Clone(c.Lineage.Removed)
	t.Name = cmp.Or(t.Name, c.Page.Name)
	var err error
	if m.base, err = m.localised(c.Master, t); err != nil {
		return c, err
	}
	if m.theirs, err = m.localised(master, t); err != nil {
		return c, err
	}
	m.segments = compare(m.base, m.theirs)
	m.baseToTheirs = pairPieces(m.base, m.theirs, m.segments.to)
	m.baseToOurs = pairPieces(m.base, m.ours, holders(c.Lineage.Segments, len(c.Master.Segments)))
	m.theirsToOurs = newPairing(len(m.theirs.pieces), len(m.ours.pieces))
	for b, o := range m.baseToOurs.to {
		m.theirsToOurs.join(m.baseToTheirs.to[b], o)
	}
	m.decideOutcomes()
	m.matchAdditions()
	if m.splitsOwnBlock() {
		return c, errMisread
	}
	drafts := m.arrange()
	p, origins, err := m.write(drafts, t.Name)
	if err != nil {
		return c, err
	}
	m.lineage.Segments = origins
	m.noteLeftOut()
	return restorePins(newCopy(master, p, m.lineage).clearIfCurrent(), pins, m.formerSegments(drafts))
}

// localised returns a master as this copy would spell it.
func (m *merger) localised(master *page.Page, t Target) (*layout, error) {
	src := bytes.ReplaceAll(bytes.TrimPrefix(master.Source, []byte(bom)), []byte("\r\n"), []byte("\n"))
	p, err := t.localise(master, bytes.ReplaceAll(src, []byte("\n"), []byte(m.ours.LineEnd())))
	if err != nil {
		return nil, err
	}
	return cutIntoPieces(p), nil
}

// holders returns the first segment of the copy that comes from each of the master's.
func holders(origins []Origin, masterSegments int) []int {
	held := slices.Repeat([]int{none}, masterSegments)
	for i, o := range slices.Backward(origins) {
		if o.From != Local {
			held[o.From] = i
		}
	}
	return held
}

// noteLeftOut records the new and changed segments that the result lacks.
func (m *merger) noteLeftOut() {
	held := holders(m.lineage.Segments, len(m.master.Segments))
	for j, s := range m.master.Segments {
		n := Note{Cause: LeftOut, Now: m.master.Raw(j)}
		if b := m.segments.from[j]; b != none {
			if m.old.Master.Segments[b].Text.XML() == s.Text.XML() {
				continue
			}
			n.Was = m.old.Master.Raw(b)
		}
		if held[j] == none && !m.unwanted[j] {
			m.lineage.addNote(n)
		}
	}
	for _, b := range unpaired(m.segments.to, 0, len(m.segments.to)) {
		gone := m.old.Master.Raw(b)
		m.lineage.Notes = slices.DeleteFunc(m.lineage.Notes, func(n Note) bool { return n.Cause == LeftOut && n.Now == gone })
	}
}
