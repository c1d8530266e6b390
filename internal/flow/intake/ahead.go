package intake

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// mapAhead calls work for each item on every processor, and gives use the results in order, a batch at a time.
// It works on at most ahead items beyond the batch in use. It stops at the first error, and leaves nothing running.
func mapAhead[T, R any](items []T, batch, ahead int, work func(T) (R, error), use func([]R) error) error {
	type job struct {
		item   T
		result R
		err    error
		done   chan struct{}
	}
	var workers sync.WaitGroup
	var isOver atomic.Bool
	todo := make(chan *job, batch+ahead)
	defer func() {
		isOver.Store(true)
		close(todo)
		workers.Wait()
	}()
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for j := range todo {
				if !isOver.Load() {
					j.result, j.err = work(j.item)
				}
				close(j.done)
			}
		})
	}
	var started []*job
	for len(started)+len(items) > 0 {
		for ; len(items) > 0 && len(started) < batch+ahead; items = items[1:] {
			j := &job{item: items[0], done: make(chan struct{})}
			started = append(started, j)
			todo <- j
		}
		results := make([]R, min(batch, len(started)))
		for i, j := range started[:len(results)] {
			<-j.done
			if j.err != nil {
				return j.err
			}
			results[i] = j.result
		}
		started = slices.Delete(started, 0, len(results))
		if err := use(results); err != nil {
			return err
		}
	}
	return nil
}
