package local

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/discussion"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// findDiscussed returns the page that a ref names, and the revision that its lines are of.
func (d *Desk) findDiscussed(tx *store.Tx, ref desk.Ref) (ledger.Page, ledger.RevisionID, error) {
	if _, isID := parseItemID(ref); !isID {
		p, err := d.findPage(tx, string(ref))
		return p, p.Head, err
	}
	c, refused := d.findCard(tx, ref)
	if refused != nil {
		return ledger.Page{}, 0, refused
	}
	p, found := ledger.GetPage(tx, c.Page)
	switch {
	case !found:
		return p, 0, fmt.Errorf("item %d is about no page, so it has no discussion", c.ID)
	case !d.canRead(tx, p): // an old item of theirs gives no right to what was said since
		return ledger.Page{}, 0, fmt.Errorf("item %d is no longer yours", c.ID)
	}
	return p, c.Revision, nil
}

// takeInDiscussed takes in a page as it is on disk, so that a line means what its file has there.
func (d *Desk) takeInDiscussed(ctx context.Context, ref desk.Ref) (topics []string, err error) {
	if err := d.mayAct(); err != nil {
		return nil, err
	}
	p, err := read(d, func(tx *store.Tx) (ledger.Page, error) {
		p, _, err := d.findDiscussed(tx, ref)
		return p, err
	})
	if err != nil {
		return nil, err
	}
	return d.Intake.Look(ctx, p.Path)
}

// Comment implements [desk.Discussions].
func (d *Desk) Comment(ctx context.Context, posting desk.Posting) (_ []desk.Comment, err error) {
	defer d.withholdError(&err)
	topics, err := d.takeInDiscussed(ctx, posting.Page)
	if err != nil {
		return nil, err
	}
	defer func() { _ = d.runFollowUps(ctx, topics) }() // of a save that was just taken in; what is left stays queued
	return writeOnce(ctx, d, func(tx *store.Tx) ([]desk.Comment, error) {
		p, rev, err := d.findDiscussed(tx, posting.Page)
		if err != nil {
			return nil, err
		}
		talk := d.Cards.Discussion(tx, p)
		remarks, err := talk.CheckAll(posting.Remarks, rev)
		if err != nil {
			return nil, err
		}
		ledger.MarkAnswered(tx, d.Person, p.Path)
		return talk.Describe(talk.Add(discussion.Post{By: d.Caller, Remarks: remarks})), nil
	})
}

// discussionMarker returns a function that says on an item whether its page has an open question or new comments.
func (d *Desk) discussionMarker(tx *store.Tx) func(*desk.Item) {
	unread := sync.OnceValue(func() map[string][]desk.NoticeID { return ledger.UnreadComments(tx, d.Person) })
	return func(it *desk.Item) {
		if p, found := ledger.PageAt(tx, it.Page); found && ledger.HasComments(tx, p.ID) && d.canRead(tx, p) {
			it.Asked, it.NewComments = len(d.Cards.Discussion(tx, p).Questions()) > 0, unread()[it.Page]
		}
	}
}

// Comments implements [desk.Discussions].
func (d *Desk) Comments(_ context.Context, ref desk.Ref) ([]desk.Comment, error) {
	return read(d, func(tx *store.Tx) ([]desk.Comment, error) {
		p, _, err := d.findDiscussed(tx, ref)
		if err != nil {
			return nil, err
		}
		return d.Cards.Discussion(tx, p).Describe(ledger.Comments(tx, p.ID)), nil
	})
}

// signComments checks a decision's comment and remarks, and keeps them with its signature until it takes effect.
func (d *Desk) signComments(tx *store.Tx, c ledger.Card, decision desk.Decision, comment string, signature *ledger.Signature) (err error) {
	if c.Revision == 0 {
		return nil
	}
	p, _ := ledger.GetPage(tx, c.Page)
	talk := d.Cards.Discussion(tx, p)
	remarks := lists.Filter(decision.Remarks, func(r desk.Remark) bool {
		return len(decision.Items) == 1 || r.RevisionID == 0 || ledger.GetRevision(tx, ledger.RevisionID(r.RevisionID)).Page == p.ID
	})
	if signature.Remarks, err = talk.CheckAll(remarks, c.Revision); err != nil || comment == "" {
		return err
	}
	signature.Reason, err = talk.Check(desk.Remark{Text: comment, Line: decision.Line, Segment: decision.Segment}, c.Revision)
	signature.Quote = signature.Reason.Anchor.Quote
	if errors.Is(err, discussion.ErrNoSuchLine) { // a slip in the line must not lose a rejection, so it is about the page
		return nil
	}
	return err
}
