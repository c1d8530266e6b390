package team

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

// block returns the code block of a manual page that has a line.
func block(t *testing.T, page, line string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../../docs", page))
	must(t, err)
	for i, part := range strings.Split(string(text), "```") {
		if _, code, _ := strings.Cut(part, "\n"); i%2 == 1 && strings.Contains(code, line) {
			return code
		}
	}
	t.Fatalf("%s has no block with %q", page, line)
	return ""
}

// run runs a program that knows nothing of this account's settings.
func run(s *sitetest.Site, program string, args ...string) string {
	s.Helper()
	cmd := exec.CommandContext(s.Context(), testenv.Program(s, program), args...)
	cmd.Dir, cmd.Env = s.Dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return string(out)
}

// recipe returns a site with a recipe's script and agent, which publishes to a local path in place of a host.
func recipe(t *testing.T, script, host string) (s *sitetest.Site, target string) {
	t.Parallel()
	target = filepath.Join(t.TempDir(), "live")
	s = sitetest.New(t, sitetest.Settings+strings.Replace(block(t, "publishing.md", "after: [./"+script), host, target, 1))
	if !strings.Contains(s.Read("signoff.yaml"), target) {
		t.Fatalf("the recipe does not name %s", host)
	}
	must(t, os.WriteFile(s.Path(script), []byte(block(t, "publishing.md", "# "+script)), 0o755))
	master(s, "sale", "Sale")
	master(s, "tents", "Tents")
	s.Must("sync")
	return s, target
}

func TestTheGitRecipe(t *testing.T) {
	testenv.Program(t, "git")
	s, remote := recipe(t, "push.sh", "git@git.example.com:site/live.git")
	run(s, "git", "init", "-q") // the site's own repository must stay out of it
	tree := func() string { return run(s, "git", "-C", remote, "ls-tree", "-r", "--name-only", "main") }

	// A push that fails is made later, though there is nothing more to commit.
	contains(t, s.Run("approve", "content/fr/sale.md", "--as", "fr1").Err, "keeps trying")
	run(s, "git", "init", "-q", "--bare", remote)
	s.Must("sync")
	if got := run(s, "git", "-C", remote, "show", "main:content/fr/sale.md"); got != s.Read("content/fr/sale.md") {
		t.Errorf("pushed %q", got)
	}
	contains(t, run(s, "git", "-C", remote, "log", "main"), `"approvers":["fr1"]`)
	s.Must("verify")

	// A lost folder takes up the remote's history again.
	must(t, os.RemoveAll(s.Path("published")))
	s.Must("approve", "content/fr/tents.md")
	s.Must("scheduled", "move", "content/fr/sale.md", "--unpublish", "--to", "now")
	if got, commits := tree(), run(s, "git", "-C", remote, "rev-list", "--count", "main"); got != "content/fr/tents.md\n" || commits != "3\n" {
		t.Errorf("the remote has %q in %s commits", got, commits)
	}
	if got := run(s, "git", "ls-files"); got != "" {
		t.Errorf("the site's own repository has %q", got)
	}
}

func TestTheRsyncRecipe(t *testing.T) {
	testenv.Program(t, "rsync")
	s, target := recipe(t, "mirror.sh", "www@web.example.com:/srv/site")
	s.Must("approve", "content/fr/sale.md", "content/fr/tents.md")
	// The size stays the same, and perhaps the second.
	s.Replace("content/fr/sale.md", "maya", "mayo")
	s.Must("sync")
	s.Must("approve", "content/fr/sale.md")
	must(t, os.RemoveAll(s.Path("published/content")))
	s.Must("scheduled", "move", "content/fr/tents.md", "--unpublish", "--to", "now")
	mirror := &sitetest.Site{TB: t, Dir: target}
	if mirror.Read("content/fr/sale.md") != s.Read("content/fr/sale.md") || mirror.Read("content/fr/tents.md") != "" {
		t.Errorf("the mirror has:\n%s", run(s, "rsync", "-r", target))
	}
}

func TestTheSystemdUnit(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	must(t, err)
	s := &sitetest.Site{TB: t, Dir: t.TempDir()}
	s.Write("signoff.service", strings.ReplaceAll(block(t, "setup.md", "[Service]"), "/usr/local/bin/signoff", self))
	if out := run(s, "systemd-analyze", "verify", "--man=no", s.Path("signoff.service")); strings.Contains(out, "signoff.service") {
		t.Error(out)
	}
}
