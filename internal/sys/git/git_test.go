package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/test/testenv"
)

type checkout struct {
	*testing.T
	dir string
}

func newCheckout(t *testing.T) checkout {
	testenv.Program(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	c := checkout{t, t.TempDir()}
	c.git("init", "-b", "main")
	return c
}

func (c checkout) try(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Committer", "-c", "user.email=c@example.com"}, args...)...)
	cmd.Dir = c.dir
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (c checkout) git(args ...string) string {
	c.Helper()
	out, err := c.try(args...)
	if err != nil {
		c.Fatalf("git %v: %s", args, out)
	}
	return out
}

func (c checkout) write(name, text string) {
	c.Helper()
	name = filepath.Join(c.dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		c.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		c.Fatal(err)
	}
}

// commit writes author's name into each file, and returns the hash.
func (c checkout) commit(author string, names ...string) string {
	c.Helper()
	for _, name := range names {
		c.write(name, author)
	}
	c.git("add", "-A")
	c.git("commit", "-m", "Edit", "--author", author+" <"+author+"@example.com>")
	return c.git("rev-parse", "HEAD")
}

func (c checkout) wantState(dir string, want State) {
	c.Helper()
	if got, err := Open(dir).State(); err != nil || got != want {
		c.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestOpenIsNilOutsideACheckout(t *testing.T) {
	if dir := t.TempDir(); Open(dir) != nil && Open(filepath.Dir(dir)) == nil || Open(filepath.Join(dir, "absent")) != nil {
		t.Error("found a checkout")
	}
}

func TestState(t *testing.T) {
	c := newCheckout(t)
	c.wantState(c.dir, State{Branch: "main"})
	c.commit("anne", "site/a.md")
	c.git("checkout", "-b", "week/4")
	c.commit("ben", "site/a.md")
	site := filepath.Join(c.dir, "site")
	c.wantState(site, State{Branch: "week/4"})
	c.git("checkout", "main")
	c.commit("cara", "site/a.md")

	for _, want := range []State{{"main", Merge}, {"", Rebase}, {"main", CherryPick}, {"main", Revert}} {
		if out, err := c.try(want.Busy, "week/4"); err == nil {
			t.Fatalf("no conflict: %s", out)
		}
		c.wantState(site, want)
		c.git(want.Busy, "--abort")
		c.wantState(site, State{Branch: "main"})
	}

	other := filepath.Join(t.TempDir(), "other")
	c.git("worktree", "add", other, "week/4")
	c.git("checkout", "--detach")
	c.wantState(site, State{Busy: Detached})
	c.wantState(filepath.Join(other, "site"), State{Branch: "week/4"})
}

func TestALockHoldsUntilItIsStale(t *testing.T) {
	c := newCheckout(t)
	c.write(".git/index.lock", "")
	c.wantState(c.dir, State{"main", Checkout})
	old := time.Now().Add(-2 * staleLock)
	if err := os.Chtimes(filepath.Join(c.dir, ".git/index.lock"), old, old); err != nil {
		t.Fatal(err)
	}
	c.wantState(c.dir, State{Branch: "main"})
}

func TestLastCommits(t *testing.T) {
	c := newCheckout(t)
	c.write("my site/new.md", "")
	repo := Open(filepath.Join(c.dir, "my site"))
	if got, err := repo.LastCommits(t.Context(), []string{"/new.md", "/absent.md"}, nil); err != nil || len(got) != 1 || got["/new.md"] != (Commit{Dirty: true}) {
		t.Fatalf("before any commit: %v, %v", got, err)
	}

	readHistory := func(names ...string) *History {
		h, err := repo.History(t.Context(), names)
		if err != nil {
			t.Fatal(err)
		}
		return h
	}
	anne := c.commit("anne", "my site/[a].md", "my site/-été\n.md", "my site/dirty.md", "my site/merged.md", "my site/side.md")
	outdated := readHistory("my site")
	c.git("checkout", "-b", "side")
	ben := c.commit("ben", "my site/a.md", "my site/merged.md", "my site/side.md", "[a].md")
	c.git("checkout", "main")
	c.commit("cara", "my site/merged.md")
	_, _ = c.try("merge", "side")
	dirk := c.commit("dirk", "my site/merged.md")
	c.write("my site/dirty.md", "edited")
	c.write("my site/untracked.md", "")
	for _, setting := range []string{"log.follow=true", "log.showRoot=false", "diff.relative=true", "color.ui=always", "status.showUntrackedFiles=no"} {
		key, value, _ := strings.Cut(setting, "=")
		c.git("config", key, value)
	}
	t.Setenv("GIT_DIR", t.TempDir()) // as in a hook

	want := map[string]Commit{
		"/[a].md":       {Hash: anne, Author: "anne"},
		"/-été\n.md":    {Hash: anne, Author: "anne"},
		"/dirty.md":     {Hash: anne, Author: "anne", Dirty: true},
		"/side.md":      {Hash: ben, Author: "ben"},
		"/merged.md":    {Hash: dirk, Author: "dirk"},
		"/untracked.md": {Dirty: true},
	}
	var paths []string
	for p := range want {
		paths = append(paths, p)
	}
	whole, partial := readHistory("my site"), readHistory("my site/side.md")
	for _, run := range []struct {
		absent int
		known  *History
	}{{0, nil}, {0, whole}, {0, partial}, {0, outdated}, {5000, nil}, {0, whole}} {
		for i := range run.absent {
			paths = append(paths, fmt.Sprintf("/absent/%d/a.md", i))
		}
		got, err := repo.LastCommits(t.Context(), paths, run.known)
		if err != nil || len(got) != len(want) {
			t.Fatalf("%v, %v", got, err)
		}
		for p, w := range want {
			if w.Hash != "" {
				w.Email, w.Time = w.Author+"@example.com", got[p].Time
			}
			if got[p] != w || w.Hash != "" && w.Time.Year() < 2020 {
				t.Errorf("%q: got %+v, want %+v", p, got[p], w)
			}
		}
	}

	t.Setenv("PATH", t.TempDir())
	if got, err := repo.LastCommits(t.Context(), paths, nil); err != nil || len(got) != 0 {
		t.Errorf("without git: %v, %v", got, err)
	}
}

func TestHistoryFollowsAFileThroughFoldersThatItHasLeft(t *testing.T) {
	c := newCheckout(t)
	c.commit("root", "README")
	c.git("switch", "-c", "side") // the main branch never has the former names
	first := c.commit("ann", "a/page.md")
	for _, move := range [][2]string{{"a", "b"}, {"b", "c"}} {
		c.git("mv", move[0], move[1])
		c.commit("ben")
	}
	c.git("switch", "main")
	c.git("merge", "--no-ff", "-m", "Merge", "side")
	h, err := Open(c.dir).History(t.Context(), []string{"c/page.md"})
	if err != nil {
		t.Fatal(err)
	}
	names := h.Names("c/page.md", time.Time{})
	origin, _ := h.Origin("a/page.md", h.Current("c/page.md"))
	if len(names) != 3 || names[0] != "a/page.md" || origin.Commit.Hash != first {
		t.Errorf("its names are %v, and it came from %+v", names, origin.Commit)
	}
}
