package team

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// at runs commands with the clock at a time. Each call has a clock of its own,
// so the site is stopped in between, and time can go back.
func at(t *testing.T, s *sitetest.Site, clock string, do func(*sitetest.Site)) {
	t.Helper()
	when, err := time.Parse(time.RFC3339, clock)
	must(t, err)
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(when))
		do(&sitetest.Site{TB: t, Dir: s.Dir})
	})
}

func TestAppointmentsByTheClock(t *testing.T) {
	s := sitetest.New(t, sitetest.Settings)
	s.Replace("signoff.yaml", "approvers: approvers-fr", "approvers: approvers-fr, time_zone: Europe/Paris")
	master(s, "sale", "Sale", "campaignId: summer", "publishAt: 2030-08-30 09:00", "unpublishAt: 2030-09-06")
	master(s, "pulled", "Pulled", "publishAt: 2030-08-30")
	live := func(clock string, fr, de bool) {
		t.Helper()
		at(t, s, clock, func(s *sitetest.Site) { s.Must("sync") })
		if (s.Read("published/content/fr/sale.md") != "") != fr || (s.Read("published/content/de/sale.md") != "") != de {
			t.Fatalf("at %s, want live in fr %t and in de %t:\n%s", clock, fr, de, s.Must("history"))
		}
	}
	at(t, s, "2030-08-26T10:00:00Z", func(s *sitetest.Site) { s.Must("sync") })
	at(t, s, "2030-08-26T12:00:00Z", func(s *sitetest.Site) { s.Must("approve", "content/fr/sale.md", "content/fr/pulled.md", "--as", "fr1") })
	at(t, s, "2030-08-26T15:00:00Z", func(s *sitetest.Site) {
		s.Must("approve", "content/de/sale.md", "--as", "de1")
		contains(t, s.Must("campaigns", "summer"), "fr\t0/1\t2h0m0s", "de\t0/1\t5h0m0s")
	})
	s.Replace("content/en/pulled.md", "author", "draft: true\nauthor")
	live("2030-08-30T06:59:59Z", false, false)
	live("2029-01-01T00:00:00Z", false, false) // the clock is set back, and then right
	live("2030-08-30T07:00:00Z", true, false)
	live("2030-09-02T00:00:00Z", true, true) // de's time passed while the site was stopped
	live("2030-08-01T00:00:00Z", true, true)
	live("2030-09-05T22:00:00Z", false, true)
	live("2030-09-09T00:00:00Z", false, false)
	if s.Read("published/content/fr/pulled.md") != "" {
		t.Error("a page went live that had been made a draft")
	}

	// On Monday the 9th, an auditor's times are the region's.
	at(t, s, "2030-09-09T12:00:00Z", func(s *sitetest.Site) {
		for when, want := range map[string]bool{"2030-08-30 08:59": false, "2030-08-30 09:00": true, "last tuesday": true, "2030-09-06 00:01": false} {
			if got := s.Must("history", "--region", "fr", "--at", when); (got != "") != want {
				s.Errorf("live at %s: %q", when, got)
			}
		}
	})
}

func TestAReviewStartsWhenTheEmbargoOfAnIncludedMasterEnds(t *testing.T) {
	s := sitetest.New(t, sitetest.Settings+"generator: hugo\n")
	s.Write("content/en/secret.md", "---\npublishAt: 2030-08-30 09:00 UTC\nregions: [fr]\n---\n\nHalf price.\n")
	at(t, s, "2030-08-26T10:00:00Z", func(s *sitetest.Site) {
		s.Must("sync")
		for _, words := range []string{"Ein Angebot.", "Das Angebot.", "Unser Angebot."} {
			s.Write("content/de/offer.md", words+"\n\n{{< readfile \"content/en/secret.md\" >}}\n")
			s.Must("sync")
		}
		s.Must("approve", "content/de/offer.md", "--as", "de1")
		var status desk.SiteStatus
		out := s.Run("status", "--json").Out // which fails, since nothing is watching
		if err := json.Unmarshal([]byte(out), &status); err != nil || !slices.Contains(status.Lanes, desk.Lane{Lane: ledger.FollowLane, Waiting: 1}) {
			s.Errorf("want one task for the embargo's end, got %+v, %v", status.Lanes, err)
		}
	})
	at(t, s, "2030-08-30T08:59:59Z", func(s *sitetest.Site) {
		s.Must("sync")
		if open := s.Must("inbox", "--as", "de1"); strings.Contains(open, "offer.md") {
			s.Errorf("before the embargo ends, the inbox has %s", open)
		}
	})
	at(t, s, "2030-08-30T09:00:00Z", func(s *sitetest.Site) {
		s.Must("sync")
		contains(s, s.Must("show", "content/de/offer.md", "--as", "de1"), "Half price.")
		if s.Read("published/content/en/secret.md") != "" {
			s.Error("the master is on the site, and the region has not read it")
		}
		s.Must("approve", "content/de/offer.md", "--as", "de1")
		contains(s, s.Read("published/content/en/secret.md"), "Half price.")
	})
}
