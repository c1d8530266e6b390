package dates

import (
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // for machines that have no zone database

	"github.com/signoff/signoff/internal/text/lazy"
)

var (
	zoneName     = lazy.Regexp(`[[(]?\b([A-Za-z]+(?:/[A-Za-z][\w+-]*)+)[])]?`)
	zoneOffset   = lazy.Regexp(`(?i)(?:^| )(?:utc|gmt)? ?([+-])(\d\d?)(?::?(\d\d))?($| )`)
	zoneLetters  = lazy.Regexp(`(?i)(?:^| )\(?(z|utc|msk|[a-z]{1,4}t)\)?$`)
	nameWordHead = lazy.Regexp(`(?:^|[/_-])[a-z]`)
)

// Zone reads an IANA name such as Europe/Paris, UTC, or a fixed offset such as
// +02:00. It refuses abbreviations, since IST is India, Ireland and Israel.
func Zone(name string) (*time.Location, error) {
	name = strings.Join(strings.Fields(name), "_")
	if m := zoneOffset().FindStringSubmatch(name); m != nil {
		return fixedZone(m)
	}
	if slices.Contains([]string{"z", "utc", "gmt"}, strings.ToLower(name)) {
		return time.UTC, nil
	}
	if !strings.Contains(name, "/") {
		return nil, fmt.Errorf("%.40q does not say which time zone is meant; name one such as Europe/Paris, or write UTC or an offset such as +02:00", name)
	}
	for _, spelling := range []string{name, nameWordHead().ReplaceAllStringFunc(strings.ToLower(name), strings.ToUpper)} {
		if zone, err := time.LoadLocation(spelling); err == nil {
			return zone, nil
		}
	}
	return nil, fmt.Errorf("unknown time zone %.40q; use an IANA name such as Europe/Paris or America/New_York", name)
}

func fixedZone(m []string) (*time.Location, error) {
	hours, minutes := number(m[2]), number(m[3])
	if hours > 14 || minutes > 59 {
		return nil, fmt.Errorf("no place has the offset %s; write one such as +02:00", strings.TrimSpace(m[0]))
	}
	seconds := hours*3600 + minutes*60
	if m[1] == "-" {
		seconds = -seconds
	}
	return time.FixedZone(fmt.Sprintf("%s%02d:%02d", m[1], hours, minutes), seconds), nil
}

// cutZone takes the zone out of text. An offset overrides any name beside it.
func cutZone(text string, fallback *time.Location) (rest string, zone *time.Location, err error) {
	zone = fallback
	if m := zoneName().FindStringSubmatch(text); m != nil {
		zone, err = Zone(m[1])
		if err != nil {
			return "", nil, err
		}
		text = strings.Replace(text, m[0], " ", 1)
	}
	offset := zoneOffset().FindStringSubmatch(text)
	if offset != nil {
		zone, err = fixedZone(offset)
		if err != nil {
			return "", nil, err
		}
		text = strings.Replace(text, offset[0], " ", 1)
	}
	text = strings.TrimSpace(text)
	if m := zoneLetters().FindStringSubmatch(text); m != nil && !isDateWord(strings.ToLower(m[1])) {
		if offset == nil {
			zone, err = Zone(m[1])
			if err != nil {
				return "", nil, err
			}
		}
		text = strings.TrimSuffix(text, m[0])
	}
	return text, zone, nil
}

func isDateWord(word string) bool {
	_, isMonth := month(word)
	_, isDay := weekday(word)
	return isMonth || isDay || word == "at" || word == "last" || word == "next"
}
