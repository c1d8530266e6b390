package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/plural"
)

var statusLooks = map[desk.Status]look{
	desk.Live:         {"✓", "live", good},
	desk.InReview:     {"●", "in review", accent},
	desk.Translating:  {"…", "translating", muted},
	desk.Scheduled:    {"→", "approved", good},
	desk.Rejected:     {"✗", "rejected", bad},
	desk.Failed:       {"!", "failed", bad | bold},
	desk.Outdated:     {"~", "outdated", caution},
	desk.Missing:      {"○", "missing", caution},
	desk.AwaitsParent: {"◌", "awaiting parent", muted},
	desk.Unpublished:  {"↓", "taken down", muted},
	desk.Orphan:       {"◊", "no master", caution},
	desk.Unreviewed:   {"?", "unreviewed", caution},
}

func lookOf(s desk.Status) look { return cmp.Or(statusLooks[s], look{"?", string(s), muted}) }

func (c *campaigns) draw(w, h int) []line {
	b := c.board.value
	switch {
	case b.Scopes == nil || c.board.err != nil && !c.board.answered:
		return loadingPane(w, h, "the pages", c.board.err)
	case b.Scopes[len(b.Scopes)-1].Pages == 0 && b.Uncounted == 0:
		return emptyPane(w, h, put(bold, "No pages to show"), put(muted, "Each master page appears here, with its progress in every region that you may see."))
	}
	lines := []line{c.chooser(w)}
	if b.Total == 0 && b.Uncounted == 0 {
		return append(lines, emptyPane(w, h-1, put(bold, "No page matches"), put(muted, "esc shows them all again."))...)
	}
	lines = append(append(lines, c.progress(w)), c.timing(w)...)
	var spacer []line // between the parts, if there is room
	if h >= b.Total+14 {
		spacer = []line{nil}
	}
	lines = append(lines, spacer...)
	detail := c.detail(w)
	holds := b.Holdups
	rows := clamp(h-len(lines)-len(detail)-2-min(len(holds), h/6), 1, b.Total)
	lines = slices.Concat(lines, c.table(w, rows), spacer, detail)
	if room := h - len(lines) - len(spacer) - 1; room > 0 && len(holds) > 0 {
		lines = append(lines, spacer...)
		lines = append(lines, titled(put(bold, "What holds up the rest"), nil, w))
		lines = append(lines, firstThatFit(len(holds), room, func(i int) []line { return []line{c.holdup(holds[i])} })...)
	}
	return lines
}

// chooser lists the scopes, and says which folder and filter are in force.
func (c *campaigns) chooser(w int) line {
	b := c.board.value
	place := dotted(shortPath(b.Folder, w/4).in(bold).shownIf(c.scope.campaign == "" || len(c.trail) > 0), put(accent, labelled("filter: ", c.filter)).cut(w/3))
	from := max(c.scopeIndex()-w/4, 0) // no more can be in view
	near := b.Scopes[from:min(from+w/2+1, len(b.Scopes))]
	labels := mapped(near, func(s desk.BoardScope) line {
		progress := put(muted, itoa(s.Live)+"/"+itoa(s.Pages)+" ")
		if s.Live == s.Pages {
			progress = put(good, "✓ ")
		}
		return cat(put(normal, " "+scopeOf(s).name()+" "), progress)
	})
	return spread(labelRow(labels, c.scopeIndex()-from, w-place.width()-1, func(i int) { c.show(scopeOf(near[i])) }), place, w)
}

func (s scope) name() string {
	if s.outside {
		return "no campaign"
	}
	return cmp.Or(s.campaign, "whole site")
}

// progress is a bar, then the count of each status, which is also the grid's legend.
func (c *campaigns) progress(w int) line {
	one := c.board.value
	counts := one.Statuses
	live := "✓ " + itoa(one.Live) + " of " + itoa(one.Pages) + " live"
	if counts[desk.Outdated] > 0 {
		live += " and current"
	}
	switch {
	case one.Uncounted > 0:
		live += " so far, counting…"
	case c.scope.campaign != "" && c.filter == "" && len(c.trail) == 0 && one.Live == one.Pages:
		live += ": complete"
	}
	parts := []line{put(good|bold, live)}
	if l, n := lookOf(desk.Outdated), counts[desk.Outdated]; n > 0 { // they are on the site too, so they stand beside its count
		parts = append(parts, put(l.hue, l.mark+" "+itoa(n)+" live but "+l.word))
	}
	for _, status := range desk.Statuses() {
		if l := lookOf(status); counts[status] > 0 && status != desk.Live && status != desk.Outdated {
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
	cell, region := c.cell(), nth(c.board.value.Regions, c.region.index)
	page := cell.Page
	tally := dotted(put(muted, region.Name+": "+itoa(region.Live)+" of "+itoa(region.Pages)+" live"), turnaround(c.campaign().Regions[region.Name]))
	switch row := c.current(); {
	case cell.Pages == 0 && (c.filter != "" || isFolder(row) || row.Name == ""):
		return []line{titled(put(bold, region.Name), tally, w), put(muted, "No such page in this region.")}
	case cell.Pages == 0:
		return []line{titled(put(bold, region.Name), nil, w), put(muted, "This page is not meant for this region.")}
	case isFolder(row):
		first := cat(put(normal, docview.BaseName(page.Page)+" "), lookOf(page.Status).spelled(), c.holderLabel(page.Holder, page.Since))
		state := dotted(put(normal, itoa(cell.Live)+" of "+itoa(cell.Pages)+" live"), first.shownIf(cell.Live < cell.Pages))
		return []line{titled(put(bold, row.Name+" in "+region.Name), tally, w), state.cut(w)}
	}
	appointments := c.appointments(func(a desk.Appointment) bool { return a.Page == page.Page })
	if slices.ContainsFunc(appointments, func(a desk.Appointment) bool { return a.Action == desk.Publish }) { // the appointment's own line says this in full
		page.Detail, _, _ = strings.Cut(page.Detail, "is suspended: ")
		page.Detail = strings.TrimSuffix(page.Detail, "an earlier, approved revision ")
		page.Detail = strings.Join(slices.DeleteFunc(strings.Split(page.Detail, "; "), func(s string) bool { return s == "" || strings.Contains(s, "goes live") }), "; ")
	}
	state := dotted(cat(lookOf(page.Status).spelled(), c.holderLabel(page.Holder, page.Since)), c.nudgedLabel(cell),
		put(muted, "an earlier version is live").shownIf(page.LiveRevision != "" && page.Status != desk.Live), say(normal, page.Detail))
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
	one := c.campaign()
	facts := put(caution, pausedMark+" held "+cmp.Or(labelled("while ", one.HeldBy), "until every region has approved")).shownIf(one.Held).wrap(w)
	for _, action := range []desk.Action{desk.Publish, desk.Unpublish} {
		timed := c.appointments(func(a desk.Appointment) bool { return a.Action == action && a.At != nil && !c.scope.outside })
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

func (c *campaigns) nudgedLabel(cell desk.BoardCell) line {
	if cell.Nudged == nil {
		return nil
	}
	return put(muted, "nudged "+c.ui.ago(*cell.Nudged))
}

func (c *campaigns) holdup(h desk.Holdup) line {
	l := lookOf(h.Status)
	return dotted(cat(put(l.hue, l.mark+" "+itoa(h.Pages)+" "+l.word), c.holderLabel(h.Holder, h.Since)), put(muted, strings.Join(h.Regions, " ")))
}
