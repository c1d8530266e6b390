package jobs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/site"
)

const lane = "jobs"

// A Runner does one site's jobs.
type Runner struct {
	intake.Parts
	intake    *intake.Intake
	throttle  func() string
	hasWorked atomic.Bool // this process has worked on a job
}

// New returns the site's runner, and defines its lane. throttle says why bulk work is held back, if it is.
func New(parts intake.Parts, in *intake.Intake, throttle func() string) *Runner {
	r := &Runner{Parts: parts, intake: in, throttle: throttle}
	r.Queue.Define(queue.Lane{Name: lane, Bulk: true, Handle: r.runBatch, Retry: r.Setup.Forever, Failed: r.recordFailure})
	return r
}

// Start queues the job of a draft that is ready.
func (r *Runner) Start(tx *store.Tx, d *Draft) desk.Job {
	j := d.job
	j.ID, j.Started, j.Recorded = jobID(jobs.NextID(tx)), tx.Now(), tx.Now()
	for i, encoded := range d.encoded {
		store.Bucket(rows).Put(tx, j.rowKey(i), encoded)
	}
	tx.OnCommit(func() { d.started = true })
	r.save(tx, &j, tx.Now())
	return r.describe(tx, j)
}

// save stores a job, with a task if it has work, and ends it if it will have none.
func (r *Runner) save(tx *store.Tx, j *job, next time.Time) {
	switch {
	case len(j.Open) == 0 && j.isExhausted():
		j.Ended, j.Waiting = tx.Now(), ""
		name := j.Package
		tx.OnCommit(func() { r.removePackage(name) })
	case len(j.Open) == 0 && j.Paused:
	case !r.Queue.Has(tx, j.Task):
		j.Task = r.Queue.Add(tx, queue.Task{Lane: lane, Topic: j.topic(), Payload: fmt.Sprint(j.ID), NotBefore: next})
	}
	jobs.Put(tx, store.ID(j.ID), *j)
}

func (r *Runner) inStateDir(name string) string { return filepath.Join(r.Root, site.StateDir, name) }

// removePackage removes a job's copy of its package.
func (r *Runner) removePackage(name string) {
	if name != "" {
		_ = os.Remove(r.inStateDir(name)) // if this fails, the file only takes room
	}
}

func (r *Runner) recordFailure(tx *store.Tx, t queue.Task, cause error, _ bool) error {
	j, err := findJob(tx, desk.JobID(t.Payload))
	if err != nil || !j.Ended.IsZero() {
		r.Queue.Cancel(tx, t.ID)
		return nil //nolint:nilerr // the job is over, and so is its task
	}
	j.Waiting = cause.Error()
	jobs.Put(tx, store.ID(j.ID), j)
	return nil
}

// Control pauses, resumes or halts a job. Rows that are on their way still get their result.
func (r *Runner) Control(tx *store.Tx, c desk.JobControl) (desk.Job, error) {
	j, err := findJob(tx, c.Job)
	switch {
	case err != nil:
		return desk.Job{}, err
	case j.state().Ended():
		return desk.Job{}, fmt.Errorf("job %d has ended: it is %s", j.ID, j.state())
	case c.Control == desk.Halt:
		j.Halted = true
	case c.Control == desk.Pause, c.Control == desk.Resume:
		j.Paused, j.Recorded = c.Control == desk.Pause, tx.Now()
	default:
		return desk.Job{}, fmt.Errorf("a job cannot %s; it can pause, resume or halt", c.Control)
	}
	r.Retry(tx)
	r.save(tx, &j, tx.Now())
	return r.describe(tx, j), nil
}

// Retry makes the jobs that wait after a failure due now.
func (r *Runner) Retry(tx *store.Tx) { r.Queue.Hasten(tx, lane) }

// Await works on a job until it has ended or cannot go on, and reports whether it changes the site's files.
func (r *Runner) Await(ctx context.Context, id desk.JobID) (writes bool, err error) {
	var j job
	if err := r.DB.View(func(tx *store.Tx) (err error) { j, err = findJob(tx, id); return err }); err != nil {
		return false, err
	}
	r.hasWorked.Store(true)
	return j.writes(), r.Queue.Drain(ctx, append(j.deliveryTopics(), j.topic())...)
}

// Problems has a line for each job that is held up by a fault.
func (r *Runner) Problems(tx *store.Tx) (lines []string) {
	for j := range jobs.Scan(tx, nil) {
		if j.Waiting != "" {
			lines = append(lines, fmt.Sprintf("job %d waits: %s", j.ID, j.Waiting))
		}
	}
	return lines
}

// Purge removes the jobs that ended by a time, and counts them. What they displaced can still be restored.
func (r *Runner) Purge(by time.Time, dryRun bool) (int, error) {
	var old []job
	err := r.DB.View(func(tx *store.Tx) error {
		for j := range jobs.Scan(tx, nil) {
			if !j.Ended.IsZero() && !j.Ended.After(by) {
				old = append(old, j)
			}
		}
		return nil
	})
	for i := 0; i < len(old) && err == nil && !dryRun; i++ {
		err = r.DB.Update(func(tx *store.Tx) error {
			for n := range old[i].Total {
				rows.Delete(tx, old[i].rowKey(n))
			}
			jobs.Delete(tx, store.ID(old[i].ID))
			return nil
		})
	}
	return len(old), err
}

// Needs reports whether a file in the store's folder is the package of a job that has not ended.
func Needs(tx *store.Tx, name string) bool {
	for j := range jobs.Scan(tx, nil) {
		if j.Package == name && j.Ended.IsZero() {
			return true
		}
	}
	return false
}
