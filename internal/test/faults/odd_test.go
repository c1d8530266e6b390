//go:build linux

package faults

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
)

const private = "Private words"

func (s shop) remove(name string) { s.check(os.RemoveAll(s.Path(name))) }

// withEachOddFile runs a test with each thing that is no plain file. Afterwards
// the file outside the site must be as it was, and the store must have none of it.
func withEachOddFile(t *testing.T, test func(s shop, plant func(name string))) {
	t.Parallel()
	for _, kind := range []string{"pipe", "link", "link to a pipe", "link to a device", "link to itself"} {
		t.Run(kind, func(t *testing.T) {
			s, outside := newShop(t), shop{&sitetest.Site{TB: t, Dir: t.TempDir()}}
			outside.Write("file", private)
			s.check(syscall.Mkfifo(outside.Path("pipe"), 0o644))
			test(s, func(name string) {
				s.remove(name)
				s.check(os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
				targets := map[string]string{"link": outside.Path("file"), "link to a pipe": outside.Path("pipe"), "link to a device": "/dev/zero", "link to itself": s.Path(name)}
				if kind == "pipe" {
					s.check(syscall.Mkfifo(s.Path(name), 0o644))
				} else {
					s.check(os.Symlink(targets[kind], s.Path(name)))
				}
			})
			if outside.Read("file") != private || strings.Contains(s.Read(storeFile), private) {
				t.Error("a file outside the site was read or written")
			}
		})
	}
}

func TestOddSettingsAndWorkflowsLeaveTheLastGoodOnesInForce(t *testing.T) {
	withEachOddFile(t, func(s shop, plant func(string)) {
		for _, name := range []string{"signoff.yaml", "workflows/launchers/regional-campaigns.yaml", "workflows/models/regional-campaign-approval.yaml"} {
			good, page := s.Read(name), strings.TrimSuffix(filepath.Base(name), ".yaml")
			plant(name)
			s.master(page)
			s.refuses("check", name, "put a plain file there")
			s.refuses("sync", name, "put a plain file there", "last good version is in force")
			s.Must("approve", "content/fr/"+page+".md")
			s.Run("init")
			s.remove(name)
			s.Write(name, good)
			s.sound("content/fr/" + page + ".md")
		}
	})
}

func TestSettingsMayBeALinkWithinTheSite(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.check(os.Rename(s.Path("signoff.yaml"), s.Path("staging.yaml")))
	s.check(os.Symlink("staging.yaml", s.Path("signoff.yaml")))
	s.sound(french)
}

func TestOddFilesUnderServe(t *testing.T) {
	withEachOddFile(t, func(s shop, plant func(string)) {
		v := s.serve()
		for _, name := range []string{"content/en/odd.md", "content/en/odd.png", ".git", "signoff.yaml"} {
			plant(name)
		}
		v.logs("msg=problem", "signoff.yaml", "put a plain file there")
		s.Write("content/en/boots.md", "![Boots](odd.png)\n")
		v.assigns("boots")
		if r := s.Run("sync"); !strings.Contains(r.Out, `skipped "content/en/odd.md", which is a link, a pipe or a device`) {
			s.Errorf("%+v", r)
		}
		if code := v.stop(); code != 0 {
			s.Errorf("exit %d: %q", code, v.unread)
		}
	})
}

func TestOddFilesAndFoldersOfAnAgency(t *testing.T) {
	withEachOddFile(t, func(s shop, plant func(string)) {
		s.Replace("signoff.yaml", "{type: pseudo}", "{type: xliff, outbox: xliff/out, inbox: xliff/in}")
		plant("xliff/out")
		s.master("boots")
		s.refuses("sync", "outbox", "xliff/out")
		s.remove("xliff/out")
		s.Must("sync")
		if sent, _ := filepath.Glob(s.Path("xliff/out/*.xlf")); len(sent) != 2 {
			s.Errorf("sent %q", sent)
		}
		plant("xliff/in/fr.xlf")
		s.refuses("sync", "xliff/in", "fr.xlf", "put a plain file there")
		plant("xliff/in")
		s.refuses("sync", "xliff/in")
		s.remove("xliff/in")
		s.sound(french)
	})
}

func TestOddFilesInWhatIsLive(t *testing.T) {
	withEachOddFile(t, func(s shop, plant func(string)) {
		plant("published/" + german)
		s.Must("approve", german)
		s.refuses("sync", german, "put a plain file there", "the approval stands")
		s.Must("verify", "--repair")
		s.sound(french, german)
		plant("published")
		s.master("boots")
		s.Must("sync")
		s.Must("approve", "content/fr/boots.md")
		s.refuses("sync", "published")
		s.remove("published")
		s.sound(french, german, "content/fr/boots.md")
	})
}

// A file that the command line names is read wherever it is, but is never waited for or written through.
func TestOddFilesOnTheCommandLine(t *testing.T) {
	withEachOddFile(t, func(s shop, plant func(string)) {
		const name = "two\x1b[31m.yaml"
		plant(name)
		for _, command := range []string{"publish --yes --list", "package install", "package upload", "check", "model", "backup", "package build all content/en -o", "sync -C", "init -C"} {
			r := s.Run(append(strings.Fields(command), s.Path(name))...)
			if r.Code != 1 || r.Err == "" || strings.Contains(r.Out+r.Err, "\x1b") {
				s.Errorf("%s: %+v", command, r)
			}
		}
		plant(".signoff/packages/odd.zip")
		if out := s.Must("package", "list"); !strings.Contains(out, "odd") {
			s.Errorf("the library has %q", out)
		}
	})
}
