package rollout

import "sync"

// Foreseen holds what was worked out on another processor for a command that is about to run,
// so that the store's one writer need not. The zero value is empty. It is safe for concurrent use.
type Foreseen[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]V
}

// mostForeseen bounds those that wait for a command which was refused, or took another course.
const mostForeseen = 1024

// Put keeps a value, at least for a while.
func (f *Foreseen[K, V]) Put(key K, value V) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.values == nil || len(f.values) == mostForeseen {
		f.values = map[K]V{}
	}
	f.values[key] = value
}

// Take removes a value and returns it, and whether there was one.
func (f *Foreseen[K, V]) Take(key K) (V, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	value, ok := f.values[key]
	delete(f.values, key)
	return value, ok
}
