package desk

import (
	"strings"
	"time"
)

// A Status says where a regional page's newest revision stands.
type Status string

// The statuses of a page.
const (
	Missing      Status = "missing"
	AwaitsParent Status = "awaits-parent" // it is made once the region that it follows has approved the page
	Translating  Status = "translating"
	InReview     Status = "in-review"
	Rejected     Status = "rejected"
	Scheduled    Status = "scheduled" // approved, and not yet with every agent
	Live         Status = "live"
	Outdated     Status = "outdated"
	Unpublished  Status = "unpublished"
	Orphan       Status = "orphan"
	Unreviewed   Status = "unreviewed"
	Failed       Status = "failed"
)

// Statuses lists every status.
func Statuses() []Status {
	return []Status{Missing, AwaitsParent, Translating, InReview, Rejected, Scheduled, Live, Outdated, Unpublished, Orphan, Unreviewed, Failed}
}

// PageQuery selects regional pages. An empty field selects all.
type PageQuery struct {
	Region   string
	Campaign string
	Status   Status
}

// A Page is a regional page and where it stands.
type Page struct {
	Page         string `json:"page"`
	Master       string `json:"master"`
	Region       string `json:"region"`
	Title        string `json:"title"`
	Campaign     string `json:"campaign"`
	Status       Status `json:"status"`
	Revision     string `json:"revision"`
	LiveRevision string `json:"liveRevision"`
	Detail       string `json:"detail"` // the cause of a failure, or the reason for a rejection
	Plain        bool   `json:"plain"`  // it is the region's own file, and no translation

	Item   ItemID     `json:"item"`   // its open item, if it has one
	Holder string     `json:"holder"` // who must act next, if anyone
	Since  *time.Time `json:"since"`  // when it reached this status
}

// CampaignQuery selects campaigns.
type CampaignQuery struct {
	ID   string // empty for all, in the order of their ids
	Grid bool   // fill Campaign.Grid
}

// Progress counts regional pages.
type Progress struct {
	Pages int `json:"pages"`
	Live  int `json:"live"`
	// Approved counts those that are live, and those that wait only for a time, their campaign or an agent.
	Approved int `json:"approved"`
	// Turnaround is the median wait, in seconds, for each page's latest decision. It is nil until there is one.
	Turnaround *int `json:"turnaround"`
}

// A Campaign is the pages that share a campaignId.
type Campaign struct {
	ID string `json:"id"`
	Progress
	Complete bool `json:"complete"`
	Held     bool `json:"held"` // its pages wait until every region has approved
	// HeldBy is what one of its pages waits for, if it is still held although every region has approved.
	HeldBy string `json:"heldBy,omitempty"`
	// The times that it has been moved to, in the site's zone; nil where its pages' own dates apply.
	PublishAt   *time.Time          `json:"publishAt"`
	UnpublishAt *time.Time          `json:"unpublishAt"`
	Regions     map[string]Progress `json:"regions"`
	Grid        *Grid               `json:"grid,omitempty"`
}

// A Grid is a campaign as masters by regions.
type Grid struct {
	Regions []string  `json:"regions"` // in the order of the settings
	Rows    []GridRow `json:"rows"`
}

// A GridRow is one master's copies.
type GridRow struct {
	Master string          `json:"master"`
	Title  string          `json:"title"`
	Cells  map[string]Page `json:"cells"` // by region; a region that the page excludes is absent
}

// A NoticeID names a notice.
type NoticeID string

// A NoticeKind says what a notice is about.
type NoticeKind string

// The kinds of notice.
const (
	NoticeRejected  NoticeKind = "rejected"
	NoticeEscalated NoticeKind = "escalated"
	NoticeAssigned  NoticeKind = "assigned" // an item was given to the person by name
	NoticeReminder  NoticeKind = "reminder"
	NoticeMessage   NoticeKind = "message" // from a model's notify step
	NoticeHeld      NoticeKind = "held"    // a burst waits for an admin
	NoticeLive      NoticeKind = "campaign-live"
	NoticeComment   NoticeKind = "comment"
	NoticeFix       NoticeKind = "fix"      // how far the corrections of an approved page went
	NoticeGlossary  NoticeKind = "glossary" // live pages lack a new term
	NoticeConflict  NoticeKind = "conflict" // the source of the person's own wording has changed
	NoticeFailed    NoticeKind = "failed"
	NoticeSkipped   NoticeKind = "skipped" // units of a returned translation
)

// NoticeQuery selects the person's notices.
type NoticeQuery struct {
	Limit int // the newest so many; 0 is no limit
}

// A Notice tells a person of something that happened.
type Notice struct {
	ID   NoticeID   `json:"id"`
	Time time.Time  `json:"time"`
	Kind NoticeKind `json:"kind"`
	Page string     `json:"page"`
	Text string     `json:"text"`
	Read bool       `json:"read"`
}

// HistoryQuery selects entries of the audit trail.
type HistoryQuery struct {
	Page   string // empty for the whole site
	Region string // empty for all
	// After leaves out the entries up to this id. Limit, unless 0, keeps only the newest so many.
	After uint64
	Limit int
}

// An Entry is one event of the audit trail.
type Entry struct {
	ID         uint64    `json:"id"`
	Time       time.Time `json:"time"`
	Event      string    `json:"event"`
	Page       string    `json:"page"`
	Actor      string    `json:"actor"`
	Account    string    `json:"account"` // the system account that the actor used
	Revision   string    `json:"revision"`
	Comment    string    `json:"comment"`
	Overridden []string  `json:"overridden,omitempty"` // the blocking checks that an approval overrode
	Step       string    `json:"step,omitempty"`       // at which a decision was made
}

// StepUnlessSaid returns the entry's step, or "" if its comment begins with that.
func (e Entry) StepUnlessSaid() string {
	if strings.HasPrefix(e.Comment, e.Step+": ") {
		return ""
	}
	return e.Step
}
