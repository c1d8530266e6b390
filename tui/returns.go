package tui

import (
	"context"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// returns is the author's first screen: their pages that were rejected or have open questions, above the cursor's page.
type returns struct {
	ui   *session
	page *review
	list listing[struct{}, string, desk.Return]
}

// switchHome goes from the list of reviews to the pages that came back, or the other way.
type switchHome struct{}

func newReturns(ui *session, page *review) *returns {
	s := &returns{ui: ui, page: page}
	s.list.id = func(r desk.Return) string { return r.Page }
	return s
}

// chooseHome has the first tab show what came back while the person has no reviews, unless they have chosen.
func (m *model) chooseHome() {
	if m.tab != 0 || len(m.stack) > 1 || m.dialog != nil {
		return
	}
	isIdle := m.overview.Open == 0 && m.inbox.window.Total == 0 && m.inbox.filter == "" && !m.inbox.everyone && len(m.decisions.undoable()) == 0
	switch {
	case m.top() == m.returns && m.overview.Returned == 0:
		m.setStack([]screen{m.inbox})
	case m.top() == m.inbox && m.overview.Returned > 0 && isIdle && !m.homeChosen:
		m.setStack([]screen{m.returns})
	}
}

func (m *model) switchHome() {
	m.homeChosen = true
	if m.top() == m.returns {
		m.setStack([]screen{m.inbox})
	} else {
		m.setStack([]screen{m.returns})
	}
}

// returnsBanner tells somebody who is among their reviews that pages have come back to them.
func (m *model) returnsBanner() []line {
	n := m.overview.Returned
	if n == 0 || m.top() != m.inbox {
		return nil
	}
	news := put(caution, plural.Phrase(n, "page of yours has", "pages of yours have")+" come back  ")
	return []line{cat(put(caution|bold, "↺ "), news, keyReturns.shownAs("shows what was said")).onClick(m.switchHome)}
}

func (s *returns) load() {
	s.list.load(s.ui, struct{}{}, func(ctx context.Context, d Desk) ([]desk.Return, error) { return d.Returns(ctx) })
	s.page.show(desk.Ref(s.list.selected().Page))
	s.page.loadPage()
}

func (s *returns) ready() bool { return s.list.settled() && s.page.settled() }

func (s *returns) move(by int) { s.list.at.set(s.list.ids(), s.list.at.index+by) }

func (s *returns) bindings() []binding {
	r := s.page
	edit := func() {
		r.enterCurrent()
		r.edit()
	}
	return slices.Concat(
		[]binding{keyOpen.to(r.enterCurrent).as("read"), keyEdit.to(edit).onlyIf(r.revisable())},
		r.talkKeys(),
		[]binding{
			keyReturns.sends(switchHome{}).as("your reviews").onlyIf(s.ui.overview.Open > 0 || s.ui.seesAll()), keyHistory.to(r.history),
			keyPreviewDown.to(func() { r.scroll(s.ui.height / 3) }), keyPreviewUp.to(func() { r.scroll(-s.ui.height / 3) }),
		})
}

func (s *returns) draw(w, h int) []line {
	n := len(s.list.value)
	if n == 0 {
		return loadingPane(w, h, "what came back", s.list.err)
	}
	return panes(w, h, false, 0, clamp(h/3, 2, n+1), s.drawList, s.page.preview)
}

func (s *returns) drawList(w, h int) []line {
	all := s.list.value
	rejected := len(filter(all, func(r desk.Return) bool { return r.Rejected }))
	counts := dotted(put(bold, "Came back to you"), put(muted, nonZero("%d rejected", rejected)), put(muted, nonZero("%d with questions", len(all)-rejected)))
	regionWidth := min(slices.Max(mapped(all, func(r desk.Return) int { return len(r.Region) })), 8)
	rows := s.list.draw(w, h-1, s.clicked, func(r desk.Return) line {
		mark, said := put(caution|bold, " ? "), slices.Concat(r.Reasons, r.Questions)
		if r.Rejected {
			mark = put(caution|bold, " ↺ ")
		}
		first := nth(said, 0)
		name := put(normal, r.Title)
		if rightToLeft(r.Title) {
			name = put(normal, mention("", r.Page))
		}
		lead := cat(mark, name.fit(clamp(w/4, 10, 40)), gap(1), shortPath(r.Region, regionWidth).in(muted).fit(regionWidth+1),
			put(caution|bold, "edited, not sent  ").shownIf(r.Edited), put(accent, first.Actor+": "))
		aside := put(muted, nonZero("+%d ", max(len(said)-1, 0))+shortDuration(s.ui.now().Sub(first.Time)))
		text := put(normal, oneLine(first.Text))
		if rightToLeft(first.Text) { // which shares no line with other text
			text = put(muted|italic, "(on the page)")
		}
		return spread(cat(lead, text), aside, w-1)
	})
	return append([]line{spread(counts, put(muted, itoa(s.list.at.index+1)+" of "+itoa(len(all))), w)}, rows...)
}

func (s *returns) clicked(by int) {
	if by == 0 {
		s.page.enterCurrent()
	}
	s.move(by)
}
