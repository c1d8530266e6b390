package plan

import (
	"cmp"
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// revision returns a stored revision or a draft.
func (f *family) revision(id ledger.RevisionID) ledger.Revision {
	if id >= rollout.FirstDraftID {
		return f.drafts[id-rollout.FirstDraftID].Revision
	}
	return ledger.GetRevision(f.Records, id)
}

func (f *family) parsed(rev ledger.Revision) (*page.Page, error) {
	if rev.ID >= rollout.FirstDraftID {
		return f.drafts[rev.ID-rollout.FirstDraftID].Copy.Page, nil
	}
	return f.Copies.Page(f.Records, rev)
}

func (f *family) masterHead() ledger.Revision { return f.revision(f.master.Page.Head) }

func (pp *pagePlanner) head() ledger.Revision { return pp.f.revision(pp.p.Head) }

// base returns a revision to build the next on: what its approval overrode is settled.
func (pp *pagePlanner) base(rev ledger.Revision) (c merge.Copy, err error) {
	c, err = pp.f.load(rev)
	if err != nil {
		return c, err
	}
	return pp.settled(c, rev), nil
}

// settled returns a revision's copy without the flags that its approval overrode.
func (pp *pagePlanner) settled(c merge.Copy, rev ledger.Revision) merge.Copy {
	if pp.Was.Live.Approved == rev.CountsAs() && rev.Cause != ledger.Adopted {
		return merge.Accepted(c)
	}
	return c
}

// addRevision makes next the head, with its assets as they are now, and gives the launchers the events.
func (pp *pagePlanner) addRevision(next merge.Copy, rev ledger.Revision, events watcher.EventMask) error {
	if rev.Cause == ledger.RolledOut && pp.p.Head == 0 {
		pp.p.Furnished = true
	}
	rev.NamedOnly = rev.SameAs != 0 && pp.keepsToNamedFiles()
	shown, err := pp.findFiles(next.Page, rev.NamedOnly)
	if err != nil {
		return err
	}
	rev.MadeFrom = pp.f.olderMaster(next, rev)
	rev.ID = rollout.FirstDraftID + ledger.RevisionID(len(pp.f.drafts))
	rev.Assets, rev.Absent, rev.Withheld, pp.p.Wants = shown.assets, shown.absent, shown.withheld, shown.wants
	if pp.p.IsMaster() { // a copy's reviewer has them as findings
		for _, cause := range rev.Withheld {
			pp.Skipped = append(pp.Skipped, pp.p.Path[1:]+": "+cause)
		}
	}
	if next.Page.IsStandIn() && pp.file != nil && pp.file.Hash == next.Page.Hash() {
		pp.Streamed = pp.file
	}
	d := rollout.AddDraft(pp.p, next, rev)
	if rev.Cause == ledger.Moved {
		d.Comment = "from " + pp.movedFrom
	} else if rev.Actor == pp.f.By.Person {
		d.Account = pp.f.By.Account
	}
	pp.Drafts, pp.f.drafts = append(pp.Drafts, d), append(pp.f.drafts, d)
	pp.f.draftRegions = append(pp.f.draftRegions, pp.p.Region)
	pp.Launch.Events |= events
	return nil
}

// reviseIfMovedOrRepinned makes a revision of the same words where the page's address or assets have changed.
func (pp *pagePlanner) reviseIfMovedOrRepinned() error {
	if pp.p.Gone || pp.p.Head == 0 || pp.Unreadable != "" {
		return nil
	}
	head := pp.head()
	current, err := pp.base(head)
	if err != nil {
		return err
	}
	shown, err := pp.findAssets(current.Page)
	if err != nil {
		return err
	}
	pp.p.Wants = shown.wants
	if pp.movedFrom != "" {
		pp.Launch.Events |= watcher.Moved | watcher.Added
	}
	rev := ledger.Revision{Master: head.Master, Commit: head.Commit, Cause: ledger.Moved}
	switch {
	case head.Path != pp.p.Path:
		pp.movedFrom = head.Path
		pp.interrupt("the page moved")
	case !slices.Equal(shown.assets, head.Assets):
		rev.Cause = ledger.AssetChanged
		pp.Launch.Events |= watcher.Changed
		pp.interrupt("a file that the page shows changed")
	default:
		return nil
	}
	if !slices.Contains(pp.Changed, pp.p.Path) {
		pp.Changed = append(pp.Changed, pp.p.Path)
	}
	return pp.revise(current, rev, 0)
}

// interrupt has the page's instances end. The first cause is the one that people read.
func (pp *pagePlanner) interrupt(cause string) {
	pp.Launch.Interrupt = cmp.Or(pp.Launch.Interrupt, cause)
}

// noteReturn is for a page that was on its way out. It is reviewed again unless its head is decided.
func (pp *pagePlanner) noteReturn() {
	pp.Launch.Returned = true
	pp.Launch.Events &^= watcher.Removed
	head := pp.head()
	if _, rejected := head.Rejection(); !rejected && !pp.Was.Live.Released(head.CountsAs()) {
		pp.Launch.Events |= watcher.Added
	}
}
