package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
)

// startTimeout gives a token its deadline, unless it has one, and its next reminder.
func (mv *move) startTimeout(t *token) {
	timeout := mv.m.Node(t.Node).Timeout
	if timeout.After > 0 && t.Due.IsZero() {
		t.Due = mv.now.Add(timeout.After)
	}
	if timeout.Remind > 0 {
		t.RemindAt = mv.now.Add(timeout.Remind)
	}
	mv.setAlarm(t)
}

func (mv *move) setAlarm(t *token) {
	if at := t.nextAlarm(); !at.IsZero() && !mv.Paused {
		mv.addEffect(schedule{visit: t.Visit, lane: timerLane, at: at, alarm: true}.perform)
	}
}

func (t *token) nextAlarm() time.Time {
	if t.Overdue || t.Due.IsZero() || !t.RemindAt.IsZero() && t.RemindAt.Before(t.Due) {
		return t.RemindAt
	}
	return t.Due
}

// expires reports whether a token's alarm, ringing now, is its timeout rather than a reminder.
func (t *token) expires(now time.Time) bool {
	return !t.Overdue && !t.Due.IsZero() && (t.nextAlarm().Equal(t.Due) || !now.Before(t.Due))
}

// ends reports whether a timeout takes the work away from those who have it.
func (t Timeout) ends() bool { return t.Then == Advance || t.Then == GiveUp }

// handleAlarm reminds, escalates or ends a node whose alarm is due.
func (mv *move) handleAlarm(t *token) {
	n := mv.m.Node(t.Node)
	expired, every := t.expires(mv.now), n.Timeout.Remind
	t.Alarm, t.Overdue = 0, t.Overdue || expired
	if expired && n.Timeout.ends() {
		mv.expire(t, n)
		return
	}
	for _, id := range t.items() {
		if expired && n.Timeout.Then != Remind {
			mv.escalate(id, n)
		} else {
			mv.emitForItem(id, Event{Kind: ItemReminded, Node: n})
		}
	}
	if n.Timeout.Then == Remind {
		every = cmp.Or(every, n.Timeout.After)
	}
	if every > 0 { // from now, so that a long stop brings one reminder
		t.RemindAt = mv.now.Add(max(every, time.Second))
	}
	mv.setAlarm(t)
}

// expire ends a node with no decision.
func (mv *move) expire(t *token, n *Node) {
	cause := "timed out after " + n.Timeout.After.String()
	for _, id := range t.items() {
		mv.emitForItem(id, Event{Kind: ItemTimedOut, Node: n, Cause: cause})
	}
	if len(t.items()) == 0 {
		mv.emit(news{Kind: ItemTimedOut, Node: n, Cause: cause})
	}
	mv.Unattended = 0
	switch {
	case n.Timeout.Then == GiveUp:
		mv.fail(t, cause)
	case n.Type == HumanNode || n.Type == ChildNode:
		route, _ := mv.m.timeoutRoute(n)
		if n.ActorKey != "" {
			mv.set(Metadata{n.ActorKey: ""})
		}
		mv.takeRoute(t, n, route, n.Name()+" "+cause)
	default:
		mv.leave(t, mv.m.From(n.ID)[0].To, cause)
	}
}

func (m *Model) timeoutRoute(n *Node) (Route, bool) {
	routes := m.exits(n)
	if n.Timeout.Route == "" && len(routes) == 1 {
		return routes[0], true
	}
	return findRoute(routes, n.Timeout.Route)
}

func (mv *move) escalate(id ItemID, node *Node) {
	mv.addEffect(func(r *run) (input, error) {
		added := node.Timeout.To
		if len(added) == 0 && r.e.opts.Escalate != nil {
			added = slices.Clone(r.e.opts.Escalate())
		}
		item, _ := items.Get(r.tx, store.ID(id))
		item.reassign(union(item.Assignees, added))
		item.Escalated = true
		items.Put(r.tx, store.ID(id), item)
		return nil, r.report(Event{Kind: ItemEscalated, Node: node, Item: item.Item, Added: added})
	})
}
