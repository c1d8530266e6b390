package check

import (
	"slices"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// swapped warns of figures that are all there, but in each other's places.
func (c comparison) swapped() []desk.Check {
	for _, u := range []unit{money, percent, bare} {
		from, to := c.source.swappable(u), c.target.swappable(u)
		const most = 6
		if len(from) < 2 || len(from) > most || len(from) != len(to) {
			continue
		}
		// places has, for each of the source's figures, where the translation has it.
		places := lists.Map(from, func(a figure) int { return slices.IndexFunc(to, func(b figure) bool { return same(a, b) }) })
		if slices.Contains(places, -1) || len(lists.Distinct(places)) < len(places) {
			continue
		}
		i, j, isKnown := swappedRoles(c.source.roles(from), c.target.roles(to), places)
		if !isKnown && c.keepsOrder(from, to) {
			i, j = firstOutOfOrder(places)
		}
		if i != j {
			return warn(Number, "%s and %s have changed places", to[min(i, j)].text, to[max(i, j)].text)
		}
	}
	return nil
}

// swappable returns the figures of a unit. Plain numbers count only in a text
// with no dates or measures, which each language orders in its own way.
func (s *reading) swappable(u unit) []figure {
	if u == bare && slices.ContainsFunc(s.figures, func(f figure) bool {
		return f.unit == month || f.parts != nil || s.at(f.end) == '/' || s.at(f.end) == '-'
	}) {
		return nil
	}
	return lists.Filter(s.figures, func(f figure) bool {
		return f.unit == u && !f.silent && f.end <= s.proseEnd && (u != bare || (f.digits != "" || f.cardinal) && !f.exact && f.measures == nil)
	})
}

// The roles that come in pairs: where one of two prices is the old one, the other is the new.
var otherRole = map[string]string{"old": "new", "new": "old", "spend": "off", "off": "spend"}

// roles returns, for each role such as "old" that just one of the figures has, which one that is.
func (s *reading) roles(figures []figure) map[string]int {
	holders := map[string][]int{}
	for i, f := range figures {
		for _, m := range s.beside(f, words.Role) {
			// Every percentage is "off", whether or not it says so.
			if (f.unit == money || f.unit == percent && otherRole[m.Key] != "spend" && m.Key != "spend") && !slices.Contains(holders[m.Key], i) {
				holders[m.Key] = append(holders[m.Key], i)
			}
		}
	}
	roles := map[string]int{}
	for role, all := range holders {
		if len(all) == 1 {
			roles[role] = all[0]
			if len(figures) == 2 && holders[otherRole[role]] == nil {
				roles[otherRole[role]] = 1 - all[0]
			}
		}
	}
	return roles
}

// swappedRoles returns two of the translation's figures that have each other's
// roles, or one figure twice if the roles agree.
func swappedRoles(from, to map[string]int, places []int) (i, j int, isKnown bool) {
	for _, role := range []string{"old", "new", "spend", "off"} {
		a, inSource := from[role]
		b, inTarget := to[role]
		if !inSource || !inTarget {
			continue
		}
		if places[a] == b {
			return b, b, true
		}
		i, j, isKnown = places[a], b, true
	}
	return i, j, isKnown
}

// keepsOrder reports whether a right translation is likely to have the figures in their source's order.
func (c comparison) keepsOrder(from, to []figure) bool {
	const shortSentence, slogan = 120, 60
	isFree := c.source.words.Has(words.FreeOrder) != c.target.words.Has(words.FreeOrder) || !c.isThorough()
	switch {
	case to[0].inRange && (from[0].inRange || to[0].tenths), from[0].inRange && from[0].tenths, c.isBoldAlike():
		return false
	case from[0].unit == bare:
		return !isFree && c.source.proseEnd <= slogan
	}
	return from[0].unit == money && len(from) == 2 || c.source.proseEnd <= shortSentence
}

// isBoldAlike reports whether the same one price is bold on both sides.
func (c comparison) isBoldAlike() bool {
	bold := func(s *reading) []figure {
		own := s.fold(Text{Prose: s.from.Bold})
		own.scan()
		return lists.Filter(own.figures, func(f figure) bool { return f.isPrice() && !f.silent })
	}
	a, b := bold(c.source), bold(c.target)
	return len(a) == 1 && len(b) == 1 && a[0].amount == b[0].amount
}

func firstOutOfOrder(places []int) (i, j int) {
	for i, place := range places {
		if place != i {
			return i, place
		}
	}
	return 0, 0
}
