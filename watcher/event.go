package watcher

import "strings"

// EventMask is a set of kinds of change. Its bits are JCR's, so the number in
// an AEM launcher means the same here.
type EventMask uint8

// The kinds of change. Any change to a page's bytes is Changed; one that adds
// or removes a property is PropertyAdded or PropertyRemoved as well.
const (
	Added EventMask = 1 << iota
	Removed
	PropertyAdded
	PropertyRemoved
	Changed
	Moved
)

// eventNames are the kinds as launcher files name them, in the order of their bits.
var eventNames = []string{"added", "removed", "property-added", "property-removed", "changed", "moved"}

// String lists the kinds: "added or changed".
func (m EventMask) String() string {
	var names []string
	for bit, name := range eventNames {
		if m&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	if names == nil {
		return "nothing"
	}
	return joinWithOr(names)
}

func joinWithOr(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return strings.Join(words, "")
}

// Event is a change to one page.
type Event struct {
	Mask EventMask
	Path string // slash-separated, with a leading slash
	// Properties are what conditions test, under lower-case keys: role, region,
	// language, live, and the page's own.
	Properties map[string]string
}
