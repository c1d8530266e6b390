package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// holdTime is how long a decision can be undone.
const holdTime = 5 * time.Second

// A batch is the items of one decision, which one key undoes.
type batch struct {
	number   int
	items    []desk.Item
	decision desk.Decision
	until    time.Time
}

func (b batch) ids() []desk.ItemID {
	return mapped(b.items, func(it desk.Item) desk.ItemID { return it.ID })
}

// hold notes a decision. It is kept for a while after it is due, in case the
// person quits just as it takes effect.
func (m *model) hold(items []desk.Item, d desk.Decision) batch {
	m.decisions++
	b := batch{m.decisions, items, d, time.Now().Add(holdTime)}
	m.held = slices.DeleteFunc(m.held, func(old batch) bool { return time.Since(old.until) > holdTime })
	m.held = append(m.held, b)
	return b
}

func (b batch) is(other batch) bool { return b.number == other.number }

// undoable returns the decisions that can still be undone, newest first.
func (m *model) undoable() []batch {
	open := slices.DeleteFunc(slices.Clone(m.held), func(b batch) bool { return !time.Now().Before(b.until) })
	slices.Reverse(open)
	return open
}

// undoOffer names each decision that can be undone, in at most h lines. The first is the one that the key undoes.
func (m *model) undoOffer(w, h int) []line {
	open := m.undoable()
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
	open := m.undoable()
	if len(open) == 0 {
		m.warn("Nothing to undo: a decision can be taken back for five seconds.")
		m.ignoreWhatFollows()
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
	write(m, "Undoing",
		func(ctx context.Context, d Desk) ([]desk.Outcome, error) { return d.Undo(ctx, all.ids()) },
		func(outcomes []desk.Outcome, err error) {
			if err != nil {
				m.warn("Could not undo: " + err.Error())
				return
			}
			m.held = slices.DeleteFunc(m.held, func(b batch) bool { return slices.ContainsFunc(batches, b.is) })
			var back []desk.Item
			var refused []desk.Outcome
			for i, o := range outcomes {
				it := nth(all.items, i)
				if o.Refusal == "" {
					back = append(back, it)
				} else {
					o.Title, o.Page = it.Title, it.Page
					refused = append(refused, o)
				}
			}
			if len(back) > 0 {
				undone(back)
				m.drafts.reason = draft{page: back[0].Page, text: batches[len(batches)-1].decision.Comment}
				m.review.moveOn()
				m.inbox.seek(back[0].ID)
			}
			m.report("Too late to undo "+plural.Count(len(refused), "page"), refused)
		})
}

// reportWhenDue asks what came of a decision once it can no longer be undone, and says so if there is more to it.
func (m *model) reportWhenDue(b batch) {
	ctx, d := m.ctx, m.desk
	m.after(holdTime, func() {
		if !slices.ContainsFunc(m.held, b.is) {
			return
		}
		m.background(ctx, func() reply {
			limited, done := context.WithTimeout(ctx, patience)
			defer done()
			// After an error the decision still takes effect, and the screen says that the site does not answer.
			outcomes, _ := d.Confirm(limited, b.ids())
			return news(func() { m.showResults(b, outcomes) })
		})
	})
}

func (m *model) showResults(b batch, outcomes []desk.Outcome) {
	m.results = slices.DeleteFunc(m.results, func(f flash) bool { return !f.fresh() })
	for i, o := range outcomes {
		if o.Refusal != "" || o.Message == "" {
			continue
		}
		mark := put(caution|bold, "! ")
		if !o.Fault {
			mark = put(accent|bold, "» ")
		}
		text := verdict(b.decision.Route, []desk.Item{nth(b.items, i)}) + ": " + o.Message
		m.results = slices.Insert(m.results, 0, flash{cat(mark, put(normal, text)), time.Now()})
	}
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
// It returns a line for each page that now waits for somebody else.
func confirm(ctx context.Context, d Desk, ids []desk.ItemID) (waiting []string, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	outcomes, err := d.Confirm(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("your last decisions are saved, and take effect when signoff next runs: %w", err)
	}
	var faults []error
	for _, o := range outcomes {
		said := termsafe.Line(o.Page + ": " + o.Message)
		switch {
		case o.Refusal != "" || o.Message == "":
		case !o.Fault:
			waiting = append(waiting, said)
		default:
			faults = append(faults, errors.New(said))
		}
	}
	return waiting, errors.Join(faults...)
}
