package check

import (
	"math"
	"slices"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/desk"
)

// A unitSize places a unit of measure among the others of its quantity.
type unitSize struct {
	quantity string
	size     float64
	zero     float64 // where its scale starts
	rough    bool    // a conversion from or to it is rounded
}

const day = 86400

// unitSizes has each unit by its name in CLDR.
var unitSizes = map[string]unitSize{
	"second": {"time", 1, 0, false}, "minute": {"time", 60, 0, false}, "hour": {"time", 3600, 0, false}, "day": {"time", day, 0, false},
	"week": {"time", 7 * day, 0, true}, "month": {"time", 30 * day, 0, true}, "year": {"time", 365 * day, 0, true},

	"millimeter": {"length", 0.001, 0, false}, "centimeter": {"length", 0.01, 0, false}, "meter": {"length", 1, 0, false},
	"kilometer": {"length", 1000, 0, false}, "inch": {"length", 0.0254, 0, true}, "foot": {"length", 0.3048, 0, true},
	"yard": {"length", 0.9144, 0, true}, "mile": {"length", 1609.344, 0, true},

	"milligram": {"mass", 0.001, 0, false}, "gram": {"mass", 1, 0, false}, "kilogram": {"mass", 1000, 0, false},
	"ounce": {"mass", 28.3495, 0, true}, "pound": {"mass", 453.592, 0, true},

	"milliliter": {"volume", 1, 0, false}, "centiliter": {"volume", 10, 0, false}, "liter": {"volume", 1000, 0, false},
	"fluid-ounce": {"volume", 29.5735, 0, true}, "gallon": {"volume", 3785.41, 0, true},

	"kilobyte": {"data", 1e3, 0, true}, "megabyte": {"data", 1e6, 0, true}, "gigabyte": {"data", 1e9, 0, true}, "terabyte": {"data", 1e12, 0, true},
	"megabit": {"data", 1e6 / 8, 0, false}, "gigabit": {"data", 1e9 / 8, 0, false},

	"celsius": {"temperature", 1, 273.15, false}, "fahrenheit": {"temperature", 5.0 / 9, 459.67 * 5 / 9, true},
	"watt": {"power", 1, 0, false}, "kilowatt": {"power", 1000, 0, false},
	"square-meter": {"area", 1, 0, false}, "square-foot": {"area", 0.092903, 0, true},
	"kilometer-per-hour": {"speed", 1, 0, false}, "mile-per-hour": {"speed", 1.609344, 0, true},
}

// A measure is a unit that a figure's word may name.
type measure struct {
	unitSize
	sure bool
}

// converts reports whether v of one unit is w of another, to within the rounding that is usual.
func converts(v float64, from unitSize, w float64, to unitSize) bool {
	if from.quantity != to.quantity || from == to {
		return false
	}
	want := (v*from.size + from.zero - to.zero) / to.size
	room := 1e-9 * want
	switch {
	case from.zero != to.zero:
		room = 1.2
	case !from.rough && !to.rough:
	case from.quantity == "time": // four weeks for a month, and fifteen days for two weeks
		room = 0.075 * want
	case w == math.Trunc(w):
		room = max(0.04*want, min(0.5, 0.15*want))
	default:
		room = 0.04 * want
	}
	return math.Abs(want-w) <= room
}

func (f figure) convertsTo(other figure) bool {
	return slices.ContainsFunc(f.measures, func(from measure) bool {
		return slices.ContainsFunc(other.measures, func(to measure) bool {
			return converts(f.value, from.unitSize, other.value, to.unitSize) || converts(other.value, to.unitSize, f.value, from.unitSize)
		})
	})
}

// joinMeasures lets each part of "5 ft 10 in" stand for the whole, as a unit of its own.
func joinMeasures(a, b *figure) {
	if a.measures == nil || b.measures == nil || a.value == 0 || b.value == 0 {
		return
	}
	if large, small := a.measures[0], b.measures[0]; large.quantity == small.quantity && large.size > small.size {
		whole := a.value*large.size + b.value*small.size
		large.size, small.size = whole/a.value, whole/b.value
		a.measures, b.measures = append(slices.Clip(a.measures), large), append(slices.Clip(b.measures), small)
	}
}

// removeConverted removes another side's figures that this side has in another
// unit, or as a unit with no number: "a week" for 7 days, "a dollar" for $1.
func (s *reading) removeConverted(others []figure) []figure {
	return slices.DeleteFunc(others, func(f figure) bool {
		if f.measures == nil && (f.unit != money || f.value != 1) {
			return false
		}
		return slices.ContainsFunc(s.figures, f.convertsTo) || slices.ContainsFunc(s.cues, func(m words.Match) bool {
			if m.Kind != words.Unit && m.Kind != words.Currency || slices.ContainsFunc(s.figures, func(own figure) bool { return own.start <= m.Start && m.Start < own.tail }) {
				return false
			}
			if m.Kind == words.Currency {
				return f.unit == money && f.currency.agrees(s.currencies(m.Key))
			}
			one := figure{value: 1, measures: []measure{{unitSize: unitSizes[m.Key]}}}
			return one.measures[0].quantity == "time" && (f.convertsTo(one) || f.value == 1 && f.sharesUnit(one))
		})
	})
}

func (f figure) sharesUnit(other figure) bool {
	return slices.ContainsFunc(f.measures, func(m measure) bool {
		return slices.ContainsFunc(other.measures, func(o measure) bool { return m.unitSize == o.unitSize })
	})
}

// hasSureUnit reports whether the figure is surely a measure, and no price or hour.
func (f figure) hasSureUnit() bool {
	return f.unit == bare && !f.silent && !f.currency.isNamed() && slices.ContainsFunc(f.measures, func(m measure) bool { return m.sure })
}

// isMeasuredIn reports whether one of the figures gives this one's quantity, or its number with no unit.
func (f figure) isMeasuredIn(figures []figure) bool {
	return slices.ContainsFunc(figures, func(o figure) bool {
		return f.convertsTo(o) || !o.silent && !o.isPrice() && o.value == f.value && (f.sharesUnit(o) || !o.hasSureUnit() && o.digits != "")
	})
}

// units warns of a number that has kept its value and changed its unit, and of a price that is for another period.
func (c comparison) units() (found []desk.Check) {
	from, to := c.source.figures, c.target.figures
	if len(from)*len(to) > mostPairs {
		return nil
	}
	for _, a := range from {
		if !a.hasSureUnit() || a.isMeasuredIn(to) {
			continue
		}
		i := slices.IndexFunc(to, func(b figure) bool { return b.value == a.value && b.hasSureUnit() && !b.isMeasuredIn(from) })
		if i >= 0 {
			found = append(found, warn(Unit, "%s has become %s", a.phrase, to[i].phrase)...)
		}
	}
	if found == nil && slices.ContainsFunc(from, func(f figure) bool { return f.isPrice() && !f.silent }) {
		if lost, gained := c.source.unanswered(c.target, words.Period), c.target.unanswered(c.source, words.Period); lost != nil && gained != nil {
			return warn(Unit, "%s has become %s", c.source.quoted(lost[0]), c.target.quoted(gained[0]))
		}
	}
	return slices.Compact(found)
}
