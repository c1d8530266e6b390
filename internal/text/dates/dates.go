// Package dates reads dates and times as people write them, and refuses those
// that could mean two things. It never reads the clock.
package dates

import (
	"errors"
	"fmt"
	"strings"
	"time"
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
	var words []string
	for word := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(rest, ",", " "))) {
		switch word {
		case "at", "on", "of", "the", "@":
		default:
			words = append(words, word)
		}
	}
	w.date = strings.Join(words, " ")
	return w, nil
}

func unreadable(text string, cause error) error {
	return fmt.Errorf("cannot read %.60q as a date: %w", strings.TrimSpace(text), cause)
}
