package engine_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
)

const approvalModel = `
steps:
  - {id: translate, run: translate}
  - id: review
    assign: {to: reviewers}
    timeout: {after: 1h, then: escalate}
    routes: {approve: publish, reject: notify}
  - {id: publish, run: publish, next: end}
  - {id: notify, run: notify}
`

// BenchmarkApproval starts 1,200 instances and waits until each has its work
// item, then decides them all (90% approve) and waits until each has ended.
// 64 calls are in flight, every commit is synced, and every event is stored
// as history. Opening the store and checking the outcomes are not timed.
func BenchmarkApproval(b *testing.B) {
	const n = 1200
	type entry struct {
		Instance engine.InstanceID
		Kind     engine.EventKind
		Actor    string
		At       time.Time
	}
	const history store.Table[entry] = "history"
	for b.Loop() {
		b.StopTimer()
		var opened []engine.ItemID // only the store's writer appends
		w := newWorld(b, engine.Options{})
		w.Listen(func(tx *store.Tx, ev engine.Event) error {
			history.Put(tx, store.ID(history.NextID(tx)), entry{ev.Instance.ID, ev.Kind, ev.Actor, tx.Now()})
			if ev.Kind == engine.ItemOpened {
				opened = append(opened, ev.Item.ID)
			}
			return nil
		})
		w.RegisterStep(engine.Step{Name: "translate", Work: func(context.Context, engine.Call) (engine.Record, error) {
			return func(*store.Tx) (engine.Result, error) {
				return engine.Result{Set: engine.Metadata{"translation": "done"}}, nil
			}, nil
		}})
		w.RegisterStep(setter("publish", "outcome", "published"))
		w.RegisterStep(setter("notify", "outcome", "notified"))
		model := parse(b, approvalModel)
		ctx, stop := context.WithCancel(b.Context())
		go func() { _ = w.q.Run(ctx) }() // ends with ctx
		route := func(i int) string {
			if i%10 == 9 {
				return "reject"
			}
			return "approve"
		}
		b.StartTimer()

		inFlight(b, w, n, func(tx *store.Tx, i int) error {
			_, err := w.Start(tx, engine.Start{Model: model, Key: fmt.Sprintf("page-%08d", i)})
			return err
		})
		inFlight(b, w, n, func(tx *store.Tx, i int) error {
			return w.Complete(tx, opened[i], engine.Decision{Actor: "reviewer", Route: route(i)})
		})

		b.StopTimer()
		stop()
		outcomes := map[string]int{}
		w.view(func(tx *store.Tx) {
			for in := range w.Instances(tx) {
				outcomes[string(in.State)+" "+in.Metadata["outcome"]]++
			}
		})
		if outcomes["COMPLETED published"] != n*9/10 || outcomes["COMPLETED notified"] != n/10 {
			b.Fatalf("outcomes: %v", outcomes)
		}
		w.close()
		b.StartTimer()
	}
	b.ReportMetric(float64(n*b.N)/b.Elapsed().Seconds(), "instances/s")
}

// inFlight runs n commands, 64 at a time, and waits for all that follows from them.
func inFlight(b *testing.B, w *world, n int, command func(*store.Tx, int) error) {
	var next atomic.Int64
	var callers sync.WaitGroup
	for range 64 {
		callers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := w.db.Update(func(tx *store.Tx) error { return command(tx, i) }); err != nil {
					b.Error(err)
				}
			}
		})
	}
	callers.Wait()
	w.drain()
}
