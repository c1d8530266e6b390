package watcher

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/signoff/signoff/internal/test/testenv"
)

// watching is a running Watch whose handler blocks until the test reads.
type watching struct {
	*testing.T
	root    string
	changes chan Changes
}

var brisk = Options{Quiet: 15 * time.Millisecond, Linger: 100 * time.Millisecond}

func startWatch(t *testing.T, tree Tree, opts Options, files ...string) watching {
	t.Helper()
	w := watching{t, t.TempDir() + "/site", make(chan Changes)}
	must(t, os.Mkdir(w.root, 0o755))
	for _, p := range files {
		put(t, w.root, p, "first")
	}
	tree.Root, tree.Dirs = w.root, append(tree.Dirs, "/content")
	others := goleak.IgnoreCurrent()
	ctx, done := t.Context(), make(chan error)
	go func() {
		done <- Watch(ctx, tree, opts, func(c Changes) {
			select {
			case w.changes <- c:
			case <-ctx.Done():
			}
		})
	}()
	t.Cleanup(func() {
		must(t, <-done)
		goleak.VerifyNone(t, others)
	})
	if c := w.next(); !c.Scan || c.Problem != nil {
		t.Fatalf("first delivery is %+v, want a scan", c)
	}
	return w
}

func (w watching) next() Changes {
	w.Helper()
	select {
	case c := <-w.changes:
		return c
	case <-time.After(20 * time.Second):
		w.Fatal("nothing was delivered")
		return Changes{}
	}
}

// until reads deliveries until all of want have come, and returns the other paths.
func (w watching) until(want ...string) (others []string) {
	w.Helper()
	missing := map[string]bool{}
	for _, p := range want {
		missing[p] = true
	}
	for len(missing) > 0 {
		for _, p := range w.next().Paths {
			if !slices.Contains(want, p) {
				others = append(others, p)
			}
			delete(missing, p)
		}
	}
	return others
}

func (w watching) untilScan() (c Changes) {
	w.Helper()
	for !c.Scan {
		c = w.next()
	}
	return c
}

func TestEachSaveByRenameIsSeen(t *testing.T) {
	w := startWatch(t, Tree{}, brisk, "/content/a.md")
	for i := range 3 {
		put(t, w.root, "/content/a.md.tmp", fmt.Sprint("save ", i))
		must(t, os.Rename(w.root+"/content/a.md.tmp", w.root+"/content/a.md"))
		w.until("/content/a.md")
	}
}

func TestLitterAndOutsidersAreNeverReported(t *testing.T) {
	skip := func(p string, _ bool) bool { return p == "/content/skipped" }
	w := startWatch(t, Tree{Skip: skip}, brisk, "/content/last.md")
	for _, name := range []string{"a.md~", ".a.md.swp", ".#a.md", "#a.md#", "a.md___jb_tmp___", "~$a.md", "4913", ".git/HEAD", "skipped/a.md", "../published/a.md"} {
		put(t, w.root, "/content/"+name, "x")
		must(t, os.Remove(w.root+"/content/"+name))
	}
	must(t, os.Remove(w.root+"/content/last.md"))
	if others := w.until("/content/last.md"); others != nil {
		t.Errorf("reported %q", others)
	}
}

func TestSettingsAndFoldersMadeLaterAreSeen(t *testing.T) {
	w := startWatch(t, Tree{Dirs: []string{"/docs/i18n"}}, brisk)
	want := []string{"/settings.yaml"}
	for i := range 500 {
		want = append(want, fmt.Sprintf("/docs/i18n/%d/%d/%d.md", i/50, i/5, i))
	}
	for _, p := range want { // the handler is blocked throughout
		put(t, w.root, p, "x")
	}
	w.until(want...)
}

func TestATreeMovedInIsListed(t *testing.T) {
	w := startWatch(t, Tree{}, brisk, "/content/a.md", "/staging/deep/b.md")
	must(t, os.Rename(w.root+"/staging", w.root+"/content/new"))
	w.until("/content/new/deep/b.md")
}

func TestARenamedFolderIsScannedAndReportsUnderItsNewName(t *testing.T) {
	w := startWatch(t, Tree{}, brisk, "/content/old/deep/a.md")
	must(t, os.Rename(w.root+"/content/old", w.root+"/content/new"))
	w.untilScan()
	put(t, w.root, "/content/new/deep/b.md", "x")
	if others := w.until("/content/new/deep/b.md"); slices.Contains(others, "/content/old/deep/b.md") {
		t.Errorf("reported %q", others)
	}
	must(t, os.RemoveAll(w.root+"/content/new"))
	w.untilScan()
}

func TestAVanishedRootIsAProblemUntilItIsBack(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows tells no watch that its own folder has moved")
	}
	w := startWatch(t, Tree{}, brisk, "/content/a.md")
	must(t, os.Rename(w.root, w.root+".away"))
	if c := w.next(); c.Problem == nil || c.Scan || c.Paths != nil {
		t.Fatalf("got %+v, want only a problem", c)
	}
	put(t, w.root, "/content/a.md", "again")
	if c := w.untilScan(); c.Problem != nil {
		t.Fatalf("the problem stayed: %v", c.Problem)
	}
	put(t, w.root, "/content/b.md", "x")
	w.until("/content/b.md")
}

func TestOverflowRebuildsTheWatchesAndScans(t *testing.T) {
	testenv.Slow(t)
	stalled, resume := make(chan struct{}), make(chan struct{})
	stall := func(p string, _ bool) bool {
		if p == "/content/stall.md" {
			select {
			case stalled <- struct{}{}:
				<-resume
			case <-resume:
			}
		}
		return false
	}
	w := startWatch(t, Tree{Skip: stall}, brisk, "/content/0.md", "/content/1.md")
	put(t, w.root, "/content/stall.md", "x")
	<-stalled
	for i := range 2 * maxBacklog { // alternating, as the kernel folds repeats
		must(t, os.Chmod(fmt.Sprintf("%s/content/%d.md", w.root, i%2), 0o644))
	}
	put(t, w.root, "/content/meanwhile/a.md", "x")
	close(resume)
	w.untilScan()
	put(t, w.root, "/content/meanwhile/b.md", "x")
	w.until("/content/meanwhile/b.md")
}

func TestScansComeOnATimer(t *testing.T) {
	w := startWatch(t, Tree{}, Options{Interval: 10 * time.Millisecond})
	w.untilScan()
	w.untilScan()
}

func TestWatchRefusesAMissingRoot(t *testing.T) {
	if Watch(context.Background(), Tree{Root: t.TempDir() + "/absent"}, Options{}, nil) == nil {
		t.Error("no error")
	}
}

func TestTheWatchLimitNamesItsRemedy(t *testing.T) {
	if err := unwatched("/content", syscall.ENOSPC); !strings.Contains(err.Error(), "max_user_watches") {
		t.Error(err)
	}
}
