package desk

import (
	"context"
	"time"
)

// Workflows are the models, their instances, and moving work between people.
type Workflows interface {
	// Models lists the site's models by name.
	Models(context.Context) ([]Model, error)
	// Instances lists workflow instances, newest first.
	Instances(context.Context, InstanceQuery) ([]Instance, error)
	// Trace shows one instance in full.
	Trace(ctx context.Context, instance string) (Trace, error)
	// Start starts a model by hand: on a page, an asset, a folder or several of them.
	Start(context.Context, StartRequest) (Instance, error)
	// Control administers one instance.
	Control(context.Context, ControlRequest) (Instance, error)
	// HandOver passes an item on, or back to the step before.
	HandOver(context.Context, Handover) (Outcome, error)
	// SetAbsence names a deputy for a person or, with no deputy, ends their absence.
	// It returns every absence in force.
	SetAbsence(context.Context, Absence) ([]Absence, error)
}

// A Model is a workflow as a graph.
type Model struct {
	Name        string       `json:"name"`
	Title       string       `json:"title"`
	Description string       `json:"description"`
	Nodes       []Node       `json:"nodes"`
	Transitions []Transition `json:"transitions"`
	Unbound     []string     `json:"unbound"` // the steps and choosers that nothing is bound to
	Inputs      []FormField  `json:"inputs"`  // what starting it asks for
	Tool        bool         `json:"tool"`    // it needs no page, and admins run it by hand
}

// A Node is one step of a model.
type Node struct {
	ID string `json:"id"`
	// Type is start, end, process, participant, or-split, or-join, and-split,
	// and-join, goto, child or wait.
	Type    string `json:"type"`
	Title   string `json:"title"`
	Stage   string `json:"stage,omitempty"`
	Detail  string `json:"detail,omitempty"` // what it runs, whom it asks or what it waits for
	Unbound bool   `json:"unbound,omitempty"`
	// Meanings says of each route of a human step whether it approves, rejects, passes or depends.
	Meanings map[string]string `json:"meanings,omitempty"`
}

// A Transition leads from one node to another.
type Transition struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label,omitempty"` // its route, or a short form of its rule
}

// A FieldKind says which values a field takes.
type FieldKind string

// The kinds of field.
const (
	TextField   FieldKind = "text"
	ChoiceField FieldKind = "choice"
	PeopleField FieldKind = "people" // people and groups, with commas between
)

// A FormField is a value that a form asks for.
type FormField struct {
	Name     string    `json:"name"`
	Label    string    `json:"label"`
	Kind     FieldKind `json:"kind"`
	Options  []string  `json:"options,omitempty"` // the choices, or the people and groups to choose from
	Required bool      `json:"required"`
	Value    string    `json:"value,omitempty"` // what the metadata holds now
}

// InstanceQuery selects workflow instances.
type InstanceQuery struct {
	State string // empty for all
	Limit int    // the newest so many; 0 is no limit
}

// An Instance is one run of a model on a page.
type Instance struct {
	ID       string            `json:"id"`
	Model    string            `json:"model"`
	Page     string            `json:"page"`
	State    string            `json:"state"` // RUNNING, SUSPENDED, COMPLETED, ABORTED or FAILED
	Step     string            `json:"step"`
	Metadata map[string]string `json:"metadata"`
	Started  time.Time         `json:"started"`
	Cause    string            `json:"cause"` // why it failed or was aborted

	Initiator string `json:"initiator"`
	Stage     string `json:"stage"`
	Paused    bool   `json:"paused"`
	Parent    string `json:"parent"` // the instance that runs this one as a step

	Members []string `json:"members,omitempty"` // the paths of a set's pages and assets
	// Waits says whom a set waits for, or why the throttle holds a tool back. Only [Workflows.Start] and [Workflows.Trace] set it.
	Waits string `json:"waits,omitempty"`
}

// A Trace is an instance with its own version of the model, and all that happened to it.
type Trace struct {
	Instance Instance `json:"instance"`
	Model    Model    `json:"model"`
	At       []string `json:"at"` // the ids of the nodes that it is at
	Items    []Item   `json:"items"`
	History  []Entry  `json:"history"`
}

// StartRequest starts an instance.
type StartRequest struct {
	Model    string
	Page     string   // or an asset or a folder; empty for a tool
	With     []string // more of those, which make one set with it
	Metadata map[string]string
	// Detach returns at once if the throttle holds a tool back. It is for a caller that keeps the queue running.
	Detach bool
}

// A Control is something done to an instance.
type Control string

// The controls.
const (
	Pause  Control = "pause"
	Resume Control = "resume"
	Retry  Control = "retry"
	Abort  Control = "abort"
	Signal Control = "signal" // ends a step that waits for something outside
)

// ControlRequest administers an instance.
type ControlRequest struct {
	Instance string
	Control  Control
	Comment  string

	Signal   string // the name that the step waits for; empty if only one waits
	Metadata map[string]string
}

// A Handover moves an item to somebody else.
type Handover struct {
	Item    Ref
	To      string // a person or group; empty to send the work back a step
	Comment string
}

// An Absence gives a person's items, old and new, to a deputy as well.
type Absence struct {
	Person string     `json:"person"` // empty for the desk's own
	Deputy string     `json:"deputy"`
	Until  *time.Time `json:"until"` // nil until it is ended
}
