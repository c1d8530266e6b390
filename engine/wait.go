package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/text/dates"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

func (mv *move) wait(t *token, n *Node) {
	if n.Wait.Signal != "" {
		t.Phase = listening
		mv.startTimeout(t)
		return
	}
	mv.ask(t.Visit, (*run).askTime)
}

// askTime finds when a wait ends, which depends on the program's time zone.
func (r *run) askTime(t *token, call Call) (input, error) {
	w, zone := call.Node.Wait, time.UTC
	text := w.Until
	if !w.literal() {
		text = r.Metadata[w.Until]
	}
	if text == "" {
		return t.sleepUntil(r.tx.Now().Add(w.For)), nil
	}
	if r.e.opts.Zone != nil {
		zone = r.e.opts.Zone(r.tx, call.Instance)
	}
	until, err := parseTime(text, zone)
	return t.sleepUntil(until.UTC()), err
}

// literal reports whether Until is a time rather than a key.
func (w Wait) literal() bool {
	return strings.IndexAny(w.Until, "0123456789") == 0 || strings.Contains(w.Until, " ")
}

// parseTime also reads AEM's milliseconds since 1970.
func parseTime(text string, zone *time.Location) (time.Time, error) {
	if millis, err := strconv.ParseInt(text, 10, 64); err == nil && (len(text) == 12 || len(text) == 13) {
		return time.UnixMilli(millis), nil
	}
	return dates.Parse(text, zone)
}

// sleepUntil returns the input that has a token wait for a time, or move on if that has passed.
func (t *token) sleepUntil(until time.Time) input {
	return onVisit{t.Visit, func(mv *move, t *token) {
		if until.After(mv.now) {
			mv.startTimeout(t)
			mv.wakeAt(t, sleeping, until)
		} else {
			mv.finish(t)
		}
	}}
}

// wakeAt has a token polled, or woken, at a time.
func (mv *move) wakeAt(t *token, as phase, until time.Time) {
	t.Phase, t.Wake = as, until
	lane := timerLane
	if as == polling {
		lane = pollLane
	}
	if !mv.Paused {
		mv.addEffect(schedule{visit: t.Visit, lane: lane, at: until}.perform)
	}
}

func (mv *move) wake(t *token) {
	t.Task, mv.Unattended = 0, 0
	if mv.m.Node(t.Node).Repeat {
		mv.work(t)
	} else {
		mv.finish(t)
	}
}

// Signal ends the steps that wait for the named signal, in an instance and its
// children, and sets the given metadata there. The name may be empty if only
// one is awaited. A step that is still at work ends as soon as it is done.
func (e *Engine) Signal(tx *store.Tx, id InstanceID, name, actor string, set Metadata) error {
	r, err := e.loadRun(tx, id)
	if err != nil {
		return err
	}
	if r.State.Ended() {
		return ErrEnded
	}
	var awaited []string
	for _, s := range loadWithChildren(tx, id) {
		m, err := e.model(tx, s.Version)
		if err != nil {
			return err
		}
		for _, t := range s.Tokens {
			awaited = union(awaited, []string{t.awaits(m)})
		}
	}
	switch i := indexFold(awaited, name); {
	case len(awaited) == 0:
		return fmt.Errorf("instance %d waits for no signal", id)
	case name == "" && len(awaited) > 1:
		slices.Sort(awaited)
		return fmt.Errorf("instance %d waits for several signals; name one of %s", id, strings.Join(awaited, ", "))
	case name != "" && i < 0:
		return fmt.Errorf("instance %d does not wait for %q; %s", id, name, yamlfile.Suggest(name, awaited))
	default:
		return r.drive(signalled{awaited[max(i, 0)], actor, set})
	}
}

func (t *token) awaits(m *Model) string {
	if t.Phase == failed || t.Signalled {
		return ""
	}
	return m.Node(t.Node).Wait.Signal
}

type signalled struct {
	name, actor string
	set         Metadata
}

func (in signalled) apply(mv *move) error {
	mv.each(func(t *token) {
		mv.sendToChildren(t, in)
		if !strings.EqualFold(t.awaits(mv.m), in.name) {
			return
		}
		mv.set(in.set)
		mv.emit(news{Kind: InstanceSignalled, Node: mv.m.Node(t.Node), Actor: in.actor, Cause: in.name})
		t.Signalled, mv.Unattended = true, 0
		if t.Phase == listening || t.Phase == polling {
			mv.finish(t)
		}
	})
	return nil
}
