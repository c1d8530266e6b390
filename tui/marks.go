package tui

import (
	"context"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// marks are items to be decided together. They are kept by id, so a page that
// changes after it was marked is refused, and its new version is not marked.
type marks struct {
	items []desk.Item
	ids   map[desk.ItemID]bool
	seen  map[desk.ItemID]bool // the items whose pages have been on screen
}

func (k *marks) has(id desk.ItemID) bool { return k.ids[id] }

func (k *marks) add(it desk.Item) {
	if k.ids == nil {
		k.ids = map[desk.ItemID]bool{}
	}
	if !k.ids[it.ID] {
		k.items, k.ids[it.ID] = append(k.items, it), true
	}
}

func (k *marks) remove(gone map[desk.ItemID]bool) {
	k.items = slices.DeleteFunc(slices.Clone(k.items), func(it desk.Item) bool { return gone[it.ID] })
	for id := range gone {
		delete(k.ids, id)
	}
}

func (k *marks) clear() { k.items, k.ids = nil, nil }

func (k *marks) see(id desk.ItemID) {
	if k.seen == nil {
		k.seen = map[desk.ItemID]bool{}
	}
	k.seen[id] = true
}

func (b *inbox) mark() {
	r := b.m.review
	switch it := r.item(); {
	case r.loaded() && b.marks.has(it.ID):
		b.marks.remove(map[desk.ItemID]bool{it.ID: true})
	case !r.open():
	case r.intrudes():
		b.m.warn("Not marked: this is not the page that was here a moment ago.")
	default:
		b.marks.add(it)
	}
}

// markAll marks the whole list, or unmarks it if it was.
func (b *inbox) markAll() {
	if b.m.overview.Auditor {
		b.m.warn(readOnly)
		return
	}
	if r := b.m.review; r.open() && r.intrudes() {
		b.m.warn("Not marked: the list changed a moment ago.")
		return
	}
	q := desk.InboxQuery{All: b.everyone, Filter: b.filter}
	write(b.m, "Marking",
		func(ctx context.Context, d Desk) (desk.Inbox, error) { return d.Inbox(ctx, q) },
		func(all desk.Inbox, err error) {
			if err != nil {
				b.m.queue = nil
				b.m.warn("Could not mark the list: " + err.Error())
				return
			}
			before := len(b.marks.items)
			for _, it := range all.Items {
				b.marks.add(it)
			}
			if len(b.marks.items) == before {
				b.marks.clear()
			}
		})
}

// approveMarked asks first if there are pages that the person may not have meant.
func (m *model) approveMarked() {
	all := m.inbox.marks.items
	var plain []desk.Item // those that need no asking; the desk will name the blocked ones
	var doubts []func(w int) line
	unseen, blocked := 0, 0
	for _, it := range all {
		switch {
		case blocking(it.Checks) > 0:
			plain, blocked = append(plain, it), blocked+1
		case it.TakeDown:
			doubts = append(doubts, doubt(it, "would be taken off the live site"))
		case it.Kind == desk.FailureItem:
			doubts = append(doubts, doubt(it, "has failed: "+it.Note))
		case it.Kind == desk.WorkItem:
			doubts = append(doubts, doubt(it, "is work to do: "+it.Step))
		case it.Note != "":
			doubts = append(doubts, doubt(it, it.Note))
		case len(it.Checks) > 0:
			doubts = append(doubts, doubt(it, it.Checks[0].Check+": "+it.Checks[0].Message))
		default:
			plain = append(plain, it)
			unseen += either(m.inbox.marks.seen[it.ID], 0, 1)
		}
	}
	approve := func(items []desk.Item) func() {
		return m.closing(func() { m.decideMarked(items, desk.Decision{Route: desk.RouteApprove}) })
	}
	if len(doubts) == 0 && unseen == 0 {
		approve(all)()
		return
	}
	keys := []binding{keyYes.to(approve(all)).as("approve " + either(len(doubts) > 0, "all ", "") + itoa(len(all)-blocked))}
	if clean := len(plain) - blocked; len(doubts) > 0 && clean > 0 {
		keys = append(keys, keyNo.to(approve(plain)).as("only the "+itoa(clean)+" clean"))
	}
	m.dialog = &dialog{
		title: put(caution, either(len(doubts) > 0, "Include "+plural.Count(len(doubts), "page")+" with warnings?", "Approve "+plural.Count(len(all)-blocked, "page")+"?")),
		body: func(w, h int) []line {
			facts := slices.Concat(
				put(normal, either(unseen > 0, "You have not looked at "+itoa(unseen)+" of the clean pages.", "")).wrap(w),
				put(normal, either(blocked > 0, plural.Count(blocked, "page")+" with a blocking check will be skipped.", "")).wrap(w))
			return append(some(len(doubts), h-len(facts), func(i int) []line { return []line{doubts[i](w)} }), facts...)
		},
		bindings: append(keys, keyCancel.to(m.closeDialog), keyNo.to(m.closeDialog).quiet()),
	}
}

func doubt(it desk.Item, why string) func(w int) line {
	return func(w int) line {
		return cat(put(caution|bold, "! "), put(bold, mention(it.Title, it.Page)), put(muted, " "+it.Region+" "), put(caution, why)).cut(w)
	}
}

// some sets as many of n entries as fit in h lines, and counts the rest.
func some(n, h int, set func(i int) []line) (lines []line) {
	for i := range n {
		next := set(i)
		if i > 0 && len(lines)+len(next)+either(i < n-1, 1, 0) > h {
			return append(lines, put(muted, "  and "+itoa(n-i)+" more"))
		}
		lines = append(lines, next...)
	}
	return lines
}

func (m *model) decideMarked(items []desk.Item, d desk.Decision) {
	m.decide(items, d, func(refused []desk.Outcome) {
		m.inbox.marks.clear()
		m.report(either(d.Route == desk.RouteReject, "Rejected ", "Approved ")+itoa(len(items)-len(refused))+", skipped "+itoa(len(refused)), refused)
	})
}

// report names the pages that were refused, if any, each with its reason.
func (m *model) report(title string, refused []desk.Outcome) {
	if len(refused) == 0 {
		return
	}
	var p pager
	m.dialog = &dialog{
		title: put(caution, title),
		body: func(w, h int) []line {
			return p.page(w, h, len(refused), func(i int) []line {
				o := refused[i]
				return hang(put(bad|bold, "✗ "), cat(put(bold, mention(o.Title, o.Page)), put(muted, " "+o.Page+"\n"), put(normal, o.Message)), w)
			})
		},
		keys: func() []binding {
			return []binding{
				keyAccept.to(m.closeDialog).as("close"), keyCancel.to(m.closeDialog).quiet(), keyUndo.to(m.closing(m.undo)).onlyIf(len(m.undoable()) > 0),
				keyDown.to(func() { p.scroll(2) }), keyUp.to(func() { p.scroll(-2) }), keyQuit.to(m.quit).irreversible().quiet(),
			}
		},
	}
}
