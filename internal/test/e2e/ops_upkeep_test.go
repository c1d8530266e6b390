package e2e

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestABackupOfARunningSiteRestores(t *testing.T) {
	t.Parallel()
	s, backup := sitetest.New(t, sitetest.Settings), filepath.Join(t.TempDir(), "state.db")
	s.Write("content/en/sale.md", "Save 30%.\n")
	s.Must("sync")
	running := s.Serve()
	s.Must("approve", "content/fr/sale.md", "--as", "fr1")
	s.Must("backup", backup)
	for _, own := range []string{".signoff/state.db", "published/content/state.db"} {
		if r := s.Run("backup", s.Path(own)); r.Code != 1 || !strings.Contains(r.Err, "only signoff writes") {
			t.Errorf("a backup to %s: %+v", own, r)
		}
	}
	s.Must("backup", backup)
	if r := s.Run("backup", s.Path("signoff.yaml")); r.Code != 1 || !strings.Contains(r.Err, "is not a backup") || s.Read("signoff.yaml") != sitetest.Settings {
		t.Errorf("a backup over the settings: %+v", r)
	}
	history, inbox := s.Must("history"), s.Must("inbox", "--all")
	if err := running.Close(); err != nil {
		t.Fatal(err)
	}

	data, err := os.ReadFile(backup)
	for _, lost := range []string{".signoff", "published"} {
		if err := errors.Join(err, os.RemoveAll(s.Path(lost))); err != nil {
			t.Fatal(err)
		}
	}
	s.Write(".signoff/state.db", string(data))
	s.Must("sync")
	s.Must("verify")
	if !strings.HasPrefix(s.Must("history"), history) || s.Must("inbox", "--all") != inbox || s.Read("published/content/fr/sale.md") != s.Read("content/fr/sale.md") {
		t.Error("the site is not as it was")
	}
	if s.Read(".signoff/.gitignore") == "" {
		t.Error("git would see the restored store")
	}
	s.Must("approve", "content/de/sale.md", "--as", "de1")
}

func TestPurgeGivesTheSpaceBack(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	s.Serve()
	for n := range 10 { // each with its own large version of the model, and large metadata
		s.Write("workflows/models/big.yaml", fmt.Sprintf("tool: true\ndescription: %s\nsteps: [{id: a, run: noop}]\n", strings.Repeat("y", 100_000+n)))
		s.Must("start", "big", "--set", "notes="+strings.Repeat("x", 100_000))
	}
	p := sitetest.JSON[desk.Purge](s, "purge", "--older-than", "0s")
	if size := len(s.Read(".signoff/state.db")); p.Instances != 10 || p.BytesBefore < 1e6 || size > 500_000 {
		t.Errorf("%+v left %d bytes", p, size)
	}
	s.Must("start", "big")
}

func TestPurgeRemovesWhatAKilledCommandLeft(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	s.Write("static/a.css", "a")
	s.Must("package", "build", "p", "static")
	s.Must("runner", "pause")
	s.Write("static/a.css", "b")
	s.Run("package", "install", "p")
	left, own := ".signoff/backup-"+rand.Text()+".db", ".signoff/backup-monday.db"
	s.Write(left, "x")
	s.Write(own, "x")
	files, _ := filepath.Glob(s.Path(".signoff/*-*"))
	for _, file := range files {
		if err := os.Chtimes(file, time.Time{}, time.Now().AddDate(0, 0, -2)); err != nil {
			t.Fatal(err)
		}
	}
	s.Must("purge")
	s.Must("runner", "resume")
	s.Must("sync")
	if s.Read(left) != "" || s.Read(own) == "" || s.Read("static/a.css") != "a" {
		t.Errorf("of %q, only %s should be gone, and the install should finish", files, left)
	}
}

func TestAScheduleThatCannotStartIsAProblemBeforeItsTime(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	s.Write("signoff.yaml", `schedules:
  a: {model: sitemp, cron: "@yearly"}
  b: {model: regional-campaign-approval, cron: "@yearly"}
`+sitetest.Settings)
	for _, command := range []string{"check", "status"} {
		r := s.Run(command)
		for _, want := range []string{`signoff.yaml:2: schedule a: `, `did you mean "sitemap"`, `signoff.yaml:3: schedule b: regional-campaign-approval needs a page`} {
			if r.Code != 1 || !strings.Contains(r.Err, want) {
				t.Errorf("%s does not say %q: %+v", command, want, r)
			}
		}
	}
}

func TestASchedulePublishesTheSitemapAndRemindsOfOverdueReviews(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings+"url: https://example.com\n")
	s.Replace("workflows/models/regional-campaign-approval.yaml", "after: 24h", "after: 1ms")
	for _, name := range []string{"a", "b"} {
		s.Write("content/en/"+name+".md", "Save on "+name+".\n")
	}
	d := s.Serve().Desk(desk.Caller{Person: "ops"})
	sitetest.Await(t, d, "four overdue items", func(desk.Overview) bool { return sitetest.JSON[desk.SiteStatus](s, "status").Overdue == 4 })
	s.Must("approve", "content/de/a.md", "content/de/b.md", "--as", "de1")

	at := time.Now().Add(-time.Hour).Format(time.RFC3339)
	s.Write("signoff.yaml", s.Read("signoff.yaml")+fmt.Sprintf(`schedules:
  map: {model: sitemap, at: %q}
  nudge: {model: remind-overdue, at: %[1]q}
  nightly: {model: sitemap, cron: "0 3 29 2 *", time_zone: Asia/Tokyo}
`, at))
	sitetest.Await(t, d, "the sitemap and the reminder", func(desk.Overview) bool {
		return strings.Contains(s.Read("published/sitemap.xml"), "https://example.com/de/b/") &&
			strings.Contains(s.Must("notices", "--as", "fr2"), "2 reviews are overdue: /content/fr/")
	})
	if notices := s.Must("notices", "--as", "de1"); strings.Contains(notices, "are overdue") {
		t.Errorf("de1 has nothing overdue, and was told:\n%s", notices)
	}
	all := sitetest.JSON[[]desk.Schedule](s, "schedules")
	if all[0].Next != nil || all[0].Outcome != "completed" || all[2].Last != nil || all[2].Next.Format("01-02 15:04 -07") != "02-29 03:00 +09" {
		t.Errorf("%+v", all)
	}
}
