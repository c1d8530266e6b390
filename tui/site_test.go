package tui_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/tui"
)

// crowdedDesk is the real desk of an approver of the sample site who has n
// open items. They are copies of the sample's 108, so each shows a real page.
// So many in a row have the same change.
func crowdedDesk(b *testing.B, n, alike int) desk.Desk {
	s := &sitetest.Site{TB: b, Dir: b.TempDir()}
	s.Must("init", "--sample")
	s.Must("sync")
	db, err := store.Open(filepath.Join(s.Dir, ".signoff", "state.db"), queue.Schema(), engine.Schema(), ledger.Schema())
	if err != nil {
		b.Fatal(err)
	}
	const sample, batch = 108, 2000
	for from := 0; from < n && err == nil; from += batch {
		err = db.Update(func(tx *store.Tx) error {
			for i := from; i < min(from+batch, n); i++ {
				c, ok := ledger.GetCard(tx, engine.ItemID(i%sample+1))
				if !ok {
					return fmt.Errorf("the sample has no item %d", i%sample+1)
				}
				c.ID, c.Assignees = engine.ItemID(i+1), []string{"approvers-fr"}
				c.Item.Title, c.Item.Campaign = fmt.Sprint("Soldes#", i), fmt.Sprintf("campaign-%04d", i/sample)
				c.Item.Due = new(tx.Now().Add(24*time.Hour + time.Duration(i)*time.Second))
				if alike > 1 {
					ledger.PutLive(tx, ledger.Live{Page: c.Page, Approved: c.Revision, Current: &ledger.Release{Revision: c.Revision}})
					c.Difference = ledger.Difference{From: c.Revision, Sum: fmt.Sprint(i / alike)}
					c.Item.Region, c.Item.Language, c.Item.Checks = "fr", "fr", nil
				}
				ledger.PutCard(tx, c)
				ledger.PutWords(tx, c.ID, ledger.WordsOf(string(ledger.PeekBytes(tx, ledger.GetRevision(tx, c.Revision).Hash))))
			}
			return nil
		})
	}
	if err := errors.Join(err, db.Close()); err != nil {
		b.Fatal(err)
	}
	site, err := host.Open(b.Context(), s.Dir, host.Options{Version: cli.Version()})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		if err := site.Close(); err != nil {
			b.Error(err)
		}
	})
	return site.Desk(desk.Caller{Person: "fr1"})
}

func atBothSizes(b *testing.B, name string, run func(b *testing.B, w, h int)) {
	b.Run(name+"/80x24", func(b *testing.B) { run(b, 80, 24) })
	b.Run(name+"/250x70", func(b *testing.B) { run(b, 250, 70) })
}

func letter(r rune) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}} }

// BenchmarkInbox times the screens on the real desk, up to the frame that has
// every answer. Writing that frame to a terminal is not included.
func BenchmarkInbox(b *testing.B) { benchmarkRows(b, 100_000, 1) }

// BenchmarkInboxOfGroups is [BenchmarkInbox] with each change on 100 pages.
func BenchmarkInboxOfGroups(b *testing.B) { benchmarkRows(b, 1000, 100) }

func benchmarkRows(b *testing.B, items, alike int) {
	d := crowdedDesk(b, items*alike, alike)
	atBothSizes(b, "FirstFrame", func(b *testing.B, w, h int) {
		for b.Loop() {
			if _, total := tui.NewBench(b, d, w, h).Place(); total != items {
				b.Fatalf("%d items", total)
			}
		}
	})
	atBothSizes(b, "KeyToFrame", func(b *testing.B, w, h int) {
		screen := tui.NewBench(b, d, w, h)
		for b.Loop() {
			screen.Press(letter('j'))
		}
		if at, _ := screen.Place(); at != min(b.N, items-1) {
			b.Fatalf("the cursor is on item %d after %d keys", at, b.N)
		}
	})
}

// BenchmarkFilterKeystroke types and deletes a digit over 10,000 items, to the frame that shows the matches.
func BenchmarkFilterKeystroke(b *testing.B) {
	d := crowdedDesk(b, 10_000, 1)
	atBothSizes(b, "Words", func(b *testing.B, w, h int) {
		screen := tui.NewBench(b, d, w, h)
		for _, r := range "/campaign soldes#7" {
			screen.Press(letter(r))
		}
		keys := []tea.KeyMsg{letter('7'), {Type: tea.KeyBackspace}}
		for i := 0; b.Loop(); i++ {
			screen.Press(keys[i%2])
			if _, got := screen.Place(); got != []int{111, 1111}[i%2] {
				b.Fatalf("%d matches", got)
			}
		}
	})
}

// BenchmarkFilterText seeks a new word each time, which no page has, so that the text of all 100,000 is read.
func BenchmarkFilterText(b *testing.B) {
	d := crowdedDesk(b, 100_000, 1)
	for i := 0; b.Loop(); i++ {
		if inbox, err := d.Inbox(b.Context(), desk.InboxQuery{Filter: fmt.Sprintf("emballage%06d", i), Limit: 50}); err != nil || inbox.Total != 0 {
			b.Fatalf("%d items: %v", inbox.Total, err)
		}
	}
}
