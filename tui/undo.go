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

// decisions are the person's latest, which the desk holds back so that they can be undone.
type decisions struct {
	ui        *session
	held      []batch // oldest first
	count     int     // how many have been held, which numbers them
	results   []flash // of those that took effect and left their page waiting
	corrected string  // the last page whose corrections other pages could take

	// live are the pages that the result of the time liveAt says are live. One line stands for them all.
	live   []desk.Item
	liveAt time.Time
}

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

func (b batch) is(other batch) bool { return b.number == other.number }

// hold notes a decision. It is kept for a while after it is due, in case the
// person quits just as it takes effect.
func (s *decisions) hold(items []desk.Item, d desk.Decision) batch {
	s.count++
	b := batch{s.count, items, d, time.Now().Add(holdTime)}
	s.held = slices.DeleteFunc(s.held, func(old batch) bool { return time.Since(old.until) > holdTime })
	s.held = append(s.held, b)
	return b
}

// undoable returns the decisions that can still be undone, newest first.
func (s *decisions) undoable() []batch {
	open := filter(s.held, func(b batch) bool { return time.Now().Before(b.until) })
	slices.Reverse(open)
	return open
}

// reportWhenDue asks what came of a decision once it can no longer be undone, and says so if there is more to it.
func (s *decisions) reportWhenDue(b batch) {
	ctx, d := s.ui.ctx, s.ui.desk
	s.ui.after(holdTime, func() {
		if !slices.ContainsFunc(s.held, b.is) {
			return
		}
		s.ui.background(ctx, func() reply {
			limited, done := context.WithTimeout(ctx, requestTimeout)
			defer done()
			// After an error the decision still takes effect, and the screen says that the site does not answer.
			outcomes, _ := d.Confirm(limited, b.ids())
			return news(func() { s.showResults(b, outcomes) })
		})
	})
}

func (s *decisions) showResults(b batch, outcomes []desk.Outcome) {
	s.results = slices.DeleteFunc(s.results, func(f flash) bool { return !f.fresh() })
	var live []desk.Item
	alike := map[string][]desk.Item{} // by message, each of which is said once
	for i, o := range outcomes {
		if o.Refusal == "" && o.Message != "" {
			alike[o.Message] = append(alike[o.Message], nth(b.items, i))
		}
	}
	for i, o := range outcomes {
		it := nth(b.items, i)
		s.showSpread(it, o)
		if o.Refusal == "" && o.Message == "" && o.Status == desk.Live && !it.TakeDown && routeName(it, b.decision.Route) == it.Accepts {
			live = append(live, it)
		}
		if o.Refusal != "" || nth(alike[o.Message], 0).ID != it.ID {
			continue
		}
		mark := put(caution|bold, "! ")
		if !o.Fault {
			mark = put(accent|bold, "» ")
		}
		text := describeDecision(b.decision.Route, alike[o.Message]) + ": " + o.Message
		s.results = slices.Insert(s.results, 0, flash{cat(mark, put(normal, text)), time.Now()})
	}
	if len(live) > 0 {
		s.showLive(live)
	}
}

// showLive says that approved pages are live, together with those of which it still says so.
func (s *decisions) showLive(items []desk.Item) {
	if time.Since(s.liveAt) >= flashTime {
		s.live = nil
	}
	s.results = slices.DeleteFunc(s.results, func(f flash) bool { return f.text.String() == liveResult(s.live).String() })
	s.live, s.liveAt = append(s.live, items...), time.Now()
	s.results = append(s.results, flash{liveResult(s.live), s.liveAt})
}

func liveResult(items []desk.Item) line {
	return cat(put(good|bold, "✓ "), put(normal, "Approved "+nameItems(items)+": "), put(good|bold, "live"), gap(2), keyDecided.shownAs("to withdraw"))
}

// forget drops what is said of the latest decisions, once an approval among them may no longer hold.
func (s *decisions) forget(id desk.ItemID) {
	s.results, s.live = nil, nil
	for i, b := range s.held {
		s.held[i].items = filter(b.items, func(it desk.Item) bool { return it.ID != id })
	}
	s.held = slices.DeleteFunc(s.held, func(b batch) bool { return len(b.items) == 0 })
}

func (s *decisions) unconfirmed() (ids []desk.ItemID) {
	for _, b := range s.held {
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
		if spread := o.Spread.Describe(); spread != "" {
			waiting = append(waiting, termsafe.Line(o.Page+": "+spread))
		}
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

func (s *decisions) dropLast() { s.held = s.held[:len(s.held)-1] }

// splitOutcomes returns the items that the desk acted on, and its refusals of the others.
func splitOutcomes(items []desk.Item, outcomes []desk.Outcome) (done []desk.Item, refused []desk.Outcome) {
	for i, o := range outcomes {
		it := nth(items, i)
		if it.Page == "" && it.Title == "" { // it was folded into another's row
			it.Title, it.Page = o.Title, o.Page
		}
		if o.Refusal == "" {
			done = append(done, it)
		} else {
			o.Item, o.Title, o.Page = it.ID, it.Title, it.Page
			refused = append(refused, o)
		}
	}
	return done, refused
}

// reportRefusals names the pages that were refused, if any, each with its reason.
func (s *decisions) reportRefusals(title string, refused []desk.Outcome) {
	if len(refused) == 0 {
		return
	}
	ui := s.ui
	var p pager
	ui.dialog = &dialog{
		title: put(caution, title),
		body: func(w, h int) []line {
			return p.page(w, h, len(refused), func(i int) []line {
				o := refused[i]
				return hang(put(bad|bold, "✗ "), cat(put(bold, mention(o.Title, o.Page)), say(muted, " "+o.Page+"\n"), say(normal, o.Message)), w)
			})
		},
		keys: func() []binding {
			return []binding{
				keyAccept.to(ui.closeDialog).as("close"), keyCancel.to(ui.closeDialog).quiet(), keyUndo.to(ui.closing(func() { ui.send(undoLast{}) })).onlyIf(len(s.undoable()) > 0),
				keyDown.to(func() { p.scroll(2) }), keyUp.to(func() { p.scroll(-2) }), keyQuit.sends(quitProgram{}).irreversible().quiet(),
			}
		},
	}
}

// undoOffer names each decision that can be undone, in at most h lines. The first is the one that the key undoes.
func (m *model) undoOffer(w, h int) []line {
	open := m.decisions.undoable()
	return firstThatFit(len(open), h, func(i int) []line {
		b := open[i]
		seconds := int((time.Until(b.until) + time.Second - 1) / time.Second)
		offer := put(muted, "("+itoa(seconds)+"s)")
		if i == 0 {
			offer = cat(keyUndo.shown(), gap(1), offer).onClick(m.undo)
		}
		what := cat(put(good|bold, "✓ "), put(normal, describeDecision(b.decision.Route, b.items)))
		what = cat(what, put(normal, ", back to the translator").shownIf(b.decision.ToTranslator))
		return []line{cat(what.cut(w-offer.width()-2), gap(2), offer)}
	})
}

func (m *model) undo() {
	open := m.decisions.undoable()
	if len(open) == 0 {
		m.warn("Nothing to undo: a decision can be taken back for five seconds. Later, " + keyDecided.label + " lists it, and an approval can be withdrawn.")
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
	attempt(m.session, "Undoing", "Could not undo: ",
		func(ctx context.Context, d Desk) ([]desk.Outcome, error) { return d.Undo(ctx, all.ids()) },
		func(outcomes []desk.Outcome) {
			m.decisions.held = slices.DeleteFunc(m.decisions.held, func(b batch) bool { return slices.ContainsFunc(batches, b.is) })
			back, refused := splitOutcomes(all.items, outcomes)
			if len(back) > 0 {
				undone(back)
				m.review.noteUndone(back)
				m.review.returnTo(back[0], batches[len(batches)-1].decision.Comment)
			}
			m.decisions.reportRefusals("Too late to undo "+plural.Count(len(refused), "page"), refused)
		})
}
