package engine

import (
	"slices"
	"time"
)

// A Model is a graph of nodes. An instance keeps the version it started with.
type Model struct {
	Name        string       `json:"name"`
	Title       string       `json:"title,omitempty"`
	Nodes       []Node       `json:"nodes"`
	Transitions []Transition `json:"transitions"`

	File string `json:"-"` // where it was read, for messages
}

// A NodeType says what a token does at a node.
type NodeType string

// The types of node.
const (
	StartNode   NodeType = "start"
	EndNode     NodeType = "end"
	ProcessNode NodeType = "process"     // runs a [Step]
	HumanNode   NodeType = "participant" // opens a work item
	OrSplitNode NodeType = "or-split"    // takes one transition, by their rules
)

// A Node is one step of a model. Which fields count depends on its type.
type Node struct {
	ID    string   `json:"id"`
	Type  NodeType `json:"type"`
	Title string   `json:"title,omitempty"`

	Run  string   `json:"run,omitempty"`  // a step's name or label
	Args Metadata `json:"args,omitempty"` // for the step or chooser

	Assign  Assignment `json:"assign,omitzero"`
	Timeout Timeout    `json:"timeout,omitzero"`
	// Routes are what a person may choose at a node with one transition, which
	// they all take. Otherwise the transitions name the routes.
	Routes []string `json:"routes,omitempty"`

	Line int `json:"-"`
}

// An Assignment says who gets a work item: the people and groups in To, or
// those whom the chooser names.
type Assignment struct {
	To      []string `json:"to,omitempty"`
	Chooser string   `json:"chooser,omitempty"`
}

// A TimeoutAction is what happens to an overdue item.
type TimeoutAction string

// Escalate gives the item to more people. It decides nothing.
const Escalate TimeoutAction = "escalate"

// A Timeout makes an item due.
type Timeout struct {
	After time.Duration `json:"after"`
	Then  TimeoutAction `json:"then"`
	To    []string      `json:"to,omitempty"` // for Escalate; else [Options.Escalate]
}

// A Transition leads from one node to another.
type Transition struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Route string `json:"route,omitempty"` // from a human node: the name that a person picks

	// From an OR split, the first transition whose rule is true or empty is
	// taken, and the default is tried last.
	Rule    string `json:"rule,omitempty"`
	Default bool   `json:"default,omitempty"`

	Line int `json:"-"`
}

// RouteDone is the one route of an item that offers no choice.
const RouteDone = "done"

// Node returns the node with the given id, or nil.
func (m *Model) Node(id string) *Node {
	if i := slices.IndexFunc(m.Nodes, func(n Node) bool { return n.ID == id }); i >= 0 {
		return &m.Nodes[i]
	}
	return nil
}

func (m *Model) start() *Node {
	return &m.Nodes[slices.IndexFunc(m.Nodes, func(n Node) bool { return n.Type == StartNode })]
}

func (m *Model) from(id string) (out []Transition) {
	for _, t := range m.Transitions {
		if t.From == id {
			out = append(out, t)
		}
	}
	return out
}

// routes returns a human node's choices, and the node that each leads to.
func (m *Model) routes(n *Node) (names, targets []string) {
	for _, t := range m.from(n.ID) {
		offered := []string{t.Route}
		if t.Route == "" {
			if offered = n.Routes; len(offered) == 0 {
				offered = []string{RouteDone}
			}
		}
		for _, name := range offered {
			names, targets = append(names, name), append(targets, t.To)
		}
	}
	return names, targets
}

func (n *Node) name() string {
	if n.Title != "" {
		return n.Title
	}
	return n.ID
}
