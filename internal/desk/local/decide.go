package local

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/tracker"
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

// sign checks a decision against its item.
func (d *Desk) sign(tx *store.Tx, c ledger.Card, decision desk.Decision) (engine.Decision, ledger.Signature, error) {
	made := engine.Decision{Actor: d.Person, Comment: decision.Comment, Set: engine.Metadata{}}
	signature := ledger.Signature{Actor: d.Person, Account: d.Account}
	maps.Copy(made.Set, decision.Set)
	route, refused := chooseRoute(c.Item, decision.Route, made.Set[tracker.ApprovalStatus])
	if refused != nil {
		return made, signature, refused
	}
	made.Route, signature.Route = route, route
	rev := ledger.GetRevision(tx, c.Revision)
	signature.Quote = d.quote(tx, rev, decision.Line)

	if slices.Contains(c.Item.Rejects, route) {
		if made.Comment = cmp.Or(made.Comment, strings.TrimSpace(made.Set[tracker.RejectionReason])); made.Comment == "" {
			return made, signature, refuse(desk.Invalid, "a rejection needs a reason; say what is wrong")
		}
		made.Set[tracker.ApprovalStatus], made.Set[tracker.RejectionReason] = string(ledger.Rejected), made.Comment
		ledger.AddReason(tx, d.Person, made.Comment)
		return made, signature, nil
	}
	// Acknowledging a rejection approves nothing, and nor does a translator's work.
	if _, rejected := rev.Rejection(); c.Item.Kind != desk.ReviewItem || rejected && len(c.Item.Rejects) == 0 {
		return made, signature, nil
	}
	if route == c.Item.Accepts && (len(c.Item.Rejects) > 0 || made.Set[tracker.ApprovalStatus] == "") {
		made.Set[tracker.ApprovalStatus], made.Set[tracker.RejectionReason] = string(ledger.Approved), ""
	}
	for _, check := range c.Item.Checks {
		if check.Level == desk.Block {
			signature.Overridden = append(signature.Overridden, check.Check+": "+check.Message)
		}
	}
	if blocks := signature.Overridden; len(blocks) > 0 && !decision.Force {
		const named = 3
		if len(blocks) > named {
			blocks = append(blocks[:named:named], "and more")
		}
		return made, signature, refuse(desk.Blocked, "blocked by %s", strings.Join(blocks, "; "))
	}
	return made, signature, nil
}

// chooseRoute returns the item's own name for the route that was asked for.
// With none, it is the only one, or the one that the given status implies.
func chooseRoute(item desk.Item, asked, status string) (string, *refusal) {
	if asked == "" && len(item.Routes) == 1 {
		return item.Routes[0], nil
	}
	asked = cmp.Or(asked, map[string]string{string(ledger.Approved): desk.RouteApprove, string(ledger.Rejected): desk.RouteReject}[status])
	offered := strings.Join(item.Routes, ", ")
	switch i := slices.IndexFunc(item.Routes, func(r string) bool { return strings.EqualFold(r, asked) }); {
	case i >= 0:
		return item.Routes[i], nil
	case asked == desk.RouteApprove && item.Accepts != "":
		return item.Accepts, nil
	case asked == desk.RouteReject && len(item.Rejects) > 0:
		return item.Rejects[0], nil
	case asked == "":
		return "", refuse(desk.Invalid, "%s offers %s; choose one with --route", item.Step, offered)
	}
	return "", refuse(desk.Invalid, `%s has no route %q; it offers %s, for "signoff complete --route"`, item.Step, asked, offered)
}

// quote returns the words on a line of a revision, or "".
func (d *Desk) quote(tx *store.Tx, rev ledger.Revision, line int) (words string) {
	if line <= 0 || rev.ID == 0 {
		return ""
	}
	if parsed, err := d.Copies.Page(tx, rev); err == nil {
		for _, b := range parsed.Blocks() {
			if b.Line > line {
				break
			}
			if words = string(parsed.Source[b.Start:b.End]); b.Segment >= 0 {
				words = parsed.Segments[b.Segment].Text.Plain()
			}
			if b.Line == line {
				break
			}
		}
	}
	const longest = 120
	if runes := []rune(words); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return words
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
