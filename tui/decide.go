package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// verdicts are the keys that decide the page on screen, named for what they would do to it.
func (r *review) verdicts() []binding {
	it, open := r.item(), r.offered()
	hint := "choose"
	if routes := onward(it); len(routes) == 1 {
		hint = either(it.TakeDown && routes[0] == desk.RouteApprove, "take down", routes[0])
	}
	return []binding{
		keyApprove.to(r.approve).as(hint).onlyIf(open && len(onward(it)) > 0),
		keyReject.to(r.reject).onlyIf(open && slices.Contains(it.Routes, desk.RouteReject)),
	}
}

// onward returns an item's routes other than rejection.
func onward(it desk.Item) []string {
	return slices.DeleteFunc(slices.Clone(it.Routes), func(route string) bool { return route == desk.RouteReject })
}

func (r *review) approve() {
	m, it := r.m, r.item()
	routes := onward(it)
	switch {
	case !r.open():
		m.warn(r.closed())
	case r.intrudes():
		m.warn("Not approved: this is not the page that was here a moment ago. Read it, then press " + keyApprove.label + " again.")
	case len(routes) == 0:
		m.warn("This step can only be rejected.")
	case len(routes) == 1:
		m.take(it, routes[0])
	default:
		choices := idsOf(routes, func(route string) line { return put(normal, route) })
		m.choose(it.Step+": what should happen to "+mention(it.Title, it.Page)+"?", choices, 0, func(i int) { m.take(it, routes[i]) })
	}
}

func (m *model) take(it desk.Item, route string) {
	if route == desk.RouteApprove && blocking(it.Checks) > 0 {
		m.askOverride(it, route, "")
		return
	}
	m.decideOne(it, desk.Decision{Route: route})
}

// askOverride shows what blocks an item: its checks, or what the desk has said.
func (m *model) askOverride(it desk.Item, route, said string) {
	checks := slices.DeleteFunc(slices.Clone(it.Checks), func(c desk.Check) bool { return c.Level != desk.Block })
	r := m.review
	keys := []binding{
		keyYes.to(m.closing(func() { m.decideOne(it, desk.Decision{Route: route, Force: true}) })).as(route + " anyway"),
		keyReject.to(m.closing(r.reject)).onlyIf(slices.Contains(it.Routes, desk.RouteReject)),
		keyEdit.to(m.closing(func() {
			if m.top() != screen(r) {
				r.enter(r.ref)
			}
			r.edit()
		})).as("fix it"),
		keyCancel.to(m.closeDialog), keyNo.to(m.closeDialog).quiet(),
	}
	m.dialog = &dialog{
		title: put(bad, "A check blocks "+mention(it.Title, it.Page)),
		body: func(w, h int) []line {
			why := either(said != "", hang(put(bad|bold, "✗ "), put(bad, said), w), notes(checks, w))
			record := put(muted, "Going ahead overrides this, and is recorded under your name.").wrap(w)
			return append(atMost(why, max(h-len(record), 1), w), record...)
		},
		bindings: keys,
	}
}

func (m *model) decideOne(it desk.Item, d desk.Decision) {
	m.decide([]desk.Item{it}, d, func(refused []desk.Outcome) {
		switch no := nth(refused, 0); {
		case no.Refusal == desk.Blocked && !d.Force:
			m.askOverride(it, d.Route, no.Message)
		case no.Refusal != "":
			if r := m.review; r.ref == desk.Ref(it.ID) && (no.Refusal == desk.OutOfDate || no.Refusal == desk.Decided) {
				r.lose(it)
				r.told = true
			}
			m.warn("Nothing was done to " + mention(it.Title, it.Page) + ": " + no.Message)
		}
	})
}

// decide puts a decision on disk, held for undo, and opens the next page.
// then gets the refusals, unless the desk did not answer.
func (m *model) decide(items []desk.Item, d desk.Decision, then func(refused []desk.Outcome)) {
	d.Items, d.Hold = idsOf(items, func(it desk.Item) desk.Ref { return desk.Ref(it.ID) }), holdTime
	m.hold(items, d)
	write(m, "Saving your decision",
		func(ctx context.Context, at Desk) ([]desk.Outcome, error) { return at.Decide(ctx, d) },
		func(outcomes []desk.Outcome, err error) {
			var done []desk.Item
			var refused []desk.Outcome
			gone := map[desk.ItemID]bool{}
			for i, o := range outcomes {
				if it := nth(items, i); o.Refusal == "" {
					done, gone[it.ID] = append(done, it), true
				} else {
					o.Item, o.Title, o.Page = it.ID, it.Title, it.Page
					refused = append(refused, o)
				}
			}
			m.held = m.held[:len(m.held)-1]
			if err != nil {
				m.queue = nil
				m.warn("The site did not confirm your decision: " + err.Error())
				return
			}
			if len(done) > 0 {
				m.hold(done, d)
				m.drafts.reason = draft{}
				m.advance(gone)
			}
			then(refused)
		})
}

// advance leaves the decided pages for the next.
func (m *model) advance(gone map[desk.ItemID]bool) {
	m.inbox.marks.remove(gone)
	m.inbox.remove(gone)
	m.review.moveOn()
	if !m.review.inList() {
		m.review.leave()
	}
}

// verdict says in the past tense what a route did to items.
func verdict(route string, items []desk.Item) string {
	what := count(len(items), "page")
	if len(items) == 1 {
		what = mention(items[0].Title, items[0].Page)
	}
	switch {
	case route == desk.RouteReject:
		return "Rejected " + what
	case route != desk.RouteApprove:
		return "Marked " + what + " as " + strings.ToLower(route)
	case len(items) == 1 && items[0].TakeDown:
		return "Taking " + what + " off the site"
	}
	return "Approved " + what
}
