package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/sys/heap"
	"github.com/signoff/signoff/internal/text/plural"
)

func (a *app) sync() *cobra.Command {
	var r desk.SyncRequest
	cmd := newCommand("sync", takes(0, 0), "Take in what has changed, run all that is due, and exit", "sync", "sync --pull", "sync --dry-run")
	cmd.Long = "Scans the site, runs all that is due and polls each waiting translation once. Exits with 1 if anything failed or is held."
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) (desk.SyncReport, error) {
		return d.Sync(ctx, r)
	}, func(result desk.SyncReport) error { return a.printSync(result, r.DryRun, "Nothing has changed.") })
	cmd.Flags().BoolVar(&r.Pull, "pull", false, "first take in the remote branch's commits; one to a copy is a person's save, and never a git conflict")
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "show what it would start and cost, and change nothing")
	cmd.Flags().BoolVar(&r.Force, "force", false, "let a burst past the limits (admins)")
	return cmd
}

func (a *app) rollout() *cobra.Command {
	var r desk.RolloutRequest
	cmd := newCommand("rollout [PAGE...]", takes(0, many), "Create missing copies, or bring stale ones up to date", "rollout --dry-run", "rollout --region fr", "rollout --stale --dry-run")
	cmd.Long = "Creates the missing copies of the given masters, copies or folders, or of the whole site, and sends them to review."
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) (desk.SyncReport, error) {
		r.Pages = args
		return d.Rollout(ctx, r)
	}, func(result desk.SyncReport) error {
		if r.Stale {
			return a.printSync(result, r.DryRun, "No copy is stale.")
		}
		return a.printSync(result, r.DryRun, "No copy is missing.")
	})
	cmd.Flags().BoolVar(&r.Stale, "stale", false, "instead, merge into adopted copies what their master has changed since they were translated")
	cmd.Flags().StringVar(&r.Region, "region", "", "only this `region`")
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "show the pages, their words by language and match, and the cost, and change nothing")
	cmd.Flags().BoolVar(&r.Force, "force", false, "let it past the limits (admins)")
	return cmd
}

func (a *app) printSync(r desk.SyncReport, dry bool, nothing string) error {
	err := report(a, r, func() {
		if r.Pull != nil {
			a.printPull(*r.Pull, dry)
		}
		switch {
		case dry:
			a.printEach("changed  %s", r.Changed)
			a.printEach("file     %s", r.Files)
			a.printEach("copy     %s", r.Copies)
			share := 0
			if all := r.Characters + r.MemoryCharacters; all > 0 {
				share = 100 * r.MemoryCharacters / all
			}
			a.printLine("Would roll out %s and start %s.", plural.Count(r.Pages, "copy"), plural.Count(r.Reviews, "review"))
			a.printLine("%s would go to translators; the memory has %d more (%d%%).", plural.Count(r.Characters, "character"), r.MemoryCharacters, share)
			a.printBills(r)
			a.printWords(r.Languages)
		case r.Held != "":
		case len(r.Files) > 0 && len(r.Changed)+r.Pages == 0:
			a.printLine("%s changed, %s started.", plural.Count(len(r.Files), "file"), plural.Count(r.Reviews, "review"))
		case len(r.Files) > 0:
			a.printLine("%s and %s changed, %s rolled out, %s started.", plural.Count(len(r.Changed), "page"), plural.Count(len(r.Files), "other file"), plural.Count(r.Pages, "copy"), plural.Count(r.Reviews, "review"))
		case r.Pages+r.Reviews == 0 && r.Translated+r.Delivered > 0:
			a.printLine("%s translated, %s published or taken down.", plural.Count(r.Translated, "copy"), plural.Count(r.Delivered, "page"))
		case len(r.Changed)+r.Pages+r.Reviews == 0 && r.Refilled > 0:
		case len(r.Changed)+r.Pages+r.Reviews == 0 && r.Pull != nil && r.Pull.From != r.Pull.To:
			a.printLine("No page has changed.")
		case len(r.Changed)+r.Pages+r.Reviews == 0:
			a.printLine("%s", nothing)
		case len(r.Changed) == 0:
			a.printLine("%s rolled out, %s started.", plural.Count(r.Pages, "copy"), plural.Count(r.Reviews, "review"))
		default:
			a.printLine("%s changed, %s rolled out, %s started.", plural.Count(len(r.Changed), "page"), plural.Count(r.Pages, "copy"), plural.Count(r.Reviews, "review"))
		}
		if r.Refilled > 0 {
			a.printLine("An agent's folder was gone or empty; putting back %s.", plural.Count(r.Refilled, "live file"))
		}
		a.printEach("%s", r.Skipped)
	})
	if dry && r.Held != "" {
		a.warn("%s", r.Held)
		r.Held = ""
	}
	return cmp.Or(err, a.fail(append(r.Failures, r.Held)...))
}

func (a *app) printPull(p desk.Pull, dry bool) {
	verb := "Pulled"
	if dry {
		verb = "Would pull"
	}
	if p.From == p.To {
		a.printLine("%s has no new commit.", p.Upstream)
	} else {
		a.printLine("%s %s from %s, changing %s.", verb, plural.Count(p.Commits, "commit"), p.Upstream, plural.Count(len(p.Files), "file"))
	}
	a.printEach("%s", p.Notes)
}

// printBills divides a dry run's characters, unless one translator would get them all.
func (a *app) printBills(r desk.SyncReport) {
	left := r.Characters
	for _, name := range slices.Sorted(maps.Keys(r.Translators)) {
		left -= r.Translators[name]
		if r.Translators[name] < r.Characters {
			a.printLine("  %d to %s", r.Translators[name], name)
		}
	}
	if left > 0 {
		a.printLine("  %d are for regions with no translator, and would stay untranslated", left)
	}
}

func (a *app) adopt() *cobra.Command {
	var r desk.AdoptRequest
	cmd := newCommand("adopt", takes(0, 0), "Accept the existing regional pages as live", "adopt", "adopt --review")
	cmd.Long = "Accepts the regional pages that signoff has never seen as live, and fills the agents. It changes no page and calls\n" +
		"no translator. On a site where signoff has run before, it accepts only what .approvals/ lists, and sends the rest to review."
	cmd.PreRun = func(*cobra.Command, []string) { heap.AllowLarge() } // an adoption has every page of the site at hand, parsed
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) (desk.Adoption, error) {
		return d.Adopt(ctx, r)
	}, func(result desk.Adoption) error {
		return cmp.Or(report(a, result, func() { a.printAdoption(result) }), a.fail(result.Failures...))
	})
	cmd.Flags().BoolVar(&r.Review, "review", false, "send the pages to review instead")
	cmd.Flags().BoolVar(&r.Force, "force", false, "also accept pages that signoff did not write, though nothing shows them to be approved (admins)")
	cmd.MarkFlagsMutuallyExclusive("review", "force")
	return cmd
}

func (a *app) printAdoption(result desk.Adoption) {
	rows := [][]string{{"REGION", "LIVE", "IN REVIEW", "UNREVIEWED", "MISSING", "ORPHANED", "UNALIGNED", "STALE"}}
	totals, scheduled := make([]int, len(rows[0])), 0
	for _, r := range result.Regions {
		scheduled += len(r.Scheduled)
		row := []string{r.Region}
		for i, pages := range [][]string{r.Live, r.InReview, r.Unreviewed, r.Missing, r.Orphaned, r.Unaligned, r.Stale} {
			row = append(row, strconv.Itoa(len(pages)))
			totals[i+1] += len(pages)
		}
		rows = append(rows, row)
	}
	table(a.out, rows)
	if scheduled > 0 {
		a.printLine(`%d approved, and waiting to go live: "signoff scheduled" says for what.`, scheduled)
	}
	if result.Unapproved > 0 {
		a.printLine("%d went to review: signoff has run on this site before, and nothing shows that they were approved as they are.", result.Unapproved)
	}
	for i, meaning := range []string{
		3: `%d differ from what is published, and were not accepted: "signoff adopt --review" sends them to review.`,
		4: `%d missing: "signoff rollout --dry-run" shows what making them would cost.`,
		5: `%d orphaned, with no master: each is reviewed as it is when it is saved.`,
		6: `%d unaligned with their master: signoff merges nothing into them. "signoff reset PAGE" makes one anew, and "signoff rollout --stale" all that have no text.`,
		7: `%d stale, as git shows their master to have changed since: "signoff rollout --stale --dry-run" shows what catching up would cost.`,
	} {
		if meaning != "" && totals[i] > 0 {
			a.printLine(meaning, totals[i])
		}
	}
	a.printEach("%s", result.Notes)
	for _, name := range result.Unread {
		a.printLine("%s cannot be read, and is live as it is; it is neither translated nor updated until it is mended.", name[1:])
	}
	a.printOmissions(result.Omissions)
	a.printLine(`"signoff pages" and "signoff adopt --json" name the pages.`)
}

func (a *app) printOmissions(o desk.Omissions) {
	a.printEach("%s", o.NotLive.Lines())
	if len(o.Unclaimed) > 0 {
		a.printLine("Languages that no region claims, and nobody reviews: %s. Add each to regions or, if it is no language, to not_languages.", strings.Join(o.Unclaimed, ", "))
	}
}

func (a *app) copyCommands() []*cobra.Command {
	return []*cobra.Command{
		a.changeCopies(desk.Detach, "Stop a master's changes from reaching a copy"),
		a.changeCopies(desk.Attach, "Have a copy follow its master again"),
		a.changeCopies(desk.Reset, "Make a copy anew from its master"),
	}
}

func (a *app) changeCopies(action desk.CopyAction, help string) *cobra.Command {
	cmd := newCommand(string(action)+" PAGE...", takes(1, many), help, string(action)+" "+examplePage)
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) ([]desk.Page, error) {
		return d.ChangeCopies(ctx, desk.CopyChange{Pages: args, Action: action})
	}, a.listPages)
	return cmd
}
