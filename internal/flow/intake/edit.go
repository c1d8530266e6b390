package intake

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/inbox"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// An Editor changes pages from inside signoff, in transactions that the caller opens.
type Editor struct{ ps *pass }

// Edit calls use with an editor that acts for a person.
func (in *Intake) Edit(ctx context.Context, by desk.Caller, use func(Editor) error) error {
	ps, err := in.begin(ctx, Request{By: by})
	if err != nil {
		return err
	}
	defer ps.folder.Close()
	ps.editing = true
	return use(Editor{ps})
}

func (e Editor) turn(tx *store.Tx, id ledger.PageID) (*turn, error) {
	t := &turn{pass: e.ps, tx: tx}
	t.p, _ = ledger.GetPage(tx, id)
	t.master = ledger.GetMaster(tx, t.p.Family)
	t.masterHead = ledger.GetRevision(tx, t.master.Head)
	if cause := ledger.Unreadable(t.tx, t.p.ID); cause != "" {
		return nil, errors.New(cause)
	}
	if t.p.Gone || t.p.Head == 0 {
		return nil, fmt.Errorf(`%s has no file; "signoff rollout" makes a missing copy`, t.p.Path)
	}
	return t, t.confirm()
}

// Change makes a reviewer's edit the page's next revision. Approvals so far
// are void: each live instance goes back to its first review, and in the
// card's own the editor gets the new item.
func (e Editor) Change(tx *store.Tx, c ledger.Card, edit desk.Edit) error {
	t, err := e.turn(tx, c.Page)
	if err != nil {
		return err
	}
	head := t.head()
	current, err := t.Copies.Load(tx, head)
	if err != nil {
		return err
	}
	next, err := t.edited(current, edit)
	if err != nil {
		return err
	}
	if _, _, err := t.Copies.Dates(t.p.Region, next.Page); err != nil {
		return err
	}
	if err := t.revise(next, rollout.Successor(head, ledger.Edited, t.By.Person), 0); err != nil {
		return err
	}
	sameReviewers := slices.Equal(t.settings.Approvers(t.p.Region, head.Language), t.settings.Approvers(t.p.Region, t.head().Language))
	for _, in := range t.Engine.Live(tx, t.p.ID.Key()) {
		var also []string
		if in.ID == c.Instance && sameReviewers {
			also = []string{t.By.Person}
		}
		if err := t.Engine.Reopen(tx, in.ID, also, engine.Metadata{inbox.ApprovalStatus: "", inbox.RejectionReason: ""}); err != nil {
			return err
		}
	}
	if t.p.IsMaster() {
		t.family(tx, t.p.Family, head)
	}
	return nil
}

func (t *turn) edited(c merge.Copy, edit desk.Edit) (merge.Copy, error) {
	by := t.By.Person
	switch edit.Kind {
	case desk.EditPage:
		if err := t.refuseEmptied([]byte(edit.Text)); err != nil {
			return c, err
		}
		typed, err := t.Copies.Parse(t.p.Path, []byte(edit.Text))
		if err != nil {
			return c, err
		}
		return merge.Saved(typed, by, []merge.Copy{c}), nil
	case desk.EditSegment:
		return merge.Retype(c, edit.Segment, edit.Text, by)
	case desk.AddParagraph:
		longer, err := c.Page.AddParagraph(edit.Segment, edit.Text)
		if err != nil {
			return c, err
		}
		return merge.Saved(longer, by, []merge.Copy{c}), nil
	case desk.KeepWording:
		return merge.Keep(c, edit.Segment, by)
	case desk.TakeProposal:
		return merge.TakeProposal(c, edit.Segment, by)
	case desk.TakePrevious:
		return merge.TakePrevious(c, edit.Segment, by)
	}
	return c, fmt.Errorf("there is no edit of the kind %q", edit.Kind)
}

// Tie changes how a copy follows its master.
func (e Editor) Tie(tx *store.Tx, id ledger.PageID, tie desk.CopyAction) error {
	t, err := e.turn(tx, id)
	if err != nil {
		return err
	}
	if t.p.IsMaster() {
		return fmt.Errorf("%s is a master; name one of its copies", t.p.Path)
	}
	if tie != desk.Detach && (t.masterHead.ID == 0 || t.master.Gone) {
		return fmt.Errorf("%s has no master", t.p.Path)
	}
	note := func(event ledger.Event) {
		entry := t.head().About(event)
		entry.Actor, entry.Account = t.By.Person, t.By.Account
		ledger.Log(tx, entry)
	}
	t.p.Detached = tie == desk.Detach
	switch tie {
	case desk.Detach:
		note(ledger.Detached)
	case desk.Attach:
		note(ledger.Attached)
		err = t.realign()
	case desk.Reset:
		err = t.reset()
	default:
		err = fmt.Errorf("there is no tie %q", tie)
	}
	if err != nil {
		return err
	}
	t.file = asRecorded(t.p)
	return t.run()
}

// realign gives an unaligned copy another chance to be matched to the master that it was made for.
func (t *turn) realign() error {
	head := t.head()
	c, err := t.Copies.Load(t.tx, head)
	if err != nil || !c.Lineage.Unaligned || c.Master == nil || c.Lineage.Outdated {
		return err
	}
	aligned := merge.Align(c.Master, c.Page, t.Copies.Target(t.p))
	if aligned.Lineage.Unaligned {
		return nil
	}
	rev := rollout.Successor(head, ledger.Attached, t.By.Person)
	if t.atRest(head, c.Page) {
		rev.SameAs = head.Standing()
	} else if err := t.interrupt("the page was attached to its master"); err != nil {
		return err
	}
	return t.revise(aligned, rev, 0)
}

func (t *turn) reset() error {
	if err := t.interrupt("the page was reset"); err != nil {
		return err
	}
	next, _, err := t.merged(ledger.Revision{})
	if err != nil {
		return err
	}
	return t.revise(next, ledger.Revision{Master: t.masterHead.ID, Cause: ledger.Reset, Actor: t.By.Person}, watcher.Changed)
}
