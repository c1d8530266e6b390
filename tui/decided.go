package tui

import (
	"cmp"
	"context"
	"slices"

	"github.com/signoff/signoff/internal/desk"
)

// decided lists the person's decisions, newest first, each with what came of it.
type decided struct {
	ui     *session
	filter string
	list   listing[decidedQuestion, desk.ItemID, desk.Item]
}

type decidedQuestion struct {
	filter string
	limit  int
}

func (ui *session) openDecided() {
	s := &decided{ui: ui}
	s.list.id = func(it desk.Item) desk.ItemID { return it.ID }
	ui.send(openScreen{s})
}

func (s *decided) load() {
	q := desk.InboxQuery{Decided: true, Filter: s.filter, Limit: s.list.limit()}
	s.list.load(s.ui, decidedQuestion{q.Filter, q.Limit}, func(ctx context.Context, d Desk) ([]desk.Item, error) {
		list, err := d.Inbox(ctx, q)
		return list.Items, err
	})
}

func (s *decided) ready() bool { return s.list.settled() }

func (s *decided) move(by int) { s.list.move(by, s.ui.height) }

func (s *decided) open() {
	if it := s.list.selected(); it.ID != "" {
		s.ui.send(openPage{desk.Ref(it.ID)})
	}
}

func (s *decided) withdraw() {
	switch it := s.list.selected(); {
	case isWithdrawable(it):
		s.ui.askWithdrawal(it, func() {})
	case it.ID == "" || it.Decision.Verdict != desk.VerdictApproved:
		s.ui.refuse("Nothing to withdraw", "Move to a page that says “approved”. Only an approval can be withdrawn.")
	case it.TakeDown:
		s.ui.refuse("Nothing to withdraw", "That approval took the page down. An admin's rollback puts it back.")
	default:
		s.ui.refuse("Nothing to withdraw", "That approval no longer counts: its version cannot go live.")
	}
}

func (s *decided) askFilter() {
	f := newField(s.filter, "words from a title, path, region or campaign")
	s.ui.dialog = &dialog{
		title: put(normal, "Filter"), field: f, changed: func() { s.filter = f.text() },
		bindings: []binding{keyAccept.to(s.ui.closeDialog).as("keep the filter"), keyCancel.to(s.ui.closing(func() { s.filter = "" })).as("clear it")},
	}
}

func (s *decided) bindings() []binding {
	it := s.list.selected()
	back := keyBack.sends(goBack{})
	if s.filter != "" {
		back = keyBack.to(func() { s.filter = "" }).as("clear filter")
	}
	return []binding{
		keyWithdraw.to(s.withdraw).onlyIf(isWithdrawable(it)), keyOpen.to(s.open).as("read").onlyIf(it.ID != ""), back,
		keyFilter.to(s.askFilter).onlyIf(len(s.list.value) > 1), keyHistory.sends(openHistory{it.Page}).onlyIf(it.Page != ""),
		keyDecided.sends(goBack{}).quiet(),
	}
}

func (s *decided) draw(w, h int) []line {
	all := s.list.value
	switch {
	case len(all) == 0 && !s.list.answered:
		return loadingPane(w, h, "what you decided", s.list.err)
	case len(all) == 0 && s.filter != "":
		return emptyPane(w, h, put(bold, "No decision matches “"+s.filter+"”"), keyBack.shownAs("clears the filter"))
	case len(all) == 0:
		return emptyPane(w, h, put(bold, "You have decided nothing yet"), put(muted, "What you approve or reject is listed here, and an approval can be withdrawn."))
	}
	it := s.list.selected()
	d := it.Decision
	detail := slices.Concat(
		dotted(say(normal, it.Page), put(muted, it.Step), put(muted, s.ui.date(d.Time))).wrap(w),
		put(normal, labelled("You wrote: ", d.Comment)).shownIf(d.Comment != "").wrap(w),
		join(put(normal, ": "), lookOf(d.Status).spelled().shownIf(d.Status != ""), say(normal, d.Detail)).wrap(w))
	title := dotted(put(bold, "What you decided"), put(accent, labelled("/", s.filter)))
	rows := clamp(h-2-max(len(detail), 3), max(h/3, 1), max(len(all), h/3))
	return append([]line{title}, panes(w, h-1, false, 0, rows, s.drawList, func(w, h int) []line { return atMost(detail, h, w) })...)
}

var verdictInks = map[desk.Verdict]ink{desk.VerdictApproved: good, desk.VerdictRejected: bad, desk.VerdictWithdrawn: caution, desk.VerdictCompleted: accent}

func (s *decided) drawList(w, h int) []line {
	titleWithRegion := func(it desk.Item) line { return join(gap(1), put(normal, titleOf(it)), put(muted, it.Region)) }
	widest := 0
	for _, it := range s.list.value {
		widest = max(widest, titleWithRegion(it).width()+1)
	}
	return s.list.draw(w, h, s.clicked, func(it desk.Item) line {
		d := it.Decision
		now := lookOf(d.Status).spelled()
		switch d.Status {
		case "":
			now = say(muted, d.Detail)
		case desk.Scheduled:
			now = say(accent, "→ "+cmp.Or(d.Detail, "waits"))
		}
		age := put(muted, shortDuration(s.ui.now().Sub(d.Time))).right(4)
		facts := cat(age, gap(1), put(verdictInks[d.Verdict], string(d.Verdict)).fit(10))
		column := clamp((w-16)*2/5, 0, 56)
		title := titleWithRegion(it)
		if rightToLeft(it.Title) {
			return cat(facts, now.fit(column), gap(1), title)
		}
		return cat(facts, title.fit(min(w-17-column, widest, 64)), gap(1), now)
	})
}

func (s *decided) clicked(by int) {
	if by == 0 {
		s.open()
	}
	s.move(by)
}
