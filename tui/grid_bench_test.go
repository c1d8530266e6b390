package tui_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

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

// largeSite is the sample site, with one family copied into 20 folders until there are n regional pages, all in review.
func largeSite(b *testing.B, n int) *host.Site {
	s := &sitetest.Site{TB: b, Dir: b.TempDir()}
	s.Must("init", "--sample")
	s.Must("sync")
	db, err := store.Open(filepath.Join(s.Dir, ".signoff", "state.db"), queue.Schema(), engine.Schema(), ledger.Schema())
	if err != nil {
		b.Fatal(err)
	}
	const regions, batch = 12, 200
	for from := 0; from*regions < n && err == nil; from += batch {
		err = db.Update(func(tx *store.Tx) error {
			card, _ := ledger.GetCard(tx, 1)
			first, _ := ledger.GetPage(tx, card.Page)
			family := ledger.GetFamily(tx, first.Family)
			for i := from; i < from+batch && i*regions < n; i++ {
				for _, p := range family {
					p.ID, p.Family, p.Campaign = ledger.NewPageID(tx), fmt.Sprintf("part-%02d/page-%d.md", i%20, i), ""
					p.Path = "/" + p.Region + "x/" + p.Family
					ledger.PutPage(tx, p)
					if !p.IsMaster() {
						card.ID, card.Page, card.Assignees, card.Item.Assignee = engine.ItemID(p.ID+1000), p.ID, []string{"ops"}, "ops"
						ledger.PutCard(tx, card)
					}
				}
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
	return site
}

// BenchmarkGrid times the grid of 100,000 pages on the real desk.
func BenchmarkGrid(b *testing.B) {
	d := largeSite(b, 100_000).Desk(desk.Caller{Person: "ops"})
	look := func(b *testing.B, filter string) desk.Board {
		board, err := d.Board(b.Context(), desk.BoardQuery{Selection: desk.Selection{Filter: filter}})
		if err != nil {
			b.Fatal(err)
		}
		return board
	}
	b.Run("Look", func(b *testing.B) { // only the first count is from nothing, so it is timed by itself
		looks := 1
		for look(b, "").Uncounted > 0 {
			looks++
		}
		counting := b.Elapsed()
		for b.Loop() {
			look(b, "")
		}
		b.ReportMetric(counting.Seconds(), "s/first-count")
		b.ReportMetric(float64(looks), "looks/first-count")
	})
	b.Run("Filter", func(b *testing.B) {
		for b.Loop() {
			if !slices.ContainsFunc(look(b, "page-7 region:fr").Regions, func(r desk.BoardRegion) bool { return r.Pages > 1000 }) {
				b.Fatal("too few matches")
			}
		}
	})
	b.Run("AfterAChange", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			if _, err := d.SetAbsence(b.Context(), desk.Absence{Person: "fr1"}); err != nil {
				b.Fatal(err)
			}
			b.StartTimer()
			look(b, "")
		}
	})
	atBothSizes(b, "KeyToFrame", func(b *testing.B, w, h int) {
		screen := tui.NewBench(b, d, w, h)
		for _, r := range "2[" { // the whole site comes before the first campaign
			screen.Press(letter(r))
		}
		for i := 0; b.Loop(); i++ {
			screen.Press(letter(rune("jk"[i/10%2])))
		}
	})
}
