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
type effect func(*run) (answer input, err error)

// news is an [Event] that is about no item, in a tenth of the room.
type news struct {
	Kind         EventKind
	Node         *Node
	Actor, Cause string
}

func (mv *move) emit(n news) {
	mv.addEffect(func(r *run) (input, error) {
		return nil, r.report(Event{Kind: n.Kind, Node: n.Node, Actor: n.Actor, Cause: n.Cause})
	})
}

// A question runs the program's own code for a token, and returns the answer, if there is one.
type question func(*run, *token, Call) (input, error)

func (mv *move) ask(visit int, q question) {
	mv.addEffect(func(r *run) (input, error) { return r.ask(visit, q), nil })
}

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
		id := *task
		*task = 0
		mv.addEffect(func(r *run) (input, error) {
			r.e.queue.Cancel(r.tx, id)
			return nil, nil
		})
	}
}

func (mv *move) sendToChild(to InstanceID, in input) {
	mv.addEffect(func(r *run) (input, error) {
		if _, ends := in.(aborted); ends { // one that has not begun must run no step
			r.outbox.messages = slices.DeleteFunc(r.outbox.messages, func(msg message) bool { return msg.to == to })
		}
		r.outbox.messages = append(r.outbox.messages, message{to: to, in: in})
		return nil, nil
	})
}

// openItem stores an item, and gives it to one of a token's votes.
func (r *run) openItem(visit, vote int, item Item) (input, error) {
	t := r.visit(visit)
	if t == nil {
		return nil, nil
	}
	item.ID = ItemID(items.NextID(r.tx))
	t.Votes[vote].Item = item.ID
	items.Put(r.tx, store.ID(item.ID), storedItem{Item: item})
	return nil, r.report(Event{Kind: ItemOpened, Node: r.m.Node(item.Node), Item: item})
}

// The routes of a failure's item.
const (
	routeRetry = "retry"
	routeAbort = "abort"
)

func (r *run) openFailure(visit int) (input, error) {
	t := r.visit(visit)
	if t == nil || r.e.opts.Admins == nil {
		return nil, nil
	}
	return r.openItem(visit, 0, Item{
		Instance: r.ID, Node: t.Node, Title: r.m.Node(t.Node).Name() + " failed", Opened: r.tx.Now(),
		Assignees: union(r.e.opts.Admins()), Routes: []string{routeRetry, routeAbort}, Failure: true, Note: t.Cause,
	})
}

// emitForItem reports an event of an item that stays open.
func (mv *move) emitForItem(id ItemID, event Event) {
	mv.addEffect(func(r *run) (input, error) {
		event.Item, _ = r.e.Item(r.tx, id)
		if event.Item.Held != nil {
			return nil, nil // it has been decided
		}
		return nil, r.report(event)
	})
}

func (mv *move) closeItem(id ItemID, event Event) {
	mv.addEffect(func(r *run) (input, error) {
		item := r.decided
		if item == nil || item.ID != id {
			stored, _ := items.Get(r.tx, store.ID(id))
			item = &stored
		}
		items.Delete(r.tx, store.ID(id))
		if item.Timer != 0 {
			r.e.queue.Cancel(r.tx, item.Timer)
		}
		event.Item, event.Node = item.Item, r.m.Node(item.Node)
		return nil, r.report(event)
	})
}
