package tui

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/dates"
	"github.com/signoff/signoff/internal/text/plural"
)

var orderNames = map[desk.Order]string{
	desk.ByUrgency:  "Blocked, returned or late first",
	desk.ByDue:      "By deadline",
	desk.ByCampaign: "By campaign",
	desk.ByOldest:   "Oldest first",
	desk.ByNewest:   "Newest first",
	desk.ByTitle:    "By title",
	desk.ByRegion:   "By region",
}

// askOrder sorts the list anew. The cursor keeps its item.
func (b *inbox) askOrder() {
	choices := mapped(desk.Orders, func(o desk.Order) line { return put(normal, orderNames[o]) })
	b.ui.choose("Sort the list", choices, max(slices.Index(desk.Orders, b.order), 0), func(i int) {
		b.order = desk.Orders[i]
		b.narrow(b.filter, b.everyone)
	})
}

// isResorted reports whether the list has another order than the default.
func (l *itemList) isResorted() bool { return l.order != "" && l.order != desk.ByUrgency }

// groupOf returns the heading that item i is listed under, which is "" for none.
func (l *itemList) groupOf(i int) string {
	switch {
	case l.isResorted() && l.order != desk.ByCampaign:
		return ""
	case i < l.window.Urgent:
		return "Blocked, returned or late"
	}
	return l.item(i).Campaign
}

const snoozedFilter = "is:snoozed"

func (b *inbox) triageKeys() []binding {
	ui := b.ui
	snooze := b.page.snoozeKey().onlyIf(b.page.showsDecisionKeys())
	switch {
	case len(b.marks.items) > 0:
		snooze = keySnooze.to(func() { b.page.askSnooze(unfold(b.marks.items...)) })
	case b.id == "" && ui.overview.Snoozed > 0:
		snooze = keySnooze.to(func() { b.narrow(snoozedFilter, false) }).as("snoozed")
	}
	return []binding{
		keyDecided.to(ui.openDecided).onlyIf(ui.overview.Known && !ui.overview.Auditor), snooze,
		keySort.to(b.askOrder).onlyIf(b.window.Total > 1), keyWithdraw.to(ui.openDecided).quiet(),
	}
}

// wakeKeys puts the way back first while the cursor is on a snoozed page.
func (r *review) wakeKeys() []binding {
	if !r.decidable() || r.item().Snoozed == nil || len(r.items.marks.items) > 0 {
		return nil
	}
	return []binding{r.snoozeKey()}
}

func (r *review) snoozeKey() binding {
	it := r.item()
	switch {
	case !r.decidable():
		return keySnooze.to(func() { r.ui.refuse("Nothing to snooze", r.whyNotDecidable()) })
	case it.Snoozed != nil:
		return keySnooze.to(func() { r.wake(it) }).irreversible().as("wake")
	}
	return keySnooze.to(func() { r.askSnooze(unfold(r.withGroup(it))) })
}

// nameItems names one page, or counts several.
func nameItems(items []desk.Item) string {
	if len(items) == 1 {
		return mention(items[0].Title, items[0].Page)
	}
	return plural.Count(len(items), "page")
}

func (r *review) askSnooze(items []desk.Item) {
	ui := r.ui
	when := textQuestion("until", "Hide it from your list until (its deadline stays)", "", true)
	when.usual, when.Options = "tomorrow 09:00", []string{"1h", "4h", "tomorrow 09:00", "monday 09:00"}
	ui.ask("Snooze "+nameItems(items), "snooze", []question{when}, func(d *dialog, answers map[string]string) {
		until, err := dates.Relative(answers["until"], ui.now())
		if err != nil {
			d.fault = err.Error()
			return
		}
		s := desk.Snoozing{Items: refsOf(items), Until: &until}
		submit(ui, d, "Snoozing", func(ctx context.Context, at Desk) ([]desk.Outcome, error) { return snooze(ctx, at, s) }, func(outcomes []desk.Outcome) {
			done, refused := splitOutcomes(items, outcomes)
			r.advance(done...)
			said := "Snoozed " + nameItems(done) + " until " + until.In(ui.now().Location()).Format("Mon Jan 2 15:04") + "."
			if slices.ContainsFunc(done, func(it desk.Item) bool { return it.Due != nil && it.Due.Before(until) }) {
				ui.warn(said + " The deadline is before that.")
			} else {
				ui.tell(said)
			}
			r.decisions.reportRefusals("Not snoozed: "+plural.Count(len(refused), "page"), refused)
		})
	})
}

func (r *review) wake(it desk.Item) {
	items := unfold(r.withGroup(it))
	s := desk.Snoozing{Items: refsOf(items)}
	attempt(r.ui, "Waking it", "Could not wake it: ", func(ctx context.Context, d Desk) ([]desk.Outcome, error) { return snooze(ctx, d, s) }, func([]desk.Outcome) {
		if r.inList && r.items.filter == snoozedFilter && r.items.window.Total == 1 {
			r.items.filter = ""
		}
		r.forgetLoss()
		r.items.seek(it.ID)
		r.ui.tell(waitingAgain(items))
	})
}

// snooze returns an error if every item is refused.
func snooze(ctx context.Context, d Desk, s desk.Snoozing) ([]desk.Outcome, error) {
	outcomes, err := d.Snooze(ctx, s)
	if err == nil && !slices.ContainsFunc(outcomes, func(o desk.Outcome) bool { return o.Refusal == "" }) {
		err = errors.New(nth(outcomes, 0).Message)
	}
	return outcomes, err
}

func refsOf(items []desk.Item) []desk.Ref {
	return mapped(items, func(it desk.Item) desk.Ref { return desk.Ref(it.ID) })
}

// triageFacts are those of the page's facts that say how it came here, and who else has it.
func (r *review) triageFacts() []line {
	it := r.item()
	facts := []line{
		put(caution, "↺ sent back").shownIf(it.Returned == desk.AfterSendBack),
		put(muted, nonZero("%d accepted before", len(it.Accepted))),
	}
	if it.Snoozed != nil {
		facts = append(facts, put(accent, "snoozed until "+r.ui.date(*it.Snoozed)))
	}
	return facts
}

// withdrawKey withdraws the person's approval of the page on screen or, if there is none, lists what they have decided.
func (r *review) withdrawKey() binding {
	it := r.item()
	if !r.loaded() || !isWithdrawable(it) {
		return keyWithdraw.to(r.ui.openDecided).quiet()
	}
	return keyWithdraw.to(func() { r.ui.askWithdrawal(it, r.leave) })
}

func isWithdrawable(it desk.Item) bool { return it.Decision != nil && it.Decision.IfWithdrawn != "" }

// askWithdrawal asks why, having said what will become of the live site.
func (ui *session) askWithdrawal(it desk.Item, then func()) {
	name := mention(it.Title, it.Page)
	why := textQuestion("why", "Reason", "what is wrong; the author and the reviewers are told", true)
	d := ui.ask("Withdraw your approval of "+name, "withdraw", []question{why}, func(d *dialog, answers map[string]string) {
		w := desk.Withdrawal{Page: desk.Ref(cmp.Or(string(it.ID), it.Page)), Reason: answers["why"]}
		submit(ui, d, "Withdrawing", func(ctx context.Context, at Desk) (desk.Outcome, error) { return at.Withdraw(ctx, w) }, func(o desk.Outcome) {
			ui.send(approvalWithdrawn{it.ID})
			then()
			said := "Withdrew " + name + ": " + o.Message + "."
			if o.Status == desk.InReview {
				said += " It is in review again."
			}
			if o.Fault {
				ui.warn(said)
			} else {
				ui.tell(said)
			}
		})
	})
	asked := d.body
	d.body = func(w, h int) []line {
		effect := put(caution, it.Decision.IfWithdrawn).wrap(w)
		return append(effect, asked(w, max(h-len(effect), 1))...)
	}
}
