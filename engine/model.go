package engine

import (
	"cmp"
	"fmt"
	"slices"
)

// A Model is a graph of nodes. An instance keeps the version it started with.
type Model struct {
	Name        string       `json:"name"`
	Title       string       `json:"title,omitempty"`
	Description string       `json:"description,omitempty"`
	Nodes       []Node       `json:"nodes"`
	Transitions []Transition `json:"transitions"`

	Inputs   []Field  `json:"inputs,omitempty"`   // the metadata that Start asks for
	Defaults Metadata `json:"defaults,omitempty"` // for what Start does not set
	Stages   []string `json:"stages,omitempty"`
	// A Transient model's instance is stored only while it must wait or retry.
	// It may not hold a human step.
	Transient bool `json:"transient,omitempty"`
	// A Tool needs no subject, and is run by hand. The engine only carries the mark.
	Tool bool `json:"tool,omitempty"`

	File string `json:"-"` // where it was read, for messages
	// Missing names what the model's reader could not find. It counts as unbound.
	Missing []string `json:"-"`
	// Remedy, if set, words what to do about unbound names.
	Remedy func(unbound []string) string `json:"-"`
}

// A Transition leads from one node to another.
type Transition struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Route is the name that a person picks: at a human node, or at an OR
	// split that follows one.
	Route string `json:"route,omitempty"`

	// From an OR split or a goto, the first transition whose rule is true or
	// empty is taken, and the default is tried last. On a route, the rule says
	// whether it is offered, and the default always is.
	Rule    string `json:"rule,omitempty"`
	Default bool   `json:"default,omitempty"`

	Line int `json:"-"`
}

// Routes with a meaning of their own.
const (
	// RouteDone is the one route of an item that offers no choice.
	RouteDone = "done"
	// RouteReject is what a child node takes when a child is rejected or aborted.
	RouteReject = "reject"
)

// Node returns the node with the given id, or nil.
func (m *Model) Node(id string) *Node {
	for i := range m.Nodes {
		if m.Nodes[i].ID == id {
			return &m.Nodes[i]
		}
	}
	return nil
}

// From returns the transitions that leave a node, in the model's order.
func (m *Model) From(id string) (out []Transition) {
	for i := range m.Transitions {
		if m.Transitions[i].From == id {
			out = append(out, m.Transitions[i])
		}
	}
	return out
}

func (m *Model) start() *Node {
	return &m.Nodes[slices.IndexFunc(m.Nodes, func(n Node) bool { return n.Type == StartNode })]
}

func (m *Model) ends() (ids []string) {
	for _, n := range m.Nodes {
		if n.Type == EndNode {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

// Errorf returns an error on a line of the model's file.
func (m *Model) Errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", cmp.Or(m.File, m.Name), max(line, 1), fmt.Errorf(format, args...))
}
