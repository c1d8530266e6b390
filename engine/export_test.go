package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/store"
)

// Audit returns every breach of the engine's invariants: a token that nothing
// will move on, or an item or a child that nothing waits for.
func (e *Engine) Audit(tx *store.Tx) error {
	var faults []error
	for item := range e.Items(tx) {
		if in, _ := e.Instance(tx, item.Instance); in.State.Ended() || !slices.Contains(in.Items, item.ID) {
			faults = append(faults, fmt.Errorf("item %d is open, but its instance is %+v", item.ID, in))
		}
	}
	for s := range instances.Scan(tx, nil) {
		s = s.withDerived()
		if s.State.Ended() != (len(s.Tokens) == 0) || s.State == "" {
			faults = append(faults, fmt.Errorf("instance %d is %q with %d tokens", s.ID, s.State, len(s.Tokens)))
		}
		if byState.Get(tx, stateKey(s.State, s.ID)) == nil {
			faults = append(faults, fmt.Errorf("instance %d is not listed as %s", s.ID, s.State))
		}
		if !s.State.Ended() && !slices.ContainsFunc(loadWithChildren(tx, s.Root), func(other state) bool { return other.ID == s.ID }) {
			faults = append(faults, fmt.Errorf("instance %d is live, but its root does not wait for it", s.ID))
		}
		for _, t := range s.Tokens {
			if !e.sound(tx, s, t) {
				faults = append(faults, fmt.Errorf("instance %d is stuck at %+v", s.ID, t))
			}
		}
	}
	for key := range byState.Scan(tx, nil) {
		listed, _ := key.CutName()
		if in, _ := e.Instance(tx, InstanceID(key.LastID())); string(in.State) != listed {
			faults = append(faults, fmt.Errorf("instance %d is listed as %s, and is %q", key.LastID(), listed, in.State))
		}
	}
	return errors.Join(faults...)
}

func (e *Engine) sound(tx *store.Tx, s state, t token) bool {
	for _, id := range t.items() {
		if _, open := e.Item(tx, id); !open {
			return false
		}
	}
	if t.Phase != failed && !s.Paused && !t.nextAlarm().IsZero() && !e.queue.Has(tx, t.Alarm) {
		return false
	}
	switch t.Phase {
	case working, polling, sleeping:
		return s.Paused || e.queue.Has(tx, t.Task)
	case human:
		return len(t.items()) > 0
	case failed:
		return len(t.items()) == 1 || e.opts.Admins == nil
	case joined:
		f := t.Past.Forks[len(t.Past.Forks)-1]
		return s.token(func(other *token) bool { return other.in(f) && other.Phase != joined }) != nil
	case nesting:
		live := slices.DeleteFunc(t.Children, func(c child) bool { return c.State.Ended() })
		return len(live) > 0 && !slices.ContainsFunc(live, func(c child) bool {
			in, _ := e.Instance(tx, c.ID)
			return in.State != c.State || in.Paused != s.Paused
		})
	}
	return t.Phase == listening
}

var FixStoredMeanings = (*Model).fixStoredMeanings
