//go:build linux || darwin

package watcher

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"
)

// leaveDescriptors takes all but n of the process's descriptors, until the test ends or calls release.
func leaveDescriptors(t *testing.T, n int) (release func()) {
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 256, Max: usual.Max}))
	var taken []*os.File
	for f, err := os.Open(os.DevNull); err == nil; f, err = os.Open(os.DevNull) {
		taken = append(taken, f)
	}
	giveBack := func(n int) {
		for _, f := range taken[:n] {
			must(t, f.Close())
		}
		taken = taken[n:]
	}
	giveBack(n)
	release = func() {
		giveBack(len(taken))
		must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &usual))
	}
	t.Cleanup(release)
	return release
}

func TestWatchesThatTakeTheLastDescriptorsGiveWayToScans(t *testing.T) {
	for _, left := range []int{1, spareFiles / 2} {
		t.Run(fmt.Sprint(left), func(t *testing.T) {
			tree := Tree{Root: t.TempDir(), Dirs: []string{"/content"}}
			put(t, tree.Root, "/content/en/a.md", "first")
			leaveDescriptors(t, left)
			s := openSource(tree)
			defer s.close()
			s.keepSpare()
			if files, err := tree.Walk(); err != nil || len(files) != 1 || s.kernel != nil || !errors.Is(s.problem, syscall.EMFILE) {
				t.Errorf("the scan found %v, %v; the problem is %v", files, err, s.problem)
			}
		})
	}
}

func TestWatchesReturnWithTheDescriptors(t *testing.T) {
	opts := brisk
	opts.Interval = 200 * time.Millisecond
	w := startWatch(t, Tree{}, opts, "/content/a.md")
	release := leaveDescriptors(t, spareFiles/2)
	must(t, os.Mkdir(w.root+"/content/new", 0o755))
	for c := (Changes{}); !errors.Is(c.Problem, syscall.EMFILE); {
		c = w.untilScan()
	}
	release()
	for w.untilScan().Problem != nil {
		t.Log("not yet watched")
	}
	put(t, w.root, "/content/new/b.md", "first")
	w.until("/content/new/b.md")
}
