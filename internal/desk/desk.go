// Package desk is all that a person can see and do, as small interfaces and
// plain data. It must not know how any of it is stored or carried.
//
// The JSON names of these types are what the commands print. Text in them is
// as its author wrote it: whoever shows it must make it safe for the medium.
package desk

import "context"

// A Desk acts for one person on one site. It is safe for concurrent use.
// So that it can cross a socket, every method takes a context and at most one
// value, and returns one value and an error.
type Desk interface {
	Reviews
	Triage
	Discussions
	Pictures
	Reports
	Workflows
	Releases
	Operations
	Jobs
	Tools
	Exports
	Costs
	Oversight
	Remedies
	Wording
}

// A Caller is whom a desk acts for.
type Caller struct {
	Person  string
	Account string // the system account that they use
	// Remote is set for somebody who has no access to the site's files, and
	// so sees and does only what the desk's rules allow.
	Remote bool
}

type requestKey struct{}

// WithRequestID marks a request that may be sent again because its answer was
// lost. Requests with one id take effect once. An id must start with its time in UTC, as in RFC 3339.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestKey{}, id)
}

// RequestID returns the id that WithRequestID gave, or "".
func RequestID(ctx context.Context) string {
	id, _ := ctx.Value(requestKey{}).(string)
	return id
}

// Reviews is an approver's work.
type Reviews interface {
	// Inbox lists open work items, or those that the person has decided.
	Inbox(context.Context, InboxQuery) (Inbox, error)
	// Review lays out an item's page beside its master. An item that has ended
	// can still be read, and so can a page with no item.
	Review(context.Context, Ref) (Review, error)
	// MarkShown records that reviews have been put before the person, which
	// fetching them does not. It waits for the disk only if it is asked to.
	MarkShown(context.Context, Showing) (struct{}, error)
	// Decide gives one outcome per item, in order. An item that is refused
	// does not stop the others. It returns once the decisions are on disk and,
	// unless they are held, once the tasks that they make due have run.
	// A path is refused if the person was last shown another revision of that
	// page, or another question about it, and did not decide that.
	Decide(context.Context, Decision) ([]Outcome, error)
	// Group lists the person's other items that have an item's change. It leaves out those that they have snoozed.
	Group(context.Context, Ref) (Group, error)
	// Undo takes back the person's held decisions.
	Undo(context.Context, []ItemID) ([]Outcome, error)
	// Confirm lets the person's held decisions take effect now.
	Confirm(context.Context, []ItemID) ([]Outcome, error)
	// Edit changes an item's page, and returns the item that replaces it.
	Edit(context.Context, Edit) (Item, error)
}

// Reports change nothing, except MarkRead.
type Reports interface {
	// Overview returns once the site differs from the given version; the zero
	// version returns at once. Its return means "look again".
	Overview(context.Context, Version) (Overview, error)
	// Notices lists the person's notices, newest first.
	Notices(context.Context, NoticeQuery) ([]Notice, error)
	// MarkRead marks notices as read, and returns how many are still unread.
	MarkRead(context.Context, []NoticeID) (int, error)
	Campaigns(context.Context, CampaignQuery) ([]Campaign, error)
	Pages(context.Context, PageQuery) ([]Page, error)
	// History lists the audit trail, oldest first.
	History(context.Context, HistoryQuery) ([]Entry, error)
	// Activity counts the person's pages by stage, and says who did what to them lately.
	Activity(context.Context, ActivityQuery) (Activity, error)
}

// A Version stands for one state of a site. Versions are only compared for equality.
type Version string

// Overview is what stays on screen whatever the person is looking at.
type Overview struct {
	Version Version  `json:"version"`
	Site    string   `json:"site"` // the site's folder
	Person  string   `json:"person"`
	Name    string   `json:"name"` // the person's full name, if the settings give one
	Admin   bool     `json:"admin"`
	Auditor bool     `json:"auditor"` // may read everything and change nothing
	Lead    bool     `json:"lead"`    // may nudge
	Known   bool     `json:"known"`   // the settings name the person
	Absence *Absence `json:"absence"` // nil unless the person is away

	Open    int `json:"open"` // the person's open items, without the snoozed
	Snoozed int `json:"snoozed"`
	Unread  int `json:"unread"` // the person's unread notices
	Queued  int `json:"queued"` // tasks that are due or running
	// Returned counts the pages that [Discussions.Returns] lists.
	Returned int `json:"returned"`

	Watching bool `json:"watching"`
	// NoCampaigns is set if no page names one.
	NoCampaigns bool `json:"noCampaigns"`
	// Problems are what stops the site or part of it, such as a broken
	// settings file: one line each, with the remedy.
	Problems []string `json:"problems"`
	// Reasons are the person's recent reasons for rejecting, newest first.
	Reasons []string `json:"reasons"`
	// People and Groups are the names that work can be passed to, sorted.
	People []string `json:"people"`
	Groups []string `json:"groups"`
}
