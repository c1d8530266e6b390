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
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/withdraw"
	"github.com/signoff/signoff/internal/ledger"
)

// listDecided answers [desk.InboxQuery.Decided].
func (d *Desk) listDecided(tx *store.Tx, q desk.InboxQuery) desk.Inbox {
	cards, total := ledger.Decided(tx, d.Person, d.settings().RegionNames(), q)
	list := desk.Inbox{Items: []desk.Item{}, Offset: q.Offset, Total: total}
	for _, c := range cards {
		c.Item.Decision = d.describeDecision(tx, c)
		d.withholdFromItem(&c.Item)
		list.Items = append(list.Items, c.Item)
	}
	return list
}

// isHeldApproval reports whether a card is an approval of the caller's that has not taken effect.
func (d *Desk) isHeldApproval(c ledger.Card) bool {
	return c.Held && c.Signature.Actor == d.Person && c.Signature.Agrees && !c.Item.TakeDown
}

func (d *Desk) describeDecision(tx *store.Tx, c ledger.Card) *desk.PastDecision {
	s := c.Signature
	out := &desk.PastDecision{Verdict: desk.VerdictCompleted, Route: s.Route, Time: c.DecidedAt(), Comment: s.Comment}
	if slices.Contains(c.Item.Rejects, s.Route) {
		out.Verdict = desk.VerdictRejected
	} else if s.Agrees {
		out.Verdict = desk.VerdictApproved
	}
	p, _ := ledger.GetPage(tx, c.Page)
	rev := ledger.GetRevision(tx, c.Revision)
	for _, v := range rev.Verdicts {
		if v.Actor == d.Person && v.Time.Equal(c.Ended) && v.Withdrawn != "" {
			out.Verdict, out.Comment = desk.VerdictWithdrawn, v.Withdrawn
		}
	}
	switch {
	case d.isHeldApproval(c):
		out.IfWithdrawn = "This version does not go live."
	case out.Verdict == desk.VerdictApproved && !c.Item.TakeDown && slices.Contains(withdraw.Standing(tx, p, d.Person), rev.ID):
		out.IfWithdrawn = withdraw.Foresee(tx, p, ledger.NewWithdrawal(tx, rev, d.Person))
	}
	switch {
	case c.Held:
		out.Detail = "takes effect in a moment"
	case rev.ID != 0 && d.canRead(tx, p):
		out.Status, out.Detail = d.view(tx).Revision(p, rev)
		out.Detail = d.withholdFaults(tx, p.Path, out.Detail)
	}
	return out
}

// findOwnDecision returns the caller's decision of a card or, for a card that only names a page, their approval of it as it is. It may be nil.
func (d *Desk) findOwnDecision(tx *store.Tx, c ledger.Card) *desk.PastDecision {
	if c.ID != 0 {
		if c.Signature.Actor != d.Person || c.Listed() || c.Withdrawn != "" {
			return nil
		}
		return d.describeDecision(tx, c)
	}
	p, _ := ledger.GetPage(tx, c.Page)
	rev := ledger.GetRevision(tx, ledger.GetRevision(tx, p.Head).CountsAs())
	for _, v := range slices.Backward(rev.Verdicts) {
		if v.IsApprovalBy(d.Person) {
			c.Revision, c.Ended, c.Signature = rev.ID, v.Time, ledger.Signature{Route: desk.RouteApprove, Agrees: true, Comment: v.Comment}
			return d.describeDecision(tx, c)
		}
	}
	return nil
}

// An approvalRef is what a caller wants to withdraw. Its card is zero if they named the page.
type approvalRef struct {
	page ledger.Page
	card ledger.Card
}

// findApproval resolves a ref. A delegate may withdraw although they can no longer read the page.
func (d *Desk) findApproval(tx *store.Tx, ref desk.Ref) (a approvalRef, err error) {
	if id, isID := parseItemID(ref); isID {
		a.card, _ = ledger.GetCard(tx, id)
		if a.card.Signature.Actor != d.Person || a.card.Listed() {
			return a, fmt.Errorf(`%s has not decided item %d; "signoff inbox --decided" lists what they have`, d.Person, id)
		}
		if !a.card.Signature.Agrees || a.card.Page == 0 {
			return a, fmt.Errorf("item %d was no approval of a page, so there is nothing to withdraw", id)
		}
		a.page, _ = ledger.GetPage(tx, a.card.Page)
		return a, nil
	}
	a.page, _ = ledger.PageAt(tx, d.sitePath(string(ref)))
	if len(withdraw.Standing(tx, a.page, d.Person)) > 0 {
		return a, nil
	}
	a.page, err = d.findPage(tx, string(ref))
	return a, err
}

// Withdraw implements [desk.Triage].
func (d *Desk) Withdraw(ctx context.Context, r desk.Withdrawal) (_ desk.Outcome, err error) {
	defer d.withholdError(&err)
	if err := d.mayAct(); err != nil {
		return desk.Outcome{}, err
	}
	r.Reason = strings.TrimSpace(r.Reason)
	if r.Reason == "" {
		return desk.Outcome{}, errors.New("a withdrawal needs a reason; say what is wrong with --reason")
	}
	if len(r.Reason) > desk.MaxReason {
		return desk.Outcome{}, fmt.Errorf("the reason has %d bytes; shorten it to %d", len(r.Reason), desk.MaxReason)
	}
	a, err := read(d, func(tx *store.Tx) (approvalRef, error) {
		if first, repeated := findReceipt[withdrawn](ctx, tx); repeated {
			p, _ := ledger.GetPage(tx, first.Page)
			return approvalRef{page: p}, nil
		}
		return d.findApproval(tx, r.Page)
	})
	if err != nil {
		return desk.Outcome{}, err
	}
	// A page that cannot be taken in must still come down.
	topics, _ := d.Intake.Look(ctx, a.page.Path)
	done, err := writeOnce(ctx, d, func(tx *store.Tx) (withdrawn, error) {
		a.page, _ = ledger.GetPage(tx, a.page.ID)
		before := ledger.GetLive(tx, a.page.ID)
		if err := d.withdrawApproval(tx, a, r.Reason); err != nil {
			return withdrawn{}, fmt.Errorf("withdraw %s: %w", a.page.Path, err)
		}
		if a.page.IsSet() {
			return withdrawn{a.page.ID, "none of its pages is live on that approval"}, nil
		}
		if _, placed := before.Placed(); before.IsLive() && !placed && len(d.settings().AgentsFor(a.page.Region)) == 0 {
			return withdrawn{a.page.ID, "no agent in the settings publishes it now, so a former agent keeps the file that it has"}, nil
		}
		return withdrawn{a.page.ID, describeLiveChange(before, ledger.GetLive(tx, a.page.ID))}, nil
	})
	if err != nil {
		return desk.Outcome{}, err
	}
	stalled := d.runFollowUps(ctx, append(topics, done.Page.Key()))
	return read(d, func(tx *store.Tx) (desk.Outcome, error) {
		p, _ := ledger.GetPage(tx, done.Page)
		page := d.view(tx).Page(d.view(tx).Of(p))
		out := desk.Outcome{Ref: r.Page, Item: a.card.Item.ID, Page: p.Path, Title: page.Title, Status: page.Status, Next: page.Item, Message: done.Effect}
		if stalled != nil || !publish.Delivered(d.settings(), p, ledger.GetLive(tx, p.ID)) {
			cause := cmp.Or(ledger.GetFaults(tx, p.ID).Gravest().Cause, `"signoff status" says what stops its agents`)
			out.Message, out.Fault = "this is recorded, but the live site has not followed yet: "+cause, true
		}
		d.withholdFromOutcome(tx, &out)
		return out, nil
	})
}

// withdrawn is the receipt of a withdrawal.
type withdrawn struct {
	Page   ledger.PageID `json:"page"`
	Effect string        `json:"effect"`
}

func (d *Desk) withdrawApproval(tx *store.Tx, a approvalRef, reason string) error {
	for c := range ledger.OpenCards(tx, a.page.ID) {
		if d.isHeldApproval(c) && (a.card.ID == 0 || a.card.ID == c.ID) {
			return d.Engine.Undo(tx, c.ID)
		}
	}
	standing := withdraw.Standing(tx, a.page, d.Person)
	switch {
	case a.card.Item.TakeDown:
		return errors.New(`that approval took the page down; an admin's "signoff rollback" puts it back`)
	case a.card.ID != 0 && !slices.Contains(standing, a.card.Revision):
		return errors.New("that approval no longer counts: it is withdrawn already, or its version can no longer go live")
	case len(standing) == 0:
		return fmt.Errorf(`%s has no approval of it that still counts; only one's own can be withdrawn, and "signoff inbox --decided" lists those`, d.Person)
	}
	rev := ledger.GetRevision(tx, cmp.Or(a.card.Revision, standing[0]))
	return d.Withdrawer.Withdraw(tx, a.page, ledger.NewWithdrawal(tx, rev, d.Person), reason, d.Account)
}

// describeLiveChange compares what is live with what was.
func describeLiveChange(was, l ledger.Live) string {
	before := cmp.Or(was.Current, &ledger.Release{})
	_, placed := was.Placed()
	switch {
	case !was.IsLive() && !placed:
		return "it does not go live"
	case l.IsLive() && l.Current.Revision == before.Revision:
		return "what is live stays, since it does not rest on that approval"
	case l.IsLive() && l.Current.Revision > before.Revision:
		return "a later, approved version is live"
	case l.IsLive():
		return "the version before is live again"
	case l.Due != nil && l.Due.Back:
		return "it is off the live site, and the version before waits for other pages"
	}
	return "it is off the live site"
}
