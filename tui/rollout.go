package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// askRollout asks which copies to roll out, and has a dry run say what that would cost.
func (ui *session) askRollout() {
	kinds := []string{"Bring stale copies up to date", "Make the missing copies"}
	ui.choose("Roll out what?", mapped(kinds, func(kind string) line { return put(normal, kind) }), 0, func(i int) {
		questions := []question{textQuestion("region", "Region", "every region", false), textQuestion("page", "Page or folder", "the whole site", false)}
		ui.ask(kinds[i], "show the cost", questions, func(d *dialog, answers map[string]string) {
			r := desk.RolloutRequest{Stale: i == 0, Region: answers["region"], DryRun: true, OnlyTake: true}
			if page := answers["page"]; page != "" {
				r.Pages = []string{page}
			}
			submit(ui, d, "Counting", rollOut(r), func(cost desk.SyncReport) { ui.confirmRollout(r, cost) })
		})
	})
}

func rollOut(r desk.RolloutRequest) func(context.Context, Desk) (desk.SyncReport, error) {
	return func(ctx context.Context, at Desk) (desk.SyncReport, error) { return at.Rollout(ctx, r) }
}

// confirmRollout goes past the limits only if the person has been told that it would.
func (ui *session) confirmRollout(r desk.RolloutRequest, cost desk.SyncReport) {
	if cost.Pages == 0 {
		nothing := "No copy is missing."
		if r.Stale {
			nothing = "No copy is stale."
		}
		if cost.Held != "" {
			nothing = cost.Held
		}
		ui.warn(strings.Join(slices.Concat([]string{nothing}, cost.Skipped), " "))
		return
	}
	consequence := "This starts " + plural.Count(cost.Reviews, "review") + ". " + plural.Count(cost.Characters, "character") +
		" would go to translators; the memory has " + itoa(cost.MemoryCharacters) + " more." + describeWords(cost.Languages) + " What is live stays until it is approved."
	r.DryRun, r.Force = false, cost.Held != ""
	if r.Force {
		consequence += " This is past the site's limits."
	}
	ui.askToConfirm("Roll out "+plural.Count(cost.Pages, "copy")+"?", consequence, "roll out", func(d *dialog) {
		submit(ui, d, "Rolling out", rollOut(r), func(done desk.SyncReport) {
			if done.Held != "" {
				ui.warn(done.Held)
				return
			}
			ui.tell(plural.Count(done.Pages, "copy") + " rolled out, " + plural.Count(done.Reviews, "review") + " started.")
		})
	})
}
