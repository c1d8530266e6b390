// Package jobs is the operators' long work: publishing, taking down, deleting
// and restoring lists of paths, and installing packages. A job is a record, its
// rows, and one task in the queue. The package must not know who may ask for one.
package jobs

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/sys/disk"
)

type jobID uint64

// A job's rows are begun in order. One that is begun is open until it has its result.
type job struct {
	ID      jobID        `json:"id"`
	Kind    desk.JobKind `json:"kind"`
	Source  string       `json:"source,omitempty"`
	Agent   string       `json:"agent,omitempty"`
	By      string       `json:"by"`
	Account string       `json:"account,omitempty"`
	Package string       `json:"package,omitempty"` // its own copy, in the store's folder

	Total  int   `json:"total"`
	Begun  int   `json:"begun"`          // how many rows; never more than Total
	Open   []int `json:"open,omitempty"` // the indexes of those that have no result yet
	Failed int   `json:"failed,omitempty"`
	Side   int   `json:"side,omitempty"` // 0 or 1: which topic its next batch delivers under

	Paused  bool         `json:"paused,omitempty"`
	Halted  bool         `json:"halted,omitempty"`
	Task    queue.TaskID `json:"task,omitempty"`
	Waiting string       `json:"waiting,omitempty"`
	Note    string       `json:"note,omitempty"`

	Started  time.Time     `json:"started"`
	Ended    time.Time     `json:"ended,omitzero"`
	Recorded time.Time     `json:"turned"`         // when its last batch was recorded
	Pace     time.Duration `json:"pace,omitempty"` // for one row
}

type row struct {
	desk.JobRow
	Entry  string    `json:"entry,omitempty"`  // the package's file that is to be written
	Node   bool      `json:"node,omitempty"`   // the file describes AEM nodes, and is merged with the site's by the filters
	Adds   bool      `json:"adds,omitempty"`   // it may replace nothing
	Hash   disk.Hash `json:"hash,omitempty"`   // the bytes that are to be restored
	Before disk.Hash `json:"before,omitempty"` // the bytes that it displaces, which the ledger keeps
}

const (
	jobs store.Table[job] = "jobs.jobs"
	rows store.Table[row] = "jobs.rows" // by job and index
	// displaced has the hash of what was last deleted or replaced at each path. It outlives the job.
	displaced store.Bucket = "jobs.displaced"
	// displacedModes has the permissions of all that was deleted or replaced, by path and hash.
	displacedModes store.Table[fs.FileMode] = "jobs.displacedModes"
)

func modeKey(path string, hash disk.Hash) store.Key { return store.Name(path).Name(string(hash)) }

func (j job) rowKey(i int) store.Key { return store.ID(j.ID).ID(uint64(i)) }

func (j job) caller() desk.Caller { return desk.Caller{Person: j.By, Account: j.Account} }

func (j job) topic() string { return fmt.Sprint("job ", j.ID) }

// deliveryTopics returns the two topics under which a job's batches deliver in
// alternation: that of its next batch, then that of its last. A batch waits only
// for the first, so the agents work on one batch while the next is prepared.
func (j job) deliveryTopics() []string {
	return []string{fmt.Sprint(j.topic(), " side ", j.Side), fmt.Sprint(j.topic(), " side ", 1-j.Side)}
}

// writes reports whether the job changes the site's own files.
func (j job) writes() bool { return j.Kind != desk.PublishJob && j.Kind != desk.UnpublishJob }

// isExhausted reports whether the job will begin no more rows.
func (j job) isExhausted() bool { return j.Halted || j.Begun == j.Total }

func findJob(tx *store.Tx, id desk.JobID) (job, error) {
	n, _ := strconv.ParseUint(strings.TrimSpace(string(id)), 10, 64)
	j, ok := jobs.Get(tx, store.ID(n))
	if !ok {
		return j, fmt.Errorf(`there is no job %s; "signoff jobs" lists them`, id)
	}
	return j, nil
}

func (j job) state() desk.JobState {
	switch {
	case j.Halted:
		return desk.JobHalted
	case j.Ended.IsZero() && j.Paused:
		return desk.JobPaused
	case j.Ended.IsZero():
		return desk.JobRunning
	case j.Failed > 0:
		return desk.JobFailed
	}
	return desk.JobDone
}
