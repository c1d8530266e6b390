package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

// A checkout is a site in git.
type checkout struct{ *sitetest.Site }

func (c checkout) git(args ...string) {
	c.Helper()
	cmd := exec.Command("git", append([]string{"-C", c.Dir, "-c", "user.name=Maya", "-c", "user.email=maya@example.com"}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		c.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
}

func (c checkout) commit(paths ...string) {
	c.Helper()
	c.git(append([]string{"add", "--all"}, paths...)...)
	c.git("commit", "--quiet", "--message", "Save")
}

func (c checkout) clone() checkout {
	c.Helper()
	clone := checkout{&sitetest.Site{TB: c.TB, Dir: c.TempDir()}}
	c.git("clone", "--quiet", ".", clone.Dir)
	return clone
}

func (c checkout) wantStatuses(want ...string) {
	c.Helper()
	var got []string
	for _, p := range sitetest.JSON[[]desk.Page](c.Site, "pages", "--region", "fr") {
		got = append(got, strings.TrimPrefix(p.Page, "/content/fr/")+" "+string(p.Status))
	}
	if !slices.Equal(got, want) {
		c.Errorf("the French pages are %q; want %q", got, want)
	}
}

// newCheckout returns a site with three masters, whose settings are yet to be committed.
func newCheckout(t *testing.T) checkout {
	testenv.Program(t, "git")
	c := checkout{sitetest.New(t, sitetest.Settings)}
	c.Write(".gitignore", "published/\n")
	c.Write("content/en/a.md", "Boots.\n\n![Boots](/boots.png)\n")
	c.Write("static/boots.png", "boots")
	c.Write("content/en/b.md", "Coats.\n")
	c.Write("content/en/c.md", "---\npublishAt: 2999-01-01\n---\nHats.\n")
	c.git("init", "--quiet", "--initial-branch", "main")
	return c
}

func TestAFreshCloneAdoptsOnlyWhatWasApproved(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.Must("sync")
	c.Must("approve", "content/fr/a.md", "content/fr/c.md", "--as", "fr1")
	c.Must("reject", "content/fr/b.md", "--as", "fr1", "--reason", "No")
	c.commit()

	clone := c.clone()
	clone.Must("adopt")
	clone.wantStatuses("a.md live", "b.md in-review", "c.md scheduled")
	clone.git("diff", "--exit-code")
	if proofs := sitetest.JSON[[]desk.Proof](clone.Site, "history", "content/fr/a.md", "--at", "now"); !slices.Equal(proofs[0].ApprovedBy, []string{"fr1"}) {
		t.Errorf("the approver is lost: %+v", proofs)
	}

	forced := c.clone()
	forced.Write("static/boots.png", "other boots")
	forced.Must("adopt", "--force")
	forced.wantStatuses("a.md in-review", "b.md in-review", "c.md scheduled")
}

func TestAnEarlierRevisionStaysLiveWhenTheStoreIsLost(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.Must("sync")
	c.Must("approve", "content/fr/a.md")
	approved := c.Read("content/fr/a.md")
	c.Write("content/fr/a.md", approved+"\nPas encore.\n")
	c.Must("sync")
	if err := os.RemoveAll(c.Path(".signoff")); err != nil {
		t.Fatal(err)
	}
	c.Must("adopt")
	c.Must("verify")
	if got := c.Read("published/content/fr/a.md"); got != approved {
		t.Errorf("what is live is %q", got)
	}
	c.Must("approve", "content/fr/a.md")
	c.Must("rollback", "content/fr/a.md")
	if got := c.Read("published/content/fr/a.md"); got != approved {
		t.Errorf("what is rolled back to is %q", got)
	}
}

func TestWithNoRecordNothingIsAdoptedInSilence(t *testing.T) {
	t.Parallel()
	for name, settingsFirst := range map[string]bool{"settings and copies apart": true, "in one commit": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			if settingsFirst {
				c.commit()
			}
			c.Must("sync")
			c.Must("reject", "content/fr/b.md", "--reason", "No")
			c.commit("content", "signoff.yaml", "workflows")
			c.git("clean", "-fdxq")
			c.Must("init")
			if r := c.Run("adopt"); r.Code != 1 || !strings.Contains(r.Err, "adopt --review") || c.Read("published/content/fr/b.md") != "" {
				t.Fatalf("adopt: %+v", r)
			}
			c.Must("adopt", "--review")
			c.wantStatuses("a.md in-review", "b.md in-review", "c.md in-review")
		})
	}
}

func TestTranslationsFromBeforeSignoffAreAdoptedInAClone(t *testing.T) {
	t.Parallel()
	for name, paths := range map[string][]string{"committed earlier": {"content"}, "committed with the settings": {"."}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			c.Write("content/fr/b.md", "Manteaux.\n")
			c.commit(paths...)
			c.Write("notes.txt", "later")
			c.commit()
			clone := c.clone()
			clone.Must("adopt")
			clone.wantStatuses("a.md missing", "b.md live", "c.md missing")
		})
	}
}

func TestCopiesOlderThanTheSettingsInGitAreNotTakenAsApproved(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.Must("sync")
	c.Must("reject", "content/fr/b.md", "--reason", "No")
	c.commit("content")
	c.commit("signoff.yaml", "workflows")
	if r := c.clone().Run("adopt"); r.Code != 1 || !strings.Contains(r.Err, "adopt --review") {
		t.Errorf("adopt: %+v", r)
	}
}

func TestAnAppointmentThatARecordHasMissedWaitsForAnAdmin(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.Must("sync")
	c.Must("approve", "content/fr/c.md")
	c.Write(".approvals/fr.jsonl", regexp.MustCompile(`"from":"299\d`).ReplaceAllString(c.Read(".approvals/fr.jsonl"), `"from":"2001`))
	c.commit()
	clone := c.clone()
	if out := clone.Must("adopt"); !strings.Contains(out, "1 approved, and waiting") || clone.Read("published/content/fr/c.md") != "" {
		t.Fatalf("adopt:\n%s", out)
	}
	clone.Must("scheduled", "move", "content/fr/c.md", "--to", "now")
	clone.wantStatuses("a.md in-review", "b.md in-review", "c.md live")
}

func TestTheRecordMergesInGit(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.Must("sync")
	c.commit()
	other := c.clone()
	other.Must("adopt")
	other.Must("approve", "content/fr/a.md", "content/fr/b.md", "--as", "fr2")
	other.commit()
	c.Must("approve", "content/fr/b.md", "content/fr/c.md", "--as", "fr1")
	c.commit()
	c.git("pull", "--quiet", "--no-rebase", "--no-edit", other.Dir, "main")

	c.Must("sync")
	c.wantStatuses("a.md in-review", "b.md live", "c.md scheduled")
	merged := c.clone()
	merged.Must("adopt")
	merged.wantStatuses("a.md live", "b.md live", "c.md scheduled")
}

func TestADeletedRecordIsWrittenAgain(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	s.Write("content/en/a.md", "Boots.\n")
	s.Must("sync")
	s.Must("approve", "content/fr/a.md")
	want := s.Read(".approvals/fr.jsonl")
	if err := os.RemoveAll(s.Path(".approvals")); err != nil {
		t.Fatal(err)
	}
	s.Must("sync")
	if got := s.Read(".approvals/fr.jsonl"); got != want || !strings.Contains(got, `"live"`) || s.Read(".approvals/.gitattributes") == "" {
		t.Errorf("the record is %q; want %q", got, want)
	}
}
