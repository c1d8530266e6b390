//go:build linux

package faults

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// in runs commands with the clock at the start of a year.
func (s shop) in(t *testing.T, year int, do func(shop)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)))
		do(shop{&sitetest.Site{TB: t, Dir: s.Dir}})
	})
}

func TestAClockThatJumpsAheadApprovesNothing(t *testing.T) {
	s := shop{sitetest.New(t, sitetest.Settings)}
	s.master("sale")
	s.in(t, 2030, func(s shop) { s.Must("sync") })
	s.in(t, 2090, func(s shop) { s.Must("sync") })
	s.in(t, 2030, func(s shop) {
		if history := s.Must("history"); strings.Count(history, "escalated") != 2 || s.Read("published/"+french) != "" {
			s.Errorf("history:\n%s", history)
		}
		s.Must("approve", french, "--as", "fr1")
		s.sound(french)
	})
}

func TestAClockThatIsSetBackDelaysAndReordersNothing(t *testing.T) {
	s := shop{sitetest.New(t, sitetest.Settings)}
	s.master("sale")
	var first, second string
	s.in(t, 2090, func(s shop) {
		s.Must("sync")
		s.Must("approve", french)
		first = s.Read(french)
		s.Write("published/content/de", "in the way")
		s.Must("approve", german) // its retry is due in 2090
	})
	s.remove("published/content/de")
	s.in(t, 2030, func(s shop) {
		if out := s.Must("sync"); !strings.Contains(out, "0 copies translated, 1 page published") {
			s.Errorf("sync said: %s", out)
		}
		s.sound(french, german)
		s.Replace("content/en/sale.md", "30%", "40%")
		s.Must("sync")
		s.Must("approve", french)
		second = s.Read(french)
	})
	for _, year := range []int{2030, 2090, 2091} {
		s.in(t, year, func(s shop) {
			s.sound()
			if s.Read("published/"+french) != second {
				s.Errorf("in %d the older approval is live", year)
			}
		})
	}
	s.in(t, 2031, func(s shop) {
		entries := sitetest.JSON[[]desk.Entry](s.Site, "history", french)
		if last := entries[len(entries)-1]; last.Event != "published" || last.Time.Year() != 2030 {
			s.Errorf("the history ends with %+v", last)
		}
		s.Must("rollback", french)
		if s.Read("published/"+french) != first {
			s.Error("rollback did not bring back the page that was live before")
		}
	})
}
