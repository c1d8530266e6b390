package desk

import (
	"context"
	"time"
)

// Jobs are long work, and the runner that does it. Admins control them, and
// auditors may read them.
type Jobs interface {
	// Jobs lists jobs, newest first.
	Jobs(context.Context, JobQuery) ([]Job, error)
	// JobReport shows a job with a window of its rows.
	JobReport(context.Context, RowQuery) (JobReport, error)
	// ControlJob pauses, resumes or halts a job, and does not wait for it.
	ControlJob(context.Context, JobControl) (Job, error)
	// AwaitJob works on a job until it has ended or cannot go on.
	AwaitJob(context.Context, JobID) (Job, error)
	// ControlRunner pauses, resumes or halts all bulk work.
	ControlRunner(context.Context, Control) (Runner, error)
	// Status says how the site is running.
	Status(context.Context) (SiteStatus, error)
	// Schedules lists the schedules in the order of the settings.
	Schedules(context.Context) ([]Schedule, error)
}

// Halt ends a job for good, and pauses the runner without letting its work finish.
const Halt Control = "halt"

// A JobID names a job.
type JobID string

// A JobKind says what a job does to each of its rows.
type JobKind string

// The kinds of job.
const (
	PublishJob   JobKind = "publish"
	UnpublishJob JobKind = "unpublish"
	DeleteJob    JobKind = "delete"
	RestoreJob   JobKind = "restore"
	InstallJob   JobKind = "install"
)

// A JobState says whether a job is going on.
type JobState string

// The states of a job.
const (
	JobRunning JobState = "running"
	JobPaused  JobState = "paused"
	JobDone    JobState = "done"
	JobFailed  JobState = "failed" // it has ended, and some row failed
	JobHalted  JobState = "halted"
)

// Ended reports whether a job in this state will do nothing more.
func (s JobState) Ended() bool { return s != JobRunning && s != JobPaused }

// JobQuery selects jobs.
type JobQuery struct {
	Limit int // the newest so many; 0 is no limit
}

// A Job is one piece of long work.
type Job struct {
	ID     JobID    `json:"id"`
	Kind   JobKind  `json:"kind"`
	Source string   `json:"source"` // the list or the package; empty for paths given by hand
	Agent  string   `json:"agent"`  // empty for all
	By     string   `json:"by"`
	State  JobState `json:"state"`

	Total  int `json:"total"`
	Done   int `json:"done"`   // the rows that have their result
	Failed int `json:"failed"` // of those

	Started     time.Time  `json:"started"`
	Ended       *time.Time `json:"ended"`
	SecondsLeft *int       `json:"secondsLeft"` // nil unless it is running at a known speed
	Waiting     string     `json:"waiting"`     // why a running job is not advancing
	Note        string     `json:"note"`        // why the files that it wrote are not yet taken in
}

// A Result says what became of a row.
type Result string

// The results of a row.
const (
	RowPending Result = "pending"
	RowDone    Result = "done"
	RowSkipped Result = "skipped" // there was nothing to do, or the job was halted first
	RowFailed  Result = "failed"
)

// A JobRow is one item of a job.
type JobRow struct {
	Row    int    `json:"row"` // as its list numbers it
	Sheet  string `json:"sheet,omitempty"`
	Page   string `json:"page"`
	Result Result `json:"result"`
	Detail string `json:"detail"` // what was or would be done, or why not
}

// RowQuery selects a window of a job's rows.
type RowQuery struct {
	Job    JobID
	Result Result // empty for all
	Offset int
	Limit  int // 0 is no limit
}

// A JobReport is a job with its rows, in their list's order.
type JobReport struct {
	Job
	Rows []JobRow `json:"rows"`
}

// JobControl is Pause, Resume or Halt for one job.
type JobControl struct {
	Job     JobID
	Control Control
}

// SiteStatus is what a monitor asks about.
type SiteStatus struct {
	// Problems are all that needs somebody's attention, a line each. With none, the site is healthy.
	Problems []string `json:"problems"`
	Watching bool     `json:"watching"`
	Runner   Runner   `json:"runner"`
	Lanes    []Lane   `json:"lanes"`
	Branches []Branch `json:"branches"` // of the git agents
	Jobs     int      `json:"jobs"`     // that have not ended
	Open     int      `json:"open"`     // work items
	Overdue  int      `json:"overdue"`
	Stale    int      `json:"stale"`  // adopted copies that are behind their master
	Oldest   *Item    `json:"oldest"` // the open item that has waited longest

	DeadLinks []DeadLink `json:"deadLinks"` // those that fail the build are among the problems too
}

// The Runner does the bulk work.
type Runner struct {
	Workers   int    `json:"workers"`
	Paused    bool   `json:"paused"`
	Throttled bool   `json:"throttled"`
	Cause     string `json:"cause"` // the limit that is passed
}

// A Lane counts the queue's tasks of one kind.
type Lane struct {
	Lane    string     `json:"lane"`
	Due     int        `json:"due"`     // or running
	Waiting int        `json:"waiting"` // for their time, or for an earlier task
	Oldest  *time.Time `json:"oldest"`  // since when the first is due
}

// A Schedule starts a model by the clock.
type Schedule struct {
	Name  string     `json:"name"`
	Model string     `json:"model"`
	Page  string     `json:"page"`
	Cron  string     `json:"cron"` // empty if it runs once
	Zone  string     `json:"timeZone"`
	Next  *time.Time `json:"next"` // nil if it will not run again
	Last  *time.Time `json:"last"`
	// Outcome is the state of the last run's instance, or why none was started.
	Outcome  string `json:"outcome"`
	Instance string `json:"instance"`
}

// Tools are for an admin at the site's machine. They use its files, and so refuse a remote caller.
type Tools interface {
	// StartJob checks every row, and queues a job unless one is bad or it is a
	// dry run. Without a job, the report has no ID.
	StartJob(context.Context, JobRequest) (JobReport, error)
	// Backup copies the store to a new file beside it, which the caller must remove.
	Backup(context.Context) (Backup, error)
	// Purge removes what has ended, and gives the space back.
	Purge(context.Context, PurgeRequest) (Purge, error)
}

// A JobRequest asks for a job.
type JobRequest struct {
	Kind   JobKind
	Source string   // what to call the list or the package
	Rows   []JobRow // their Row, Sheet and Page; a Page with no leading slash is not a path
	Agent  string   // empty for all

	Package string // the absolute name of the file to install
	From    JobID  // in place of Rows, restore all that this job deleted or replaced
	DryRun  bool

	// AllowCommands lets a package bring a model that runs a command, or a file that a command uses.
	AllowCommands bool
}

// PurgeRequest selects ended instances. With no State and no Model, it selects ended jobs too.
type PurgeRequest struct {
	OlderThan time.Duration // since it ended
	State     string
	Model     string
	DryRun    bool
}

// A Backup is a copy of the store, with its pictures and other files.
type Backup struct {
	File string   `json:"file"`
	Lost []string `json:"lost"` // a line for each stored file that it lacks
}

// A Purge says what was removed, or would be.
type Purge struct {
	Instances   int   `json:"instances"`
	Jobs        int   `json:"jobs"`
	BytesBefore int64 `json:"bytesBefore"` // of the store, and the unused files beside it; 0 in a dry run
	BytesAfter  int64 `json:"bytesAfter"`
}
