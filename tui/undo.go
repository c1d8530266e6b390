package tui

import (
	"context"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// undoOffer names each decision that can be undone, in at most h lines. The first is the one that the key undoes.
func (m *model) undoOffer(w, h int) []line {
	open := m.decisions.undoable()
	return some(len(open), h, func(i int) []line {
		b := open[i]
		seconds := int((time.Until(b.until) + time.Second - 1) / time.Second)
		offer := put(muted, "("+itoa(seconds)+"s)")
		if i == 0 {
			offer = cat(keyUndo.shown(), gap(1), offer).onClick(m.undo)
		}
		what := cat(put(good|bold, "✓ "), put(normal, verdict(b.decision.Route, b.items)))
		return []line{cat(what.cut(w-offer.width()-2), gap(2), offer)}
	})
}

func (m *model) undo() {
	open := m.decisions.undoable()
	if len(open) == 0 {
		m.warn("Nothing to undo: a decision can be taken back for five seconds.")
		m.typing.ignoring = true
		return
	}
	m.undoBatches(open[:1], func(back []desk.Item) { m.tell("Undone: " + waitingAgain(back)) })
}

func waitingAgain(items []desk.Item) string {
	if len(items) == 1 {
		return mention(items[0].Title, items[0].Page) + " is waiting for you again."
	}
	return plural.Count(len(items), "page") + " are waiting for you again."
}

// undoBatches takes back decisions, given newest first, and goes to the page of the oldest.
func (m *model) undoBatches(batches []batch, undone func(back []desk.Item)) {
	var all batch
	for _, b := range slices.Backward(batches) {
		all.items = append(all.items, b.items...)
	}
	write(m.session, "Undoing",
		func(ctx context.Context, d Desk) ([]desk.Outcome, error) { return d.Undo(ctx, all.ids()) },
		func(outcomes []desk.Outcome, err error) {
			if err != nil {
				m.warn("Could not undo: " + err.Error())
				return
			}
			m.decisions.held = slices.DeleteFunc(m.decisions.held, func(b batch) bool { return slices.ContainsFunc(batches, b.is) })
			back, refused := splitOutcomes(all.items, outcomes)
			if len(back) > 0 {
				undone(back)
				m.review.returnTo(back[0], batches[len(batches)-1].decision.Comment)
			}
			m.decisions.reportRefusals("Too late to undo "+plural.Count(len(refused), "page"), refused)
		})
}
