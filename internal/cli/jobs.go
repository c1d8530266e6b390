package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

func (a *app) jobs() *cobra.Command {
	cmd := newCommand("jobs [ID]", takes(0, 1), "List the jobs, or report on each row of one",
		"jobs", "jobs 12 --result failed", "jobs pause 12")
	result := addChoiceFlag(cmd, "result", "only a job's rows that are", desk.RowPending, desk.RowDone, desk.RowSkipped, desk.RowFailed)
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		if len(args) == 0 && result.value != "" {
			return newUsageError("--result is for the rows of one job; give its ID")
		}
		if len(args) == 0 {
			jobs, err := d.Jobs(ctx, desk.JobQuery{})
			if err != nil {
				return err
			}
			return list(a, jobs, "There are no jobs.", "ID KIND STATE DONE FAILED BY STARTED SOURCE DETAIL", func(j desk.Job) []string {
				return []string{
					string(j.ID), string(j.Kind), string(j.State), fmt.Sprintf("%d/%d", j.Done, j.Total), fmt.Sprint(j.Failed),
					j.By, a.clock(&j.Started), j.Source, cmp.Or(j.Waiting, timeLeft(j)),
				}
			})
		}
		job, err := d.JobReport(ctx, desk.RowQuery{Job: desk.JobID(args[0]), Result: desk.Result(result.value)})
		if err == nil {
			err = a.reportRows(job)
			a.warn("%s", jobSummary(job.Job))
		}
		return err
	})
	cmd.AddCommand(
		a.controlJob(desk.Pause, "Begin no more of a job's rows until it is resumed"),
		a.controlJob(desk.Resume, "Let a job go on, and wait for it"),
		a.controlJob(desk.Halt, "End a job for good; what it has done stays"),
	)
	return cmd
}

func (a *app) controlJob(control desk.Control, help string) *cobra.Command {
	return &cobra.Command{
		Use: string(control) + " ID", Short: help, Example: fmt.Sprintf("  signoff jobs %s 12", control), Args: takes(1, 1),
		RunE: a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
			j, err := d.ControlJob(ctx, desk.JobControl{Job: desk.JobID(args[0]), Control: control})
			if err == nil {
				j, err = d.AwaitJob(ctx, j.ID)
			}
			if err == nil {
				err = report(a, j, func() { a.printLine("%s", jobSummary(j)) })
			}
			if err == nil && j.State == desk.JobFailed {
				return errReported
			}
			return err
		}),
	}
}

func (a *app) reportRows(job desk.JobReport) error {
	if a.json {
		return report(a, job, func() {})
	}
	return list(a, job.Rows, "There are no such rows.", "ROW PAGE RESULT DETAIL", func(row desk.JobRow) []string {
		return []string{rowName(row, ""), row.Page, string(row.Result), row.Detail}
	})
}

func jobSummary(j desk.Job) string {
	line := fmt.Sprintf("Job %s (%s) is %s: %d of %s", j.ID, j.Kind, j.State, j.Done, plural.Count(j.Total, "row"))
	if j.Failed > 0 {
		line = strings.Replace(line, "is failed", "has ended", 1) + fmt.Sprintf(", of which %d failed", j.Failed)
	}
	return joined("; ", line, timeLeft(j), j.Waiting, j.Note) + "."
}

func (a *app) runner() *cobra.Command {
	cmd := commandGroup("runner", "Pause, resume or halt all bulk work: jobs, and steps that run commands")
	for _, c := range []struct {
		control    desk.Control
		help, done string
	}{
		{desk.Pause, "Start no more bulk work; what is running finishes", "The runner is paused. Decisions and publishing go on."},
		{desk.Resume, "Let bulk work go on", `The runner goes on; if nothing keeps the site running, "signoff sync" does what waited.`},
		{desk.Halt, "Pause, and stop what is running; it starts again on resuming", "The runner is halted. Nothing is lost: its work starts again on resuming."},
	} {
		cmd.AddCommand(&cobra.Command{
			Use: string(c.control), Short: c.help, Example: "  signoff runner " + string(c.control), Args: takes(0, 0),
			RunE: printing(a, func(ctx context.Context, d desk.Desk, _ []string) (desk.Runner, error) {
				return d.ControlRunner(ctx, c.control)
			}, func(runner desk.Runner) error { return report(a, runner, func() { a.printLine("%s", c.done) }) }),
		})
	}
	cmd.Example = "  signoff runner pause"
	return cmd
}

// commandGroup returns a command that is wrong usage without one of its own commands.
func commandGroup(name, help string) *cobra.Command {
	return &cobra.Command{Use: name, Short: help, RunE: func(cmd *cobra.Command, _ []string) error {
		var names []string
		for _, sub := range cmd.Commands() {
			names = append(names, sub.Name())
		}
		return newUsageError(fmt.Sprintf("%s needs one of %s", name, strings.Join(names, ", ")))
	}}
}
