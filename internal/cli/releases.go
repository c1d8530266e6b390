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
	"github.com/signoff/signoff/internal/text/plural"
)

func (a *app) scheduled() *cobra.Command {
	cmd := newCommand("scheduled", takes(0, 0), "List, move or cancel what is to go live or come down", "scheduled")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) ([]desk.Appointment, error) {
		return d.Scheduled(ctx)
	}, func(all []desk.Appointment) error {
		return list(a, all, "Nothing is scheduled.", "AT ACTION PAGE REVISION APPROVED NOTE", func(x desk.Appointment) []string {
			var at, held, newer string
			if x.At != nil && columns(a.out) > 0 {
				at = x.At.Format(zoned)
			} else if x.At != nil {
				at = x.At.Format(time.RFC3339)
			}
			if x.Held {
				held = joined(", as ", "waits for all of "+x.Campaign, x.HeldBy)
			}
			if x.Suspended != "" {
				held = "suspended: " + x.Suspended
			}
			if !x.Newest {
				newer = "a newer revision is not approved"
			}
			return []string{at, string(x.Action), x.Page, shortRevision(x.Revision), strings.Join(x.By, ", "), joined("; ", held, newer)}
		})
	})
	cmd.AddCommand(a.reschedule(true), a.reschedule(false))
	return cmd
}

func (a *app) reschedule(move bool) *cobra.Command {
	var r desk.Rescheduling
	var down bool
	cmd := &cobra.Command{
		Use: "cancel [PAGE...]", Short: "Cancel appointments (admins)",
		Example: "  signoff scheduled cancel " + examplePage,
		Args: func(_ *cobra.Command, pages []string) error {
			if (len(pages) == 0) == (r.Campaign == "") {
				return newUsageError("name either pages or a --campaign")
			}
			if move && strings.TrimSpace(r.To) == "" {
				return newUsageError("say when with --to")
			}
			return nil
		},
		RunE: printing(a, func(ctx context.Context, d desk.Desk, args []string) ([]desk.Page, error) {
			r.Pages, r.Action = args, desk.Publish
			if down {
				r.Action = desk.Unpublish
			}
			pages, err := d.Reschedule(ctx, r)
			if err == nil && move && !down {
				a.warnOfLateAgencies(ctx, d)
			}
			return pages, err
		}, func(pages []desk.Page) error {
			if r.Campaign == "" {
				return a.listPages(pages)
			}
			var err error
			if len(pages) > 0 || a.json {
				err = a.listPages(pages)
			}
			if move {
				a.warn("Pages of %s that are approved later get this time too.", r.Campaign)
			} else {
				a.warn("Pages of %s that are approved later follow their own dates.", r.Campaign)
			}
			return err
		}),
	}
	if move {
		cmd.Use, cmd.Short = "move [PAGE...] --to TIME", "Move appointments (admins)"
		cmd.Example = "  signoff scheduled move --campaign campaign-2026-08-w4 --to 'friday 09:00'"
		cmd.Flags().StringVar(&r.To, "to", "", "the new `time`, in each page's own zone unless it names one")
	}
	cmd.Flags().StringVar(&r.Campaign, "campaign", "", "all the pages of the campaign with this `id`, approved or not")
	cmd.Flags().BoolVar(&down, "unpublish", false, "the time of coming down, not of going live")
	return cmd
}

func (a *app) release() *cobra.Command {
	cmd := newCommand("release CAMPAIGN", takes(1, 1), "Let a held campaign go live before every region has approved (admins)",
		"release campaign-2026-08-w4")
	cmd.Long = "Ends a campaign's hold. What is approved goes live, at its own time if it has one, and the rest as it is approved."
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) (desk.Campaign, error) {
		return d.ReleaseCampaign(ctx, args[0])
	}, func(c desk.Campaign) error {
		return report(a, c, func() { a.printLine("released %s: %s live", c.ID, fraction(c.Progress)) })
	})
	return cmd
}

func (a *app) rollback() *cobra.Command {
	cmd := newCommand("rollback PAGE", takes(1, 1), "Put back the revision that was live before (admins)", "rollback "+examplePage)
	cmd.Long = "Puts back the revision that was live before, on its own approval. The working file stays as it is."
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) (desk.Page, error) {
		return d.Rollback(ctx, args[0])
	}, func(p desk.Page) error {
		return report(a, p, func() { a.printLine("rolled back %s: revision %s is live", p.Page, shortRevision(p.LiveRevision)) })
	})
	return cmd
}

func (a *app) verify() *cobra.Command {
	var r desk.VerifyRequest
	var failOnLinks bool
	cmd := newCommand("verify", takes(0, 0), "Check that what is live is what was approved", "verify", "verify --repair", "verify --tree")
	cmd.Long = "Compares each agent's folder or branch with the ledger, and exits with 1 if a file was altered, added or lost.\n" +
		"It also names each link, anchor and picture of a live page that leads nowhere.\n" +
		"With --tree it compares the checkout with the record of approvals in it, and needs no store: that is the check for CI."
	verifyAgents := printing(a, func(ctx context.Context, d desk.Desk, _ []string) (desk.Verification, error) {
		return d.Verify(ctx, r)
	}, func(v desk.Verification) error {
		wrong := len(slices.DeleteFunc(slices.Clone(v.Findings), func(f desk.Finding) bool { return f.Repaired }))
		err := report(a, v, func() {
			for _, f := range v.Findings {
				line := fmt.Sprintf("%-7s  %s  (agent %s)", f.Difference, f.Page, f.Agent)
				if f.Repaired {
					line += ": repaired"
				}
				a.printLine("%s", line)
			}
			a.printEach("The agent %s is a command, and cannot be checked.", v.Unchecked)
			for _, link := range v.DeadLinks {
				a.printLine("%s", link)
			}
			if wrong == 0 {
				a.printOmissions(v.Omissions)
				a.printLine("%s live, all as approved.", plural.Count(v.Files, "file"))
			}
		})
		if wrong == 0 && failOnLinks && len(v.DeadLinks) > 0 {
			return cmp.Or(err, a.fail(plural.Count(len(v.DeadLinks), "dead link")+" on the live site"))
		}
		if wrong == 0 {
			return err
		}
		remedy := `"signoff verify --repair" restores them`
		if r.Repair {
			remedy = `"signoff status" says what stops the agent`
		}
		return cmp.Or(err, a.fail(plural.Count(wrong, "file")+" not as approved; "+remedy))
	})
	cmd.Flags().BoolVar(&r.Repair, "repair", false, "restore what was altered or lost, and remove what was added; the history keeps what it displaces")
	tree := cmd.Flags().Bool("tree", false, "check that each regional file in the checkout is an approved or adopted revision")
	cmd.Flags().BoolVar(&failOnLinks, "links", false, "exit with 1 also if a link, anchor or picture leads nowhere")
	cmd.MarkFlagsMutuallyExclusive("tree", "repair")
	cmd.MarkFlagsMutuallyExclusive("tree", "links")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *tree {
			return a.run(a.verifyTree)(cmd, args)
		}
		return verifyAgents(cmd, args)
	}
	return cmd
}
