package watcher

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Options tunes Watch. A zero field takes its default.
type Options struct {
	// Quiet is how long a file must be left alone before it is reported: 75 ms.
	Quiet time.Duration
	// Ceiling is how long a file that never goes quiet can wait: 2 s.
	Ceiling time.Duration
	// Linger replaces Quiet for a removed or empty file, which is how a save by
	// vim or git looks half way through: 500 ms.
	Linger time.Duration
	// Interval is the time between scans, for file systems that give no events: 1 min.
	Interval time.Duration
}

// retryInterval is the longest wait between looks while there is a Problem.
const retryInterval = 3 * time.Second

// Changes says where to look.
type Changes struct {
	// Paths were created, written or removed, and have settled. They are sorted.
	// One that is not a regular file by os.Lstat is not in the tree.
	Paths []string
	// Scan asks for a look at the whole tree.
	Scan bool
	// Problem is why changes may be late, with the remedy. Every delivery
	// carries it for as long as it lasts, and one is made when it ends.
	Problem error
}

// Watch calls handle with the tree's changes until ctx ends, and returns nil
// once the last call has. It fails only if the root is not there to begin with.
//
// The first call asks for a scan, once the watches are in place. Calls come from
// one goroutine; what happens during a slow one is gathered for the next.
// While the root is gone, neither paths nor scans are delivered.
func Watch(ctx context.Context, tree Tree, opts Options, handle func(Changes)) error {
	opts.Quiet = cmp.Or(opts.Quiet, 75*time.Millisecond)
	opts.Ceiling = cmp.Or(opts.Ceiling, 2*time.Second)
	opts.Linger = cmp.Or(opts.Linger, 500*time.Millisecond)
	opts.Interval = cmp.Or(opts.Interval, time.Minute)
	w := &watch{tree: tree.clean(), settler: settler{Options: opts, paths: map[string]*unsettled{}}, ready: map[string]bool{}}
	var err error
	if w.root, err = w.tree.statRoot(); err != nil {
		return fmt.Errorf("watch: %w", err)
	}
	w.source = openSource(w.tree)
	w.scanReady, w.scanned = true, time.Now()

	idle, out := make(chan struct{}), make(chan Changes)
	var handler sync.WaitGroup
	handler.Go(func() {
		for {
			select {
			case idle <- struct{}{}:
				handle(<-out)
			case <-ctx.Done():
				return
			}
		}
	})
	w.run(ctx, idle, out)
	w.source.close()
	handler.Wait()
	return nil
}

// watch is the state of one Watch, owned by the goroutine that runs it.
type watch struct {
	settler
	tree    Tree
	source  *source
	root    fs.FileInfo
	rootErr error

	rebuild burst // folders came and went, or events were lost: rebuild, then scan
	scanned time.Time

	ready       map[string]bool
	scanReady   bool
	lastProblem string // the problem as last delivered
}

func (w *watch) run(ctx context.Context, idle <-chan struct{}, out chan<- Changes) {
	timer := time.NewTimer(w.untilNextTick())
	defer timer.Stop()
	for {
		var handlerIdle <-chan struct{}
		if len(w.ready) > 0 || w.scanReady || w.lastProblem != fmt.Sprint(w.problem()) {
			handlerIdle = idle
		}
		select {
		case <-ctx.Done():
			return
		case <-handlerIdle:
			w.source.keepSpare()
			out <- w.deliver()
			if !w.busy() { // a problem brings the next scan forward
				timer.Reset(w.untilNextTick())
			}
		case <-w.source.arrived:
			wasBusy := w.busy()
			w.receive(time.Now())
			if !wasBusy {
				timer.Reset(w.untilNextTick())
			}
		case <-timer.C:
			w.receive(time.Now())
			w.tick(time.Now())
			timer.Reset(w.untilNextTick())
		}
	}
}

func (w *watch) busy() bool { return len(w.paths) > 0 || !w.rebuild.first.IsZero() }

func (w *watch) problem() error { return cmp.Or(w.rootErr, w.source.problem) }

func (w *watch) untilNextTick() time.Duration {
	switch {
	case w.busy():
		return w.untilNextLook(time.Now())
	case w.rootErr != nil:
		return min(w.Linger, w.Interval)
	}
	return time.Until(w.nextScan())
}

func (w *watch) nextScan() time.Time {
	if w.source.problem != nil {
		return w.scanned.Add(min(w.Interval, retryInterval))
	}
	return w.scanned.Add(w.Interval)
}

func (w *watch) deliver() Changes {
	c := Changes{Paths: slices.Sorted(maps.Keys(w.ready)), Scan: w.scanReady, Problem: w.problem()}
	w.ready, w.scanReady, w.lastProblem = map[string]bool{}, false, fmt.Sprint(c.Problem)
	return c
}

func (w *watch) receive(now time.Time) {
	events, lost := w.source.take()
	if lost {
		w.rebuild.touch(now)
	}
	for _, event := range events {
		if rel, err := filepath.Rel(w.tree.Root, event.Name); err == nil {
			w.note(path.Clean("/"+filepath.ToSlash(rel)), event.Op, now)
		}
	}
}

func (w *watch) note(p string, op fsnotify.Op, now time.Time) {
	if w.source.dirs[p] && op.Has(fsnotify.Remove|fsnotify.Rename) {
		if op.Has(fsnotify.Rename) {
			w.source.drop(p)
		}
		delete(w.source.dirs, p)
		w.rebuild.touch(now)
		return
	}
	if !w.source.dirs[path.Dir(p)] {
		return // queued before its folder was renamed
	}
	if op.Has(fsnotify.Create) {
		if info, err := os.Lstat(w.tree.onDisk(p)); err == nil && info.IsDir() {
			if w.tree.holds(p, true) {
				w.source.add(p, func(file string) { w.touch(file, true, time.Now()) })
			}
			return
		}
	}
	if !w.source.dirs[p] && w.tree.holds(p, false) {
		delete(w.ready, p)
		w.touch(p, op.Has(fsnotify.Create), now)
	}
}

func (w *watch) tick(now time.Time) {
	// The kernel is silent about a root that is removed while in use, or whose parent moves.
	root, err := w.tree.statRoot()
	if err != nil {
		clear(w.paths)
		clear(w.ready)
		w.rootErr, w.rebuild, w.scanReady = err, burst{}, false
		return
	}
	if w.rootErr != nil || !os.SameFile(root, w.root) {
		w.root, w.rootErr = root, nil
		w.rebuild.touch(now)
	}

	rebuild := !w.rebuild.first.IsZero()
	if rebuild && !w.rebuild.over(now, w.Linger, w.Ceiling+w.Linger) {
		return // a moved folder's new paths go with the scan that finds the old ones gone
	}
	for _, p := range w.settled(now, w.presenceOf) {
		w.ready[p] = true
	}

	// A scan would see a file that is half saved, so it too waits until files are quiet.
	due := w.nextScan()
	if rebuild {
		due = w.rebuild.first
	}
	if now.Before(due) || len(w.paths) > 0 && now.Sub(due) < w.Ceiling {
		return
	}
	// Another try takes every descriptor for a moment, so it is rare.
	if rebuild || w.source.problem != nil && now.Sub(w.source.starved) >= w.Interval {
		w.source.close()
		w.source = openSource(w.tree)
	}
	w.rebuild, w.scanReady, w.scanned = burst{}, true, time.Now()
}

func (w *watch) presenceOf(p string) presence {
	info, err := os.Lstat(w.tree.onDisk(p))
	switch {
	case err != nil:
		return gone
	case info.Size() == 0:
		return empty
	}
	return written
}
