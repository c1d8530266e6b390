package engine

import "github.com/signoff/signoff/engine/store"

// An EventKind says what happened.
type EventKind string

// The kinds of event. More may be added.
const (
	InstanceStarted   EventKind = "started"
	InstanceCompleted EventKind = "completed"
	InstanceAborted   EventKind = "aborted"
	InstanceFailed    EventKind = "failed"
	InstanceRetried   EventKind = "retried"
	StepDone          EventKind = "step"
	StepPostponed     EventKind = "postponed" // an attempt failed, and another will follow
	ItemOpened        EventKind = "assigned"
	ItemEscalated     EventKind = "escalated"
	ItemHeld          EventKind = "held"
	ItemUndone        EventKind = "undone"
	ItemDecided       EventKind = "decided"
	ItemWithdrawn     EventKind = "withdrawn"
)

// An Event is something that happened to an instance.
type Event struct {
	Kind     EventKind
	Instance Instance
	Node     *Node // nil for an event of the whole instance
	Actor    string
	Cause    string // of a failure, an abort or a withdrawal

	Item     Item     // for the Item kinds
	Decision Decision // that was made, held or undone
	Added    []string // whom an escalation brought in
}

func (e *Engine) report(tx *store.Tx, ev Event) error {
	if e.opts.OnEvent == nil {
		return nil
	}
	return e.opts.OnEvent(tx, ev)
}
