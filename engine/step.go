package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// A Step is what a process node runs. It has either Record or Work.
type Step struct {
	Name   string
	Labels []string // other names that models may use

	// Record makes a recording step, which does no I/O and runs in the
	// transaction that reaches it. Its error fails the instance, unless the
	// node has Retries.
	Record func(*store.Tx, Call) (Result, error)
	// Work makes a working step, which runs outside any transaction, at least
	// once. Its error is retried unless it is [queue.Permanent].
	Work Work

	// Poll makes the step external: while its result says Wait, Poll is called
	// at this interval, or sooner by [Engine.Poll].
	Poll     Work
	Interval time.Duration
}

// Work does a step's I/O and hands back what to record, which is dropped if
// the instance has moved on meanwhile. A nil Record is an empty result.
type Work func(context.Context, Call) (Record, error)

// A Record finishes a working step inside a transaction.
type Record func(*store.Tx) (Result, error)

// A Result is what became of a step. The zero value moves on.
type Result struct {
	Set  Metadata
	Wait bool // for an external step: not done yet
	// HandTo gives the work to people as an item. Once it is done, the step
	// runs again with [Call.DoneBy] set.
	HandTo []string
	Abort  string // if set, the cause with which the instance is aborted
}

// A Call is what a step, chooser or rule is asked about. It must not be changed.
type Call struct {
	Instance Instance
	Node     *Node
	DoneBy   string
	// Set is the exception: what a rule or chooser puts here is added to the metadata.
	Set Metadata
}

// A Chooser names the people and groups who get a work item. It runs inside the transaction.
type Chooser struct {
	Name   string
	Labels []string
	Choose func(*store.Tx, Call) ([]string, error)
}

// RegisterStep makes a step available to models, by its name and labels.
func (e *Engine) RegisterStep(s Step) { register(e, e.steps, s, appendCopy(s.Labels, s.Name)) }

// RegisterChooser makes a chooser available to models, by its name and labels.
func (e *Engine) RegisterChooser(c Chooser) { register(e, e.choosers, c, appendCopy(c.Labels, c.Name)) }

func register[T Step | Chooser](e *Engine, registered map[string]T, value T, names []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, name := range names {
		registered[name] = value
	}
}

// Bound returns an error if anything in the model is unbound.
func (e *Engine) Bound(m *Model) error {
	names, line, cause := e.unbound(m)
	switch {
	case len(names) == 0:
		return nil
	case m.Remedy != nil:
		return m.Errorf(line, "nothing is bound to %s; %s", strings.Join(names, ", "), m.Remedy(names))
	case cause == nil:
		return m.Errorf(line, "nothing is bound to %s", strings.Join(names, ", "))
	}
	return m.Errorf(line, "%w", cause)
}

// Unbound returns the model's steps and choosers that are not registered, and
// what its reader could not find, each once.
func (e *Engine) Unbound(m *Model) []string {
	names, _, _ := e.unbound(m)
	return names
}

// unbound gives the line and the cause of the first.
func (e *Engine) unbound(m *Model) (names []string, line int, cause error) {
	for _, n := range m.Nodes {
		var err error
		if n.Type == ProcessNode {
			_, err = lookup(e, e.steps, "step", n.Run)
		} else if n.Assign.Chooser != "" {
			_, err = lookup(e, e.choosers, "chooser", n.Assign.Chooser)
		}
		if err != nil {
			names = append(names, cmp.Or(n.Run, n.Assign.Chooser))
			if cause == nil {
				line, cause = n.Line, err
			}
		}
	}
	return union(names, m.Missing), line, cause
}

func lookup[T any](e *Engine, registered map[string]T, kind, name string) (T, error) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	found, ok := registered[name]
	if !ok {
		return found, fmt.Errorf("unknown %s %q; %s", kind, name, yamlfile.Suggest(name, slices.Sorted(maps.Keys(registered))))
	}
	return found, nil
}
