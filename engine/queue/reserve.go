package queue

import (
	"context"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
)

// A reserve is the tasks that a pass would have started next in a lane of single tasks, had a worker been free.
// It spares a pass for each, and holds only for a moment, while the store and the requests stay as they were.
type reserve struct {
	lane    Lane
	ctx     context.Context
	tasks   []Task
	changed <-chan struct{}
	until   time.Time
}

const (
	mostReserved = 32
	reservedFor  = 10 * time.Millisecond
)

// reserve is for a lane whose due tasks, from a key on, are more than its workers.
func (q *Queue) reserve(ctx context.Context, tx *store.Tx, lane Lane, from store.Key, p *pass) {
	coversAll := slices.ContainsFunc(p.requests, func(d *request) bool { return len(d.topics) == 0 })
	if lane.Batch > 1 || lane.Patience > 0 || len(p.urgent) > 0 || !coversAll || lane.Bulk && q.throttled(p) {
		return
	}
	r := &reserve{lane: lane, ctx: ctx, changed: p.changed, until: time.Now().Add(reservedFor)}
	for e := range entries(tx, lane.Name, from) {
		if e.at.After(tx.Now()) || len(r.tasks) >= min(mostReserved, maxTaken-q.open[lane.Name]) {
			break
		}
		if !q.taken[e.id] {
			t, _ := tasks.Get(tx, store.ID(e.id))
			r.tasks = append(r.tasks, t)
		}
	}
	q.reserves[lane.Name] = r
}

// startReserved gives a lane's free worker its next task, and reports whether it could.
func (q *Queue) startReserved(lane string) bool {
	r := q.reserves[lane]
	if r == nil || len(r.tasks) == 0 || !q.hasFreeWorker(r.lane) || time.Now().After(r.until) || r.ctx.Err() != nil {
		return false
	}
	select {
	case <-r.changed:
		return false
	default:
	}
	q.start(r.ctx, r.lane, r.tasks[:1:1])
	r.tasks = r.tasks[1:]
	return true
}
