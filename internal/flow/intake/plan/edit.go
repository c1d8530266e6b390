package plan

import (
	"errors"
	"fmt"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// change plans what a person asks of one page. If that is a master, its copies follow.
// Files are taken to be as the ledger last saw them, since a write checks them again.
func (pl Planner) change(in Input, region string, change func(*pagePlanner) error) ([]Page, error) {
	in.Files = map[string][]*File{}
	for region, s := range in.States {
		if s.Page.Disk != "" {
			in.Files[region] = []*File{{Path: s.Page.Path, Hash: s.Page.Disk}}
		}
	}
	f := pl.newFamily(in)
	f.master = f.newPage("").Page
	var refusal error
	pp := f.planPage(region, func(pp *pagePlanner) error {
		switch {
		case pp.Unreadable != "":
			refusal = errors.New(pp.Unreadable)
		case pp.p.Gone || pp.p.Head == 0:
			refusal = fmt.Errorf(`%s has no file; "signoff rollout" makes a missing copy`, pp.p.Path)
		default:
			refusal = change(pp)
		}
		return refusal
	})
	if refusal != nil || region != "" {
		return []Page{pp.Page}, refusal
	}
	return f.planCopies(pp), nil
}

// Edit makes a reviewer's edit the next revision of a region's page.
func (pl Planner) Edit(in Input, region string, edit desk.Edit) ([]Page, error) {
	return pl.change(in, region, func(pp *pagePlanner) error { return pp.edit(edit, ledger.Revision{Cause: ledger.Edited}) })
}

// Revise makes an author's edit the next revision of a region's page. Unless the page waits
// for [Planner.Resubmit], its workflows start again.
func (pl Planner) Revise(in Input, region string, edit desk.Edit, waits bool) ([]Page, error) {
	return pl.change(in, region, func(pp *pagePlanner) error {
		if waits {
			return pp.edit(edit, ledger.Revision{Cause: ledger.Revised, Commit: pp.authorship()})
		}
		pp.interrupt("the page was edited")
		pp.Launch.Events, pp.Launch.Saved = watcher.Changed, true
		return pp.edit(edit, ledger.Revision{Cause: ledger.Edited, Commit: pp.authorship()})
	})
}

// Resubmit gives a region's page a new revision with the same words, and starts its workflows.
func (pl Planner) Resubmit(in Input, region string) ([]Page, error) {
	return pl.change(in, region, func(pp *pagePlanner) error {
		head := pp.head()
		current, err := pl.Copies.Load(pl.Records, head)
		if err != nil {
			return err
		}
		pp.Launch.Saved = true
		return pp.revise(current, ledger.Revision{Master: head.Master, Commit: pp.authorship(), Cause: ledger.Resubmitted, Actor: pl.By.Person}, watcher.Changed)
	})
}

// authorship returns the commit that keeps a page its git author's when signoff makes its next revision.
func (pp *pagePlanner) authorship() ledger.Commit {
	head := pp.head()
	if !head.IsOwnWork() && pp.f.revision(head.Master).Commit.Author != "" {
		return ledger.Commit{}
	}
	return ledger.Commit{Author: head.Commit.Author}
}

// edit makes the next revision, of which rev has the cause.
func (pp *pagePlanner) edit(edit desk.Edit, rev ledger.Revision) error {
	head := pp.head()
	if head.Opaque {
		return fmt.Errorf("%s is reviewed as a whole, and cannot be edited here; save a new version of the file", pp.p.Path)
	}
	current, err := pp.f.Copies.Load(pp.f.Records, head)
	if err != nil {
		return err
	}
	next, err := pp.applyEdit(current, edit)
	if err != nil {
		return err
	}
	if _, err := pp.f.Parse(*pp.p, &File{Path: pp.p.Path, Data: next.Page.Source}); err != nil {
		return err
	}
	rev.Master, rev.Actor = head.Master, pp.f.By.Person
	return pp.revise(next, rev, 0)
}

func (pp *pagePlanner) applyEdit(c merge.Copy, edit desk.Edit) (merge.Copy, error) {
	by := pp.f.By.Person
	switch edit.Kind {
	case desk.EditPage:
		typed, err := pp.f.Parse(*pp.p, &File{Path: pp.p.Path, Data: []byte(edit.Text)})
		if err != nil {
			return c, err
		}
		return merge.Saved(typed, by, []merge.Copy{c}), nil
	case desk.EditSegment:
		return merge.Retype(c, edit.Segment, edit.Text, by)
	case desk.EditRow:
		retyped, err := c.Page.RetypeBlock(edit.Start, edit.Text)
		if err != nil {
			return c, err
		}
		return merge.Saved(retyped, by, []merge.Copy{c}), nil
	case desk.AddParagraph:
		longer, err := c.Page.AddParagraph(edit.Segment, edit.Text)
		if err != nil {
			return c, err
		}
		return merge.Saved(longer, by, []merge.Copy{c}), nil
	case desk.AddForm:
		return merge.AddForm(c, edit.Segment, edit.Form, edit.Text, by)
	case desk.ApplyTerm:
		return pp.applyTerm(c, edit)
	case desk.KeepWording:
		return merge.Keep(c, edit.Segment, by)
	case desk.TakeProposal:
		return merge.TakeProposal(c, edit.Segment, by)
	case desk.TakePrevious:
		return merge.TakePrevious(c, edit.Segment, by)
	}
	return c, fmt.Errorf("there is no edit of the kind %q", edit.Kind)
}

// ChangeCopy changes how a region's copy follows its master.
func (pl Planner) ChangeCopy(in Input, region string, action desk.CopyAction) ([]Page, error) {
	return pl.change(in, region, func(pp *pagePlanner) (err error) {
		pp.p.Detached = action == desk.Detach
		switch master := pp.f.master.Page; {
		case pp.p.IsMaster():
			return fmt.Errorf("%s is a master; name one of its copies", pp.p.Path)
		case action == desk.Detach:
			pp.Events = append(pp.Events, Event{Event: ledger.Detached, By: pl.By})
		case action == desk.Reset && pp.parent.Region != "" && pp.source().ID == 0:
			return fmt.Errorf("%s follows %s, which has not approved the page; reset it once that has", pp.p.Path, pp.parent.Region)
		case (master.Head == 0 || master.Gone) && pp.parent.Approved.ID == 0:
			return fmt.Errorf("%s has no master", pp.p.Path)
		case action == desk.Attach:
			pp.Events = append(pp.Events, Event{Event: ledger.Attached, By: pl.By})
			err = pp.realign()
		case action == desk.Reset:
			err = pp.reset()
		default:
			err = fmt.Errorf("there is no action %q", action)
		}
		if err != nil {
			return err
		}
		return pp.planCopy()
	})
}

// realign gives an unaligned copy another chance to be matched to the master that it was made for.
func (pp *pagePlanner) realign() error {
	head := pp.head()
	c, err := pp.f.Copies.Load(pp.f.Records, head)
	if err != nil || !c.Lineage.Unaligned || c.Master == nil || c.Lineage.Outdated {
		return err
	}
	aligned := merge.Align(c.Master, c.Page, pp.f.Copies.Target(*pp.p))
	if aligned.Lineage.Unaligned {
		return nil
	}
	rev := ledger.Revision{Master: head.Master, Cause: ledger.Attached, Actor: pp.f.By.Person}
	if pp.isAtRest(head, c) {
		rev.SameAs = head.CountsAs()
	} else {
		pp.interrupt("the page was attached to its master")
	}
	return pp.revise(aligned, rev, 0)
}

func (pp *pagePlanner) reset() error {
	pp.interrupt("the page was reset")
	next, _, err := pp.mergeMaster(ledger.Revision{})
	if err == nil {
		next, err = pp.keepIdentity(next)
	}
	if err != nil {
		return err
	}
	return pp.revise(next, ledger.Revision{Master: pp.source().ID, Cause: ledger.Reset, Actor: pp.f.By.Person}, watcher.Changed)
}
