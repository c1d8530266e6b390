package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
)

func (a *app) pages() *cobra.Command {
	var q desk.PageQuery
	cmd := newCommand("pages", takes(0, 0), "List every regional page and where it stands", "pages --region fr", "pages --status rejected")
	cmd.Flags().StringVar(&q.Region, "region", "", "only this `region`")
	cmd.Flags().StringVar(&q.Campaign, "campaign", "", "only the campaign with this `id`")
	status := addChoiceFlag(cmd, "status", "only this status", desk.Statuses()...)
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) ([]desk.Page, error) {
		q.Status = desk.Status(status.value)
		return d.Pages(ctx, q)
	}, a.listPages)
	return cmd
}

func (a *app) listPages(pages []desk.Page) error {
	return list(a, pages, "No pages.", "PAGE STATUS WITH DETAIL", func(p desk.Page) []string {
		return []string{p.Page, string(p.Status), p.Holder, p.Detail}
	})
}

func (a *app) campaigns() *cobra.Command {
	var exitCode bool
	cmd := newCommand("campaigns [ID]", takes(0, 1), "Say how much of each campaign is live", "campaigns", "campaigns campaign-2026-08-w4")
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		campaigns, err := d.Campaigns(ctx, desk.CampaignQuery{ID: strings.Join(args, ""), Grid: len(args) > 0 && !a.json})
		if err != nil {
			return err
		}
		if len(args) > 0 && !a.json {
			err = a.printCampaign(campaigns[0])
		} else {
			err = list(a, campaigns, "No page names a campaignId.", "CAMPAIGN LIVE STATE", func(c desk.Campaign) []string {
				return []string{c.ID, fraction(c.Progress), campaignState(c)}
			})
		}
		if err == nil && exitCode && slices.ContainsFunc(campaigns, func(c desk.Campaign) bool { return !c.Complete }) {
			return errReported
		}
		return err
	})
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit with 1 unless it is live everywhere")
	return cmd
}

func fraction(p desk.Progress) string { return fmt.Sprintf("%d/%d", p.Live, p.Pages) }

// zoned is a time in a zone that need not be the reader's.
const zoned = "2006-01-02 15:04 Z07:00"

func campaignState(c desk.Campaign) string {
	var up, down string
	if c.PublishAt != nil && c.PublishAt.After(time.Now()) {
		up = "moved to " + c.PublishAt.Format(zoned)
	}
	if c.UnpublishAt != nil {
		down = "until " + c.UnpublishAt.Format(zoned)
	}
	return joined("; ", waitsFor(c), up, down)
}

func waitsFor(c desk.Campaign) string {
	switch {
	case c.Complete:
		return "live everywhere"
	case c.HeldBy != "":
		return "approved everywhere, and held while " + c.HeldBy
	case c.Held:
		return fmt.Sprintf("held until every region has approved (%d/%d so far)", c.Approved, c.Pages)
	case c.Approved == c.Pages:
		return "approved everywhere"
	}
	behind := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Regions)), func(region string) bool {
		return c.Regions[region].Approved == c.Regions[region].Pages
	})
	return "waits for " + strings.Join(behind, ", ")
}

func (a *app) printCampaign(c desk.Campaign) error {
	a.printLine("%s: %s live, %s", c.ID, fraction(c.Progress), campaignState(c))
	return list(a, slices.Sorted(maps.Keys(c.Regions)), "", "REGION LIVE TURNAROUND WAITING", func(region string) []string {
		p, turnaround := c.Regions[region], ""
		if p.Turnaround != nil {
			turnaround = (time.Duration(*p.Turnaround) * time.Second).String()
		}
		var approved string
		if p.Approved > p.Live {
			approved = joined(", waiting for ", fmt.Sprintf("%d approved", p.Approved-p.Live), listHolders(c.Grid, region))
		}
		return []string{region, fraction(p), turnaround, joined("; ", describeWaits(c.Grid, region), approved)}
	})
}

// listHolders names those for whom a region's approved pages wait.
func listHolders(grid *desk.Grid, region string) string {
	holders := map[string]bool{}
	for _, row := range grid.Rows {
		if p := row.Cells[region]; p.Status == desk.Scheduled && p.Holder != "" {
			holders[p.Holder] = true
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(holders)), ", ")
}

// describeWaits says what keeps a region's pages from being approved, with whom, and for how long at most.
func describeWaits(grid *desk.Grid, region string) string {
	pages, longest := map[string]int{}, map[string]time.Duration{}
	for _, row := range grid.Rows {
		if p, ok := row.Cells[region]; ok && p.Status != desk.Live && p.Status != desk.Scheduled {
			what := joined(" with ", string(p.Status), p.Holder)
			pages[what]++
			if p.Since != nil {
				longest[what] = max(longest[what], time.Since(*p.Since))
			}
		}
	}
	var parts []string
	for _, what := range slices.Sorted(maps.Keys(pages)) {
		parts = append(parts, fmt.Sprintf("%d %s for %s", pages[what], what, longest[what].Round(time.Second)))
	}
	return strings.Join(parts, "; ")
}
