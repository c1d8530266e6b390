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
	if len(missing) == 0 && count(all.target, inDigits) > count(all.source, inDigits) {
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

func texts(figures []figure) (texts []string) {
	for _, f := range figures {
		texts = append(texts, f.text)
	}
	return slices.Compact(texts)
}
