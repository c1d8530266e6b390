package crash

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/test/released"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// A migration is over in moments, so its kills are timed from the writes to the store.
func TestKillsDuringAMigration(t *testing.T) {
	random, left := rand.New(rand.NewPCG(*seed, 0)), map[string]int{}
	for n := range max(*kills/5, 1) {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			s := released.Unpack(t, "../e2e/testdata/stores/format-1.zip")
			for range 1 + n%2 { // the second is of the process that takes the migration up again
				killAfterWrite(s, time.Duration(random.Int64N(1<<random.IntN(14)))*time.Microsecond)
			}
			left[migrationStage(s)]++
			released.CheckWhole(s)
			released.Finish(s)
		})
	}
	t.Logf("stores by how they were left: %v", left)
}

// killAfterWrite has a process open the site, and kills it some time after its first write to the store.
func killAfterWrite(s *sitetest.Site, delay time.Duration) {
	writes, err := fsnotify.NewWatcher()
	if err != nil {
		s.Fatal(err)
	}
	defer writes.Close()
	cmd := s.Command("pages")
	if err = writes.Add(s.Path(".signoff/state.db")); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.Fatal(err)
	}
	go func() {
		if _, written := <-writes.Events; written {
			time.Sleep(delay)      // the moment of the kill
			_ = cmd.Process.Kill() // it may have ended
		}
	}()
	if err := cmd.Wait(); err != nil && cmd.ProcessState.Exited() {
		s.Fatal(err)
	}
}

// migrationStage looks at a copy of the store, with no schema, which would migrate it.
func migrationStage(s *sitetest.Site) string {
	scratch := &sitetest.Site{TB: s.TB, Dir: s.TempDir()}
	scratch.Write("state.db", s.Read(".signoff/state.db"))
	db, err := store.Open(scratch.Path("state.db"))
	if err != nil {
		s.Fatal(err)
	}
	defer db.Close()
	stage := "migrated"
	err = db.View(func(tx *store.Tx) error {
		if format, _ := store.Table[int]("format").Get(tx, store.Name(ledger.Schema().Name)); format == 1 {
			stage = "at format 1"
		} else if ledger.GetSite(tx).Ungrouped {
			stage = "between its two commits"
		}
		return nil
	})
	if err != nil {
		s.Fatal(err)
	}
	return stage
}
