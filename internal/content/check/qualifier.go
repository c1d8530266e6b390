package check

import (
	"slices"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// qualifiers warns where a figure has lost its "up to" or "at least", or a price has gained one.
func (c comparison) qualifiers() (found []desk.Check) {
	if !c.isThorough() || len(c.source.figures)*len(c.target.figures) > mostPairs {
		return nil
	}
	for _, a := range c.source.figures {
		if a.silent || a.unit == month || a.measures == nil && (a.exact || a.unit == bare && a.value == 1) { // "one or more" is a plural
			continue
		}
		partners := lists.Filter(c.target.figures, func(b figure) bool { return !b.silent && (same(a, b) || a.convertsTo(b)) })
		// Each language has its own way with a range: "from 20 to 40%", "20–40%".
		if len(partners) != 1 || a.inRange || partners[0].inRange {
			continue
		}
		b := partners[0]
		lost, gained := c.source.unansweredBound(a, c.target, b), c.target.unansweredBound(b, c.source, a)
		switch {
		case lost != "" && gained != "":
			found = append(found, warn(Qualifier, "%s has become %s", lost, gained)...)
		case lost != "":
			found = append(found, warn(Qualifier, "the master says %s; this says only %s", lost, b.phrase)...)
		case gained != "" && a.isPrice():
			found = append(found, warn(Qualifier, "this says %s; the master says only %s", gained, a.phrase)...)
		}
	}
	return slices.Compact(found)
}

// unansweredBound quotes a figure with its bound, if its partner's sentence has none of that direction.
func (s *reading) unansweredBound(f figure, other *reading, partner figure) string {
	bounds := s.beside(f, words.Bound)
	if bounds == nil || s.isOneEnd(f) {
		return ""
	}
	start, end := other.sentenceAt(partner.start)
	for _, bound := range bounds {
		if slices.ContainsFunc(other.cuesIn(start, end), func(m words.Match) bool {
			return m.Kind == words.Bound && isUpperBound(m, partner) == isUpperBound(bound, f)
		}) {
			return ""
		}
	}
	// "Must not cost more than €5" is "up to €5".
	if s.isNegatedNear(f) || other.isNegatedNear(partner) {
		return ""
	}
	return "“" + s.quote(min(f.start, bounds[0].Start), max(f.tail, bounds[0].End)) + "”"
}

// isUpperBound reports whether a bound caps a figure. The least that is paid is the most that is saved.
func isUpperBound(m words.Match, f figure) bool { return (m.Key == "most") != (m.Paid && f.tenths) }

// isOneEnd reports whether a price is where a change starts or stops, as in "from €120 to €79".
func (s *reading) isOneEnd(f figure) bool {
	return slices.ContainsFunc(s.figures, func(o figure) bool {
		first, second := f, o
		if o.start < f.start {
			first, second = o, f
		}
		link, ok := s.cueAt(s.skip(first.tail, " "), words.Range)
		return ok && o.unit == f.unit && o.start != f.start && s.skip(link.End, " ") == second.start
	})
}

// isNegatedNear reports whether a negation, other than one in a phrase such as "no less than", is close to a figure.
func (s *reading) isNegatedNear(f figure) bool {
	const near = 25
	start, end := s.sentenceAt(f.start)
	return slices.ContainsFunc(s.cuesIn(max(start, f.start-near), min(end, f.tail+near/2)), s.isNegation)
}
