package desk

import (
	"context"
	"time"
)

// Triage is how a person orders their work, takes it back, and keeps out of a colleague's way.
type Triage interface {
	// Snooze hides items from the person's own inbox. Their deadlines stay.
	Snooze(context.Context, Snoozing) ([]Outcome, error)
	// Withdraw takes back the person's approval. The outcome's message says what became of the live site.
	Withdraw(context.Context, Withdrawal) (Outcome, error)
	// Attend says which page a screen has open, and returns who else has it open.
	// It holds for [PresenceLife], and is never stored.
	Attend(context.Context, Attendance) ([]Presence, error)
}

// An Order is a way to sort the inbox.
type Order string

// The orders. ByUrgency puts blocked, returned and overdue items first, and the rest as ByCampaign
// does: each campaign where its earliest deadline would stand.
const (
	ByUrgency  Order = "urgency"
	ByDue      Order = "due"
	ByCampaign Order = "campaign"
	ByOldest   Order = "oldest"
	ByNewest   Order = "newest"
	ByTitle    Order = "title"
	ByRegion   Order = "region"
)

// Orders lists every order, the default first.
var Orders = []Order{ByUrgency, ByDue, ByCampaign, ByOldest, ByNewest, ByTitle, ByRegion}

// A Comeback says why a page is before its reviewers again.
type Comeback string

// The reasons.
const (
	AfterRejection  Comeback = "rejected"
	AfterSendBack   Comeback = "sent-back"
	AfterWithdrawal Comeback = "withdrawn"
)

// A Snoozing hides items until a time, or until their pages change.
type Snoozing struct {
	Items []Ref
	Until *time.Time // nil shows them again
}

// MaxSnooze is the longest that an item can be hidden.
const MaxSnooze = 366 * 24 * time.Hour

// A Verdict is what a decision said of its page.
type Verdict string

// The verdicts. Completed is any other end of a step.
const (
	VerdictApproved  Verdict = "approved"
	VerdictRejected  Verdict = "rejected"
	VerdictCompleted Verdict = "completed"
	VerdictWithdrawn Verdict = "withdrawn" // an approval that was taken back
)

// A PastDecision is how the person ended an item, and what came of it.
type PastDecision struct {
	Verdict Verdict   `json:"verdict"`
	Route   string    `json:"route"`
	Time    time.Time `json:"time"`
	Comment string    `json:"comment"` // for a withdrawn approval, the reason for that
	// Status and Detail say where the decided version stands now. Status is empty if that is nowhere.
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// IfWithdrawn says what withdrawing the approval would do to the live site. It is empty if there is none to withdraw.
	IfWithdrawn string `json:"ifWithdrawn"`
}

// A Withdrawal takes back an approval.
type Withdrawal struct {
	// Page is an item that the person approved, or a path, which means their latest approval of that page that still counts.
	Page   Ref
	Reason string // may not be blank
}

// MaxReason is the length in bytes of the longest reason for a withdrawal.
const MaxReason = 10_000

// An Attendance is what one screen has open.
type Attendance struct {
	Screen  string // tells a person's screens apart
	Page    string // empty if it has none open
	Editing bool
}

// PresenceLife is how long an [Attendance] holds unless it is repeated.
const PresenceLife = 6 * time.Second

// A Presence is a colleague who has a page open.
type Presence struct {
	Person  string `json:"person"`
	Name    string `json:"name"` // the full name, or else Person
	Editing bool   `json:"editing"`
}
