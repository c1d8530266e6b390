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
	return r.drive(onVisit{t.Visit, func(mv *move, t *token) {
		if t.Votes[own].Who != "" {
			t.Votes[own].Who = to
		}
		mv.addEffect(func(r *run) (input, error) { return nil, r.reassign(id, actor, to, comment) })
	}})
}

func (r *run) reassign(id ItemID, actor, to, comment string) error {
	item, _ := items.Get(r.tx, store.ID(id))
	item.reassign([]string{to})
	item.Personal = true
	if comment != "" && !item.Failure {
		item.Note = comment
	}
	items.Put(r.tx, store.ID(id), item)
	return r.report(Event{
		Kind: ItemDelegated, Node: r.m.Node(item.Node), Item: item.Item, Actor: actor, Cause: comment, Added: item.Assignees,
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
	t, i := r.voteOf(id)
	return r.drive(onVisit{t.Visit, func(mv *move, t *token) { mv.sendBack(t, i, actor, comment) }})
}

// sendBack sends the work back from a token's vote number i.
func (mv *move) sendBack(t *token, i int, actor, comment string) {
	const cause = "sent back"
	item, n := t.Votes[i].Item, mv.m.Node(t.Node)
	mv.Unattended = 0
	mv.emitForItem(item, Event{Kind: ItemSentBack, Node: n, Actor: actor, Cause: comment})
	if n.Assign.Need == NeedInTurn && i > 0 {
		t.Votes[i].Item = 0
		mv.closeItem(item, Event{Kind: ItemWithdrawn, Cause: cause})
		mv.askInTurn(t, i-1, comment)
		return
	}
	last := len(t.Past.Trail) - 1
	to := t.Past.Trail[last]
	t.Past.Trail, t.Past.Note = t.Past.Trail[:last], comment
	mv.leave(t, to, cause)
}
