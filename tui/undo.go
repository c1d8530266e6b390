package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/plain"
)

// holdTime is how long a decision can be undone.
const holdTime = 5 * time.Second

// A batch is the items of one decision, which one key undoes.
type batch struct {
	items    []desk.Item
	decision desk.Decision
	until    time.Time
}

func (b batch) ids() []desk.ItemID {
	return mapped(b.items, func(it desk.Item) desk.ItemID { return it.ID })
}

// hold notes a decision. It is kept for a while after it is due, in case the
// person quits just as it takes effect.
func (m *model) hold(items []desk.Item, d desk.Decision) {
	m.held = slices.DeleteFunc(m.held, func(b batch) bool { return time.Since(b.until) > holdTime })
	m.held = append(m.held, batch{items, d, time.Now().Add(holdTime)})
	m.after(holdTime, func() {})
}

func (m *model) undoable() (batch, bool) {
	b := nth(m.held, len(m.held)-1)
	return b, time.Now().Before(b.until)
}

func (m *model) undoOffer(w int) line {
	b, ok := m.undoable()
	if !ok {
		return nil
	}
	seconds := int((time.Until(b.until) + time.Second - 1) / time.Second)
	offer := cat(keyUndo.shown(), put(muted, " ("+itoa(seconds)+"s)")).onClick(m.undo)
	what := cat(put(good|bold, "✓ "), put(normal, verdict(b.decision.Route, b.items)))
	return cat(what.cut(w-offer.width()-2), gap(2), offer)
}

func (m *model) undo() {
	b, ok := m.undoable()
	if !ok {
		m.warn("Nothing to undo: a decision can be taken back for five seconds.")
		return
	}
	write(m, "Undoing",
		func(ctx context.Context, d Desk) ([]desk.Outcome, error) { return d.Undo(ctx, b.ids()) },
		func(outcomes []desk.Outcome, err error) {
			if err != nil {
				m.warn("Could not undo: " + err.Error())
				return
			}
			m.held = m.held[:len(m.held)-1]
			var back []desk.Item
			var refused []desk.Outcome
			for i, o := range outcomes {
				if o.Refusal == "" {
					back = append(back, nth(b.items, i))
				} else {
					o.Title, o.Page = nth(b.items, i).Title, nth(b.items, i).Page
					refused = append(refused, o)
				}
			}
			if len(back) > 0 {
				m.tell("Undone: " + either(len(back) == 1, mention(back[0].Title, back[0].Page)+" is", count(len(back), "page")+" are") + " waiting for you again.")
				m.drafts.reason = draft{page: back[0].Page, text: b.decision.Comment}
				m.review.moveOn()
				m.inbox.seek(back[0].ID)
			}
			m.report("Too late to undo "+count(len(refused), "page"), refused)
		})
}

func (m *model) unconfirmed() (ids []desk.ItemID) {
	for _, b := range m.held {
		if time.Since(b.until) <= holdTime {
			ids = append(ids, b.ids()...)
		}
	}
	return ids
}

// confirm lets held decisions take effect now. One that already has is refused, which is no fault.
func confirm(ctx context.Context, d Desk, ids []desk.ItemID) error {
	if len(ids) == 0 {
		return nil
	}
	outcomes, err := d.Confirm(ctx, ids)
	if err != nil {
		return fmt.Errorf("your last decisions are saved, and take effect when signoff next runs: %w", err)
	}
	var faults []error
	for _, o := range outcomes {
		if o.Refusal == "" && o.Message != "" {
			faults = append(faults, errors.New(plain.Line(o.Page+": "+o.Message)))
		}
	}
	return errors.Join(faults...)
}
