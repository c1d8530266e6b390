package desk

import "fmt"

// A DeadLink is a pointer in a live page that leads nowhere.
type DeadLink struct {
	Page    string   `json:"page"`
	Line    int      `json:"line"`
	Address string   `json:"address"`
	Kind    DeadKind `json:"kind"`
	Reason  string   `json:"reason"`
	Fatal   bool     `json:"fatal"` // the site's build surely fails on it
}

// A DeadKind says what a dead link should have led to.
type DeadKind string

// The kinds.
const (
	DeadPage    DeadKind = "link"
	DeadAnchor  DeadKind = "anchor"
	DeadPicture DeadKind = "picture"
)

func (l DeadLink) String() string {
	return fmt.Sprintf("%s:%d: the %s %s leads nowhere: %s", l.Page[1:], l.Line, l.Kind, l.Address, l.Reason)
}
