package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestExitCodesWithAndWithoutAnOwner(t *testing.T) {
	t.Parallel()
	for _, served := range []bool{false, true} {
		t.Run(fmt.Sprint("served ", served), func(t *testing.T) {
			t.Parallel()
			s := saleInReview(t, "")
			if served {
				s.spawnServe()
			}
			for line := range strings.Lines(`0 init
				0 adopt
				0 sync
				0 check
				0 version
				0 why content/fr/sale.md
				0 inbox --all
				0 show content/fr/sale.md
				0 instances --state SUSPENDED
				1 show 999
				1 show content/fr/nothing.md
				1 approve content/fr/sale.md --as de1
				1 approve content/en/sale.md
				0 approve content/fr/sale.md --as fr1
				1 approve content/fr/sale.md --as fr2
				1 campaigns summer --exit-code
				0 campaigns summer
				1 campaigns winter
				2 reject content/de/sale.md
				2 reject content/de/sale.md --reason=
				0 reject content/de/sale.md --reason=no
				0 notices --as maya
				0 pages --region fr --status live
				0 history content/fr/sale.md --csv
				1 history content/fr/nothing.md
				2 approve
				2 why
				2 sync now
				2 inbox --everything
				2 pages --status asleep
				2 instances --state asleep
				2 aprove`) {
				words := strings.Fields(line)
				r := s.Run(words[1:]...)
				if done := r.Code == 0; fmt.Sprint(r.Code) != words[0] || done && r.Out == "" || !done && r.Err == "" && !slices.Contains(words, "--exit-code") {
					t.Errorf("%s: %+v", strings.TrimSpace(line), r)
				}
			}
			s.wantLive(saleFrench, s.Read(saleFrench))
		})
	}
}

func TestAnAttachedProcessTakesOver(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			s := saleInReview(t, "")
			owner := s.spawnServe()
			d := s.watch() // attached, as an inbox would be
			s.check(owner.Process.Signal(signal))
			if err := owner.Wait(); err != nil && signal == syscall.SIGTERM {
				t.Errorf("serve did not stop cleanly: %v", err)
			}
			sitetest.Await(t, d, "the takeover", func(o desk.Overview) bool { return o.Watching })
			s.Replace(saleMaster, "30%", "40%")
			s.until(d, "the new owner's watcher", func() bool { return s.inReview(saleFrench, "40%") })
			s.Must("approve", saleFrench, "--as", "fr1")
			s.wantText("published"+saleFrench, "40%")
		})
	}
}

func TestAReviewThatIsLeftEscalatesAndIsNeverApproved(t *testing.T) {
	t.Parallel()
	s := story{sitetest.New(t, sitetest.Settings)}
	s.Replace("workflows/models/regional-campaign-approval.yaml", "after: 24h", "after: 50ms")
	s.Write(saleMaster, saleText)
	s.until(s.watch(), "the escalation", func() bool { return len(sitetest.JSON[[]desk.Item](s.Site, "inbox", "--as", "lead")) == 2 })
	// Two that escalate together are one notice.
	if notices := s.Must("notices", "--as", "lead"); strings.Count(notices, "overdue")+strings.Count(notices, "and 1 other page") != 2 {
		t.Errorf("the lead's notices:\n%s", notices)
	}
	s.wantLive(saleFrench, "")
	s.Must("approve", saleFrench, "--as", "fr1")
	s.Must("approve", saleGerman, "--as", "lead")
}

func TestMovesAndAssetsUnderTheWatcher(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "assets: [static]\n")
	s.Write("static/logo.png", "first")
	s.Write(saleFrench, s.Read(saleFrench)+"\n![Seulement ici](/logo.png)\n")
	d := s.watch()
	for _, move := range []struct{ from, to, copy string }{
		{"sale.md", "shop/offer.md", "shop/offer.md"},
		{"shop", "store", "store/offer.md"},
		{"store/offer.md", "sale.md", "sale.md"},
	} {
		s.check(os.MkdirAll(s.Path("content/en/shop"), 0o755))
		s.check(os.Rename(s.Path("content/en/"+move.from), s.Path("content/en/"+move.to)))
		s.until(d, "the move to "+move.to, func() bool { return s.inReview("/content/fr/"+move.copy, "Seulement ici") })
		if items, files := s.items(), s.tree("content/fr"); len(items) != 2 || len(files) != 1 {
			t.Fatalf("after the move to %s: items %+v, files %q", move.to, items, files)
		}
	}
	s.Must("approve", saleFrench)
	s.Write("static/logo.png", "second")
	s.until(d, "the changed asset", func() bool { return s.inReview(saleFrench, "") })
	s.wantLive("/static/logo.png", "first")
}
