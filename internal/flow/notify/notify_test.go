package notify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/courier/couriertest"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/test/flowtest"
)

func TestWhoIsTold(t *testing.T) {
	for _, c := range []struct {
		name    string
		to      []string
		absence desk.Absence
		want    string
	}{
		{name: "a person", to: []string{"maya"}, want: "maya"},
		{name: "a group's members", to: []string{"approvers-fr"}, want: "fr1 fr2"},
		{name: "each once", to: []string{"fr1", "approvers-fr", "fr1"}, want: "fr1 fr2"},
		{name: "the admins", to: []string{site.Admins}, want: "ops"},
		{name: "a deputy too", to: []string{"fr1"}, absence: desk.Absence{Person: "fr1", Deputy: "de1"}, want: "de1 fr1"},
		{name: "a deputy in the same group, once", to: []string{"approvers-fr"}, absence: desk.Absence{Person: "fr1", Deputy: "fr2"}, want: "fr1 fr2"},
		{name: "not whom a deputy stands for", to: []string{"de1"}, absence: desk.Absence{Person: "fr1", Deputy: "de1"}, want: "de1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := flowtest.Open(t, "")
			var told []string
			s.Update(func(tx *store.Tx) {
				ledger.PutAbsence(tx, c.absence)
				s.Notifier.Tell(tx, c.to, desk.Notice{Kind: desk.NoticeMessage, Text: "hello"})
				for _, person := range []string{"de1", "fr1", "fr2", "maya", "ops"} {
					for range ledger.Notices(tx, person) {
						told = append(told, person)
					}
				}
			})
			if got := strings.Join(told, " "); got != c.want {
				t.Errorf("told %q, want %q", got, c.want)
			}
		})
	}
}

func TestTheAuthorOfARevision(t *testing.T) {
	s := flowtest.Open(t, "")
	byMaya, byFr1 := ledger.Commit{Author: "M. O. <maya@example.com>"}, ledger.Commit{Author: "F <fr1@example.com>"}
	for _, c := range []struct {
		name         string
		copy, master ledger.Revision
		want         string
	}{
		{"whom it names", ledger.Revision{Author: "de1"}, ledger.Revision{Author: "maya"}, "de1"},
		{"by their full name", ledger.Revision{Author: "Maya Okafor"}, ledger.Revision{}, "maya"},
		{"whom its master names, before any commit", ledger.Revision{Cause: ledger.Saved, Commit: byFr1}, ledger.Revision{Author: "maya"}, "maya"},
		{"a stranger is passed over", ledger.Revision{Author: "Somebody Else"}, ledger.Revision{Commit: byMaya}, "maya"},
		{"a rollout is the master's committer's", ledger.Revision{Cause: ledger.RolledOut, Commit: byFr1}, ledger.Revision{Commit: byMaya}, "maya"},
		{"a save is its own committer's", ledger.Revision{Cause: ledger.Saved, Commit: byFr1}, ledger.Revision{Commit: byMaya}, "fr1"},
		{"else the admins", ledger.Revision{Author: "Somebody Else"}, ledger.Revision{}, site.Admins},
	} {
		s.Update(func(tx *store.Tx) {
			ledger.PutRevision(tx, &c.master)
			c.copy.Master = c.master.ID
			if got := s.Notifier.Author(tx, c.copy); got != c.want {
				t.Errorf("%s: got %q, want %q", c.name, got, c.want)
			}
		})
	}
}

func TestMailIsGathered(t *testing.T) {
	type action func(*flowtest.Site, *store.Tx)
	tell := func(person string, kind desk.NoticeKind) action {
		return func(s *flowtest.Site, tx *store.Tx) {
			s.Notifier.Tell(tx, []string{person}, desk.Notice{Kind: kind, Text: "news"})
		}
	}
	assign := func(id engine.ItemID) action {
		return func(s *flowtest.Site, tx *store.Tx) {
			c := ledger.Card{ID: id, Assignees: []string{"approvers-fr"}, Item: desk.Item{Kind: desk.ReviewItem, Title: "Sale"}}
			ledger.PutCard(tx, c)
			s.Notifier.TellOfItem(tx, c.Assignees, c, site.EventAssigned)
		}
	}
	edit := func(id engine.ItemID, change func(*ledger.Card)) action {
		return func(_ *flowtest.Site, tx *store.Tx) { ledger.EditCard(tx, id, change) }
	}
	decided := edit(1, func(c *ledger.Card) { c.Ended = time.Now() })
	reassigned := edit(2, func(c *ledger.Card) { c.Assignees = []string{"de1"} })
	asSet := edit(1, func(c *ledger.Card) { c.Item.Members = []string{"/content/fr/a.md", "/content/fr/b.md"} })
	rejectSet := func(s *flowtest.Site, tx *store.Tx) {
		s.Notifier.Tell(tx, []string{"maya"}, desk.Notice{Kind: desk.NoticeRejected, Page: ledger.SetPath(7), Text: "news"})
	}
	flush := func(s *flowtest.Site, tx *store.Tx) { s.Notifier.Flush(tx) }
	message := tell("maya", desk.NoticeMessage)
	type script map[int]action // by second
	for _, c := range []struct {
		name   string
		script script
		want   []string // the second, the reader and the subject of each mail
	}{
		{"a burst is one mail", script{0: tell("maya", desk.NoticeRejected), 10: message, 20: tell("maya", desk.NoticeRejected)},
			[]string{"30 maya: 2 pages were rejected; 1 message"}},
		{"the next keeps the interval", script{0: message, 40: message, 200: message}, []string{"30 maya: 1 message", "330 maya: 2 messages"}},
		{"each person has their own", script{0: message, 10: tell("de1", desk.NoticeFailed)}, []string{"30 maya: 1 message", "40 de1: 1 failure"}},
		{"nobody without an address", script{0: tell("fr2", desk.NoticeMessage)}, nil},
		{"a flush does not wait", script{0: message, 10: flush}, []string{"10 maya: 1 message"}},
		{"each item once", script{0: assign(1), 10: assign(2), 20: assign(1)}, []string{"30 fr1: 2 pages wait for you"}},
		{"a set is no page", script{0: assign(1), 10: asSet}, []string{"30 fr1: 1 set of pages waits for you"}},
		{"a set and a page", script{0: assign(1), 10: asSet, 20: assign(2)}, []string{"30 fr1: 1 page and 1 set of pages wait for you"}},
		{"a rejected set", script{0: rejectSet}, []string{"30 maya: 1 set of pages was rejected"}},
		{"no item that is no longer theirs", script{0: assign(1), 10: decided, 40: assign(2), 50: reassigned}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := couriertest.NewSMTP(t, couriertest.SMTPOptions{})
			synctest.Test(t, func(t *testing.T) {
				s := flowtest.Open(t, fmt.Sprintf("mail: {host: %s, port: %d, tls: none, from: signoff@example.com}\n", server.Settings.Host, server.Settings.Port))
				var got []string
				for second := 0; second <= 400; second += 10 {
					if act := c.script[second]; act != nil {
						s.Update(func(tx *store.Tx) { act(s, tx) })
					}
					s.Check(s.Queue.Drain(t.Context()))
					for _, m := range server.Received()[len(got):] {
						got = append(got, fmt.Sprintf("%d %s%s", second, strings.TrimSuffix(m.To[0], "@example.com"), strings.TrimPrefix(m.Subject, "signoff")))
					}
					time.Sleep(10 * time.Second)
				}
				if !slices.Equal(got, c.want) {
					t.Errorf("sent %q, want %q", got, c.want)
				}
			})
		})
	}
}
