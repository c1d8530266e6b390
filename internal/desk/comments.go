package desk

import (
	"context"
	"fmt"
	"time"
	"unicode/utf8"
)

// Discussions is what people say about a page, and what its author does about that.
type Discussions interface {
	// Comment adds to a page's discussion, decides nothing, and returns what it added.
	// Whoever may read the page may comment, except an auditor.
	Comment(context.Context, Posting) ([]Comment, error)
	// Comments lists a page's discussion, oldest first, placed in its newest revision.
	Comments(context.Context, Ref) ([]Comment, error)
	// Returns lists the person's pages that were rejected or have open questions, the rejected first.
	Returns(context.Context) ([]Return, error)
	// Revise makes an author's edit of a copy or a master, and says where the page then stands.
	// A rejected copy stays with its author until Resubmit. Any other edit counts as a save of the file.
	Revise(context.Context, Revising) (Page, error)
	// Resubmit sends a rejected page to review again, changed or not.
	Resubmit(context.Context, Posting) (Page, error)
}

// The limits of a discussion.
const (
	MaxComment  = 20_000 // characters of one comment
	MaxRemarks  = 100    // comments in one request
	MaxComments = 1_000  // of one page; past it, only a decision's own comment is taken
)

// CheckComment refuses a comment or reason that is too long.
func CheckComment(text string) error {
	if n := utf8.RuneCountInString(text); n > MaxComment {
		return fmt.Errorf("the comment has %d characters, and the limit is %d; shorten it", n, MaxComment)
	}
	return nil
}

// A CommentID names a comment.
type CommentID string

// A Remark is a comment that is yet to be sent.
type Remark struct {
	Text    string
	Line    int       // 0 for the page as a whole
	Segment *int      // Row.Segment, which tells the segments of one line apart; may be nil
	ReplyTo CommentID // if set, the remark joins that comment's thread, wherever that is
	// RevisionID is the Review.RevisionID that the line is of. 0 is the item's revision, or else the newest.
	RevisionID uint64
}

// A Posting is what a person says about a page.
type Posting struct {
	Page    Ref
	Remarks []Remark
}

// An Occasion is what a comment was sent with. One that was sent alone has none.
type Occasion string

// The occasions of a comment.
const (
	WithApproval     Occasion = "approval"
	WithRejection    Occasion = "rejection"
	WithDecision     Occasion = "decision" // any other route
	WithResubmission Occasion = "resubmission"
	WithDelivery     Occasion = "delivery" // a translation
)

// A Comment is part of a page's discussion.
type Comment struct {
	ID    CommentID `json:"id"`
	Time  time.Time `json:"time"`
	Actor string    `json:"actor"`
	Page  string    `json:"page"`
	Line  int       `json:"line"` // where its segment is now; 0 if it is on the page, or Gone
	Text  string    `json:"text"`

	Thread CommentID `json:"thread"` // the first comment of its thread, which may be itself
	With   Occasion  `json:"with"`
	Quote  string    `json:"quote"` // the start of the segment, as it was when the thread began
	// Reworded says that the segment has changed since, and Gone that the page no longer has it.
	Reworded bool `json:"reworded"`
	Gone     bool `json:"gone"`
	// Open is set on a question that waits for the author's answer.
	Open bool `json:"open"`
	// Settled is set if the page has been approved since.
	Settled bool `json:"settled"`
}

// A Thread is a comment and its replies, oldest first. It is never empty.
type Thread []Comment

// A Return is a page that has come back to its author.
type Return struct {
	Page     string `json:"page"`
	Title    string `json:"title"`
	Region   string `json:"region"`
	Rejected bool   `json:"rejected"`
	Edited   bool   `json:"edited"` // since the rejection, and not yet sent to review again
	// Reasons were sent with the rejection, and Questions wait for an answer.
	Reasons   []Comment `json:"reasons"`
	Questions []Comment `json:"questions"`
}

// A Revising is an author's edit, which needs no work item.
type Revising struct {
	Page string
	Base string // the Item.Revision of the review that was edited; if the page has another by now, nothing is changed
	Edit Edit   // its Item is not used
}
