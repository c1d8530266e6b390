package merge

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A Commit is a person's edit of a version of a page that need not be its newest.
type Commit struct {
	By         string
	Base, Page *page.Page // what they edited, and what they made of it. Base is nil if they began afresh.
	Master     *page.Page // as the committer had it, if that is known
	// MasterBefore is set if the same commit made the master what it is now, to what that was until then.
	MasterBefore *page.Page
}

// Translation returns a page that a person has written as a copy of master, which may be nil.
func Translation(master, p *page.Page, by string, t Target) Copy {
	c := Align(master, p, t)
	for i, o := range c.Lineage.Segments {
		if !c.repeatsNodeSource(i) {
			c.Lineage.Segments[i] = o.edited(by)
		}
	}
	return c
}

// Committed merges a commit into a copy, segment by segment. Where both have changed
// the same text, the page has the committer's, in conflict with the copy's.
// met says that the commit deals with something that has changed in the copy since its base.
func Committed(c Copy, commit Commit) (next Copy, met bool) {
	x := &crossing{Commit: commit, ours: c.editable()}
	if commit.Base == nil {
		return x.overwrite(), true
	}
	merged, err := x.mergePages()
	if err != nil {
		return x.overwrite(), true
	}
	l := x.ours.Lineage
	l.Segments = make([]Origin, len(merged.Page.Segments))
	saved := &save{page: cutIntoPieces(merged.Page), last: x.ours, taken: map[int]bool{}}
	for i := range l.Segments {
		l.Segments[i] = x.originOf(merged, i)
		saved.taken[l.Segments[i].From] = true
	}
	if c.Master != nil {
		l.Notes = saved.openNotes()
	}
	for _, n := range merged.Lineage.Notes {
		if n.Own == "" || !x.isSettled(n) {
			x.note(n)
		}
	}
	l.Notes = append(l.Notes, x.notes...)
	next = bindNodes(newCopy(c.Master, merged.Page, followMarks(c.Page, merged.Page, l)))
	return next, x.met || bytes.Equal(next.Page.Source, commit.Page.Source) && len(Flags(next)) == 0
}

// A crossing is a commit, and the copy that has gone its own way since the commit's base.
type crossing struct {
	Commit
	ours  Copy
	notes []Note
	met   bool
}

// mergePages takes the committed page for a copy of its base, and rolls out to it
// what has changed here. So in the result, each origin is a segment of ours.
func (x *crossing) mergePages() (Copy, error) {
	origins := make([]Origin, len(x.Page.Segments))
	for i, b := range compare(cutIntoPieces(x.Base), cutIntoPieces(x.Page)).from {
		switch {
		case b == none: // like adopted text, it may translate what the master has added
			origins[i] = Origin{From: Local, Wording: Adopted}
		case spelling(x.Base.Segments[b].Text) == spelling(x.Page.Segments[i].Text):
			origins[i] = Origin{From: b, Wording: Machine}
		default:
			origins[i] = Origin{From: b, Wording: Person}
		}
	}
	run := func() (Copy, error) {
		m := &merger{old: newCopy(x.Base, x.Page, Lineage{Segments: origins}), master: x.ours.Page, inParallel: true}
		return m.run(Target{Name: x.ours.Page.Name})
	}
	merged, err := run()
	// What the region has added has no source, so the committer did not translate it: both additions stay.
	mistaken := map[string]bool{}
	for i, o := range merged.Lineage.Segments {
		if o.Claimed && x.ours.Lineage.Segments[o.From].From == Local {
			mistaken[spelling(merged.Page.Segments[i].Text)] = true
		}
	}
	if err != nil || len(mistaken) == 0 {
		return merged, err
	}
	for i, text := range spellings(x.Page) {
		if mistaken[text] && origins[i].From == Local {
			origins[i].Wording = Person
		}
	}
	return run()
}

// originOf returns the origin of a segment of the merged page, in terms of the master.
func (x *crossing) originOf(merged Copy, i int) Origin {
	how, text := merged.Lineage.Segments[i], merged.Page.Segments[i].Text
	if how.From == Local {
		o := Origin{From: Local}.edited(x.By)
		if how.Conflict != nil {
			x.met, o.Conflict = true, &Conflict{Was: how.Conflict.Was, Crossed: true}
		}
		return o
	}
	ours, clashes := x.ours.Lineage.Segments[how.From], how.flagged()
	x.met = x.met || clashes || how.Wording == Person && ours.flagged()
	added := how.Wording == Adopted // by the committer, where the same was added here
	if how.Wording != Person && !added || spelling(text) == spelling(x.ours.Page.Segments[how.From].Text) {
		return ours
	}
	o, was := ours.edited(x.By), ours.olderSource()
	switch {
	case (clashes || added) && (ours.Wording == Person || ours.From == Local):
		return x.clash(o, how.From, merged.Page.Raw(i))
	case ours.From == Local:
		o.Conflict, o.Outdated = ours.Conflict, ours.Outdated
		return o
	case how.Claimed:
		o.Claimed = !x.cameWithSource(ours.From, nil)
		return o
	case clashes && ours.Previous != nil && ours.Previous.Text.Sum == how.olderSource().Sum:
		was = &ours.Previous.Source
	case clashes:
		return x.clash(o, how.From, "")
	}
	switch {
	case was == nil || x.followsSource(text, ours.From, was):
	case clashes:
		o.Conflict = &Conflict{Was: *was, Proposal: x.proposal(how.From)}
	default:
		o.Conflict, o.Outdated = ours.Conflict, ours.Outdated
	}
	return o
}

// proposal returns the wording of a segment of ours, unless it is yet to be translated.
func (x *crossing) proposal(segment int) *Version {
	if x.ours.Lineage.Segments[segment].Wording == Pending {
		return nil
	}
	return x.ours.version(segment)
}

// clash puts the committer's wording in conflict with that of a segment of ours.
func (x *crossing) clash(o Origin, segment int, committed string) Origin {
	if o.From == Local { // only a segment with a source can have a proposal
		x.note(Note{Now: x.ours.Page.Raw(segment), Own: committed})
		return o
	}
	o.Conflict = &Conflict{Was: *x.ours.writtenFor(segment), Proposal: x.proposal(segment), Crossed: true}
	o.Previous = cmp.Or(o.Conflict.Proposal, o.Previous) // which outlasts the proposal if the source changes
	return o
}

func (x *crossing) note(n Note) {
	n.Cause, n.By = Crossed, x.By
	x.notes, x.met = append(x.notes, n), true
}

// cameWithSource reports whether the commit itself made a segment of the master, from was or, if that is nil, from nothing.
func (x *crossing) cameWithSource(source int, was *Excerpt) bool {
	had := func(e *Excerpt) bool {
		return slices.ContainsFunc(x.MasterBefore.Segments, func(s page.Segment) bool { return e.is(s.Text) })
	}
	return x.MasterBefore != nil && !had(new(excerpt(x.ours.Master, source))) && (was == nil || had(was))
}

// isSettled reports whether the committer's own version of some code or property is of the master's as that is now:
// they added it while their master had it, or changed the two together.
func (x *crossing) isSettled(n Note) bool {
	has := func(p *page.Page, text string) bool {
		return p != nil && slices.Contains(cutIntoPieces(p).texts(), text)
	}
	if n.Was == "" {
		return has(x.Master, n.Now)
	}
	return has(x.ours.Master, n.Now) && has(x.MasterBefore, n.Was) && !has(x.MasterBefore, n.Now)
}

// followsSource reports whether text is known to translate a segment of the master as it is
// now: they were committed together, or it has the source's new numbers, links or code.
func (x *crossing) followsSource(text page.Text, source int, was *Excerpt) bool {
	if x.cameWithSource(source, was) {
		return true
	}
	before, now := was.text(x.ours.Master), x.ours.Master.Segments[source].Text
	if figures := set(sentence.Numbers(now.Plain())); !slices.Equal(set(sentence.Numbers(before.Plain())), figures) {
		return len(figures) > 0 && slices.Equal(set(sentence.Numbers(text.Plain())), figures)
	}
	// One who only mended a link has not seen to the source's new words.
	if before.XML() != now.XML() && slices.ContainsFunc(x.Base.Segments, func(s page.Segment) bool { return s.Text.XML() == text.XML() }) {
		return false
	}
	if x.Master == nil || !slices.Contains(spellings(x.Master), spelling(now)) {
		return false
	}
	changed, mended := listNewCodes(now, []page.Segment{{Text: before}}), listNewCodes(text, x.Base.Segments)
	for _, code := range changed {
		// A translation's link may have its own folder and anchor.
		if !slices.ContainsFunc(mended, func(own []string) bool { return 2*shared(code, own) >= len(code) }) {
			return false
		}
	}
	return len(changed) > 0
}

var nameInCode = lazy.Regexp(`[\pL\pN_-]+`)

// listNewCodes returns the names within each link target or code of a text that some older segments lack.
func listNewCodes(t page.Text, older []page.Segment) (codes [][]string) {
	known := map[string]bool{}
	for _, s := range older {
		for _, c := range s.Text.Codes() {
			known[c.Open+c.Close] = true
		}
	}
	for _, c := range t.Codes() {
		if names := nameInCode().FindAllString(c.Open+c.Close, -1); !known[c.Open+c.Close] && len(names) > 0 {
			codes = append(codes, set(names))
		}
	}
	return codes
}

// overwrite takes the committed page whole. Each of the region's own wordings that it lacks is a conflict.
func (x *crossing) overwrite() Copy {
	next := Saved(x.Page, x.By, []Copy{x.ours})
	known := map[string]bool{}
	for _, p := range []*page.Page{x.Page, cmp.Or(x.Base, x.Page)} {
		for _, text := range spellings(p) {
			known[text] = true
		}
	}
	var held []int
	if x.ours.Master != nil {
		held = holders(next.Lineage.Segments, len(x.ours.Master.Segments))
	}
	for j, text := range spellings(x.ours.Page) {
		switch ours := x.ours.Lineage.Segments[j]; {
		case ours.Wording != Person || known[text]:
		case ours.From != Local && held[ours.From] != none:
			o := &next.Lineage.Segments[held[ours.From]]
			*o = x.clash(*o, j, "")
		default:
			x.note(Note{Now: x.ours.Page.Raw(j)})
		}
	}
	next.Lineage.Notes = append(next.Lineage.Notes, x.notes...)
	return next
}

// describeCrossed explains a conflict between a commit and what had become of a segment here.
func describeCrossed(o Origin) string {
	switch proposal := o.Conflict.Proposal; {
	case o.From == Local:
		return fmt.Sprintf("%s committed a change to this text, which had been removed here meanwhile", o.By)
	case proposal != nil && proposal.Wording == Person:
		return fmt.Sprintf("%s committed this text, while %s had changed it here to %s", o.By, proposal.By, quoted(proposal.Text.Raw))
	}
	return fmt.Sprintf("%s committed this text over an older version, and a change of the master had been rolled out to it meanwhile", o.By)
}

// describeCrossedNote explains such a conflict that belongs to no segment.
func describeCrossedNote(n Note) string {
	change := "an edit or a rollout here has " + Change{n.Was, n.Now}.String()
	if n.Own == "" {
		return fmt.Sprintf("%s, which a commit by %s leaves out", change, n.By)
	}
	return fmt.Sprintf("%s, where %s has committed %s", change, n.By, quoted(n.Own))
}

// areCodesCrossed reports whether two edits of a text have changed the same link or code, each in its own way.
func areCodesCrossed(before, a, b page.Text) bool {
	hasOwn := func(t, x, y page.Text) bool { return len(listNewCodes(t, []page.Segment{{Text: x}, {Text: y}})) > 0 }
	return hasOwn(before, a, b) && hasOwn(a, before, b)
}

func set(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}
