package local

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"sync"
	"time"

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

// unsavedShown holds what people were shown until the store has it. Its zero value is ready for use.
type unsavedShown struct {
	mu     sync.Mutex
	latest map[reader]ledger.Shown
}

func (u *unsavedShown) put(r reader, shown ledger.Shown) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.latest == nil {
		u.latest = map[reader]ledger.Shown{}
	}
	u.latest[r] = shown
}

func (u *unsavedShown) get(r reader) (ledger.Shown, bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	shown, ok := u.latest[r]
	return shown, ok
}

func (u *unsavedShown) all() map[reader]ledger.Shown {
	u.mu.Lock()
	defer u.mu.Unlock()
	return maps.Clone(u.latest)
}

// forget drops the entries that were saved and have not been replaced since.
func (u *unsavedShown) forget(saved map[reader]ledger.Shown) {
	u.mu.Lock()
	defer u.mu.Unlock()
	maps.DeleteFunc(u.latest, func(r reader, shown ledger.Shown) bool { return saved[r] == shown })
}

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
	id, hasItem := itemID(desk.Ref(page.Item))
	if hasItem {
		c, _ := ledger.GetCard(tx, id)
		shown.Item, shown.Kind, shown.TakeDown, shown.Opened = id, c.Item.Kind, c.Item.TakeDown, c.Item.Opened
	}
	d.shown.put(reader{rev.Page, d.Person}, shown)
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
	if len(s.shown.all()) == 0 {
		return nil
	}
	return s.DB.Update(func(tx *store.Tx) error {
		unsaved := s.shown.all()
		for r, shown := range unsaved {
			ledger.PutShown(tx, r.page, r.person, shown)
		}
		tx.OnCommit(func() { s.shown.forget(unsaved) })
		return nil
	})
}

// refuseUnseen refuses a card if the caller was last shown something else of
// its page, and left that undecided: by the page's path, they mean what they saw.
// It must be called in a transaction that writes, so that no save is under way.
func (d *Desk) refuseUnseen(tx *store.Tx, c ledger.Card) *refusal {
	shown, found := d.shown.get(reader{c.Page, d.Person})
	if !found {
		shown, found = ledger.GetShown(tx, c.Page, d.Person)
	}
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
	command := fmt.Sprintf("signoff show %d", c.ID)
	if d.Person != d.Account {
		command += " --as " + d.Person
	}
	refused := refuse(desk.OutOfDate, "out of date: %s since you were shown %s; read it with %s, then decide", change, seen, strconv.Quote(command))
	refused.Next = c.Item.ID
	return refused
}
