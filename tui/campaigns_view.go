package tui

import (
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
		labels[i] = either(i == c.campaign.index, put(reverse|bold, l.String()), l).onClick(func() { c.campaign.set(c.ids(), i) })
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
