package local

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/discussion"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/ledger"
)

// A returned page waits for its author.
type returned struct {
	talk      discussion.Discussion
	head      ledger.Revision
	rejection ledger.Verdict // the zero one if it only has questions
	questions []ledger.Comment
}

// findReturned returns the caller's pages that wait for them, except those on which they have a work item.
func (d *Desk) findReturned(tx *store.Tx) (found []returned) {
	names := d.assigneeNames(tx)
	for ask := range ledger.Asks(tx) {
		if ask.Author != "" && !slices.Contains(names, ask.Author) {
			continue
		}
		p, _ := ledger.GetPage(tx, ask.Page)
		r := returned{talk: d.Cards.Discussion(tx, p), head: ledger.GetRevision(tx, p.Head)}
		isTheirs := slices.Contains(names, cmp.Or(ask.Author, d.Notifier.Author(tx, r.head))) && d.canRead(tx, p)
		hasItem := slices.ContainsFunc(slices.Collect(ledger.OpenCards(tx, p.ID)), func(c ledger.Card) bool { return overlap(c.Assignees, names) })
		if !isTheirs || hasItem || p.Gone || p.Family == "" || p.Retired != "" {
			continue
		}
		if v, stands := ledger.StandingRejection(tx, r.head); stands && d.describePage(tx, p).Status == desk.Rejected {
			r.rejection = v
		}
		r.questions = r.talk.Questions()
		if r.rejection.Rejected || len(r.questions) > 0 {
			found = append(found, r)
		}
	}
	return found
}

func (d *Desk) describePage(tx *store.Tx, p ledger.Page) desk.Page {
	view := d.view(tx)
	page := view.Page(view.Of(p))
	page.Detail = d.withholdFaults(tx, p.Path, page.Detail)
	return page
}

// Returns implements [desk.Discussions].
func (d *Desk) Returns(context.Context) ([]desk.Return, error) {
	return read(d, func(tx *store.Tx) ([]desk.Return, error) {
		rejected, asked := []desk.Return{}, []desk.Return{}
		for _, r := range d.findReturned(tx) {
			p := r.talk.Page
			out := desk.Return{
				Page: p.Path, Title: cmp.Or(r.head.Title, p.Path), Region: p.Region,
				Rejected: r.rejection.Rejected, Edited: r.rejection.Rejected && len(r.head.Verdicts) == 0,
				Reasons: r.talk.Describe(r.talk.Reasons(r.rejection)), Questions: r.talk.Describe(r.questions),
			}
			if out.Rejected {
				rejected = append(rejected, out)
			} else {
				asked = append(asked, out)
			}
		}
		return append(rejected, asked...), nil
	})
}

// canRevise reports whether the caller may edit a page with no work item on it.
func (d *Desk) canRevise(tx *store.Tx, p ledger.Page) bool {
	return p.Head != 0 && !p.Gone && !p.IsSet() && d.mayAct() == nil && (d.isAdmin() || d.Notifier.IsAuthor(tx, d.Person, p))
}

// canResubmit reports whether the caller may have a page reviewed again, which is whoever may start a review of it.
func (d *Desk) canResubmit(tx *store.Tx, p ledger.Page) bool {
	return d.mayAct() == nil && (d.canReadAll() || d.isInvolvedIn(tx, p))
}

// addDiscussion gives a review its threads, and says what the caller can do about them.
func (d *Desk) addDiscussion(tx *store.Tx, c ledger.Card, out *desk.Review) {
	p, found := ledger.GetPage(tx, c.Page)
	if !found || !d.canRead(tx, p) {
		return
	}
	d.Cards.Discussion(tx, p).AddThreads(out, ledger.GetRevision(tx, ledger.RevisionID(out.RevisionID)))
	if ledger.RevisionID(out.RevisionID) == p.Head {
		out.CanRevise = d.canRevise(tx, p)
		// The review of a following region has its parent's text, and not the master's
		out.CanReviseMaster = out.Master != "" && out.Parent == nil && d.canRevise(tx, ledger.GetMaster(tx, p.Family))
		out.CanResubmit = out.Rejection != nil && d.canResubmit(tx, p) && d.describePage(tx, p).Status == desk.Rejected
	}
}

// Revise implements [desk.Discussions].
func (d *Desk) Revise(ctx context.Context, r desk.Revising) (desk.Page, error) {
	return d.changeOwnPage(ctx, desk.Ref(r.Page), func(tx *store.Tx, editor intake.Editor, p ledger.Page) error {
		head := ledger.GetRevision(tx, p.Head)
		switch {
		case !d.canRevise(tx, p):
			return fmt.Errorf("only its author or an admin may edit %s with no item on it, and only while it has a file; comment on it instead", p.Path)
		case r.Base != string(head.Hash):
			return fmt.Errorf("%s has changed since you opened it (%s by %s); read it again", p.Path, head.Cause, head.Actor)
		}
		return editor.Revise(tx, p, r.Edit)
	})
}

// Resubmit implements [desk.Discussions].
func (d *Desk) Resubmit(ctx context.Context, posting desk.Posting) (desk.Page, error) {
	return d.changeOwnPage(ctx, posting.Page, func(tx *store.Tx, editor intake.Editor, p ledger.Page) error {
		talk := d.Cards.Discussion(tx, p)
		remarks, err := talk.CheckAll(posting.Remarks, p.Head)
		_, rejected := ledger.StandingRejection(tx, ledger.GetRevision(tx, p.Head))
		switch now := d.describePage(tx, p); {
		case !d.canResubmit(tx, p):
			err = fmt.Errorf("%s is not one of your pages", p.Path)
		case err != nil:
		case now.Status == desk.Rejected, now.Status == desk.Unreviewed && !rejected:
			err = editor.Resubmit(tx, p)
		case now.Status != desk.InReview && now.Status != desk.Translating: // a save may have sent it already
			err = fmt.Errorf("%s is not rejected, so there is nothing to send again; it is %s", p.Path, strings.TrimSuffix(string(now.Status)+": "+now.Detail, ": "))
		}
		if err == nil {
			ledger.MarkAnswered(tx, d.Person, p.Path)
			talk.Page, _ = ledger.GetPage(tx, p.ID)
			talk.Add(discussion.Post{By: d.Caller, With: desk.WithResubmission, Remarks: remarks})
		}
		return err
	})
}

// changeOwnPage takes a page in, changes it once, runs what that makes due, and says where the page stands.
func (d *Desk) changeOwnPage(ctx context.Context, ref desk.Ref, change func(*store.Tx, intake.Editor, ledger.Page) error) (_ desk.Page, err error) {
	defer d.withholdError(&err)
	topics, err := d.takeInDiscussed(ctx, ref)
	if err != nil {
		return desk.Page{}, err
	}
	var id ledger.PageID
	err = d.Intake.Edit(ctx, d.Caller, func(editor intake.Editor) (err error) {
		id, err = writeOnce(ctx, d, func(tx *store.Tx) (ledger.PageID, error) {
			p, _, err := d.findDiscussed(tx, ref)
			if err != nil {
				return 0, err
			}
			return p.ID, change(tx, editor, p)
		})
		topics = append(append(topics, id.Key()), editor.Topics()...)
		return err
	})
	if err != nil {
		return desk.Page{}, err
	}
	if err := d.runFollowUps(ctx, topics); err != nil {
		return desk.Page{}, fmt.Errorf(`this is recorded, and what follows from it waits for "signoff sync" or a running signoff: %w`, err)
	}
	return read(d, func(tx *store.Tx) (desk.Page, error) {
		p, _ := ledger.GetPage(tx, id)
		return d.describePage(tx, p), nil
	})
}
