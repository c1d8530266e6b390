package queue_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

func (b *bench) do(command func(*store.Tx)) {
	b.must(b.db.Update(func(tx *store.Tx) error { command(tx); return nil }))
}

// slow takes a minute over each task, unless it is cancelled.
func (b *bench) slow(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	select {
	case <-time.After(time.Minute):
		b.note(batch[0].Payload + " try " + strconv.Itoa(batch[0].Attempts+1))
		return nil, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func TestAPauseSurvivesARestartAndHoldsOnlyBulkLanes(t *testing.T) {
	run(t, func(b *bench) {
		b.do(b.Pause)
		b.shut()
		b.open()
		b.Define(queue.Lane{Name: "bulk", Bulk: true, Handle: b.handler(nil)})
		b.Define(queue.Lane{Name: "swift", Handle: b.handler(nil)})
		b.add(queue.Task{Lane: "bulk/fr", Payload: "a"}, queue.Task{Lane: "swift", Payload: "b"})
		b.must(b.Expedite(b.t.Context()))
		b.expect("0s b")
		time.AfterFunc(time.Hour, func() { b.do(b.Unpause) })
		b.runFor(2 * time.Hour)
		b.expect("1h0m0s a")
	})
}

func TestAPauseLetsWorkFinishAndAHaltDoesNot(t *testing.T) {
	for _, halt := range []bool{false, true} {
		run(t, func(b *bench) {
			b.Define(queue.Lane{Name: "bulk", Bulk: true, Handle: b.slow})
			b.Define(queue.Lane{Name: "swift", Handle: b.slow})
			b.add(queue.Task{Lane: "bulk", Payload: "a"}, queue.Task{Lane: "bulk", Payload: "b"})
			b.runFor(time.Second)
			b.add(queue.Task{Lane: "swift", Payload: "c"})
			b.runFor(time.Second)
			stop, want := b.Pause, []string{"1m0s a try 1", "1m1s c try 1", "1h1m2s b try 1"}
			if halt {
				stop, want = b.Halt, []string{"1m1s c try 1", "1h1m2s a try 1", "1h2m2s b try 1"}
			}
			b.do(stop)
			b.runFor(time.Hour)
			b.do(b.Unpause)
			b.must(b.Drain(b.t.Context()))
			b.expect(want...)
		})
	}
}

func TestTheThrottleIsAskedOnlyForBulkWork(t *testing.T) {
	run(t, func(b *bench) {
		b.Define(queue.Lane{Name: "bulk", Bulk: true, Handle: b.handler(nil)})
		b.Define(queue.Lane{Name: "swift", Handle: b.handler(nil)})
		b.SetThrottle(func() time.Duration {
			b.note("asked")
			if time.Since(b.began) < 3*time.Minute {
				return time.Minute
			}
			return 0
		})
		b.add(queue.Task{Lane: "swift", Payload: "a"}, queue.Task{Lane: "bulk", NotBefore: time.Now().Add(24 * time.Hour)})
		b.runFor(time.Minute)
		b.expect("0s a")
		b.add(queue.Task{Lane: "bulk", Payload: "b"}, queue.Task{Lane: "bulk", Topic: "mine", Payload: "c"})
		b.runFor(time.Second)
		b.must(b.Expedite(b.t.Context(), "mine"))
		b.must(b.Drain(b.t.Context()))
		b.runFor(time.Hour)
		b.expect("1m0s asked", "1m1s c", "2m0s asked", "3m0s asked", "3m0s b")
	})
}

func TestWhatAPersonWaitsForGoesFirstAndAlone(t *testing.T) {
	run(t, func(b *bench) {
		b.Define(queue.Lane{Name: "l", Batch: 3, Handle: func(ctx context.Context, batch []queue.Task) (queue.Record, error) {
			time.Sleep(time.Minute)
			return b.handler(nil)(ctx, batch)
		}})
		b.add(slices.Repeat([]queue.Task{{Lane: "l", Payload: "a"}}, 4)...)
		b.add(queue.Task{Lane: "l", Topic: "mine", Payload: "b"})
		time.AfterFunc(time.Second, func() { _ = b.Expedite(b.t.Context(), "mine") })
		b.runFor(time.Hour)
		b.expect("1m0s a+a+a", "2m0s b", "3m0s a")
	})
}

func TestChangingWorkersLosesNothing(t *testing.T) {
	run(t, func(b *bench) {
		b.add(slices.Repeat([]queue.Task{{Lane: "l", Payload: "a"}}, 7)...)
		for _, workers := range []int{3, 1, 1, 2} {
			b.Define(queue.Lane{Name: "l", Bulk: true, Workers: workers, Handle: b.slow})
			b.runFor(35 * time.Second)
		}
		b.must(b.Drain(b.t.Context()))
		b.expect("1m0s a try 1", "1m0s a try 1", "1m0s a try 1", "2m0s a try 1", "2m45s a try 1", "3m0s a try 1", "3m45s a try 1")
	})
}

func TestDepths(t *testing.T) {
	run(t, func(b *bench) {
		b.add(queue.Task{Lane: "a", Order: "x"}, queue.Task{Lane: "a", Order: "x"})
		time.Sleep(time.Minute)
		b.add(queue.Task{Lane: "a", Order: "y"}, queue.Task{Lane: "b", NotBefore: time.Now().Add(time.Hour)})
		b.do(func(tx *store.Tx) {
			want := []queue.Depth{{Lane: "a", Due: 2, Waiting: 1, Oldest: b.began.UTC()}, {Lane: "b", Waiting: 1}}
			if got := b.Depths(tx); !slices.Equal(got, want) {
				b.t.Errorf("depths are %v, want %v", got, want)
			}
		})
	})
}

// Each bubble's clock starts at the same instant, so a second one is a jump.
func TestAClockThatJumps(t *testing.T) {
	const day = 24 * time.Hour
	for jump, want := range map[time.Duration][]string{
		-day: {"0s held", "0s first", "0s second", "2s retry", "25h0m0s timer"},
		+day: {"0s held", "0s retry", "0s first", "0s timer", "0s second"},
	} {
		path := filepath.Join(t.TempDir(), "state.db")
		at := func(offset time.Duration, test func(*bench)) {
			synctest.Test(t, func(t *testing.T) {
				time.Sleep(offset)
				b := &bench{t: t, path: path, began: time.Now()}
				b.open()
				defer b.shut()
				test(b)
			})
		}
		at(day, func(b *bench) {
			b.Define(queue.Lane{Name: "l", Retry: retries(1), Handle: b.handler(func(t queue.Task) error {
				return map[string]error{"held": queue.Hold(errors.New("quota"), time.Hour), "retry": errors.New("down")}[t.Payload]
			})})
			b.add(queue.Task{Lane: "l/h", Payload: "held"}, queue.Task{Lane: "l", Payload: "retry"})
			b.must(b.Drain(b.t.Context()))
			b.add(queue.Task{Lane: "l", Order: "x", Payload: "first"}, queue.Task{Lane: "l", Order: "x", Payload: "second"},
				queue.Task{Lane: "l", Payload: "timer", NotBefore: time.Now().Add(time.Hour)})
		})
		at(day+jump, func(b *bench) {
			b.Define(queue.Lane{Name: "l", Handle: b.handler(nil)})
			b.runFor(2 * day)
			slices.Sort(b.log)
			b.expect(slices.Sorted(slices.Values(want))...)
		})
	}
}

func TestABacklogHeedsWhatWasCommittedWhileATaskRan(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*bench, *store.Tx)
		want      []string
	}{
		"nothing":        {func(*bench, *store.Tx) {}, []string{"0s a", "0s b", "0s c"}},
		"a cancellation": {func(b *bench, tx *store.Tx) { b.Cancel(tx, 2) }, []string{"0s a", "0s c"}},
		"a pause":        {func(b *bench, tx *store.Tx) { b.Pause(tx) }, []string{"0s a"}},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(b *bench) {
				b.Define(queue.Lane{Name: "work", Bulk: true, Handle: b.handler(func(task queue.Task) error {
					if task.Payload != "a" {
						return nil
					}
					return b.db.Update(func(tx *store.Tx) error { c.meanwhile(b, tx); return nil })
				})})
				b.add(queue.Task{Lane: "work", Payload: "a"}, queue.Task{Lane: "work", Payload: "b"}, queue.Task{Lane: "work", Payload: "c"})
				b.must(b.Drain(b.t.Context()))
				b.expect(c.want...)
			})
		})
	}
}
