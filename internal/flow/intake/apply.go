package intake

import (
	"fmt"
	"reflect"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// A familyPlan is what is to become of a master and its copies, with the records that it was made from.
type familyPlan struct {
	input plan.Input
	pages []plan.Page
}

// planFunc makes the plan of one family.
type planFunc func(plan.Planner, plan.Input) ([]plan.Page, error)

// An applier carries plans out, in one transaction.
type applier struct {
	*Parts
	pass *pass
	tx   *store.Tx
}

// applyFamily carries a plan out. If the family's records have changed since it was made, it makes the plan again first.
func (a applier) applyFamily(planned familyPlan, remake planFunc) (err error) {
	for confirmed := true; confirmed; {
		now := a.pass.readInput(a.tx, planned.input.Family)
		if !reflect.DeepEqual(now.States, planned.input.States) || !reflect.DeepEqual(now.FormerStates, planned.input.FormerStates) {
			planned.input = now
			if planned.pages, err = remake(a.pass.planner(a.tx), now); err != nil {
				return err
			}
		}
		// A decision that can still be undone takes effect before its page changes, and that changes the records.
		if confirmed, err = a.confirmHeld(planned.pages); err != nil {
			return err
		}
	}
	ids := rollout.StoredIDs{}
	for _, p := range planned.pages {
		err := a.tx.Try(func() error { return a.applyPage(p, ids) })
		if err == nil {
			a.pass.addToReport(p)
			continue
		}
		a.failPage(p, err)
		if p.Page.IsMaster() || a.pass.settings.IsFollowed(p.Page.Region) { // the later plans build on this one
			break
		}
	}
	if adopt := a.pass.adopt; adopt != nil && !adopt.Review { // nobody is about to read them, and each collection of garbage would
		for _, id := range ids {
			a.Copies.Forget(ledger.GetRevision(a.tx, id))
		}
	}
	return nil
}

func (a applier) confirmHeld(pages []plan.Page) (confirmed bool, err error) {
	for _, p := range pages {
		if p.Revises() && p.Was.Busy {
			held, err := a.Launcher.ConfirmHeld(a.tx, p.Page.ID)
			if err != nil {
				return false, err
			}
			confirmed = confirmed || held
		}
	}
	return confirmed, nil
}

// applyPage ends the page's instances, stores it, and starts their successors, in that order.
func (a applier) applyPage(p plan.Page, ids rollout.StoredIDs) error {
	if p.Launch.Interrupt != "" && p.Was.Busy {
		if err := a.Launcher.Interrupt(a.tx, p.Page.ID, p.Launch.Interrupt); err != nil {
			return err
		}
	}
	// Bytes that are live as a plain file's, from before their folder was a region's, are not signoff's work.
	wasLiveAsIs := p.Was.Page.Head == 0 && p.Was.Live.IsLive() && p.Was.Live.Current.Basis == ledger.Unreviewed
	seenBefore := a.pass.adopt != nil && ledger.HasBytes(a.tx, p.Page.Disk) && !wasLiveAsIs
	a.recordFiles(p)
	stored := a.Copies.Commit(a.tx, p.Page, p.Drafts, ids)
	a.recordNews(p, stored)
	a.tellOfConflicts(p, stored)
	if p.HasNewReach {
		a.replanBelow(stored)
	}
	if !p.ReplanAt.IsZero() {
		a.replanAt(stored, p.ReplanAt)
	}
	if p.Unseen != nil {
		a.Publisher.AddPins(a.tx, stored, 0, p.Unseen)
	}
	a.pass.topics = append(a.pass.topics, stored.ID.Key())
	for _, campaign := range []string{p.Was.Page.Campaign, stored.Campaign} {
		a.Publisher.Recount(a.tx, campaign)
	}
	if stored.IsMaster() && p.Unreadable == "" && p.Failure == "" {
		if err := a.publishMaster(p.Was.Page, stored); err != nil {
			return err
		}
	}
	if stored.Tracking != "" { // it may turn out to be from before its launcher
		a.Publisher.ReleaseAwaiting(a.tx, stored.Path)
	}
	switch {
	case p.AsItIs != nil:
		return a.keepOnSite(stored, p.AsItIs, seenBefore)
	case a.pass.adopt != nil && stored.Tracking != "":
		return nil
	case a.pass.adopt != nil && a.isInherited(p) && !a.pass.adopt.Review:
		return a.acceptInherited(stored)
	case a.pass.adopt != nil:
		return a.adoptPage(p, stored, seenBefore)
	}
	isLeaving := stored.Gone || stored.Retired != "" // other pages may be waiting for it
	was := p.Was.Live
	wasWaiting := was.Next != nil || was.Due != nil || was.IsLive() && !was.Current.Until.IsZero()
	// A master that was released just above is passed over, since its release may have to wait for the end of this pass.
	if isLeaving || wasWaiting && ledger.GetLive(a.tx, stored.ID).Approved == was.Approved {
		a.Publisher.ApplyDue(a.tx, stored.ID)
	}
	if err := a.startWorkflows(p, stored); err != nil || !a.pass.reconfigured() {
		return err
	}
	a.Publisher.Converge(a.tx, stored)
	a.Copies.IndexAddresses(a.tx, stored.ID)
	return a.Cards.FollowSettings(a.tx, stored.ID)
}

func (a applier) startWorkflows(p plan.Page, stored ledger.Page) error {
	if !p.CanStart {
		a.Launcher.Postpone(a.tx, stored.ID, p.Launch)
		return nil
	}
	started, err := a.Launcher.Start(a.tx, stored, p.Launch)
	a.pass.report.Reviews += started
	return err
}

// recordFiles keeps the bytes of a page's assets, and notes the other paths that a scan must watch for it.
func (a applier) recordFiles(p plan.Page) {
	for _, f := range p.Assets {
		if _, known := ledger.GetFile(a.tx, f.Path); !known {
			ledger.PutFile(a.tx, f.Path, ledger.File{Present: f.Hash != ""})
		}
		f.Staged().Put(a.tx)
	}
	if p.Streamed != nil {
		p.Streamed.Staged().Put(a.tx)
	}
	if p.Carried != nil {
		ledger.PutBytes(a.tx, p.Carried)
	}
	for _, version := range p.Restated {
		ledger.PutBytes(a.tx, version.Source)
	}
	for _, left := range p.Pulled {
		ledger.PutPulled(a.tx, left)
	}
	for _, twin := range p.Twins {
		ledger.PutFile(a.tx, twin, ledger.File{Present: true})
	}
	for _, name := range p.NotTwins {
		ledger.DeleteFile(a.tx, name)
	}
	if evicted, ok := ledger.GetPage(a.tx, p.Evicts); ok { // it keeps its history, and gives up its place
		evicted.Family = ""
		a.Copies.Store(a.tx, evicted)
	}
}

// recordNews logs a page's events, sets its faults, and tells people of what is new among them.
func (a applier) recordNews(p plan.Page, stored ledger.Page) {
	for _, e := range p.Events {
		entry := ledger.GetRevision(a.tx, stored.Head).About(e.Event)
		entry.Page, entry.Path, entry.Comment, entry.Actor, entry.Account = stored.ID, stored.Path, e.Comment, e.By.Person, e.By.Account
		ledger.Log(a.tx, entry)
	}
	for _, text := range p.Slips {
		author := a.Notifier.Author(a.tx, ledger.GetRevision(a.tx, stored.Head))
		a.Notifier.Tell(a.tx, []string{author}, desk.Notice{Kind: desk.NoticeSkipped, Page: stored.Path, Text: text})
	}
	author := site.Admins
	if p.Refused != nil {
		author = a.Notifier.Author(a.tx, *p.Refused)
	}
	a.setFault(stored, ledger.Reading, p.Unreadable, author)
	a.setFault(stored, ledger.Rolling, p.Failure)
}

func (a applier) setFault(p ledger.Page, stage ledger.Stage, cause string, alsoTell ...string) (isNew bool) {
	isNew = ledger.SetFault(a.tx, p.ID, stage, ledger.Fault{Cause: cause}) && cause != ""
	if isNew {
		a.Notifier.Failure(a.tx, p, cause, alsoTell...)
	}
	return isNew
}

// failPage stops a page whose plan could not be carried out, and withdraws its items until the cause is gone.
func (a applier) failPage(p plan.Page, cause error) {
	stored := p.Was.Page
	if stored.ID == 0 {
		stored = a.Copies.Store(a.tx, ledger.Page{Path: p.Page.Path, Family: p.Page.Family, Region: p.Page.Region, Gone: true})
	}
	text := fmt.Sprintf("%s: %v", stored.Path[1:], cause)
	if a.setFault(stored, ledger.Rolling, text) {
		_ = a.tx.Try(func() error { return a.Launcher.Interrupt(a.tx, stored.ID, text) }) // if even this fails, the fault is on record
	}
}

// publishMaster keeps a master live as it is saved, where the settings ask for
// that. What an admin has taken down or rolled back stays so until it is saved again.
func (a applier) publishMaster(was, p ledger.Page) error {
	if !a.pass.settings.PublishMaster || p.Head == 0 && !p.Gone {
		return nil
	}
	if p.Tracking != "" {
		if p.Tracking == ledger.Watched && was.Tracking == "" && was.ID != 0 { // it is a page's from now on
			a.Publisher.RetireMaster(a.tx, p)
		}
		return nil
	}
	head := ledger.GetRevision(a.tx, p.Head)
	if p.Gone || head.Draft {
		a.Publisher.RetireMaster(a.tx, p)
		return nil
	}
	if ledger.GetLive(a.tx, p.ID).Approved == head.ID {
		return nil
	}
	when, err := a.Publisher.Planned(a.tx, p, head)
	if err != nil {
		return err
	}
	when.AmidSaves, when.Restored = true, a.pass.adopt != nil
	return a.Publisher.Release(a.tx, p.ID, head.ID, approval.ForMaster(head, ledger.System), when)
}
