package check

import (
	"fmt"
	"strings"

	"github.com/signoff/signoff/internal/content/check/words"
)

// joinNeighbours reads what figures say together: a range, a fraction, or feet and inches.
func (s *reading) joinNeighbours() {
	// From the right, so that each of 10 x 20 x 30 cm gets the unit.
	for i := len(s.figures) - 2; i >= 0; i-- {
		a, b := &s.figures[i], &s.figures[i+1]
		if a.silent || b.silent && b.unit != percent {
			continue
		}
		from := s.skip(a.tail, " ")
		joins := func(at int, kind words.Kind) (key string, ok bool) {
			m, ok := s.cueAt(at, kind)
			return m.Key, ok && s.skip(s.skip(m.End, " "), "-") >= b.start
		}
		if order, ok := joins(s.skip(a.end, " "), words.Fraction); ok && !a.isPrice() && !b.isPrice() {
			part, whole := a.value, b.value
			if order == "backward" {
				part, whole = whole, part
			}
			if part > 0 && part < whole {
				a.share, b.share = 100*part/whole, 100*part/whole
			}
		}
		if kind, ok := joins(from, words.Range); ok || s.at(from) == '-' && s.skip(from+1, " ") == b.start {
			joinRange(a, b, kind == "by")
		}
		if from == b.start {
			joinMeasures(a, b)
		}
	}
}

// joinRange gives each end of "20–40%" or "$2 to 3 million" what only the other end says.
func joinRange(a, b *figure, isProduct bool) {
	if a.measures == nil && a.unit == bare && b.unit == bare {
		a.measures = b.measures
	}
	lends := a.unit == bare && !a.currency.isNamed()
	switch {
	case isProduct:
		return
	case b.tenths && lends && a.value > 0 && a.value < 100:
		a.plain = a.amount
		a.setTenths(a.value)
		a.text += fmt.Sprintf("折 (%s%% off)", a.amount)
	case a.value >= b.value && !b.tenths:
		return
	case b.isPrice() && lends && a.measures == nil:
		a.plain, a.unit, a.currency = a.amount, b.unit, b.currency
		if unit, ok := strings.CutPrefix(b.text, b.digits); ok && b.digits != "" {
			a.text += unit
		}
	case a.isPrice() && b.unit == bare && !b.currency.isNamed() && b.measures == nil:
		b.plain, b.unit, b.currency = b.amount, a.unit, a.currency
	}
	if b.scale > 1 && a.scale <= 1 && a.value*b.scale < b.value {
		a.also = append(a.also, a.amount)
		a.set(a.value * b.scale)
	}
	a.inRange, b.inRange = true, true
}
