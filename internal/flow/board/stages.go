package board

import (
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/status"
)

// A Scope is the pages that somebody may know of.
type Scope struct {
	All              bool
	Regions, Authors []string
}

func (s Scope) has(region, author string) bool {
	return s.All || slices.Contains(s.Regions, region) || slices.Contains(s.Authors, author)
}

// Activity catches up with the site, as far as one call may, and reports on the pages in scope.
func (c *Census) Activity(from Source, scope Scope, limit int) (a desk.Activity, err error) {
	err = c.look(from, byHistory, func(v status.View, uncounted int) {
		a = desk.Activity{Counting: uncounted > 0, Events: c.feed(v.Settings, scope, limit)}
		if c.complete {
			a.Stages = c.stages(scope)
		}
	})
	return a, err
}

func (c *Census) stages(scope Scope) *desk.Stages {
	var s desk.Stages
	for _, f := range c.families {
		inScope := scope.has("", f.author)
		for i := range f.cells {
			if one := &f.cells[i]; scope.has(one.Region, one.author) {
				addToStage(&s, one)
				inScope = true
			}
		}
		if inScope && f.hasMaster {
			s.Masters++
		}
	}
	return &s
}

func addToStage(s *desk.Stages, p *cell) {
	if p.exists {
		s.Copies++
	}
	switch p.Status {
	case desk.Translating:
		s.Translating++
	case desk.InReview:
		s.InReview++
	case desk.Rejected:
		s.Rejected++
	case desk.Failed:
		s.Failed++
	case desk.Scheduled:
		s.Scheduled++
	case desk.Live:
		s.Live++
	}
}
