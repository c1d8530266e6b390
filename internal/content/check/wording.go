package check

import (
	"slices"
	"unicode"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// weekdays warns of a day of the week that has become another, or is gone.
func (c comparison) weekdays() []desk.Check {
	lost, gained := c.source.unanswered(c.target, words.Weekday), c.target.unanswered(c.source, words.Weekday)
	if gained == nil { // in a name, such as Sunday Times, a day may be spelt by its sound
		lost = slices.DeleteFunc(lost, func(m words.Match) bool {
			return !c.isThorough() || c.source.base != "de" && c.source.at(m.End) == ' ' && m.End+1 < c.source.proseEnd && unicode.IsUpper(c.source.written[m.End+1])
		})
	}
	if len(lost) == 0 {
		return nil
	}
	names := func(s *reading, days []words.Match) []string {
		return lists.Map(days, func(m words.Match) string { return s.quote(m.Start, m.End) })
	}
	return warn(Weekday, "%s", Difference(names(c.source, lost), names(c.target, gained)))
}

// longestPlainSentence is the most letters that a sentence may have for its
// negation to be compared. A longer one is too often recast.
const longestPlainSentence = 90

// negations warns of a short sentence that says no on one side only.
func (c comparison) negations() (found []desk.Check) {
	const mostSentences = 100
	if !c.isThorough() || len(c.source.ends) > mostSentences {
		return nil
	}
	// Sentences are taken to match where both sides have as many. If they do
	// not after all, the negation that one lacks is in its neighbour.
	isAligned := len(c.source.ends) == len(c.target.ends)
	surplus := lists.Count(c.source.proseCues(words.Negation), c.source.isNegation) - lists.Count(c.target.proseCues(words.Negation), c.target.isNegation)
	for n := 0; n < len(c.source.ends) && surplus != 0; n++ {
		start, end := c.source.sentence(n)
		from, to := stretch{c.source, start, end}, stretch{c.target, 0, c.target.proseEnd}
		if isAligned {
			to.start, to.end = c.target.sentence(n)
		}
		// In a long paragraph that offers nothing, only a sentence that says little else is compared.
		const paragraph, terse = 300, 50
		if !from.isShort() || c.source.proseEnd > paragraph && end-start > terse && !c.source.isOffer() {
			continue
		}
		if no, ok := from.unansweredNegation(to); ok && surplus > 0 {
			found = append(found, warn(Negation, "the master says %s, and this has no negation", from.quoted(from.inContext(no)))...)
		} else if no, ok := to.unansweredNegation(from); ok && surplus < 0 && isAligned && to.isShort() {
			found = append(found, warn(Negation, "this says %s, and the master has no negation", to.quoted(to.inContext(no)))...)
		}
	}
	return found
}

// A stretch is a sentence of a text, or all of them.
type stretch struct {
	*reading
	start, end int
}

func (s stretch) isShort() bool { return s.size(s.quote(s.start, s.end)) <= longestPlainSentence }

// isNegation reports whether a phrase surely negates. The "no" of "no more than" does not.
func (s *reading) isNegation(m words.Match) bool {
	return m.Kind == words.Negation && m.Sure && m.Key == "" && !slices.ContainsFunc(s.cuesIn(m.Start-longestCue, m.End), func(b words.Match) bool {
		return b.Kind == words.Bound && b.Sure && b.End >= m.End
	})
}

// unansweredNegation returns a negation for which the other side has nothing that could stand.
func (s stretch) unansweredNegation(other stretch) (words.Match, bool) {
	own := s.cuesIn(s.start, s.end)
	i := slices.IndexFunc(own, s.isNegation)
	if i < 0 || s.isQuestion() || other.isQuestion() || other.hasZero() {
		return words.Match{}, false
	}
	if name := s.inContext(own[i]); other.has(s.text[name.Start:name.End]) {
		return words.Match{}, false
	}
	// "No charge" may be "free", and "no more than" may be "only", unless this side says that as well.
	_, negatesBound := s.cueAt(s.skip(own[i].End, " "), words.Bound) // "must not exceed" is "up to"
	mayNegate := func(m words.Match) bool {
		isNew := func() bool {
			return !slices.ContainsFunc(own, func(o words.Match) bool { return o.Kind == m.Kind && o.Key == m.Key })
		}
		switch m.Kind {
		case words.Free:
			return m.Sure && isNew()
		case words.Bound:
			return m.Sure && (negatesBound || !m.PriceOnly && isNew())
		case words.Condition:
			return m.Key == "only" && isNew() && !other.isLookalike(m)
		}
		return m.Kind == words.Negation && !other.isLookalike(m)
	}
	return own[i], !slices.ContainsFunc(other.cuesIn(other.start, other.end), mayNegate)
}

// isLookalike reports whether a word only starts like a negation, as "discount" does.
func (s *reading) isLookalike(m words.Match) bool {
	return slices.ContainsFunc(s.cuesIn(m.Start, m.Start+1), func(o words.Match) bool { return o.Kind == words.Negation && o.Key == "none" })
}

// hasZero reports whether the text has a figure such as 0% or "0 items", which says "no" too.
func (s *reading) hasZero() bool {
	return slices.ContainsFunc(s.figures, func(f figure) bool { return f.amount == "0" && !f.optional && !f.exact })
}

// isQuestion reports whether the stretch asks, and so may say "why not" for "how about".
func (s stretch) isQuestion() bool {
	return slices.ContainsFunc(s.text[s.start:s.end], func(r rune) bool { return r == '?' || r == '؟' })
}

// inContext returns a phrase with the rest of its word, and the word after.
func (s stretch) inContext(m words.Match) words.Match {
	for words.InWord(s.at(m.Start-1)) && m.Start > s.start {
		m.Start--
	}
	if next := s.skip(m.End, " "); words.InWord(s.at(next)) {
		m.End = next + words.Length(s.text[next:])
	}
	return m
}

// conditions warns of a condition, such as "members only", of which the translation shows no sign.
func (c comparison) conditions() []desk.Check {
	if !c.isThorough() {
		return nil
	}
	isOffer := c.source.isOffer()
	shortfall := func() float64 {
		return c.target.size(c.target.quote(0, c.target.proseEnd)) / max(1, c.source.size(c.source.quote(0, c.source.proseEnd)))
	}
	lost := slices.DeleteFunc(c.source.unanswered(c.target, words.Condition), func(m words.Match) bool {
		switch m.Key {
		case "if": // it has too many translations to look for, so only a text that is short of words shows its loss
			return !isOffer || shortfall() > 0.68
		case "selected":
			return !isOffer
		case "only": // it is often left to be understood, except in short terms
			return c.source.proseEnd > 3*longestPlainSentence/2 || !isOffer && shortfall() > 0.85
		}
		return false
	})
	if len(lost) == 0 {
		return nil
	}
	// The longest says the most, and the others are often part of it.
	most := slices.MaxFunc(lost, func(a, b words.Match) int { return (a.End - a.Start) - (b.End - b.Start) })
	if most.Key == "if" {
		_, end := c.source.sentenceAt(most.Start)
		most.End = c.source.skipBack(end, ".!。")
	}
	return warn(Condition, "the condition %s may be missing", c.source.quoted(most))
}
