//go:build linux || darwin

package queue_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

func TestAFullDiskIsReportedAndOutlasted(t *testing.T) {
	run(t, func(b *bench) {
		const results store.Bucket = "results"
		var calls atomic.Int32
		b.Define(queue.Lane{Name: "l", Handle: func(_ context.Context, batch []queue.Task) (queue.Record, error) {
			calls.Add(1)
			return func(tx *store.Tx) error {
				results.Put(tx, store.ID(batch[0].ID), make([]byte, 1<<20))
				return nil
			}, nil
		}})
		for range 8 {
			b.add(queue.Task{Lane: "l"})
		}
		var room syscall.Rlimit
		b.must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &room))
		b.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: room.Max}))
		err := b.Drain(b.t.Context())
		b.runFor(time.Second)
		calls.Store(0)
		b.runFor(30 * time.Second)
		b.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &room))
		if text := fmt.Sprint(err, b.Fault()); strings.Count(text, "free some space") != 2 || calls.Load() != 6 {
			b.t.Errorf("%d calls in half a minute; %s", calls.Load(), text)
		}

		b.must(b.Drain(b.t.Context()))
		b.do(func(tx *store.Tx) {
			recorded := 0
			for range results.Scan(tx, nil) {
				recorded++
			}
			if recorded != 8 || b.Fault() != nil {
				b.t.Errorf("%d recorded; %v", recorded, b.Fault())
			}
		})
	})
}
