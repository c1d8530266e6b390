package queue_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

// A bench is a queue on a real store, under synctest's clock.
type bench struct {
	*queue.Queue
	t     *testing.T
	db    *store.DB
	path  string
	began time.Time

	mu  sync.Mutex
	log []string
}

func run(t *testing.T, test func(*bench)) {
	path := filepath.Join(t.TempDir(), "state.db")
	synctest.Test(t, func(t *testing.T) {
		b := &bench{t: t, path: path, began: time.Now()}
		b.open()
		defer b.shut()
		test(b)
	})
}

func (b *bench) open() {
	db, err := store.Open(b.path, queue.Schema())
	b.must(err)
	b.db, b.Queue = db, queue.New(db)
}

func (b *bench) shut() {
	b.Close()
	b.must(errors.Join(b.db.Check(), b.db.Close()))
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) add(tasks ...queue.Task) {
	b.must(b.db.Update(func(tx *store.Tx) error {
		for _, t := range tasks {
			b.Add(tx, t)
		}
		return nil
	}))
}

func (b *bench) note(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.log = append(b.log, fmt.Sprintf("%s %s", time.Since(b.began), text))
}

// handler notes each batch, and fails those for which fail does.
func (b *bench) handler(fail func(queue.Task) error) func(context.Context, []queue.Task) (queue.Record, error) {
	return func(_ context.Context, batch []queue.Task) (_ queue.Record, err error) {
		var names []string
		for _, t := range batch {
			names = append(names, t.Payload)
			if fail != nil && err == nil {
				err = fail(t)
			}
		}
		b.note(strings.Join(names, "+"))
		return nil, err
	}
}

func (b *bench) runFor(d time.Duration) {
	ctx, cancel := context.WithTimeout(b.t.Context(), d)
	defer cancel()
	if err := b.Run(ctx); !errors.Is(err, context.DeadlineExceeded) {
		b.t.Fatal(err)
	}
}

func (b *bench) expect(want ...string) {
	b.t.Helper()
	synctest.Wait()
	if !slices.Equal(b.log, want) {
		b.t.Errorf("log is %q, want %q", b.log, want)
	}
	b.log = nil
}

func retries(times int) func() queue.Retry {
	return func() queue.Retry { return queue.Retry{Times: times, Delay: 2 * time.Second} }
}

func TestATimerSurvivesARestart(t *testing.T) {
	run(t, func(b *bench) {
		b.add(queue.Task{Lane: "l", Payload: "a", NotBefore: time.Now().Add(24 * time.Hour)})
		b.shut()
		b.open()
		b.Define(queue.Lane{Name: "l", Handle: b.handler(nil)})
		b.must(b.Drain(b.t.Context()))
		b.expect()
		b.runFor(48 * time.Hour)
		b.expect("24h0m0s a")
	})
}

func TestHastenOlderLeavesTheTasksAddedSince(t *testing.T) {
	run(t, func(b *bench) {
		b.Define(queue.Lane{Name: "l", Handle: b.handler(nil)})
		later, moment := time.Now().Add(time.Hour), time.Now()
		b.add(queue.Task{Lane: "l", Payload: "old", NotBefore: later})
		b.runFor(time.Second)
		b.add(queue.Task{Lane: "l", Payload: "new", NotBefore: later})
		b.must(b.db.Update(func(tx *store.Tx) error { b.HastenOlder(tx, "l", moment); return nil }))
		b.runFor(2 * time.Hour)
		b.expect("1s old", "1h0m0s new")
	})
}

func TestRetriesBackOffAndHoldUpOnlyTheirOwnOrder(t *testing.T) {
	run(t, func(b *bench) {
		b.Define(queue.Lane{
			Name: "l", Batch: 10, Retry: retries(2),
			Handle: b.handler(func(t queue.Task) error {
				return map[string]error{"bad": errors.New("down")}[t.Payload]
			}),
			Failed: func(_ *store.Tx, _ queue.Task, cause error, last bool) error {
				if last {
					b.note("gave up: " + cause.Error())
				}
				return nil
			},
		})
		b.add(
			queue.Task{Lane: "l", Order: "x", Payload: "bad"},
			queue.Task{Lane: "l", Order: "x", Payload: "after"},
			queue.Task{Lane: "l", Order: "y", Payload: "other"})
		b.runFor(time.Hour)
		b.expect("0s bad+other", "0s bad", "0s other", "2s bad", "6s bad", "6s gave up: down", "6s after")
	})
}

func TestAPermanentErrorIsNotRetried(t *testing.T) {
	run(t, func(b *bench) {
		b.Define(queue.Lane{Name: "l", Retry: retries(5), Handle: b.handler(func(queue.Task) error {
			return queue.Permanent(errors.New("no"))
		})})
		b.add(queue.Task{Lane: "l", Payload: "a"})
		b.runFor(time.Hour)
		b.expect("0s a")
	})
}

func TestAHoldRestsItsLaneAndChargesNoTask(t *testing.T) {
	run(t, func(b *bench) {
		b.Define(queue.Lane{Name: "l", Batch: 10, Handle: b.handler(func(queue.Task) error {
			if time.Since(b.began) < time.Hour {
				return queue.Hold(errors.New("quota spent"), time.Hour)
			}
			return nil
		})})
		b.add(queue.Task{Lane: "l/fr", Payload: "a"}, queue.Task{Lane: "l/fr", Payload: "b"})
		b.must(b.Drain(b.t.Context()))
		holds := func() (held []queue.Held) {
			b.must(b.db.View(func(tx *store.Tx) error { held = slices.Collect(b.Holds(tx)); return nil }))
			return held
		}
		if held := holds(); len(held) != 1 || held[0].Cause != "quota spent" {
			b.t.Errorf("holds are %v", held)
		}
		b.runFor(3 * time.Hour)
		b.expect("0s a+b", "1h0m0s a+b")
		if held := holds(); len(held) != 0 {
			b.t.Errorf("holds are still %v", held)
		}
	})
}

func TestDrainRunsOnlyItsTopics(t *testing.T) {
	run(t, func(b *bench) {
		b.Define(queue.Lane{Name: "l", Handle: b.handler(nil)})
		b.add(queue.Task{Lane: "l", Topic: "1", Payload: "a"}, queue.Task{Lane: "l", Topic: "2", Payload: "b"})
		b.expect()
		b.must(b.Drain(b.t.Context(), "2"))
		b.expect("0s b")
	})
}

func TestWorkersAreBoundedAndASlowLaneDelaysNoOther(t *testing.T) {
	run(t, func(b *bench) {
		b.Define(queue.Lane{Name: "slow", Workers: 2, Handle: func(context.Context, []queue.Task) (queue.Record, error) {
			time.Sleep(time.Minute)
			b.note("slow")
			return nil, nil
		}})
		b.Define(queue.Lane{Name: "swift", Handle: b.handler(nil)})
		b.add(queue.Task{Lane: "slow"}, queue.Task{Lane: "slow"}, queue.Task{Lane: "slow"}, queue.Task{Lane: "swift", Payload: "swift"})
		b.must(b.Drain(b.t.Context()))
		b.expect("0s swift", "1m0s slow", "1m0s slow", "2m0s slow")
	})
}

func TestATaskCutShortByClosingRunsAgain(t *testing.T) {
	run(t, func(b *bench) {
		b.Define(queue.Lane{Name: "l", Handle: func(ctx context.Context, _ []queue.Task) (queue.Record, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}})
		b.add(queue.Task{Lane: "l", Payload: "a"})
		b.runFor(time.Second)
		b.shut()
		b.open()
		b.Define(queue.Lane{Name: "l", Handle: b.handler(nil)})
		b.must(b.Drain(b.t.Context()))
		b.expect("1s a")
	})
}

func TestAPatientLaneGivesWayForALimitedTime(t *testing.T) {
	run(t, func(b *bench) {
		b.Define(queue.Lane{Name: "a", Batch: 9, Patience: time.Minute, Handle: b.handler(nil)})
		b.Define(queue.Lane{Name: "slow", Handle: func(_ context.Context, batch []queue.Task) (queue.Record, error) {
			d, err := time.ParseDuration(batch[0].Payload)
			time.Sleep(d)
			return nil, err
		}})
		b.add(queue.Task{Lane: "a", Payload: "alone"})
		b.must(b.Drain(b.t.Context()))
		b.add(queue.Task{Lane: "a", Payload: "after"}, queue.Task{Lane: "slow", Payload: "10s"})
		b.must(b.Drain(b.t.Context()))
		b.add(queue.Task{Lane: "a", Payload: "tired"}, queue.Task{Lane: "slow", Payload: "110s"})
		b.must(b.Drain(b.t.Context()))
		b.add(queue.Task{Lane: "a", Payload: "urgent"}, queue.Task{Lane: "slow", Payload: "10s"})
		b.must(b.Expedite(b.t.Context()))
		b.expect("0s alone", "10s after", "1m10s tired", "2m0s urgent")
	})
}
