package tui

import (
	"context"
	"slices"

	"github.com/signoff/signoff/internal/desk"
)

// An itemList is the open items, of which it holds a window around the cursor.
// The inbox draws it, and the review moves along it.
type itemList struct {
	ui         *session
	filter     string
	everyone   bool
	order      desk.Order
	generation int // grows when the window must move
	list       feed[listQuestion, desk.Inbox]
	window     desk.Inbox

	index int         // the cursor's place in the whole list
	id    desk.ItemID // its item; empty while that place is not loaded
	aim   aim
	top   int
	marks marks
	grouping
	// edited is the item that the person's edit made, and the place that its page had before.
	edited bookmark
}

type bookmark struct {
	id    desk.ItemID
	index int
}

// An aim says what it means if the next window lacks the cursor's item.
type aim int

const (
	onItem    aim = iota // it has ended, and the person must be told
	seeking              // it is not for this list, and the person expects it
	narrowing            // it does not match the new filter, as the person knows
)

type listQuestion struct {
	filter     string
	everyone   bool
	generation int
}

// load calls displaced when an answer puts the cursor on another item. lost is
// the item that ended under it, if any; sought is set if it was sent to one that the list lacks.
func (l *itemList) load(displaced func(lost desk.Item, sought bool)) {
	limit := 4*l.ui.height + 40
	q := l.query()
	q.Around, q.Offset, q.Limit = l.id, max(l.index-limit/2, 0), limit
	l.list.want(l.ui, listQuestion{l.filter, l.everyone, l.generation},
		func(ctx context.Context, d Desk) (desk.Inbox, error) { return d.Inbox(ctx, q) },
		func(window desk.Inbox) { l.got(q, window, displaced) })
}

// listed reports whether the cursor is where the last key meant it to be.
func (l *itemList) listed() bool { return l.list.settled() || l.id != "" && l.aim == onItem }

func (l *itemList) got(q desk.InboxQuery, window desk.Inbox, displaced func(desk.Item, bool)) {
	i := slices.IndexFunc(window.Items, func(it desk.Item) bool { return it.ID == l.id })
	if i < 0 && l.id != q.Around {
		l.generation++ // the cursor has moved since, perhaps beyond this window
		return
	}
	if l.isOpened() && window.Total == 0 { // its last page has been decided
		l.opened = desk.Item{}
		l.generation++
	}
	var lost desk.Item
	if was, had := l.current(); had && l.aim == onItem {
		lost = was
	}
	sought := l.aim == seeking
	l.window, l.aim = window, onItem
	if i >= 0 {
		l.top += window.Offset + i - l.index // the cursor keeps its line on screen
		l.index = window.Offset + i
		return
	}
	if lost.ID != "" {
		if i := slices.IndexFunc(window.Items, func(it desk.Item) bool { return it.Page == lost.Page }); i >= 0 {
			l.index = window.Offset + i
		}
	}
	l.place(l.index)
	displaced(lost, sought)
}

func (l *itemList) current() (desk.Item, bool) {
	it := l.item(l.index)
	return it, it.ID != "" && it.ID == l.id
}

// place puts the cursor on the list's nth item.
func (l *itemList) place(index int) {
	l.index = clamp(index, 0, l.window.Total-1)
	l.id = l.item(l.index).ID
	start, end := l.window.Offset, l.window.Offset+len(l.window.Items)
	nearEdge := start > 0 && l.index-start < l.ui.height || end < l.window.Total && end-l.index <= l.ui.height
	if l.window.Total > 0 && l.id == "" || nearEdge && l.list.answered {
		l.generation++
	}
}

// seek sends the cursor to an item wherever it is, if the list has it.
func (l *itemList) seek(id desk.ItemID) {
	l.id, l.aim, l.looked = id, seeking, desk.Item{}
	l.generation++
}

// seekEdited goes to the item that an edit has made of another, whose later deadline may put it far down the list.
func (l *itemList) seekEdited(was, now desk.ItemID) {
	if l.edited.id != was {
		l.edited.index = l.index
	}
	l.edited.id = now
	l.seek(now)
}

// remove takes decided items out of the window, so that the next opens at
// once. After an edited page, that is the one that was next before the edit.
func (l *itemList) remove(items []desk.Item) {
	gone := l.marks.remove(items...)
	index, urgent := l.index, l.window.Urgent
	var kept []desk.Item
	for i, it := range l.window.Items {
		if !gone[it.ID] {
			kept = append(kept, it)
			continue
		}
		if l.window.Offset+i < l.index {
			index--
		}
		if l.window.Offset+i < urgent {
			l.window.Urgent--
		}
	}
	rows := len(l.window.Items) - len(kept)
	l.window.Total -= rows
	l.window.Items = kept
	if rows <= 1 && gone[l.id] && l.id == l.edited.id {
		index = l.edited.index
	}
	l.place(index)
}

func (l *itemList) item(i int) desk.Item { return nth(l.window.Items, i-l.window.Offset) }

type itemSet map[desk.ItemID]bool

// marks are items to be decided together. They are kept by id, so a page that
// changes after it was marked is refused, and its new version is not marked.
type marks struct {
	items []desk.Item
	ids   itemSet // of items, and of those that they stand for
	seen  itemSet // the items whose pages have been on screen, marked or not
}

func (k *marks) has(id desk.ItemID) bool { return k.ids[id] }

func (k *marks) add(items ...desk.Item) {
	for _, it := range items {
		if !k.ids[it.ID] {
			k.items, k.ids[it.ID] = append(k.items, it), true
			for _, id := range it.Same {
				k.ids[id] = true
			}
		}
	}
}

// remove unmarks the rows that stand for any of the items, and returns the items' ids.
func (k *marks) remove(items ...desk.Item) itemSet {
	gone := itemSet{}
	for _, it := range items {
		gone[it.ID] = true
	}
	kept := filter(k.items, func(it desk.Item) bool {
		return !gone[it.ID] && !slices.ContainsFunc(it.Same, func(id desk.ItemID) bool { return gone[id] })
	})
	k.clear()
	k.add(kept...)
	return gone
}

func (k *marks) clear() { k.items, k.ids = nil, itemSet{} }
