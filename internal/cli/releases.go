package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

func (a *app) scheduled() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "scheduled",
		Short:   "List, move or cancel what is to go live or come down",
		Example: "  signoff scheduled",
		Args:    takes(0, 0),
		RunE: a.atDesk(func(ctx context.Context, d desk.Desk, _ []string) error {
			all, err := d.Scheduled(ctx)
			if err != nil {
				return err
			}
			return list(a, all, "Nothing is scheduled.", "AT ACTION PAGE REVISION APPROVED NOTE", func(x desk.Appointment) []string {
				var at, held, newer string
				if x.At != nil && columns(a.out) > 0 {
					at = x.At.Format(zoned)
				} else if x.At != nil {
					at = x.At.Format(time.RFC3339)
				}
				if x.Held {
					held = "waits for all of " + x.Campaign
				}
				if x.Suspended != "" {
					held = "suspended: " + x.Suspended
				}
				if !x.Newest {
					newer = "a newer revision is not approved"
				}
				return []string{at, string(x.Action), x.Page, shortRevision(x.Revision), strings.Join(x.By, ", "), joined("; ", held, newer)}
			})
		}),
	}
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
		RunE: a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
			r.Pages, r.Action = args, desk.Publish
			if down {
				r.Action = desk.Unpublish
			}
			pages, err := d.Reschedule(ctx, r)
			if err != nil {
				return err
			}
			if r.Campaign == "" {
				return a.listPages(pages)
			}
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
	return &cobra.Command{
		Use:     "release CAMPAIGN",
		Short:   "Let a held campaign go live before every region has approved (admins)",
		Long:    "Ends a campaign's hold. What is approved goes live, at its own time if it has one, and the rest as it is approved.",
		Example: "  signoff release campaign-2026-08-w4",
		Args:    takes(1, 1),
		RunE: a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
			c, err := d.ReleaseCampaign(ctx, args[0])
			if err != nil {
				return err
			}
			return report(a, c, func() { a.printLine("released %s: %s live", c.ID, fraction(c.Progress)) })
		}),
	}
}

func (a *app) rollback() *cobra.Command {
	return &cobra.Command{
		Use:     "rollback PAGE",
		Short:   "Put back the revision that was live before (admins)",
		Long:    "Puts back the revision that was live before, on its own approval. The working file stays as it is.",
		Example: "  signoff rollback " + examplePage,
		Args:    takes(1, 1),
		RunE: a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
			p, err := d.Rollback(ctx, args[0])
			if err != nil {
				return err
			}
			return report(a, p, func() { a.printLine("rolled back %s: revision %s is live", p.Page, shortRevision(p.LiveRevision)) })
		}),
	}
}

func (a *app) verify() *cobra.Command {
	var r desk.VerifyRequest
	cmd := &cobra.Command{
		Use:     "verify",
		Short:   "Check that what is live is what was approved",
		Long:    "Compares each directory agent with the ledger, and exits with 1 if a file was altered, added or lost.",
		Example: "  signoff verify\n  signoff verify --repair",
		Args:    takes(0, 0),
		RunE: a.atDesk(func(ctx context.Context, d desk.Desk, _ []string) error {
			v, err := d.Verify(ctx, r)
			if err != nil {
				return err
			}
			wrong := 0
			for _, f := range v.Findings {
				if !f.Repaired {
					wrong++
				}
			}
			err = report(a, v, func() {
				for _, f := range v.Findings {
					line := fmt.Sprintf("%-7s  %s  (agent %s)", f.Difference, f.Page, f.Agent)
					if f.Repaired {
						line += ": repaired"
					}
					a.printLine("%s", line)
				}
				for _, agent := range v.Unchecked {
					a.printLine("The agent %s is a command, and cannot be checked.", agent)
				}
				if wrong == 0 {
					a.printLine("%s live, all as approved.", plural.Count(v.Files, "file"))
				}
			})
			if wrong == 0 {
				return err
			}
			remedy := `"signoff verify --repair" restores them`
			if r.Repair {
				remedy = `"signoff status" says what stops the agent`
			}
			return cmp.Or(err, a.fail(plural.Count(wrong, "file")+" not as approved; "+remedy))
		}),
	}
	cmd.Flags().BoolVar(&r.Repair, "repair", false, "restore what was altered or lost, and remove what was added; the history keeps what it displaces")
	return cmd
}
