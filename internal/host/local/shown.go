package local

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// saveShownEvery bounds how often mere reading writes to the store, since each
// write makes every open inbox reload. A crash forgets at most this much reading.
const saveShownEvery = 5 * time.Second

// A reader is one person on one page.
type reader struct {
	page   ledger.PageID
	person string
}

// unsavedShown maps a [reader] to the [ledger.Shown] that the store does not have yet.
type unsavedShown = sync.Map

// MarkShown implements [desk.Reviews].
func (d *Desk) MarkShown(_ context.Context, showing desk.Showing) (struct{}, error) {
	err := d.DB.View(func(tx *store.Tx) error {
		for _, page := range showing.Pages {
			d.markShown(tx, page)
		}
		return nil
	})
	if err == nil && showing.SaveNow {
		err = d.saveShown()
	}
	return struct{}{}, err
}

func (d *Desk) markShown(tx *store.Tx, page desk.Shown) {
	rev := ledger.GetRevision(tx, ledger.RevisionID(page.RevisionID))
	if rev.ID == 0 { // the item is not about a page
		return
	}
	shown := ledger.Shown{Revision: rev.ID}
	id, hasItem := parseItemID(desk.Ref(page.Item))
	if hasItem {
		c, _ := ledger.GetCard(tx, id)
		shown.Item, shown.Kind, shown.TakeDown, shown.Opened = id, c.Item.Kind, c.Item.TakeDown, c.Item.Opened
		shown.Newest = ledger.NewestCard(tx)
	}
	d.shown.Store(reader{rev.Page, d.Person}, shown)
}

// SaveShownRegularly stores what people were shown at intervals, and once more when ctx ends.
func (s *Site) SaveShownRegularly(ctx context.Context) {
	ticker := time.NewTicker(saveShownEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
		_ = s.saveShown() // what a full disk refuses stays in memory, and still counts
	}
}

func (s *Site) saveShown() error {
	empty := true
	s.shown.Range(func(_, _ any) bool {
		empty = false
		return false
	})
	if empty {
		return nil
	}
	return s.DB.Update(func(tx *store.Tx) error {
		for key, shown := range s.shown.Range {
			r := key.(reader)
			ledger.PutShown(tx, r.page, r.person, shown.(ledger.Shown))
			tx.OnCommit(func() { s.shown.CompareAndDelete(r, shown) }) // a newer one stays
		}
		return nil
	})
}

// refuseUnseen refuses a card if the caller was last shown something else of
// its page, and left that undecided: by the page's path, they mean what they saw.
// It must be called in a transaction that writes, so that no save is under way.
func (d *Desk) refuseUnseen(tx *store.Tx, c ledger.Card) *refusal {
	shown, found := d.lastShown(tx, c.Page)
	if !found || shown.Matches(tx, c) || shown.DecidedBy(tx, d.Person) {
		return nil
	}
	seen := "it"
	if shown.Item != 0 {
		seen = fmt.Sprintf("item %d", shown.Item)
	}
	change := "the page has changed"
	if c.Item.TakeDown && !shown.TakeDown {
		change = "the question is now whether to take the page down, which is new"
	} else if shown.Revision == c.Revision {
		change = "the question has changed"
	}
	refused := refuse(desk.OutOfDate, "out of date: %s since you were shown %s; read it with %s, then decide", change, seen, d.showCommand(c.ID))
	refused.Next = c.Item.ID
	return refused
}

// lastShown returns what the caller was last shown of a page, and whether they were shown anything.
func (d *Desk) lastShown(tx *store.Tx, page ledger.PageID) (ledger.Shown, bool) {
	if unsaved, ok := d.shown.Load(reader{page, d.Person}); ok {
		return unsaved.(ledger.Shown), true
	}
	return ledger.GetShown(tx, page, d.Person)
}

// showCommand returns, in quotes, the command that shows the caller an item.
func (d *Desk) showCommand(id engine.ItemID) string {
	command := fmt.Sprintf("signoff show %d", id)
	if d.Person != d.Account {
		command += " --as " + d.Person
	}
	return strconv.Quote(command)
}
