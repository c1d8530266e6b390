// Package dates reads dates and times as people write them, and refuses those
// that could mean two things. It never reads the clock.
package dates

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

const maxLength = 200

var errUnreadable = errors.New("write it as in 2026-08-28 09:00")

// Parse reads a date with an optional time of day and zone. A date alone is
// its midnight. The time is in zone unless the text names its own; see Wall
// for the hours that daylight saving skips or repeats.
func Parse(text string, zone *time.Location) (time.Time, error) {
	w, err := split(text, zone)
	if err != nil {
		return time.Time{}, unreadable(text, err)
	}
	day, err := parseDate(w.date)
	if err != nil {
		return time.Time{}, unreadable(text, err)
	}
	return w.on(day), nil
}

// Wall returns the moment at which clocks in zone show what reading shows in
// UTC. A time that daylight saving skips moves on by the length of the gap, so
// 02:30 is 03:30 and nothing happens early. One that it repeats is the first.
func Wall(reading time.Time, zone *time.Location) time.Time {
	byOffsetAt := func(probe time.Time) (t time.Time, exists bool) {
		_, assumed := probe.In(zone).Zone()
		t = reading.Add(-time.Duration(assumed) * time.Second).In(zone)
		_, actual := t.Zone()
		return t, actual == assumed
	}
	before, exists := byOffsetAt(reading.Add(-oneDay))
	if !exists {
		if after, exists := byOffsetAt(reading.Add(oneDay)); exists {
			return after
		}
	}
	return before
}

const oneDay = 24 * time.Hour

// written is a text taken apart.
type written struct {
	date     string // what is neither time nor zone, in lower case
	clock    time.Duration
	hasClock bool
	zone     *time.Location
}

// on returns the written time on day, which is a midnight in UTC.
func (w written) on(day time.Time) time.Time { return Wall(day.Add(w.clock), w.zone) }

// Word processors put in their own dashes.
var punctuation = strings.NewReplacer("\u2010", "-", "\u2011", "-", "\u2013", "-", "\u2212", "-", "\ufeff", "", `"`, "", "'", "")

func split(text string, zone *time.Location) (w written, err error) {
	if len(text) > maxLength {
		return w, errUnreadable
	}
	rest := strings.Join(strings.Fields(punctuation.Replace(text)), " ")
	rest, w.clock, w.hasClock, err = cutClock(rest)
	if err != nil {
		return w, err
	}
	rest, w.zone, err = cutZone(rest, zone)
	if err != nil {
		return w, err
	}
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(rest, ",", " ")))
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains([]string{"at", "on", "of", "the", "@"}, word) })
	w.date = strings.Join(words, " ")
	return w, nil
}

func unreadable(text string, cause error) error {
	return fmt.Errorf("cannot read %.60q as a date: %w", strings.TrimSpace(text), cause)
}

// Relative reads what Parse does, in now's zone, and also:
//
//	now
//	3d, in 90m, 3d ago          from now; whole days keep the time of day
//	today, tomorrow, yesterday  with an optional time, like those below
//	friday, 09:00               the next one to come, which may be today
//	next friday, last tuesday   the nearest one after, or before, today
func Relative(text string, now time.Time) (time.Time, error) {
	return RelativeIn(text, now, now.Location())
}

// RelativeIn is [Relative] with the time of day in another zone. Which day is meant is
// still judged in now's, so that "friday 09:00" is the same Friday in every zone.
func RelativeIn(text string, now time.Time, zone *time.Location) (time.Time, error) {
	if t, ok := fromNow(strings.ToLower(strings.Join(strings.Fields(text), " ")), now.In(zone)); ok {
		return t, nil
	}
	w, err := split(text, zone)
	if err != nil {
		return time.Time{}, unreadable(text, err)
	}
	here, _ := split(text, now.Location()) // which reads in any zone, if in one
	if day, ok := here.near(now); ok {
		return w.on(day), nil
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

// near returns a day that is named by its distance from now, as a midnight in UTC.
func (w written) near(now time.Time) (time.Time, bool) {
	y, m, d := now.In(w.zone).Date()
	today := time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
	in := func(days int) time.Time { return today.AddDate(0, 0, days) }
	coming := func(days, period int) time.Time {
		if day := in(days); !w.on(day).Before(now) {
			return day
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
