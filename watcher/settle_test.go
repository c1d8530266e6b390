package watcher

import (
	"maps"
	"slices"
	"testing"
	"time"
)

var usualTimes = Options{Quiet: 75 * time.Millisecond, Linger: 500 * time.Millisecond, Ceiling: 2 * time.Second}

func TestALookFallsOnTheMomentWhenAllIsQuiet(t *testing.T) {
	s := settler{Options: usualTimes, paths: map[string]*unsettled{}}
	s.touch("a", false, time.UnixMilli(0))
	s.touch("a", false, time.UnixMilli(4))
	var looks []int64
	for now := time.UnixMilli(0); len(looks) < 5; looks = append(looks, now.UnixMilli()) {
		now = now.Add(s.untilNextLook(now))
	}
	if want := []int64{25, 50, 75, 79, 104}; !slices.Equal(looks, want) {
		t.Errorf("it looks at %v ms, want %v", looks, want)
	}
}

func TestSettling(t *testing.T) {
	type event struct {
		ms      int
		path    string
		created bool
		leaves  presence
	}
	var endless []event
	for ms := 0; ms < 2000; ms += 50 {
		endless = append(endless, event{ms, "log", false, written})
	}
	for name, tc := range map[string]struct {
		events []event
		want   map[string]int
	}{
		"a write":      {[]event{{0, "a", false, written}}, map[string]int{"a": 75}},
		"a slow write": {[]event{{0, "a", false, written}, {50, "a", false, written}}, map[string]int{"a": 125}},
		"a removal":    {[]event{{0, "a", false, gone}}, map[string]int{"a": 500}},
		"remove, create empty, write": {
			[]event{{0, "a", false, gone}, {200, "a", true, empty}, {400, "a", false, written}},
			map[string]int{"a": 475},
		},
		"both names of a move": {
			[]event{{0, "a", false, gone}, {0, "b", true, written}},
			map[string]int{"a": 500, "b": 500},
		},
		"a temporary file delays nothing": {
			[]event{{0, "tmp", true, gone}, {0, "a", true, written}},
			map[string]int{"a": 75, "tmp": 500},
		},
		"a busy file delays only itself": {
			append(endless, event{100, "a", false, written}),
			map[string]int{"a": 175, "log": 2000},
		},
	} {
		s := settler{Options: usualTimes, paths: map[string]*unsettled{}}
		disk, got := map[string]presence{}, map[string]int{}
		for ms := range 3000 {
			now := time.UnixMilli(int64(ms))
			for _, e := range tc.events {
				if e.ms == ms {
					disk[e.path] = e.leaves
					s.touch(e.path, e.created, now)
				}
			}
			for _, p := range s.settled(now, func(p string) presence { return disk[p] }) {
				got[p] += ms
			}
		}
		if !maps.Equal(got, tc.want) {
			t.Errorf("%s: reported at %v ms, want %v", name, got, tc.want)
		}
	}
}
