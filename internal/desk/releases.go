package desk

import (
	"context"
	"time"
)

// Releases show and change what is live, what was live, and what is scheduled.
type Releases interface {
	// Scheduled lists the appointments, soonest first and held ones last.
	Scheduled(context.Context) ([]Appointment, error)
	// Reschedule moves or cancels the appointments of all the pages, or of none.
	Reschedule(context.Context, Rescheduling) ([]Page, error)
	// ReleaseCampaign ends a campaign's hold now: what is approved goes live, and the rest as it is approved.
	ReleaseCampaign(ctx context.Context, campaign string) (Campaign, error)
	// Rollback puts back the revision that was live before.
	Rollback(ctx context.Context, page string) (Page, error)
	// Verify compares the directory agents with the ledger.
	Verify(context.Context, VerifyRequest) (Verification, error)
	// LiveAt says what was live at a time.
	LiveAt(context.Context, ProofQuery) ([]Proof, error)
	// Content returns a file as it was in any revision of its history.
	Content(context.Context, ContentQuery) (Content, error)
}

// An Action is what is done to a page on the live site.
type Action string

// The actions.
const (
	Publish   Action = "publish"
	Unpublish Action = "unpublish"
)

// An Appointment is an action that waits for its time, or for its campaign.
type Appointment struct {
	Page      string     `json:"page"`
	Title     string     `json:"title"`
	Region    string     `json:"region"`
	Campaign  string     `json:"campaign"`
	Action    Action     `json:"action"`
	At        *time.Time `json:"at"`               // in the region's zone; nil if it waits only for its campaign
	Held      bool       `json:"held"`             // until every region has approved its campaign
	HeldBy    string     `json:"heldBy,omitempty"` // as in [Campaign]
	Suspended string     `json:"suspended"`        // why it will not happen, with the remedy; empty if it will
	Revision  string     `json:"revision"`
	Newest    bool       `json:"newest"` // the page has not changed since
	By        []string   `json:"by"`     // who approved it
}

// A Rescheduling changes appointments.
type Rescheduling struct {
	Pages    []string
	Campaign string // in place of Pages, all of its pages, including those that are approved later
	Action   Action
	// To is a time as people write it, in each page's own zone unless it names one. Empty cancels.
	To string
}

// VerifyRequest says how to verify.
type VerifyRequest struct {
	Repair bool
}

// A Verification is how the agents differ from the ledger.
type Verification struct {
	Files     int       `json:"files"` // that should be live, over all agents
	Findings  []Finding `json:"findings"`
	Unchecked []string  `json:"unchecked"` // agents that are not folders
	Omissions

	DeadLinks []DeadLink `json:"deadLinks"`
}

// A Difference is how a live file is wrong.
type Difference string

// The differences.
const (
	Altered   Difference = "altered"
	AddedFile Difference = "added"
	Lost      Difference = "lost"
)

// A Finding is one file that is not what was approved.
type Finding struct {
	Agent      string     `json:"agent"`
	Page       string     `json:"page"`
	Difference Difference `json:"difference"`
	Repaired   bool       `json:"repaired"`
}

// ProofQuery selects the pages that were live. An empty field selects all.
type ProofQuery struct {
	// At is a time as people write it, in the zone of the page, the region or the site unless it names one.
	At           string
	Page, Region string
}

// A Proof is a live page, with who edited and who approved it.
type Proof struct {
	Page           string    `json:"page"`
	Region         string    `json:"region"`
	Revision       string    `json:"revision"`
	Since          time.Time `json:"since"`
	Agents         []string  `json:"agents"`
	Master         string    `json:"master"`
	MasterRevision string    `json:"masterRevision"`
	Basis          string    `json:"basis"`    // review, adopted or unreviewed
	EditedBy       []string  `json:"editedBy"` // since the approval before
	ApprovedBy     []string  `json:"approvedBy"`
	Overridden     []string  `json:"overridden"`
}

// ContentQuery names a revision by its hash, or the start of it.
type ContentQuery struct {
	Page, Revision string
}

// Content is a file's bytes.
type Content struct {
	Page     string `json:"page"`
	Revision string `json:"revision"`
	Data     []byte `json:"data"`
	// File stands in for Data where that would be large. It has the bytes on the site's machine, and must only be read.
	File string `json:"file,omitempty"`
}
