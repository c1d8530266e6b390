package plan

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// planCopy takes in a copy's own save, then what its master has done, and then the commits that were pulled for it.
func (pp *pagePlanner) planCopy() (err error) {
	isNew := pp.p.Head == 0
	// A rollout that failed, or found something unreadable in the copy's place, is still owed.
	unfinished := pp.Failure != "" || isNew && pp.Unreadable != "" && !pp.p.Awaited
	pulled := pp.findPulled()
	if saved := pp.readFile(); saved != nil {
		err = pp.takeSave(saved)
	} else if pp.f.CatchUp != nil {
		err = pp.markIfStale()
	}
	if err == nil && pp.carryTo != "" {
		pp.carry()
	}
	if err != nil || pp.Unreadable != "" {
		return err
	}
	switch refusal := pp.refusalToMake(); {
	case pp.waitsForMaster():
		pp.interrupt("its master cannot be read")
	case refusal != "":
		pp.retire(refusal, isNew)
	default:
		reinstated := pp.reinstate()
		if pp.isBehind(unfinished, reinstated) {
			err = pp.rollOut()
		} else {
			err = pp.followRecut()
		}
	}
	for i := 0; i < len(pulled) && err == nil; i++ {
		err = pp.takePulled(pulled[i])
	}
	if err != nil {
		return err
	}
	return pp.reviseIfMovedOrRepinned()
}

func (pp *pagePlanner) waitsForMaster() bool {
	return !pp.p.IsMaster() && !pp.p.Detached && pp.f.master.Unreadable != ""
}

// refusal says why the master does not want this copy, or is "".
func (pp *pagePlanner) refusal() string {
	switch master := pp.f.master.Page; {
	case pp.p.Detached:
		return ""
	case pp.parent.State.Page.Detached, master.Head == 0 && pp.parent.Approved.ID != 0 && pp.parent.Approved.Master == 0:
		return cmp.Or(ledger.Refusal(pp.f.Settings, ledger.Revision{}, pp.p.Path, pp.p.Region), pp.withdrawal())
	case master.Gone && master.Head != 0, master.Head == 0 && pp.head().Master != 0 && pp.f.regionFollowedBy(pp.head()) == "":
		return "its master was deleted"
	case master.Head == 0: // it is the region's own page, or was made from its parent's
		return pp.withdrawal()
	}
	return cmp.Or(ledger.Refusal(pp.f.Settings, pp.f.masterHead(), pp.f.master.Page.Path, pp.p.Region), pp.withdrawal())
}

// remembered is how many revisions back a save's wording is looked for.
const remembered = 20

// history returns the page's last revisions, newest first.
func (pp *pagePlanner) history() (copies []merge.Copy, revisions []ledger.Revision, err error) {
	for r := pp.head(); r.ID != 0 && len(copies) < remembered; r = pp.f.revision(r.Previous) {
		c, err := pp.base(r)
		if err != nil {
			return nil, nil, err
		}
		copies, revisions = append(copies, c), append(revisions, r)
	}
	return copies, revisions, nil
}

// takeSave records a person's bytes as they are, with what can be known of their lineage.
func (pp *pagePlanner) takeSave(saved *page.Page) error {
	rev, events := pp.savedRevision(), pp.eventsOf(saved)
	history, revisions, err := pp.history()
	if err != nil {
		return err
	}
	// The file was made from Base, or from a later revision whose writing was never confirmed.
	base, likeness := -1, 0.5
	for i, r := range revisions {
		if r.ID < pp.p.Base {
			break
		}
		if s := merge.Similarity(history[i].Page, saved); s > likeness || r.ID == pp.p.Base && (s == likeness || base < 0) {
			base, likeness, rev.Master = i, s, r.Master
		}
	}
	if base >= 0 {
		baseFirst := slices.Concat(history[base:base+1], history[:base], history[base+1:])
		if err := pp.revise(merge.Saved(saved, rev.Actor, baseFirst), rev, events); err != nil {
			return err
		}
		return pp.catchUpAfterSave(revisions[base], saved, rev)
	}
	master, err := pp.masterToFollow(&rev)
	if err != nil {
		return err
	}
	if rev.Commit.Hash != "" || saved.Nodes() != nil { // a file that was only put there may be anything
		return pp.revise(merge.Translation(master, saved, rev.Actor, pp.f.Copies.Target(*pp.p)), rev, events)
	}
	return pp.revise(merge.Unaligned(master, saved), rev, events)
}

// masterToFollow returns the master of a copy that is new, if one wants it, and gives it to the copy's revision.
func (pp *pagePlanner) masterToFollow(rev *ledger.Revision) (*page.Page, error) {
	head := pp.source()
	if head.ID == 0 { // it joins its parent once that has approved the page
		head = pp.f.masterHead()
	}
	if head.ID == 0 || pp.refusal() != "" {
		return nil, nil
	}
	rev.Master = head.ID
	return pp.f.sourcePage(head)
}

// retire asks for the take-down of a copy that its master no longer wants. Its file stays.
func (pp *pagePlanner) retire(reason string, isNew bool) {
	if pp.p.Retired == "" && !isNew && !pp.p.Gone { // else there is nothing more to take down
		pp.interrupt(reason)
		pp.Events = append(pp.Events, Event{Event: ledger.Retired, Comment: reason})
		pp.Launch.Events |= watcher.Removed
		pp.Launch.Saved = false
	}
	pp.p.Retired = reason
}

// reinstate undoes retire, and reports whether the copy was retired.
func (pp *pagePlanner) reinstate() bool {
	if pp.p.Retired == "" {
		return false
	}
	pp.p.Retired = ""
	if !pp.p.Gone {
		pp.interrupt("its master wants the page again")
		pp.noteReturn()
	}
	return true
}

// isBehind reports whether the master has changes for the copy, or the copy is to be made.
// One that was deleted, or missing at adoption, stays so until somebody asks for it. In AEM, a change to its source asks.
func (pp *pagePlanner) isBehind(unfinished, reinstated bool) bool {
	f, master := pp.f, pp.source()
	isAsked := pp.p.Gone && f.Fill != nil && f.Fill(pp.p.Path, f.master.Page.Path, pp.p.Region)
	if isAsked && pp.parent.Region != "" { // so that it is made as soon as its parent has approved the page
		pp.p.Awaited = false
	}
	returned := reinstated || f.followed.Page.Gone && !f.master.Page.Gone
	switch {
	case master.ID == 0 || pp.p.Detached, pp.p.Head == 0 && pp.isSuspendedAbove():
		return false
	case !pp.p.Gone:
		return pp.p.Head == 0 || pp.hasNewSource() || pp.resumes() || pp.isAskedToFill() || pp.isAskedToCatchUp() && f.regionFollowedBy(pp.head()) == pp.sourceRegion()
	case unfinished, isAsked, reinstated && isOutOfScope(pp.Was.Page):
		return true
	case pp.p.Head != 0:
		return returned
	case pp.parent.Region != "":
		return !pp.p.Awaited || pp.isSourceEdited(master)
	}
	followed := f.revision(f.followed.Page.Head)
	isEdited := f.Settings.IsNodePage(pp.p.Path) && followed.ID != 0 && master.CountsAs() != followed.CountsAs()
	return (master.Hash != followed.Hash || followed.Draft) && (returned || !pp.p.Awaited || isEdited)
}

// rollOut merges the master's changes into the copy, or makes it.
func (pp *pagePlanner) rollOut() error {
	head := pp.head()
	rev, from := ledger.Revision{Master: pp.source().ID, Cause: ledger.RolledOut}, head
	if donor := pp.f.Donors[pp.p.Region]; donor != 0 && !pp.Launch.Saved {
		rev.Donor, from = donor, pp.f.revision(donor)
	} else if pp.isAskedToFill() {
		from = ledger.Revision{}
	}
	next, news, err := pp.mergeMaster(from)
	if err != nil {
		return err
	}
	events := watcher.Changed
	if pp.p.Gone {
		pp.interrupt("the page is back")
		pp.noteReturn()
		events = watcher.Added
	} else if !news && rev.Donor == 0 && pp.isAtRest(head, next) {
		rev.SameAs = head.CountsAs()
		return pp.revise(next, rev, 0)
	}
	if pp.parent.Region != "" {
		pp.interrupt("what " + pp.parent.Region + " has approved changed")
	}
	pp.interrupt("its master changed")
	pp.Rolled, pp.p.Awaited = &next, false
	return pp.revise(pp.f.Suggest(pp.f.Records, *pp.p, next), rev, events)
}

// mergeMaster returns the copy as the master now has it, and whether a reviewer has anything new to see.
func (pp *pagePlanner) mergeMaster(from ledger.Revision) (next merge.Copy, news bool, err error) {
	master, err := pp.f.sourcePage(pp.source())
	if err != nil {
		return next, false, err
	}
	target := pp.target()
	if from.ID == 0 {
		if next, err = merge.New(master, target); err == nil {
			next, err = pp.inherit(next)
		}
		return next, true, err
	}
	base, err := pp.base(from)
	before, isSwitched := base, pp.f.regionFollowedBy(from) != pp.sourceRegion()
	if err == nil && isSwitched {
		base, err = pp.changeSource(base, from, target)
	}
	if err != nil || base.Master == nil {
		return merge.Unaligned(master, base.Page), true, err
	}
	next, flagged, err := merge.Roll(base, master, target)
	if err == nil {
		next, err = pp.inherit(next)
	}
	if err != nil {
		return next, false, err
	}
	if isSwitched || pp.parent.Region != "" {
		flagged = len(merge.Flags(next)) > 0
	}
	// New dates suspend an appointment, even where the copy has its own.
	waits := pp.Was.Live.Next != nil || pp.Was.Live.Due != nil
	redated := waits && (hasOtherDates(base.Master, master) || pp.hasOtherRootDates(from))
	return next, flagged || redated || !bytes.Equal(next.Page.Source, before.Page.Source), nil
}

func hasOtherDates(was, now *page.Page) bool {
	return now.PublishAt() != was.PublishAt() || now.UnpublishAt() != was.UnpublishAt() || !now.Timing().SamePeriod(was.Timing())
}

// isAtRest reports whether head is released, with nobody at work on it, and would go live as it did.
func (pp *pagePlanner) isAtRest(head ledger.Revision, next merge.Copy) bool {
	shown, err := pp.findAssets(next.Page)
	busy := pp.Was.Busy && pp.Launch.Interrupt == ""
	return err == nil && slices.Equal(shown.assets, head.Assets) && head.Path == pp.p.Path && pp.Was.Live.Released(head.CountsAs()) && !busy
}

// adopt takes in a page that signoff has never seen, as it is. Whether it goes live is for the gate.
func (pp *pagePlanner) adopt() (err error) {
	switch {
	case pp.p.Head != 0:
		return pp.markIfStale()
	case pp.file.Hash == "" && !pp.p.IsMaster() && pp.p.ID == 0:
		pp.p.Retired = pp.refusalToMake()
		pp.p.Awaited = pp.p.Retired == "" && (pp.parent.Region == "" || pp.parent.State.Page.Head != 0 || pp.f.Settings.IsFragment(pp.p.Path))
		return nil
	case pp.file.Hash == "":
		if pp.Unreadable != "" { // it was never readable, and has been deleted
			pp.noteDeletion()
		}
		return nil
	}
	pp.p.Awaited = !pp.p.IsMaster() // which it stays if it cannot be read
	found := pp.readFile()
	if found == nil {
		return nil
	}
	pp.Launch.Events, pp.p.Awaited = 0, false
	rev := pp.savedRevision()
	if pp.p.IsMaster() {
		return pp.revise(merge.Copy{Page: found}, rev, 0)
	}
	rev.Cause, rev.Actor = ledger.Adopted, pp.f.By.Person
	head := pp.f.masterHead()
	if head.ID == 0 {
		return pp.revise(merge.Unaligned(nil, found), rev, 0)
	}
	master, err := pp.f.parsed(head)
	if err != nil {
		return err
	}
	rev.Master, pp.p.Retired = head.ID, pp.refusal()
	aligned, _ := pp.alignAdopted(master, found)
	if pp.readsLikeMaster() {
		aligned = merge.OwnWhereDifferent(aligned)
	}
	return pp.revise(aligned, rev, 0)
}
