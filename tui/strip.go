package tui

import (
	"context"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

const (
	// pulseInterval is the least time between two looks at the site's activity.
	pulseInterval = 250 * time.Millisecond
	// newsTime is how long the latest event stays in the frame.
	newsTime = time.Minute
	// eventsInPulse is enough to find the latest that was not the person's own.
	eventsInPulse = 12
)

// A pulse is the site's activity, which the frame shows around every screen.
type pulse struct {
	feed[struct{}, desk.Activity]
	before uint64 // the newest event from before the session
}

func (p *pulse) load(ui *session) {
	if ui.overview.Version == "" {
		return
	}
	if p.value.Counting && p.cancel == nil && p.err == nil {
		p.epoch = -1 // there is more to count, although nothing may have changed
	}
	first, due, urgent := !p.answered, p.asked.Add(pulseInterval), len(ui.cmds)
	p.want(ui, struct{}{}, func(ctx context.Context, d Desk) (desk.Activity, error) {
		pause(ctx, time.Until(due))
		return d.Activity(ctx, desk.ActivityQuery{Limit: eventsInPulse})
	}, func(a desk.Activity) {
		if first {
			p.before = nth(a.Events, 0).ID
		}
	})
	// The request begins with a pause and no key waits for it, as with a timer.
	ui.cmds, ui.timers = ui.cmds[:urgent], append(ui.timers, ui.cmds[urgent:]...)
}

// moved reports whether anything has happened since the person came.
func (p *pulse) moved() bool { return nth(p.value.Events, 0).ID > p.before }

// latest returns the newest event, passing over the going live that follows an approval.
func (p *pulse) latest(wanted func(desk.Event) bool) desk.Event {
	events := p.value.Events
	return nth(events, slices.IndexFunc(events, func(e desk.Event) bool { return e.Kind != desk.EventPublished && wanted(e) }))
}

// campaignLive announces a campaign that is live everywhere, until something else happens.
func (p *pulse) campaignLive() line {
	e := p.latest(func(e desk.Event) bool { return e.Kind != desk.EventCommented })
	return put(good|bold, "★ "+e.Comment).shownIf(e.Kind == desk.EventCampaignLive)
}

// isCalm reports whether the frame keeps the site's activity out of sight: while a
// page is read, and beside an approver's list for as long as the site is quiet.
func (m *model) isCalm() bool {
	atWork := m.top() == m.inbox && m.overview.Open > 0 && !m.seesAll()
	return m.opts.Demo == nil && (m.top() == m.review || atWork && !m.pulse.moved())
}

// strip is how many pages are at each stage, in at most w cells.
func (m *model) strip(w int) line {
	s := m.pulse.value.Stages
	if s == nil || m.isCalm() || m.opts.Demo == nil && *s == (desk.Stages{}) {
		return nil
	}
	stage := func(hue ink, name string, n int) line {
		if n == 0 {
			hue = muted
		}
		return cat(put(muted, name+" "), put(hue, itoa(n)))
	}
	masters, copies := stage(normal, "saved", s.Masters), stage(normal, "copies", s.Copies)
	translating, live := stage(accent, "translating", s.Translating).shownIf(s.Translating > 0 || w >= 100), stage(good, "live", s.Live)
	review := dotted(stage(accent, "in review", s.InReview),
		stage(caution, "returned", s.Rejected).shownIf(s.Rejected > 0), stage(bad, "failed", s.Failed).shownIf(s.Failed > 0))
	waiting := stage(accent, "waiting", s.Scheduled).shownIf(s.Scheduled > 0)
	var l line
	for _, stages := range [][]line{
		{masters, copies, translating, review, waiting, live},
		{translating, review, waiting, live},
		{review, live},
	} {
		l = join(put(muted, " → "), stages...)
		if l.width() <= w {
			break
		}
	}
	return l.cut(w).onClick(m.openActivity)
}

// news is the last thing that somebody else did, in at most w cells, while it is fresh.
func (m *model) news(w int) line {
	e := m.pulse.latest(func(e desk.Event) bool { return e.Actor != m.overview.Person })
	if m.isCalm() || e.ID <= m.pulse.before || m.now().Sub(e.Time) > newsTime {
		return nil
	}
	if rightToLeft(e.Comment) {
		e.Comment = ""
	}
	return describeEvent(e, muted).cut(w).onClick(m.openActivity)
}

func (m *model) openActivity() {
	if _, open := m.top().(*activity); !open {
		m.open(&activity{ui: m.session})
	}
}
