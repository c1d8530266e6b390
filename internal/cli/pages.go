package cli

import (
	"context"
	"encoding/csv"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/plain"
	"github.com/signoff/signoff/internal/when"
)

func (a *app) pages() *cobra.Command {
	var q desk.PageQuery
	cmd := &cobra.Command{
		Use:     "pages",
		Short:   "List every regional page and where it stands",
		Example: "  signoff pages --region fr\n  signoff pages --status rejected",
		Args:    takes(0, 0),
	}
	cmd.Flags().StringVar(&q.Region, "region", "", "only this `region`")
	status := choose(cmd, "status", "only this status", desk.Statuses()...)
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, _ []string) error {
		q.Status = desk.Status(status.value)
		pages, err := d.Pages(ctx, q)
		if err != nil {
			return err
		}
		return a.listPages(pages)
	})
	return cmd
}

func (a *app) listPages(pages []desk.Page) error {
	return list(a, pages, "No pages.", "PAGE STATUS WITH DETAIL", func(p desk.Page) []string {
		return []string{p.Page, string(p.Status), p.Holder, p.Detail}
	})
}

func (a *app) campaigns() *cobra.Command {
	var exitCode bool
	cmd := &cobra.Command{
		Use:     "campaigns [ID]",
		Short:   "Say how much of each campaign is live",
		Example: "  signoff campaigns\n  signoff campaigns campaign-2026-08-w4",
		Args:    takes(0, 1),
		RunE: a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
			campaigns, err := d.Campaigns(ctx, desk.CampaignQuery{ID: strings.Join(args, "")})
			if err != nil {
				return err
			}
			if len(args) > 0 && !a.json {
				err = a.campaign(campaigns[0])
			} else {
				err = list(a, campaigns, "No page names a campaignId.", "CAMPAIGN LIVE STATE", func(c desk.Campaign) []string {
					return []string{c.ID, fraction(c.Progress), state(c)}
				})
			}
			if err == nil && exitCode && slices.ContainsFunc(campaigns, func(c desk.Campaign) bool { return !c.Complete }) {
				return errSaid
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit with 1 unless it is live everywhere")
	return cmd
}

func fraction(p desk.Progress) string { return fmt.Sprintf("%d/%d", p.Live, p.Pages) }

func state(c desk.Campaign) string {
	if c.Complete {
		return "live everywhere"
	}
	var behind []string
	for _, region := range slices.Sorted(maps.Keys(c.Regions)) {
		if p := c.Regions[region]; p.Live < p.Pages {
			behind = append(behind, region)
		}
	}
	if c.Held {
		return "held until every region has approved"
	}
	return "waits for " + strings.Join(behind, ", ")
}

func (a *app) campaign(c desk.Campaign) error {
	a.say("%s: %s live, %s", c.ID, fraction(c.Progress), state(c))
	return list(a, slices.Sorted(maps.Keys(c.Regions)), "", "REGION LIVE TURNAROUND", func(region string) []string {
		p, turnaround := c.Regions[region], ""
		if p.Turnaround != nil {
			turnaround = (time.Duration(*p.Turnaround) * time.Second).String()
		}
		return []string{region, fraction(p), turnaround}
	})
}

func (a *app) history() *cobra.Command {
	var asCSV bool
	var at, region string
	cmd := &cobra.Command{
		Use:     "history [PAGE]",
		Short:   "Print the audit trail, oldest first",
		Long:    "Prints the audit trail or, with --at, what was live at a time, from which master, and who edited and approved it.",
		Example: "  signoff history " + examplePage + "\n  signoff history --csv > audit.csv\n  signoff history --at 'last tuesday 12:00' --region fr",
		Args: cobra.MatchAll(takes(0, 1), func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("at") {
				return nil
			}
			t, err := when.Relative(at, time.Now())
			if time.Until(t) > 24*time.Hour { // in any zone
				a.warn(`%s is yet to come, so this is what is live now; for a day that has passed, write "last tuesday"`, t.Format("Monday 2 January 2006"))
			}
			return err
		}),
		RunE: a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
			page := strings.Join(args, "")
			if at != "" {
				return a.liveAt(ctx, d, desk.ProofQuery{Page: page, Region: region, At: at}, asCSV)
			}
			entries, err := d.History(ctx, desk.HistoryQuery{Page: page, Region: region})
			if err != nil {
				return err
			}
			if asCSV {
				return sheet(a, entries, "time event page actor revision comment account overridden", func(e desk.Entry) []string {
					return []string{e.Time.Format(time.RFC3339), e.Event, e.Page, e.Actor, e.Revision, e.Comment, e.Account, strings.Join(e.Overridden, "; ")}
				})
			}
			return list(a, entries, "Nothing has happened yet.", "TIME EVENT PAGE ACTOR REVISION COMMENT", func(e desk.Entry) []string {
				return []string{a.clock(&e.Time), e.Event, e.Page, e.Actor, short(e.Revision), joined("; ", e.Comment, overrode(e.Overridden))}
			})
		}),
	}
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV that is safe to open in a spreadsheet")
	cmd.Flags().StringVar(&at, "at", "", "say what was live at this `time`, in the zone of the region or the site")
	cmd.Flags().StringVar(&region, "region", "", "only this `region`")
	return cmd
}

func short(revision string) string { return fmt.Sprintf("%.10s", revision) }

func overrode(checks []string) string {
	if len(checks) == 0 {
		return ""
	}
	return "overrode " + strings.Join(checks, "; ")
}

func (a *app) liveAt(ctx context.Context, d desk.Desk, q desk.ProofQuery, asCSV bool) error {
	proofs, err := d.LiveAt(ctx, q)
	if err != nil {
		return err
	}
	names := func(people []string) string { return strings.Join(people, ", ") }
	if asCSV {
		return sheet(a, proofs, "page revision since master masterRevision basis editedBy approvedBy overridden region agents", func(p desk.Proof) []string {
			return []string{p.Page, p.Revision, p.Since.Format(time.RFC3339), p.Master, p.MasterRevision, p.Basis, names(p.EditedBy), names(p.ApprovedBy), strings.Join(p.Overridden, "; "), p.Region, names(p.Agents)}
		})
	}
	return list(a, proofs, "Nothing was live then.", "PAGE REVISION SINCE MASTER EDITED APPROVED BASIS", func(p desk.Proof) []string {
		return []string{p.Page, short(p.Revision), a.clock(&p.Since), short(p.MasterRevision), names(p.EditedBy), names(p.ApprovedBy), joined("; ", p.Basis, overrode(p.Overridden))}
	})
}

// formula matches where one could start: in a cell, or in what a spreadsheet
// that splits at semicolons or tabs would take for the next cell or row.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s\pZ"]*[=+\-@＝＋－＠])`)

// sheet prints CSV in which no cell can be taken for a formula.
func sheet[T any](a *app, items []T, header string, row func(T) []string) error {
	rows := [][]string{strings.Fields(header)}
	for _, item := range items {
		cells := row(item)
		for i, cell := range cells {
			cells[i] = formula.ReplaceAllString(plain.Text(cell), "$1'$2")
		}
		rows = append(rows, cells)
	}
	return csv.NewWriter(a.out).WriteAll(rows)
}
