package merge

import (
	"slices"

	"github.com/signoff/signoff/internal/content/message"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

// A copy has its own language's plural forms, so several of its segments may come
// from one of the master's, and some of the master's have none. The merge and the
// alignment pair segments one to one. They therefore work on a view of the master,
// which has the copy's forms in the master's words.

// A view is a master with other plural forms.
type view struct {
	*page.Page
	master *page.Page
	from   []int // the master's segment, by the view's
}

func newView(master *page.Page, language string, categories func(*page.Plural) []string) view {
	p, from := master.WithForms(func(pl *page.Plural) []message.Form {
		return lists.Map(categories(pl), func(category string) message.Form { return pl.Form(category, language) })
	})
	return view{p, master, from}
}

func neededCategories(pl *page.Plural, language string) []string {
	return lists.Map(pl.Forms(language), func(f message.Form) string { return f.Selector })
}

// viewForLanguage returns the master with the forms that a language needs.
func viewForLanguage(master *page.Page, language string) view {
	return newView(master, language, func(pl *page.Plural) []string { return neededCategories(pl, language) })
}

// viewForCopy returns the master with the forms that a copy has.
func viewForCopy(master, p *page.Page, language string) view {
	plain := plainMessages(p)
	return newView(master, language, func(pl *page.Plural) []string {
		if own := p.Categories(pl.ID); own != nil || !plain[pl.ID] {
			return own
		}
		return []string{"other"} // the copy has one wording for all numbers
	})
}

// plainMessages returns the IDs of a page's values that are no forms.
func plainMessages(p *page.Page) map[string]bool {
	plain := map[string]bool{}
	for _, key := range p.FormKeys() {
		if key.Category == "" {
			plain[key.ID] = true
		}
	}
	return plain
}

// restore returns the copy of the view as a copy of its master.
func (v view) restore(c Copy, language string) Copy {
	if v.master.FormKeys() == nil {
		return c
	}
	l := c.Lineage
	l.Language, l.Segments = language, slices.Clone(l.Segments)
	for i, o := range l.Segments {
		if o.From != Local {
			l.Segments[i].From = v.from[o.From]
		}
	}
	return newCopy(v.master, c.Page, l)
}

// adopt returns a copy of the view's master as a copy of the view.
func (v view) adopt(c Copy) Copy {
	byKey, byMaster := map[page.FormKey]int{}, slices.Repeat([]int{Local}, len(v.master.Segments))
	for j, key := range v.FormKeys() {
		byKey[key], byMaster[v.from[j]] = j, j
	}
	keys := c.Page.FormKeys()
	c.Master, c.Lineage.Segments = v.Page, slices.Clone(c.Lineage.Segments)
	for i, o := range c.Lineage.Segments {
		if o.From == Local {
			continue
		}
		pl := v.master.PluralOf(o.From)
		o.From = byMaster[o.From]
		if pl != nil && keys != nil {
			if j, ok := byKey[page.FormKey{ID: pl.ID, Category: keys[i].Category}]; ok {
				o.From = j
			}
		}
		c.Lineage.Segments[i] = o.detachedIfLocal()
	}
	return c
}

// mergeWithForms is merge for a copy that may have other plural forms than its master.
func mergeWithForms(c Copy, master *page.Page, t Target) (Copy, error) {
	if master.Gettext() != nil && c.Master.Gettext() != nil && c.Page.Gettext() != nil {
		return mergeCatalogue(c, master, t)
	}
	if master.FormKeys() == nil {
		return merge(c, master, t)
	}
	changes, plain := changedMessages(c.Master, master), plainMessages(c.Page)
	before := viewForCopy(c.Master, c.Page, t.Language)
	after := newView(master, t.Language, func(pl *page.Plural) []string {
		own, old := c.Page.Categories(pl.ID), c.Master.Categories(pl.ID)
		switch {
		case old == nil:
			return neededCategories(pl, t.Language)
		case own == nil && plain[pl.ID]:
			return []string{"other"}
		case own == nil: // the copy leaves the message out
			return nil
		}
		_, isChanged := changes[pl.ID]
		return nextCategories(pl, own, old, isChanged, t.Language)
	})
	next, err := merge(before.adopt(c), after.Page, t)
	if err != nil {
		return c, err
	}
	return after.restore(next, t.Language).flagOtherForms(changes).clearIfCurrent(), nil
}

// nextCategories returns the forms that a copy has after a merge: its own, less those
// that the master has dropped, and with those that it lacks. One that it can do
// without is added only with a change of the message, as somebody may have removed it.
func nextCategories(pl *page.Plural, own, old []string, isChanged bool, language string) []string {
	needed := neededCategories(pl, language)
	next := lists.Filter(own, func(category string) bool {
		isDropped := slices.Contains(old, category) && pl.Form(category, "").From != category
		return !isDropped || slices.Contains(needed, category)
	})
	for k, f := range pl.Forms(language) {
		if slices.Contains(next, f.Selector) || !isChanged && !f.IsEssential(language) {
			continue
		}
		at := slices.IndexFunc(next, func(category string) bool { return slices.Contains(needed[k:], category) })
		if at < 0 {
			at = len(next)
		}
		next = slices.Insert(next, at, f.Selector)
	}
	return next
}

// changedMessages returns, by ID, a change of each message that has other words in any of its forms.
func changedMessages(old, master *page.Page) map[string]Change {
	was := map[page.FormKey]int{}
	for i, key := range old.FormKeys() {
		was[key] = i
	}
	changes := map[string]Change{}
	for j, key := range master.FormKeys() {
		switch i, ok := was[key]; {
		case ok && old.Segments[i].Text.XML() != master.Segments[j].Text.XML():
			changes[key.ID] = Change{old.Raw(i), master.Raw(j)}
		case !ok && old.Categories(key.ID) != nil && changes[key.ID] == Change{}:
			changes[key.ID] = Change{Now: master.Raw(j)}
		}
	}
	return changes
}

// flagOtherForms flags the forms that people worded, if their message has changed
// and their own source has not, or they have none.
func (c Copy) flagOtherForms(changes map[string]Change) Copy {
	for i, key := range c.Page.FormKeys() {
		change, o := changes[key.ID], &c.Lineage.Segments[i]
		isForm := key.Category != "" && (o.From == Local || c.Master.PluralOf(o.From) != nil)
		switch {
		case change.Was == "" || !isForm || o.Wording != Person && o.Wording != Adopted || o.olderSource() != nil:
		case o.OtherForm != nil && o.OtherForm.Was == change.Now:
			o.OtherForm = nil
		case o.OtherForm != nil:
			o.OtherForm = &Change{o.OtherForm.Was, change.Now}
		default:
			o.OtherForm = &change
		}
	}
	return c
}

// bindForms gives each form that has no source the one of its message, so that a form
// which was added by hand follows the master as the others do.
func bindForms(master, p *page.Page, l Lineage) []Origin {
	keys := p.FormKeys()
	if len(master.Plurals()) == 0 || l.Unaligned || len(keys) != len(l.Segments) {
		return l.Segments
	}
	origins := slices.Clone(l.Segments)
	for i, key := range keys {
		pl, o := master.Plural(key.ID), origins[i]
		if pl == nil || o.From != Local || o.olderSource() != nil {
			continue
		}
		if key.Category != "" {
			origins[i].From = pl.Source(pl.Form(key.Category, l.Language))
		} else if p.Categories(key.ID) == nil && !pl.HasBase() {
			origins[i].From = pl.Source(pl.Form("other", l.Language))
		}
	}
	return origins
}

// isOnlyRespaced reports whether a message with choices is as it was but for the spacing of its syntax.
func isOnlyRespaced(master *page.Page, j int, before page.Text) bool {
	now := master.Segments[j].Text
	return master.IsMessage(j) && before.XML() == now.XML() && squeeze(spelling(before)) == squeeze(spelling(now)) && master.HasChoice(j)
}

// Category returns the plural category in the key of one of the copy's segments, or "".
func (c Copy) Category(segment int) string {
	if keys := c.Page.FormKeys(); keys != nil {
		return keys[segment].Category
	}
	return ""
}

// AddForm gives a message a form that it lacks, in a person's words, above the form in a segment.
func AddForm(c Copy, segment int, category, typed, by string) (Copy, error) {
	c = c.editable()
	p, err := c.Page.AddForm(segment, category, typed)
	if err != nil {
		return c, err
	}
	c.Lineage.Segments = slices.Insert(c.Lineage.Segments, segment, Origin{From: Local}.edited(by))
	return c.withPage(p).editable(), nil
}
