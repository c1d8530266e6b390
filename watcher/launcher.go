package watcher

import (
	"fmt"
	"strings"
)

// Launcher says which events start a workflow.
type Launcher struct {
	Name        string
	Description string
	Workflow    string // a model's name
	On          EventMask
	Disabled    bool
	Include     []Pattern   // one must match; none means every path
	Exclude     []Pattern   // none may match
	Where       []Condition // all must hold
}

// Match reports whether e starts the workflow. The reason is the first thing
// that stands in the way, or else all that matched.
func (l Launcher) Match(e Event) (ok bool, reason string) {
	if l.Disabled {
		return false, "it is disabled"
	}
	if l.On&e.Mask == 0 {
		return false, fmt.Sprintf("it starts on %s, not on %s", l.On, e.Mask)
	}
	reasons := []string{"it starts on " + (l.On & e.Mask).String()}
	if len(l.Include) > 0 {
		p := firstMatch(l.Include, e.Path)
		if p == nil {
			var all []string
			for _, p := range l.Include {
				all = append(all, p.String())
			}
			return false, "the path does not match " + joinWithOr(all)
		}
		reasons = append(reasons, "the path matches "+p.String())
	}
	if p := firstMatch(l.Exclude, e.Path); p != nil {
		return false, "the path is excluded by " + p.String()
	}
	for _, c := range l.Where {
		ok, why := c.Holds(e)
		if !ok {
			return false, why
		}
		reasons = append(reasons, why)
	}
	return true, strings.Join(reasons, "; ")
}

func firstMatch(patterns []Pattern, path string) Pattern {
	for _, p := range patterns {
		if p.Match(path) {
			return p
		}
	}
	return nil
}
