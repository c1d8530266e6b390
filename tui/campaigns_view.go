package tui

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

// A look is how a status shows: its mark alone tells it from the others.
type look struct {
	mark, word string
	hue        ink
}

func lookOf(s desk.Status) look {
	l, known := map[desk.Status]look{
		desk.Live:        {"✓", "live", good},
		desk.InReview:    {"●", "in review", accent},
		desk.Translating: {"…", "translating", muted},
		desk.Scheduled:   {"→", "going live", good},
		desk.Rejected:    {"✗", "rejected", bad},
		desk.Failed:      {"!", "failed", bad | bold},
		desk.Outdated:    {"~", "outdated", caution},
		desk.Missing:     {"○", "missing", caution},
		desk.Unpublished: {"↓", "taken down", muted},
		desk.Orphan:      {"◊", "no master", caution},
		desk.Unreviewed:  {"?", "unreviewed", caution},
	}[s]
	return either(known, l, look{"?", string(s), muted})
}

func (l look) spelled() line { return put(l.hue, l.mark+" "+l.word) }

func (c *campaigns) draw(w, h int) []line {
	switch {
	case !c.list.answered:
		return waiting(w, h, "the campaigns", c.list.err)
	case len(c.list.value) == 0:
		return vacant(w, h, put(bold, "No campaigns yet"),
			put(muted, "Master pages that share a campaignId in their front matter appear here, with their progress in every region."))
	}
	lines := []line{c.chooser(w)}
	if !c.one.answered {
		return append(lines, waiting(w, h-1, "the campaign", c.one.err)...)
	}
	grid := c.grid()
	lines = append(lines, c.progress(w))
	roomy := h >= len(grid.Rows)+14
	if roomy {
		lines = append(lines, nil)
	}
	detail := c.detail(w)
	holds := c.holdups()
	rows := clamp(h-len(lines)-len(detail)-2-min(len(holds), h/6), 1, len(grid.Rows))
	lines = append(lines, c.table(w, rows)...)
	if roomy {
		lines = append(lines, nil)
	}
	lines = append(lines, detail...)
	if room := h - len(lines) - either(roomy, 2, 1); room > 0 && len(holds) > 0 {
		if roomy {
			lines = append(lines, nil)
		}
		lines = append(lines, titled(put(bold, "What holds up the rest"), nil, w))
		lines = append(lines, some(len(holds), room, func(i int) []line { return []line{holds[i]} })...)
	}
	return lines
}

func (c *campaigns) chooser(w int) line {
	labels := make([]line, len(c.list.value))
	for i, one := range c.list.value {
		l := cat(put(normal, " "+one.ID+" "), either(one.Complete, put(good, "✓ "), put(muted, itoa(one.Live)+"/"+itoa(one.Pages)+" ")))
		labels[i] = l.in(either(i == c.campaign.index, reverse|bold, 0)).onClick(func() { c.campaign.set(c.ids(), i) })
	}
	return strip(labels, c.campaign.index, w)
}

// strip sets labels in a row, beginning late enough to show the current one.
func strip(labels []line, current, w int) line {
	from := current
	for from > 0 && join(gap(1), labels[from-1:current+1]...).width() <= w-4 {
		from--
	}
	return cat(put(muted, either(from > 0, "… ", "")), join(gap(1), labels[from:min(from+w/4, len(labels))]...)).cut(w)
}

// progress is a bar, then the count of each status, which is also the grid's legend.
func (c *campaigns) progress(w int) line {
	one := nth(c.one.value, 0)
	counts := map[desk.Status]int{}
	for _, row := range c.grid().Rows {
		for _, page := range row.Cells {
			counts[page.Status]++
		}
	}
	parts := []line{put(good|bold, "✓ "+itoa(one.Live)+" of "+itoa(one.Pages)+" live"+either(one.Complete, ": complete", ""))}
	for _, status := range desk.Statuses() {
		if l := lookOf(status); counts[status] > 0 && status != desk.Live {
			parts = append(parts, put(l.hue, l.mark+" "+itoa(counts[status])+" "+l.word))
		}
	}
	words := join(gap(2), parts...)
	cells := clamp(w-words.width()-2, 0, 40)
	if cells < 6 {
		return words
	}
	done := cells * min(one.Live, one.Pages) / max(one.Pages, 1)
	return cat(put(good, strings.Repeat("█", done)), put(muted, strings.Repeat("░", cells-done)), gap(2), words)
}

// table returns a line of regions and so many rows.
func (c *campaigns) table(w, rows int) []line {
	grid := c.grid()
	from, to := c.master.window(len(grid.Rows), rows)
	titles, cell := 12, 3
	for _, row := range grid.Rows[from:to] {
		titles = max(titles, rowTitle(row).width()+3)
	}
	for _, region := range grid.Regions {
		cell = max(cell, min(put(normal, region).width()+1, 9))
	}
	n := max(len(grid.Regions), 1)
	titles = min(titles, 44, max(w-n*cell-1, w/3))
	cell = clamp((w-titles-1)/n, cell, 14)
	spelled := cell >= 12
	if !spelled {
		cell = min(cell, 9)
	}
	left, right := c.region.window(len(grid.Regions), (w-titles-1)/cell)
	centred := func(l line) line { return cat(gap(either(spelled, 1, (cell-l.width())/2)), l).fit(cell) }

	scrolled := either(from > 0, "↑", "") + either(to < len(grid.Rows), "↓", "")
	head := spread(put(accent, either(scrolled != "", "  "+scrolled+" more", "")), put(accent, either(left > 0, "←", "")), titles)
	for x, region := range grid.Regions[left:right] {
		head = cat(head, centred(put(either(left+x == c.region.index, accent|bold, muted), region)))
	}
	lines := []line{cat(head, put(accent, either(right < len(grid.Regions), "→", "")))}
	for y := from; y < to; y++ {
		here := y == c.master.index
		l := cat(put(accent, either(here, "▸ ", "  ")), rowTitle(grid.Rows[y]).in(either(here, bold, 0)).cut(titles-3)).fit(titles)
		for x := left; x < right; x++ {
			var mark line
			if page, ok := grid.Rows[y].Cells[grid.Regions[x]]; ok {
				look := lookOf(page.Status)
				mark = either(spelled, look.spelled(), put(look.hue, look.mark))
			}
			current := here && x == c.region.index
			l = append(l, centred(mark).in(either(current, selected|bold, 0)).onClick(func() {
				c.master.set(c.masters(), y)
				c.region.set(grid.Regions, x)
				if current {
					c.open()
				}
			})...)
		}
		lines = append(lines, l)
	}
	return lines
}

func rowTitle(row desk.GridRow) line {
	return put(normal, either(row.Title == "" || rightToLeft(row.Title), path.Base(row.Master), row.Title))
}

// detail is two lines on the cursor's cell.
func (c *campaigns) detail(w int) []line {
	page, ok := c.cell()
	if !ok {
		return []line{titled(put(bold, c.region.id), nil, w), put(muted, "This page is not meant for this region.")}
	}
	region := nth(c.one.value, 0).Regions[c.region.id]
	return []line{
		titled(put(bold, page.Page), put(muted, c.region.id+": "+itoa(region.Live)+" of "+itoa(region.Pages)+" live"), w),
		dotted(cat(lookOf(page.Status).spelled(), c.held(page.Holder, page.Since)),
			put(muted, either(page.LiveRevision != "" && page.Status != desk.Live, "an earlier version is live", "")), put(normal, page.Detail)),
	}
}

func (c *campaigns) held(holder string, since *time.Time) line {
	l := put(normal, either(holder != "", ", with "+holder, ""))
	if since != nil {
		l = cat(l, put(normal, " for "+short(c.m.now().Sub(*since))))
	}
	return l
}

// holdups groups the pages that are not live by who has them: trouble first, then the longest wait.
func (c *campaigns) holdups() []line {
	type cause struct {
		status desk.Status
		holder string
	}
	type holdup struct {
		cause
		pages   int
		regions []string
		since   time.Time
	}
	grid, now := c.grid(), c.m.now()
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
			if page.Since != nil && (g.since.IsZero() || page.Since.Before(g.since)) {
				g.since = *page.Since
			}
			groups[k] = g
		}
	}
	rank := func(g holdup) int { return either(g.status == desk.Failed, 0, either(g.status == desk.Rejected, 1, 2)) }
	minutes := func(g holdup) int { return either(g.since.IsZero(), 0, int(now.Sub(g.since).Minutes())) }
	sorted := slices.SortedFunc(maps.Values(groups), func(a, b holdup) int {
		return cmp.Or(rank(a)-rank(b), minutes(b)-minutes(a), slices.Index(grid.Regions, a.regions[0])-slices.Index(grid.Regions, b.regions[0]),
			cmp.Compare(a.holder, b.holder), cmp.Compare(a.status, b.status))
	})
	return idsOf(sorted, func(g holdup) line {
		l := lookOf(g.status)
		return dotted(cat(put(l.hue, l.mark+" "+itoa(g.pages)+" "+l.word), c.held(g.holder, either(g.since.IsZero(), nil, &g.since))),
			put(muted, strings.Join(g.regions, " ")))
	})
}
