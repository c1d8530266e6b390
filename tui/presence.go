package tui

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

// attendEvery is how often a screen repeats which page it has open, and so learns who else has.
const attendEvery = time.Second

// An attendant tells the desk which page is open. It has a goroutine of its
// own, since Bubble Tea's loop stands still while the person's editor runs.
type attendant struct {
	running sync.WaitGroup
	changed chan struct{} // nil until the first page is opened

	mu     sync.Mutex
	open   desk.Attendance
	others []desk.Presence // on that page
}

// attend notes what the person has before them. It is called after every message, and mostly finds no change.
func (m *model) attend() {
	r, page := m.review, ""
	if (m.top() == m.inbox || m.top() == m.returns || m.top() == r) && r.ref != "" {
		page = r.item().Page
	}
	editing := m.writing == waitingForEditor || m.dialog != nil && m.dialog.edits
	r.attendant.set(m.ctx, m.desk, page, editing)
}

func (a *attendant) set(ctx context.Context, d Desk, page string, editing bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if page == a.open.Page && editing == a.open.Editing {
		return
	}
	if page != a.open.Page {
		a.others = nil
	}
	a.open.Page, a.open.Editing = page, editing
	if a.changed == nil {
		a.changed, a.open.Screen = make(chan struct{}, 1), rand.Text()
		a.running.Go(func() { a.run(ctx, d) })
	}
	select {
	case a.changed <- struct{}{}:
	default: // it is about to look
	}
}

// run repeats the attendance until ctx ends, and then leaves. It ignores errors: the screen says when the desk does not answer.
func (a *attendant) run(ctx context.Context, d Desk) {
	var said desk.Attendance
	for {
		select {
		case <-a.changed:
		case <-time.After(attendEvery):
		case <-ctx.Done():
			last, done := context.WithTimeout(context.WithoutCancel(ctx), attendEvery)
			defer done()
			_, _ = d.Attend(last, desk.Attendance{Screen: said.Screen})
			return
		}
		a.mu.Lock()
		open := a.open
		a.mu.Unlock()
		if open.Page == "" && said.Page == "" {
			continue
		}
		said = open
		limited, done := context.WithTimeout(ctx, desk.PresenceLife)
		others, _ := d.Attend(limited, open)
		done()
		a.mu.Lock()
		if a.open.Page == open.Page {
			a.others = others
		}
		a.mu.Unlock()
	}
}

// wait returns once the desk has heard that the person has left.
func (a *attendant) wait() { a.running.Wait() }

// describe says who else has the page open. The screen's tick brings it up to date.
func (a *attendant) describe(w int) []line {
	a.mu.Lock()
	defer a.mu.Unlock()
	say := func(editing bool, hue ink, what string) line {
		names := mapped(filter(a.others, func(p desk.Presence) bool { return p.Editing == editing }), func(p desk.Presence) string { return p.Name })
		switch len(names) {
		case 0:
			return nil
		case 1:
			return put(hue, names[0]+" is "+what)
		}
		return put(hue, strings.Join(names, ", ")+" are "+what)
	}
	if len(a.others) == 0 {
		return nil
	}
	return atMost(dotted(say(true, caution|bold, "editing this page"), say(false, accent, "reading this too")).wrap(w), 2, w)
}

// askDespiteEdit asks before an approval that would cut off a colleague's edit. said names them.
func (r *review) askDespiteEdit(it desk.Item, d desk.Decision, said string) {
	d.Anyway = true
	r.ui.send(dropKeys{})
	r.ui.dialog = &dialog{
		title: put(caution, said),
		body: func(w, _ int) []line {
			return put(normal, "If you go ahead, "+mention(it.Title, it.Page)+" is approved as it is, without their change.").wrap(w)
		},
		bindings: []binding{
			keyCancel.to(r.ui.closeDialog).as("wait for them"), keyNo.to(r.ui.closeDialog).quiet(),
			keyYes.to(r.ui.closing(func() { r.decideOne(it, d) })).as(routeHint(it, d.Route) + " anyway"),
		},
	}
}
