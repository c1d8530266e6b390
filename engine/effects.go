package engine

import (
	"slices"
	"strconv"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

// An effect is what advance asks of the store, the queue or the program. Its
// answer, if it has one, is the instance's next input. One for a visit that
// the same move has ended does nothing.
type effect interface {
	perform(*run) (answer input, err error)
}

type emit struct{ event Event }

func (ef emit) perform(r *run) (input, error) { return nil, r.report(ef.event) }

// schedule replaces a token's task, or its alarm.
type schedule struct {
	visit    int
	lane     string
	at       time.Time
	alarm    bool
	attempts int
}

func (ef schedule) perform(r *run) (input, error) {
	t := r.visit(ef.visit)
	if t == nil {
		return nil, nil
	}
	task := &t.Task
	if ef.alarm {
		task = &t.Alarm
	}
	if *task != 0 {
		r.e.queue.Cancel(r.tx, *task)
	}
	*task = r.e.queue.Add(r.tx, queue.Task{
		Lane: ef.lane, Topic: r.Subject, NotBefore: ef.at, Attempts: ef.attempts, Payload: strconv.FormatUint(uint64(r.ID), 10),
	})
	return nil, nil
}

func (mv *move) cancel(task *queue.TaskID) {
	if *task != 0 {
		mv.addEffect(cancelTask{*task})
		*task = 0
	}
}

type cancelTask struct{ id queue.TaskID }

func (ef cancelTask) perform(r *run) (input, error) {
	r.e.queue.Cancel(r.tx, ef.id)
	return nil, nil
}

// sendToChild sends an input to a child.
type sendToChild struct {
	to InstanceID
	in input
}

func (ef sendToChild) perform(r *run) (input, error) {
	if _, ends := ef.in.(aborted); ends { // one that has not begun must run no step
		r.outbox.messages = slices.DeleteFunc(r.outbox.messages, func(msg message) bool { return msg.to == ef.to })
	}
	r.outbox.messages = append(r.outbox.messages, message{to: ef.to, in: ef.in})
	return nil, nil
}

type openItem struct {
	visit, vote int
	item        Item
}

func (ef openItem) perform(r *run) (input, error) {
	t, item := r.visit(ef.visit), ef.item
	if t == nil {
		return nil, nil
	}
	item.ID = ItemID(items.NextID(r.tx))
	t.Votes[ef.vote].Item = item.ID
	items.Put(r.tx, store.ID(item.ID), storedItem{Item: item})
	return nil, r.report(Event{Kind: ItemOpened, Node: r.m.Node(item.Node), Item: item})
}

// The routes of a failure's item.
const (
	routeRetry = "retry"
	routeAbort = "abort"
)

type openFailure struct{ visit int }

func (ef openFailure) perform(r *run) (input, error) {
	t := r.visit(ef.visit)
	if t == nil || r.e.opts.Admins == nil {
		return nil, nil
	}
	return openItem{visit: t.Visit, item: Item{
		Instance: r.ID, Node: t.Node, Title: r.m.Node(t.Node).Name() + " failed", Opened: r.tx.Now(),
		Assignees: union(r.e.opts.Admins()), Routes: []string{routeRetry, routeAbort}, Failure: true, Note: t.Cause,
	}}.perform(r)
}

// emitForItem reports an event of an item that stays open.
type emitForItem struct {
	id    ItemID
	event Event
}

func (ef emitForItem) perform(r *run) (input, error) {
	ef.event.Item, _ = r.e.Item(r.tx, ef.id)
	if ef.event.Item.Held != nil {
		return nil, nil // it has been decided
	}
	return nil, r.report(ef.event)
}

type closeItem struct {
	id    ItemID
	event Event
}

func (ef closeItem) perform(r *run) (input, error) {
	item := r.decided
	if item.ID != ef.id {
		item, _ = items.Get(r.tx, store.ID(ef.id))
	}
	items.Delete(r.tx, store.ID(ef.id))
	if item.Timer != 0 {
		r.e.queue.Cancel(r.tx, item.Timer)
	}
	ef.event.Item, ef.event.Node = item.Item, r.m.Node(item.Node)
	return nil, r.report(ef.event)
}
