package watcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

// maxBacklog bounds the events held in memory; past it a scan is cheaper.
const maxBacklog = 1 << 15

// source is one set of kernel watches, replaced as a whole. Its own goroutine drains them,
// because on some systems adding a watch waits for pending events to be read.
type source struct {
	tree    Tree
	kernel  *fsnotify.Watcher
	dirs    map[string]bool
	problem error // why some folder is not watched
	// starved is when the watches left too few descriptors, and were all ended.
	starved time.Time

	arrived chan struct{}
	drained sync.WaitGroup
	mu      sync.Mutex
	backlog []fsnotify.Event
	lost    bool
}

// openSource watches as much of the tree as it can, and notes in problem why not all.
func openSource(t Tree) *source {
	s := &source{tree: t, dirs: map[string]bool{}, arrived: make(chan struct{}, 1)}
	kernel, err := fsnotify.NewWatcher()
	if err != nil {
		s.fail("/", err)
		return s
	}
	s.kernel = kernel
	s.drained.Go(s.drain)
	s.add("/", func(string) {})
	return s
}

// spareFiles is how many files the rest of the program must still be able to open.
const spareFiles = 64

// keepSpare ends the watches if they leave too few descriptors. With kqueue each watched file takes one, and a scan could open nothing.
func (s *source) keepSpare() {
	for i := 0; i < spareFiles && s.kernel != nil; i++ {
		spare, err := os.Open(os.DevNull)
		if err == nil {
			defer spare.Close()
		} else if lacksDescriptors(err) {
			s.fail("/", err)
		}
	}
}

func lacksDescriptors(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}

func (s *source) close() {
	if s.kernel != nil {
		s.kernel.Close()
		s.drained.Wait()
		s.kernel = nil
		clear(s.dirs)
	}
}

func (s *source) drain() {
	for open := true; open; {
		var event fsnotify.Event
		var err error
		select {
		case event, open = <-s.kernel.Events:
		case err, open = <-s.kernel.Errors:
		}
		s.mu.Lock()
		if err != nil || len(s.backlog) == maxBacklog {
			s.lost = true
		} else if open {
			s.backlog = append(s.backlog, event)
		}
		s.mu.Unlock()
		select {
		case s.arrived <- struct{}{}:
		default:
		}
	}
}

// take returns the events so far, and whether any were lost.
func (s *source) take() (events []fsnotify.Event, lost bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	events, lost = s.backlog, s.lost
	s.backlog, s.lost = nil, false
	return events, lost
}

// add watches a folder and those below it, and passes on the files in them.
// The watch comes before the listing, or a file made between the two is missed.
func (s *source) add(dir string, found func(path string)) {
	if s.kernel == nil {
		return
	}
	s.dirs[dir] = true
	if err := s.kernel.Add(s.tree.onDisk(dir)); err != nil {
		s.fail(dir, err)
	}
	entries, err := os.ReadDir(s.tree.onDisk(dir))
	if err != nil {
		s.fail(dir, err)
	}
	for _, entry := range entries {
		switch p := child(dir, entry.Name()); {
		case entry.IsDir() && s.tree.holds(p, true):
			s.add(p, found)
		case entry.Type().IsRegular() && s.tree.holds(p, false):
			found(p)
		}
	}
}

// drop ends the watches on a renamed folder, which would go on reporting under its old name.
func (s *source) drop(dir string) {
	for d := range s.dirs {
		if d == dir || below(d, dir) {
			_ = s.kernel.Remove(s.tree.onDisk(d)) // the kernel may have dropped it first
			delete(s.dirs, d)
		}
	}
}

func (s *source) fail(dir string, err error) {
	if s.kernel != nil && lacksDescriptors(err) {
		s.close()
		s.starved, s.problem = time.Now(), unwatched(dir, err)
	}
	if s.problem == nil && !errors.Is(err, fs.ErrNotExist) {
		s.problem = unwatched(dir, err)
	}
}

func unwatched(dir string, err error) error {
	const meanwhile = "until then changes are found by scanning, a little later"
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("watch %s: too many folders for this system (%w); raise fs.inotify.max_user_watches with sysctl; %s", dir, err, meanwhile)
	case lacksDescriptors(err):
		return fmt.Errorf("watch %s: %w; raise `ulimit -n` or, on Linux, fs.inotify.max_user_instances; %s", dir, err, meanwhile)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("watch %s: %w; make the folder readable", dir, err)
	}
	return fmt.Errorf("watch %s: %w", dir, err)
}
