package tui

import (
	"cmp"
	"context"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// activity lists who did what, newest first.
type activity struct {
	ui   *session
	list listing[desk.ActivityQuery, uint64, desk.Event]
	// moved keeps the cursor on its event. Until the person moves it, it follows the newest.
	moved bool
}

func (s *activity) load() {
	s.list.id = func(e desk.Event) uint64 { return e.ID }
	q := desk.ActivityQuery{Limit: s.list.limit()}
	s.list.load(s.ui, q, func(ctx context.Context, d Desk) ([]desk.Event, error) {
		a, err := d.Activity(ctx, q)
		return a.Events, err
	})
	if !s.moved {
		s.list.move(-toEnd, s.ui.height)
	}
}

func (s *activity) ready() bool { return s.list.settled() }

func (s *activity) move(by int) {
	s.list.move(by, s.ui.height)
	s.moved = s.list.at.index > 0
}

func (s *activity) open() {
	if e := s.list.selected(); e.Page != "" {
		s.ui.send(openPage{desk.Ref(e.Page)})
	}
}

func (s *activity) bindings() []binding {
	page := s.list.selected().Page
	return []binding{
		keyOpen.to(s.open).as("open the page").onlyIf(page != ""), keyHistory.sends(openHistory{page}).onlyIf(page != ""),
		keyBack.sends(goBack{}), keyActivity.sends(goBack{}).quiet(),
	}
}

func (s *activity) draw(w, h int) []line {
	switch {
	case len(s.list.value) == 0 && !s.list.answered:
		return loadingPane(w, h, "the feed", s.list.err)
	case len(s.list.value) == 0:
		return emptyPane(w, h, put(bold, "Nothing has happened yet"), put(muted, "Saves, translations, decisions and comments appear here."))
	}
	clicked := func(by int) {
		if by == 0 {
			s.open()
		}
		s.move(by)
	}
	return append([]line{put(bold, "Who did what")}, s.list.draw(w, h-1, clicked, func(e desk.Event) line {
		return cat(put(muted, s.ui.date(e.Time)+"  "), describeEvent(e, normal))
	})...)
}

// A phrasing tells of an event: by its actor, or else of its pages. ~ stands for "was" or "were".
type phrasing struct {
	active, passive string
	hue             ink
}

var phrasings = map[desk.EventKind]phrasing{
	desk.EventSaved:       {"saved", "~ saved", normal},
	desk.EventRolledOut:   {"", "~ rolled out", normal},
	desk.EventTranslated:  {"", "came back from translation", normal},
	desk.EventEdited:      {"edited", "~ edited", normal},
	desk.EventRevised:     {"edited", "~ edited", normal},
	desk.EventCommented:   {"commented on", "got a comment", accent},
	desk.EventApproved:    {"approved", "~ approved", good},
	desk.EventRejected:    {"rejected", "~ rejected", caution},
	desk.EventResubmitted: {"resubmitted", "~ sent to review again", accent},
	desk.EventWithdrawn:   {"withdrew the approval of", "lost an approval", caution},
	desk.EventNudged:      {"sent a reminder about", "got a reminder", normal},
	desk.EventDelegated:   {"delegated", "~ delegated", normal},
	desk.EventEscalated:   {"", "~ escalated", caution},
	desk.EventPublished:   {"", "went live", good},
	desk.EventUnpublished: {"", "came off the live site", caution},
	desk.EventRolledBack:  {"rolled back", "~ rolled back", caution},
	desk.EventRemoved:     {"", "~ deleted", caution},
	desk.EventFailed:      {"", "failed", bad},
}

// describeEvent tells an event in one line, whose plain words are in the given ink.
func describeEvent(e desk.Event, plain ink) line {
	what := plural.Count(e.Pages, "page")
	switch {
	case e.Kind == desk.EventCampaignLive:
		return put(good|bold, "★ "+e.Comment)
	case e.Pages == 1:
		what = mention(e.Title, e.Page)
	case e.Title != "" && !rightToLeft(e.Title):
		what = plural.Count(e.Pages, "copy") + " of " + mention(e.Title, "")
	case e.Kind == desk.EventRolledOut:
		what = plural.Count(e.Pages, "copy")
	}
	what += labelled(" in ", e.Region)
	was, p := plural.Word(e.Pages, "was", "were"), phrasings[e.Kind]
	hue, said := cmp.Or(p.hue, plain), put(plain, labelled(": ", strings.Join(strings.Fields(e.Comment), " ")))
	if e.Actor != "" && p.active != "" {
		return cat(put(plain, cmp.Or(e.Name, e.Actor)+" "), put(hue, p.active), put(plain, " "+what), said)
	}
	return cat(put(plain, what+" "), put(hue, strings.Replace(p.passive, "~", was, 1)), said)
}
