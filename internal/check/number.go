package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/desk"
)

// Numbers compares the numbers, prices and percentages of the two sides, in
// any order. A wrong price or percentage blocks; any other number warns.
func (c *Checker) Numbers(source, target Text) []desk.Check {
	from, to := withoutAddresses(source.Prose+"\n"+source.Code), withoutAddresses(target.Prose+"\n"+target.Code)
	if !strings.ContainsFunc(from, unicode.IsDigit) && !strings.ContainsFunc(to, unicode.IsDigit) {
		return nil
	}
	all := sides{c.source.figures(from), c.target.figures(to)}
	left := sides{beyond(all.source, all.target), beyond(all.target, all.source)}
	if len(left.source)*len(left.target) > mostPairs {
		// Too much differs for the finer pairing to be quick, or to matter.
		return []desk.Check{{Check: Number, Level: level(left.source, left.target), Message: explain(left.source, left.target)}}
	}
	left.cancel(func(a, b figure) bool { return a.unit == b.unit && a.amount == b.amount })
	left.cancel(same)
	left.source, left.target = cancelParts(left.source, left.target)
	left.target, left.source = cancelParts(left.target, left.source)
	if !c.source.knowsScale() || !c.target.knowsScale() {
		left.cancel(sameButForScale)
	}
	found := left.cancelUnitless(all)

	markRepeats(left.source, all.target)
	markRepeats(left.target, all.source)
	missing, added := reported(left.source, left.target), reported(left.target, left.source)
	if len(missing) == 0 && inDigits(all.target) > inDigits(all.source) {
		// The translation puts words into digits, so "two" should be among them.
		missing = slices.DeleteFunc(left.source, func(f figure) bool { return !f.counts })
	}
	if len(missing) == 0 {
		// Many languages write "a" or "per" with a digit.
		added = slices.DeleteFunc(added, func(f figure) bool { return f.amount == "1" && f.unit == bare })
	}
	if len(missing)+len(added) == 0 {
		return found
	}
	return append(found, desk.Check{Check: Number, Level: level(missing, added), Message: explain(missing, added)})
}

// knowsScale reports whether the words for "million" and the like are known.
func (l locale) knowsScale() bool {
	return lexiconOf(l.base) != nil || l.base == "ja" || l.base == "zh"
}

func inDigits(figures []figure) (n int) {
	for _, f := range figures {
		if f.digits != "" && f.unit == bare {
			n++
		}
	}
	return n
}

const mostPairs = 100_000

type sides struct{ source, target []figure }

// beyond returns the figures that others do not match one for one, to the letter.
func beyond(figures, others []figure) (rest []figure) {
	type key struct {
		amount   amount
		unit     unit
		optional bool
	}
	count := map[key]int{}
	for _, f := range others {
		count[key{f.amount, f.unit, f.optional}]++
	}
	for _, f := range figures {
		k := key{f.amount, f.unit, f.optional}
		if count[k]--; count[k] < 0 {
			rest = append(rest, f)
		}
	}
	return rest
}

// cancel removes pairs of figures, one from each side, that are equal.
func (s *sides) cancel(equal func(source, target figure) bool) {
	// What must be answered for goes first, or "one" could use up a 1.
	for _, optional := range []bool{false, true} {
		s.source = slices.DeleteFunc(s.source, func(a figure) bool {
			if a.optional != optional {
				return false
			}
			i := slices.IndexFunc(s.target, func(b figure) bool { return !b.optional && equal(a, b) })
			if i < 0 {
				i = slices.IndexFunc(s.target, func(b figure) bool { return b.optional && equal(a, b) })
			}
			if i >= 0 {
				s.target = slices.Delete(s.target, i, i+1)
			}
			return i >= 0
		})
	}
}

func same(a, b figure) bool {
	if a.unit != b.unit && (a.unit.costly() || b.unit.costly()) {
		return false
	}
	if a.amount == b.amount {
		return true
	}
	// A version such as 3.125 is copied as it is, but a price must read right.
	copied := a.digits == b.digits && !a.unit.costly() && a.parts != nil && a.end-a.start == b.end-b.start
	return copied || (!a.exact || !b.exact) && (slices.Contains(a.also, b.amount) || slices.Contains(b.also, a.amount))
}

// sameButForScale pairs "2 million" with a 2 before a word that is not known.
func sameButForScale(a, b figure) bool {
	runs := func(f figure) string { return strings.ReplaceAll(f.digits, ",", ".") }
	scaled := func(f figure) bool { return len(f.amount) >= len(f.digits)+3 }
	return a.digits != "" && runs(a) == runs(b) && scaled(a) != scaled(b)
}

// cancelParts removes each figure of wholes whose parts are all among others.
func cancelParts(wholes, others []figure) (wholesLeft, othersLeft []figure) {
	wholes = slices.DeleteFunc(wholes, func(f figure) bool {
		if f.parts == nil {
			return false
		}
		rest := sides{slices.Clone(f.parts), slices.Clone(others)}
		rest.cancel(same)
		if slices.ContainsFunc(rest.source, func(part figure) bool { return !part.optional }) {
			return false
		}
		others = rest.target
		return true
	})
	return wholes, others
}

// cancelUnitless pairs a price or percentage with a bare number of its amount.
// That is usual in a range, "10 to 20%", and worth a warning anywhere else.
func (s *sides) cancelUnitless(all sides) (found []desk.Check) {
	s.cancel(func(a, b figure) bool {
		with, without, beside := a, b, all.target
		if b.unit != bare {
			with, without, beside = b, a, all.source
		}
		if a.amount != b.amount || !with.unit.costly() || without.unit != bare || without.optional {
			return false
		}
		if !slices.ContainsFunc(beside, func(f figure) bool { return f.unit == with.unit }) {
			found = append(found, warn(Number, "%s is written as %s", a.text, b.text)...)
		}
		return true
	})
	return found
}

// markRepeats makes optional the figures that the other side has, though less
// often: a translation need not repeat itself where its source does.
func markRepeats(left, other []figure) {
	for i, f := range left {
		if !f.optional && slices.ContainsFunc(other, func(o figure) bool { return same(f, o) }) {
			left[i].optional, left[i].repeated = true, true
		}
	}
}

// reported returns the figures left on one side that a person should hear of.
// An optional one is among them where one of its kind stands in its place.
func reported(left, other []figure) (figures []figure) {
	for _, f := range left {
		replaced := func(o figure) bool {
			return o.unit == f.unit && (f.unit != bare || f.repeated && (o.repeated || !o.optional))
		}
		if !f.optional || slices.ContainsFunc(other, replaced) {
			figures = append(figures, f)
		}
	}
	return figures
}

func level(missing, added []figure) desk.Level {
	// "100% cotton" and "100% sure" are often put in other words.
	if len(added) == 0 && len(missing) == 1 && missing[0].unit == percent && missing[0].amount == "100" {
		return desk.Warn
	}
	if slices.ContainsFunc(slices.Concat(missing, added), func(f figure) bool { return f.unit.costly() }) {
		return desk.Block
	}
	return desk.Warn
}

func explain(missing, added []figure) string {
	if len(missing) == 1 && len(added) == 1 {
		if a, b := missing[0], added[0]; a.parts == nil && a.digits == b.digits && a.unit == b.unit && strings.ContainsAny(a.digits, ".,") {
			return b.text + " is a different amount in this language, where points and commas change places"
		}
	}
	texts := func(figures []figure) (texts []string) {
		for _, f := range figures {
			texts = append(texts, f.text)
		}
		return slices.Compact(texts)
	}
	return difference(texts(missing), texts(added))
}
