package check

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// mostPairs bounds the work on figures that are not exactly the same.
const mostPairs = 100_000

type sides struct{ source, target []figure }

// unmatched returns the figures that others do not match exactly, one for one.
func unmatched(figures, others []figure) (rest []figure) {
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
		count[k]--
		if count[k] < 0 {
			rest = append(rest, f)
		}
	}
	return rest
}

// removePairs removes pairs of figures, one from each side, that are equal.
func (s *sides) removePairs(equal func(source, target figure) bool) {
	// Required figures go first, or the optional "one" could take the partner of a 1.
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
	if a.unit != b.unit && (a.unit.isPriceUnit() || b.unit.isPriceUnit()) {
		return false
	}
	if a.amount == b.amount {
		return true
	}
	// A version such as 3.125 is copied as it is, but a price must read right.
	copied := a.digits == b.digits && !a.unit.isPriceUnit() && a.parts != nil && a.end-a.start == b.end-b.start
	return copied || (!a.exact || !b.exact) && (slices.Contains(a.also, b.amount) || slices.Contains(b.also, a.amount))
}

// sameButForScale pairs "2 million" with a 2 before a word that is not known.
func sameButForScale(a, b figure) bool {
	runs := func(f figure) string { return strings.ReplaceAll(f.digits, ",", ".") }
	scaled := func(f figure) bool { return len(f.amount) >= len(f.digits)+3 }
	return a.digits != "" && runs(a) == runs(b) && scaled(a) != scaled(b)
}

// removeByParts removes each figure of wholes whose parts are all among others.
func removeByParts(wholes, others []figure) (wholesLeft, othersLeft []figure) {
	wholes = slices.DeleteFunc(wholes, func(f figure) bool {
		if f.parts == nil {
			return false
		}
		rest := sides{slices.Clone(f.parts), slices.Clone(others)}
		rest.removePairs(same)
		if slices.ContainsFunc(rest.source, func(part figure) bool { return !part.optional }) {
			return false
		}
		others = rest.target
		return true
	})
	return wholes, others
}

// removeUnitless pairs a price or percentage with a bare number of its amount.
// That is usual in a range, "10 to 20%", and worth a warning anywhere else.
func (s *sides) removeUnitless(all sides) (found []desk.Check) {
	s.removePairs(func(a, b figure) bool {
		with, without, beside := a, b, all.target
		if b.unit != bare {
			with, without, beside = b, a, all.source
		}
		if a.amount != b.amount || !with.unit.isPriceUnit() || without.unit != bare || without.optional {
			return false
		}
		if !slices.ContainsFunc(beside, func(f figure) bool { return f.unit == with.unit }) {
			found = append(found, warn(Number, "%s is written as %s", a.text, b.text)...)
		}
		return true
	})
	return found
}

// swapped warns where the only two prices, of one currency, have changed
// places, as "was $50, now $30" may. A language's word order can do that too,
// which shows where the same one of them is bold on both sides.
func (s sides) swapped(bold sides) []desk.Check {
	prices := func(figures []figure) []figure {
		return slices.DeleteFunc(slices.Clone(figures), func(f figure) bool { return !f.unit.isPriceUnit() || f.unit == percent })
	}
	a, b := prices(s.source), prices(s.target)
	if len(a) != 2 || len(b) != 2 || a[0].unit != a[1].unit || a[0].amount == b[0].amount {
		return nil
	}
	if x, y := prices(bold.source), prices(bold.target); len(x) == 1 && len(y) == 1 && x[0].amount == y[0].amount {
		return nil
	}
	return warn(Number, "%s and %s have changed places", b[0].text, b[1].text)
}
