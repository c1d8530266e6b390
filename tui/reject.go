package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// A draft is typed text that the desk has not taken, kept for the next try.
type draft struct{ page, text string }

type drafts struct {
	reason, segment draft
	file            fileDraft
}

func (r *review) reject() {
	it := r.item()
	switch {
	case !r.decidable():
		r.ui.refuse("Nothing to reject", r.whyNotDecidable())
	case rejectRoute(it) == "":
		r.ui.refuse("Nothing to reject", "The step “"+it.Step+"” has no way to reject. It offers: "+strings.Join(it.Routes, ", ")+".")
	default:
		r.rejectBy(it, rejectRoute(it))
	}
}

// rejectBy asks why, and takes a route that rejects the page.
func (r *review) rejectBy(it desk.Item, route string) {
	name := mention(it.Title, it.Page)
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
	// The reason is about the cursor's segment if the person put the cursor there, or a check did.
	b, at := r.block(), r.line()
	if r.item().ID != it.ID { // it was replaced while its routes were on offer
		at = 0
	}
	pointing := at > 0 && (flagged(b) || r.pointed && r.onTop)
	quote := b.raw
	if b.row != nil {
		quote = b.row.Target.String()
	}
	suggestions := mapped(b.checks, func(c desk.Check) string { return c.Message })
	d := r.askReason("Reject "+name+": tell the author why", it.Page, suggestions, func(reason string) {
		if !pointing {
			at = 0
		}
		r.decideOne(it, desk.Decision{Route: route, Comment: reason, Line: at})
	})
	r.needsScroll = true
	if at == 0 {
		return
	}
	d.body = func(w, _ int) []line {
		switch {
		case !pointing:
			return []line{put(muted, "About the whole page")}
		case rightToLeft(quote):
			return []line{put(muted, "About line "+itoa(at)+":"), put(normal, quote).cut(w)}
		}
		return []line{cat(put(muted, "About line "+itoa(at)+": "), put(normal, quote)).cut(w)}
	}
	d.bindings = append(d.bindings, keyScope.to(func() { pointing = !pointing }).as("segment or page"))
}

// askReason offers the suggestions, then the person's recent reasons.
func (r *review) askReason(title, page string, suggestions []string, send func(reason string)) *dialog {
	const mostOffered = 5
	var offered []string
	for _, reason := range slices.Concat(suggestions, r.ui.overview.Reasons) {
		if len(offered) < mostOffered && !slices.Contains(offered, reason) {
			offered = append(offered, reason)
		}
	}
	f := newField("", "type a reason")
	if kept := r.drafts.reason; kept.page == page {
		f.set(kept.text)
	}
	picked, typed := -1, f.text()
	pick := func(i int) {
		picked = clamp(i, -1, len(offered)-1)
		f.set(cmp.Or(nth(offered, picked), typed))
	}
	d := &dialog{title: put(normal, title), field: f, changed: func() { picked, typed = -1, f.text() }}
	d.below = func(w int) (lines []line) {
		for i, reason := range offered {
			lines = append(lines, entry(put(muted, " "+reason), i == picked, w, func() { pick(i) }))
		}
		return lines
	}
	d.bindings = []binding{
		keyAccept.to(func() {
			reason := strings.TrimSpace(f.text())
			if reason == "" {
				d.fault = "The author needs a reason."
				return
			}
			r.drafts.reason = draft{page, reason}
			r.ui.closeDialog()
			send(reason)
		}).as("reject"),
		keyCancel.to(r.ui.closeDialog),
		keyBelow.to(func() { pick(picked + 1) }).as("pick a reason").onlyIf(len(offered) > 0),
		// From the field, up goes to the last reason given, as in a shell.
		keyAbove.to(func() {
			if picked < 0 {
				pick(max(slices.Index(offered, nth(r.ui.overview.Reasons, 0)), 0))
			} else {
				pick(picked - 1)
			}
		}),
	}
	r.ui.dialog = d
	return d
}
