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
	Assignees []string   `json:"assignees"` // people and groups
	Routes    []string   `json:"routes"`
	Rejects   []string   `json:"rejects,omitempty"` // the routes that turn the work down
	Handed    bool       `json:"handed,omitempty"`  // by a step, rather than opened by a human node
	Opened    time.Time  `json:"opened"`
	Due       time.Time  `json:"due,omitzero"`
	Escalated bool       `json:"escalated,omitempty"`
	Held      *Decision  `json:"held,omitempty"`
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

// Complete applies a decision, and moves the instance on as far as the transaction can.
func (e *Engine) Complete(tx *store.Tx, id ItemID, d Decision) error {
	item, err := undecided(tx, id, d.Route)
	if err != nil {
		return err
	}
	return e.send(tx, item.Instance, decided{id, d})
}

// Hold stores a decision on its item and applies it at the given time, unless
// Undo or Confirm comes first.
func (e *Engine) Hold(tx *store.Tx, id ItemID, d Decision, until time.Time) error {
	item, err := undecided(tx, id, d.Route)
	if err != nil {
		return err
	}
	in, _ := e.Instance(tx, item.Instance)
	item.Held = &d
	item.Timer = e.queue.Add(tx, queue.Task{
		Lane: heldLane, Topic: in.Key, NotBefore: until, Payload: strconv.FormatUint(uint64(id), 10),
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
	return e.send(tx, item.Instance, decided{id, *item.Held})
}

func undecided(tx *store.Tx, id ItemID, route string) (storedItem, error) {
	item, ok := items.Get(tx, store.ID(id))
	switch {
	case !ok:
		return item, ErrNoItem
	case item.Held != nil:
		return item, ErrHeld
	case !slices.Contains(item.Routes, route):
		return item, fmt.Errorf("%s has no route %q; it offers %s", item.Title, route, strings.Join(item.Routes, ", "))
	}
	return item, nil
}
