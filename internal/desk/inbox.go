package desk

import "time"

// An ItemID names a work item, which stands for exactly one revision of a page.
type ItemID string

// A Ref is an ItemID, or a page's path, which means the person's open item on it.
type Ref string

// The routes that mean a verdict on the page.
const (
	RouteApprove = "approve"
	RouteReject  = "reject"
)

// InboxQuery selects a window of the inbox.
type InboxQuery struct {
	All bool // everyone's items, not only the person's
	// Filter holds words, each of which must occur in the title, path, region
	// or campaign, or start a word of the page's text, and the terms region:R, campaign:C, is:blocked, is:returned, is:overdue,
	// is:flagged, is:clean, is:escalated and is:snoozed. A term that is still being typed matches by prefix.
	Filter string
	Order  Order // empty is ByUrgency
	// WithSnoozed also lists what the person has snoozed, as All and is:snoozed do.
	WithSnoozed bool
	// Decided lists what the person has decided, newest first, in place of what is open. It has no All, Order or Around.
	Decided bool
	// Fold lists the items that have the same change as one, but for those that are Apart.
	// It stands where the first of them would, and is the item Around if that is among them.
	Fold  bool
	Apart []ItemID
	// Around centres the window on an item. If the list no longer has it, or
	// it is empty, the window starts at Offset, moved back to hold Limit items.
	Around ItemID
	Offset int
	Limit  int // 0 is no limit
}

// Inbox is a window of the list.
type Inbox struct {
	Items  []Item `json:"items"`
	Offset int    `json:"offset"` // the place of Items[0] in the whole list
	Total  int    `json:"total"`  // the length of the whole list
	// Folded is how many more items the whole list stands for, in its items' Same.
	Folded int `json:"folded"`
	// Urgent is how many items lead the whole list because they are blocked, returned or overdue.
	Urgent int `json:"urgent"`
}

// An Item is a page that waits for a person.
type Item struct {
	ID        ItemID     `json:"id"`
	Page      string     `json:"page"`
	Title     string     `json:"title"`
	Region    string     `json:"region"`
	Language  string     `json:"language"`
	Campaign  string     `json:"campaign"`
	Step      string     `json:"step"`     // the step's title
	Assignee  string     `json:"assignee"` // people and groups, joined by ", "
	Revision  string     `json:"revision"`
	Opened    time.Time  `json:"opened"`
	Due       *time.Time `json:"due"` // nil if the step has no timeout
	Escalated bool       `json:"escalated"`
	TakeDown  bool       `json:"takeDown"` // approving takes the page off the live site
	Routes    []string   `json:"routes"`
	Checks    []Check    `json:"checks"`
	// Change is equal for items that are one decision: the same difference from their pages' last approvals,
	// before the same step of one region, with the same findings.
	Change string `json:"change"`
	// Members are the paths of the pages and assets that the item stands for, if it is a set's.
	Members []string `json:"members,omitempty"`
	// Replaced is the part of the change that a replacement made. Its other pages have it in sentences of their own.
	Replaced []Replaced `json:"replaced,omitempty"`
	// Same are the other items that this one stands for, in a folded list or after an [Edit].
	Same []ItemID `json:"same,omitempty"`
	// Accepted are the findings that are not raised, since the region has approved the same text with them.
	Accepted []Check       `json:"accepted,omitempty"`
	Returned Comeback      `json:"returned"`           // empty unless the page has been turned back
	Snoozed  *time.Time    `json:"snoozed"`            // until when the person hides it; nil if they do not
	Decision *PastDecision `json:"decision,omitempty"` // set if the person has decided it
	// Asked is set while a question on the page waits for its author.
	Asked bool `json:"asked,omitempty"`
	// NewComments are the person's unread notices of comments on the page, newest first.
	NewComments []NoticeID `json:"newComments,omitempty"`

	Instance string   `json:"instance"`
	Kind     ItemKind `json:"kind"`
	// Note is what the person should know first: the cause of a failure, the
	// denial to acknowledge, or why the item was handed on or sent back.
	Note string `json:"note,omitempty"`
	// Accepts is the route that RouteApprove stands for, and Rejects those that
	// turn the page down and need a reason; RouteReject stands for the first.
	Accepts string      `json:"accepts,omitempty"`
	Rejects []string    `json:"rejects,omitempty"`
	Form    []FormField `json:"form,omitempty"`
	CanBack bool        `json:"canBack,omitempty"` // an earlier step can have it back
	Paused  bool        `json:"paused,omitempty"`
}

// An ItemKind says what an item asks for.
type ItemKind string

// The kinds of item.
const (
	ReviewItem  ItemKind = "review"  // a model's human step
	WorkItem    ItemKind = "work"    // work that a step handed out, such as translating
	FailureItem ItemKind = "failure" // a failed instance; its routes are retry and abort
)

// A Level says what a check does to an approval.
type Level string

// The levels of a check.
const (
	Block Level = "block"
	Warn  Level = "warn"
)

// A Check is something about a page that deserves a look.
type Check struct {
	Check   string `json:"check"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
	Line    int    `json:"line,omitempty"` // in the page; 0 for the page as a whole
	// Fingerprint is equal for the same finding on the same source and wording, in any page of one region.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// A Decision ends work items.
type Decision struct {
	Items   []Ref
	Route   string
	Comment string            // a rejection's reason, which may not be blank
	Line    int               // the line of the page that the comment is about; 0 for none
	Set     map[string]string // the values of the item's form, or other metadata
	Force   bool              // override blocking checks, on the record
	Anyway  bool              // approve although a colleague is editing the page
	// Same says that the person has read the first item for all. Each other is refused unless that one
	// is decided and it has the same change. Line is the first's, and is found in each page.
	Same bool
	// ToTranslator sends a rejected page back to its translator with the reasons, and not to its author.
	ToTranslator bool
	// Segment tells the segments of Line apart, and may be nil.
	Segment *int
	// Remarks join the page's discussion after Comment, when the decision takes effect.
	// Of several items, one that names a revision goes only to that revision's page.
	Remarks []Remark
	// Hold puts the decision on disk but delays its effect by this long, or
	// until the page changes. The item leaves the inbox; Undo brings it back.
	Hold time.Duration
}

// A Refusal says why nothing was done to an item.
type Refusal string

// The kinds of refusal.
const (
	Blocked   Refusal = "blocked"     // by a check; Force overrides it
	OutOfDate Refusal = "out-of-date" // the page or its master changed
	Decided   Refusal = "decided"     // somebody was first
	Busy      Refusal = "busy"        // a colleague is editing the page; Anyway goes ahead
	Forbidden Refusal = "forbidden"
	Invalid   Refusal = "invalid" // no such item or route, or no reason
)

// An Outcome is what became of one item of a request.
type Outcome struct {
	Ref     Ref     `json:"ref"`
	Item    ItemID  `json:"id"`
	Page    string  `json:"page"`
	Title   string  `json:"title"`
	Refusal Refusal `json:"refusal"` // empty if it was done
	// Message is the refusal's cause and remedy or, if it was done, what the page still waits for.
	Message string `json:"message"`
	// Fault says that Message is a fault that came after the decision, such as an agent that could not publish.
	Fault  bool   `json:"fault"`
	Next   ItemID `json:"next"`   // the item that replaced one that is out of date
	Status Status `json:"status"` // of the page afterwards
	Spread Spread `json:"spread,omitzero"`
}

// An EditKind says what an Edit replaces, and with what.
type EditKind string

// The kinds of edit.
const (
	EditPage     EditKind = "page"     // the whole file becomes Text
	EditSegment  EditKind = "segment"  // the segment becomes Text, written as Row.Editable is
	EditRow      EditKind = "row"      // the property, code or tag at Start becomes Text, written as Row.Editable is
	AddParagraph EditKind = "add"      // Text becomes a paragraph of the region's own, below the segment
	AddForm      EditKind = "form"     // Text becomes a plural form that the page lacks; see [Lack]
	KeepWording  EditKind = "keep"     // the segment stays, and its conflict or outdated check is settled
	TakeProposal EditKind = "proposal" // the segment becomes Row.Proposal
	TakePrevious EditKind = "previous" // the segment becomes Row.Previous
	ApplyTerm    EditKind = "term"     // the words Text become the glossary's for Term, in the segment or with NoSegment in all that lack it
)

// An Edit is a reviewer's change to the page of an open item.
type Edit struct {
	Item    ItemID
	Kind    EditKind
	Segment int    // Row.Segment
	Start   int    // Row.Start
	Form    string // Lack.Category
	Term    string // Term.Source
	Text    string
	// Same are items with the same change, whose pages get the edit as far as they have the same sentences.
	Same []ItemID
}

// Subject names what the item is about, inside a sentence.
func (it Item) Subject() string {
	if len(it.Members) > 0 {
		return "all of this set"
	}
	return "this page"
}
