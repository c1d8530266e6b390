package tui

import (
	"context"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// history is one page's audit trail, newest first.
type history struct {
	m     *model
	path  string
	trail feed[string, []desk.Entry]
	pager pager
}

// openHistory does nothing for no page, as a tool's instance has.
func (m *model) openHistory(page string) {
	if page != "" {
		m.open(&history{m: m, path: page})
	}
}

func askHistory(page string) func(context.Context, Desk) ([]desk.Entry, error) {
	return func(ctx context.Context, d Desk) ([]desk.Entry, error) {
		return d.History(ctx, desk.HistoryQuery{Page: page})
	}
}

func (s *history) load()       { s.trail.want(s.m, s.path, askHistory(s.path), nil) }
func (s *history) ready() bool { return s.trail.settled() }
func (s *history) move(by int) { s.pager.scroll(by) }

func (s *history) bindings() []binding {
	m := s.m
	keys := []binding{keyBack.to(m.back)}
	// Under the inbox or a review, the page is one step back already.
	if under := m.stack[len(m.stack)-2]; under != screen(m.inbox) && under != screen(m.review) {
		keys = append(keys, keyOpen.to(func() { m.review.enter(desk.Ref(s.path)) }).as("read the page"))
	}
	return append(keys, keyDown.to(func() { s.move(1) }).pair("↑↓", "scroll").onlyIf(s.pager.more))
}

func (s *history) draw(w, h int) []line {
	lines := []line{cat(put(bold, "History of "), tail(s.path, w-11)), nil}
	trail := s.trail.value
	h -= len(lines)
	switch {
	case !s.trail.answered:
		return append(lines, waiting(w, h, "the history", s.trail.err)...)
	case len(trail) == 0:
		return append(lines, vacant(w, h, put(bold, "Nothing has happened to this page yet"))...)
	}
	return append(lines, s.pager.page(w, h, len(trail), func(i int) []line { return s.m.event(trail[len(trail)-1-i], w) })...)
}

func (m *model) event(e desk.Entry, w int) []line {
	revision := e.Revision[:min(len(e.Revision), 7)]
	what := dotted(cat(put(bold, e.Event), put(normal, either(e.Actor != "", " by "+e.Actor, ""))), put(muted, revision),
		put(bad, either(len(e.Overridden) > 0, "overrode "+strings.Join(e.Overridden, ", "), "")))
	if e.Comment != "" {
		what = cat(what, put(normal, "\n"+e.Comment))
	}
	return hang(put(muted, m.date(e.Time)+"  "), what, w)
}
