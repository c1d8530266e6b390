package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/signoff/signoff/engine/store"
)

// Delegate gives an item to a person or group in place of those who have it.
// It refuses one who has another vote in the same step.
func (e *Engine) Delegate(tx *store.Tx, id ItemID, actor, to, comment string) error {
	r, _, err := e.undecided(tx, id)
	if err != nil {
		return err
	}
	to = strings.TrimSpace(to)
	switch {
	case to == "":
		return errors.New("name the person or group to delegate to")
	case !e.known(to):
		return fmt.Errorf("%q is no known person or group", to)
	}
	t, own := r.voteOf(id)
	people := append(e.members([]string{to}), to)
	for i, s := range t.Votes {
		if i != own && indexFold(people, s.Who) >= 0 {
			return fmt.Errorf("%s already has a say in this step, and cannot count twice; delegate to somebody else", s.Who)
		}
	}
	return r.drive(delegated{id, actor, to, comment})
}

type reassign delegated

func (ef reassign) perform(r *run) (input, error) {
	item, _ := items.Get(r.tx, store.ID(ef.item))
	item.reassign([]string{ef.to})
	item.Personal = true
	if ef.comment != "" && !item.Failure {
		item.Note = ef.comment
	}
	items.Put(r.tx, store.ID(ef.item), item)
	return nil, r.report(Event{
		Kind: ItemDelegated, Node: r.m.Node(item.Node), Item: item.Item, Actor: ef.actor, Cause: ef.comment, Added: item.Assignees,
	})
}

// Back withdraws the items of a step and reopens the human step before it, or
// the turn before it. After an AND join or a child node, it reopens all of that.
func (e *Engine) Back(tx *store.Tx, id ItemID, actor, comment string) error {
	r, item, err := e.undecided(tx, id)
	switch {
	case err != nil:
		return err
	case r.Paused:
		return ErrPaused
	case !item.CanBack:
		return fmt.Errorf("no person's step comes before %s, so there is none to go back to", item.Title)
	}
	return r.drive(sentBack{id, actor, comment})
}
