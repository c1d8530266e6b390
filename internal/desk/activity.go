package desk

import "time"

// ActivityQuery says how much of the feed is wanted.
type ActivityQuery struct {
	Limit int // the newest so many events; 0 is all that are kept
}

// Activity is how far the pages that a person may read have come, and what has happened to them lately.
type Activity struct {
	// Stages is nil until every page has been counted once.
	Stages *Stages `json:"stages"`
	// Counting says that some pages are still to be counted. Asking again counts more.
	Counting bool    `json:"counting"`
	Events   []Event `json:"events"` // newest first
}

// Stages counts masters, the regional pages that have a file, and those with each of the usual statuses.
type Stages struct {
	Masters     int `json:"masters"`
	Copies      int `json:"copies"`
	Translating int `json:"translating"`
	InReview    int `json:"inReview"`
	Rejected    int `json:"rejected"`
	Failed      int `json:"failed"`
	Scheduled   int `json:"scheduled"`
	Live        int `json:"live"`
}

// An EventKind is the history's word for an event of the feed.
type EventKind string

// The kinds of event that the feed tells of.
const (
	EventSaved        EventKind = "saved"
	EventRolledOut    EventKind = "rolled-out"
	EventTranslated   EventKind = "translated"
	EventEdited       EventKind = "edited"
	EventRevised      EventKind = "revised"
	EventCommented    EventKind = "commented"
	EventApproved     EventKind = "approved"
	EventRejected     EventKind = "rejected"
	EventResubmitted  EventKind = "resubmitted"
	EventWithdrawn    EventKind = "approval-withdrawn"
	EventNudged       EventKind = "nudged"
	EventDelegated    EventKind = "delegated"
	EventEscalated    EventKind = "escalated"
	EventPublished    EventKind = "published"
	EventUnpublished  EventKind = "unpublished"
	EventRolledBack   EventKind = "rolled-back"
	EventRemoved      EventKind = "removed"
	EventFailed       EventKind = "failed"
	EventCampaignLive EventKind = "campaign-live"
)

// An Event is one entry of the history, or a run of like ones.
type Event struct {
	ID    uint64    `json:"id"` // of the newest entry
	Time  time.Time `json:"time"`
	Kind  EventKind `json:"kind"`
	Actor string    `json:"actor"` // empty for signoff itself, and for a save that is not committed
	Name  string    `json:"name"`  // the actor's full name, if the settings give one
	Pages int       `json:"pages"`
	// Page, Title and Region are empty unless all its pages share them. Title is that of their master.
	Page    string `json:"page"`
	Title   string `json:"title"`
	Region  string `json:"region"`
	Comment string `json:"comment"` // what the actor said, or the announcement of a campaign
}
