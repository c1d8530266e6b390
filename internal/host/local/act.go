package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/status"
	"github.com/signoff/signoff/internal/ledger"
)

// itemsAtOnce keeps a transaction short enough for others' decisions not to wait for it.
const itemsAtOnce = 128

// An action is done to one item. It returns a [refusal], or an error that stands for an invalid request.
type action func(*store.Tx, ledger.Card) error

// act does one thing to each item, by the same rules whether there is one or a
// thousand, and returns once all that can follow right away has happened.
func (d *Desk) act(ctx context.Context, refs []desk.Ref, do action) ([]desk.Outcome, error) {
	return d.actThen(ctx, refs, do, d.follow)
}

// actThen is act, with wait in place of [Desk.follow] after each batch of items.
func (d *Desk) actThen(ctx context.Context, refs []desk.Ref, do action, wait func(context.Context, []string) error) (_ []desk.Outcome, err error) {
	defer d.withholdError(&err)
	targets, err := d.resolve(refs)
	if err != nil {
		return nil, err
	}
	outcomes := []desk.Outcome{}
	var stalled error // a recorded decision is valid, so this must not look like a refusal
	for batch := range slices.Chunk(targets, itemsAtOnce) {
		topics, err := d.lookAt(ctx, batch)
		if err != nil {
			return nil, err
		}
		recorded, err := d.record(part(ctx, len(outcomes)), batch, do)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, recorded...)
		for _, t := range batch {
			topics = append(topics, t.topic)
		}
		stalled = cmp.Or(stalled, wait(ctx, topics))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return outcomes, d.DB.View(func(tx *store.Tx) error {
		for i, t := range targets {
			d.conclude(tx, &outcomes[i], t.card)
			if stalled != nil && outcomes[i].Refusal == "" {
				outcomes[i].Message = fmt.Sprintf(`this is recorded, and what follows from it waits for "signoff sync" or a running signoff: %v`, stalled)
				outcomes[i].Fault = true
			}
			d.withholdFromOutcome(tx, &outcomes[i])
		}
		return nil
	})
}

// part names the part of a request that starts at an item, so that each takes effect once.
func part(ctx context.Context, first int) context.Context {
	if name := desk.Request(ctx); name != "" {
		return desk.WithRequest(ctx, fmt.Sprint(name, " ", first))
	}
	return ctx
}

func (d *Desk) record(ctx context.Context, targets []target, do action) ([]desk.Outcome, error) {
	return once(ctx, d, func(tx *store.Tx) ([]desk.Outcome, error) {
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
}

// lookAt takes in any change to the items' pages, and has them parsed before the transaction needs them.
func (d *Desk) lookAt(ctx context.Context, targets []target) (topics []string, err error) {
	var paths []string
	err = d.DB.View(func(tx *store.Tx) error {
		for _, t := range targets {
			if t.refusal == nil && t.card.Page != 0 {
				paths = append(paths, t.card.Item.Page)
				_, _ = d.Copies.Load(tx, ledger.GetRevision(tx, t.card.Revision)) // whoever needs it meets the error again
			}
		}
		return nil
	})
	if err != nil || len(paths) == 0 {
		return nil, err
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
		page := view.Page(view.Of(p))
		out.Status = page.Status
		if out.Refusal == "" {
			cause := ledger.GetFaults(tx, p.ID).Gravest().Cause
			out.Message, out.Fault = cmp.Or(cause, waitOf(page, c)), cause != ""
		}
	}
	if out.Refusal == desk.OutOfDate { // its successor may have been translated since
		if c, ok := ledger.GetCard(tx, c.ID); ok && !c.Listed() {
			end := d.ended(tx, c)
			out.Message, out.Next = end.Message, end.Next
		}
	}
}

// waitOf says what keeps a page from going live although a card's decision has approved it, or is "".
func waitOf(page desk.Page, c ledger.Card) string {
	if c.Item.Kind != desk.ReviewItem || c.Item.TakeDown || !strings.HasPrefix(page.Detail, status.Waits) {
		return ""
	}
	return page.Detail
}
