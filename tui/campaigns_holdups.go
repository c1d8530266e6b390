package tui

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

// holdups groups the pages that are not live by who has them: trouble first, then
// the longest wait, and last those that only wait for their time.
func (c *campaigns) holdups() []line {
	type cause struct {
		status desk.Status
		holder string
	}
	type holdup struct {
		cause
		pages   int
		regions []string
		since   *time.Time // of the longest wait, if any is known
	}
	grid, now := c.grid(), c.ui.now()
	groups := map[cause]holdup{}
	for _, region := range grid.Regions {
		for _, row := range grid.Rows {
			page, ok := row.Cells[region]
			if !ok || page.Status == desk.Live {
				continue
			}
			k := cause{page.Status, page.Holder}
			g := groups[k]
			g.cause, g.pages, g.regions = k, g.pages+1, slices.Compact(append(g.regions, region))
			if page.Since != nil && (g.since == nil || page.Since.Before(*g.since)) {
				g.since = page.Since
			}
			groups[k] = g
		}
	}
	rank := map[desk.Status]int{desk.Failed: -2, desk.Rejected: -1, desk.Scheduled: 1}
	minutes := func(g holdup) int { return int(now.Sub(*cmp.Or(g.since, &now)).Minutes()) }
	sorted := slices.SortedFunc(maps.Values(groups), func(a, b holdup) int {
		return cmp.Or(rank[a.status]-rank[b.status], minutes(b)-minutes(a), slices.Index(grid.Regions, a.regions[0])-slices.Index(grid.Regions, b.regions[0]),
			cmp.Compare(a.holder, b.holder), cmp.Compare(a.status, b.status))
	})
	return mapped(sorted, func(g holdup) line {
		l := lookOf(g.status)
		return dotted(cat(put(l.hue, l.mark+" "+itoa(g.pages)+" "+l.word), c.held(g.holder, g.since)),
			put(muted, strings.Join(g.regions, " ")))
	})
}
