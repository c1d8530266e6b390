package queue

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"runtime"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
)

const (
	// imminent is how near a retry must be for a drain to wait for it.
	imminent = time.Second
	// maxTaken bounds the tasks of a lane that are handled but not yet recorded.
	maxTaken = 256
	// idleTime is how long a goroutine waits for another batch.
	idleTime = 50 * time.Millisecond
	// longestSleep bounds the harm of a wall clock that jumps, or a machine
	// that sleeps, under a timer.
	longestSleep = time.Minute
)

// An entry is a task as the due index has it.
type entry struct {
	id    TaskID
	at    time.Time
	retry bool
	topic []byte
	key   store.Key
}

// entries yields a lane's due index, from a key of it on. That may be nil.
func entries(tx *store.Tx, lane string, first store.Key) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		prefix := store.Name(lane)
		if first == nil {
			first = prefix
		}
		for key, value := range due.From(tx, first) {
			if !bytes.HasPrefix(key, prefix) {
				return
			}
			at, rest := key[len(prefix):].CutTime()
			if !yield(entry{TaskID(rest.LastID()), at, value[0] == retry, value[1:], key}) {
				return
			}
		}
	}
}

// A bookmark is where a lane's taken tasks ended in one snapshot. While a commit
// is awaited they can be hundreds, which each pass would go through again.
type bookmark struct {
	version int
	key     store.Key // of the last of them
	before  int       // how many come before that
}

// bookmarkOf returns where a pass may begin to read a lane. Its key is nil if that is the start.
func (q *Queue) bookmarkOf(tx *store.Tx, lane Lane, p *pass) bookmark {
	mark := q.bookmarks[lane.Name]
	hasTopics := func(d *request) bool { return len(d.topics) > 0 }
	if mark.version != tx.Version() || lane.Patience > 0 || slices.ContainsFunc(p.drained, hasTopics) {
		return bookmark{version: tx.Version()}
	}
	return mark
}

func (q *Queue) dispatch() {
	timer := time.NewTimer(longestSleep)
	defer timer.Stop()
	for {
		timer.Stop()
		p := q.pass()
		if p.setBack {
			if err := q.db.Update(func(tx *store.Tx) error { q.correctClock(tx); return nil }); err != nil {
				q.noteOutcome("", err)
				q.backOff(err)
			}
			continue
		}
		if !p.next.IsZero() {
			timer.Reset(min(time.Until(p.next), longestSleep))
		}
		select {
		case <-q.stale:
		case <-timer.C:
		case <-q.closing.Done():
			return
		}
	}
}

// A pass is the state of one search for tasks to start.
type pass struct {
	requests []*request
	urgent   []*request
	drained  []*request      // the drains for which no work has been seen yet
	next     time.Time       // when the earliest later task falls due
	changed  <-chan struct{} // closed once its snapshot is out of date
	setBack  bool            // the clock went back, so the tasks' times must be mended first

	bulk             context.Context // for bulk handlers
	asked, throttled bool            // the gate, and its answer
}

// pass starts what it can, ends the drains that have nothing left, and says
// when to look again. It holds the lock from before its snapshot, so a task
// that is not taken is in the snapshot as its last attempt left it.
func (q *Queue) pass() pass {
	q.mu.Lock()
	defer q.mu.Unlock()
	clear(q.reserves)
	if len(q.requests) == 0 || q.closing.Err() != nil {
		return pass{}
	}
	// The context is taken before the snapshot, so a halt either shows in the snapshot or cancels the context.
	p := pass{requests: q.requests, bulk: q.bulk.Load().ctx, changed: q.db.Changed()}
	for _, d := range q.requests {
		if d.drain {
			p.drained = append(p.drained, d)
		}
		if d.urgent {
			p.urgent = append(p.urgent, d)
		}
	}
	err := q.db.View(func(tx *store.Tx) error {
		p.setBack = clockSetBack(tx) > 0
		if p.setBack {
			p.drained = nil
			return nil
		}
		q.forgetRefusals(tx)
		paused := q.Paused(tx)
		var lanes []Lane
		for name := range lanesInUse(tx) {
			lane, defined := q.lanes[baseLane(name)]
			if lane.Bulk && paused {
				continue
			}
			if held, ok := holds.Get(tx, store.Name(name)); ok && held.Until.After(tx.Now()) {
				p.wakeAt(held.Until)
			} else if defined {
				lane.Name = name
				lanes = append(lanes, lane)
			}
		}
		slices.SortStableFunc(lanes, func(a, b Lane) int { return cmp.Compare(a.Patience, b.Patience) })
		for _, lane := range lanes {
			if len(p.urgent) > 0 {
				q.startDue(tx, lane, &p, true)
			}
			q.startDue(tx, lane, &p, false)
		}
		return nil
	})
	if err != nil {
		p.drained, q.refused[""] = q.requests, err
		q.fault.Store(new(err))
	}
	for _, d := range p.drained {
		d.end(err)
	}
	return p
}

func (d *request) end(err error) {
	select {
	case d.done <- err:
	default: // it has its answer
	}
}

func (p *pass) wakeAt(t time.Time) {
	if p.next.IsZero() || t.Before(p.next) {
		p.next = t
	}
}

// startDue hands a lane's due tasks to its free workers: those that a person is
// waiting for if urgent is set, and otherwise any.
func (q *Queue) startDue(tx *store.Tx, lane Lane, p *pass, urgent bool) {
	var batch []Task
	mark := q.bookmarkOf(tx, lane, p)
	seen, allTaken := mark.before, true
	ctx := q.closing
	if lane.Bulk {
		ctx = p.bulk
	}
	requests := p.requests
	if urgent {
		requests = p.urgent
	}
	givesWay := lane.Patience > 0 && !urgent && q.othersAtWork(lane.Name)
	hasWorker := q.hasFreeWorker(lane)
	q.backlog[lane.Name] = false
	for e := range entries(tx, lane.Name, mark.key) {
		givesWay = givesWay && e.at.Add(lane.Patience).After(tx.Now()) // the oldest task takes the rest along
		if givesWay {
			p.wakeAt(e.at.Add(lane.Patience))
		}
		wait := e.at.Sub(tx.Now())
		if wait <= 0 || e.retry && wait <= imminent {
			p.drained = slices.DeleteFunc(p.drained, func(d *request) bool { return d.covers(e.topic) })
		}
		if wait > 0 {
			p.wakeAt(e.at)
		}
		full := givesWay || !hasWorker || seen >= maxTaken+lane.Batch || lane.Bulk && p.throttled && !urgent
		if wait <= 0 && !hasWorker && !q.taken[e.id] {
			q.backlog[lane.Name] = true
		}
		if wait > imminent || (wait > 0 || full) && (urgent || len(p.drained) == 0) {
			break
		}
		allTaken = allTaken && q.taken[e.id]
		if allTaken {
			mark.key, mark.before = e.key, seen
		}
		if allTaken || q.taken[e.id] {
			seen++
			continue
		}
		if wait > 0 || full || !slices.ContainsFunc(requests, func(d *request) bool { return d.covers(e.topic) }) {
			continue
		}
		if lane.Bulk && !urgent && q.throttled(p) {
			continue
		}
		t, _ := tasks.Get(tx, store.ID(e.id))
		batch = append(batch, t)
		if len(batch) == lane.Batch {
			q.start(ctx, lane, batch)
			batch, hasWorker = nil, q.hasFreeWorker(lane)
		}
	}
	if len(batch) > 0 {
		q.start(ctx, lane, batch)
	}
	if q.backlog[lane.Name] {
		q.reserve(ctx, tx, lane, mark.key, p)
	}
	mark.key = bytes.Clone(mark.key)
	q.bookmarks[lane.Name] = mark
}

// hasFreeWorker reports whether a lane may start a batch. While the store refuses its work, one batch finds out if it is back.
func (q *Queue) hasFreeWorker(lane Lane) bool {
	return q.busy[lane.Name] < lane.Workers && (q.refused[lane.Name] == nil || q.open[lane.Name] == 0)
}

func (q *Queue) othersAtWork(lane string) bool {
	for other, batches := range q.open {
		if other != lane && batches > 0 {
			return true
		}
	}
	return false
}

func (q *Queue) start(ctx context.Context, lane Lane, batch []Task) {
	q.busy[lane.Name]++
	q.open[lane.Name]++
	for _, t := range batch {
		q.taken[t.ID] = true
	}
	job := func() { q.work(ctx, lane, batch) }
	select {
	case q.idle <- job:
	default:
		q.running.Go(func() { q.serve(job) })
	}
}

// serve runs a job, and those that follow at once, since a new goroutine would have to grow its stack for each.
func (q *Queue) serve(job func()) {
	for {
		runtime.Gosched() // jobs hand their processor to each other, and the store's writer would wait for one
		job()
		select {
		case job = <-q.idle:
		case <-time.After(idleTime):
			return
		case <-q.closing.Done():
			return
		}
	}
}
