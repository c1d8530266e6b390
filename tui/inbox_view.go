package tui

import (
	"cmp"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

func (b *inbox) draw(w, h int) []line {
	if b.window.Total == 0 {
		return b.drawEmpty(w, h)
	}
	// Right-to-left text shares no line with another pane.
	titleLast := slices.ContainsFunc(b.window.Items, func(it desk.Item) bool { return rightToLeft(it.Title) })
	sideBySide := w >= 74 && !titleLast && !b.page.rightToLeft
	list := func(w, h int) []line { return b.drawList(w, h, titleLast) }
	return panes(w, h, sideBySide, clamp(w*3/10, 32, 64), clamp(h/3, 1, b.window.Total+3), list, b.page.preview)
}

func (b *inbox) drawEmpty(w, h int) []line {
	switch {
	case !b.list.answered && (b.filter == "" || b.list.err != nil):
		return loadingPane(w, h, "your inbox", b.list.err)
	case b.filter != "":
		return emptyPane(w, h, put(bold, "No page matches “"+b.filter+"”"), keyBack.shownAs("clears the filter"))
	case b.ui.overview.Version != "" && !b.ui.overview.Known:
		return emptyPane(w, h, put(caution|bold, "! This site does not know “"+b.ui.overview.Person+"”"),
			put(normal, "To say who you are, quit and run"), put(accent|bold, "signoff --as NAME"),
			put(muted, "or set SIGNOFF_USER."), put(muted, "If you are new here, ask an admin to add you to signoff.yaml."))
	case b.ui.overview.Auditor && !b.everyone:
		return emptyPane(w, h, put(bold, "Nothing waits for an auditor"), keyEveryone.shownAs("shows everyone's items"),
			cat(put(accent|bold, keyScreens.names[1]), put(normal, " shows what is live, and each page's history")))
	case b.ui.overview.Queued > 0 && len(b.decisions.held) == 0:
		return emptyPane(w, h, put(bold, "Nothing to review yet"), put(muted, "signoff is at work. Pages appear here as they are ready."))
	}
	whom := "you"
	if b.everyone {
		whom = "anyone"
	}
	next := []line{
		put(good|bold, "✓ Nothing is waiting for "+whom),
		put(muted, "New pages appear here by themselves."),
		cat(put(accent|bold, keyScreens.names[1]), put(normal, " shows how far each campaign has come")),
	}
	if live := b.ui.pulse.campaignLive(); live != nil {
		next = slices.Insert(next, 1, live, nil)
	}
	if n := b.ui.overview.Unread; n > 0 {
		next = append(next, cat(put(accent|bold, keyScreens.names[3]), put(normal, " shows your "+plural.Count(n, "unread notice"))))
	}
	if n := b.ui.overview.Snoozed; n > 0 {
		next = append(next, keySnooze.shownAs("shows the "+plural.Count(n, "snoozed page")))
	}
	if !b.ui.overview.Auditor {
		next = append(next, keyDecided.shownAs("lists what you decided, to withdraw an approval"))
	}
	if b.ui.overview.Admin && !b.everyone {
		next = append(next, keyEveryone.shownAs("shows everyone's items"))
	}
	return emptyPane(w, h, next...)
}

func (b *inbox) drawList(w, h int, titleLast bool) []line {
	var lines []line
	if h > 2 && b.isOpened() {
		lines = append(lines, dotted(put(bold, "One change"), put(accent, labelled("/", b.filter)), put(muted, plural.Count(b.window.Total, "page"))))
	} else if h > 2 && (b.filter != "" || b.everyone || b.isResorted()) {
		lines = append(lines, dotted(put(bold, "Everyone's").shownIf(b.everyone),
			put(accent, labelled("/", b.filter)), put(accent, orderNames[b.order]).shownIf(b.isResorted()), put(muted, plural.Count(b.window.Total+b.window.Folded, "page"))))
	}
	footed := h > 4 || h > 2 && b.window.Total > h
	room := h - len(lines)
	if footed {
		room--
	}
	b.scrollTo(room)
	// The facts reach below the view, which keeps the columns still.
	facts := make([]itemFacts, b.ui.height)
	for i := range facts {
		facts[i] = b.factsOf(b.item(b.top + i))
	}
	columns := b.columns(facts, w, titleLast)
	last := b.top - 1
	for used := 0; used < room && last+1 < b.window.Total; used++ {
		i := last + 1
		it := b.item(i)
		if b.headed(i, room) {
			used++
			if used == room {
				break
			}
			lines = append(lines, put(muted|bold, cmp.Or(b.groupOf(i), "No campaign")))
		}
		lines = append(lines, entry(b.row(it, facts[i-b.top], columns), i == b.index, w, func() { b.clicked(i) }))
		last = i
	}
	if footed {
		place := put(muted, itoa(b.index+1)+" of "+itoa(b.window.Total))
		place = join(gap(1), place, put(muted, "↑").shownIf(b.top > 0), put(muted, "↓").shownIf(last+1 < b.window.Total))
		marked := put(accent|bold, nonZero("● %d marked", len(b.marks.ids)))
		snoozed := put(muted, nonZero("%d snoozed", b.ui.overview.Snoozed)).shownIf(b.filter == "" && !b.everyone)
		snoozed = snoozed.onClick(func() { b.narrow(snoozedFilter, false) })
		lines = append(box(lines, w, h-1), spread(dotted(marked, snoozed), place, w))
	}
	return lines
}

// headed reports whether item i has its group's name above it, as the first in view always has.
func (b *inbox) headed(i, room int) bool {
	group := b.groupOf(i)
	return room > 1 && b.item(i).ID != "" && (i == b.top && group != "" || group != b.groupOf(max(i-1, b.top)))
}

// scrollTo keeps the cursor in view, and the view as full as the list allows.
func (b *inbox) scrollTo(room int) {
	fits := func(last int) bool {
		used := 0
		for i := b.top; i <= last && used <= room; i++ {
			used++
			if b.headed(i, room) {
				used++
			}
		}
		return used <= room
	}
	for b.top = clamp(b.top, max(b.index-room, 0), b.index); b.top < b.index && !fits(b.index); {
		b.top++
	}
	for b.top > 0 {
		b.top--
		if !fits(b.window.Total - 1) {
			b.top++
			break
		}
	}
}

func (b *inbox) clicked(i int) {
	if i == b.index {
		b.page.enterCurrent()
	} else {
		b.move(i - b.index)
	}
}

// itemFacts are what an item has in the columns beside its title.
type itemFacts struct{ checks, region, assignee, due line }

func (b *inbox) factsOf(it desk.Item) itemFacts {
	f := itemFacts{checks: badges(it), region: shortPath(it.Region, 8).in(muted), due: b.ui.timeLeft(it)}
	if b.everyone {
		f.assignee = put(muted, it.Assignee)
	}
	return f
}

// listColumns are widths; a column of 0 is left out.
type listColumns struct {
	title, checks, region, assignee, due int
	titleLast                            bool
}

func (b *inbox) columns(facts []itemFacts, w int, titleLast bool) listColumns {
	c := listColumns{titleLast: titleLast}
	for _, f := range facts {
		c.checks = max(c.checks, f.checks.width())
		c.region = max(c.region, min(f.region.width(), 8))
		c.due = max(c.due, f.due.width())
		if w >= 56 {
			c.assignee = max(c.assignee, min(f.assignee.width(), 16))
		}
	}
	// An approver whose whole list is of one region has more use for the titles.
	if all := b.window.Items; len(all) == b.window.Total && !b.everyone &&
		!slices.ContainsFunc(all, func(it desk.Item) bool { return it.Region != all[0].Region }) {
		c.region = 0
	}
	c.title = w - 3
	for _, used := range []int{c.checks, c.region, c.assignee, c.due} {
		if used > 0 {
			c.title -= used + 1
		}
	}
	return c
}

func (b *inbox) row(it desk.Item, f itemFacts, c listColumns) line {
	if it.ID == "" {
		return put(muted, "  …")
	}
	column := func(l line, w int) line {
		if w == 0 {
			return nil
		}
		return l.fit(w)
	}
	title := cat(put(caution|bold, pausedMark+" ").shownIf(it.Paused), kindLabel(it), put(normal, titleOf(it)))
	if label := b.groupLabel(it); c.titleLast {
		title = join(gap(1), label, title)
	} else if len(label) > 0 {
		title = cat(title.cut(max(c.title-label.width(), 1)), label)
	}
	checks, region := column(f.checks, c.checks), column(f.region, c.region)
	assignee, due := column(f.assignee, c.assignee), column(f.due.right(c.due), c.due)
	mark := put(accent|bold, "●").shownIf(b.marks.has(it.ID)).fit(2)
	if c.titleLast {
		return cat(mark, join(gap(1), checks, region, assignee, due, title))
	}
	return join(gap(1), cat(mark, title.fit(c.title)), checks, region, assignee, due)
}

// kindLabel says, before its title, that an item is not a plain review.
func kindLabel(it desk.Item) line {
	switch {
	case it.Kind == desk.FailureItem:
		return put(bad|bold, "Failed: ")
	case it.TakeDown:
		return put(bad, "Take down: ")
	case it.Kind == desk.WorkItem:
		return put(accent, "To do: ")
	}
	return put(caution|bold, "» ").shownIf(it.Note != "")
}

func badges(it desk.Item) line {
	blocks := blocking(it.Checks)
	warnings := len(it.Checks) - blocks
	return cat(put(muted, "z").shownIf(it.Snoozed != nil), put(caution|bold, "↺").shownIf(it.Returned != ""),
		put(caution|bold, "?").shownIf(it.Asked), put(accent|bold, "»").shownIf(len(it.NewComments) > 0),
		put(bad|bold, nonZero("✗%d", blocks)), put(caution|bold, nonZero("!%d", warnings)))
}

func (ui *session) timeLeft(it desk.Item) line {
	escalated := put(bad|bold, "↑").shownIf(it.Escalated)
	if it.Due == nil {
		return escalated
	}
	left := it.Due.Sub(ui.now())
	if left < 0 {
		return cat(escalated, put(bad|bold, "late"))
	}
	if left.Hours() < 4 {
		return cat(escalated, put(caution, shortDuration(left)))
	}
	return cat(escalated, put(muted, shortDuration(left)))
}
