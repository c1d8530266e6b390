package approval

import (
	"slices"

	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// A Decider is a person who ends a work item, and how the item came to them.
type Decider struct {
	Person    string
	StandsFor []string // the people whose deputy they are
	// Asked has the people and groups who got the item when it opened.
	Asked []string
	// HandedOn is set if the item has been delegated or escalated since.
	HandedOn bool
	// AtRegionStep is set if the item is that of the step which asks the region's approvers.
	AtRegionStep bool
}

// SpeaksForRegion reports whether a decision on a page is its own region's: it is by
// one of the region's approvers, a deputy or delegate of theirs, the escalation group or an admin.
func SpeaksForRegion(s *site.Settings, region, pageLanguage string, d Decider) bool {
	own := s.Approvers(region, "")
	speakers := s.Members(slices.Concat(own, s.Fallback()))
	speaks := func(person string) bool { return slices.Contains(speakers, person) }
	switch {
	case speaks(d.Person) || s.IsAdmin(d.Person) || slices.ContainsFunc(d.StandsFor, speaks):
		return true
	case d.AtRegionStep: // whoever else has the item got it from those whom it asks
		return !SentElsewhere(s, region, pageLanguage) && all(own, func(name string) bool { return slices.Contains(d.Asked, name) })
	}
	asked := s.Members(d.Asked)
	return d.HandedOn && len(asked) > 0 && all(asked, speaks)
}

// SentElsewhere reports whether a page's language gives its review to others than its region's approvers.
func SentElsewhere(s *site.Settings, region, pageLanguage string) bool {
	return !slices.Equal(s.Approvers(region, pageLanguage), s.Approvers(region, ""))
}

func all[T any](each []T, passes func(T) bool) bool {
	return !slices.ContainsFunc(each, func(one T) bool { return !passes(one) })
}

// A SetReview is what decides whether a set's review is also a regional member's required one.
type SetReview struct {
	// Uniform is set if its model asks the same people whatever the page says, and runs no program on it.
	Uniform bool
	// Elsewhere is set if the member's language sends its review to people outside its region.
	Elsewhere bool
	Verdicts  []ledger.Verdict // that the set's instance left on the member's revision
}

// StandsIn reports whether the set's run of a model was all that the member's own run of it would be.
func (r SetReview) StandsIn() bool {
	return r.Uniform && !r.Elsewhere && len(r.Verdicts) > 0 && all(r.Verdicts, func(v ledger.Verdict) bool { return !v.ByStranger })
}
