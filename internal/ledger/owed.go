package ledger

import (
	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/watcher"
)

// Owed is the workflows that a page is still to start: it cannot be read just now,
// it is on its way out, or no launcher has taken it yet. Only package launch writes it.
type Owed struct {
	Events   watcher.EventMask `json:"events,omitempty"`
	Restarts []Restart         `json:"restarts,omitempty"`
}

// A Restart is how an instance began that was ended before its time.
type Restart struct {
	Model     string          `json:"model"`
	Initiator string          `json:"initiator"`
	Metadata  engine.Metadata `json:"metadata,omitempty"`
	TakeDown  bool            `json:"takeDown,omitempty"`
	Paused    bool            `json:"paused,omitempty"`
	Note      string          `json:"note,omitempty"`  // for its first item
	After     RevisionID      `json:"after,omitempty"` // if set, it waits until the page has a later revision
}

const owedWorkflows store.Table[Owed] = "ledger.owed"

// GetOwed returns what a page is owed.
func GetOwed(tx *store.Tx, id PageID) Owed {
	owed, _ := owedWorkflows.Get(tx, store.ID(id))
	return owed
}

// PutOwed sets what a page is owed.
func PutOwed(tx *store.Tx, id PageID, owed Owed) {
	if owed.Events == 0 && len(owed.Restarts) == 0 {
		owedWorkflows.Delete(tx, store.ID(id))
	} else {
		owedWorkflows.Put(tx, store.ID(id), owed)
	}
}
