package tui

import (
	"context"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

const (
	// reactionTime is how long after the screen changes by itself a key may
	// still have been meant for what was there before.
	reactionTime = time.Second
	// followTime is how long the list's cursor waits for a lost item's
	// successor. After that the person is reading something else.
	followTime = 3 * time.Second
)

// succession handles an item that ends under the cursor by no act of the
// person's: it says so, and keeps their keys from whatever takes its place.
type succession struct {
	lost     *desk.Item
	lostAt   time.Time
	lostItem feed[desk.ItemID, desk.Review]
	told     bool

	// pinned keeps the open review on its item, wherever the list's cursor goes.
	pinned    bool
	newcomers map[desk.ItemID]newcomer
	// earlier is the version that was being read, for its successor to be compared with.
	earlier desk.Review
}

// A newcomer is an item that came under the cursor without the cursor moving.
type newcomer struct {
	arrived time.Time
	// unread holds for a new version of the same page, which looks too much
	// like the old for time alone to tell that it has been noticed.
	unread bool
}

func (r *review) noteLoss(it desk.Item) {
	if r.lost == nil || r.lost.ID != it.ID {
		r.lost, r.lostAt, r.told = &it, time.Now(), false
		r.lostItem.drop()
		r.keepForComparison(it.ID)
		r.pinned = r.pinned || r.ref == desk.Ref(it.ID)
		r.ui.warn(mention(it.Title, it.Page) + " has changed or been decided.")
	}
}

// keepForComparison keeps the page that was laid out last, if it is of this item and was read.
func (r *review) keepForComparison(id desk.ItemID) {
	if r.arranged.Item.ID == id && !r.newcomers[id].unread {
		r.earlier = r.arranged
	}
}

// isNewerVersion reports whether the page is a newer version of the one that was
// being read, and the desk has nothing else to compare it with.
func (r *review) isNewerVersion() bool {
	page, was := r.page.value, r.earlier.Item
	return page.Item.Page == was.Page && page.Item.ID != was.ID && page.Round == r.earlier.Round && !page.Compared && page.Rejection == nil
}

func (r *review) noteNewcomer(id desk.ItemID, samePage bool) {
	if r.newcomers == nil {
		r.newcomers = map[desk.ItemID]newcomer{}
	}
	r.newcomers[id] = newcomer{time.Now(), samePage || r.newcomers[id].unread}
}

func (r *review) loadLostItem() {
	if r.lost == nil {
		return
	}
	id := r.lost.ID
	r.lostItem.want(r.ui, id, func(ctx context.Context, d Desk) (desk.Review, error) { return d.Review(ctx, desk.Ref(id)) }, r.reportLoss)
}

// reportLoss tells what became of the lost item, and follows it to its successor.
func (r *review) reportLoss(old desk.Review) {
	if r.lost == nil || r.lost.ID != old.Item.ID {
		return
	}
	name, end := mention(old.Item.Title, old.Item.Page), old.Ended
	switch {
	case r.told:
	case end == nil:
		r.ui.warn(name + " is no longer in this list.")
	case end.Refusal == desk.OutOfDate && end.Next != "":
		r.ui.warn(name + " changed while you were looking at it.")
	default:
		r.ui.warn(name + ": " + end.Message)
	}
	r.told = true
	staying := r.ref == desk.Ref(r.lost.ID)
	if end == nil || end.Next == "" || !staying && time.Since(r.lostAt) > followTime {
		return
	}
	r.lost, r.pinned = nil, true
	r.noteNewcomer(end.Next, true)
	r.show(desk.Ref(end.Next))
	if r.inList && r.items.id != end.Next {
		r.items.seek(end.Next)
	}
}

// forgetLoss is called when the person goes to a page by their own choice.
func (r *review) forgetLoss() {
	r.lost, r.pinned = nil, false
	r.acknowledge()
}

// justAppeared reports whether the page on screen is a newcomer that there has been no time to react to.
func (r *review) justAppeared() bool {
	n, ok := r.newcomers[r.item().ID]
	return ok && (time.Since(n.arrived) < reactionTime || r.drawnAt.Sub(n.arrived) < requestTimeout && time.Since(r.drawnAt) < reactionTime)
}

// acknowledge notes a key that shows the person to have noticed the page on screen.
func (r *review) acknowledge() {
	if r.loaded() && !r.justAppeared() {
		delete(r.newcomers, r.item().ID)
	}
}

// unnoticed reports whether a decision now could be meant for the item that this
// one replaced. It says so once; the same key, pressed again, then counts.
func (r *review) unnoticed() bool {
	unnoticed := r.justAppeared() || r.newcomers[r.item().ID].unread
	r.acknowledge()
	return unnoticed
}

// cursorDisplaced notes that the list's cursor has come to another item without a key.
func (r *review) cursorDisplaced(lost desk.Item, sought bool) {
	if lost.ID != "" {
		r.noteLoss(lost)
	}
	if it, ok := r.items.current(); ok {
		samePage := r.lost != nil && r.lost.Page == it.Page
		if samePage || sought || lost.ID != "" || r.lost != nil && time.Since(r.lostAt) < reactionTime {
			r.noteNewcomer(it.ID, samePage)
		}
	}
}
