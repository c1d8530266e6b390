package ledger

import (
	"iter"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

// A CommentID names a comment. Ids ascend.
type CommentID uint64

// An Anchor is the place in a revision that a thread is about.
type Anchor struct {
	Revision RevisionID `json:"revision,omitempty"`
	// Line is 0 for the page as a whole, and for a rejection from format 1, which kept only Quote.
	Line  int    `json:"line,omitempty"`
	Start int    `json:"start,omitempty"` // the offset of its block
	Quote string `json:"quote,omitempty"`
}

// A Remark is what a comment says, and where.
type Remark struct {
	Text   string    `json:"text"`
	Anchor Anchor    `json:"anchor"`           // a reply has its thread's
	Thread CommentID `json:"thread,omitempty"` // 0 unless it is a reply
}

// A Comment is part of a page's discussion. Comments are never changed or removed.
type Comment struct {
	Remark
	ID    CommentID     `json:"id"`
	Time  time.Time     `json:"time"`
	Actor string        `json:"actor"`
	With  desk.Occasion `json:"with,omitempty"`
}

// An Ask says that a page's discussion may need its author. Only package discussion writes it.
type Ask struct {
	Page   PageID    `json:"page"`
	Author string    `json:"author"` // a person or a group
	Since  CommentID `json:"since"`  // earlier comments are settled
}

const (
	comments store.Table[Comment] = "ledger.comments" // by page and id
	asks     store.Table[Ask]     = "ledger.asks"
)

// AddComment stores a comment, and returns it with its id.
func AddComment(tx *store.Tx, page PageID, c Comment) Comment {
	c.ID = CommentID(comments.NextID(tx))
	comments.Put(tx, store.ID(page).ID(uint64(c.ID)), c)
	regroup(tx, page)
	return c
}

// GetComment returns a comment, and whether the page has one with that id.
func GetComment(tx *store.Tx, page PageID, id CommentID) (Comment, bool) {
	return comments.Get(tx, store.ID(page).ID(uint64(id)))
}

// Comments returns a page's comments, oldest first.
func Comments(tx *store.Tx, page PageID) []Comment {
	return slices.Collect(comments.Scan(tx, store.ID(page)))
}

// HasComments reports whether anything was said of a page.
func HasComments(tx *store.Tx, page PageID) bool {
	for range store.Bucket(comments).Scan(tx, store.ID(page)) {
		return true
	}
	return false
}

// GetAsk returns a page's ask, and whether it has one.
func GetAsk(tx *store.Tx, page PageID) (Ask, bool) { return asks.Get(tx, store.ID(page)) }

// PutAsk stores an ask.
func PutAsk(tx *store.Tx, a Ask) { asks.Put(tx, store.ID(a.Page), a) }

// DeleteAsk removes a page's ask, if it has one.
func DeleteAsk(tx *store.Tx, page PageID) { asks.Delete(tx, store.ID(page)) }

// Asks yields every ask.
func Asks(tx *store.Tx) iter.Seq[Ask] { return asks.Scan(tx, nil) }

// discussRejections makes a comment of each rejection in a store of format 1.
// Its asks name no author, since that takes the settings.
func discussRejections(tx *store.Tx) {
	for rev := range revisions.Scan(tx, nil) {
		for _, v := range rev.Verdicts {
			if !v.Rejected {
				continue
			}
			remark := Remark{Text: v.Comment, Anchor: Anchor{Revision: rev.ID, Quote: v.Quote}}
			c := AddComment(tx, rev.Page, Comment{Remark: remark, Time: v.Time, Actor: v.Actor, With: desk.WithRejection})
			if !v.TakeDown && GetRejections(tx, GetLive(tx, rev.Page)).Last == rev.ID {
				PutAsk(tx, Ask{Page: rev.Page, Since: c.ID})
			}
		}
	}
}

// StandingRejection returns the rejection that keeps a page with its author: of its newest
// revision, or of one that has only been revised since, and not been decided on.
func StandingRejection(tx *store.Tx, head Revision) (Verdict, bool) {
	for head.Cause == Revised && len(head.Verdicts) == 0 {
		head = GetRevision(tx, head.Previous)
	}
	return head.Rejection()
}
