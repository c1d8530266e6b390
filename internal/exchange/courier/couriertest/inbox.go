package couriertest

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// inbox is what a server has accepted.
type inbox[T any] struct {
	code atomic.Int64

	mu       sync.Mutex
	received []T
	arrived  chan struct{} // nil while nobody waits
}

// Received returns what has been accepted so far, oldest first.
func (b *inbox[T]) Received() []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.received)
}

// Wait returns Received once it holds n messages, or fails the test.
func (b *inbox[T]) Wait(t testing.TB, n int) []T {
	t.Helper()
	for deadline := time.After(time.Minute); ; {
		b.mu.Lock()
		if b.arrived == nil {
			b.arrived = make(chan struct{})
		}
		arrived := b.arrived
		b.mu.Unlock()
		received := b.Received()
		if len(received) >= n {
			return received
		}
		select {
		case <-arrived:
		case <-deadline:
			t.Fatalf("received %d messages, want %d", len(received), n)
		}
	}
}

// Fail answers every message with code from now on; 0 accepts them again.
func (b *inbox[T]) Fail(code int) { b.code.Store(int64(code)) }

func (b *inbox[T]) add(message T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.received = append(b.received, message)
	if b.arrived != nil {
		close(b.arrived)
		b.arrived = nil
	}
}
