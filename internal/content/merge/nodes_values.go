package merge

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/msm"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// A value is a property as one of the merge's pages has it, or lacks it.
type value struct {
	docview.Property
	exists   bool
	key      propertyKey
	segments []int
}

func (p nodePage) value(node, name string) value {
	v := value{key: propertyKey{node, name}}
	v.Property, v.exists = p.property(v.key)
	v.segments = p.segments[v.key]
	return v
}

func (v value) is(other value) bool { return v.exists == other.exists && v.Equal(other.Value) }

// String returns the value as a note quotes it, which is as FileVault writes it.
func (v value) String() string {
	if !v.exists {
		return ""
	}
	return v.Name + `="` + v.Attribute + `"`
}

// putIn makes it the value of a node's property.
func (v value) putIn(n *docview.Node, name string) {
	if v.exists {
		n.Put(v.Property)
	} else {
		n.Delete(name)
	}
}

func propertyNames(nodes ...*docview.Node) (names []string) {
	for _, n := range nodes {
		if n != nil {
			names = append(names, lists.Map(n.Properties, func(p docview.Property) string { return p.Name })...)
		}
	}
	return lists.Distinct(names)
}

func (m *nodeMerger) mergeProperties(n nodeMatch, how stance) {
	path, existed := m.formerPath[n.Node]
	for _, name := range propertyNames(n.theirs, n.base, n.Node) {
		var base, ours value
		if n.base != nil {
			base = m.before.value(n.basePath, name)
		}
		if existed {
			ours = m.own.value(path, name)
		}
		theirs, how := m.after.value(n.newPath, name), m.stanceOf(n.Node, name, how)
		switch {
		case how == cancelled:
			m.freezeText(n.Node, name)
			m.passOver(theirs.key)
		case name == msm.Mixins:
			m.mergeMixins(n)
		case msm.IsOwn(name) && (!m.inParallel || !ours.is(base)):
		case len(base.segments)+len(theirs.segments)+len(ours.segments) > 0:
			m.mergeText(n.Node, name, [3]value{base, theirs, ours}, how)
		case how == following && theirs.is(base) && !m.showsNewFragment(theirs, ours, base), theirs.is(ours):
		case how == resumed || m.isAsInBase(ours, base):
			theirs.putIn(n.Node, name)
		default:
			m.lineage.addNote(Note{Cause: BothChanged, Name: docview.Join(n.newPath, name), Was: base.String(), Now: theirs.String(), Own: ours.String()})
		}
	}
}

// stanceOf returns that of a property, given its node's.
func (m *nodeMerger) stanceOf(n *docview.Node, name string, how stance) stance {
	path, existed := m.formerPath[n]
	mark := Mark{Node: path, Property: name, Kind: onProperty}
	switch {
	case !existed || m.inParallel:
		return following
	case how == cancelled:
		return cancelled
	case m.lineage.Marked.has(mark):
		return following
	case slices.Contains(msm.CancelledProperties(n), name):
		return cancelled
	case m.lineage.Resumed.has(mark):
		return resumed
	}
	return how
}

// isAsInBase reports whether the copy has the old master's value, whether or not its links were led into the region.
func (m *nodeMerger) isAsInBase(ours, base value) bool {
	return ours.is(base) || base.exists && ours.is(m.unlocalised.value(base.key.node, base.key.name))
}

// showsNewFragment reports whether the copy names its master's fragment only because the region had none until now.
func (m *nodeMerger) showsNewFragment(theirs, ours, base value) bool {
	isNew := m.target.IsNewFragment
	return isNew != nil && !ours.is(base) && m.isAsInBase(ours, base) && slices.ContainsFunc(theirs.Items, isNew)
}

// findOwnSetting returns a property that the copy has set for itself, and that is no text.
func (m *nodeMerger) findOwnSetting(n *docview.Node) (string, bool) {
	path := m.formerPath[n]
	for _, p := range n.Properties {
		ours := m.own.value(path, p.Name)
		if p.Name != msm.Mixins && !msm.IsOwn(p.Name) && ours.segments == nil && !m.isAsInBase(ours, m.before.value(path, p.Name)) {
			return ours.String(), true
		}
	}
	return "", false
}

// mergeMixins follows those that the master adds or removes. A localised master has none of its own.
func (m *nodeMerger) mergeMixins(n nodeMatch) {
	before, now := n.base.Values(msm.Mixins), n.theirs.Values(msm.Mixins)
	for _, name := range slices.Concat(before, now) {
		if has := slices.Contains(now, name); has != slices.Contains(before, name) {
			msm.SetMixin(n.Node, name, has)
		}
	}
}

// passOver notes that the copy does not want the text of one of the master's properties.
func (m *nodeMerger) passOver(key propertyKey) {
	for _, j := range m.after.segments[key] {
		m.unwanted[j] = true
	}
}

// freezeText keeps a property's wording whatever becomes of its source, and flags nothing.
func (m *nodeMerger) freezeText(n *docview.Node, name string) {
	var wordings []wording
	for _, i := range m.ownSegments(n, name) {
		o := m.old.Lineage.Segments[i]
		if from := o.From; from != Local {
			o.From = m.segments.to[from]
			if o.From == none || spelling(m.old.Master.Segments[from].Text) != spelling(m.master.Segments[o.From].Text) || o.flagged() {
				o = o.settled()
				o.Unsure, o.Shares = true, nil
				if o.Wording == Pending { // translating it would bring the new source in
					o.Wording = Copied
				}
			}
		}
		m.outcomes[i] = wording{origin: o.detachedIfLocal(), of: m.ours, segment: i}
		wordings = append(wordings, m.outcomes[i])
	}
	m.wordings[nodeProperty{n, name}] = wordings
}

// mergeText merges a property that is prose in any of the three pages: base, theirs and ours.
func (m *nodeMerger) mergeText(n *docview.Node, name string, values [3]value, how stance) {
	base, theirs, ours := values[0], values[1], values[2]
	switch {
	case how == resumed, ours.is(theirs) && !theirs.is(base):
		m.setText(n, name, theirs, m.after, lists.Map(theirs.segments, m.wordingInPlaceOfOwn))
	case theirs.is(base) && len(theirs.segments) == len(base.segments):
	case m.followsBase(ours, base):
		m.setText(n, name, theirs, m.after, lists.Map(theirs.segments, m.wordingFor))
	case !base.exists && len(ours.segments) == len(theirs.segments):
		for k, i := range ours.segments {
			if o := &m.outcomes[i].origin; o.From == Local {
				o.From, o.Claimed = theirs.segments[k], true
			}
		}
	case base.exists && theirs.exists && ours.exists && !theirs.List && !ours.List && m.mergeRichText(n, values):
	case theirs.segments == nil && ours.exists && !slices.ContainsFunc(ours.segments, func(i int) bool { return m.outcomes[i].origin.flagged() }):
		m.lineage.addNote(Note{Cause: BothChanged, Name: docview.Join(theirs.key.node, name), Was: base.String(), Now: theirs.String(), Own: ours.String()})
	}
}

// followsBase reports whether the copy's value has just the old master's parts, so that it can take the new one's.
func (m *nodeMerger) followsBase(ours, base value) bool {
	isOf := func(i, source int) bool {
		w := m.outcomes[i]
		return m.old.Lineage.Segments[i].From == source && (w.dropped || w.origin.From != Local)
	}
	if !ours.exists || !base.exists {
		return ours.exists == base.exists
	}
	if !slices.EqualFunc(ours.segments, base.segments, isOf) {
		return false
	}
	frames := m.own.frames(ours.key)
	return slices.Equal(frames, m.before.frames(base.key)) || slices.Equal(frames, m.unlocalised.frames(base.key))
}

// wordingInPlaceOfOwn is wordingFor where what the copy has worded for itself gives way, and is kept as the previous wording.
func (m *nodeMerger) wordingInPlaceOfOwn(j int) wording {
	w, i := wording{origin: untranslated(m.master, j), of: m.theirs, segment: j}, m.oursBySource[j]
	if i == none {
		return w
	}
	if o := m.outcomes[i].origin; o.Wording != Person && !o.Unsure && !o.Loose && !o.flagged() {
		return m.outcomes[i]
	}
	if m.old.Lineage.Segments[i].From != Local && spelling(m.ours.Segments[i].Text) != spelling(m.theirs.Segments[j].Text) {
		w.origin.Previous = m.old.version(i)
		w.origin.Previous.Unsure = true // so that none of its sentences comes back unasked
	}
	return w
}

// setText gives a property the value that a page has, with these wordings in the places of its segments.
func (m *nodeMerger) setText(n *docview.Node, name string, v value, of nodePage, wordings []wording) {
	m.wordings[nodeProperty{n, name}] = wordings
	texts := make([]string, len(wordings))
	for k, w := range wordings {
		texts[k] = segmentValue(w.of.Page, w.segment)
		if isValue(w.of.Segments[w.segment]) != isValue(of.Segments[v.segments[k]]) { // the one is HTML and the other is not
			if w.typed == "" {
				wordings[k].typed = w.of.Raw(w.segment)
			}
			texts[k] = segmentValue(of.Page, v.segments[k])
		}
	}
	if len(wordings) == 0 {
		v.putIn(n, name)
	} else if joined := joinFrames(v.Value, of.frames(v.key), texts); joined.Equal(v.Value) {
		v.putIn(n, name)
	} else {
		n.Set(name, joined)
	}
}

// The merge of HTML goes by lines, so blocks that share one are parted by a line end and addedIndent.
const addedIndent = "\t \t \t"

var (
	blockTag   = lazy.Regexp(`(?i)>(<(?:p|h[1-6]|[uo]l|li|table|tr|div|blockquote|pre)\b|</(?:[uo]l|table|tbody|div|blockquote)\b)`)
	addedBreak = lazy.Regexp(`(?:\r?\n)*` + addedIndent)
)

// mergeRichText merges a value in which both sides have added, removed or moved paragraphs, as a page of HTML. It reports whether it could.
func (m *nodeMerger) mergeRichText(n *docview.Node, values [3]value) bool {
	base, theirs, ours := values[0], values[1], values[2]
	eol := "\n"
	if strings.Contains(ours.Text(), "\r\n") {
		eol = "\r\n"
	}
	var pages [3]*page.Page
	for k, of := range []*layout{m.base, m.theirs, m.ours} {
		html := blockTag().ReplaceAllString(values[k].Text(), ">"+eol+addedIndent+"$1")
		p, err := page.Parse("rich-text.html", []byte(html), page.Options{Generator: of.Options().Generator})
		isCutAlike := func(s page.Segment, i int) bool {
			return !isValue(of.Segments[i]) && s.Text.XML() == of.Segments[i].Text.XML()
		}
		if err != nil || !slices.EqualFunc(p.Segments, values[k].segments, isCutAlike) {
			return false
		}
		pages[k] = p
	}
	origins := lists.Map(ours.segments, func(i int) Origin {
		o := m.old.Lineage.Segments[i]
		o.From = slices.Index(base.segments, o.From)
		return o.detachedIfLocal()
	})
	merged, err := (&merger{old: newCopy(pages[0], pages[2], Lineage{Segments: origins}), master: pages[1], inParallel: m.inParallel}).run(Target{})
	if err != nil {
		return false
	}
	ours.Items = []string{addedBreak().ReplaceAllString(string(merged.Page.Source), "")}
	n.Set(ours.Name, ours.Value)
	m.wordings[nodeProperty{n, ours.Name}] = lists.Map(merged.Lineage.Segments, func(o Origin) wording {
		if o.From != Local {
			o.From = theirs.segments[o.From]
		}
		return wording{origin: o}
	})
	for _, note := range lists.Filter(merged.Lineage.Notes, func(n Note) bool { return n.Cause != LeftOut }) {
		m.lineage.addNote(note)
	}
	return true
}

// writeTree makes the merged page, and reads it back to be sure of it. Text that
// nothing has been decided for stays in its place, with what has become of each wording.
func (m *nodeMerger) writeTree(doc *docview.Document) (*page.Page, error) {
	wordings, stays := map[propertyKey][]wording{}, map[int]bool{}
	for path, n := range doc.Root.All() {
		for _, name := range propertyNames(n) {
			at, own := nodeProperty{n, name}, m.ownSegments(n, name)
			if _, isDecided := m.wordings[at]; !isDecided && own != nil {
				m.setText(n, name, m.own.value(m.formerPath[n], name), m.own, lists.Map(own, func(i int) wording { return m.outcomes[i] }))
			}
			wordings[propertyKey{path, name}] = m.wordings[at]
			for _, w := range m.wordings[at] {
				stays[w.segment] = stays[w.segment] || w.of == m.ours
			}
		}
	}
	for i, w := range m.outcomes {
		if w.dropped && !stays[i] {
			m.recordRemoved(i)
		}
	}
	p, err := reparse(m.old.Page.Name, doc.Bytes(), m.old.Page, m.master)
	if err != nil {
		return nil, err
	}
	written := indexNodes(p).segments
	m.lineage.Segments = make([]Origin, len(p.Segments))
	for key, segments := range written {
		if len(wordings[key]) != len(segments) { // a change to its component has the copy's own value read otherwise
			wordings[key] = slices.Repeat([]wording{{origin: Origin{From: Local, Wording: Person}}}, len(segments))
		}
	}
	for i, s := range p.Segments {
		key := propertyOf(s)
		w := wordings[key][i-written[key][0]]
		if w.of != nil && w.typed == "" && isValue(s) == isValue(w.of.Segments[w.segment]) && s.Text.XML() != w.of.Segments[w.segment].Text.XML() {
			return nil, errMisread
		}
		m.lineage.Segments[i] = w.origin
		if p, err = finish(p, i, w); err != nil {
			return nil, err
		}
	}
	return p, nil
}
