package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

func (a *app) inbox() *cobra.Command {
	var q desk.InboxQuery
	orders := strings.Join(lists.Map(desk.Orders, func(o desk.Order) string { return string(o) }), ", ")
	cmd := newCommand("inbox", takes(0, 0), "List open work items", "inbox --as fr1", "inbox --all --filter 'region:de is:flagged'", "inbox --as fr1 --decided")
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		q.Order = desk.Order(strings.ToLower(string(q.Order)))
		if !slices.Contains(desk.Orders, q.Order) {
			return newUsageError("--sort takes one of " + orders)
		}
		return nil
	})
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, _ []string) error {
		inbox, err := d.Inbox(ctx, q)
		if err != nil {
			return err
		}
		if q.Decided {
			return a.printDecided(inbox.Items)
		}
		empty := "Nothing waits for anyone."
		if len(inbox.Items) == 0 && !q.All {
			empty = a.explainEmptyInbox(ctx, d)
		}
		pages := countChanges(inbox.Items)
		return list(a, inbox.Items, empty, "ID PAGE STEP ASSIGNEE DUE CHECKS TITLE", func(it desk.Item) []string {
			return []string{string(it.ID), it.Page, it.Step, it.Assignee, a.clock(it.Due), checkNames(it.Checks), joined(" ", joined(": ", it.Title, it.Note), a.marksOf(it, pages[it.Change]))}
		})
	})
	cmd.Flags().BoolVar(&q.All, "all", false, "everyone's items")
	cmd.Flags().StringVar(&q.Filter, "filter", "", "`words`, region:R, campaign:C, change:ID, or is: with blocked, returned, overdue, flagged, clean, escalated or snoozed")
	cmd.Flags().StringVar((*string)(&q.Order), "sort", string(desk.ByUrgency), "the `order`: "+orders)
	cmd.Flags().BoolVar(&q.Decided, "decided", false, "what you have decided, newest first")
	cmd.MarkFlagsMutuallyExclusive("decided", "all")
	cmd.MarkFlagsMutuallyExclusive("decided", "sort")
	return cmd
}

func (a *app) explainEmptyInbox(ctx context.Context, d desk.Desk) string {
	overview, err := d.Overview(ctx, "")
	switch {
	case err == nil && !overview.Known:
		return fmt.Sprintf("%s does not name %s; say who you are with --as.", site.File, overview.Person)
	case overview.Snoozed > 0 && overview.Open == 0:
		return fmt.Sprintf("Nothing waits for %s now; --filter is:snoozed shows the %s.", overview.Person, plural.Count(overview.Snoozed, "snoozed item"))
	}
	return fmt.Sprintf("Nothing waits for %s; --all shows everyone's items.", a.caller().Person)
}

// marksOf says what sets an item apart, other than its checks. So many of the listed pages have its change.
func (a *app) marksOf(it desk.Item, pages int) string {
	var marks []string
	if pages > 1 {
		marks = append(marks, fmt.Sprintf("change %.8s, on %d pages", it.Change, pages))
	}
	if it.Returned != "" {
		marks = append(marks, "returned")
	}
	if it.Due != nil && it.Due.Before(time.Now()) {
		marks = append(marks, "overdue")
	}
	if it.Snoozed != nil {
		marks = append(marks, "snoozed until "+a.clock(it.Snoozed))
	}
	if len(marks) == 0 {
		return ""
	}
	return "(" + strings.Join(marks, ", ") + ")"
}

func (a *app) printDecided(items []desk.Item) error {
	return list(a, items, a.caller().Person+" has decided nothing that is listed here.", "ID PAGE TIME DECISION NOW TITLE", func(it desk.Item) []string {
		d := it.Decision
		return []string{string(it.ID), it.Page, a.clock(&d.Time), string(d.Verdict), cmp.Or(string(d.Status), d.Detail), joined(": ", it.Title, d.Comment)}
	})
}

func (a *app) snooze() *cobra.Command {
	var until timeFlag
	var ended bool
	cmd := newCommand("snooze ITEM... --until WHEN", takes(1, many), "Hide items from your inbox for a while",
		"snooze "+examplePage+" --as fr1 --until 'tomorrow 09:00'", "snooze 1 --as fr1 --end")
	cmd.Long = "Hides each item from your own inbox until the time, or until its page changes. Its deadline stays.\n" +
		`"signoff inbox --filter is:snoozed" lists what is hidden.`
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if (until.at != nil) == ended {
			return newUsageError("either say how long with --until, or show it again with --end")
		}
		return nil
	})
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) ([]desk.Outcome, error) {
		outcomes, err := d.Snooze(ctx, desk.Snoozing{Items: lists.Map(args, func(arg string) desk.Ref { return desk.Ref(arg) }), Until: until.at})
		for i, o := range outcomes {
			if o.Refusal == "" && !o.Fault && !ended {
				outcomes[i].Message = "hidden until " + a.clock(until.at) + ", and its deadline stays"
			}
		}
		return outcomes, err
	}, func(outcomes []desk.Outcome) error {
		if ended {
			return a.printOutcomes(outcomes, "woke")
		}
		return a.printOutcomes(outcomes, "snoozed")
	})
	cmd.Flags().Var(&until, "until", "when it shows again")
	cmd.Flags().BoolVar(&ended, "end", false, "show it again now")
	return cmd
}

func (a *app) withdraw() *cobra.Command {
	var w desk.Withdrawal
	cmd := newCommand("withdraw PAGE --reason TEXT", takes(1, 1), "Take back your approval of a page",
		"withdraw "+examplePage+" --as fr1 --reason 'The price is wrong'")
	cmd.Long = "What was live before returns, or the page comes down, and it is in review again. A path means your latest\n" +
		`approval that still counts; an id from "signoff inbox --decided" means that one.`
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if strings.TrimSpace(w.Reason) == "" {
			return newUsageError("a withdrawal needs a reason; say what is wrong with --reason")
		}
		return nil
	})
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) (desk.Outcome, error) {
		w.Page = desk.Ref(args[0])
		return d.Withdraw(ctx, w)
	}, func(o desk.Outcome) error { return a.printOutcomes([]desk.Outcome{o}, "withdrew your approval of") })
	cmd.Flags().StringVar(&w.Reason, "reason", "", "what is wrong, in `text` that the author and the reviewers get")
	return cmd
}
