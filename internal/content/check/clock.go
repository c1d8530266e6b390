package check

import (
	"slices"
	"strconv"
)

// clock reads hours, so that 9 pm, 21:00 and 21 h are the same.
func (s *scanner) clock(f *figure, n numeral) {
	if f.digits == "00" {
		f.optional = true
		return
	}
	hour, err := strconv.Atoi(n.runs[0])
	if err != nil || hour > 23 || len(n.runs) > 2 || len(n.runs) == 2 && n.runs[1] != "00" {
		return
	}
	i, minutes := f.end, s.at(f.end) == ':' && isDigit(s.at(f.end+1)) && isDigit(s.at(f.end+2))
	if minutes {
		i += 3
	}
	i = s.skip(i, " ")
	half := s.wordAt(i)
	if end := s.skip(i, "a.m", "p.m", "a. m", "p. m"); end > i {
		half = string(s.at(i)) + "m"
	} else if half == "am" && s.base == "de" { // "9 am Sonntag"
		half = ""
	}
	other := hour
	switch {
	case half == "pm" && hour < 12:
		hour += 12
	case half == "am" && hour == 12:
		hour, f.also = 0, []amount{"24"}
	case half == "am", half == "pm":
	case hour > 12 && (minutes || len(n.runs) == 2 || slices.Contains([]string{"h", "uhr", "uur", "heures"}, half) || s.skip(i, "時", "点", "시") > i):
		other -= 12
	default:
		return
	}
	if !minutes && (half == "am" || half == "pm") && s.wordAt(i) == half {
		f.end = i + len(half)
	}
	f.amount, f.also, f.exact = amountOf(float64(hour)), append(f.also, amountOf(float64(other))), true

	// The first hour of "6–9 pm" may be in the afternoon too.
	const longestLink = len(" until ")
	if last := len(s.figures) - 1; last >= 0 && f.start-s.done <= longestLink && !s.figures[last].exact {
		if from, err := strconv.Atoi(s.figures[last].digits); err == nil && from < 24 {
			s.figures[last].also = append(s.figures[last].also, amountOf(float64((from+12)%24)))
		}
	}
}
