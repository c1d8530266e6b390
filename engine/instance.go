package engine

import (
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
)

// An InstanceID names an instance. Ids ascend.
type InstanceID uint64

// A State follows from an instance's tokens, and from its children.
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

	Parent  InstanceID `json:"parent,omitempty"`  // 0 for a root
	Root    InstanceID `json:"root,omitempty"`    // its own id for a root
	Subject string     `json:"subject,omitempty"` // the root's Key, and the topic of its tasks

	State    State     `json:"state"`
	Paused   bool      `json:"paused,omitempty"`
	Stage    string    `json:"stage,omitempty"` // the last that it entered
	At       []string  `json:"at,omitempty"`    // the ids of the nodes that hold its tokens
	Step     string    `json:"step,omitempty"`  // the title of the step that it is at
	Items    []ItemID  `json:"items,omitempty"` // its open work items
	Cause    string    `json:"cause,omitempty"` // why it failed or was aborted
	Attended bool      `json:"-"`               // it has come to people
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended,omitzero"`
}

const (
	instances store.Table[state] = "engine.instances"
	// live has the key and model of each live instance that has a key, and its id.
	live store.Bucket = "engine.live"
	// children has the id of each child's root, and its own.
	children store.Bucket = "engine.children"
	// byState has each instance's state and id.
	byState store.Bucket = "engine.states"
)

// withoutDerived is the state as it is stored: smaller, since decoding is most of a command's cost.
func (s state) withoutDerived() state {
	s.At, s.Items = nil, nil
	if s.Parent == 0 {
		s.Root, s.Subject = 0, ""
	}
	return s
}

// withDerived fills in the fields that follow from the others.
func (s state) withDerived() state {
	s.At, s.Items = nil, nil
	if s.Parent == 0 {
		s.Root, s.Subject = s.ID, s.Key
	}
	s.Attended = s.FirstHuman != ""
	for _, t := range s.Tokens {
		s.Items = append(s.Items, t.items()...)
		if !slices.Contains(s.At, t.Node) {
			s.At = append(s.At, t.Node)
		}
	}
	return s
}

func load(tx *store.Tx, id store.Key) (state, bool) {
	s, ok := instances.Get(tx, id)
	return s.withDerived(), ok
}

func liveKey(key, model string) store.Key { return store.Name(key).Name(model) }

// Instance returns an instance, and whether there is one with that id.
func (e *Engine) Instance(tx *store.Tx, id InstanceID) (Instance, bool) {
	s, ok := load(tx, store.ID(id))
	return s.Instance, ok
}

// Live returns the live instances with a key, one for each model at most.
func (e *Engine) Live(tx *store.Tx, key string) (found []Instance) {
	for _, id := range live.Scan(tx, store.Name(key)) {
		if s, ok := load(tx, id); ok {
			found = append(found, s.Instance)
		}
	}
	return found
}

// HasLive reports whether [Engine.Live] would return any instance.
func (e *Engine) HasLive(tx *store.Tx, key string) bool {
	for range live.Scan(tx, store.Name(key)) {
		return true
	}
	return false
}

// Instances yields every instance, children too, newest first. The loop must not change any.
func (e *Engine) Instances(tx *store.Tx) iter.Seq[Instance] {
	return asInstances(instances.Backward(tx, nil))
}

// InState is [Engine.Instances] for those in one state, and reads no others.
func (e *Engine) InState(tx *store.Tx, state State) iter.Seq[Instance] {
	return asInstances(instances.Via(tx, byState.Backward(tx, store.Name(string(state)))))
}

func asInstances(states iter.Seq[state]) iter.Seq[Instance] {
	return func(yield func(Instance) bool) {
		for s := range states {
			if !yield(s.withDerived().Instance) {
				return
			}
		}
	}
}

func stateKey(state State, id InstanceID) store.Key { return store.Name(string(state)).ID(uint64(id)) }
