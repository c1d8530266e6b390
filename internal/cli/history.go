package cli

import (
	"context"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/dates"
	"github.com/signoff/signoff/internal/text/termsafe"
)

func (a *app) history() *cobra.Command {
	var asCSV bool
	var at, region string
	cmd := newCommand("history [PAGE]", takes(0, 1), "Print the audit trail, oldest first",
		"history "+examplePage, "history --csv > audit.csv", "history --at 'last tuesday 12:00' --region fr")
	cmd.Long = "Prints the audit trail or, with --at, what was live at a time, from which master, and who edited and approved it."
	cmd.Args = cobra.MatchAll(cmd.Args, func(cmd *cobra.Command, _ []string) error {
		if !cmd.Flags().Changed("at") {
			return nil
		}
		t, err := dates.Relative(at, time.Now())
		if time.Until(t) > 24*time.Hour { // in any zone
			a.warn(`%s is yet to come, so this is what is live now; for a day that has passed, write "last tuesday"`, t.Format("Monday 2 January 2006"))
		}
		return err
	})
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		page := strings.Join(args, "")
		if at != "" {
			return a.printLiveAt(ctx, d, desk.ProofQuery{Page: page, Region: region, At: at}, asCSV)
		}
		entries, err := d.History(ctx, desk.HistoryQuery{Page: page, Region: region})
		if err != nil {
			return err
		}
		if asCSV {
			return printCSV(a, entries, "time event page actor revision comment account overridden step", func(e desk.Entry) []string {
				return []string{e.Time.Format(time.RFC3339), e.Event, e.Page, e.Actor, e.Revision, e.Comment, e.Account, strings.Join(e.Overridden, "; "), e.Step}
			})
		}
		// On a terminal, the page that was asked for would only crowd out the comments.
		onePage := page != "" && columns(a.out) > 0 && !slices.ContainsFunc(entries, func(e desk.Entry) bool { return e.Page != entries[0].Page })
		return list(a, entries, "Nothing has happened yet.", "TIME EVENT PAGE ACTOR REVISION COMMENT", func(e desk.Entry) []string {
			if onePage {
				e.Page = ""
			}
			if columns(a.out) > 0 {
				e.Comment = joined("; ", e.StepUnlessSaid(), e.Comment)
			}
			return []string{a.clock(&e.Time), e.Event, e.Page, e.Actor, shortRevision(e.Revision), joined("; ", e.Comment, describeOverrides(e.Overridden))}
		})
	})
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV that is safe to open in a spreadsheet")
	cmd.Flags().StringVar(&at, "at", "", "say what was live at this `time`, in the zone of the region or the site")
	cmd.Flags().StringVar(&region, "region", "", "only this `region`")
	return cmd
}

func shortRevision(revision string) string { return fmt.Sprintf("%.10s", revision) }

func describeOverrides(checks []string) string {
	if len(checks) == 0 {
		return ""
	}
	return "overrode " + strings.Join(checks, "; ")
}

func (a *app) printLiveAt(ctx context.Context, d desk.Desk, q desk.ProofQuery, asCSV bool) error {
	proofs, err := d.LiveAt(ctx, q)
	if err != nil {
		return err
	}
	names := func(people []string) string { return strings.Join(people, ", ") }
	if asCSV {
		return printCSV(a, proofs, "page revision since master masterRevision basis editedBy approvedBy overridden region agents", func(p desk.Proof) []string {
			return []string{p.Page, p.Revision, p.Since.Format(time.RFC3339), p.Master, p.MasterRevision, p.Basis, names(p.EditedBy), names(p.ApprovedBy), strings.Join(p.Overridden, "; "), p.Region, names(p.Agents)}
		})
	}
	return list(a, proofs, "Nothing is on record as live then. The record of a page begins when it is adopted or published.", "PAGE REVISION SINCE MASTER EDITED APPROVED BASIS", func(p desk.Proof) []string {
		return []string{p.Page, shortRevision(p.Revision), a.clock(&p.Since), shortRevision(p.MasterRevision), names(p.EditedBy), names(p.ApprovedBy), joined("; ", p.Basis, describeOverrides(p.Overridden))}
	})
}

// formula matches where one could start: in a cell, or in what a spreadsheet
// that splits at semicolons or tabs would take for the next cell or row.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s\pZ"]*[=+\-@＝＋－＠])`)

// printCSV prints CSV in which no cell can be taken for a formula.
func printCSV[T any](a *app, items []T, header string, row func(T) []string) error {
	clean := func(cell string) string { return formula.ReplaceAllString(termsafe.Text(cell), "$1'$2") }
	return csv.NewWriter(a.out).WriteAll(tabulate(items, header, row, clean))
}
