package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// decide runs a decision on the items that the command names and, with --same, on those that have their change.
func (a *app) decide(cmd *cobra.Command, decision *desk.Decision, done string) runFunc {
	cmd.Flags().BoolVar(&decision.Same, "same", false, "also your other items that have the same change")
	return printing(a, func(ctx context.Context, d desk.Desk, args []string) ([]desk.Outcome, error) {
		for _, arg := range args {
			decision.Items = append(decision.Items, desk.Ref(arg))
		}
		if decision.Same {
			return decideGroups(ctx, d, *decision)
		}
		return d.Decide(ctx, *decision)
	}, func(outcomes []desk.Outcome) error { return a.printOutcomes(outcomes, done) })
}

// decideGroups decides each item with its group. If an item is refused, nothing is done to the rest of its group.
func decideGroups(ctx context.Context, d desk.Desk, decision desk.Decision) (all []desk.Outcome, err error) {
	named := decision.Items
	for _, ref := range named {
		group, err := d.Group(ctx, ref)
		if err != nil {
			return nil, err
		}
		decision.Items = []desk.Ref{ref}
		for _, id := range group.Same {
			decision.Items = append(decision.Items, desk.Ref(id))
		}
		outcomes, err := d.Decide(ctx, decision)
		if err != nil {
			return nil, err
		}
		first := outcomes[0]
		wasInEarlierGroup := slices.ContainsFunc(all, func(o desk.Outcome) bool { return o.Refusal == "" && o.Page == first.Page })
		switch {
		case first.Refusal == "":
			all = slices.Concat(all, outcomes, group.Joined)
		case first.Refusal != desk.Decided || !wasInEarlierGroup:
			all = append(all, first)
		}
	}
	return all, nil
}

// printGroup says below a review on how many other pages its change is.
func (a *app) printGroup(ctx context.Context, d desk.Desk, it desk.Item) error {
	if it.ID == "" {
		return nil
	}
	group, err := d.Group(ctx, desk.Ref(it.ID))
	if others := len(group.Same) + len(group.Joined); others > 0 {
		a.printLine("")
		a.printLine(`%s is on %s: "inbox --filter change:%.8s" lists them, and "approve --same %s" approves all.`,
			it.NameChange(), plural.Count(others, "other page"), it.Change, it.ID)
	}
	return err
}

// countChanges returns how many of the items have each change.
func countChanges(items []desk.Item) map[string]int {
	pages := map[string]int{}
	for _, it := range items {
		pages[it.Change]++
	}
	return pages
}
