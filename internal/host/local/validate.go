package local

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/inbox"
	"github.com/signoff/signoff/internal/ledger"
)

const approved, rejected = string(ledger.Approved), string(ledger.Rejected)

// validateDecision checks a decision against its item: the route, the reason for a rejection, and
// the blocking checks of an approval. It returns what the engine and the card are to store.
// read is nil unless another item was read for this one.
func (d *Desk) validateDecision(tx *store.Tx, c ledger.Card, decision desk.Decision, read *lead) (engine.Decision, ledger.Signature, error) {
	made := engine.Decision{Actor: d.Person, Comment: decision.Comment, Set: engine.Metadata{}}
	signature := ledger.Signature{Actor: d.Person, Account: d.Account, Comment: decision.Comment, Time: tx.Now()}
	maps.Copy(made.Set, decision.Set)
	status := strings.ToLower(strings.TrimSpace(made.Set[inbox.ApprovalStatus]))
	route, refused := chooseRoute(c.Item, strings.TrimSpace(decision.Route), status)
	if refused != nil {
		return made, signature, refused
	}
	made.Route, signature.Route = route, route

	rejects := slices.Contains(c.Item.Rejects, route)
	if rejects && status == approved || !rejects && status == rejected && len(c.Item.Rejects) > 0 {
		return made, signature, refuse(desk.Invalid, "the route %q and %s=%s disagree; give only one", route, inbox.ApprovalStatus, status)
	}
	if rejects || status == rejected {
		made.Comment = cmp.Or(made.Comment, strings.TrimSpace(made.Set[inbox.RejectionReason]))
		if made.Comment == "" {
			return made, signature, refuse(desk.Invalid, "a rejection needs a reason; say what is wrong with --reason")
		}
		made.Set[inbox.ApprovalStatus], made.Set[inbox.RejectionReason] = rejected, made.Comment
		ledger.AddReason(tx, d.Person, made.Comment)
		return made, signature, nil
	}
	item, _ := d.Engine.Item(tx, c.ID)
	if !d.Cards.Interpret(tx, c, item, route).Agrees {
		return made, signature, nil
	}
	signature.Agrees = true
	if status == "" || status == approved || route == c.Item.Accepts && len(c.Item.Rejects) > 0 {
		made.Set[inbox.ApprovalStatus], made.Set[inbox.RejectionReason] = approved, ""
	}
	if err := d.Cards.RecheckLinks(tx, &c); err != nil {
		return made, signature, err
	}
	if stray := read.refuseStray(c); stray != nil { // a link of its own has broken since
		return made, signature, stray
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
	for _, check := range c.Item.Accepted {
		if check.Level == desk.Block {
			signature.Overridden = append(signature.Overridden, check.Check+": "+check.Message+" (accepted before)")
		}
	}
	if busy := d.refuseBusy(tx, c.Page); busy != nil && !decision.Anyway {
		return made, signature, busy
	}
	return made, signature, nil
}

// chooseRoute returns the item's own name for the route that was asked for.
// With none, it is the only one, or the one that the given status implies.
func chooseRoute(item desk.Item, asked, status string) (string, *refusal) {
	if asked == "" && len(item.Routes) == 1 {
		return item.Routes[0], nil
	}
	switch status {
	case approved:
		asked = cmp.Or(asked, desk.RouteApprove)
	case rejected:
		asked = cmp.Or(asked, desk.RouteReject)
	}
	word, offered := strings.ToLower(asked), strings.Join(item.Routes, ", ")
	i := slices.IndexFunc(item.Routes, func(r string) bool { return strings.EqualFold(r, asked) })
	switch {
	case i >= 0:
		return item.Routes[i], nil
	case (word == desk.RouteApprove || word == approved) && item.Accepts != "":
		return item.Accepts, nil
	case (word == desk.RouteReject || word == rejected) && len(item.Rejects) > 0:
		return item.Rejects[0], nil
	case word == desk.RouteReject && item.Kind == desk.ReviewItem:
		return "", refuse(desk.Invalid, `its model gives %s no way to reject, only %s; to stop it, an admin runs "signoff abort %s"`, item.Step, offered, item.Instance)
	case asked == "":
		return "", refuse(desk.Invalid, "%s offers %s; choose one with --route", item.Step, offered)
	}
	return "", refuse(desk.Invalid, `%s has no route %q; it offers %s, for "signoff complete --route"`, item.Step, asked, offered)
}
