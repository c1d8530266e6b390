package engine

import (
	"errors"
	"fmt"

	"github.com/signoff/signoff/engine/store"
)

// A run is one instance inside one transaction.
type run struct {
	e  *Engine
	tx *store.Tx
	m  *Model
	state
	outbox *outbox
	// indexed is the state under which the store lists it, if it does.
	indexed State
	// decided is the item that the command is about, so that it is decoded once.
	decided *storedItem
}

// An outbox holds the messages between parents and children within one command.
// A message waits until its sender is saved, so that no instance is moved
// from inside its own move.
type outbox struct {
	messages []message
	started  int // counts the children that the command has started
}

type message struct {
	to      InstanceID
	in      input
	unsaved *run // the recipient, if it is not stored yet
}

func (e *Engine) loadRun(tx *store.Tx, id InstanceID) (*run, error) {
	s, ok := load(tx, store.ID(id))
	if !ok {
		return nil, fmt.Errorf("instance %d: %w", id, ErrNoInstance)
	}
	m, err := e.model(tx, s.Version)
	return &run{e: e, tx: tx, m: m, state: s, indexed: s.State}, err
}

// drive feeds an input to the instance, and moves it and its relatives on
// until only tasks and people can.
func (r *run) drive(first input) error {
	p := &outbox{messages: []message{{to: r.ID, in: first}}}
	if r.State.Ended() {
		return ErrEnded
	}
	var gone InstanceID
	for len(p.messages) > 0 {
		msg := p.messages[0]
		p.messages = p.messages[1:]
		to, err := r.recipient(msg)
		if errors.Is(err, ErrNoInstance) || err == nil && to.State.Ended() {
			continue
		}
		if err != nil {
			return err
		}
		to.outbox = p
		if err := to.applyInput(msg.in); err != nil {
			return err
		}
		if to.Parent == 0 && to.isDiscarded() {
			gone = to.ID
		}
	}
	if gone != 0 {
		deleteWithChildren(r.tx, gone)
	}
	return nil
}

func (r *run) recipient(msg message) (*run, error) {
	switch {
	case msg.to == r.ID:
		return r, nil
	case msg.unsaved != nil:
		children.Put(r.tx, store.ID(r.Root).ID(uint64(msg.to)), nil)
		return msg.unsaved, nil
	}
	return r.e.loadRun(r.tx, msg.to)
}

// applyInput applies an input, and then the answers to its effects.
func (r *run) applyInput(first input) error {
	for inputs := []input{first}; len(inputs) > 0 && !r.State.Ended(); inputs = inputs[1:] {
		next, effects, err := advance(r.m, r.state, inputs[0], r.tx.Now())
		if err != nil {
			return err
		}
		r.state = next
		for _, ef := range effects {
			answer, err := ef(r)
			if err != nil {
				return err
			}
			if answer != nil {
				inputs = append(inputs, answer)
			}
		}
	}
	r.save()
	if r.Parent != 0 {
		r.outbox.messages = append(r.outbox.messages, message{to: r.Parent, in: r.reportToParent()})
	}
	return nil
}

func (r *run) isDiscarded() bool { return r.m.Transient && r.State.Ended() }

func (r *run) save() {
	r.state = r.withDerived()
	if r.isDiscarded() {
		deleteInstance(r.tx, r.ID)
	} else {
		instances.Put(r.tx, store.ID(r.ID), r.withoutDerived())
		r.index()
	}
	if r.State.Ended() && r.Key != "" {
		live.Delete(r.tx, liveKey(r.Key, r.Model))
	}
}

func (r *run) index() {
	if r.indexed == r.State {
		return
	}
	if r.indexed != "" {
		byState.Delete(r.tx, stateKey(r.indexed, r.ID))
	}
	byState.Put(r.tx, stateKey(r.State, r.ID), nil)
	r.indexed = r.State
}

func (r *run) call(t *token) Call {
	return Call{Instance: r.Instance, Node: r.m.Node(t.Node), DoneBy: t.DoneBy, Set: Metadata{}}
}

// ask runs the program's own code for a token. If that fails, its writes are
// taken back and the token fails; the command goes on.
func (r *run) ask(visit int, q question) (answer input) {
	t := r.visit(visit)
	if t == nil {
		return nil
	}
	err := r.tx.Try(func() (err error) {
		answer, err = q(r, t, r.call(t))
		return err
	})
	if err != nil {
		return tokenFailed{visit, err.Error()}
	}
	return answer
}

func (r *run) report(ev Event) error {
	ev.Instance = r.Instance
	return r.e.report(r.tx, ev)
}
