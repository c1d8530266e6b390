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

func (r *review) draw(w, h int) []line { return r.pane(w, h, true) }

func (r *review) preview(w, h int) []line { return r.pane(w, h, false) }

func (r *review) pane(w, h int, full bool) []line {
	keepsLastPage := r.page.err == nil && r.arranged.Item.Page != "" && time.Since(r.page.since) < keepPageTime
	if !r.loaded() && (!keepsLastPage || r.ref == "") {
		return loadingPane(w, h, "the page", r.page.err)
	}
	if id := r.item().ID; r.loaded() && (r.drawn != id || r.drawnAt.IsZero()) {
		r.drawn, r.drawnAt = id, time.Now()
		r.items.marks.seen[id] = true
	}
	r.reportShown()
	r.noteGroupShown()
	r.fitTo(w, full)
	layout := r.layOut()
	head := r.heading(w, full)
	head = append(atMost(head, max(h/2, 1), w), r.columnHeads(layout, w))
	height := max(h-len(head), 1)
	long := full && height > 2 && (r.search.query != "" || r.pager.exceeds(height))
	if long {
		height--
	}
	body := r.body(w, height, full)
	if long {
		body = append(box(body, w, height), r.positionLine(w))
	}
	if len(r.blocks) == 0 {
		body = emptyPane(w, height, put(muted, "There is no text to show."))
	}
	if arrows := scrollArrows(r.pager.top+r.pager.skip > 0, r.pager.more); arrows != "" {
		last := len(head) - 1
		head[last] = r.columnHeads(layout, w-put(normal, arrows).width()-6)
		head[last] = cat(head[last], put(accent, " "+arrows+" more"))
	}
	lines, wheel := box(append(head, body...), w, h), func(by int) { r.scroll(3 * by) }
	for i, l := range lines {
		lines[i] = l.each(func(s *span) { s.wheel = wheel })
	}
	return lines
}

// fitTo drops the lines that another width, or the cursor's move, puts out of date.
func (r *review) fitTo(w int, full bool) {
	if r.drawnWidth != w {
		r.pager.skip = r.pager.skip * r.drawnWidth / max(w, 1)
		r.drawnWidth, r.stale = w, true
	}
	cursor := nowhere
	if full {
		cursor = r.at
	}
	if was := r.drawnCursor; was != cursor {
		r.drawnCursor = cursor
		for _, i := range []int{was, cursor} {
			if nth(r.blocks, i).table != nil {
				head := r.head(i)
				delete(r.pager.cache, head)
			}
		}
	}
}

// body draws the blocks that are in view. On the page's own screen, the cursor's is always among them.
func (r *review) body(w, height int, full bool) []line {
	p, cursor := &r.pager, r.head(r.at)
	r.needsScroll = r.needsScroll || height != p.height && r.ui.dialog != nil
	p.height = height
	if full && !r.needsScroll {
		p.view(func(_ int, l line) line { return l })
		r.needsScroll = cursor < p.top || cursor > p.last
	}
	if partRead := p.top == cursor && p.skip > 0 && len(p.block(cursor)) > height; r.needsScroll && !partRead {
		p.reveal(cursor)
	}
	if r.search.landing {
		r.revealMatch(cursor)
	}
	r.needsScroll = false
	return p.view(func(i int, l line) line {
		bar := gap(2)
		if full && i == cursor && len(l) > 0 {
			bar = put(accent, "▌ ")
		}
		click := func() { r.clicked(i) }
		return cat(bar, l).fit(w).alter(func(s *span) {
			if s.click == nil {
				s.click = click
			}
		})
	})
}

func (r *review) clicked(i int) {
	if !r.loaded() {
		return
	}
	if !r.onTop {
		r.enterCurrent()
	}
	if r.blocks[i].folded > 0 {
		r.at = i
		r.toggleWhole()
		return
	}
	r.point(i)
}

// heading says which page this is and all that bears on the decision, the gravest first.
func (r *review) heading(w int, full bool) []line {
	page, it, b := r.page.value, r.item(), r.items
	title := cat(put(accent|bold, "● ").shownIf(b.marks.has(it.ID)), put(bold, titleOf(it)))
	var aside line
	if full && !rightToLeft(it.Title) {
		aside = put(muted, itoa(b.index+1)+" of "+itoa(b.window.Total)).shownIf(r.inList && b.id == it.ID)
		if long := dotted(say(muted, it.Page), aside); title.width()+long.width()+2 <= w {
			aside = long
		}
	}
	lines := []line{spread(title, aside, w)}
	banner := func(hue ink, mark, text string) {
		lines = append(lines, atMost(hang(put(hue|bold, mark+" "), put(hue, text), w), 3, w)...)
	}
	switch {
	case page.CanResubmit:
	case it.ID == "" && page.Rejection != nil:
		banner(accent, "»", "Saving this page, or its master, sends it to review again.")
	case it.ID == "" && page.Ended != nil && !page.CanRevise:
		banner(muted, "»", r.whyNotDecidable())
	case it.ID != "" && page.Ended != nil:
		banner(caution|bold, "!", r.whyNotDecidable())
	case r.newcomers[it.ID].unread:
		banner(caution|bold, "!", "This is a new version. Read it again before you decide.")
	}
	switch {
	case it.Kind == desk.FailureItem:
		lines = append(lines, hang(put(bad|bold, "✗ "), cat(put(bad|bold, "The workflow failed: "), put(bad, it.Note)), w)...)
	case it.TakeDown:
		banner(bad|bold, "✗", "Approving takes "+it.Subject()+" off the live site.")
		fallthrough
	default:
		lines = append(lines, hang(put(caution|bold, "» "), put(caution|bold, it.Note), w)...)
	}
	lines = append(lines, r.attendant.describe(w)...)
	if it.Paused {
		banner(caution, pausedMark, "An admin has paused this workflow.")
	}
	lines = append(lines, atMost(flow(append(r.facts(full), r.triageFacts()...), w), 2, w)...)
	if no := page.Rejection; no != nil && page.CanResubmit {
		banner(caution, "↺", "Rejected by "+no.By+" "+r.ui.ago(no.Time)+". It waits until "+keyResubmit.label+" sends it to review again.")
	} else if no != nil {
		banner(caution, "↺", "Rejected by "+no.By+" "+r.ui.ago(no.Time)+":"+spaceBefore(no.Reason)+"“"+no.Reason+"”")
		if no.Quote != "" && full && r.commentsShown == 0 {
			lines = append(lines, cat(gap(2), put(muted, "about: ").shownIf(!rightToLeft(no.Quote)), put(muted, no.Quote)))
		}
	}
	if a := page.Appointment; a != nil {
		banner(accent, lookOf(desk.Scheduled).mark, r.describeAppointment(*a))
	}
	if reach := r.describeGroup(); reach != "" {
		banner(accent, keySame.label, reach)
	}
	if page.Parent != nil {
		banner(accent, "↳", page.Parent.Summary())
	}
	if page.Waits != "" {
		banner(accent, "»", docview.NamePages(page.Waits))
	}
	if page.Unaligned {
		banner(muted, "≈", "Paired with the master by a guess: rows may not match.")
	}
	return lines
}

// describeAppointment says what an approved revision is waiting for, and what deciding this one does to that.
func (r *review) describeAppointment(a desk.Appointment) string {
	it := r.item()
	what := approvedVersion(a, a.Revision == it.Revision) + " " + r.ui.appointed(a) + "."
	if a.Revision == it.Revision || it.ID == "" || r.page.value.Ended != nil || it.Kind != desk.ReviewItem || it.TakeDown {
		return what
	}
	return what + " Approving this one replaces it; until then it stands."
}

func (r *review) facts(full bool) []line {
	page, it := r.page.value, r.item()
	blocks := blocking(it.Checks)
	warnings := len(it.Checks) - blocks
	facts := []line{
		put(bad|bold, nonZero("✗ %d blocking", blocks)),
		put(caution|bold, "! "+plural.Count(warnings, "warning")).shownIf(warnings > 0),
		put(good, "✓ checks pass").shownIf(len(it.Checks) == 0 && it.Kind == desk.ReviewItem && it.ID != "" && page.Ended == nil && !it.TakeDown),
		r.commentCount(),
		put(muted, it.Region).shownIf(full),
	}
	if it.Due != nil && page.Ended == nil {
		left := it.Due.Sub(r.ui.now())
		due := put(muted, "due in "+shortDuration(left))
		if left < 0 {
			due = put(bad|bold, shortDuration(left)+" overdue")
		}
		facts = append(facts, due)
	}
	facts = append(facts, put(bad, "escalated").shownIf(it.Escalated), put(muted, "review "+itoa(page.Round)).shownIf(page.Round > 1 && it.ID != ""))
	if page.Compared {
		n := len(filter(page.Rows, func(row desk.Row) bool { return row.Changed }))
		changes := "no text changed"
		if n > 0 {
			changes = plural.Count(n, "change")
		}
		facts = append(facts, put(accent, changes+" since approval"))
	} else if n := len(filter(r.blocks, changed)); n > 0 && (page.Rejection != nil || r.isNewerVersion()) {
		event := "the rejection"
		if r.isNewerVersion() {
			event = "you opened it"
		}
		facts = append(facts, put(accent, plural.Count(n, "change")+" since "+event))
	}
	if page.Familiar != nil {
		facts = append(facts, put(accent, page.Familiar.Summary()))
	}
	if full && !page.Compared && !slices.ContainsFunc(r.blocks, changed) || it.Accepts != desk.RouteApprove {
		facts = append(facts, put(muted, it.Step))
	}
	if r.items.everyone || !r.inList {
		facts = append(facts, put(muted, labelled("with ", it.Assignee)))
	}
	return facts
}

// columnHeads is the rule above the rows, which names what they hold.
func (r *review) columnHeads(layout rowLayout, w int) line {
	page := r.page.value
	source := put(muted, strings.TrimSpace("Master "+page.SourceLanguage))
	target := put(muted, strings.TrimSpace("Translation "+cmp.Or(page.Item.Language, page.Item.Region)))
	if page.Parent != nil {
		source = put(muted, "Approved by "+page.Parent.Region)
	}
	usual := wordingLine(r.usual, layout.width > 100)
	switch {
	case r.form == rawPage:
		return titled(put(muted, "Raw file "+page.Item.Page), nil, w)
	case r.form == rawMaster:
		return titled(put(muted, "Master's raw file "+page.Master), nil, w)
	case r.view.AsRead:
		return titled(put(accent, "As a reader will see it"), nil, w)
	case page.Plain:
		return titled(put(muted, "This file is not a translation"), nil, w)
	case page.Master == "" && len(page.Item.Members) > 0:
		return titled(put(muted, "In this set"), nil, w)
	case page.Master == "":
		return titled(put(muted, "This page has no master"), nil, w)
	case layout.column == 0:
		return titled(join(gap(1), put(muted, "Wording:"), usual).shownIf(usual != nil), nil, w)
	}
	if longer := dotted(target, usual); longer.width()+4 <= w-layout.column-3 {
		target = longer
	} else if usual != nil {
		target = dotted(put(muted, layout.target), usual)
	}
	return cat(titled(source, nil, layout.column+3), titled(target, nil, w-layout.column-3))
}
