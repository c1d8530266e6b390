package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

// addSelection lets a command take pages by path and by flag. It never takes the whole site unasked.
func addSelection(cmd *cobra.Command, s *desk.Selection) {
	var all bool
	flags := cmd.Flags()
	flags.StringVar(&s.Region, "region", "", "only this `region`")
	flags.StringVar(&s.Campaign, "campaign", "", "only the campaign with this `id`")
	flags.StringVar(&s.Filter, "filter", "", "only what the grid shows for these `terms`: words, region:R, with:NAME, is:STATUS")
	flags.BoolVar(&all, "all", false, "the whole site")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		s.Pages = args
		if len(args) == 0 && !all && strings.TrimSpace(s.Region+s.Campaign+s.Filter) == "" {
			return newUsageError("name pages or folders, or choose them with --region, --campaign, --filter or --all")
		}
		return nil
	}
}

func (a *app) nudge() *cobra.Command {
	var n desk.Nudge
	cmd := newCommand("nudge [PATH...]", takes(0, many), "Remind whoever holds some pages",
		"nudge --campaign campaign-2026-08-w4 --as lead", "nudge --region fr --comment 'We launch on Friday'")
	cmd.Long = "Each holder gets one notice, and a mail if the site sends mail. Nobody is nudged about the same page twice in a day.\nIt is for marketing-approvers-default and the admins."
	addSelection(cmd, &n.Selection)
	cmd.Flags().StringVar(&n.Comment, "comment", "", "`text` that they see")
	cmd.Flags().BoolVar(&n.DryRun, "dry-run", false, "only say who would be reminded")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) ([]desk.Nudged, error) { return d.Nudge(ctx, n) },
		func(people []desk.Nudged) error {
			return list(a, people, "Nobody else holds these pages.", "PERSON PAGES LEFT-OUT", func(p desk.Nudged) []string {
				var spared string
				if p.Spared > 0 {
					spared = plural.Count(p.Spared, "page") + ", last nudged " + a.clock(p.Last)
				}
				return []string{p.Person, strconv.Itoa(p.Pages), spared}
			})
		})
	return cmd
}

func (a *app) reassign() *cobra.Command {
	var r desk.Reassignment
	cmd := newCommand("reassign [PATH...] --to PERSON", takes(0, many), "Delegate the open items of many pages",
		"reassign --region fr --to fr2 --as ops", "reassign --all --from fr1 --to approvers-fr --dry-run")
	cmd.Long = "Each item moves as by delegate, so it must be yours, or you an admin. An overdue one is the lead's too."
	addSelection(cmd, &r.Selection)
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		r.To = strings.TrimSpace(r.To)
		if r.To == "" {
			return newUsageError("say who is to have them with --to")
		}
		return nil
	})
	cmd.Flags().StringVar(&r.To, "to", "", "a `person` or group")
	cmd.Flags().StringVar(&r.From, "from", "", "only the items that this `person` or group has")
	cmd.Flags().StringVar(&r.Comment, "comment", "", "`text` that they see on each item")
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "only say what would move")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) ([]desk.Reassigned, error) {
		return d.Reassign(ctx, r)
	},
		func(items []desk.Reassigned) error {
			done := "reassigned"
			if r.DryRun {
				done = "would reassign"
			}
			if len(items) == 0 {
				a.warn("These pages have no such open item.")
			}
			return a.printOutcomes(lists.Map(items, func(it desk.Reassigned) desk.Outcome { return it.Outcome }), done)
		})
	return cmd
}
