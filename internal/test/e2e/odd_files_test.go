//go:build linux

package e2e

import (
	"maps"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestLinksAndPipesAreNeverFollowed(t *testing.T) {
	t.Parallel()
	s, outside := story{sitetest.New(t, sitetest.Settings)}, bareStory(t)
	outside.Write("private.md", "Private words.\n")
	outside.Write("folder/private.md", "Private words.\n")
	before := outside.tree(".")
	s.Must("sync")
	s.Write(saleMaster, "![a](link.png) ![b](pipe.png) ![c](folder/private.md) ![d](../../../"+outside.Dir+"/private.md) ![e](caf%E9.png)\n")
	s.Write("content/en/caf\xe9.png", "Private words.\n")
	for _, page := range []string{"en/linked", "en/piped", "en/shop/coats", "fr/own"} {
		s.Write("content/"+page+".md", "Coats.\n")
	}
	links := map[string]string{"en/link.md": "private.md", "en/link.png": "private.md", "en/folder": "folder", "fr/linked.md": "private.md", "fr/shop": "folder"}
	for name, target := range links {
		s.check(os.Symlink(outside.Path(target), s.Path("content/"+name)))
	}
	for _, name := range []string{"en/pipe.md", "en/pipe.png", "fr/piped.md"} {
		s.check(syscall.Mkfifo(s.Path("content/"+name), 0o644))
	}
	if r := s.Run("sync"); r.Code != 1 || strings.Count(r.Err, "is a link") != 3 {
		t.Errorf("sync: %+v", r)
	}
	s.Must("approve", saleFrench, "/content/de/linked.md", "/content/de/shop/coats.md", "--force")
	if live := s.tree("published"); len(live) != 3 || strings.Contains(s.Read(".signoff/state.db"), "Private words") || !maps.Equal(outside.tree("."), before) {
		t.Errorf("something outside was read or written; live: %q", live)
	}

	for _, name := range []string{"linked.md", "piped.md", "shop"} {
		s.check(os.Remove(s.Path("content/fr/" + name)))
	}
	s.Must("sync")
	s.Must("approve", "/content/fr/linked.md", "/content/fr/piped.md", "/content/fr/shop/coats.md")
}

func TestOddFileNames(t *testing.T) {
	t.Parallel()
	s := story{sitetest.New(t, sitetest.Settings)}
	names := []string{"two words.md", "line\nbreak.md", "-rf.md", "\x1b[31mred.md", "été 夏.MD", `back\slash.md`, "Sale.md", "sale.md", strings.Repeat("n", 252) + ".md"}
	for _, name := range append(names, "caf\xe9.md") {
		s.Write("content/en/"+name, "Coats.\n")
	}
	if out := s.Must("sync"); !strings.Contains(out, `skipped "content/en/caf\xe9.md", whose name is not UTF-8`) {
		t.Errorf("sync said:\n%s", out)
	}
	if out := s.Must("pages"); strings.Count(out, "\n") != 2*len(names) || strings.Contains(out, "\x1b") {
		t.Errorf("pages: %q", out)
	}
	for _, it := range s.items() {
		s.Must("approve", string(it.ID))
	}
	for _, name := range names {
		s.wantText("published/content/fr/"+name, "pseudo")
	}
	if out := s.Must("sync"); !strings.HasPrefix(out, "Nothing has changed.") {
		t.Errorf("the next sync said:\n%s", out)
	}
	s.Must("verify")
}

func TestACopyWhoseNameIsTooLongStopsOnlyItself(t *testing.T) {
	t.Parallel()
	s := story{sitetest.New(t, strings.NewReplacer("content/en/", "content/", "{region}/{page}", "{page}.{region}").Replace(sitetest.Settings))}
	long := "content/" + strings.Repeat("n", 252) + ".md"
	s.Write(long, "Coats.\n")
	s.Write("content/sale.md", saleText)
	if r := s.Run("sync"); r.Code != 1 || !strings.Contains(r.Err, "file name too long") {
		t.Errorf("sync: %+v", r)
	}
	s.Must("approve", "content/sale.fr.md")
	s.check(os.Rename(s.Path(long), s.Path("content/coats.md")))
	s.Must("sync")
	s.wantText("content/coats.fr.md", "pseudo")
}

func TestAReadOnlyContentFolder(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	sync := func() (string, error) {
		cmd := s.Command("sync")
		if os.Getuid() == 0 { // root heeds permissions only without its capabilities
			setpriv, err := exec.LookPath("setpriv")
			if err != nil {
				t.Skip("root needs setpriv for this test")
			}
			cmd.Path, cmd.Args = setpriv, append([]string{setpriv, "--bounding-set=-all", "--inh-caps=-all"}, cmd.Args...)
		}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	s.check(os.Chmod(s.Path("content/fr"), 0o555))
	defer os.Chmod(s.Path("content/fr"), 0o755) //nolint:errcheck // only so that the folder can be removed
	s.Replace(saleMaster, "30%", "40%")
	if out, err := sync(); err == nil || strings.Count(out, "permission denied") != 1 || !strings.Contains(out, "content/fr/sale.md") || strings.Contains(out, ".signoff-") {
		t.Errorf("sync: %v:\n%s", err, out)
	}
	s.wantStatus(saleFrench, desk.Failed)
	s.wantText(saleGerman, "40%")
	s.check(os.Chmod(s.Path("content/fr"), 0o755))
	s.Must("sync")
	if !s.inReview(saleFrench, "40%") {
		t.Errorf("the copy has not caught up:\n%s", s.Must("pages"))
	}
}

func TestAVanishedContentFolder(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"content", "content/en"} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			const cause = "the content folder content/en is gone"
			s := saleInReview(t, "publish_master: true\n")
			s.Write("content/en/boots.md", "Boots.\n")
			s.Must("sync")
			s.Must("approve", saleFrench)
			d := s.watch()
			s.check(os.Rename(s.Path(folder), s.Path("elsewhere")))
			s.untilProblem(d, cause)
			s.wantFailure(cause, "sync")
			s.wantLive(saleMaster, saleText)
			s.check(os.Rename(s.Path("elsewhere"), s.Path(folder)))
			s.untilProblem(d, "")
			if all := s.instances(); len(all) != 4 {
				t.Errorf("instances: %+v", all)
			}
			s.Replace(saleMaster, "30%", "40%")
			s.until(d, "a save", func() bool { return s.inReview(saleFrench, "40%") })
		})
	}
}
