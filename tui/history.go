package tui

import (
	"context"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// history is one page's audit trail, newest first.
type history struct {
	ui    *session
	path  string
	trail feed[string, []desk.Entry]
	pager pager

	pageBelow bool // going back shows the page
}

func (s *history) load() {
	q := desk.HistoryQuery{Page: s.path}
	s.trail.want(s.ui, s.path, func(ctx context.Context, d Desk) ([]desk.Entry, error) { return d.History(ctx, q) }, nil)
}

func (s *history) ready() bool { return s.trail.settled() }
func (s *history) move(by int) { s.pager.scroll(by) }

func (s *history) bindings() []binding {
	keys := []binding{keyBack.sends(goBack{})}
	if !s.pageBelow {
		keys = append(keys, keyOpen.sends(openPage{desk.Ref(s.path)}).as("read the page"))
	}
	return append(keys, keyDown.to(func() { s.move(1) }).pair("↑↓", "scroll").onlyIf(s.pager.more))
}

func (s *history) draw(w, h int) []line {
	lines := []line{cat(put(bold, "History of "), shortPath(s.path, w-11)), nil}
	trail := s.trail.value
	h -= len(lines)
	switch {
	case !s.trail.answered:
		return append(lines, loadingPane(w, h, "the history", s.trail.err)...)
	case len(trail) == 0:
		return append(lines, emptyPane(w, h, put(bold, "Nothing has happened to this page yet"))...)
	}
	return append(lines, s.pager.page(w, h, len(trail), func(i int) []line { return s.ui.event(trail[len(trail)-1-i], w) })...)
}

func (ui *session) event(e desk.Entry, w int) []line {
	revision := e.Revision[:min(len(e.Revision), 7)]
	what := dotted(cat(put(bold, e.Event), put(normal, labelled(" by ", e.Actor))), put(muted, e.StepUnlessSaid()), put(muted, revision),
		put(bad, labelled("overrode ", strings.Join(e.Overridden, ", "))))
	what = cat(what, put(normal, labelled("\n", e.Comment)))
	return hang(put(muted, ui.date(e.Time)+"  "), what, w)
}
