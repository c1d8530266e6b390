package merge

import (
	"cmp"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/gettext"
	"github.com/signoff/signoff/internal/text/lists"
)

// A gettext catalogue names the source of each translation. So it needs no alignment, and it
// is merged by entries, as msgmerge does. What becomes of each wording is decided as for any page.

// newCatalogue is New for a gettext master.
func newCatalogue(master *page.Page, t Target) (Copy, error) {
	p, err := reparse(cmp.Or(t.Name, master.Name), []byte(master.Gettext().NewCatalogue(t.Language).String()), master)
	if err != nil {
		return Copy{}, err
	}
	return mergeCatalogue(newCopy(master, p, Lineage{}), master, t)
}

// alignCatalogue is Align for a gettext page.
func alignCatalogue(master, p *page.Page, t Target) Copy {
	return newCopy(master, p, Lineage{Language: t.Language, Segments: Unaligned(master, p).Lineage.Segments})
}

// bindEntries gives each of a catalogue's segments the source that its msgid names. An empty one waits for translation.
func bindEntries(master, p *page.Page, l Lineage) []Origin {
	g := p.Gettext()
	if g == nil || master.Gettext() == nil || l.Unaligned || len(l.Segments) != len(p.Segments) {
		return l.Segments
	}
	origins := slices.Clone(l.Segments)
	for i, e := range g.Entries {
		for form, segment := range g.Segments[i] {
			if segment == none {
				continue
			}
			o := &origins[segment]
			o.From = findSource(master, e.Key, string(g.Category(e, form)), l.Language)
			switch {
			case !g.IsEmpty(segment) || o.isSource():
			case o.From == Local:
				*o = Origin{From: Local, Wording: Copied}
			default:
				*o = untranslated(master, o.From)
			}
			*o = o.detachedIfLocal()
		}
	}
	return origins
}

// findSource returns the master's segment that a message's form is translated from, or Local.
func findSource(master *page.Page, key gettext.Key, category, language string) int {
	g := master.Gettext()
	i, ok := g.Live[key]
	if !ok {
		return Local
	}
	first, last := g.Segments[i][0], g.Segments[i][len(g.Segments[i])-1]
	if pl := master.PluralOf(first); pl != nil {
		return pl.Source(pl.Form(category, language))
	}
	if category == "one" {
		return first
	}
	return last
}

// creditFilledForms makes it a person's wording where they saved a msgstr that was empty, even with its source's words.
func (s *save) creditFilledForms() {
	before, now := s.last.Page.Gettext(), s.page.Gettext()
	for i, old := range s.pairs.from {
		if old != none && before.IsEmpty(old) && !now.IsEmpty(i) && s.origins[i].isSource() {
			s.origins[i] = s.origins[i].edited(s.by)
		}
	}
}

// isFuzzy reports whether a segment's translation is marked fuzzy, and nobody has approved the page with that mark.
func (c Copy) isFuzzy(segment int) bool {
	o := c.Lineage.Segments[segment]
	return !o.Unsure && !o.isSource() && c.Page.Gettext().IsFuzzy(segment)
}

// A catalogueMerger holds one merge of a catalogue.
type catalogueMerger struct {
	merger
	own      *page.Gettext             // the copy, with the forms that it is to have
	wordings map[gettext.Key][]wording // of each merged entry's forms
	changes  map[string]Change         // see changedMessages
}

func mergeCatalogue(c Copy, master *page.Page, t Target) (Copy, error) {
	own := *c.Page.Gettext()
	file := own.ForWriting(t.Language)
	forms, err := file.PluralForms()
	if err != nil {
		return c, err
	}
	own.Categories = forms.Categories(file.Language())
	m := catalogueMerger{
		merger: merger{old: c, master: master, base: &layout{Page: c.Master}, theirs: &layout{Page: master}, ours: &layout{Page: c.Page}, lineage: c.Lineage},
		own:    &own, wordings: map[gettext.Key][]wording{}, changes: changedMessages(c.Master, master),
	}
	m.lineage.Language, m.lineage.Removed = t.Language, slices.Clone(c.Lineage.Removed)
	file.Entries = m.mergeEntries(file.Entries)
	p, err := reparse(c.Page.Name, []byte(file.String()), c.Page)
	if err != nil {
		return c, err
	}
	m.lineage.Segments = make([]Origin, len(p.Segments))
	g := p.Gettext()
	for i, e := range g.Entries {
		for form, segment := range g.Segments[i] {
			if segment == none {
				continue
			}
			w := m.wordings[e.Key][form]
			m.lineage.Segments[segment] = w.origin
			if p, err = finish(p, segment, w); err != nil {
				return c, err
			}
		}
	}
	return newCopy(master, p, m.lineage).flagOtherForms(m.changes).clearIfCurrent(), nil
}

// mergeEntries returns the copy's entries in its own order, with each new one after its
// predecessor in the master, and with those that the master has dropped as obsolete ones.
func (m *catalogueMerger) mergeEntries(entries []gettext.Entry) []gettext.Entry {
	obsolete := map[gettext.Key]gettext.Entry{}
	for _, e := range entries {
		if e.Obsolete {
			obsolete[e.Key] = e
		}
	}
	base, theirs, reworded := m.old.Master.Gettext(), m.master.Gettext(), m.findReworded(obsolete)
	var staying, retired []gettext.Entry
	for _, e := range entries {
		key, isReworded := reworded[e.Key]
		if !isReworded {
			key = e.Key
		}
		j, inMaster := theirs.Live[key]
		_, inBase := base.Live[e.Key]
		switch {
		case e.Obsolete || e.IsHeader():
			staying = append(staying, e)
		case inMaster:
			staying = append(staying, m.update(e, theirs.Entries[j]))
		case !inBase:
			m.wordings[e.Key] = m.wordingsOf(e)
			staying = append(staying, e)
		default:
			retired = append(retired, m.retire(e)...)
		}
	}
	after, last := map[gettext.Key][]gettext.Entry{}, gettext.Key{}
	for _, e := range theirs.Entries {
		switch {
		case e.Obsolete || e.IsHeader():
		case m.wordings[e.Key] != nil:
			last = e.Key
		default:
			after[last] = append(after[last], m.add(e, obsolete[e.Key]))
		}
	}
	var merged []gettext.Entry
	for _, e := range staying {
		_, wasRevived := theirs.Live[e.Key]
		_, wasLive := m.own.Live[e.Key]
		switch {
		case !e.Obsolete:
			merged = append(append(merged, e), after[e.Key]...)
		case !wasRevived || wasLive:
			merged = append(merged, e)
		}
	}
	return append(merged, retired...)
}

// findReworded returns the new key of each of the copy's messages whose msgid the master has edited.
func (m *catalogueMerger) findReworded(obsolete map[gettext.Key]gettext.Entry) map[gettext.Key]gettext.Key {
	base, theirs := m.old.Master.Gettext(), m.master.Gettext()
	only := func(g, other *page.Gettext, inCopy bool) []gettext.Entry {
		return lists.Filter(g.Entries, func(e gettext.Entry) bool {
			_, inOther := other.Live[e.Key]
			_, has := m.own.Live[e.Key]
			return !e.Obsolete && !e.IsHeader() && !inOther && has == inCopy
		})
	}
	gone := only(base, theirs, true)
	fresh := lists.Filter(only(theirs, base, false), func(e gettext.Entry) bool { return obsolete[e.Key].IsEmpty() })
	profiles := func(g *page.Gettext, entries []gettext.Entry) []profile {
		return lists.Map(entries, func(e gettext.Entry) profile { return profileOf(g.Shown(e, 0)) })
	}
	before, now := profiles(base, gone), profiles(theirs, fresh)
	p := newPairing(len(gone), len(fresh))
	p.anywhere(func(i, j int) float64 {
		if r := before[i].resemblance(now[j]); r >= editedAndMoved && gone[i].Context == fresh[j].Context {
			return r
		}
		return 0
	})
	reworded := map[gettext.Key]gettext.Key{}
	for i, j := range p.to {
		if j != none {
			reworded[gone[i].Key] = fresh[j].Key
		}
	}
	return reworded
}

// wordingsOf returns the wording of each form of one of the copy's entries, as it stands.
func (m *catalogueMerger) wordingsOf(e gettext.Entry) []wording {
	return lists.Map(m.own.Segments[m.own.Live[e.Key]], func(segment int) wording {
		w := wording{origin: Origin{From: Local, Wording: Adopted}, of: m.ours, segment: segment}
		if segment != none {
			w.origin = m.old.Lineage.Segments[segment]
		}
		return w
	})
}

// update returns one of the copy's entries as it is to be, given the master's.
func (m *catalogueMerger) update(e, template gettext.Entry) gettext.Entry {
	wordings, values := m.wordingsOf(e), e.Values()
	if !template.IsPlural {
		for _, w := range wordings[1:] {
			if w.origin.From != Local {
				m.recordRemoved(w.segment)
			}
		}
		wordings, values = wordings[:1], values[:1]
	}
	for form, w := range wordings {
		j := m.sourceOf(template, form)
		if j == Local || w.origin.From == Local {
			continue
		}
		wordings[form] = m.outcomeOfUpdate(w, j)
		if wordings[form].of == m.theirs {
			values[form] = m.master.Gettext().Value(j)
		}
		if e.Key != template.Key {
			values[form] = template.FitLineEnds(values[form])
			m.changes[m.master.FormKeys()[j].ID] = Change{e.ID, template.ID}
		}
	}
	base := m.old.Master.Gettext()
	if i, inBase := base.Live[e.Key]; e.IsPlural != template.IsPlural || e.Plural != template.Plural || inBase && !base.Entries[i].SaysSame(template) {
		staysFuzzy := e.IsFuzzy() && slices.ContainsFunc(wordings, func(w wording) bool { return !w.origin.isSource() })
		e = e.Following(template).WithFuzzy(staysFuzzy)
	}
	return m.complete(e, template, wordings, values)
}

// add returns an entry for one of the master's, with the wording of the obsolete one if that has forms.
func (m *catalogueMerger) add(template, obsolete gettext.Entry) gettext.Entry {
	if obsolete.IsEmpty() {
		return m.complete(template.Untranslated(), template, nil, nil)
	}
	values := obsolete.Values()
	if !template.IsPlural {
		values = values[:1]
	}
	// Where msgid is only a name, the source may have changed since.
	isUnsure := obsolete.IsFuzzy() || obsolete.Plural != template.Plural || !template.IsEmpty()
	wordings := slices.Repeat([]wording{{origin: Origin{From: Local, Wording: Adopted}}}, len(values))
	return m.complete(obsolete.Following(template).WithFuzzy(isUnsure), template, wordings, values)
}

// complete gives an entry its values, and the forms that it lacks.
func (m *catalogueMerger) complete(e, template gettext.Entry, wordings []wording, values []string) gettext.Entry {
	for form := len(values); form == 0 || template.IsPlural && form < len(m.own.Categories); form++ {
		w, value := wording{origin: Origin{From: Local, Wording: Copied}}, template.Forms[min(form, len(template.Forms)-1)].Value
		if j := m.sourceOf(template, form); j != Local {
			w.origin, value = untranslated(m.master, j), m.master.Gettext().Value(j)
		}
		wordings, values = append(wordings, w), append(values, value)
	}
	m.wordings[e.Key] = wordings
	if slices.Equal(values, e.Values()) {
		return e
	}
	e = e.WithValues(values)
	if e.IsEmpty() {
		return e
	}
	return m.own.Filled(e)
}

// retire returns the obsolete entry for one that the master has dropped, unless it has nothing worth keeping.
func (m *catalogueMerger) retire(e gettext.Entry) []gettext.Entry {
	wordings := m.wordingsOf(e)
	isUnsure := e.IsFuzzy() || slices.ContainsFunc(wordings, func(w wording) bool { return w.origin.flagged() || w.origin.isSource() })
	if e.IsEmpty() || !slices.ContainsFunc(wordings, func(w wording) bool { return !w.origin.isSource() && w.origin.Wording != Pseudo }) {
		return nil
	}
	return []gettext.Entry{e.WithFuzzy(isUnsure).Retired()}
}

func (m *catalogueMerger) sourceOf(template gettext.Entry, form int) int {
	return findSource(m.master, template.Key, string(m.own.Category(template, form)), m.lineage.Language)
}
