package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

func (r *review) reject() {
	it := r.item()
	switch {
	case !r.decidable():
		r.ui.refuse("Nothing to reject", r.whyNotDecidable())
	case rejectRoute(it) == "":
		r.ui.refuse("Nothing to reject", "The step “"+it.Step+"” has no way to reject. It offers: "+strings.Join(it.Routes, ", ")+".")
	default:
		r.forGroup(func(all desk.Item) { r.rejectBy(all, rejectRoute(it)) })
	}
}

// rejectBy asks why, and takes a route that rejects the page.
func (r *review) rejectBy(it desk.Item, route string) {
	name := nameRow(it)
	if it.Kind == desk.FailureItem {
		r.ui.ask("Abort the workflow of "+name, "abort", []question{textQuestion("why", "Reason", "for the history", true)}, func(_ *dialog, answers map[string]string) {
			r.ui.closeDialog()
			r.decideOne(it, desk.Decision{Route: route, Comment: answers["why"]})
		})
		return
	}
	if own := routeName(it, route); own != desk.RouteReject {
		name += " (" + own + ")"
	}
	places, at, page := r.places(), 0, r.page.value.Review
	if page.Item.ID != it.ID { // it was replaced while its routes were on offer
		places, page = []topic{{heldComment{page: it.Page}, "About the whole page"}}, desk.Review{}
	}
	unsent := r.unsentOn(it.Page)
	first := nth(filter(unsent, func(c *heldComment) bool { return c.ReplyTo == "" }), 0)
	suggestions := mapped(r.block().checks, func(c desk.Check) string { return c.Message })
	toTranslator := false
	d := r.askReason("Reject "+name+": tell the author why", it.Page, suggestions, first != nil, func(typed string) {
		reason := places[at].heldComment
		reason.Text, r.reasonGiven = typed, nil
		if first != nil && (typed == "" || first.isReason) {
			if typed != "" {
				delete(r.ui.drafts, draftKey{page: it.Page, kind: reasonDraft})
				r.heldComments = append(r.heldComments, new(reason))
			}
			reason, r.reasonGiven = *first, first
			if first.RevisionID != page.RevisionID {
				row := nth(page.Rows, first.rowIn(page))
				reason.Line, reason.Segment = row.CommentLine(), &row.Segment
			}
		}
		r.decideOne(it, desk.Decision{Route: route, Comment: reason.Text, Line: reason.Line, Segment: reason.Segment, ToTranslator: toTranslator})
	})
	r.needsScroll = true
	d.body = func(w, _ int) []line {
		if len(places) == 1 {
			return drawUnsentCount(unsent, w)
		}
		return append(drawUnsentCount(unsent, w), places[at].draw(w)...)
	}
	addAnother := func() {
		c := places[at].heldComment
		c.Text, c.isReason = strings.TrimSpace(d.field.text()), true
		if c.Text == "" {
			d.fault = "Type this reason first."
			return
		}
		r.ui.dropDraft(d, draftKey{page: it.Page, kind: reasonDraft})
		r.enterCurrent()
		r.holdComment(c, "for your rejection. Move to the next place, and press "+keyReject.label+".")
	}
	d.bindings = slices.Insert(d.bindings, 1, keyHold.to(addAnother).as("add another"),
		keyScope.to(func() { at = (at + 1) % len(places) }).as("row or page").onlyIf(len(places) > 1))
	offerTranslator(d, name, page.Translator, &toTranslator)
}

func drawUnsentCount(unsent []*heldComment, w int) []line {
	return put(caution, plural.Phrase(len(unsent), "comment goes", "comments go")+" with it.").shownIf(len(unsent) > 0).wrap(w)
}

// askReason offers the suggestions, then the person's recent reasons.
func (r *review) askReason(title, page string, suggestions []string, optional bool, send func(reason string)) *dialog {
	const mostOffered = 5
	var offered []string
	for _, reason := range slices.Concat(suggestions, r.ui.overview.Reasons) {
		if len(offered) < mostOffered && !slices.Contains(offered, reason) {
			offered = append(offered, reason)
		}
	}
	f := newField("", "type a reason")
	if optional {
		f.placeholder = "type one more, or press enter"
	}
	d := &dialog{title: put(normal, title), field: f}
	r.ui.keepDraft(d, draftKey{page: page, kind: reasonDraft})
	picked, typed := -1, f.text()
	d.changed = func() { picked, typed = -1, f.text() }
	pick := func(i int) {
		picked = clamp(i, -1, len(offered)-1)
		f.set(cmp.Or(nth(offered, picked), typed))
	}
	// step moves among the lines that were typed, if there are several, and else among the reasons on offer.
	step := func(by int) {
		switch {
		case picked < 0 && strings.Contains(typed, "\n"):
			f.moveByLine(by)
		case picked < 0 && by < 0: // to the last reason given, as in a shell
			pick(max(slices.Index(offered, nth(r.ui.overview.Reasons, 0)), 0))
		default:
			pick(picked + by)
		}
	}
	d.below = func(w int) (lines []line) {
		for i, reason := range offered {
			lines = append(lines, entry(put(muted, " "+oneLine(reason)), i == picked, w, func() { pick(i) }))
		}
		return lines
	}
	d.bindings = append([]binding{
		keyAccept.to(func() {
			reason := strings.TrimSpace(f.text())
			if reason == "" && !optional {
				d.fault = "The author needs a reason."
				return
			}
			r.ui.closeDialog()
			send(reason)
		}).as("reject"),
		keyCancel.to(r.ui.closeDialog),
		keyBelow.to(func() { step(1) }).as("pick one").onlyIf(len(offered) > 0), keyAbove.to(func() { step(-1) }),
	}, d.takeLines()...)
	r.ui.dialog = d
	return d
}
