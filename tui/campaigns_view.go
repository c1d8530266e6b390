package tui

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

var statusLooks = map[desk.Status]look{
	desk.Live:        {"✓", "live", good},
	desk.InReview:    {"●", "in review", accent},
	desk.Translating: {"…", "translating", muted},
	desk.Scheduled:   {"→", "approved", good},
	desk.Rejected:    {"✗", "rejected", bad},
	desk.Failed:      {"!", "failed", bad | bold},
	desk.Outdated:    {"~", "outdated", caution},
	desk.Missing:     {"○", "missing", caution},
	desk.Unpublished: {"↓", "taken down", muted},
	desk.Orphan:      {"◊", "no master", caution},
	desk.Unreviewed:  {"?", "unreviewed", caution},
}

func lookOf(s desk.Status) look { return cmp.Or(statusLooks[s], look{"?", string(s), muted}) }

func (c *campaigns) draw(w, h int) []line {
	switch {
	case !c.list.answered:
		return loadingPane(w, h, "the campaigns", c.list.err)
	case len(c.list.value) == 0:
		return emptyPane(w, h, put(bold, "No campaigns to show"),
			put(muted, "Master pages that share a campaignId in their front matter appear here, with their progress in every region that you may see."))
	}
	lines := []line{c.chooser(w)}
	if !c.one.answered {
		return append(lines, loadingPane(w, h-1, "the campaign", c.one.err)...)
	}
	grid := c.grid()
	lines = append(append(lines, c.progress(w)), c.timing(w)...)
	var spacer []line // between the parts, if there is room
	if h >= len(grid.Rows)+14 {
		spacer = []line{nil}
	}
	lines = append(lines, spacer...)
	detail := c.detail(w)
	holds := c.holdups()
	rows := clamp(h-len(lines)-len(detail)-2-min(len(holds), h/6), 1, len(grid.Rows))
	lines = slices.Concat(lines, c.table(w, rows), spacer, detail)
	if room := h - len(lines) - len(spacer) - 1; room > 0 && len(holds) > 0 {
		lines = append(lines, spacer...)
		lines = append(lines, titled(put(bold, "What holds up the rest"), nil, w))
		lines = append(lines, firstThatFit(len(holds), room, func(i int) []line { return []line{holds[i]} })...)
	}
	return lines
}

func (c *campaigns) chooser(w int) line {
	labels := mapped(c.list.value, func(one desk.Campaign) line {
		progress := put(muted, itoa(one.Live)+"/"+itoa(one.Pages)+" ")
		if one.Complete {
			progress = put(good, "✓ ")
		}
		return cat(put(normal, " "+one.ID+" "), progress)
	})
	return labelRow(labels, c.campaign.index, w, func(i int) { c.campaign.set(c.ids(), i) })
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
	live := "✓ " + itoa(one.Live) + " of " + itoa(one.Pages) + " live"
	if one.Complete {
		live += ": complete"
	}
	parts := []line{put(good|bold, live)}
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
	return cat(meter(one.Live, one.Pages, cells), gap(2), words)
}

// detail is a few lines on the cursor's cell.
func (c *campaigns) detail(w int) []line {
	page, ok := c.cell()
	if !ok {
		return []line{titled(put(bold, c.region.id), nil, w), put(muted, "This page is not meant for this region.")}
	}
	region := nth(c.one.value, 0).Regions[c.region.id]
	tally := dotted(put(muted, c.region.id+": "+itoa(region.Live)+" of "+itoa(region.Pages)+" live"), turnaround(region))
	appointments := c.appointments(func(a desk.Appointment) bool { return a.Page == page.Page })
	if slices.ContainsFunc(appointments, func(a desk.Appointment) bool { return a.Action == desk.Publish }) { // the appointment's own line says this in full
		page.Detail, _, _ = strings.Cut(page.Detail, "is suspended: ")
		page.Detail = strings.TrimSuffix(page.Detail, "an earlier, approved revision ")
		page.Detail = strings.Join(slices.DeleteFunc(strings.Split(page.Detail, "; "), func(s string) bool { return s == "" || strings.Contains(s, "goes live") }), "; ")
	}
	state := dotted(cat(lookOf(page.Status).spelled(), c.holderLabel(page.Holder, page.Since)),
		put(muted, "an earlier version is live").shownIf(page.LiveRevision != "" && page.Status != desk.Live), put(normal, page.Detail))
	lines := append([]line{titled(shortPath(page.Page, max(w-tally.width()-8, w/2)).in(bold), tally, w)}, atMost(state.wrap(w), 2, w)...)
	for _, a := range appointments {
		who := approvedVersion(a, a.Newest)
		if a.Action == desk.Unpublish {
			who = "The page"
		}
		lines = append(lines, atMost(hang(gap(2), put(accent, who+" "+c.ui.appointed(a)), w), 2, w)...)
	}
	return lines
}

// timing says when the campaign goes live and comes down, and how quickly its pages are decided.
func (c *campaigns) timing(w int) []line {
	one := nth(c.one.value, 0)
	facts := []line{put(caution, pausedMark+" held until every region has approved").shownIf(one.Held)}
	for _, action := range []desk.Action{desk.Publish, desk.Unpublish} {
		timed := c.appointments(func(a desk.Appointment) bool { return a.Action == action && a.At != nil })
		if len(timed) > 0 {
			when := c.ui.moment(*timed[0].At)
			if !timed[0].At.Equal(*timed[len(timed)-1].At) {
				when = "from " + when
			}
			facts = append(facts, put(accent, plural.Count(len(timed), "page")+" "+actionWords[action].doing+" "+when))
		}
	}
	if c.scheduled.err != nil {
		facts = append(facts, put(bad, "✗ Could not load the appointments: "+c.scheduled.err.Error()))
	}
	return atMost(flow(append(facts, turnaround(one.Progress)), w), 2, w)
}

func turnaround(p desk.Progress) line {
	if p.Turnaround == nil {
		return nil
	}
	return put(muted, "turnaround "+shortDuration(time.Duration(*p.Turnaround)*time.Second))
}

func (c *campaigns) holderLabel(holder string, since *time.Time) line {
	l := put(normal, labelled(", with ", holder))
	if since != nil {
		l = cat(l, put(normal, " for "+shortDuration(c.ui.now().Sub(*since))))
	}
	return l
}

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
		return dotted(cat(put(l.hue, l.mark+" "+itoa(g.pages)+" "+l.word), c.holderLabel(g.holder, g.since)),
			put(muted, strings.Join(g.regions, " ")))
	})
}
