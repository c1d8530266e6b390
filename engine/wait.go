package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/yamlfile"
)

func (mv *move) wait(t *token, n *Node) {
	if n.Wait.Signal != "" {
		t.Phase = listening
		mv.startClock(t)
		return
	}
	switch until, err := n.Wait.end(mv.Metadata, mv.now); {
	case err != nil:
		mv.fail(t, err.Error())
	case until.After(mv.now):
		mv.startClock(t)
		mv.rest(t, sleeping, until)
	default:
		mv.finish(t)
	}
}

func (w Wait) end(values Metadata, now time.Time) (time.Time, error) {
	switch {
	case w.literal():
		return parseTime(w.Until)
	case values[w.Until] != "":
		return parseTime(values[w.Until])
	}
	return now.Add(w.For), nil
}

// literal reports whether Until is a time rather than a key.
func (w Wait) literal() bool { return w.Until != "" && w.Until[0] >= '0' && w.Until[0] <= '9' }

var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

// parseTime reads a time with no zone as UTC, and a long number as milliseconds since 1970.
func parseTime(text string) (time.Time, error) {
	text = strings.TrimSpace(text)
	if millis, err := strconv.ParseInt(text, 10, 64); err == nil && len(text) >= 12 && len(text) <= 14 {
		return time.UnixMilli(millis).UTC(), nil
	}
	spelled := strings.ReplaceAll(strings.Replace(strings.ToUpper(text), " ", "T", 1), " ", "")
	for _, layout := range timeLayouts {
		if at, err := time.Parse(layout, spelled); err == nil {
			return at.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time; write one such as 2027-03-05T09:00+01:00", text)
}

// rest has a token polled, or woken, at a time.
func (mv *move) rest(t *token, as phase, until time.Time) {
	t.Phase, t.Wake = as, until
	lane := timerLane
	if as == polling {
		lane = pollLane
	}
	if !mv.Paused {
		mv.do(schedule{visit: t.Visit, lane: lane, at: until})
	}
}

type woken struct{ visit int }

func (in woken) apply(mv *move) error {
	t := mv.visit(in.visit)
	if t.Task, mv.Unattended = 0, 0; mv.m.Node(t.Node).Repeat {
		mv.work(t)
	} else {
		mv.finish(t)
	}
	return nil
}

// Signal ends the steps that wait for the named signal, in an instance and its
// children, and sets the given metadata there. The name may be empty if only
// one is awaited. A step that is still at work ends as soon as it is done.
func (e *Engine) Signal(tx *store.Tx, id InstanceID, name, actor string, set Metadata) error {
	r, err := e.resume(tx, id)
	if err != nil {
		return err
	}
	if r.State.Ended() {
		return ErrEnded
	}
	var awaited []string
	for _, s := range family(tx, id) {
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
		if mv.tellChildren(t, in); !strings.EqualFold(t.awaits(mv.m), in.name) {
			return
		}
		mv.set(in.set)
		mv.do(emit{Event{Kind: InstanceSignalled, Node: mv.m.Node(t.Node), Actor: in.actor, Cause: in.name}})
		if t.Signalled, mv.Unattended = true, 0; t.Phase == listening || t.Phase == polling {
			mv.finish(t)
		}
	})
	return nil
}
