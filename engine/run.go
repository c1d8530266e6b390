package engine

import (
	"fmt"

	"github.com/signoff/signoff/engine/store"
)

// A run is one instance inside one transaction.
type run struct {
	e  *Engine
	tx *store.Tx
	m  *Model
	state
}

func (e *Engine) resume(tx *store.Tx, id InstanceID) (*run, error) {
	s, ok := instances.Get(tx, store.ID(id))
	if !ok {
		return nil, fmt.Errorf("instance %d: %w", id, ErrNoInstance)
	}
	m, err := e.model(tx, s.Version)
	return &run{e, tx, m, s}, err
}

// drive feeds an input to the instance, and then the answers to its effects,
// until only tasks and people can move it on.
func (r *run) drive(first input) error {
	for inputs := []input{first}; len(inputs) > 0; inputs = inputs[1:] {
		next, effects, err := advance(r.m, r.state, inputs[0], r.tx.Now())
		if err != nil {
			return err
		}
		r.state = next
		for _, ef := range effects {
			answer, err := ef.perform(r)
			if err != nil {
				return err
			}
			if answer != nil {
				inputs = append(inputs, answer)
			}
		}
	}
	r.save()
	return nil
}

func (r *run) save() {
	r.Items = nil
	for _, t := range r.Tokens {
		if t.Item != 0 {
			r.Items = append(r.Items, t.Item)
		}
	}
	instances.Put(r.tx, store.ID(r.ID), r.state)
	if r.State.Ended() && r.Key != "" {
		live.Delete(r.tx, liveKey(r.Key, r.Model))
	}
}

func (r *run) call(t *token) Call {
	return Call{Instance: r.Instance, Node: r.m.Node(t.Node), DoneBy: t.DoneBy}
}

// ask runs the program's own code for a token. If that fails, its writes are
// taken back and the token fails; the command goes on.
func (r *run) ask(visit int, question func(Call) (input, error)) (answer input) {
	err := r.tx.Try(func() (err error) {
		answer, err = question(r.call(r.visit(visit)))
		return err
	})
	if err != nil {
		return broke{visit, err.Error()}
	}
	return answer
}

func (r *run) report(ev Event) error {
	ev.Instance = r.Instance
	return r.e.report(r.tx, ev)
}
