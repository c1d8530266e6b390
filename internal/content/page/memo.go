package page

import "sync"

// Memo returns find, working it out once for each page. A master's copies share what is found of it.
// find must not go by the page's name, and its callers must not change what it returns.
func Memo[T any](find func(*Page) T) func(*Page) T {
	key := new(byte)
	return func(p *Page) T {
		if p.memos == nil { // it is still being read
			return find(p)
		}
		found, known := p.memos.get(key).(T)
		if !known {
			found = find(p)
			p.memos.add(key, found)
		}
		return found
	}
}

type memos struct {
	mu  sync.Mutex
	all []memo
}

type memo struct {
	key   *byte
	found any
}

func (m *memos) get(key *byte) any {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, known := range m.all {
		if known.key == key {
			return known.found
		}
	}
	return nil
}

func (m *memos) add(key *byte, found any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.all = append(m.all, memo{key, found})
}
