package ledger

import (
	"iter"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/sys/disk"
)

// An Event is a word of the history.
type Event string

// The events that make a revision.
const (
	Saved        Event = "saved"
	RolledOut    Event = "rolled-out"
	Translated   Event = "translated"
	Edited       Event = "edited"
	Revised      Event = "revised"   // an edit of a rejected copy, which is not sent to review yet
	Corrected    Event = "corrected" // with wording that was approved on another page
	Resubmitted  Event = "resubmitted"
	Reworked     Event = "reworked" // rejected wording waits for its translator again
	Adopted      Event = "adopted"
	Moved        Event = "moved"
	AssetChanged Event = "asset-changed"
	Reset        Event = "reset"
	Attached     Event = "attached"
	Gathered     Event = "gathered" // a set's members are pinned
)

// The other events. Those of the engine keep its words.
const (
	Removed           Event = "removed"
	Retired           Event = "retired"
	Detached          Event = "detached"
	Approved          Event = "approved"
	ApprovalWithdrawn Event = "approval-withdrawn"
	Rejected          Event = "rejected"
	Commented         Event = "commented"
	Scheduled         Event = "scheduled"
	Published         Event = "published"
	Unpublished       Event = "unpublished"
	Failed            Event = "failed"
	RolledBack        Event = "rolled-back"
	Cancelled         Event = "cancelled" // an appointment
	Suspended         Event = "suspended" // an appointment
	Restored          Event = "store-restored"
	Recovered         Event = "recovered" // text that a crash left beside a file
	Repaired          Event = "repaired"
	CampaignLive      Event = "campaign-live"
	Away              Event = "away"
	Back              Event = "back"
	Released          Event = "released" // a held burst or campaign
)

// An Entry is one event of the audit trail. Entries are never changed or removed.
type Entry struct {
	ID         uint64            `json:"id"`
	Time       time.Time         `json:"time"`
	Event      Event             `json:"event"`
	Page       PageID            `json:"page,omitempty"`
	Path       string            `json:"path,omitempty"`
	Revision   RevisionID        `json:"revision,omitempty"`
	Hash       disk.Hash         `json:"hash,omitempty"`
	Instance   engine.InstanceID `json:"instance,omitempty"` // the root
	Actor      string            `json:"actor"`
	Account    string            `json:"account,omitempty"`
	Comment    string            `json:"comment,omitempty"`
	Overridden []string          `json:"overridden,omitempty"`
	Step       string            `json:"step,omitempty"` // of a decision

	// Where a page went live or came down, and on whose word.
	Agent string   `json:"agent,omitempty"`
	Basis Basis    `json:"basis,omitempty"`
	By    []string `json:"by,omitempty"`
}

// About returns an entry about the revision.
func (r Revision) About(event Event) Entry {
	return Entry{Event: event, Page: r.Page, Path: r.Path, Revision: r.ID, Hash: r.Hash}
}

const (
	history     store.Table[Entry] = "ledger.history"
	pageHistory store.Bucket       = "ledger.pageHistory"
)

// Log adds an entry, by System unless it has an actor.
func Log(tx *store.Tx, e Entry) {
	e.Time = tx.Now()
	if e.Actor == "" {
		e.Actor = System
	}
	e.ID = history.NextID(tx)
	history.Put(tx, store.ID(e.ID), e)
	if e.Page != 0 {
		pageHistory.Put(tx, store.ID(e.Page).ID(e.ID), nil)
	}
}

// History yields a page's entries, or for 0 the site's, oldest first.
func History(tx *store.Tx, page PageID) iter.Seq[Entry] {
	if page == 0 {
		return history.Scan(tx, nil)
	}
	return history.Via(tx, pageHistory.Scan(tx, store.ID(page)))
}

// HistoryBackward is [History], newest first.
func HistoryBackward(tx *store.Tx, page PageID) iter.Seq[Entry] {
	if page == 0 {
		return history.Backward(tx, nil)
	}
	return history.Via(tx, pageHistory.Backward(tx, store.ID(page)))
}

// LastEntry returns the id of the newest entry, or 0. Ids ascend even where the clock was set back.
func LastEntry(tx *store.Tx) uint64 {
	for e := range HistoryBackward(tx, 0) {
		return e.ID
	}
	return 0
}

// LastEntryTime returns the time of the newest entry, or the zero time.
func LastEntryTime(tx *store.Tx) time.Time {
	for e := range HistoryBackward(tx, 0) {
		return e.Time
	}
	return time.Time{}
}
