package engine

import (
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

// An InstanceID names an instance. Ids ascend.
type InstanceID uint64

// A State follows from an instance's tokens.
type State string

// The states of an instance. The first three are live.
const (
	Running   State = "RUNNING"
	Suspended State = "SUSPENDED" // waiting for a person
	Failed    State = "FAILED"    // retries spent; it can be retried or aborted
	Completed State = "COMPLETED"
	Aborted   State = "ABORTED"
)

// Ended reports whether nothing more can happen to an instance.
func (s State) Ended() bool { return s == Completed || s == Aborted }

// Metadata is an instance's variables. Setting one to "" removes it.
type Metadata map[string]string

// with leaves m as it is, since earlier events and calls share it.
func (m Metadata) with(set Metadata) Metadata {
	if len(set) == 0 {
		return m
	}
	next := make(Metadata, len(m)+len(set))
	maps.Copy(next, m)
	maps.Copy(next, set)
	maps.DeleteFunc(next, func(_, value string) bool { return value == "" })
	return next
}

// An Instance is one run of a model.
type Instance struct {
	ID            InstanceID `json:"id"`
	Model         string     `json:"model"`
	Key           string     `json:"key,omitempty"`
	Initiator     string     `json:"initiator,omitempty"`
	StartMetadata Metadata   `json:"startMetadata,omitempty"`
	Metadata      Metadata   `json:"metadata,omitempty"`

	State   State     `json:"state"`
	Step    string    `json:"step,omitempty"`  // the title of the step that it is at
	Items   []ItemID  `json:"items,omitempty"` // its open work items
	Cause   string    `json:"cause,omitempty"` // why it failed or was aborted
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
}

// state is an instance as it is stored.
type state struct {
	Instance
	Version string  `json:"version"` // of the model
	Tokens  []token `json:"tokens,omitempty"`
	// Visits counts arrivals at nodes, and Unattended those since a person last acted.
	Visits     int    `json:"visits"`
	Unattended int    `json:"unattended,omitempty"`
	FirstHuman string `json:"firstHuman,omitempty"` // where Reopen goes back to
}

// A token is one visit to one node.
type token struct {
	Visit int          `json:"visit"`
	Node  string       `json:"node"`
	Phase phase        `json:"phase"`
	Task  queue.TaskID `json:"task,omitempty"` // its work, poll or timeout
	Item  ItemID       `json:"item,omitempty"`

	Due    time.Time `json:"due,omitzero"`
	Also   []string  `json:"also,omitempty"`   // get the item, beside those assigned
	DoneBy string    `json:"doneBy,omitempty"` // who did the work that the step handed out
	Cause  string    `json:"cause,omitempty"`
}

type phase string

const (
	asking  phase = "asking" // the runner answers within the transaction, so this is never stored
	working phase = "working"
	polling phase = "polling"
	human   phase = "human"
	failed  phase = "failed"
)

func (s *state) token(match func(token) bool) *token {
	if i := slices.IndexFunc(s.Tokens, match); i >= 0 {
		return &s.Tokens[i]
	}
	return nil
}

func (s *state) visit(n int) *token { return s.token(func(t token) bool { return t.Visit == n }) }

const (
	instances store.Table[state] = "engine.instances"
	// live has the key and model of each live instance that has a key, and its id.
	live store.Bucket = "engine.live"
)

func liveKey(key, model string) store.Key { return store.Name(key).Name(model) }

// Instance returns an instance, and whether there is one with that id.
func (e *Engine) Instance(tx *store.Tx, id InstanceID) (Instance, bool) {
	s, ok := instances.Get(tx, store.ID(id))
	return s.Instance, ok
}

// Live returns the live instances with a key, one for each model at most.
func (e *Engine) Live(tx *store.Tx, key string) (found []Instance) {
	for _, id := range live.Scan(tx, store.Name(key)) {
		if s, ok := instances.Get(tx, id); ok {
			found = append(found, s.Instance)
		}
	}
	return found
}

// Instances yields every instance, newest first. The loop must not change any.
func (e *Engine) Instances(tx *store.Tx) iter.Seq[Instance] {
	return func(yield func(Instance) bool) {
		for s := range instances.Backward(tx, nil) {
			if !yield(s.Instance) {
				return
			}
		}
	}
}
