package check

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/text/lists"
)

// addIdiom adds the numbers that a phrase may stand for, such as "50% 0.5".
func (s *reading) addIdiom(f figure, numbers string) {
	f.text, f.tail, f.optional, f.silent = s.quote(f.start, f.end), f.end, true, true
	for number := range strings.FieldsSeq(numbers) {
		digits := strings.TrimRight(number, "%$")
		v, _ := strconv.ParseFloat(digits, 64)
		f.set(v)
		f.unit = map[string]unit{"%": percent, "$": money}[number[len(digits):]]
		s.figures = append(s.figures, f)
	}
}

func (s *reading) addIdiomsAndMonths() {
	for _, m := range s.cues {
		f := figure{start: m.Start, end: m.End, optional: true}
		switch m.Kind {
		case words.Idiom:
			s.addIdiom(f, m.Key)
			s.figures[len(s.figures)-1].silent = !m.Sure
		case words.Month:
			// "May" and "march" are only sure to be months with a capital, or beside a day or a year.
			s.addIdiom(f, m.Key)
			isDated := isDigit(s.at(m.End+1)) || isDigit(s.at(m.End+2)) || isDigit(s.at(m.Start-2)) || isDigit(s.at(m.Start-3))
			if m.Sure || isDated || m.Start > 0 && unicode.IsUpper(s.written[m.Start]) {
				last := &s.figures[len(s.figures)-1]
				last.unit, last.silent = month, false
			}
		}
	}
}

// addHalves lets the 2 of "two and a half" be 2.5.
func (s *reading) addHalves() {
	const near = len(" heures et ")
	halves := lists.Filter(s.figures, func(f figure) bool { return f.silent && f.amount == "0.5" })
	if len(halves)*len(s.figures) > mostPairs {
		return
	}
	for i, f := range s.figures {
		if !f.silent && slices.ContainsFunc(halves, func(half figure) bool { return max(half.start-f.tail, f.start-half.end) <= near }) {
			s.figures[i].also = append(f.also, amountOf(f.value+0.5))
		}
	}
}
