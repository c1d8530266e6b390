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
	it := r.item()
	switch {
	case !r.decidable():
		r.ui.warn(r.whyNotDecidable())
	case r.unnoticed():
		r.ui.warn("Not approved: this is not the page that was here a moment ago. Read it, then press " + keyApprove.label + " again.")
	case approveRoute(it) != "":
		r.forGroup(func(all desk.Item) { r.takeRoute(all, approveRoute(it)) })
	case len(forwardRoutes(it)) == 0:
		r.ui.warn("This step can only be rejected.")
	default:
		r.forGroup(func(all desk.Item) { r.ui.offer(all, r.routeOptions(all, forwardRoutes(it))) })
	}
}

// takeRoute ends an item by a route that does not reject it.
func (r *review) takeRoute(it desk.Item, route string) {
	d := desk.Decision{Route: route}
	if it.Kind == desk.ReviewItem && routeName(it, route) == it.Accepts && blocking(it.Checks) > 0 {
		r.askOverride(it, d, "")
		return
	}
	r.complete(it, d)
}

// complete decides an item, once its form is filled.
func (r *review) complete(it desk.Item, d desk.Decision) {
	if len(it.Form) > 0 && d.Set == nil {
		r.askForm(it, d)
	} else {
		r.decideOne(it, d)
	}
}

// askForm starts from the values that the decision has, if the desk refused them.
func (r *review) askForm(it desk.Item, d desk.Decision) *dialog {
	questions := questionsOf(it.Form)
	for i, q := range questions {
		questions[i].Value = cmp.Or(d.Set[q.Name], q.Value)
	}
	return r.ui.ask(it.Step+": "+nameRow(it), routeHint(it, d.Route), questions, func(_ *dialog, answers map[string]string) {
		r.ui.closeDialog()
		d.Set = answers
		r.decideOne(it, d)
	})
}

// askOverride shows what blocks an item: its checks, or what the desk has said.
func (r *review) askOverride(it desk.Item, d desk.Decision, said string) {
	d.Force = true
	checks := filter(it.Checks, isBlocking)
	keys := []binding{
		keyYes.to(r.ui.closing(func() { r.complete(it, d) })).as(routeHint(it, d.Route) + " anyway"),
		keyReject.to(r.ui.closing(r.reject)).as(routeHint(it, rejectRoute(it))),
		keyEdit.to(r.ui.closing(func() {
			if !r.onTop {
				r.enter(r.ref)
			}
			r.edit()
		})).as("fix it"),
		keyCancel.to(r.ui.closeDialog), keyNo.to(r.ui.closeDialog).quiet(),
	}
	r.ui.dialog = &dialog{
		title: put(bad, "A check blocks "+nameRow(it)),
		body: func(w, h int) []line {
			why := notes(checks, w)
			if said != "" {
				why = faultLines(said, w)
			}
			record := put(muted, "Going ahead overrides this, and is recorded under your name.").wrap(w)
			return append(atMost(why, max(h-len(record), 1), w), record...)
		},
		bindings: keys,
	}
}

func (r *review) decideOne(it desk.Item, d desk.Decision) {
	r.decide([]desk.Item{it}, d, func(refused []desk.Outcome) {
		switch no := nth(refused, 0); {
		case no.Item != it.ID:
			r.decisions.reportRefusals("Left out: "+itoa(len(refused))+" of the "+plural.Count(pagesIn(it), "page"), refused)
		case no.Refusal == desk.Blocked && !d.Force:
			r.askOverride(it, d, no.Message)
		case no.Refusal == desk.Busy:
			r.askDespiteEdit(it, d, no.Message)
		case no.Refusal == desk.Invalid && d.Set != nil:
			r.ui.send(dropKeys{})
			r.askForm(it, d).fault = no.Message
		case no.Refusal != "":
			if r.ref == desk.Ref(it.ID) && (no.Refusal == desk.OutOfDate || no.Refusal == desk.Decided) {
				r.noteLoss(it)
				r.told = true
			}
			r.ui.warn("Nothing was done to " + nameRow(it) + ": " + no.Message)
		}
	})
}

// decide puts a decision on disk, held for undo, and opens the next page.
// then gets the refusals, unless the desk did not answer.
func (r *review) decide(rows []desk.Item, d desk.Decision, then func(refused []desk.Outcome)) {
	items, remarks := unfold(rows...), r.remarksFor(rows, d.Comment)
	d.Hold = holdTime
	r.decisions.hold(items, d)
	write(r.ui, "Saving your decision",
		func(ctx context.Context, at Desk) ([]desk.Outcome, error) {
			return decideRows(ctx, at, rows, d, remarks)
		},
		func(outcomes []desk.Outcome, err error) {
			done, refused := splitOutcomes(items, outcomes)
			r.decisions.dropLast()
			if err != nil {
				r.ui.send(dropKeys{})
				r.ui.warn("The site did not confirm your decision: " + err.Error())
				return
			}
			if len(done) > 0 {
				r.decisions.reportWhenDue(r.decisions.hold(done, d))
				r.noteDecided(done)
				r.advance(done...)
			}
			then(refused)
		})
}

// pastTense has the routes by which several items can be decided together.
var pastTense = map[string]string{desk.RouteApprove: "Approved ", desk.RouteReject: "Rejected "}

// describeDecision says in the past tense what a route did to items.
func describeDecision(route string, items []desk.Item) string {
	if _, named := pastTense[route]; len(items) != 1 && !named {
		return "Chose “" + route + "” for " + plural.Count(len(items), "page")
	}
	if len(items) != 1 {
		return pastTense[route] + plural.Count(len(items), "page")
	}
	it := items[0]
	what, name := mention(it.Title, it.Page), strings.ToLower(routeName(it, route))
	switch {
	case it.Kind == desk.FailureItem && isRejection(it, route):
		return "Aborting the workflow of " + what
	case it.Kind == desk.FailureItem:
		return "Retrying " + what
	case isRejection(it, route) && name == desk.RouteReject:
		return "Rejected " + what
	case isRejection(it, route):
		return "Rejected " + what + ": " + name
	case it.TakeDown && routeName(it, route) == it.Accepts:
		return "Taking " + what + " off the site"
	case name == desk.RouteApprove:
		return "Approved " + what
	}
	return "Chose “" + name + "” for " + what
}

// advance leaves the decided pages for the next.
func (r *review) advance(decided ...desk.Item) {
	r.items.remove(decided)
	r.forgetLoss()
	if !r.inList {
		r.leave()
	}
}

// returnTo goes to an item whose decision was undone, and keeps the reason that was given.
func (r *review) returnTo(it desk.Item, reason string) {
	if reason != "" && !slices.ContainsFunc(r.unsentOn(it.Page), func(c *heldComment) bool { return c.Text == reason }) {
		r.ui.drafts[draftKey{page: it.Page, kind: reasonDraft}] = reason
	}
	r.forgetLoss()
	r.items.seek(it.ID)
}

func (r *review) toggleMark() {
	switch it := r.item(); {
	case r.loaded() && r.items.marks.has(it.ID):
		r.items.marks.remove(it)
	case !r.decidable():
	case r.unnoticed():
		r.ui.warn("Not marked: this is not the page that was here a moment ago.")
	default:
		r.forGroup(func(all desk.Item) { r.items.marks.add(all) })
	}
}
