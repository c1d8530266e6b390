package engine

import (
	"cmp"
	"time"
)

// A NodeType says what a token does at a node.
type NodeType string

// The types of node.
const (
	StartNode    NodeType = "start"
	EndNode      NodeType = "end"
	ProcessNode  NodeType = "process"     // runs a [Step]
	HumanNode    NodeType = "participant" // opens work items
	OrSplitNode  NodeType = "or-split"    // takes one transition, by their rules
	OrJoinNode   NodeType = "or-join"     // passes each token on
	AndSplitNode NodeType = "and-split"   // takes every transition at once
	AndJoinNode  NodeType = "and-join"    // waits for every branch of its split
	GotoNode     NodeType = "goto"        // an OR split that counts its jumps: all but its default
	ChildNode    NodeType = "child"       // runs another model
	WaitNode     NodeType = "wait"        // waits for a time or a signal
)

// A Node is one step of a model. Which fields count depends on its type.
type Node struct {
	ID    string   `json:"id"`
	Type  NodeType `json:"type"`
	Title string   `json:"title,omitempty"`
	Stage string   `json:"stage,omitempty"`

	Run     string   `json:"run,omitempty"`     // a step's name or label
	Args    Metadata `json:"args,omitempty"`    // for the step, chooser or child
	Command []string `json:"command,omitempty"` // for a step that runs a program
	Script  string   `json:"script,omitempty"`  // for a step or chooser that runs one
	// Retries, RetryDelay and Interval, if set, replace the engine's and the step's own.
	Retries    *int          `json:"retries,omitempty"`
	RetryDelay time.Duration `json:"retryDelay,omitempty"`
	Interval   time.Duration `json:"interval,omitempty"`
	// Repeat runs the step again at its interval, until its transition's rule holds.
	Repeat bool `json:"repeat,omitempty"`

	Assign  Assignment `json:"assign,omitzero"`
	Form    []Field    `json:"form,omitempty"`
	Timeout Timeout    `json:"timeout,omitzero"`
	// Routes are what a person may choose at a node with one transition, which
	// they all take. Otherwise the transitions name the routes.
	Routes   []string            `json:"routes,omitempty"`
	Sets     map[string]Metadata `json:"sets,omitempty"`     // what each route sets
	ActorKey string              `json:"actorKey,omitempty"` // the metadata that records who decided
	// Meanings has the meaning of each route. [Model.FixMeanings] adds those that are left out.
	Meanings map[string]Meaning `json:"meanings,omitempty"`
	// Rejects and NotRejects tell FixMeanings which routes do and do not turn the work down.
	Rejects    []string `json:"rejects,omitempty"`
	NotRejects []string `json:"-"`

	// Join is where an AND split's branches meet: an AND join, or the end. A
	// branch that can no longer get there ends the others.
	Join string `json:"join,omitempty"`
	// Limit is how often a goto may jump; then it takes its default. For a step
	// that repeats, it is how often it may run; then it fails. 0 is no limit.
	Limit int   `json:"limit,omitempty"`
	Child Child `json:"child,omitzero"`
	Wait  Wait  `json:"wait,omitzero"`

	Line int `json:"-"`
}

// Name is the node's title, or else its id.
func (n *Node) Name() string { return cmp.Or(n.Title, n.ID) }

// An Assignment says who gets a node's work: those whom the chooser names or
// the metadata lists, and if that is nobody, the people and groups in To.
type Assignment struct {
	To      []string `json:"to,omitempty"`
	From    string   `json:"from,omitempty"` // a metadata key
	Chooser string   `json:"chooser,omitempty"`
	// Else stands in if those names come to no known person.
	Else []string `json:"else,omitempty"`

	Need  Need `json:"need,omitempty"`
	Count int  `json:"count,omitempty"` // for NeedSome
}

// A Need says how many of a node's assignees must agree. With none they share
// one item. Otherwise each has their own, and a rejection withdraws the rest.
type Need string

// The needs. All but NeedEach ask every member of a group.
const (
	NeedAll    Need = "all"
	NeedSome   Need = "some"
	NeedInTurn Need = "in-turn" // all, one after another
	NeedEach   Need = "each"    // one person for each name
)

// A TimeoutAction is what happens to an overdue node.
type TimeoutAction string

// The actions. None counts as a person's decision.
const (
	Escalate TimeoutAction = "escalate" // gives the item to more people
	Remind   TimeoutAction = "remind"   // tells its people, again each time that long has passed
	Advance  TimeoutAction = "advance"  // moves on
	GiveUp   TimeoutAction = "fail"     // fails the instance
)

// A Timeout makes a node's item, or its wait for something outside, due.
type Timeout struct {
	After  time.Duration `json:"after"`
	Then   TimeoutAction `json:"then"`
	To     []string      `json:"to,omitempty"`     // for Escalate; else [Options.Escalate]
	Route  string        `json:"route,omitempty"`  // for Advance, where there are several
	Remind time.Duration `json:"remind,omitempty"` // reminds at this interval, whatever Then is
}

// A Child is the workflow that a child node runs.
type Child struct {
	Model string `json:"model"`
	// Each, if set, is a metadata key. One child runs for each entry that it
	// lists, and has the entry under the key As.
	Each string `json:"each,omitempty"`
	As   string `json:"as,omitempty"`
}

// A Wait is what a wait node waits for. A process node may have a Signal too,
// which it waits for once its step is done.
type Wait struct {
	For time.Duration `json:"for,omitempty"`
	// Until is a time, or the metadata key of one. If that is not set, there is no wait.
	Until  string `json:"until,omitempty"`
	Signal string `json:"signal,omitempty"` // the name that [Engine.Signal] is given
}
