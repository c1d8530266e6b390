package desk

import "context"

// Operations run the site.
type Operations interface {
	// Sync scans the site and runs all that is due.
	Sync(context.Context, SyncRequest) (SyncReport, error)
}

// SyncRequest says how to sync.
type SyncRequest struct {
	DryRun bool
}

// SyncReport says what a sync found.
type SyncReport struct {
	Changed  int      `json:"changed"`
	Failures []string `json:"failures"`
}
