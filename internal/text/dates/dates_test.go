package dates

import (
	"strings"
	"testing"
	"time"
)

func zone(t *testing.T, name string) *time.Location {
	t.Helper()
	z, err := Zone(name)
	if err != nil {
		t.Fatal(err)
	}
	return z
}

func TestParse(t *testing.T) {
	paris := zone(t, "Europe/Paris")
	for want, texts := range map[string][]string{
		"2026-08-28T07:00:00Z": {
			"2026-08-28T09:00:00+02:00", "2026-08-28t07:00:00z", "2026-08-28 09:00", "2026-08-28T09:00", " 2026-8-28  9:00:00 ",
			"28 August 2026 09:00", "Aug 28, 2026 9am", "AUGUST 28TH, 2026 AT 9:00\u202fA.M.", "Friday, 28 Aug. 2026, 9h",
			"9am on the 28th of August 2026", "28.08.2026 09:00", "28.8.2026 9.00", "2026/08/28 09:00", "28/08/2026 9:00", "8/28/2026 9 AM",
			"28-Aug-2026 09:00", "2026-08-28 07:00 UTC", "2026-08-28 02:00-0500", "2026-08-28 12:30 GMT+5:30", "2026-08-28 3am america/new_york",
			"2026-08-28 16:00 (Asia/Tokyo)", "2026-08-28T09:00:00+02:00[Europe/Paris]", "2026-08-28 09:00:00 +0200 CEST",
			"Fri, 28 Aug 2026 07:00:00 GMT", "2026\u201308\u201328 09:00", "2026年8月28日 9:00", "2026-08-28 noon +05", `"2026-08-28 09:00"`,
		},
		"2026-08-27T22:00:00Z":    {"2026-08-28", "28.08.2026", "20260828", "Aug 28 2026 12am", "2026-08-27 24:00", "2026-08-28 +02:00", "2026 28 Aug"},
		"2026-08-28T10:00:00.25Z": {"2026-08-28 12:00:00.25", "2026-08-28 12:00:00.250 pm"},
		"2026-04-02T22:00:00Z":    {"03.04.2026"},
		"2026-04-03T22:00:00Z":    {"04/04/2026"},
		"2026-03-29T01:30:00Z":    {"2026-03-29 02:30", "2026-03-29 03:30"},
		"2026-10-25T00:30:00Z":    {"2026-10-25 02:30"},
		"2026-03-08T07:30:00Z":    {"2026-03-08 02:30 America/New_York"},
		"2026-09-06T04:00:00Z":    {"2026-09-06 America/Santiago"}, // a day with no midnight
	} {
		for _, text := range texts {
			if got, err := Parse(text, paris); err != nil || got.UTC().Format(time.RFC3339Nano) != want {
				t.Errorf("%q: got %v, %v; want %s", text, got.UTC(), err, want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"03/04/2026":                   "it may be 3 April or 4 March; write 2026-04-03 or 2026-03-04",
		"03-04-2026 09:00":             "it may be 3 April or 4 March",
		"2026-08-28 09:00 IST":         `"IST" does not say which time zone`,
		"2026-08-28 9am pt":            `"pt" does not say which time zone`,
		"2026-08-28 09:00 Europe/Pari": `unknown time zone "Europe/Pari"`,
		"2026-08-28 09:00 +25:00":      "no place has the offset",
		"2026-02-29":                   "February 2026 has no day 29",
		"2026-28-08":                   "there is no month 28",
		"2026-08-28 24:01":             "no such time of day",
		"2026-08-28 13pm":              "there is no 13pm",
		"2026-08-28 midnight":          "write 00:00 or 24:00",
		"Thursday 28 August 2026":      "is a Friday, not a Thursday",
		"28 August":                    "it has no year",
		"28/08/26":                     "four digits",
		"2026-08-28 09:00 10:00":       "write it as in",
		"2026-08-28 09:00-10:00 sharp": "write it as in",
		"28 August 2026 9":             "write it as in",
		"tomorrow":                     "write it as in",
		"":                             "write it as in",
		strings.Repeat("9 ", 1e5):      "write it as in",
	} {
		if got, err := Parse(text, time.UTC); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 250 {
			t.Errorf("%.40q: got %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestRelative(t *testing.T) {
	now := time.Date(2026, 10, 23, 10, 0, 0, 0, zone(t, "Europe/Paris")) // a Friday; the clocks go back on Sunday
	for text, want := range map[string]string{
		"now": "10-23 10:00", "friday 11:00": "10-23 11:00", "Friday 09:00": "10-30 09:00", "next fri 11am": "10-30 11:00",
		"sat": "10-24 00:00", "next saturday": "10-24 00:00", "last tuesday": "10-20 00:00", "last friday at noon": "10-16 12:00",
		"tomorrow": "10-24 00:00", "9am tomorrow": "10-24 09:00", "yesterday 17:30": "10-22 17:30", "today": "10-23 00:00",
		"09:00": "10-24 09:00", "3d": "10-26 10:00", "72h": "10-26 09:00", "in 90 minutes": "10-23 11:30", "3d ago": "10-20 10:00",
		"1 week ago": "10-16 10:00", "tomorrow 09:00 Asia/Tokyo": "10-24 02:00", "2026-08-28 09:00": "08-28 09:00", "Fri 28 Aug 2026": "08-28 00:00",
	} {
		if got, err := Relative(text, now); err != nil || got.In(now.Location()).Format("01-02 15:04") != want {
			t.Errorf("%q: got %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "soon", "last", "last week", "every friday", "in 3d ago", "friday 9", "03/04/2026"} {
		if got, err := Relative(text, now); err == nil {
			t.Errorf("%q read as %v", text, got)
		}
	}
}

func TestADayIsTheSameInEveryZone(t *testing.T) {
	friday := time.Date(2027, 1, 1, 0, 5, 0, 0, time.UTC) // past 09:00 in Tokyo, and Thursday in Los Angeles
	for text, want := range map[string]string{
		"friday 09:00": "Jan 1 09:00", "09:00": "Jan 1 09:00", "today 24:00": "Jan 2 00:00", "tomorrow 09:00": "Jan 2 09:00",
		"next friday": "Jan 8 00:00", "2027-01-04 09:00": "Jan 4 09:00",
	} {
		for _, name := range []string{"Asia/Tokyo", "America/Los_Angeles"} {
			got, err := RelativeIn(text, friday, zone(t, name))
			if shown := got.In(zone(t, name)).Format("Jan 2 15:04"); err != nil || shown != want {
				t.Errorf("%q in %s is %s (%v), want %s", text, name, shown, err, want)
			}
		}
	}
}
