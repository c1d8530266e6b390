package dates

import (
	"testing"
	"time"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2026-08-28 09:00", "2026-08-28T09:00:00+02:00", "28 August 2026 at 9am Europe/Paris", "Aug 28, 2026 9:30 pm UTC", "28.08.2026", "13/08/26", "last tuesday", "tomorrow 09:00", "3 days ago"} {
		f.Add(seed)
	}
	now := time.Date(2026, 8, 26, 12, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		// A time that cannot be stored would fail the command that records it.
		if at, err := Relative(text, now); err == nil {
			if _, err := at.MarshalJSON(); err != nil {
				t.Errorf("%q from now is %v: %v", text, at, err)
			}
		}
		at, err := Parse(text, time.UTC)
		if err != nil {
			return
		}
		written, unfit := at.UTC().MarshalText()
		if again, unread := Parse(string(written), time.UTC); unfit != nil || unread != nil || again.Sub(at).Abs() >= time.Second {
			t.Errorf("%q is %v, which reads back as %v: %v, %v", text, at, again, unfit, unread)
		}
	})
}
