package e2e

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

// A story is a site, with the questions that tests of its pages keep asking.
type story struct{ *sitetest.Site }

const (
	saleMaster = "/content/en/sale.md"
	saleFrench = "/content/fr/sale.md"
	saleGerman = "/content/de/sale.md"
	saleText   = "---\ntitle: Summer sale\ncampaignId: summer\nauthor: maya\n---\n\nSave 30% until Sunday.\n\nDelivery is free.\n\nReturns are easy.\n"
)

// saleInReview returns a site with one master, whose two copies are in review.
func saleInReview(t *testing.T, moreSettings string) story {
	t.Helper()
	s := story{sitetest.New(t, sitetest.Settings+moreSettings)}
	s.Write(saleMaster, saleText)
	s.Must("sync")
	return s
}

// bareStory returns a folder that init has not seen.
func bareStory(t *testing.T) story { return story{&sitetest.Site{TB: t, Dir: t.TempDir()}} }

func (s story) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s story) items() []desk.Item { return sitetest.JSON[[]desk.Item](s.Site, "inbox", "--all") }

func (s story) instances() []desk.Instance {
	return sitetest.JSON[[]desk.Instance](s.Site, "instances")
}

// item returns a page's open item, of which there must be exactly one.
func (s story) item(page string) desk.Item {
	s.Helper()
	items := slices.DeleteFunc(s.items(), func(it desk.Item) bool { return it.Page != page })
	if len(items) != 1 {
		s.Fatalf("%s has %d open items, want 1\n%s", page, len(items), s.Must("pages"))
	}
	return items[0]
}

func (s story) wantStatus(page string, want desk.Status) {
	s.Helper()
	pages := sitetest.JSON[[]desk.Page](s.Site, "pages")
	if !slices.ContainsFunc(pages, func(p desk.Page) bool { return p.Page == page && p.Status == want }) {
		s.Fatalf("%s is not %s\n%s", page, want, s.Must("pages"))
	}
}

// events returns a page's history entries of one kind.
func (s story) events(page, event string) []desk.Entry {
	return slices.DeleteFunc(sitetest.JSON[[]desk.Entry](s.Site, "history", page), func(e desk.Entry) bool { return e.Event != event })
}

func (s story) wantText(name string, texts ...string) {
	s.Helper()
	for _, text := range texts {
		if got := s.Read(name); !strings.Contains(got, text) {
			s.Fatalf("%s lacks %q:\n%s", name, text, got)
		}
	}
}

// wantFailure runs a command that must exit with 1, and say why in one line.
func (s story) wantFailure(cause string, args ...string) {
	s.Helper()
	if r := s.Run(args...); r.Code != 1 || !strings.Contains(r.Err, cause) || strings.Count(r.Err, "\n") != 1 {
		s.Fatalf("signoff %s: exit %d, want 1 and one line with %q:\n%s", strings.Join(args, " "), r.Code, cause, r.Err)
	}
}

// tree returns the regular files below a folder, by their paths from it.
func (s story) tree(dir string) map[string]string {
	s.Helper()
	files := map[string]string{}
	if _, err := os.Stat(s.Path(dir)); errors.Is(err, fs.ErrNotExist) {
		return files
	}
	s.check(fs.WalkDir(os.DirFS(s.Path(dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name] = s.Read(filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

// gitEnv keeps the machine's own configuration out of a test's repositories.
var gitEnv = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
	"GIT_AUTHOR_NAME=Maya Okafor", "GIT_AUTHOR_EMAIL=maya@example.com", "GIT_COMMITTER_NAME=Maya Okafor", "GIT_COMMITTER_EMAIL=maya@example.com",
}

// shell runs a script that uses git in the site's folder, and returns its output.
func (s story) shell(script string) string {
	s.Helper()
	testenv.Program(s, "git")
	cmd := exec.CommandContext(s.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = s.Dir, append(os.Environ(), gitEnv...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// watch keeps the site running in this process, and returns an admin's desk.
func (s story) watch() desk.Desk {
	s.Helper()
	return s.Serve().Desk(desk.Caller{Person: "ops"})
}

// until returns once the running site is idle, and done is true.
func (s story) until(d desk.Desk, what string, done func() bool) {
	s.Helper()
	sitetest.Await(s, d, what, func(o desk.Overview) bool { return o.Queued == 0 && done() })
}

// untilProblem returns once the running site's only problem has the text or, for "", it has none.
func (s story) untilProblem(d desk.Desk, text string) {
	s.Helper()
	sitetest.Await(s, d, "the problem "+text, func(o desk.Overview) bool {
		return text == "" && len(o.Problems) == 0 || text != "" && len(o.Problems) == 1 && strings.Contains(o.Problems[0], text)
	})
}

// inReview reports whether the page's file has the text, and is what an open item stands for.
func (s story) inReview(page, text string) bool {
	content := s.Read(page)
	return strings.Contains(content, text) && slices.ContainsFunc(s.items(), func(it desk.Item) bool { return it.Page == page && it.Revision == revisionOf(content) })
}

// spawnServe starts serve as a process of its own, and returns once it is ready.
func (s story) spawnServe() *exec.Cmd {
	s.Helper()
	cmd := s.Command("serve")
	log, err := cmd.StderrPipe()
	s.check(err)
	s.check(cmd.Start())
	s.Cleanup(func() { _ = cmd.Wait() }) // the test's end kills it
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), "ready") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return cmd
		}
	}
	s.Fatal("serve ended before it was ready")
	return nil
}

func revisionOf(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}
