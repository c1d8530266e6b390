package tui

import (
	"slices"
	"time"
)

const minWidth, minHeight = 30, 12

func (m *model) tooSmall() bool { return m.width < minWidth || m.height < minHeight }

// View is called after every message. On a busy site most are answers that
// bring nothing new for this person, and those cost no drawing.
func (m *model) View() string {
	if m.view == "" {
		m.frame = m.compose()
		m.view = m.theme.paint(m.frame)
	}
	return m.view
}

// compose lays out the frame, inside a margin of one cell on either side.
func (m *model) compose() []line {
	if m.tooSmall() {
		return box(put(normal, "Make this window larger, or press q to quit.").wrap(m.width), m.width, m.height)
	}
	w := m.width - 2
	head := slices.Concat([]line{m.tabBar(w)}, m.headRule(w), m.problems(w), m.returnsBanner())
	var foot []line
	narration := m.narration(w)
	if m.dialog != nil {
		notice := m.typingNotice(w)
		foot = append(m.dialog.draw(w, m.height-len(head)-len(narration)-len(notice)-4), notice...)
	} else {
		foot = append([]line{m.statusRule(w)}, m.message(w)...)
	}
	h := max(m.height-len(head)-len(foot)-len(narration)-1, 0)
	body := box(m.top().draw(w, h), w, h)
	// The footer comes last, since only drawing tells whether there is more to scroll to.
	frame := slices.Concat(head, body, foot, []line{m.footer(w)}, narration)
	for i, l := range frame {
		if m.dialog != nil && i < len(head)+len(body) {
			l = l.onClick(nil)
		}
		frame[i] = cat(gap(1), l.fit(w)) // Bubble Tea erases nothing on a terminal of unknown size
	}
	return frame[max(len(frame)-m.height, 0):]
}

// headRule holds the strip. The demo gives that a line of its own, since its news cannot go where its folder is.
func (m *model) headRule(w int) []line {
	if m.opts.Demo == nil {
		return []line{titled(m.strip(w-4), nil, w)}
	}
	hint := keyPerson.shown().onClick(m.askPerson).shownIf(len(m.demo.People) > 0)
	withNews := titled(m.news(w-hint.width()-7), hint, w)
	if m.height < 2*minHeight {
		return []line{withNews}
	}
	return []line{m.strip(w), withNews}
}

func (m *model) tabBar(w int) line {
	counts := []int{m.overview.Open + m.overview.Returned, 0, 0, m.overview.Unread}
	tabs := func(named bool) (bar line) {
		for i, t := range m.tabs {
			here := i == m.tab
			l := put(muted, " "+keyScreens.names[i]+" ")
			if named || here {
				l = cat(l, put(normal, m.tabName(t)+" "))
			}
			if n := nth(counts, i); n > 0 && (named || here) {
				l = cat(l, put(accent|bold, itoa(n)+" "))
			}
			if here {
				l = l.in(selected | bold)
			}
			bar = cat(bar, gap(1), l.onClick(func() { m.showTab(i) }))
		}
		return bar
	}
	brand := put(accent|bold, "signoff ")
	person := put(bold, m.overview.Person)
	bar := cat(brand, tabs(true))
	if bar.width()+1+person.width() > w {
		bar = cat(brand.shownIf(w > 44), tabs(false))
	}
	full := dotted(put(normal, m.overview.Name), person, put(muted, m.role()))
	if bar.width()+2+full.width() <= w {
		person = full
	}
	return cat(bar, person.cut(w-bar.width()-1).right(w-bar.width()))
}

// tabName calls the grid by what it shows.
func (m *model) tabName(t tab) string {
	if _, isGrid := t.screen.(*campaigns); isGrid && m.overview.NoCampaigns {
		return "Pages"
	}
	return t.name
}

func (ui *session) role() string {
	switch {
	case ui.overview.Admin:
		return "admin"
	case ui.overview.Auditor:
		return "auditor"
	}
	return ""
}

func (m *model) problems(w int) []line {
	var lines []line
	if m.offline != nil {
		lines = faultLines("The site does not answer; trying again. "+m.offline.Error(), w)
	}
	_, listed := m.top().(*problems)
	for _, problem := range m.overview.Problems {
		if !listed {
			lines = append(lines, faultLines(problem, w)...)
		}
	}
	if room := max(m.height/8, 1); len(lines) > room {
		more := put(muted, " "+keyHelp.label+" shows all")
		lines = append(lines[:room-1], spread(cat(lines[room-1], put(bad, " …")), more, w))
	}
	return lines
}

// startTime is how long a site that is not watching yet is taken to be on its first scan.
const startTime = 5 * time.Second

func (m *model) statusRule(w int) line {
	var state line
	switch o := m.overview; {
	case m.offline != nil:
		state = put(bad, "not connected")
	case o.Version != "":
		if o.Absence != nil {
			state = put(caution, "away"+m.until(o.Absence.Until)+", deputy "+o.Absence.Deputy)
		}
		watcher := put(caution, "not watching")
		if o.Watching {
			watcher = put(muted, "watching")
		} else if time.Since(m.began) < startTime {
			watcher = put(muted, "starting")
		}
		state = dotted(state, watcher, put(accent, nonZero("%d queued", o.Queued)))
	}
	if m.opts.Demo == nil {
		return titled(m.news(w-state.width()-7), state, w)
	}
	folder := m.demoFolder()
	if m.offline != nil || !m.overview.Watching { // trouble matters more than a long path
		folder = folder.cut(w - state.width() - 7)
	}
	return titled(folder, state, w)
}

// message is the line above the footer: news if there is any, else the demo's keys.
func (m *model) message(w int) []line {
	room := max(m.height/8, 1)
	var lines []line
	if m.writing != "" {
		lines = []line{put(muted, m.writing+"…")}
	} else if m.flash.fresh() {
		lines = m.flash.draw(w, room)
	}
	results := filter(m.decisions.results, func(f flash) bool { return f.fresh() })
	lines = slices.Concat(lines, m.typingNotice(w), firstThatFit(len(results), room, func(i int) []line { return results[i].draw(w, room) }))
	if m.writing == "" {
		lines = append(lines, m.undoOffer(w, max(m.height/4, 2))...)
	}
	if len(lines) == 0 {
		return []line{m.hints(m.actBindings(), w)}
	}
	return lines
}

// footer lists what can be done next, and always has room for the way out.
func (m *model) footer(w int) line {
	var keys, exits []binding
	for _, b := range m.bindings() {
		switch {
		case m.dialog == nil && (b.label == keyHelp.label || b.label == keyQuit.label):
			if !slices.ContainsFunc(exits, func(e binding) bool { return e.label == b.label }) {
				exits = append(exits, b)
			}
		case b.hint != "" && !m.isDemoKey(b):
			keys = append(keys, b)
		}
	}
	right := m.hints(exits, w)
	if w < 60 {
		right = m.hints(exits, 8)
	}
	room := w
	if len(right) > 0 {
		room -= right.width() + 2
	}
	return spread(m.hints(keys, room), right, w)
}

// hints draws as many of the bindings as fit, each of which can be clicked.
func (m *model) hints(bindings []binding, w int) line {
	var shown []line
	between := gap(2)
	for _, b := range bindings {
		if b.hint == "" {
			continue
		}
		hint := b.shown().onClick(func() { m.press(b) })
		if hint.width() > w && len(shown) > 0 {
			break
		}
		shown, w = append(shown, hint), w-hint.width()-between.width()
	}
	return join(between, shown...)
}

func (k key) shown() line { return cat(put(accent|bold, k.label), put(normal, " "+k.hint)) }

func (k key) shownAs(hint string) line {
	k.hint = hint
	return k.shown()
}
