package dates

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/lazy"
)

var (
	yearFirst = lazy.Regexp(`^(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d))$`)
	yearLast  = lazy.Regexp(`^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4})$`)
	shortYear = lazy.Regexp(`^\d\d?[-/.]\d\d?[-/.]\d\d$`)
	ordinal   = lazy.Regexp(`^(\d\d?)(?:st|nd|rd|th)?$`)
	fullYear  = lazy.Regexp(`^\d{4}$`)
)

// parseDate returns the day's midnight in UTC. A weekday, if given, must agree.
func parseDate(text string) (time.Time, error) {
	first, rest, _ := strings.Cut(text, " ")
	named, hasWeekday := weekday(first)
	if hasWeekday {
		text = rest
	}
	y, m, d, err := dateParts(text)
	if err != nil {
		return time.Time{}, err
	}
	day := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	switch {
	case m < 1 || m > 12:
		return time.Time{}, fmt.Errorf("there is no month %d; %w", m, errUnreadable)
	case day.Day() != d:
		return time.Time{}, fmt.Errorf("%s %d has no day %d; correct the date", time.Month(m), y, d)
	case hasWeekday && day.Weekday() != named:
		return time.Time{}, fmt.Errorf("%s is a %s, not a %s; correct one of them", day.Format("2 January 2006"), day.Weekday(), named)
	}
	return day, nil
}

func dateParts(text string) (y, m, d int, err error) {
	if p := yearFirst().FindStringSubmatch(text); p != nil {
		return number(p[1]), number(p[2] + p[4]), number(p[3] + p[5]), nil
	}
	if p := yearLast().FindStringSubmatch(text); p != nil {
		d, m, y = number(p[1]), number(p[3]), number(p[4])
		switch {
		case p[2] == "." || d > 12 || d == m || d == 0 || m == 0: // dots are written day first everywhere
			return y, m, d, nil
		case m > 12:
			return y, d, m, nil
		}
		return 0, 0, 0, fmt.Errorf("it may be %d %s or %d %s; write %d-%02d-%02d or %d-%02d-%02d",
			d, time.Month(m), m, time.Month(d), y, m, d, y, d, m)
	}
	if shortYear().MatchString(text) {
		return 0, 0, 0, fmt.Errorf("the year needs four digits; %w", errUnreadable)
	}
	return wordedDate(text)
}

// wordedDate reads a day, a month's name and a year, in any order.
func wordedDate(text string) (y, m, d int, err error) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" -/.", r) }) {
		named, isMonth := month(word)
		switch day := ordinal().FindStringSubmatch(word); {
		case isMonth && m == 0:
			m = int(named)
		case day != nil && d == 0:
			d = number(day[1])
		case fullYear().MatchString(word) && y == 0:
			y = number(word)
		default:
			return 0, 0, 0, errUnreadable
		}
	}
	switch {
	case m == 0 || d == 0:
		return 0, 0, 0, errUnreadable
	case y == 0:
		return 0, 0, 0, errors.New("it has no year; add one, as in 28 August 2026")
	}
	return y, m, d, nil
}

func month(word string) (time.Month, bool) { return byName(word, time.January, time.December) }

func weekday(word string) (time.Weekday, bool) { return byName(word, time.Sunday, time.Saturday) }

// byName finds the month or weekday whose name begins with word, which needs three letters or more.
func byName[T time.Month | time.Weekday](word string, first, last T) (T, bool) {
	word = strings.TrimSuffix(word, ".")
	for v := first; v <= last; v++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(fmt.Sprint(v)), word) {
			return v, true
		}
	}
	return 0, false
}
