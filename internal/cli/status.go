package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

func (a *app) status() *cobra.Command {
	var watching bool
	cmd := newCommand("status", takes(0, 0), "Say how the site is running; exit with 1 if anything needs attention",
		"status", "status --watching --json")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) (desk.SiteStatus, error) {
		return d.Status(ctx)
	}, func(s desk.SiteStatus) error {
		if watching && !s.Watching {
			s.Problems = append(s.Problems, `nothing is watching the site; start "signoff serve"`)
		}
		return cmp.Or(report(a, s, func() { a.printStatus(s) }), a.fail(s.Problems...))
	})
	cmd.Flags().BoolVar(&watching, "watching", false, "count it as a problem if nothing is watching the site")
	return cmd
}

func (a *app) printStatus(s desk.SiteStatus) {
	watcher, runner := "not running", plural.Count(s.Runner.Workers, "worker")
	if s.Watching {
		watcher = "watching"
	}
	if s.Runner.Paused {
		runner += ", paused"
	}
	if s.Runner.Throttled {
		runner += ", throttled: " + s.Runner.Cause
	}
	a.printLine("Watcher   %s\nRunner    %s\nJobs      %d under way\nItems     %d open, %d overdue", watcher, runner, s.Jobs, s.Open, s.Overdue)
	if item := s.Oldest; item != nil {
		a.printLine("Oldest    item %s, %s, with %s since %s", item.ID, cmp.Or(item.Page, item.Title), item.Assignee, a.clock(&item.Opened))
	}
	if s.Stale > 0 {
		a.printLine(`Outdated  %d stale; "signoff rollout --stale" brings them up to date`, s.Stale)
	}
	for _, b := range s.Branches {
		a.printBranch(b)
	}
	if len(s.DeadLinks) > 0 {
		a.printLine("Links     %d dead", len(s.DeadLinks))
		const most = 10
		for _, link := range s.DeadLinks[:min(len(s.DeadLinks), most)] {
			a.printLine("          %s", link)
		}
		if len(s.DeadLinks) > most {
			a.printLine(`          and %d more; "signoff verify" lists all`, len(s.DeadLinks)-most)
		}
	}
	a.printLine("Problems  %d", len(s.Problems))
	if len(s.Lanes) == 0 {
		return
	}
	rows := [][]string{{"QUEUE", "DUE", "LATER", "DUE SINCE"}}
	for _, lane := range s.Lanes {
		rows = append(rows, []string{lane.Lane, strconv.Itoa(lane.Due), strconv.Itoa(lane.Waiting), a.clock(lane.Oldest)})
	}
	fmt.Fprintln(a.out)
	table(a.out, rows)
}

func (a *app) printBranch(b desk.Branch) {
	state := plural.Count(b.Pages, "page") + " to merge into " + b.Base
	if b.Base == "" {
		state = "not looked at yet"
	} else if b.Pages == 0 {
		state = "nothing to merge into " + b.Base
	}
	a.printLine("Branch    %s/%s: %s", b.Remote, b.Branch, state)
	a.printEach("          %s", b.Notes)
}

func (a *app) schedules() *cobra.Command {
	cmd := newCommand("schedules", takes(0, 0), "List the schedules, with their last and next runs", "schedules")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) ([]desk.Schedule, error) {
		return d.Schedules(ctx)
	}, func(all []desk.Schedule) error {
		return list(a, all, "The settings have no schedules.", "NAME MODEL PAGE WHEN NEXT LAST OUTCOME", func(s desk.Schedule) []string {
			return []string{s.Name, s.Model, s.Page, cmp.Or(s.Cron, "once") + " (" + s.Zone + ")", a.clock(s.Next), a.clock(s.Last), s.Outcome}
		})
	})
	return cmd
}
