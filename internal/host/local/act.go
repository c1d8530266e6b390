package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/status"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// itemsAtOnce keeps a transaction short enough for others' decisions not to wait for it.
const itemsAtOnce = 128

// An action is done to one item. It returns a [refusal], or another error, which counts as [desk.Invalid].
type action func(*store.Tx, ledger.Card) error

// A preparation fills the caches that an action will use, before the store's one writer runs it. It leaves any error for the action to meet.
type preparation func(*store.Tx, ledger.Card)

func (d *Desk) loadPage(tx *store.Tx, c ledger.Card) {
	_, _ = d.Copies.Load(tx, ledger.GetRevision(tx, c.Revision))
}

// applyToItems applies an action to each item, by the same rules whether there is one or a
// thousand, and returns once the tasks that this makes due have run.
func (d *Desk) applyToItems(ctx context.Context, refs []desk.Ref, do action) ([]desk.Outcome, error) {
	return d.applyToItemsAndWait(ctx, refs, d.loadPage, do, d.runFollowUps)
}

// applyToItemsAndWait is applyToItems, with wait in place of [Desk.runFollowUps] after each batch of items.
func (d *Desk) applyToItemsAndWait(ctx context.Context, refs []desk.Ref, prepare preparation, do action, wait func(context.Context, []string) error) (_ []desk.Outcome, err error) {
	defer d.withholdError(&err)
	targets, err := d.resolveRefs(refs)
	if err != nil {
		return nil, err
	}
	outcomes := make([]desk.Outcome, len(targets))
	// While one batch is recorded, the next is read and the last is published.
	// In turn, they would make BenchmarkCampaign a sixth slower on two cores.
	var recording, following errgroup.Group
	for first := 0; first < len(targets); first += itemsAtOnce {
		batch := targets[first:min(first+itemsAtOnce, len(targets))]
		topics, unread := d.takeInPages(ctx, batch, prepare)
		if err = cmp.Or(recording.Wait(), unread); err != nil {
			break
		}
		recording.Go(func() error {
			recorded, err := d.recordBatch(withBatchID(ctx, first), batch, do)
			if err == nil {
				copy(outcomes[first:], recorded)
				topics = append(topics, lists.Map(batch, func(t target) string { return t.topic })...)
				following.Go(func() error { return wait(ctx, topics) })
			}
			return err
		})
	}
	err = cmp.Or(err, recording.Wait())
	stalled := following.Wait() // a recorded decision is valid, so this must not look like a refusal
	if err == nil && stalled == nil {
		stalled = d.awaitFixes(ctx, targets, wait)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return outcomes, d.DB.View(func(tx *store.Tx) error {
		for i, t := range targets {
			d.addConsequences(tx, &outcomes[i], t.card)
			if stalled != nil && outcomes[i].Refusal == "" {
				outcomes[i].Message = fmt.Sprintf(`this is recorded, and what follows from it waits for "signoff sync" or a running signoff: %v`, stalled)
				outcomes[i].Fault = true
			}
			d.withholdFromOutcome(tx, &outcomes[i])
		}
		return nil
	})
}

// withBatchID gives the batch that starts at an item its own request id, so that each batch takes effect once.
func withBatchID(ctx context.Context, first int) context.Context {
	if name := desk.RequestID(ctx); name != "" {
		return desk.WithRequestID(ctx, fmt.Sprint(name, " ", first))
	}
	return ctx
}

// recordBatch applies an action to a batch in one transaction. A refused item changes nothing.
func (d *Desk) recordBatch(ctx context.Context, targets []target, do action) ([]desk.Outcome, error) {
	return writeOnce(ctx, d, func(tx *store.Tx) ([]desk.Outcome, error) {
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

// takeInPages prepares the items' pages, on every processor, and takes in any change to them.
func (d *Desk) takeInPages(ctx context.Context, targets []target, prepare preparation) (topics []string, err error) {
	targets = slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return t.refusal != nil || t.card.Page == 0 })
	if len(targets) == 0 {
		return nil, nil
	}
	var preparing errgroup.Group
	for share := range slices.Chunk(targets, 1+len(targets)/runtime.GOMAXPROCS(0)) {
		preparing.Go(func() error {
			return d.DB.View(func(tx *store.Tx) error {
				for _, t := range share {
					prepare(tx, t.card)
					runtime.Gosched() // the store's writer, which all else waits for, must not wait for a processor
				}
				return nil
			})
		})
	}
	if err := preparing.Wait(); err != nil {
		return nil, err
	}
	return d.Intake.Look(ctx, lists.Map(targets, func(t target) string { return t.card.Item.Page })...)
}

func asRefusal(err error) *refusal {
	r, ok := errors.AsType[*refusal](err)
	if ok || err == nil {
		return r
	}
	return refuse(desk.Invalid, "%v", err)
}

// addConsequences adds to an outcome the page's status and fault, now that its tasks have run.
func (d *Desk) addConsequences(tx *store.Tx, out *desk.Outcome, c ledger.Card) {
	if p, ok := ledger.GetPage(tx, c.Page); ok {
		view := d.view(tx)
		now := view.Of(p)
		page := view.Page(now)
		out.Status = page.Status
		if out.Refusal == "" {
			out.Spread, _ = ledger.GetSpread(tx, c.Revision)
			cause := ledger.GetFaults(tx, p.ID).Gravest().Cause
			out.Message, out.Fault = cmp.Or(cause, explainWait(page, c)), cause != ""
			if out.Fault && now.Live.IsLive() && now.Live.Current.Revision == now.Head.CountsAs() && publish.Delivered(d.settings(), p, now.Live) {
				out.Message = "the page is live, but " + cause
			}
		}
	}
	if out.Refusal == desk.OutOfDate { // its successor may have been translated since
		current, ok := ledger.GetCard(tx, c.ID)
		if ok && !current.Listed() {
			end := d.explainEnded(tx, current)
			out.Message, out.Next = end.Message, end.Next
		}
	}
}

// explainWait says what keeps a page from going live although a card's decision has approved it, or is "".
func explainWait(page desk.Page, c ledger.Card) string {
	needsSomebody := strings.HasPrefix(page.Detail, status.Waits) || strings.HasPrefix(page.Detail, status.IsSuspended)
	if c.Item.Kind != desk.ReviewItem || c.Item.TakeDown || !needsSomebody && page.Status != desk.Scheduled {
		return ""
	}
	return page.Detail
}
