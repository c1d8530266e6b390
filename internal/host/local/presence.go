package local

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// presences is who has which page open. It is only in memory: screens repeat
// what they say, so the site's next owner soon knows it too.
type presences struct {
	mu      sync.Mutex
	screens map[screen]visit
}

type screen struct{ person, id string }

type visit struct {
	page    ledger.PageID
	editing bool
	ends    time.Time
}

// set notes a screen's visit, which to page 0 is none, and forgets those that have lapsed.
func (ps *presences) set(s screen, v visit, now time.Time) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.screens == nil {
		ps.screens = map[screen]visit{}
	}
	ps.screens[s] = v
	maps.DeleteFunc(ps.screens, func(_ screen, v visit) bool { return v.page == 0 || !v.ends.After(now) })
}

// at returns the people who have a page open, with whether each is editing it.
func (ps *presences) at(page ledger.PageID, now time.Time) map[string]bool {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	editing := map[string]bool{}
	for s, v := range ps.screens {
		if v.page == page && v.ends.After(now) {
			editing[s.person] = editing[s.person] || v.editing
		}
	}
	return editing
}

// Attend implements [desk.Triage].
func (d *Desk) Attend(_ context.Context, a desk.Attendance) ([]desk.Presence, error) {
	return read(d, func(tx *store.Tx) ([]desk.Presence, error) {
		v := visit{editing: a.Editing && d.mayAct() == nil, ends: tx.Now().Add(desk.PresenceLife)}
		if p, ok := ledger.PageAt(tx, d.sitePath(a.Page)); ok && d.canRead(tx, p) {
			v.page = p.ID
		}
		d.presences.set(screen{d.Person, a.Screen}, v, tx.Now())
		return d.colleaguesAt(tx, v.page), nil
	})
}

// colleaguesAt returns the others who have a page open, by name.
func (d *Desk) colleaguesAt(tx *store.Tx, page ledger.PageID) []desk.Presence {
	editing, others := d.presences.at(page, tx.Now()), []desk.Presence{}
	for _, person := range slices.Sorted(maps.Keys(editing)) {
		if person != d.Person {
			others = append(others, desk.Presence{Person: person, Name: cmp.Or(d.settings().People[person].Name, person), Editing: editing[person]})
		}
	}
	return others
}

// refuseBusy refuses an approval of a page that a colleague is editing, or is nil.
func (d *Desk) refuseBusy(tx *store.Tx, page ledger.PageID) *refusal {
	var editors []string
	for _, other := range d.colleaguesAt(tx, page) {
		if other.Editing {
			editors = append(editors, other.Name)
		}
	}
	switch len(editors) {
	case 0:
		return nil
	case 1:
		return refuse(desk.Busy, "%s is editing this page", editors[0])
	}
	return refuse(desk.Busy, "%s are editing this page", strings.Join(editors, " and "))
}
