// Package engine runs durable workflows in one bbolt file: models, their
// instances, and the work items that wait for people. It must not know what
// the work is about, and can be used on its own as a library.
//
// Every method takes the caller's transaction, so a workflow moves on in the
// same commit as the caller's own records. A waiting instance holds no
// goroutine and no memory. Steps and timers are tasks in a [queue.Queue], and
// run while somebody runs or drains it.
package engine

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

var (
	// ErrLive is returned by Start when the model has a live instance with that key.
	ErrLive = errors.New("an instance of this model is already live")
	// ErrNoInstance is returned for an id that names no instance.
	ErrNoInstance = errors.New("no such instance")
	// ErrEnded is returned for a change to an instance that has ended.
	ErrEnded = errors.New("the instance has ended")
	// ErrNoItem is returned for a work item that is not open, or never was.
	ErrNoItem = errors.New("no such open work item")
	// ErrHeld is returned for a decision on an item that holds one already.
	ErrHeld = errors.New("the item has been decided")
	// ErrPaused is returned for a decision on an item of a paused instance.
	ErrPaused = errors.New("the workflow is paused; an admin can resume it")
)

// Schema is the format of the engine's buckets, for [store.Open].
func Schema() store.Schema { return store.Schema{Name: "engine"} }

// Options are an engine's ties to its program. Each may be left out.
type Options struct {
	// Rule evaluates a transition's rule. It runs inside the transaction, so
	// it must bound its own time.
	Rule func(tx *store.Tx, call Call, rule string) (bool, error)
	// Escalate names who gets an overdue item when the model names nobody.
	Escalate func() []string
	// Known says whether a name in a field of people is a person or a group.
	Known func(name string) bool
	// Members expands groups into people, for a step that asks each of them.
	Members func(names []string) []string
	// Admins names who gets a failure's item. Without it there is no such item.
	Admins func() []string
	// Model finds a child's model, at the moment when the child starts.
	Model func(name string) (*Model, bool)
	// Roles are for [Model.FixMeanings], where a model comes with meanings left out.
	Roles Roles
	// Zone gives the zone of a wait's time that names none. Without it, that is UTC.
	Zone func(*store.Tx, Instance) *time.Location
}

// Limits bound the working steps.
type Limits struct {
	Workers     int // steps at work at once
	Retry       queue.Retry
	StepTimeout time.Duration // 0 for none
}

// An Engine runs the instances in one store. It is safe for concurrent use.
type Engine struct {
	db    *store.DB
	queue *queue.Queue
	opts  Options

	listeners []func(*store.Tx, Event) error

	mu       sync.RWMutex
	limits   Limits
	steps    map[string]Step
	choosers map[string]Chooser
	models   map[string]*Model // by version
	versions map[*Model]string
}

// New returns an engine with four workers and five retries from two seconds.
// Register its steps and choosers before the queue runs.
func New(db *store.DB, q *queue.Queue, opts Options) *Engine {
	e := &Engine{
		db: db, queue: q, opts: opts,
		steps:    map[string]Step{},
		choosers: map[string]Chooser{},
		models:   map[string]*Model{},
		versions: map[*Model]string{},
	}
	e.SetLimits(Limits{Workers: 4, Retry: queue.Retry{Times: 5, Delay: 2 * time.Second}})
	return e
}

// Listen has all that happens passed to hear, inside the transaction, which its error fails. hear must not
// change the event's own instance, or one with the same root. Call Listen before anything starts.
func (e *Engine) Listen(hear func(*store.Tx, Event) error) { e.listeners = append(e.listeners, hear) }

// Start describes a new instance.
type Start struct {
	Model *Model // which must not be changed afterwards
	// Key, if set, is unique among the model's live instances, and is the
	// topic of the instance's tasks.
	Key       string
	Initiator string
	Metadata  Metadata
	Note      string // for its first item
}

// Start creates an instance and moves it on as far as the transaction can. It
// refuses a model that is unbound, or has a child that is absent or unbound,
// and metadata that does not suit the model's inputs.
func (e *Engine) Start(tx *store.Tx, s Start) (Instance, error) {
	if s.Key != "" && live.Get(tx, liveKey(s.Key, s.Model.Name)) != nil {
		return Instance{}, fmt.Errorf("start %s: %w", s.Model.Name, ErrLive)
	}
	r, err := e.create(tx, s)
	if err != nil {
		return Instance{}, err
	}
	if s.Key != "" {
		live.Put(tx, liveKey(s.Key, r.Model), store.ID(r.ID))
	}
	err = r.drive(begun{s.Note})
	return r.Instance, err
}

// create returns a root instance that has not begun, and is not stored.
func (e *Engine) create(tx *store.Tx, s Start) (*run, error) {
	version, err := e.storeModel(tx, s.Model)
	if err != nil {
		return nil, err
	}
	given, err := e.checkFields(s.Model.Inputs, s.Metadata, s.Model.Defaults, true)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", s.Model.Name, err)
	}
	id := InstanceID(instances.NextID(tx))
	return &run{e: e, tx: tx, m: s.Model, state: state{Version: version, Instance: Instance{
		ID: id, Root: id, Model: s.Model.Name, Key: s.Key, Subject: s.Key, Initiator: s.Initiator,
		StartMetadata: given, Metadata: Metadata{}.with(s.Model.Defaults).with(given), Started: tx.Now(),
	}}}, nil
}

// Abort ends an instance and its children, and withdraws their items with any
// decisions that they hold. What their steps have queued still happens.
func (e *Engine) Abort(tx *store.Tx, id InstanceID, actor, cause string) error {
	return e.send(tx, id, aborted{actor, cause})
}

// Retry runs a failed instance's failed steps again, and its children's.
func (e *Engine) Retry(tx *store.Tx, id InstanceID, actor string) error {
	return e.send(tx, id, retried{actor})
}

// Pause stops an instance's root and all its children: they start no step and
// no timeout, and refuse decisions. A step at work and a held decision are
// still recorded. Pausing a paused instance does nothing.
func (e *Engine) Pause(tx *store.Tx, id InstanceID, actor string) error {
	return e.sendRoot(tx, id, paused{actor, true})
}

// Resume undoes Pause. What has fallen due meanwhile happens now.
func (e *Engine) Resume(tx *store.Tx, id InstanceID, actor string) error {
	return e.sendRoot(tx, id, paused{actor, false})
}

// Reopen is for when the subject of the work has changed, and voids every
// approval so far. It withdraws the items of the instance's root, ends its
// children, and takes it back to the first human step that it reached, or to
// the AND split or child node which holds that. If it goes back to a step with
// one shared item, the given people get that too. It sets the given metadata.
// An instance that has not waited for anyone yet is left alone.
func (e *Engine) Reopen(tx *store.Tx, id InstanceID, also []string, set Metadata) error {
	return e.sendRoot(tx, id, reopened{also, set})
}

// Poll has an instance's waiting external steps polled now.
func (e *Engine) Poll(tx *store.Tx, id InstanceID) error {
	return e.send(tx, id, onPolls(func(mv *move, t *token) { mv.wakeAt(t, polling, mv.now) }))
}

// Polls reports whether an instance, or a child of it, waits at an external step with this name.
func (e *Engine) Polls(tx *store.Tx, id InstanceID, step string) bool {
	for _, s := range loadWithChildren(tx, id) {
		m, err := e.model(tx, s.Version)
		if err == nil && s.token(func(t *token) bool { return t.Phase == polling && m.Node(t.Node).Run == step }) != nil {
			return true
		}
	}
	return false
}

// PollAll has every waiting external step polled now.
func (e *Engine) PollAll(tx *store.Tx) { e.queue.Hasten(tx, pollLane) }

// PollOlder is [Engine.PollAll], but leaves the steps that have run or been polled since a moment.
func (e *Engine) PollOlder(tx *store.Tx, moment time.Time) { e.queue.HastenOlder(tx, pollLane, moment) }

// Fail fails an instance's waiting external steps, for a cause found outside them.
func (e *Engine) Fail(tx *store.Tx, id InstanceID, cause error) error {
	return e.send(tx, id, onPolls(func(mv *move, t *token) { mv.fail(t, cause.Error()) }))
}

func (e *Engine) send(tx *store.Tx, id InstanceID, in input) error {
	r, err := e.loadRun(tx, id)
	if err != nil {
		return err
	}
	return r.drive(in)
}

func (e *Engine) sendRoot(tx *store.Tx, id InstanceID, in input) error {
	if s, ok := load(tx, store.ID(id)); ok {
		id = s.Root
	}
	return e.send(tx, id, in)
}
