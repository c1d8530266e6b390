package engine

import (
	"slices"
	"time"

	"github.com/signoff/signoff/engine/queue"
)

// state is an instance as it is stored.
type state struct {
	Instance
	Version string  `json:"version"` // of the model
	Tokens  []token `json:"tokens,omitempty"`
	// Visits counts arrivals at nodes, and Unattended those since the instance
	// last waited for a person, a time or a signal.
	Visits     int `json:"visits"`
	Unattended int `json:"unattended,omitempty"`
	// FirstHuman is where Reopen goes back to: the first human node reached, or
	// the AND split or child node that holds it.
	FirstHuman string         `json:"firstHuman,omitempty"`
	Jumps      map[string]int `json:"jumps,omitempty"` // by goto
	// Rejections are those that no later ending of their node has overturned.
	Rejections []rejection `json:"rejections,omitempty"`
}

type rejection struct {
	Node string `json:"node"`
	Note string `json:"note"`
}

// A token is one visit to one node.
type token struct {
	Visit int    `json:"visit"`
	Node  string `json:"node"`
	Phase phase  `json:"phase"`
	Past  past   `json:"past,omitzero"`
	Cause string `json:"cause,omitempty"` // of its failure

	Task      queue.TaskID `json:"task,omitempty"` // its work, its poll or the end of its sleep
	Wake      time.Time    `json:"wake,omitzero"`
	Tries     int          `json:"tries,omitempty"`     // of a step that repeats
	Signalled bool         `json:"signalled,omitempty"` // before its step was done
	DoneBy    string       `json:"doneBy,omitempty"`    // who did the work that the step handed out

	Alarm    queue.TaskID `json:"alarm,omitempty"` // its next timeout or reminder
	Due      time.Time    `json:"due,omitzero"`
	Overdue  bool         `json:"overdue,omitempty"`
	RemindAt time.Time    `json:"remindAt,omitzero"`

	Votes    []vote   `json:"seats,omitempty"`
	Offered  []string `json:"offered,omitempty"` // the routes of the items still to open
	Also     []string `json:"also,omitempty"`    // get a shared item, beside those assigned
	Children []child  `json:"children,omitempty"`
}

// past is what a token carries from node to node. Tokens share its slices.
type past struct {
	Forks []fork `json:"forks,omitempty"` // outermost first
	// Trail has the human nodes that Back can return to. A split or a child
	// node stands for those inside it.
	Trail []string `json:"trail,omitempty"`
	Note  string   `json:"note,omitempty"` // for the next item
}

// A vote is one decision that a step asks for. It is open while it has an item.
type vote struct {
	Who  string `json:"who,omitempty"` // empty where people share the item
	Item ItemID `json:"item,omitempty"`
	Done bool   `json:"done,omitempty"`
	By   string `json:"by,omitempty"` // who decided, where only some need agree
}

type phase string

const (
	asking    phase = "asking" // the runner answers within the transaction, so this is never stored
	working   phase = "working"
	polling   phase = "polling"
	sleeping  phase = "sleeping"
	listening phase = "listening" // for a signal
	human     phase = "human"
	nesting   phase = "nesting" // its children run
	joined    phase = "joined"  // it waits for the other branches
	failed    phase = "failed"
)

// clone copies what a move changes in place.
func (s state) clone() state {
	s.Tokens = slices.Clone(s.Tokens)
	for i := range s.Tokens {
		t := &s.Tokens[i]
		t.Votes, t.Children = slices.Clone(t.Votes), slices.Clone(t.Children)
	}
	return s
}

func (s *state) token(match func(*token) bool) *token {
	for i := range s.Tokens {
		if match(&s.Tokens[i]) {
			return &s.Tokens[i]
		}
	}
	return nil
}

func (s *state) visit(n int) *token { return s.token(func(t *token) bool { return t.Visit == n }) }

func (s *state) waiter(task queue.TaskID) *token {
	return s.token(func(t *token) bool { return t.Task == task || t.Alarm == task })
}

// voteOf returns the token that waits for an item, or nil, and the index of the item's vote.
func (s *state) voteOf(id ItemID) (t *token, i int) {
	t = s.token(func(t *token) bool {
		i = slices.IndexFunc(t.Votes, func(s vote) bool { return s.Item == id })
		return i >= 0
	})
	return t, i
}

// each calls fn for the tokens that there are now, unless an earlier call has removed them.
func (s *state) each(fn func(*token)) {
	for _, was := range slices.Clone(s.Tokens) {
		if t := s.visit(was.Visit); t != nil {
			fn(t)
		}
	}
}

func (t *token) items() (open []ItemID) {
	for _, s := range t.Votes {
		if s.Item != 0 {
			open = append(open, s.Item)
		}
	}
	return open
}

// impliedState is the state that a token alone would give its instance, if any.
func (t *token) impliedState() (state State, cause string) {
	switch t.Phase {
	case failed:
		return Failed, t.Cause
	case human:
		return Suspended, ""
	case joined:
		return "", ""
	case nesting:
		for _, c := range t.Children {
			if c.State.outranks(state) {
				state, cause = c.State, c.Cause
			}
		}
		return state, cause
	}
	return Running, ""
}

func (s State) outranks(other State) bool {
	live := []State{Suspended, Running, Failed}
	return slices.Index(live, s) > slices.Index(live, other)
}

// appendCopy is append for a slice that others share.
func appendCopy[T any](shared []T, last T) []T { return append(slices.Clip(shared), last) }
