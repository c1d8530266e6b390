package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/watcher"
)

func (a *app) check() *cobra.Command {
	return &cobra.Command{
		Use:     "check [FILE...]",
		Short:   "Validate the settings, models and launchers",
		Long:    "Validates the site's settings, models and launchers, or the given model and launcher files with no site needed.",
		Example: "  signoff check\n  signoff check workflows/models/regional-campaign-approval.yaml",
		RunE: a.run(func(_ context.Context, files []string) error {
			var r setup.Report
			catalogue := host.Catalogue()
			if len(files) == 0 {
				r = setup.Check(a.dir, catalogue, func(s *site.Settings) []watcher.Event { return intake.Saves(a.dir, s) })
			} else {
				for i := range files {
					files[i] = a.findFile(files[i])
				}
				config, _ := setup.Read(a.dir, catalogue) // no site is needed
				r = setup.CheckFiles(files, config, catalogue)
			}
			return cmp.Or(report(a, r, func() {
				for _, line := range r.Models {
					a.printLine("%s", line)
					for _, route := range r.Routes {
						if strings.HasPrefix(line, route.File+": ") {
							a.printLine("  %s", route.String())
						}
					}
				}
				for _, line := range r.Launchers {
					a.printLine("%s", line)
				}
				for _, line := range r.Warnings {
					a.printLine("warning: %s", line)
				}
				if len(r.Problems) == 0 {
					a.printLine("ok: %s, %s, %s", plural.Count(len(r.Models), "model"), plural.Count(len(r.Launchers), "launcher"), plural.Count(len(r.Warnings), "warning"))
				}
			}), a.fail(r.Problems...))
		}),
	}
}

func (a *app) why() *cobra.Command {
	return &cobra.Command{
		Use:     "why PAGE",
		Short:   "Say which launchers match a page, and who would review it",
		Example: "  signoff why content/mysite/fr/campaigns/summer-sale.md",
		Args:    takes(1, 1),
		RunE: a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
			why, err := d.Why(ctx, args[0])
			if err != nil {
				return err
			}
			return report(a, why, func() {
				a.printLine("%s", joined("  ", why.Page, joined(", ", why.Role, why.Region, why.Language)))
				for _, l := range why.Launchers {
					verdict := "does not match"
					if l.Matches {
						verdict = "starts " + l.Workflow
					}
					a.printLine("  %s %s: %s", l.Name, verdict, l.Reason)
				}
				if slices.Equal(why.People, []string{why.Assignee}) {
					a.printLine("Reviewed by %s", why.Assignee)
				} else if why.Assignee != "" {
					a.printLine("Reviewed by %s (%s)", why.Assignee, cmp.Or(strings.Join(why.People, ", "), "nobody"))
				}
				if why.Status != "" {
					a.printLine("Now %s", joined(": ", string(why.Status), why.Detail))
				}
				if why.Note != "" {
					a.printLine("Note: %s", why.Note)
				}
			})
		}),
	}
}
