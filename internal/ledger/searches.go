package ledger

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// Searches remembers which cards lacked the words that were last sought in the inbox. A filter is typed key by key,
// and a card that lacks a word lacks all that start with it, so most are read once and not for each key.
//
// It knows only of one version of the store, so it is never stale, and it must not serve a transaction that writes.
// A nil one remembers nothing.
type Searches struct {
	mu      sync.Mutex
	version int
	recent  []search // oldest first; nil while no timer is set to forget them
}

// A search is for one word of a filter.
type search struct {
	word    string
	lacking places // not all the cards that lack it, but those that were looked at
}

const (
	// searchesKept each take a bit for a card.
	searchesKept = 64
	// searchesKeptFor is when all are dropped, so that an idle program holds none.
	searchesKeptFor = 10 * time.Second
)

// lacking returns the cards that are known to lack a word.
func (s *Searches) lacking(version int, word string) (known places) {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, earlier := range s.recent {
		if s.version == version && strings.HasPrefix(word, earlier.word) {
			known.addAll(earlier.lacking)
		}
	}
	return known
}

// remember takes a search that has ended.
func (s *Searches) remember(version int, ended search) {
	if s == nil || len(ended.word) < shortestSought { // the text may still have a longer one
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recent == nil {
		time.AfterFunc(searchesKeptFor, s.forget)
	}
	s.recent = slices.DeleteFunc(s.recent, func(earlier search) bool { return s.version != version || earlier.word == ended.word })
	if len(s.recent) == searchesKept {
		s.recent = slices.Delete(s.recent, 0, 1)
	}
	s.version, s.recent = version, append(s.recent, ended)
}

func (s *Searches) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recent = nil
}

// places is a set of cards, with a bit for each place in [inbox].
type places []uint64

func (p places) has(place int) bool { return place/64 < len(p) && p[place/64]&(1<<(place%64)) != 0 }

func (p *places) add(place int) {
	p.extend(place/64 + 1)
	(*p)[place/64] |= 1 << (place % 64)
}

func (p *places) addAll(other places) {
	p.extend(len(other))
	for i, bits := range other {
		(*p)[i] |= bits
	}
}

func (p *places) extend(length int) { *p = append(*p, make(places, max(length-len(*p), 0))...) }
