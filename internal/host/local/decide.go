package local

import (
	"cmp"
	"context"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// Decide implements [desk.Reviews].
func (d *Desk) Decide(ctx context.Context, decision desk.Decision) ([]desk.Outcome, error) {
	decision.Comment = strings.TrimSpace(decision.Comment)
	prepare, wait := d.foreseeDecision, d.runFollowUps
	if decision.Hold > 0 { // it has no effect yet, and the inbox that holds it runs the queue
		prepare, wait = d.loadPage, func(context.Context, []string) error { return nil }
	}
	namedByID := map[engine.ItemID]bool{}
	for _, ref := range decision.Items {
		if id, isID := parseItemID(ref); isID {
			namedByID[id] = true
		}
	}
	var read *lead
	if decision.Same && len(decision.Items) > 1 {
		var err error
		if read, err = d.findLead(decision.Items[0]); err != nil {
			return nil, err
		}
	}
	return d.applyToItemsAndWait(ctx, decision.Items, prepare, func(tx *store.Tx, c ledger.Card) error {
		if r := cmp.Or(d.mayActOn(tx, c), d.refuseWaitingChange(tx, c)); r != nil {
			return r
		}
		if !namedByID[c.ID] {
			if r := d.refuseUnseen(tx, c); r != nil {
				return r
			}
		}
		if r := d.refuseUnlessLeadDecided(tx, read, c); r != nil {
			return r
		}
		own, err := d.pointAtOwnPage(tx, read, c, decision)
		if err != nil {
			return err
		}
		made, signature, err := d.validateDecision(tx, c, own, read)
		if err == nil {
			err = d.signComments(tx, c, own, made.Comment, &signature)
		}
		if err == nil && decision.ToTranslator {
			err = d.signRework(tx, c, made, &signature)
		}
		if err != nil {
			return err
		}
		if !d.isAdmin() && d.Engine.CountsTwice(tx, c.ID, made) {
			return refuse(desk.Forbidden, "%s has already had a say in this step, and cannot count twice; delegate the item to somebody else", d.Person)
		}
		c.Signature = signature
		ledger.PutCard(tx, c)
		if decision.Hold > 0 {
			return d.Engine.Hold(tx, c.ID, made, tx.Now().Add(decision.Hold))
		}
		return d.Engine.Complete(tx, c.ID, made)
	}, wait)
}

// refuseWaitingChange refuses an item whose files have changed while no change can be taken in.
func (d *Desk) refuseWaitingChange(tx *store.Tx, c ledger.Card) *refusal {
	if !c.Listed() || !ledger.HasWaitingChange(tx, c.Page) {
		return nil
	}
	why := "changes wait until the generator's config is mended"
	if d.canReadAll() { // the cause may quote the file
		why = cmp.Or(ledger.GetSite(tx).Hold, why)
	}
	return refuse(desk.OutOfDate, "out of date: its files have changed, and the new version is not in review yet; %s", why)
}

// foreseeDecision is the [preparation] of a decision that takes effect at once.
func (d *Desk) foreseeDecision(tx *store.Tx, c ledger.Card) {
	ledger.GetCard(tx, c.ID)
	ledger.GetPage(tx, c.Page)
	d.Engine.Item(tx, c.ID)
	d.Engine.Instance(tx, c.Instance)
	d.Gate.Foresee(tx, ledger.GetRevision(tx, c.Revision))
}

// Undo implements [desk.Reviews].
func (d *Desk) Undo(ctx context.Context, ids []desk.ItemID) ([]desk.Outcome, error) {
	return d.applyToItems(ctx, toRefs(ids), func(tx *store.Tx, c ledger.Card) error {
		switch {
		case c.Signature.Actor != d.Person:
			return refuse(desk.Forbidden, "there is no decision of yours to undo")
		case !c.Held:
			return refuse(desk.Decided, "too late: the decision has taken effect")
		}
		return d.Engine.Undo(tx, c.ID)
	})
}

// Confirm implements [desk.Reviews].
func (d *Desk) Confirm(ctx context.Context, ids []desk.ItemID) ([]desk.Outcome, error) {
	return d.applyToItems(ctx, toRefs(ids), func(tx *store.Tx, c ledger.Card) error {
		if c.Signature.Actor != d.Person {
			return refuse(desk.Forbidden, "there is no decision of yours to confirm")
		}
		return d.Engine.Confirm(tx, c.ID)
	})
}

func toRefs(ids []desk.ItemID) []desk.Ref {
	return lists.Map(ids, func(id desk.ItemID) desk.Ref { return desk.Ref(id) })
}
