package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

func (r *review) approve() {
	m, it := r.m, r.item()
	switch {
	case !r.open():
		m.warn(r.closed())
	case r.intrudes():
		m.warn("Not approved: this is not the page that was here a moment ago. Read it, then press " + keyApprove.label + " again.")
	case accepting(it) != "":
		m.take(it, accepting(it))
	case len(onward(it)) == 0:
		m.warn("This step can only be rejected.")
	default:
		m.offer(it, r.routeOptions(it, onward(it)))
	}
}

// take ends an item by a route that does not turn it down.
func (m *model) take(it desk.Item, route string) {
	d := desk.Decision{Route: route}
	if it.Kind == desk.ReviewItem && called(it, route) == it.Accepts && blocking(it.Checks) > 0 {
		m.askOverride(it, d, "")
		return
	}
	m.complete(it, d)
}

// complete decides an item, once its form is filled.
func (m *model) complete(it desk.Item, d desk.Decision) {
	if len(it.Form) > 0 && d.Set == nil {
		m.askForm(it, d)
	} else {
		m.decideOne(it, d)
	}
}

// askForm starts from the values that the decision has, if the desk refused them.
func (m *model) askForm(it desk.Item, d desk.Decision) *dialog {
	questions := questionsOf(it.Form)
	for i, q := range questions {
		questions[i].Value = cmp.Or(d.Set[q.Name], q.Value)
	}
	return m.ask(it.Step+": "+mention(it.Title, it.Page), routeHint(it, d.Route), questions, func(_ *dialog, answers map[string]string) {
		m.closeDialog()
		d.Set = answers
		m.decideOne(it, d)
	})
}

// askOverride shows what blocks an item: its checks, or what the desk has said.
func (m *model) askOverride(it desk.Item, d desk.Decision, said string) {
	d.Force = true
	checks := slices.DeleteFunc(slices.Clone(it.Checks), func(c desk.Check) bool { return c.Level != desk.Block })
	r := m.review
	keys := []binding{
		keyYes.to(m.closing(func() { m.complete(it, d) })).as(routeHint(it, d.Route) + " anyway"),
		keyReject.to(m.closing(r.reject)).as(routeHint(it, rejecting(it))),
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
			m.askOverride(it, d, no.Message)
		case no.Refusal == desk.Invalid && d.Set != nil:
			m.queue = nil
			m.askForm(it, d).fault = no.Message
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
	d.Items, d.Hold = mapped(items, func(it desk.Item) desk.Ref { return desk.Ref(it.ID) }), holdTime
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
				m.reportWhenDue(m.hold(done, d))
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
	if len(items) != 1 {
		return either(route == desk.RouteReject, "Rejected ", "Approved ") + plural.Count(len(items), "page")
	}
	it := items[0]
	what, name := mention(it.Title, it.Page), strings.ToLower(called(it, route))
	switch {
	case it.Kind == desk.FailureItem:
		return either(turnsDown(it, route), "Aborting the workflow of ", "Retrying ") + what
	case turnsDown(it, route):
		return "Rejected " + what + either(name == desk.RouteReject, "", ": "+name)
	case it.TakeDown && called(it, route) == it.Accepts:
		return "Taking " + what + " off the site"
	case name == desk.RouteApprove:
		return "Approved " + what
	}
	return "Chose “" + name + "” for " + what
}
