package watcher

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t testing.TB, root, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(root+path), 0o755))
	must(t, os.WriteFile(root+path, []byte(text), 0o644))
}

func TestWalkListsOnlyTheTree(t *testing.T) {
	root := t.TempDir()
	want := []string{"/settings.yaml", "/site/content/a.md", "/site/content/deep/b.md"}
	for _, p := range append([]string{
		"/site/beside.md", "/site/contents/c.md", "/other/d.md", "/site/content/.git/e.md",
		"/site/content/a.md~", "/site/content/skipped/f.md", "/site/content/skipped.md",
	}, want...) {
		put(t, root, p, "x")
	}
	must(t, os.Symlink(root+"/other", root+"/site/content/folder-link"))
	must(t, os.Symlink(root+"/other/d.md", root+"/site/content/link.md"))
	files, err := Tree{
		Root: root,
		Dirs: []string{"/site/content/", "site/content/deep", "/not-yet"},
		Skip: func(p string, _ bool) bool { return strings.HasPrefix(filepath.Base(p), "skipped") },
	}.Walk()
	must(t, err)
	var got []string
	for _, f := range files {
		got = append(got, f.Path)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWalkNeverPassesAFaultOffAsDeletion(t *testing.T) {
	root := t.TempDir()
	put(t, root, "/real/a.md", "x")
	must(t, os.Symlink(root+"/real", root+"/content"))
	trees := map[string]Tree{
		"missing root":   {Root: root + "/absent"},
		"root is a file": {Root: root + "/real/a.md"},
		"linked folder":  {Root: root, Dirs: []string{"/content"}},
	}
	if os.Getuid() > 0 {
		must(t, os.Mkdir(root+"/locked", 0))
		trees["unreadable folder"] = Tree{Root: root, Dirs: []string{"/locked"}}
	}
	for name, tree := range trees {
		if files, err := tree.Walk(); err == nil {
			t.Errorf("%s: got %v and no error", name, files)
		}
	}
}

func TestStampTellsACopyThatKeptSizeAndTime(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no status-change time")
	}
	root := t.TempDir()
	stat := func() fs.FileInfo {
		info, err := os.Stat(root + "/a.md")
		must(t, err)
		return info
	}
	put(t, root, "/a.md", "20%")
	before := stat()
	for range 100_000 { // until the file system's clock ticks
		put(t, root, "/a.md", "30%")
		must(t, os.Chtimes(root+"/a.md", before.ModTime(), before.ModTime()))
		if StampOf(stat()).Changed().After(StampOf(before).Changed()) {
			return
		}
	}
	t.Error("the stamp never changed")
}

func BenchmarkWalk(b *testing.B) {
	root := b.TempDir()
	for i := range 10_000 {
		put(b, root, fmt.Sprintf("/content/%d/%d.md", i/100, i), "x")
	}
	b.Run("tree", func(b *testing.B) {
		for b.Loop() {
			_, err := Tree{Root: root, Dirs: []string{"/content"}}.Walk()
			must(b, err)
		}
	})
	b.Run("bare", func(b *testing.B) {
		for b.Loop() {
			must(b, filepath.Walk(root, func(_ string, _ fs.FileInfo, err error) error { return err }))
		}
	})
}
