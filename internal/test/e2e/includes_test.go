package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestAnUpgradedSiteGetsItsIncludesWithNoReview(t *testing.T) {
	t.Parallel()
	s := &sitetest.Site{TB: t, Dir: t.TempDir()}
	s.Write("signoff.yaml", "language: en\nlayout: {master: 'en/{page}.{ext}', region: '{region}/{page}.{ext}'}\nregions: {fr: {approvers: anne}}\nprivate: [parts]\n")
	s.Write("en/a.md", "Hello.\n\n<!--@include: ../parts/offer.md-->\n")
	s.Write("fr/a.md", "Bonjour.\n\n<!--@include: ../parts/offer.md-->\n")
	s.Write("parts/offer.md", "-20%\n")
	s.Must("init")
	s.Must("adopt")

	// Being private has kept the file from being pinned. The rest is what the migration does.
	s.Write("signoff.yaml", strings.Replace(s.Read("signoff.yaml"), "private: [parts]\n", "", 1))
	db, err := store.Open(filepath.Join(s.Dir, ".signoff", "state.db"), queue.Schema(), engine.Schema(), ledger.Schema())
	if err != nil {
		t.Fatal(err)
	}
	err = db.Update(func(tx *store.Tx) error {
		ledger.EditSite(tx, func(s *ledger.Site) { s.Upgraded, s.Setup = true, "" })
		for p := range ledger.Pages(tx) {
			head := ledger.GetRevision(tx, p.Head)
			head.NamedOnly = true
			ledger.PutRevision(tx, &head)
		}
		return nil
	})
	if err != nil || db.Close() != nil {
		t.Fatal(err)
	}

	for _, args := range [][]string{{"sync", "--dry-run"}, {"sync"}} {
		if out := s.Must(args...); !strings.Contains(out, "0 reviews") && !strings.Contains(out, "Nothing") {
			t.Errorf("%s says: %s", args, out)
		}
	}
	s.Write("parts/offer.md", "-90%\n")
	s.Must("sync")
	if live, items := s.Read("published/parts/offer.md"), sitetest.JSON[[]desk.Item](s, "inbox", "--all"); live != "-20%\n" || len(items) != 1 {
		t.Errorf("after a change, %q is live and %d items are open; want the old text and one review", live, len(items))
	}
}
