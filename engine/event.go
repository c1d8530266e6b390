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
	InstancePaused    EventKind = "paused" // of the root alone, as is the next
	InstanceResumed   EventKind = "resumed"
	InstanceSignalled EventKind = "signalled" // Cause is the signal's name
	StepDone          EventKind = "step"
	StepPostponed     EventKind = "postponed" // an attempt failed, and another will follow
	ItemOpened        EventKind = "assigned"
	ItemEscalated     EventKind = "escalated"
	ItemReminded      EventKind = "reminded"
	ItemTimedOut      EventKind = "timed-out" // ItemWithdrawn follows, if the node had an item
	ItemDelegated     EventKind = "delegated"
	ItemSentBack      EventKind = "sent-back" // ItemWithdrawn follows
	ItemHeld          EventKind = "held"
	ItemUndone        EventKind = "undone"
	ItemDecided       EventKind = "decided" // never for a failure's item, which is withdrawn
	ItemWithdrawn     EventKind = "withdrawn"
)

// An Event is something that happened to an instance.
type Event struct {
	Kind     EventKind
	Instance Instance
	Node     *Node // nil for an event of the whole instance
	Actor    string
	Cause    string // of a failure, an abort or a withdrawal; the comment of a handover

	Item     Item     // for the Item kinds
	Decision Decision // that was made, held or undone
	Settles  bool     // the decision ends its step, and nobody else is waited for
	Added    []string // whom an escalation or a delegation brought in
}

func (e *Engine) report(tx *store.Tx, ev Event) error {
	for _, hear := range e.listeners {
		if err := hear(tx, ev); err != nil {
			return err
		}
	}
	return nil
}
