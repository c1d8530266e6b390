package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
)

const sharedPage = "content/fr/a.md"

func siteWithAgent(t *testing.T, path string) *sitetest.Site {
	s := sitetest.New(t, sitetest.Settings+fmt.Sprintf("agents: {live: {type: directory, path: %q}}\n", path))
	s.Write("content/en/a.md", "Boots.\n")
	return s
}

// approveText saves and approves a text, and reports whether it is then in the folder.
func approveText(s *sitetest.Site, folder, text string) bool {
	s.Run("sync")
	s.Write(sharedPage, text+"\n")
	s.Run("sync")
	s.Run("approve", sharedPage)
	return strings.Contains(s.Read(folder+"/"+sharedPage), text)
}

func copySite(s *sitetest.Site) *sitetest.Site {
	second := &sitetest.Site{TB: s.TB, Dir: s.TempDir()}
	mustDo(s, os.CopyFS(second.Dir, os.DirFS(s.Dir)))
	return second
}

func TestASecondCopyMayNotShareAnAgentsFolder(t *testing.T) {
	for _, c := range []struct{ absolute, clone bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			const live = "../live"
			path := live
			if c.absolute {
				path = filepath.Join(t.TempDir(), live)
			}
			first := siteWithAgent(t, path)
			if !approveText(first, live, "First") {
				t.Fatal("the first site did not publish")
			}
			second := copySite(first)
			if c.clone {
				mustDo(t, os.RemoveAll(second.Path(".signoff")))
				second.Run("adopt")
			}
			if approveText(second, live, "Second") {
				t.Error("the second site published")
			}
			// The folder stays the first site's even while it is gone.
			mustDo(t, os.RemoveAll(first.Path(live)))
			for _, command := range [][]string{{"sync"}, {"status"}} {
				if r := second.Run(command...); r.Code != 1 || !strings.Contains(r.Out+r.Err, "already publishes to") {
					t.Errorf("%s: %+v", command, r)
				}
			}
			first.Must("sync")
			if r := second.Run("verify", "--repair"); c.clone && (r.Code != 1 || !strings.Contains(r.Err, "already publishes to")) {
				t.Errorf("repair: %+v", r)
			}
			first.Must("verify")
			if entries, _ := os.ReadDir(first.Path(live)); len(entries) != 1 {
				t.Errorf("the folder has %v", entries)
			}

			// The remedy works, and what was approved meanwhile is not lost.
			second.Replace("signoff.yaml", fmt.Sprintf("%q", path), "published")
			second.Must("sync")
			if got := second.Read("published/" + sharedPage); got != "Second\n" {
				t.Errorf("the second site's own folder has %q", got)
			}
		})
	}
}

func TestASiteKeepsItsAgentsFolder(t *testing.T) {
	for _, folder := range []string{"../live", "published"} {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			s := siteWithAgent(t, folder)
			check := func(after string) {
				t.Helper()
				if !approveText(s, folder, after) {
					t.Fatalf("it does not publish after %s: %+v", after, s.Run("status"))
				}
			}
			check("its start")
			s.Must("backup", s.Path("../backup.db"))
			mustDo(t, os.Rename(s.Dir, s.Dir+"-moved"))
			s.Dir += "-moved"
			check("a move")
			mustDo(t, os.RemoveAll(s.Path(folder)))
			check("the loss of the folder")
			mustDo(t, os.Rename(s.Path("../backup.db"), s.Path(".signoff/state.db")))
			check("a restored backup")
			mustDo(t, os.RemoveAll(s.Path(".signoff")))
			s.Run("adopt")
			check("the loss of the store")
			if got, want := approveText(copySite(s), folder, "A copy"), folder == "published"; got != want {
				t.Errorf("a copy publishes: %v", got)
			}
			check("a copy")
		})
	}
}

func TestSomebodyElsesFolderIsNotTakenOver(t *testing.T) {
	inside := siteWithAgent(t, "scripts")
	inside.Write("scripts/build.sh", "make\n")
	if approveText(inside, "scripts", "First") {
		t.Error("it published among the site's scripts")
	}
	if r := inside.Run("verify", "--repair"); r.Code != 1 || !strings.Contains(r.Err, "has files of its own") || inside.Read("scripts/build.sh") == "" {
		t.Errorf("%+v", r)
	}

	outside := siteWithAgent(t, "../www")
	outside.Write("../www/shop/index.php", "<?php\n")
	if !approveText(outside, "../www", "First") {
		t.Fatal("it did not publish")
	}
	outside.Write("../www/"+sharedPage, "Altered\n")
	if r := outside.Run("verify", "--repair"); r.Code != 1 || !strings.Contains(r.Err, "/shop/index.php") {
		t.Errorf("%+v", r)
	}
	if outside.Read("../www/shop/index.php") == "" {
		t.Error("the repair removed somebody's file")
	}
	outside.Must("sync")
	if got := outside.Read("../www/" + sharedPage); got != "First\n" {
		t.Errorf("the page was not repaired: %q", got)
	}
}

func mustDo(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
