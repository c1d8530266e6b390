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
	cmd := newCommand("check [FILE...]", takes(0, many), "Validate the settings, models and launchers",
		"check", "check workflows/models/regional-campaign-approval.yaml")
	cmd.Long = "Validates the site's settings, models and launchers, or the given model and launcher files with no site needed."
	cmd.RunE = a.run(func(_ context.Context, files []string) error {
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
			a.printEach("%s", r.Launchers)
			a.printEach("warning: %s", r.Warnings)
			if len(r.Problems) == 0 {
				a.printLine("ok: %s, %s, %s", plural.Count(len(r.Models), "model"), plural.Count(len(r.Launchers), "launcher"), plural.Count(len(r.Warnings), "warning"))
			}
		}), a.fail(r.Problems...))
	})
	return cmd
}

func (a *app) why() *cobra.Command {
	cmd := newCommand("why PAGE", takes(1, 1), "Say which launchers match a page, and who would review it",
		"why content/mysite/fr/campaigns/summer-sale.md")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) (desk.Why, error) {
		return d.Why(ctx, args[0])
	}, func(why desk.Why) error {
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
			if why.Note != "" && why.Note != why.Detail {
				a.printLine("Note: %s", why.Note)
			}
		})
	})
	return cmd
}
