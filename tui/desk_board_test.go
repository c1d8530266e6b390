package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

// Board lays out the desk's campaigns or, if it has none, a manual with two folders and 1,000 other pages.
func (d *memoryDesk) Board(ctx context.Context, q desk.BoardQuery) (desk.Board, error) {
	return answer(ctx, d, "Board", func() desk.Board {
		if d.campaigns == nil {
			return manualBoard(q)
		}
		b := desk.Board{Statuses: map[desk.Status]int{}}
		var whole desk.BoardScope
		for _, c := range d.campaigns {
			b.Scopes = append(b.Scopes, desk.BoardScope{Campaign: c.ID, Tally: desk.Tally{Pages: c.Pages, Live: c.Live}})
			whole.Pages, whole.Live = whole.Pages+c.Pages, whole.Live+c.Live
			if c.Grid == nil || q.Campaign != c.ID && q.Campaign != "" {
				continue
			}
			b.Pages, b.Live, b.Total = c.Pages, c.Live, len(c.Grid.Rows)
			for _, region := range c.Grid.Regions {
				b.Regions = append(b.Regions, desk.BoardRegion{Name: region, Tally: desk.Tally{Pages: c.Regions[region].Pages, Live: c.Regions[region].Live}})
			}
			for _, row := range c.Grid.Rows {
				b.Rows = append(b.Rows, desk.BoardRow{Name: row.Master, Master: row.Master, Title: row.Title, Cells: mapped(c.Grid.Regions, func(region string) desk.BoardCell {
					return addCell(&b, row.Cells[region], region)
				})})
			}
		}
		b.Scopes = append(b.Scopes, whole)
		return b
	})
}

func addCell(b *desk.Board, p desk.Page, region string) desk.BoardCell {
	switch p.Status {
	case "":
		return desk.BoardCell{}
	case desk.Live:
		return desk.BoardCell{Page: p, Tally: desk.Tally{Pages: 1, Live: 1}}
	}
	b.Statuses[p.Status]++
	if i := slices.IndexFunc(b.Holdups, func(h desk.Holdup) bool { return h.Status == p.Status && h.Holder == p.Holder }); i >= 0 {
		b.Holdups[i].Pages++
	} else {
		b.Holdups = append(b.Holdups, desk.Holdup{Status: p.Status, Holder: p.Holder, Pages: 1, Regions: []string{region}, Since: p.Since})
	}
	return desk.BoardCell{Page: p, Tally: desk.Tally{Pages: 1}}
}

func manualBoard(q desk.BoardQuery) desk.Board {
	whole := desk.Tally{Pages: 25_500, Live: 25_200}
	b := desk.Board{Scopes: []desk.BoardScope{{Tally: whole}}, Tally: whole, Folder: q.Folder, Total: 1002, Statuses: map[desk.Status]int{desk.InReview: 300}}
	b.Holdups = []desk.Holdup{{Status: desk.InReview, Holder: "approvers-de", Pages: 300, Regions: []string{"de"}, Since: in(-50 * time.Hour)}}
	regions := strings.Fields("ar de da es fa fr hi id it ja ko pt-br pt-pt ru tr uk zh-cn")
	b.Regions = mapped(regions, func(name string) desk.BoardRegion {
		return desk.BoardRegion{Name: name, Tally: desk.Tally{Pages: 1500, Live: 1200}}
	})
	b.Offset = min(q.Offset, b.Total-q.Limit)
	for i := b.Offset; i < b.Offset+q.Limit; i++ {
		row, pages := desk.BoardRow{Name: fmt.Sprintf("%sp%d.md", q.Folder, i), Title: fmt.Sprint(q.Filter, "Page ", i), Master: fmt.Sprintf("/en/p%d.md", i)}, 1
		if i < 2 && q.Folder == "" {
			name := []string{"guides/", "reference/"}[i]
			row, pages = desk.BoardRow{Name: name, Title: name, Masters: 250}, 250
		}
		row.Cells = mapped(regions, func(region string) desk.BoardCell {
			cell := desk.BoardCell{Page: desk.Page{Page: fmt.Sprintf("/%s/p%d.md", region, i), Status: desk.Live}, Tally: desk.Tally{Pages: pages, Live: pages}}
			if region == "de" && i < 3 {
				cell.Page.Status, cell.Page.Holder, cell.Page.Item, cell.Page.Since, cell.Live = desk.InReview, "approvers-de", "1", in(-50*time.Hour), pages*2/5
			}
			return cell
		})
		b.Rows = append(b.Rows, row)
	}
	return b
}

func (d *memoryDesk) Nudge(ctx context.Context, n desk.Nudge) ([]desk.Nudged, error) {
	return answer(ctx, d, "Nudge", func() []desk.Nudged {
		if !n.DryRun {
			d.requests = append(d.requests, fmt.Sprintf("nudge %v %s", n.Selection, n.Comment))
		}
		return []desk.Nudged{{Person: "de1", Pages: 3}, {Person: "de2", Spared: 3, Last: in(-2 * time.Hour)}}
	})
}

func (d *memoryDesk) Reassign(ctx context.Context, r desk.Reassignment) ([]desk.Reassigned, error) {
	return answer(ctx, d, "Reassign", func() []desk.Reassigned {
		if !r.DryRun {
			d.requests = append(d.requests, fmt.Sprintf("reassign %v %s", r.Selection, r.To))
		}
		return []desk.Reassigned{{From: []string{"approvers-de"}}, {Outcome: desk.Outcome{Refusal: desk.Forbidden, Message: "it is assigned to legal"}}}
	})
}

const heldBurst = `held: 90 changed pages would start 1080 reviews, past the limit of 500 reviews; an admin lets them in with "signoff sync --force"`

func (d *memoryDesk) Problems(ctx context.Context, page string) ([]desk.Problem, error) {
	return answer(ctx, d, "Problems", func() []desk.Problem {
		return append(mapped(d.problems, func(text string) desk.Problem {
			return desk.Problem{Text: text, Remedies: mapped(desk.RemediesNamed(text), func(k desk.RemedyKind) desk.Remedy { return desk.Remedy{Kind: k} })}
		}), desk.Problem{Text: page, Routine: true, Remedies: []desk.Remedy{{Kind: desk.UnpublishPage, Page: page}}},
			desk.Problem{Text: "The site", Routine: true, Remedies: []desk.Remedy{{Kind: desk.SyncNow}, {Kind: desk.VerifyAndRepair}}})
	})
}

func (d *memoryDesk) Remedy(ctx context.Context, r desk.RemedyRequest) (desk.RemedyResult, error) {
	return answer(ctx, d, "Remedy", func() desk.RemedyResult {
		if r.DryRun {
			return desk.RemedyResult{Text: "90 changed pages would start 1080 reviews."}
		}
		d.requests, d.problems = append(d.requests, string(r.Kind)+r.Page), nil
		return desk.RemedyResult{Text: "Synced."}
	})
}

// manualDesk is an admin's, on a site with no campaign and a held burst.
func manualDesk() *memoryDesk {
	d := newDesk(warned())
	d.person, d.admin, d.problems = "ops", true, []string{heldBurst}
	return d
}
