package local

import (
	"context"
	"errors"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// act does one thing to each item, by the same rules whether there is one or a thousand.
func (d *Desk) act(ctx context.Context, refs []desk.Ref, do func(*store.Tx, ledger.Card) error) ([]desk.Outcome, error) {
	targets, err := d.resolve(refs)
	if err != nil {
		return nil, err
	}
	topics, err := d.lookAt(ctx, targets)
	if err != nil {
		return nil, err
	}
	outcomes, err := once(ctx, d, func(tx *store.Tx) ([]desk.Outcome, error) {
		outcomes := make([]desk.Outcome, len(targets))
		for i, t := range targets {
			if t.refusal == nil {
				t.card, _ = ledger.GetCard(tx, t.card.ID)
				t.refusal = asRefusal(tx.Try(func() error { return do(tx, t.card) }))
			}
			outcomes[i] = desk.Outcome{Ref: t.ref, Item: t.card.Item.ID, Page: t.card.Item.Page, Title: t.card.Item.Title}
			if r := t.refusal; r != nil {
				outcomes[i].Refusal, outcomes[i].Message, outcomes[i].Next = r.Refusal, r.Message, r.Next
			}
		}
		return outcomes, nil
	})
	if err != nil {
		return nil, err
	}
	for _, t := range targets {
		topics = append(topics, t.topic)
	}
	if err := d.follow(ctx, topics); err != nil {
		return nil, err
	}
	return read(d, func(tx *store.Tx) ([]desk.Outcome, error) {
		for i, t := range targets {
			d.conclude(tx, &outcomes[i], t.card)
		}
		return outcomes, nil
	})
}

func (d *Desk) lookAt(ctx context.Context, targets []target) (topics []string, err error) {
	var paths []string
	for _, t := range targets {
		if t.refusal == nil && t.card.Page != 0 {
			paths = append(paths, t.card.Item.Page)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	return d.Intake.Look(ctx, paths...)
}

func asRefusal(err error) *refusal {
	if r, ok := errors.AsType[*refusal](err); ok || err == nil {
		return r
	}
	return refuse(desk.Invalid, "%v", err)
}

// conclude adds to an outcome what has followed from it.
func (d *Desk) conclude(tx *store.Tx, out *desk.Outcome, c ledger.Card) {
	if p, ok := ledger.GetPage(tx, c.Page); ok {
		view := d.view(tx)
		if out.Status = view.Page(view.Of(p)).Status; out.Refusal == "" {
			out.Message = p.Fault().Cause
		}
	}
	if out.Refusal == desk.OutOfDate { // its successor may have been translated since
		if c, ok := ledger.GetCard(tx, c.ID); ok && !c.Listed() {
			end := d.ended(tx, c)
			out.Message, out.Next = end.Message, end.Next
		}
	}
}

// Decide implements [desk.Reviews].
func (d *Desk) Decide(ctx context.Context, decision desk.Decision) ([]desk.Outcome, error) {
	decision.Comment = strings.TrimSpace(decision.Comment)
	return d.act(ctx, decision.Items, func(tx *store.Tx, c ledger.Card) error {
		if r := d.mayTouch(tx, c); r != nil {
			return r
		}
		made, signature, err := d.sign(tx, c, decision)
		if err != nil {
			return err
		}
		c.Signature = signature
		ledger.PutCard(tx, c)
		if decision.Hold > 0 {
			return d.Engine.Hold(tx, c.ID, made, tx.Now().Add(decision.Hold))
		}
		return d.Engine.Complete(tx, c.ID, made)
	})
}

// Undo implements [desk.Reviews].
func (d *Desk) Undo(ctx context.Context, ids []desk.ItemID) ([]desk.Outcome, error) {
	return d.act(ctx, refs(ids), func(tx *store.Tx, c ledger.Card) error {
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
	return d.act(ctx, refs(ids), func(tx *store.Tx, c ledger.Card) error {
		if c.Signature.Actor != d.Person {
			return refuse(desk.Forbidden, "there is no decision of yours to confirm")
		}
		return d.Engine.Confirm(tx, c.ID)
	})
}

func refs(ids []desk.ItemID) []desk.Ref {
	out := make([]desk.Ref, len(ids))
	for i, id := range ids {
		out[i] = desk.Ref(id)
	}
	return out
}
