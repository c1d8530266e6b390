package desk

import "time"

// SiteStatus is what a monitor asks about.
type SiteStatus struct {
	// Problems are all that needs somebody's attention, a line each. With none, the site is healthy.
	Problems []string `json:"problems"`
	Watching bool     `json:"watching"`
	Runner   Runner   `json:"runner"`
	Lanes    []Lane   `json:"lanes"`
	Jobs     int      `json:"jobs"` // that have not ended
	Open     int      `json:"open"` // work items
	Overdue  int      `json:"overdue"`
	Oldest   *Item    `json:"oldest"` // the open item that has waited longest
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
