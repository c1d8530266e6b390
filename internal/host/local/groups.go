package local

import (
	"context"
	"errors"
	"fmt"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/change"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/ledger"
)

// Group implements [desk.Reviews].
func (d *Desk) Group(_ context.Context, ref desk.Ref) (desk.Group, error) {
	return read(d, func(tx *store.Tx) (desk.Group, error) {
		out := desk.Group{Same: []desk.ItemID{}, Joined: []desk.Outcome{}}
		c, refused := d.findCard(tx, ref)
		if refused != nil || !c.Listed() || c.Group() == "" {
			return out, nil //nolint:nilerr // deciding it says why not
		}
		viewer := d.viewer(tx)
		if d.isAdmin() && !d.isAssigned(tx, c) { // they stand in for its assignees
			viewer.Names = c.Assignees
		}
		shown, wasShown := d.lastShown(tx, c.Page)
		for _, id := range ledger.WithChange(tx, viewer, c.Group()) {
			switch {
			case id == c.ID:
			case wasShown && shown.Item == c.ID && id > shown.Newest:
				late, _ := ledger.GetCard(tx, id)
				out.Joined = append(out.Joined, desk.Outcome{
					Ref: desk.Ref(late.Item.ID), Item: late.Item.ID, Page: late.Item.Page, Title: late.Item.Title, Refusal: desk.OutOfDate,
					Message: fmt.Sprintf("it got this change after you were shown item %d; read it with %s, then decide", c.ID, d.showCommand(id)),
				})
			default:
				out.Same = append(out.Same, ledger.FormatItemID(id))
			}
		}
		return out, nil
	})
}

// A lead is the item that a person has read for all those with the same change, as it was before they acted.
type lead struct {
	ledger.Card
	change  *change.Change // nil until it is needed
	decided bool           // it has been found so
}

// findLead returns a lead with no card if the ref names none.
func (d *Desk) findLead(ref desk.Ref) (*lead, error) {
	return read(d, func(tx *store.Tx) (*lead, error) {
		c, refused := d.findCard(tx, ref)
		if refused != nil {
			return &lead{}, nil //nolint:nilerr // deciding it says why not
		}
		err := d.Cards.RecheckLinks(tx, &c)
		return &lead{Card: c}, err
	})
}

// refuseStray refuses a card that does not have the lead's change, or no longer.
func (l *lead) refuseStray(c ledger.Card) *refusal {
	if l == nil || c.ID == l.ID || c.Follows(l.Card) {
		return nil
	}
	return refuse(desk.OutOfDate, "it does not have just the change of item %d; read it, and decide it by itself", l.ID)
}

// refuseUnlessLeadDecided refuses a card unless the caller's decision on the lead stands.
func (d *Desk) refuseUnlessLeadDecided(tx *store.Tx, l *lead, c ledger.Card) *refusal {
	if l == nil || c.ID == l.ID {
		return nil
	}
	if !l.decided {
		now, _ := ledger.GetCard(tx, l.ID)
		l.decided = l.Listed() && !now.Listed() && now.Withdrawn == "" && now.Signature.Actor == d.Person
	}
	if !l.decided {
		return refuse(desk.OutOfDate, "the item that stood for it was not decided")
	}
	return l.refuseStray(c)
}

// compareWithLead returns the lead's change and a card's.
func (d *Desk) compareWithLead(tx *store.Tx, l *lead, c ledger.Card) (first, own change.Change, err error) {
	if l.change == nil {
		if first, err = d.Cards.ChangeOf(tx, l.Card, l.Difference.From); err != nil {
			return first, own, err
		}
		l.change = &first
	}
	own, err = d.Cards.ChangeOf(tx, c, c.Difference.From)
	return *l.change, own, err
}

// pointAtOwnPage returns a decision whose reason is about the card's own line, or else its whole page.
func (d *Desk) pointAtOwnPage(tx *store.Tx, l *lead, c ledger.Card, decision desk.Decision) (desk.Decision, error) {
	if l == nil || c.ID == l.ID || decision.Line == 0 {
		return decision, nil
	}
	first, own, err := d.compareWithLead(tx, l, c)
	if err != nil {
		return decision, err
	}
	read, err := d.Copies.Page(tx, ledger.GetRevision(tx, l.Revision))
	if err != nil {
		return decision, err
	}
	i := review.BlockAt(read, decision.Line, decision.Segment)
	decision.Line, decision.Segment = 0, nil
	if i == review.Nowhere {
		return decision, nil
	}
	if b := first.Counterpart(&read.Blocks()[i], own); b != nil {
		decision.Line, decision.Segment = b.Line, &b.Segment
	}
	return decision, nil
}

// carryEdit makes an edit of the lead on the pages of edit.Same, and returns the items that it has changed.
func (d *Desk) carryEdit(ctx context.Context, editor intake.Editor, l *lead, edit desk.Edit) (reached []desk.ItemID, err error) {
	if name := desk.RequestID(ctx); name != "" {
		ctx = desk.WithRequestID(ctx, name+" same")
	}
	outcomes, err := d.applyToItems(ctx, toRefs(edit.Same), func(tx *store.Tx, c ledger.Card) error {
		if r := d.mayActOn(tx, c); r != nil {
			return r
		}
		if r := l.refuseStray(c); r != nil {
			return r
		}
		if busy := d.refuseBusy(tx, c.Page); busy != nil {
			return busy
		}
		first, own, err := d.compareWithLead(tx, l, c)
		if err != nil {
			return err
		}
		carried, applies := first.Carry(edit, own)
		if !applies {
			return errors.New("it does not have the words that were edited")
		}
		return d.editCard(tx, editor, c, carried)
	})
	for _, o := range outcomes {
		if o.Refusal == "" {
			reached = append(reached, o.Item)
		}
	}
	return reached, err
}
