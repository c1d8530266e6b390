package check

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// Numbers compares the numbers, prices and percentages of the two sides, in
// any order. A wrong price, currency or percentage blocks; any other number warns.
func (c *Checker) Numbers(source, target Text) []desk.Check { return c.read(source, target).numbers() }

func (c comparison) numbers() []desk.Check {
	missing, added, found := c.differences()
	if len(missing)+len(added) > 0 {
		return append(found, desk.Check{Check: Number, Level: c.level(missing, added), Message: explain(missing, added)})
	}
	if found != nil {
		return found
	}
	return c.swapped()
}

// Prices returns, as they are written, the prices and percentages that only
// the source has and those that only the translation has.
func (c *Checker) Prices(source, target Text) (missing, added []string) {
	from, to, _ := c.read(source, target).differences()
	return texts(lists.Filter(from, figure.isPrice)), texts(lists.Filter(to, figure.isPrice))
}

// differences returns the figures that have no equal on the other side, and
// warnings about those whose equal has lost its unit or may be in another currency.
func (c comparison) differences() (missing, added []figure, warnings []desk.Check) {
	all := sides{c.source.figures, c.target.figures}
	left := sides{unmatched(all.source, all.target), unmatched(all.target, all.source)}
	if max(len(left.source)*len(all.target), len(left.target)*len(all.source)) > mostPairs {
		// Too much differs for the finer pairing to be quick, or to matter.
		return reported(left.source, nil), reported(left.target, nil), nil
	}
	left.source, left.target = removeShares(left.source, left.target)
	left.target, left.source = removeShares(left.target, left.source)
	left.removePairs(func(a, b figure) bool { return a.unit == b.unit && a.amount == b.amount && same(a, b) })
	left.removePairs(same)
	left.source, left.target = removeByParts(left.source, left.target, all.target)
	left.target, left.source = removeByParts(left.target, left.source, all.source)
	left.source, left.target = c.target.removeConverted(left.source), c.source.removeConverted(left.target)
	if !c.isThorough() {
		left.removePairs(sameButForScale)
	}
	warnings = append(left.removeDoubtfulCurrencies(), c.removeUnitless(&left)...)

	markRepeats(left.source, all.target)
	markRepeats(left.target, all.source)
	missing, added = reported(left.source, left.target), reported(left.target, left.source)
	if len(missing) > 0 {
		return missing, added, warnings
	}
	// Many languages write "a" or "per" with a digit.
	unexplained := lists.Filter(added, func(f figure) bool { return f.amount != "1" || f.unit != bare })
	from, to := lonelyCardinals(left.source, all.target), lonelyCardinals(left.target, all.source)
	if len(unexplained) == 0 && len(from) == 1 && len(to) == 1 {
		return from, to, warnings
	}
	inDigits := func(f figure) bool { return f.digits != "" && f.unit == bare }
	if lists.Count(all.target, inDigits) > lists.Count(all.source, inDigits) {
		// The translation puts words into digits, so "two" should be among them.
		missing = lonelyCardinals(all.source, all.target)
		if len(missing) == 0 {
			missing = lists.Filter(left.source, func(f figure) bool { return f.cardinal && f.unit == bare })
		}
	}
	if len(missing) > 0 {
		return missing, added, warnings
	}
	return nil, unexplained, warnings
}

// lonelyCardinals returns the plain number words that the other side has in no form.
func lonelyCardinals(left, other []figure) []figure {
	return lists.Filter(left, func(f figure) bool {
		return f.cardinal && !f.isPrice() && !slices.ContainsFunc(other, func(o figure) bool { return !o.silent && (same(f, o) || f.convertsTo(o)) })
	})
}

// removeShares removes the two figures of a fraction such as 1/4, and the percentage that the other side has for it.
func removeShares(fractions, others []figure) (fractionsLeft, othersLeft []figure) {
	for _, f := range slices.Clone(fractions) {
		i := slices.IndexFunc(others, func(o figure) bool { return f.share > 0 && o.unit == percent && math.Abs(o.value-f.share) < 0.7 })
		if i >= 0 {
			others = slices.Delete(others, i, i+1)
			fractions = slices.DeleteFunc(fractions, func(part figure) bool { return part.share == f.share })
		}
	}
	return fractions, others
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
		return !f.optional || !f.silent && slices.ContainsFunc(other, func(o figure) bool {
			return !o.silent && o.unit == f.unit && (f.unit != bare || f.repeated && (o.repeated || !o.optional))
		})
	})
}

// level blocks a wrong price. One that is only gone, or only new, blocks where
// it cannot be hiding in words that are not known.
func (c comparison) level(missing, added []figure) desk.Level {
	lost, gained := lists.Filter(missing, figure.isPrice), lists.Filter(added, figure.isPrice)
	isChanged := len(missing) > 0 && len(added) > 0
	// "100% cotton" and "0% interest" are often put in other words, and the ends of a range may be no prices.
	isFirm := func(f figure) bool {
		return isChanged || f.plain == "" && f.amount != "0" && (f.unit != percent || f.amount != "100")
	}
	isNoAside := func(f figure) bool { return isFirm(f) && (len(lost) > 0 || !c.target.isAside(f)) }
	switch {
	case len(lost) > 0 && len(gained) > 0,
		c.target.words.Has(words.Thorough) && slices.ContainsFunc(lost, isFirm),
		c.source.words.Has(words.Thorough) && slices.ContainsFunc(gained, isNoAside):
		return desk.Block
	}
	return desk.Warn
}

func explain(missing, added []figure) string {
	if len(missing) != 1 || len(added) != 1 {
		return Difference(texts(missing), texts(added))
	}
	switch a, b := missing[0], added[0]; {
	case a.amount == b.amount && a.currency.isNamed() && b.currency.isNamed():
		return a.text + " has become " + b.text + ", which is another currency"
	case a.exact && b.exact && math.Mod(a.value, 12) == math.Mod(b.value, 12):
		return a.phrase + " has become " + b.phrase + ", which is in the other half of the day"
	case a.parts == nil && a.digits == b.digits && a.unit == b.unit && a.scale == b.scale && strings.ContainsAny(a.digits, ".,"):
		return b.text + " is a different amount in this language, where points and commas change places"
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
		currency string
		optional bool
	}
	count := map[key]int{}
	for _, f := range others {
		count[key{f.amount, f.unit, f.currency.codes, f.optional}]++
	}
	for _, f := range figures {
		k := key{f.amount, f.unit, f.currency.codes, f.optional}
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
	switch {
	case a.plain != "" && !b.isPrice() && a.plain == b.amount, b.plain != "" && !a.isPrice() && b.plain == a.amount:
		return true
	case a.unit == money || b.unit == money:
		isZero := a.amount == "0" && a.unit == b.unit && (a.silent || b.silent) // "free" is in any currency
		if !isZero && !a.currency.agrees(b.currency) {
			return false
		}
	case (a.unit == percent) != (b.unit == percent):
		return false
	}
	if a.amount == b.amount {
		return true
	}
	// A version such as 3.125 is copied as it is, but a price must read right.
	copied := a.digits == b.digits && !a.isPrice() && a.parts != nil && a.end-a.start == b.end-b.start
	return copied || (!a.exact || !b.exact) && (slices.Contains(a.also, b.amount) || slices.Contains(b.also, a.amount))
}

// sameButForScale pairs "2 million" with a 2 before a word that is not known.
func sameButForScale(a, b figure) bool {
	runs := func(f figure) string { return strings.ReplaceAll(f.digits, ",", ".") }
	scaled := func(f figure) bool { return len(f.amount) >= len(f.digits)+3 }
	return a.digits != "" && runs(a) == runs(b) && scaled(a) != scaled(b)
}

// removeByParts removes each figure of wholes whose parts are all among others.
// Two dates may share their month and year, which need only be among all.
func removeByParts(wholes, others, all []figure) (wholesLeft, othersLeft []figure) {
	wholes = slices.DeleteFunc(wholes, func(f figure) bool {
		if f.parts == nil {
			return false
		}
		rest := sides{slices.Clone(f.parts), slices.Clone(others)}
		rest.removePairs(same)
		if slices.ContainsFunc(rest.source, func(part figure) bool {
			isShared := len(f.parts) == 3 && len(rest.source) < 3 && part.text != f.parts[0].text && len(f.parts[2].text) == 4
			return !part.optional && (!isShared || !slices.ContainsFunc(all, func(o figure) bool { return same(part, o) && (o.unit == month || len(part.text) == 4) }))
		}) {
			return false
		}
		others = rest.target
		return true
	})
	return wholes, others
}

// removeUnitless pairs a price or percentage with a bare number of its amount.
// That is usual in a range, "10 to 20%", and worth a warning anywhere else.
func (c comparison) removeUnitless(left *sides) (found []desk.Check) {
	left.removePairs(func(a, b figure) bool {
		with, without, side := a, b, c.target
		if b.unit != bare {
			with, without, side = b, a, c.source
		}
		if a.amount != b.amount || !with.isPrice() || with.silent || without.unit != bare || without.optional && !without.cardinal ||
			with.unit == money && without.currency.isNamed() {
			return false
		}
		// Where a language is little known, the word after the number may be its unit.
		mayHaveUnit := !side.words.Has(words.Thorough) && unicode.IsLetter(side.at(side.skip(without.end, " ")))
		if !mayHaveUnit && !slices.ContainsFunc(side.figures, func(f figure) bool { return f.unit == with.unit && !f.silent }) {
			found = append(found, warn(Number, "%s is written as %s", a.text, b.text)...)
		}
		return true
	})
	return found
}
