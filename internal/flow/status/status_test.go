package status_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

const (
	master = "content/en/a.md"
	french = "content/fr/a.md"
	german = "content/de/a.md"
	hero   = "content/en/hero.png"
)

type step func(*sitetest.Site)

func run(args ...string) step { return func(s *sitetest.Site) { s.Must(args...) } }

// write saves a file and syncs, which fails for a page that cannot be read.
func write(name, content string) step {
	return func(s *sitetest.Site) {
		s.Write(name, content)
		s.Run("sync")
	}
}

func remove(name string) step {
	return func(s *sitetest.Site) {
		if err := os.Remove(s.Path(name)); err != nil {
			s.Fatal(err)
		}
		s.Must("sync")
	}
}

func save(front, body string) step {
	return write(master, "---\ntitle: Sale\nauthor: maya\ncampaignId: summer\n"+front+"\n---\n"+body+"\n")
}

func setting(old, replacement string) step {
	return func(s *sitetest.Site) { s.Replace("signoff.yaml", old, replacement) }
}

// is asserts the French copy's status, who must act, and how its detail starts.
func is(status desk.Status, holder, detail string) step {
	return func(s *sitetest.Site) {
		s.Helper()
		pages := sitetest.JSON[[]desk.Page](s, "pages", "--region", "fr")
		if len(pages) != 1 {
			s.Fatalf("the pages are %+v", pages)
		}
		p := pages[0]
		if p.Status != status || p.Holder != holder || !strings.HasPrefix(p.Detail, detail) || detail == "" && p.Detail != "" {
			s.Fatalf("it is %s with %q: %q; want %s with %q: %q", p.Status, p.Holder, p.Detail, status, holder, detail)
		}
	}
}

func TestWhereAPageStands(t *testing.T) {
	saved, changed := save("", "One."), save("", "Two.")
	approve, approveGerman := run("approve", french, "--as", "fr1"), run("approve", german, "--as", "de1")
	reject := run("reject", french, "--as", "fr1", "--reason", "Too long")
	newPicture := []step{
		func(s *sitetest.Site) { s.Write(hero, "red") }, save("", "![Hero](/content/en/hero.png)"), approve, approveGerman, write(hero, "blue"), approve,
	}
	const rival = "/content/de/a.md is live with another version of /content/en/hero.png"
	for name, steps := range map[string][]step{
		"in review, then live":   {saved, is(desk.InReview, "approvers-fr", ""), approve, is(desk.Live, "", "")},
		"rejected, until a save": {saved, reject, is(desk.Rejected, "maya", "Too long"), changed, is(desk.InReview, "approvers-fr", "")},
		"translating":            {setting("pseudo: {type: pseudo}", "pseudo: {type: xliff}"), saved, is(desk.Translating, "pseudo", "")},
		"missing":                {func(s *sitetest.Site) { s.Write(master, "One.\n") }, run("adopt"), is(desk.Missing, "", "")},
		"unreviewed":             {saved, run("abort", "1"), run("abort", "2"), is(desk.Unreviewed, "", "no workflow is at work on it")},
		"failed":                 {saved, write(french, "---\ntitle: [\n---\n"), is(desk.Failed, "admins", "content/fr/a.md:")},
		"failed with its master": {saved, approve, write(master, "---\ntitle: [\n---\n"), is(desk.Failed, "admins", "content/en/a.md:")},
		"unpublished":            {saved, approve, run("unpublish", french, "--yes"), is(desk.Unpublished, "", "")},
		"rolled back":            {saved, approve, changed, approve, run("rollback", french), is(desk.Outdated, "", "an earlier revision is live")},
		"detached":               {saved, approve, run("detach", french), changed, is(desk.Live, "", "detached from its master")},
		"orphan": {
			saved, approve, remove(master), run("reject", french, "--as", "fr1", "--reason", "We need it"), is(desk.Orphan, "", "it has no master"),
		},
		"waits for its time": {
			setting("language: en", "language: en\ntime_zone: Asia/Tokyo"), save("publishAt: 2999-01-01 00:00 UTC", "One."), approve,
			is(desk.Scheduled, "", "goes live on Tue 1 Jan 2999 at 09:00 JST"),
			save("publishAt: 2999-02-01", "One."), is(desk.InReview, "approvers-fr", "an earlier, approved revision is suspended: its dates have changed"),
		},
		"waits for its campaign": {
			setting("language: en", "language: en\nhold_campaigns: true"), saved, approve,
			is(desk.Scheduled, "", "goes live when every region has approved its campaign"),
		},
		"waits for another review": {
			saved, run("start", "parallel-approval", french, "--set", "reviewers=lead"), approve,
			is(desk.InReview, "lead", "waits for lead at "),
		},
		"waits for a page that shares its file": slices.Concat(newPicture, []step{
			is(desk.Scheduled, "approvers-de", "waits for approvers-de: "+rival+"; they go live together"),
			run("reject", german, "--as", "de1", "--reason", "Too blue"),
			is(desk.Scheduled, "maya", "waits for maya: "+rival+", and de1 rejected its change"),
		}),
		"waits for another rollback": slices.Concat(newPicture, []step{
			approveGerman,
			func(s *sitetest.Site) { s.Run("rollback", french) }, // which fails, since it is not live yet
			is(desk.Live, "", "an earlier, approved revision waits for an admin: "+rival+"; roll that page back too"),
		}),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := sitetest.New(t, sitetest.Settings)
			for _, do := range steps {
				do(s)
			}
		})
	}
}
