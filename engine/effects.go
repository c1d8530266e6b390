package engine

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

// An effect is what advance asks of the store, the queue or the program. Its
// answer, if it has one, is the instance's next input.
type effect interface {
	perform(*run) (answer input, err error)
}

type emit struct{ event Event }

func (ef emit) perform(r *run) (input, error) { return nil, r.report(ef.event) }

type schedule struct {
	visit int
	lane  string
	at    time.Time
}

func (ef schedule) perform(r *run) (input, error) {
	r.visit(ef.visit).Task = r.e.queue.Add(r.tx, queue.Task{
		Lane: ef.lane, Topic: r.Key, NotBefore: ef.at, Payload: strconv.FormatUint(uint64(r.ID), 10),
	})
	return nil, nil
}

type cancelTask struct{ id queue.TaskID }

func (ef cancelTask) perform(r *run) (input, error) {
	r.e.queue.Cancel(r.tx, ef.id)
	return nil, nil
}

type runStep struct{ visit int }

func (ef runStep) perform(r *run) (input, error) {
	return r.ask(ef.visit, func(call Call) (input, error) {
		step, err := lookup(r.e, r.e.steps, "step", call.Node.Run)
		if err != nil {
			return nil, err
		}
		if step.Work != nil {
			return schedule{ef.visit, stepLane, r.tx.Now()}.perform(r)
		}
		result, err := step.Record(r.tx, call)
		if err != nil {
			return nil, err
		}
		return step.answer(ef.visit, result)
	}), nil
}

const defaultInterval = time.Minute

func (s Step) answer(visit int, result Result) (input, error) {
	if result.Wait && s.Poll == nil {
		return nil, queue.Permanent(fmt.Errorf("the step %s waits, but has no Poll", s.Name))
	}
	if s.Interval <= 0 {
		s.Interval = defaultInterval
	}
	return stepped{visit, result, s.Interval}, nil
}

type askChooser struct{ visit int }

func (ef askChooser) perform(r *run) (input, error) {
	return r.ask(ef.visit, func(call Call) (input, error) {
		chooser, err := lookup(r.e, r.e.choosers, "chooser", call.Node.Assign.Chooser)
		if err != nil {
			return nil, err
		}
		assignees, err := chooser.Choose(r.tx, call)
		return chosen{ef.visit, assignees}, err
	}), nil
}

type askRules struct {
	visit    int
	branches []Transition
}

func (ef askRules) perform(r *run) (input, error) {
	return r.ask(ef.visit, func(call Call) (input, error) {
		for _, branch := range ef.branches {
			if ok, err := r.holds(call, branch.Rule); ok || err != nil {
				return routed{ef.visit, branch.To}, err
			}
		}
		return routed{visit: ef.visit}, nil
	}), nil
}

func (r *run) holds(call Call, rule string) (bool, error) {
	switch {
	case rule == "":
		return true, nil
	case r.e.opts.Rule == nil:
		return false, errors.New("the model has a rule, and the engine has no Options.Rule")
	}
	return r.e.opts.Rule(r.tx, call, rule)
}

type openItem struct {
	visit int
	item  Item
}

func (ef openItem) perform(r *run) (input, error) {
	item := ef.item
	item.ID = ItemID(items.NextID(r.tx))
	r.visit(ef.visit).Item = item.ID
	items.Put(r.tx, store.ID(item.ID), storedItem{Item: item})
	return nil, r.report(Event{Kind: ItemOpened, Node: r.m.Node(item.Node), Item: item})
}

type closeItem struct {
	id    ItemID
	event Event
}

func (ef closeItem) perform(r *run) (input, error) {
	item, _ := items.Get(r.tx, store.ID(ef.id))
	items.Delete(r.tx, store.ID(ef.id))
	if item.Timer != 0 {
		r.e.queue.Cancel(r.tx, item.Timer)
	}
	ef.event.Item = item.Item
	return nil, r.report(ef.event)
}

type escalate struct {
	id   ItemID
	node *Node
}

func (ef escalate) perform(r *run) (input, error) {
	added := ef.node.Timeout.To
	if len(added) == 0 && r.e.opts.Escalate != nil {
		added = slices.Clone(r.e.opts.Escalate())
	}
	item, _ := items.Get(r.tx, store.ID(ef.id))
	item.Assignees, item.Escalated = union(item.Assignees, added), true
	items.Put(r.tx, store.ID(ef.id), item)
	return nil, r.report(Event{Kind: ItemEscalated, Node: ef.node, Item: item.Item, Added: added})
}
