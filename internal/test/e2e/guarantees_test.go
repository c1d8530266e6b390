package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// attach opens the site as a command does, and returns a person's desk.
func (s story) attach(person string) (desk.Desk, *host.Site) {
	s.Helper()
	site, err := host.Open(s.Context(), s.Dir, host.Options{Version: cli.Version()})
	s.check(err)
	s.Cleanup(func() { _ = site.Close() })
	return site.Desk(desk.Caller{Person: person}), site
}

// holdApproval approves as the inbox does, leaving time to undo.
func (s story) holdApproval(d desk.Desk, page string, hold time.Duration) {
	s.Helper()
	outcomes, err := d.Decide(s.Context(), desk.Decision{Items: []desk.Ref{desk.Ref(page)}, Route: desk.RouteApprove, Hold: hold})
	s.check(err)
	if outcomes[0].Refusal != "" {
		s.Fatal(outcomes[0].Message)
	}
}

func (s story) wantLive(page, content string) {
	s.Helper()
	if got := s.Read("published" + page); got != content {
		s.Fatalf("live at %s:\n%s\nwant:\n%s", page, got, content)
	}
}

func TestGuarantee1ASaveJustAfterAnApproval(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	approved := s.Read(saleFrench)
	// A file in the folder's place keeps the release waiting until after the save.
	s.Write("published/content", "")
	s.Run("approve", saleFrench, "--as", "fr1")
	s.Replace(saleFrench, "30%", "90%")
	s.check(os.Remove(s.Path("published/content")))
	s.Must("sync")
	s.wantLive(saleFrench, approved)
	if got := s.item(saleFrench).Revision; got != revisionOf(s.Read(saleFrench)) {
		t.Errorf("the open item is on %s, not on the save", got)
	}
	s.Must("verify")
}

func TestGuarantee1ASaveDuringAHeldApproval(t *testing.T) {
	t.Parallel()
	for _, saved := range []string{saleFrench, saleMaster} {
		s := saleInReview(t, "")
		d, approved := s.watch(), s.Read(saleFrench)
		s.holdApproval(d, saleFrench, time.Hour)
		s.wantLive(saleFrench, "")
		s.Replace(saved, "30%", "90%")
		s.until(d, "the next review", func() bool { return s.inReview(saleFrench, "90%") })
		s.Must("sync")
		s.wantLive(saleFrench, approved)
	}
}

func TestGuarantee1NoModelPublishesUnreviewed(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	s.Write("workflows/models/shortcut.yaml", "title: Shortcut\nsteps:\n  - {id: publish, run: publish}\n")
	s.Must("reject", saleGerman, "--reason", "too plain")
	for _, page := range []string{saleFrench, saleGerman} {
		s.Run("start", "shortcut", page, "--set", "approvalStatus=approved")
		s.wantStatus(page, desk.Failed)
		s.Run("adopt")
		s.Run("sync")
		s.wantLive(page, "")
	}
}

func TestGuarantee2AChangeDuringReview(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	for i, saved := range []string{saleMaster, saleFrench, saleMaster} {
		ref := string(s.item(saleFrench).ID)
		if i == 2 {
			ref = saleFrench
		}
		s.Write(saved, s.Read(saved)+fmt.Sprintf("\nOffer %d.\n", 70+i))
		s.wantFailure("out of date", "approve", ref, "--as", "fr1", "--force")
		s.wantLive(saleFrench, "")
		if shown := s.Must("show", string(s.item(saleFrench).ID)); !strings.Contains(shown, fmt.Sprint(70+i)) {
			t.Errorf("the next item does not show the change:\n%s", shown)
		}
	}
}

func TestGuarantee3AHundredSimultaneousSaves(t *testing.T) {
	t.Parallel()
	s := story{sitetest.New(t, sitetest.Settings)}
	s.Write("content/fr/.keep", "")
	d := s.watch()
	var savers sync.WaitGroup
	for i := range 100 {
		savers.Go(func() {
			temporary := fmt.Sprintf("content/fr/.save%d", i)
			s.Write(temporary, fmt.Sprintf("Version %d.\n", i))
			if err := os.Rename(s.Path(temporary), s.Path(saleFrench)); err != nil {
				t.Error(err)
			}
			if i%10 == 0 { // some looks come in the midst of it, whatever the watcher gathers
				s.Run("sync")
			}
		})
	}
	savers.Wait()
	s.until(d, "the last save", func() bool { return s.inReview(saleFrench, "Version") })
	s.item(saleFrench)
	if live := slices.DeleteFunc(s.instances(), func(in desk.Instance) bool { return in.State == "ABORTED" }); len(live) != 1 {
		t.Errorf("live instances: %+v", live)
	}
	if r := s.Run("start", "regional-campaign-approval", saleFrench); r.Code != 1 {
		t.Errorf("a second start by hand: %+v", r)
	}
}

func TestGuarantee3EightSimultaneousDecisions(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	id := string(s.item(saleFrench).ID)
	var deciders []*exec.Cmd
	for i := range 8 {
		cmd := s.Command("approve", id, "--as", "fr1")
		if i%2 == 1 {
			cmd = s.Command("reject", id, "--as", "fr2", "--reason", "no")
		}
		cmd.Stderr = new(strings.Builder)
		s.check(cmd.Start())
		deciders = append(deciders, cmd)
	}
	var stood []int
	for i, cmd := range deciders {
		if cmd.Wait() == nil {
			stood = append(stood, i)
		} else if said := fmt.Sprint(cmd.Stderr); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(said, "has already") {
			t.Errorf("decision %d: %v: %s", i, cmd.ProcessState, said)
		}
	}
	if recorded := len(s.events(saleFrench, "approved")) + len(s.events(saleFrench, "rejected")); len(stood) != 1 || recorded != 1 {
		t.Fatalf("decisions %v were acknowledged, and %d recorded", stood, recorded)
	}
	s.wantStatus(saleFrench, []desk.Status{desk.Live, desk.Rejected}[stood[0]%2])
}

func TestGuarantee4KilledAfterADecision(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	approved, owner := s.Read(saleFrench), s.spawnServe()
	d, site := s.attach("fr1")
	s.Must("reject", saleGerman, "--as", "de1", "--reason", "too plain")
	s.holdApproval(d, saleFrench, 300*time.Millisecond)
	s.check(owner.Process.Kill())
	s.check(site.Close())
	_ = owner.Wait() // killed

	s.until(s.watch(), "the approval to take effect", func() bool { return len(s.events(saleFrench, "published")) == 1 })
	s.wantLive(saleFrench, approved)
	if notices := s.Must("notices", "--as", "maya"); strings.Count(notices, "too plain") != 1 {
		t.Errorf("the author's notices:\n%s", notices)
	}
}

// The owner dies with the decision recorded and its answer unsent.
func TestGuarantee4KilledWhilePublishing(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "agents:\n  live: {type: directory, path: published, after: [sh, after.sh]}\n")
	s.Write("after.sh", "if mv owner.pid killed.pid; then kill -9 $(cat killed.pid); fi\n")
	owner := s.spawnServe()
	s.Write("owner.pid", fmt.Sprint(owner.Process.Pid))
	s.Must("approve", saleFrench, "--as", "fr1")
	if err := owner.Wait(); err == nil || s.Read("killed.pid") == "" {
		t.Fatal("the owner was not killed")
	}
	s.wantStatus(saleFrench, desk.Live)
	if approvals := s.events(saleFrench, "approved"); len(approvals) != 1 {
		t.Errorf("the repeated request is recorded as %+v", approvals)
	}
}

func TestGuarantee6ChangesWhileStopped(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	before, err := os.Stat(s.Path(saleMaster))
	s.check(err)
	s.Replace(saleMaster, "30%", "40%") // the same size and, below, the same time
	s.check(os.Chtimes(s.Path(saleMaster), before.ModTime(), before.ModTime()))
	s.Write("content/en/new/boots.md", "Boots for 80 euros.\n")
	s.check(os.Remove(s.Path(saleGerman)))
	s.until(s.watch(), "the scan", func() bool { return s.inReview(saleFrench, "40%") && s.inReview("/content/de/new/boots.md", "80") })
	s.wantStatus(saleGerman, desk.Missing)
}

func TestGuarantee6SameBytesLitterAndOwnWrites(t *testing.T) {
	t.Parallel()
	s := story{sitetest.New(t, sitetest.Settings)}
	d := s.watch()
	s.Write(saleMaster, saleText)
	s.until(d, "the rollout", func() bool { return s.inReview(saleFrench, "pseudo") && s.inReview(saleGerman, "pseudo") })
	for _, page := range []string{saleMaster, saleFrench} {
		s.Write(page, s.Read(page))
	}
	for _, name := range []string{"a.md~", ".a.md.swp", ".#a.md", "a.md___jb_tmp___"} {
		s.Write("content/en/"+name, saleText)
	}
	// By the time that a later save is in review, the watcher has been through all of those.
	s.Write("content/fr/later.md", "Plus tard.\n")
	s.until(d, "the later save", func() bool { return s.inReview("/content/fr/later.md", "tard") })
	s.Must("sync")
	if all := s.instances(); len(all) != 3 {
		t.Errorf("want an instance for each of three pages, got %+v", all)
	}
}

func TestGuarantee7ABrokenPage(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ page, content, cause string }{
		"front matter":     {saleFrench, "---\ntitle: Soldes\nlang: [fr\n---\n", "content/fr/sale.md:"},
		"not UTF-8":        {saleFrench, "Soldes\n\nd'\xe9t\xe9\n", "content/fr/sale.md:3: "},
		"conflict markers": {saleFrench, "Soldes\n\n<<<<<<< HEAD\nici\n=======\nlà\n>>>>>>> other\n", "content/fr/sale.md:3: "},
		"date":             {saleMaster, "---\ntitle: Sale\npublishAt: 03/04/2026\n---\n", "content/en/sale.md:3: "},
		"dates in reverse": {saleFrench, "---\npublishAt: 2999-02-01\nunpublishAt: 2999-01-01\n---\n", "content/fr/sale.md:3: "},
		"master":           {saleMaster, "---\ntitle: a: b\n---\n", "content/en/sale.md:2: "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := saleInReview(t, "")
			good, old := s.Read(c.page), s.item(saleFrench)
			s.Write(c.page, c.content)
			s.Write("content/en/boots.md", "Boots.\n")
			s.wantFailure(c.cause, "sync")
			s.wantFailure(c.cause, "sync")
			s.wantStatus(saleFrench, desk.Failed)
			s.wantFailure("out of date", "approve", string(old.ID))
			s.Must("approve", "/content/fr/boots.md")
			if s.Read(c.page) != c.content {
				t.Error("the broken file was changed")
			}
			s.Write(c.page, good)
			s.Must("sync")
			if s.item(saleFrench).Revision != old.Revision {
				t.Error("the mended page is not the one that was in review")
			}
		})
	}
}

func TestGuarantee7ABrokenSetup(t *testing.T) {
	t.Parallel()
	const model, launcher = "workflows/models/regional-campaign-approval.yaml", "workflows/launchers/regional-campaigns.yaml"
	for name, c := range map[string]struct{ file, old, slip string }{
		"settings":            {"signoff.yaml", "{approvers: approvers-de", "{aprovers: approvers-de"},
		"unknown step":        {model, "run: publish", "run: pubish"},
		"dangling transition": {model, "approve: publish", "approve: nowhere"},
		"launcher":            {launcher, "[added,", "[aded,"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := saleInReview(t, "")
			above, _, _ := strings.Cut(s.Read(c.file), c.old)
			cause := fmt.Sprintf("%s:%d: ", c.file, 1+strings.Count(above, "\n"))
			s.Replace(c.file, c.old, c.slip)
			s.Write("content/en/boots.md", "Boots.\n")
			s.wantFailure(cause, "sync")
			s.Must("approve", "/content/de/boots.md", "--as", "de1") // by the last good files
			s.wantStatus("/content/de/boots.md", desk.Live)
			d := s.watch()
			s.untilProblem(d, cause)
			s.Replace(c.file, c.slip, c.old)
			s.untilProblem(d, "")
		})
	}
}

func TestGuarantee2AMasterEditedInTheInbox(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	old := s.item(saleFrench)
	s.Must("start", "parallel-approval", saleMaster, "--set", "reviewers=lead")
	d := s.watch()
	_, err := d.Edit(t.Context(), desk.Edit{Item: s.item(saleMaster).ID, Kind: desk.EditPage, Text: strings.Replace(saleText, "30%", "40%", 1)})
	s.check(err)
	s.wantFailure("out of date", "approve", string(old.ID))
	s.until(d, "the rollout", func() bool { return s.inReview(saleFrench, "40%") && s.inReview(saleMaster, "40%") })
}
