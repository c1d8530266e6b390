package dates

import (
	"errors"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// Relative reads what Parse does, in now's zone, and also:
//
//	now
//	3d, in 90m, 3d ago          from now; whole days keep the time of day
//	today, tomorrow, yesterday  with an optional time, like those below
//	friday, 09:00               the next one to come, which may be today
//	next friday, last tuesday   the nearest one after, or before, today
func Relative(text string, now time.Time) (time.Time, error) {
	if t, ok := fromNow(strings.ToLower(strings.Join(strings.Fields(text), " ")), now); ok {
		return t, nil
	}
	w, err := split(text, now.Location())
	if err != nil {
		return time.Time{}, unreadable(text, err)
	}
	if t, ok := w.near(now); ok {
		return t, nil
	}
	day, err := parseDate(w.date)
	if errors.Is(err, errUnreadable) {
		err = errors.New(err.Error() + `, "friday 09:00", "tomorrow", "3d" or "3d ago"`)
	}
	if err != nil {
		return time.Time{}, unreadable(text, err)
	}
	return w.on(day), nil
}

func fromNow(text string, now time.Time) (time.Time, bool) {
	if text == "now" {
		return now, true
	}
	text, past := strings.CutSuffix(text, " ago")
	if !past {
		text = strings.TrimPrefix(strings.TrimPrefix(text, "in "), "+")
	}
	length, err := yamlfile.ParseDuration(text)
	if err != nil {
		return time.Time{}, false
	}
	if past {
		length = -length
	}
	if length%oneDay == 0 && strings.ContainsAny(text, "dw") {
		_, offset := now.Zone()
		return Wall(now.Add(time.Duration(offset)*time.Second+length), now.Location()), true
	}
	return now.Add(length), true
}

// near resolves a day that is named by its distance from now.
func (w written) near(now time.Time) (time.Time, bool) {
	y, m, d := now.In(w.zone).Date()
	today := time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
	in := func(days int) time.Time { return w.on(today.AddDate(0, 0, days)) }
	coming := func(days, period int) time.Time {
		if t := in(days); !t.Before(now) {
			return t
		}
		return in(days + period)
	}
	switch w.date {
	case "":
		return coming(0, 1), w.hasClock
	case "today":
		return in(0), true
	case "tomorrow":
		return in(1), true
	case "yesterday":
		return in(-1), true
	}
	which, name, qualified := strings.Cut(w.date, " ")
	if !qualified {
		which, name = "this", which
	}
	day, ok := weekday(name)
	ahead := int(day-today.Weekday()+7) % 7
	switch which {
	case "this":
		return coming(ahead, 7), ok
	case "next":
		return in((ahead+6)%7 + 1), ok
	case "last":
		return in(ahead - 7), ok
	}
	return time.Time{}, false
}
