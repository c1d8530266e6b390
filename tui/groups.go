package tui

import (
	"context"
	"maps"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// grouping is how a list treats the items that have the same change. Each such group is one row: an item with Same.
type grouping struct {
	opened desk.Item // the row whose pages are listed one by one; its ID is empty if there is none
	apart  itemSet   // the items that the person has left out of their groups
	looked desk.Item // the cursor's row, as it was when its page came on screen
}

// query asks for the whole list.
func (l *itemList) query() desk.InboxQuery {
	q := desk.InboxQuery{All: l.everyone, Filter: l.filter, Order: l.order, Fold: true, Apart: slices.Collect(maps.Keys(l.apart))}
	if l.isOpened() {
		q.Filter, q.Fold = l.filter+" change:"+l.opened.Change, false
	}
	return q
}

func (l *itemList) isOpened() bool { return l.opened.ID != "" }

// pagesIn counts the pages that rows stand for.
func pagesIn(rows ...desk.Item) (n int) {
	for _, it := range rows {
		n += 1 + len(it.Same)
	}
	return n
}

// unfold returns an item for each page of the rows. Those that were folded have no title or path.
func unfold(rows ...desk.Item) (items []desk.Item) {
	for _, it := range rows {
		same := it.Same
		it.Same = nil
		items = append(items, it)
		it.Title, it.Page = "", ""
		for _, it.ID = range same {
			items = append(items, it)
		}
	}
	return items
}

// nameRow names a row's page, and counts the others that it stands for.
func nameRow(it desk.Item) string {
	if len(it.Same) == 0 {
		return mention(it.Title, it.Page)
	}
	return mention(it.Title, it.Page) + " and " + plural.Count(len(it.Same), "other page")
}

// decideRows sends a decision, and returns an outcome for each item of [unfold]. Each group goes
// by itself, so that the desk refuses any page that has ceased to belong to it.
func decideRows(ctx context.Context, at Desk, rows []desk.Item, d desk.Decision, remarks map[desk.ItemID][]desk.Remark) (all []desk.Outcome, err error) {
	for len(rows) > 0 {
		n := slices.IndexFunc(rows, func(it desk.Item) bool { return len(it.Same) > 0 })
		if n < 0 {
			n = len(rows)
		}
		part := rows[:max(n, 1)]
		d.Items, d.Same, d.Remarks = refsOf(unfold(part...)), n == 0, nil
		for _, it := range part {
			d.Remarks = append(d.Remarks, remarks[it.ID]...)
		}
		rows = rows[len(part):]
		outcomes, err := at.Decide(ctx, d)
		if err != nil {
			return nil, err
		}
		all = append(all, outcomes...)
	}
	return all, nil
}

// withGroup returns an item as the list's cursor has it: with the others that have its change.
func (r *review) withGroup(it desk.Item) desk.Item {
	it.Same = nil
	if row, ok := r.items.current(); ok && r.inList && row.ID == it.ID && len(row.Same) > 0 {
		it.Same = row.Same
	}
	return it
}

// noteGroupShown is called for each frame that has the page.
func (r *review) noteGroupShown() {
	l := r.items
	if row, ok := l.current(); ok && r.loaded() && row.ID == r.item().ID && l.aim == onItem && l.looked.ID != row.ID {
		l.looked = row
	}
}

// forGroup acts on the page on screen with its group. It asks first if pages have joined that since the person saw it.
func (r *review) forGroup(act func(desk.Item)) {
	all := r.withGroup(r.item())
	known := itemSet{}
	if r.items.looked.ID == all.ID {
		for _, id := range r.items.looked.Same {
			known[id] = true
		}
	}
	seen := all
	seen.Same = filter(all.Same, func(id desk.ItemID) bool { return known[id] })
	if len(seen.Same) == len(all.Same) {
		act(all)
		return
	}
	ui := r.ui
	ui.send(dropKeys{})
	ui.dialog = &dialog{
		title: put(caution, plural.Phrase(len(all.Same)-len(seen.Same), "page has", "pages have")+" joined since you looked"),
		body: func(w, _ int) []line {
			return put(normal, "The same change is now on "+plural.Count(pagesIn(all), "page")+". Is this for all of them?").wrap(w)
		},
		bindings: []binding{
			keyYes.to(ui.closing(func() { act(all) })).as("all " + itoa(pagesIn(all))),
			keyNo.to(ui.closing(func() { act(seen) })).as("only the " + itoa(pagesIn(seen))),
			keySame.to(ui.closing(r.toggleGroup)), keyCancel.to(ui.closeDialog),
		},
	}
}

// toggleGroup lists the pages of the cursor's group, or goes back from them.
func (r *review) toggleGroup() {
	l := r.items
	row, ok := l.current()
	switch {
	case l.isOpened():
		r.closeGroup()
	case !r.inList || !ok || len(row.Same) == 0 && !l.apart[row.ID]:
		r.ui.tell("No other page in this list has the same change.")
	default:
		l.marks.clear()
		l.opened, l.top = row, 0
		r.relist(row.ID)
		if r.onTop {
			r.leave()
		}
	}
}

// closeGroup goes back to the row of the pages that are left in the group.
func (r *review) closeGroup() {
	l := r.items
	row := l.opened.ID
	left := filter(l.window.Items, func(it desk.Item) bool { return !l.apart[it.ID] })
	if len(left) > 0 && !slices.ContainsFunc(left, func(it desk.Item) bool { return it.ID == row }) {
		row = left[0].ID
	}
	l.marks.clear()
	l.opened = desk.Item{}
	r.relist(row)
}

// relist is for a list that the person has had folded differently.
func (r *review) relist(cursor desk.ItemID) {
	r.forgetLoss()
	r.items.seek(cursor)
	r.items.aim = narrowing
}

// toggleApart leaves the page on screen out of its group, or takes it back in.
func (r *review) toggleApart() {
	l, it := r.items, r.withGroup(r.item())
	name := mention(it.Title, it.Page)
	switch {
	case !r.loaded() || !r.inList || l.id != it.ID || !l.isOpened() && len(it.Same) == 0 && !l.apart[it.ID]:
		r.ui.tell("This page is in no group.")
		return
	case l.apart[it.ID]:
		delete(l.apart, it.ID)
		r.ui.tell(name + " is in its group again.")
	default:
		l.apart[it.ID] = true
		r.ui.tell(name + " is left out of the group, and has a row of its own.")
	}
	if !l.isOpened() {
		l.marks.clear()
		r.relist(it.ID)
	}
}

// groupKeys are offered only while the cursor is on a group, or in one.
func (r *review) groupKeys() []binding {
	l := r.items
	row, _ := l.current()
	apart := l.apart[row.ID]
	keys := []binding{
		keySame.to(r.toggleGroup).onlyIf(r.inList && len(row.Same) > 0),
		keyLeaveOut.to(r.toggleApart).asWhile(apart, "take back in").onlyIf(r.inList && (apart || l.isOpened())),
	}
	if l.isOpened() && !r.onTop && len(l.marks.items) == 0 {
		keys = append(keys, keyBack.to(r.closeGroup).as("back to the group"))
	}
	return keys
}

// describeGroup says which pages a key on this one reaches, or is "" if that is plain.
func (r *review) describeGroup() string {
	l, it := r.items, r.withGroup(r.item())
	switch {
	case !r.inList || !r.decidable():
		return ""
	case len(it.Same) > 0:
		return it.NameChange() + " is on " + plural.Count(pagesIn(it), "page") + ". What you do here goes for all."
	case l.apart[it.ID]:
		return "Left out of its group: what you do here is for this page alone."
	case l.isOpened():
		return "One page of the group: what you do here is for this page alone."
	}
	return ""
}

// groupLabel follows a row's title.
func (l *itemList) groupLabel(it desk.Item) line {
	if len(it.Same) > 0 {
		return put(accent, " on "+plural.Count(pagesIn(it), "page"))
	}
	return put(caution, " left out").shownIf(l.apart[it.ID])
}

// describeReach says to how many of a group's pages an edit was made.
func describeReach(edited, next desk.Item) string {
	switch missed := len(edited.Same) - len(next.Same); {
	case len(edited.Same) == 0:
		return ""
	case missed == 0:
		return " It is on all " + plural.Count(pagesIn(edited), "page") + "."
	case len(next.Same) == 0:
		return " It is on this page only: no other in the group could take it."
	default:
		return " It is on " + itoa(pagesIn(next)) + " of the " + plural.Count(pagesIn(edited), "page") + "; the rest could not take it."
	}
}

// isUnfamiliar reports whether a block has words that the region has not approved on another page.
func isUnfamiliar(b block) bool {
	return isSegment(b) && (len(b.row.FamiliarTarget) == 0 || slices.ContainsFunc(b.row.FamiliarTarget, func(s desk.Span) bool { return s.Change == "" }))
}

// isNews reports whether a block has changed or, on a page that is partly familiar, is not.
func (r *review) isNews(b block) bool {
	return changed(b) || r.shownPage.Familiar != nil && isUnfamiliar(b)
}
