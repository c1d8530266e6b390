package desk

import (
	"context"
	"time"
)

// Tools are for an admin at the site's machine. They use its files, and so refuse a remote caller.
type Tools interface {
	// StartJob checks every row, and queues a job unless one is bad or it is a
	// dry run. Without a job, the report has no ID.
	StartJob(context.Context, JobRequest) (JobReport, error)
	// Backup copies the store to a new file beside it, which the caller must remove.
	Backup(context.Context) (file string, err error)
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

// A Purge says what was removed, or would be.
type Purge struct {
	Instances   int   `json:"instances"`
	Jobs        int   `json:"jobs"`
	BytesBefore int64 `json:"bytesBefore"` // of the store; 0 in a dry run
	BytesAfter  int64 `json:"bytesAfter"`
}
