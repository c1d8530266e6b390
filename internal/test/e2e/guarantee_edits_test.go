package e2e

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/host/local"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// crashInRollout leaves the site as a crash would that comes after the intent
// to write the French copy is committed, and before the write is confirmed.
func (s story) crashInRollout(written bool) {
	s.Helper()
	d, site := s.attach("ops")
	parts := d.(*local.Desk).Site
	_, err := parts.Intake.Take(s.Context(), intake.Request{Scan: true})
	s.check(err)
	committed := s.Read(".signoff/state.db")
	if written {
		var p ledger.Page
		s.check(parts.DB.View(func(tx *store.Tx) error { p, _ = ledger.PageAt(tx, saleFrench); return nil }))
		folder, err := disk.Open(s.Dir)
		s.check(err)
		defer folder.Close()
		_, err = rollout.Write(folder, parts.DB, []ledger.PageID{p.ID})
		s.check(err)
	}
	s.check(site.Close())
	s.Write(".signoff/state.db", committed)
	if strings.Contains(s.Read(saleFrench), "40%") != written {
		s.Fatalf("written is to be %v, and the copy is:\n%s", written, s.Read(saleFrench))
	}
}

func TestGuarantee5ACrashBetweenWritingAndRecording(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ written, edited bool }{{false, false}, {true, false}, {false, true}, {true, true}} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			t.Parallel()
			s := saleInReview(t, "")
			s.Replace(saleMaster, "30%", "40%")
			s.crashInRollout(c.written)
			edit, saves := "", 0
			if c.edited {
				edit, saves = "\nSeulement ici.\n", 1
				s.Write(saleFrench, s.Read(saleFrench)+edit)
			}
			s.Must("sync")
			// The pseudo translator words every region alike.
			if got, want := s.Read(saleFrench), s.Read(saleGerman)+edit; got != want || !strings.Contains(got, "40%") {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
			if got := s.events(saleFrench, "saved"); len(got) != saves {
				t.Errorf("want %d saves by a person, got %+v", saves, got)
			}
			s.item(saleFrench)
			s.Must("approve", saleFrench)
			s.wantLive(saleFrench, s.Read(saleFrench))
		})
	}
}

func TestGuarantee5EditsRacingRollouts(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	d := s.watch()
	const rounds = 12
	var notes []string
	for round := range rounds {
		s.Write(saleMaster, strings.Replace(saleText, "30%", fmt.Sprint(40+round, "%"), 1))
		var rolling sync.WaitGroup
		rolling.Go(func() { s.Run("sync") })
		// Each commit of the rollout is a moment at which to save.
		commits := round % 4
		sitetest.Await(t, d, "the rollout", func(desk.Overview) bool {
			commits--
			return commits < 0 || strings.Contains(s.Read(saleGerman), fmt.Sprint(40+round, "%"))
		})
		notes = append(notes, fmt.Sprintf("Note locale %c.", 'A'+round))
		s.check(os.WriteFile(s.Path("content/fr/.buffer"), []byte(s.Read(saleFrench)+"\n"+notes[round]+"\n"), 0o644))
		s.check(os.Rename(s.Path("content/fr/.buffer"), s.Path(saleFrench)))
		rolling.Wait()
		s.Must("sync")
		s.wantText(saleFrench, notes...)
	}
	if !s.inReview(saleFrench, "") {
		t.Error("the file is not what is in review")
	}
}

func TestGuarantee5AStaleBufferAndAFileInTheWay(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	buffer, first := s.Read(saleFrench), s.item(saleFrench)
	s.Replace(saleMaster, "30%", "40%")
	s.Must("sync")
	s.Write(saleFrench, buffer+"\nSeulement ici.\n")
	s.Write("content/en/boots.md", "Boots.\n")
	s.Write("content/fr/boots.md", "Mes bottes.\n")
	s.Must("sync")
	s.wantText(saleFrench, "30%", "Seulement ici.")
	s.wantFailure("outdated", "approve", saleFrench)
	if got := s.Read("content/fr/boots.md"); got != "Mes bottes.\n" {
		t.Errorf("a file that signoff did not make became %q", got)
	}
	if shown := s.Run("show", string(first.ID)).Out; !strings.Contains(shown, "Save 30% until Sunday.") {
		t.Errorf("the first revision is not shown again:\n%s", shown)
	}
}

func TestGuarantee5AnEditThatAnInterruptedWriteDisplaced(t *testing.T) {
	t.Parallel()
	for _, savedAgain := range []bool{false, true} {
		s := saleInReview(t, "")
		displaced := s.Read(saleFrench) + "\nSeulement ici.\n"
		s.Replace(saleMaster, "30%", "40%")
		s.crashInRollout(true)
		s.Write(disk.Aside(saleFrench), displaced)
		if savedAgain {
			s.Write(saleFrench, s.Read(saleFrench)+"\nPlus tard.\n")
		}
		s.Must("sync")
		if savedAgain {
			if kept := s.events(saleFrench, "recovered"); len(kept) != 1 || kept[0].Comment != displaced {
				t.Errorf("the history has %+v", kept)
			}
		} else {
			s.wantText(saleFrench, "Seulement ici.", "40%")
		}
		if files := s.tree("content/fr"); len(files) != 1 {
			t.Errorf("left behind: %q", files)
		}
	}
}
