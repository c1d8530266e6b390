package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// Numbers compares the numbers, prices and percentages of the two sides, in
// any order. A wrong price or percentage blocks; any other number warns.
func (c *Checker) Numbers(source, target Text) []desk.Check {
	missing, added, found := c.compare(source, target)
	if len(missing)+len(added) == 0 {
		return found
	}
	return append(found, desk.Check{Check: Number, Level: level(missing, added), Message: explain(missing, added)})
}

// Prices returns, as they are written, the prices and percentages that only
// the source has and those that only the translation has.
func (c *Checker) Prices(source, target Text) (missing, added []string) {
	from, to, _ := c.compare(source, target)
	isNoPrice := func(f figure) bool { return !f.unit.isPriceUnit() }
	return texts(slices.DeleteFunc(from, isNoPrice)), texts(slices.DeleteFunc(to, isNoPrice))
}

// compare returns the figures that have no equal on the other side, and
// warnings about those whose equal has lost its unit or changed places.
func (c *Checker) compare(source, target Text) (missing, added []figure, warnings []desk.Check) {
	from, to := source.countable(), target.countable()
	if !strings.ContainsFunc(from, unicode.IsDigit) && !strings.ContainsFunc(to, unicode.IsDigit) {
		return nil, nil, nil
	}
	all := sides{c.source.figures(from), c.target.figures(to)}
	left := sides{unmatched(all.source, all.target), unmatched(all.target, all.source)}
	if len(left.source)*len(left.target) > mostPairs {
		// Too much differs for the finer pairing to be quick, or to matter.
		return reported(left.source, nil), reported(left.target, nil), nil
	}
	if len(left.source)+len(left.target) == 0 {
		return nil, nil, all.swapped(sides{c.source.figures(source.Bold), c.target.figures(target.Bold)})
	}
	left.removePairs(func(a, b figure) bool { return a.unit == b.unit && a.amount == b.amount })
	left.removePairs(same)
	left.source, left.target = removeByParts(left.source, left.target)
	left.target, left.source = removeByParts(left.target, left.source)
	if !c.source.knowsScale() || !c.target.knowsScale() {
		left.removePairs(sameButForScale)
	}
	warnings = left.removeUnitless(all)

	markRepeats(left.source, all.target)
	markRepeats(left.target, all.source)
	missing, added = reported(left.source, left.target), reported(left.target, left.source)
	inDigits := func(f figure) bool { return f.digits != "" && f.unit == bare }
	if len(missing) == 0 && lists.Count(all.target, inDigits) > lists.Count(all.source, inDigits) {
		// The translation puts words into digits, so "two" should be among them.
		missing = slices.DeleteFunc(left.source, func(f figure) bool { return !f.cardinal })
	}
	if len(missing) == 0 {
		// Many languages write "a" or "per" with a digit.
		added = slices.DeleteFunc(added, func(f figure) bool { return f.amount == "1" && f.unit == bare })
	}
	return missing, added, warnings
}

// The signs in {% and %} belong to a template's tag, and make no percentage.
var tagDelimiters = strings.NewReplacer("{%", "{", "%}", "}")

// countable returns the text in which figures are looked for.
func (t Text) countable() string {
	return withoutAddresses(t.Prose + "\n" + tagDelimiters.Replace(t.Code))
}

// knowsScale reports whether the words for "million" and the like are known.
func (l locale) knowsScale() bool {
	return lexicons[l.base] != nil || l.base == "ja" || l.base == "zh"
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
func reported(left, other []figure) []figure {
	return lists.Filter(left, func(f figure) bool {
		return !f.optional || slices.ContainsFunc(other, func(o figure) bool {
			return o.unit == f.unit && (f.unit != bare || f.repeated && (o.repeated || !o.optional))
		})
	})
}

func level(missing, added []figure) desk.Level {
	// "100% cotton" and "100% sure" are often put in other words.
	idiom := func(f figure) bool { return len(added) == 0 && f.unit == percent && f.amount == "100" }
	if slices.ContainsFunc(slices.Concat(missing, added), func(f figure) bool { return f.unit.isPriceUnit() && !idiom(f) }) {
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
	return Difference(texts(missing), texts(added))
}

func texts(figures []figure) []string {
	return slices.Compact(lists.Map(figures, func(f figure) string { return f.text }))
}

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
		return lists.Filter(figures, func(f figure) bool { return f.unit.isPriceUnit() && f.unit != percent })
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
