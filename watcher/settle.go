package watcher

import "time"

// burst is a run of events that has not gone quiet yet.
type burst struct{ first, last time.Time }

func (b *burst) touch(now time.Time) {
	if b.first.IsZero() {
		b.first = now
	}
	b.last = now
}

func (b burst) over(now time.Time, quiet, ceiling time.Duration) bool {
	return now.Sub(b.last) >= quiet || now.Sub(b.first) >= ceiling
}

type presence int

const (
	unknown presence = iota
	written
	empty
	gone
)

type unsettled struct {
	burst
	created bool     // the burst began with the file's creation
	seen    presence // since the last event
}

// settler decides when a path has been left alone for long enough to be read.
type settler struct {
	Options
	paths  map[string]*unsettled
	newest time.Time // of all events
}

func (s *settler) touch(path string, created bool, now time.Time) {
	u := s.paths[path]
	if u == nil {
		u = &unsettled{created: created}
		s.paths[path] = u
	}
	u.touch(now)
	u.seen, s.newest = unknown, now
}

// untilNextLook is how soon to ask what has settled. Looks are coarse, so that files saved together are
// reported together, but one falls on the moment when all have gone quiet.
func (s *settler) untilNextLook(now time.Time) time.Duration {
	if left := s.newest.Add(s.Quiet).Sub(now); left > 0 {
		return min(left, s.Quiet/3)
	}
	return s.Quiet / 3
}

// settled removes and returns the paths that are ready. A new file waits for
// the removals around it, so that both names of a moved file arrive together.
// A save's temporary file, made and gone within one burst, holds nothing up.
func (s *settler) settled(now time.Time, look func(path string) presence) []string {
	var ready, fresh []string
	leaving := false
	for path, u := range s.paths {
		if !u.over(now, s.Quiet, s.Ceiling) {
			continue
		}
		if u.seen == unknown {
			u.seen = look(path)
		}
		switch {
		case u.seen != written && !u.over(now, s.Linger, s.Ceiling+s.Linger):
			leaving = leaving || u.seen == gone && !u.created
		case u.created && now.Sub(u.first) < s.Ceiling:
			fresh = append(fresh, path)
		default:
			ready = append(ready, path)
		}
	}
	if !leaving {
		ready = append(ready, fresh...)
	}
	for _, path := range ready {
		delete(s.paths, path)
	}
	return ready
}
