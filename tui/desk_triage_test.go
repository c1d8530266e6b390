package tui

import (
	"context"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

// memoryTriage is a memoryDesk's part for [desk.Triage].
type memoryTriage struct {
	snoozed     []desk.ItemID
	withdrawals []desk.Withdrawal
	attendance  desk.Attendance // the last
	colleagues  []desk.Presence // on every page
	sortedBy    desk.Order      // in the last query
	urgent      int
}

func (d *memoryDesk) Snooze(ctx context.Context, s desk.Snoozing) ([]desk.Outcome, error) {
	ids := mapped(s.Items, func(ref desk.Ref) desk.ItemID { return desk.ItemID(ref) })
	return d.outcomes(ctx, "Snooze", ids, func(id desk.ItemID) desk.Outcome {
		from, to := &d.order, &d.snoozed
		if s.Until == nil {
			from, to = to, from
		}
		*from, *to = filter(*from, func(other desk.ItemID) bool { return other != id }), append(*to, id)
		d.reviews[id].Item.Snoozed = s.Until
		return desk.Outcome{Item: id}
	})
}

func (d *memoryDesk) Withdraw(ctx context.Context, w desk.Withdrawal) (desk.Outcome, error) {
	defer d.change(func() {})
	return answer(ctx, d, "Withdraw", func() desk.Outcome {
		d.withdrawals = append(d.withdrawals, w)
		return desk.Outcome{Status: desk.InReview, Message: "it is off the live site"}
	})
}

func (d *memoryDesk) Attend(ctx context.Context, a desk.Attendance) ([]desk.Presence, error) {
	return answer(ctx, d, "Attend", func() []desk.Presence {
		d.attendance = a
		return d.colleagues
	})
}

func (d *memoryDesk) listDecided() (list desk.Inbox) {
	for _, q := range slices.Backward(d.decisions) {
		it := d.reviews[desk.ItemID(q.Items[0])].Item
		it.Decision = &desk.PastDecision{Verdict: desk.VerdictRejected, Time: noon.Add(-2 * time.Hour), Comment: q.Comment, Status: desk.Rejected}
		switch {
		case slices.ContainsFunc(d.withdrawals, func(w desk.Withdrawal) bool { return w.Page == q.Items[0] }):
			it.Decision.Verdict, it.Decision.Status = desk.VerdictWithdrawn, desk.InReview
		case q.Route == desk.RouteApprove:
			it.Decision.Verdict, it.Decision.Status, it.Decision.IfWithdrawn = desk.VerdictApproved, desk.Live, "The page comes off the live site."
		}
		list.Items = append(list.Items, it)
	}
	return list
}
