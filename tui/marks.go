package tui

import (
	"context"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// markAll marks the whole list, or unmarks it if it was.
func (b *inbox) markAll() {
	if b.ui.overview.Auditor {
		b.ui.warn(readOnly)
		return
	}
	if r := b.page; r.decidable() && r.unnoticed() {
		b.ui.warn("Not marked: the list changed a moment ago.")
		return
	}
	q := desk.InboxQuery{All: b.everyone, Filter: b.filter}
	write(b.ui, "Marking",
		func(ctx context.Context, d Desk) (desk.Inbox, error) { return d.Inbox(ctx, q) },
		func(all desk.Inbox, err error) {
			if err != nil {
				b.ui.send(dropKeys{})
				b.ui.warn("Could not mark the list: " + err.Error())
				return
			}
			before := len(b.marks.items)
			b.marks.add(all.Items...)
			if len(b.marks.items) == before {
				b.marks.clear()
			}
		})
}

// approveMarked asks first if there are pages that the person may not have meant.
func (b *inbox) approveMarked() {
	all := b.marks.items
	var plain []desk.Item // those that need no asking; the desk will name the blocked ones
	var doubts []func(w int) line
	unseen, blocked := 0, 0
	for _, it := range all {
		switch {
		case blocking(it.Checks) > 0:
			plain, blocked = append(plain, it), blocked+1
		case it.TakeDown:
			doubts = append(doubts, doubt(it, "would be taken off the live site"))
		case it.Kind == desk.FailureItem:
			doubts = append(doubts, doubt(it, "has failed: "+it.Note))
		case it.Kind == desk.WorkItem:
			doubts = append(doubts, doubt(it, "is work to do: "+it.Step))
		case it.Note != "":
			doubts = append(doubts, doubt(it, it.Note))
		case len(it.Checks) > 0:
			doubts = append(doubts, doubt(it, it.Checks[0].Check+": "+it.Checks[0].Message))
		default:
			plain = append(plain, it)
			if !b.marks.seen[it.ID] {
				unseen++
			}
		}
	}
	approve := func(items []desk.Item) func() {
		return b.ui.closing(func() { b.decideMarked(items, desk.Decision{Route: desk.RouteApprove}) })
	}
	if len(doubts) == 0 && unseen == 0 {
		approve(all)()
		return
	}
	title, yes := "Approve "+plural.Count(len(all)-blocked, "page")+"?", "approve "
	if len(doubts) > 0 {
		title, yes = "Include "+plural.Count(len(doubts), "page")+" with warnings?", "approve all "
	}
	keys := []binding{keyYes.to(approve(all)).as(yes + itoa(len(all)-blocked))}
	if clean := len(plain) - blocked; len(doubts) > 0 && clean > 0 {
		keys = append(keys, keyNo.to(approve(plain)).as("only the "+itoa(clean)+" clean"))
	}
	b.ui.dialog = &dialog{
		title: put(caution, title),
		body: func(w, h int) []line {
			facts := slices.Concat(
				put(normal, nonZero("You have not looked at %d of the clean pages.", unseen)).wrap(w),
				put(normal, plural.Count(blocked, "page")+" with a blocking check will be skipped.").shownIf(blocked > 0).wrap(w))
			return append(firstThatFit(len(doubts), h-len(facts), func(i int) []line { return []line{doubts[i](w)} }), facts...)
		},
		bindings: append(keys, keyCancel.to(b.ui.closeDialog), keyNo.to(b.ui.closeDialog).quiet()),
	}
}

func doubt(it desk.Item, why string) func(w int) line {
	return func(w int) line {
		return cat(put(caution|bold, "! "), put(bold, mention(it.Title, it.Page)), put(muted, " "+it.Region+" "), put(caution, why)).cut(w)
	}
}

func (b *inbox) decideMarked(items []desk.Item, d desk.Decision) {
	b.page.decide(items, d, func(refused []desk.Outcome) {
		b.marks.clear()
		b.decisions.reportRefusals(pastTense[d.Route]+itoa(len(items)-len(refused))+", skipped "+itoa(len(refused)), refused)
	})
}

func (b *inbox) rejectMarked() {
	items := b.marks.items
	b.page.askReason("Reject "+plural.Count(len(items), "page")+": tell their authors why", items[0].Page, nil, func(reason string) {
		b.decideMarked(items, desk.Decision{Route: desk.RouteReject, Comment: reason})
	})
}
