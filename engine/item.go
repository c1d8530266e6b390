package engine

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

// An ItemID names a work item. Ids ascend.
type ItemID uint64

// An Item is work that waits for a person. The first to decide ends it.
// Who may decide is for the caller to say: the engine does not resolve groups.
type Item struct {
	ID        ItemID     `json:"id"`
	Instance  InstanceID `json:"instance"`
	Node      string     `json:"node"`
	Title     string     `json:"title"`
	Assignees []string   `json:"assignees"`       // people and groups
	Asked     []string   `json:"asked,omitempty"` // who had it first, once it is delegated or escalated
	Routes    []string   `json:"routes"`
	Rejects   []string   `json:"rejects,omitempty"` // the routes that turn the work down
	Handed    bool       `json:"handed,omitempty"`  // by a step, rather than opened by a human node
	Opened    time.Time  `json:"opened"`
	Due       time.Time  `json:"due,omitzero"`
	Escalated bool       `json:"escalated,omitempty"`
	Held      *Decision  `json:"held,omitempty"`

	Form []Field `json:"form,omitempty"` // what [Decision.Set] is to fill
	// Note is a failure's cause, the rejection that led here, or the comment
	// of whoever delegated the item or sent the work back.
	Note     string `json:"note,omitempty"`
	Failure  bool   `json:"failure,omitempty"` // its routes, retry and abort, do that to its failed instance
	CanBack  bool   `json:"canBack,omitempty"`
	Personal bool   `json:"personal,omitempty"` // one person's vote in a step of several, or delegated
}

// reassign gives an item other assignees.
func (item *Item) reassign(to []string) {
	if item.Asked == nil {
		item.Asked = item.Assignees
	}
	item.Assignees = to
}

// A Decision ends a work item.
type Decision struct {
	Actor   string   `json:"actor"`
	Route   string   `json:"route"`
	Comment string   `json:"comment,omitempty"`
	Set     Metadata `json:"set,omitempty"` // before any rule runs
}

type storedItem struct {
	Item
	Timer queue.TaskID `json:"timer,omitempty"` // applies the held decision
}

// items holds open items only.
const items store.Table[storedItem] = "engine.items"

// Item returns an open work item, and whether it is open.
func (e *Engine) Item(tx *store.Tx, id ItemID) (Item, bool) {
	item, ok := items.Get(tx, store.ID(id))
	return item.Item, ok
}

// Items yields every open work item, oldest first.
func (e *Engine) Items(tx *store.Tx) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for item := range items.Scan(tx, nil) {
			if !yield(item.Item) {
				return
			}
		}
	}
}

// OpenItems returns the open items of an instance and its descendants, oldest first.
func (e *Engine) OpenItems(tx *store.Tx, root InstanceID) (open []Item) {
	var ids []ItemID
	for _, s := range loadWithChildren(tx, root) {
		ids = append(ids, s.Items...)
	}
	slices.Sort(ids)
	for _, id := range ids {
		if item, ok := e.Item(tx, id); ok {
			open = append(open, item)
		}
	}
	return open
}

// Complete applies a decision, and moves the instance on as far as the
// transaction can. Unless it rejects, it must fill the form's required fields.
func (e *Engine) Complete(tx *store.Tx, id ItemID, d Decision) error {
	r, item, err := e.decidable(tx, id, &d)
	if err != nil {
		return err
	}
	r.decided = &item
	return r.drive(decided{id, d})
}

// CountsTwice reports whether a decision would be its actor's second towards
// the number of people that a step needs, as when one stands in for another.
func (e *Engine) CountsTwice(tx *store.Tx, id ItemID, d Decision) bool {
	if item, _ := e.Item(tx, id); !item.Personal || indexFold(item.Rejects, d.Route) >= 0 {
		return false
	}
	r, _, err := e.undecided(tx, id)
	if err != nil {
		return false
	}
	t, _ := r.voteOf(id)
	return r.m.Node(t.Node).Assign.Need == NeedSome && slices.ContainsFunc(t.Votes, func(s vote) bool {
		other, _ := e.Item(tx, s.Item)
		return strings.EqualFold(s.By, d.Actor) || other.Held != nil && strings.EqualFold(other.Held.Actor, d.Actor)
	})
}

// Hold stores a decision on its item and applies it at the given time, unless
// Undo or Confirm comes first.
func (e *Engine) Hold(tx *store.Tx, id ItemID, d Decision, until time.Time) error {
	r, item, err := e.decidable(tx, id, &d)
	if err != nil {
		return err
	}
	in := r.Instance
	item.Held = &d
	item.Timer = e.queue.Add(tx, queue.Task{
		Lane: heldLane, Topic: in.Subject, NotBefore: until, Payload: strconv.FormatUint(uint64(id), 10),
	})
	items.Put(tx, store.ID(id), item)
	return e.report(tx, Event{Kind: ItemHeld, Instance: in, Item: item.Item, Actor: d.Actor, Decision: d})
}

// Undo deletes the decision that an item holds.
func (e *Engine) Undo(tx *store.Tx, id ItemID) error {
	item, ok := items.Get(tx, store.ID(id))
	if !ok || item.Held == nil {
		return ErrNoItem
	}
	d := *item.Held
	e.queue.Cancel(tx, item.Timer)
	item.Held, item.Timer = nil, 0
	items.Put(tx, store.ID(id), item)
	in, _ := e.Instance(tx, item.Instance)
	return e.report(tx, Event{Kind: ItemUndone, Instance: in, Item: item.Item, Actor: d.Actor, Decision: d})
}

// Confirm applies the decision that an item holds, if it is open and holds one.
func (e *Engine) Confirm(tx *store.Tx, id ItemID) error {
	item, ok := items.Get(tx, store.ID(id))
	if !ok || item.Held == nil {
		return nil
	}
	r, err := e.loadRun(tx, item.Instance)
	if err != nil {
		return err
	}
	if veto, ok := r.heldRejection(id, item.Held.Route); ok {
		item = veto
	}
	return r.drive(decided{item.ID, *item.Held})
}

func (e *Engine) undecided(tx *store.Tx, id ItemID) (*run, storedItem, error) {
	item, ok := items.Get(tx, store.ID(id))
	switch {
	case !ok:
		return nil, item, ErrNoItem
	case item.Held != nil:
		return nil, item, ErrHeld
	}
	r, err := e.loadRun(tx, item.Instance)
	return r, item, err
}

// decidable checks a decision, and puts its route and values in their proper spelling.
func (e *Engine) decidable(tx *store.Tx, id ItemID, d *Decision) (*run, storedItem, error) {
	r, item, err := e.undecided(tx, id)
	i := indexFold(item.Routes, d.Route)
	switch {
	case err != nil:
		return nil, item, err
	case r.Paused:
		return nil, item, ErrPaused
	case i < 0:
		return nil, item, fmt.Errorf("%s has no route %q; it offers %s", item.Title, d.Route, strings.Join(item.Routes, ", "))
	}
	d.Route = item.Routes[i]
	if veto, ok := r.heldRejection(id, d.Route); ok {
		return nil, item, fmt.Errorf("%w: %s has just rejected the work", ErrHeld, veto.Held.Actor)
	}
	d.Set, err = e.checkFields(item.Form, d.Set, r.Metadata, !slices.Contains(item.Rejects, d.Route))
	return r, item, err
}

// heldRejection returns a held rejection that an approval could otherwise overtake, in
// a step that does not wait for everyone.
func (r *run) heldRejection(id ItemID, route string) (storedItem, bool) {
	t, _ := r.voteOf(id)
	if n := r.m.Node(t.Node); n.Assign.Need == NeedSome && t.Phase == human && !n.rejects(route) {
		for _, other := range t.items() {
			if item, _ := items.Get(r.tx, store.ID(other)); item.Held != nil && n.rejects(item.Held.Route) {
				return item, true
			}
		}
	}
	return storedItem{}, false
}
