package tui

import (
	"context"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// notices lists what the person has been told, newest first.
type notices struct {
	ui   *session
	list listing[desk.NoticeQuery, desk.NoticeID, desk.Notice]
}

func newNotices(ui *session) *notices {
	s := &notices{ui: ui}
	s.list.id = func(n desk.Notice) desk.NoticeID { return n.ID }
	return s
}

func (s *notices) load() {
	q := desk.NoticeQuery{Limit: s.list.limit()}
	s.list.load(s.ui, q, func(ctx context.Context, d Desk) ([]desk.Notice, error) { return d.Notices(ctx, q) })
}

func (s *notices) ready() bool { return s.list.settled() }

func (s *notices) move(by int) { s.list.move(by, s.ui.height) }

func (s *notices) open() {
	n := s.list.selected()
	listPages := func() {
		switch n.Kind {
		case desk.NoticeFix:
			s.ui.offerFix(n.Page)
		case desk.NoticeGlossary:
			s.ui.findGlossaryBreaches()
		}
	}
	if n.ID != "" && !n.Read {
		s.mark(func(ctx context.Context, d Desk) (int, error) { return d.MarkRead(ctx, []desk.NoticeID{n.ID}) }, listPages)
	} else {
		listPages()
	}
	if n.Page != "" && n.Kind != desk.NoticeFix {
		s.ui.send(openPage{desk.Ref(n.Page)})
	}
}

func (s *notices) markAll() {
	s.mark(func(ctx context.Context, d Desk) (int, error) {
		all, err := d.Notices(ctx, desk.NoticeQuery{})
		if err != nil {
			return 0, err
		}
		return d.MarkRead(ctx, mapped(filter(all, func(n desk.Notice) bool { return !n.Read }), s.list.id))
	}, func() {})
}

func (s *notices) mark(read func(context.Context, Desk) (int, error), then func()) {
	attempt(s.ui, "Marking as read", "Could not mark as read: ", read, func(unread int) {
		s.ui.send(unreadChanged{unread})
		then()
	})
}

func (s *notices) bindings() []binding {
	n := s.list.selected()
	return []binding{
		keyOpen.to(s.open).as("mark as read").asWhile(n.Page != "", "open the page").asWhile(n.Kind == desk.NoticeFix || n.Kind == desk.NoticeGlossary, "list the pages").onlyIf(n.ID != ""),
		keyAllRead.to(s.markAll).irreversible().onlyIf(s.ui.overview.Unread > 0),
		keyHistory.sends(openHistory{n.Page}).onlyIf(n.Page != ""),
		keyBack.sends(goToInbox{}).as("inbox"),
	}
}

func (s *notices) draw(w, h int) []line {
	all := s.list.value
	switch {
	case len(all) == 0 && !s.list.answered:
		return loadingPane(w, h, "your notices", s.list.err)
	case len(all) == 0:
		return emptyPane(w, h, put(bold, "No notices"), put(muted, "You are told here when somebody comments, a page of yours is rejected, a review is overdue or a step fails."))
	}
	n := all[s.list.at.index]
	detail := slices.Concat(dotted(kindOf(n), put(muted, s.ui.date(n.Time)), say(normal, n.Page)).wrap(w), put(normal, n.Text).wrap(min(w, 120)))
	return panes(w, h, false, 0, clamp(h-1-max(len(detail), 4), max(h/3, 1), max(len(all), h/3)), s.drawList, func(w, h int) []line { return atMost(detail, h, w) })
}

func (s *notices) drawList(w, h int) []line {
	return s.list.draw(w, h, s.clicked, func(n desk.Notice) line {
		// A rejection or comment names its page, so where room is short its text takes the path's place.
		column := clamp(w/3, 12, 56)
		page := shortPath(n.Page, column).fit(column + 1).shownIf(w >= 110 || n.Kind != desk.NoticeRejected && n.Kind != desk.NoticeComment)
		mark, hue := "● ", bold
		if n.Read {
			mark, hue = "  ", muted
		}
		return cat(put(accent|bold, mark), put(muted, shortDuration(s.ui.now().Sub(n.Time))).right(3), gap(1), kindOf(n).fit(10),
			page, put(hue, termsafe.Line(n.Text)))
	})
}

func kindOf(n desk.Notice) line {
	switch n.Kind {
	case desk.NoticeRejected, desk.NoticeFailed:
		return put(bad, string(n.Kind))
	case desk.NoticeEscalated, desk.NoticeHeld, desk.NoticeConflict:
		return put(caution, string(n.Kind))
	case desk.NoticeLive:
		return put(good, "live")
	}
	return put(accent, string(n.Kind))
}

func (s *notices) clicked(by int) {
	if by == 0 {
		s.open()
	}
	s.move(by)
}
