package plan

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/msm"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/watcher"
)

// This file has what only AEM's pages need.

func (pp *pagePlanner) isNodes() bool { return page.FormatOf(pp.p.Path).Class == page.Nodes }

// takeBookkeeping reports whether a changed file differs only in what AEM records by itself. That is
// no revision, so reviews and releases stand, and the next revision keeps it.
func (pp *pagePlanner) takeBookkeeping() bool {
	if !pp.isNodes() || pp.p.Gone || pp.Unreadable != "" || pp.file.Data == nil {
		return false
	}
	parsed, err := pp.f.Parse(*pp.p, pp.file)
	switch {
	case err != nil:
		return false
	case pp.restates(pp.head(), parsed) && len(pp.p.Left) == 0:
		pp.p.Base, pp.p.Unwritten = pp.p.Head, nil
	case !pp.restates(pp.f.revision(pp.p.Base), parsed):
		return false
	}
	pp.p.Disk = pp.file.Hash
	return true
}

// restates reports whether the page's file is a revision but for its bookkeeping, and has the file kept if so.
func (pp *pagePlanner) restates(rev ledger.Revision, file *page.Page) bool {
	if rev.ID == 0 || file.Nodes() == nil {
		return false
	}
	was, err := pp.f.parsed(rev)
	if err != nil || !merge.DiffersInBookkeeping(was, file) {
		return false
	}
	pp.Restated = append(pp.Restated, file)
	return true
}

// keepBookkeeping returns a version of the page with its file's bookkeeping.
func (pp *pagePlanner) keepBookkeeping(c merge.Copy) (merge.Copy, error) {
	if c.Page.Nodes() == nil {
		return c, nil
	}
	return pp.f.Copies.KeepBookkeeping(pp.f.Records, *pp.p, pp.f.revision(pp.p.Base), pp.Restated, c)
}

// takeCommittedBookkeeping has the head written with the bookkeeping of a commit that changes nothing else.
func (pp *pagePlanner) takeCommittedBookkeeping(head merge.Copy, committed *page.Page) error {
	if committed.Nodes() == nil {
		return nil
	}
	next, err := merge.WithBookkeepingOf(head, committed)
	if err != nil || next.Page.Hash() == pp.p.Disk && len(pp.p.Unwritten) == 0 {
		return err
	}
	pp.Restated = append(pp.Restated, next.Page)
	pp.p.Unwritten = append(slices.Clip(pp.p.Unwritten), ledger.Intent{Revision: pp.p.Head, Hash: next.Page.Hash()})
	return nil
}

// reviseNodes is revise for an AEM page. A person's save is recorded as it is, so its marks
// are a revision of their own. That is made at once, and so is the only one to be reviewed.
func (pp *pagePlanner) reviseNodes(next merge.Copy, rev ledger.Revision, events watcher.EventMask) (err error) {
	if pp.p.Head == 0 {
		return pp.addRevision(next, rev, events)
	}
	before, err := pp.f.parsed(pp.head())
	if err != nil {
		return err
	}
	if !pp.p.IsMaster() && before.Nodes() != nil && !msm.ReachOf(before.Nodes().Root).Equal(msm.ReachOf(next.Page.Nodes().Root)) {
		pp.HasNewReach = true
	}
	marked := next
	if rev.SameAs == 0 {
		if marked, err = merge.MarkEdits(before, next, pp.target()); err != nil {
			return err
		}
	}
	if rev.Cause != ledger.Saved {
		if marked, err = pp.keepBookkeeping(marked); err != nil {
			return err
		}
		return pp.addRevision(marked, rev, events)
	}
	if len(pp.Restated) > 0 { // the save's bookkeeping is newer
		pp.Restated = append(pp.Restated, marked.Page)
	}
	if marked.Page == next.Page {
		return pp.addRevision(marked, rev, events)
	}
	if err := pp.addRevision(next, rev, events); err != nil {
		return err
	}
	if err := pp.addRevision(marked, rev, 0); err != nil {
		return err
	}
	pp.Drafts[len(pp.Drafts)-1].Comment = "marked, so that AEM's rollout keeps the edit"
	return nil
}

// keepIdentity is for a page that is made anew in its own place.
func (pp *pagePlanner) keepIdentity(next merge.Copy) (merge.Copy, error) {
	old, err := pp.f.parsed(pp.head())
	if err != nil {
		return next, err
	}
	return merge.WithIdentityOf(next, old)
}

// readsLikeMaster reports whether the page takes its master's words as they are, as a live copy does.
func (pp *pagePlanner) readsLikeMaster() bool {
	own, _ := pp.f.Settings.Region(pp.p.Region)
	return own.CopiesMaster
}

// target describes the copy, with what the other pages of an AEM site say of it.
func (pp *pagePlanner) target() merge.Target {
	t := pp.f.Copies.Target(*pp.p)
	if !pp.isNodes() || pp.p.IsMaster() {
		return t
	}
	s, relocate := pp.f.Settings, t.Relocate
	t.Suspended = pp.isSuspendedAbove()
	for below, reach := range pp.reaches {
		t.Excluded = append(t.Excluded, reach.ExcludedParts(below)...)
	}
	t.IsNewFragment = pp.isNewFragment
	t.Sync = msm.Sync{Live: pp.isLiveCopy(), Source: site.NodePath(pp.source().Path), IsRoot: s.ParentPage(pp.p.Path) == ""}
	t.Relocate = func(master string, p page.Pointer) page.Pointer {
		led := relocate(master, p)
		if led.Path != p.Path && s.IsFragment(s.NodeFile(led.Path)) && !pp.willHave(s.NodeFile(led.Path), s.NodeFile(p.Path)) {
			return p
		}
		return led
	}
	return t
}

// willHave reports whether a fragment's copy is there, or is about to be made. A page must not show one that is not.
func (pp *pagePlanner) willHave(copyPath, sourcePath string) bool {
	f := pp.f
	if f.Assets.Exists(copyPath) {
		return true
	}
	place, _ := f.Settings.Locate(copyPath)
	region, _ := f.Settings.Region(place.Region)
	own, _ := ledger.PageAt(f.Records, copyPath)
	source, _ := ledger.PageAt(f.Records, sourcePath)
	isComing := source.Head == 0 || own.Head != 0 && !own.Gone || f.Fill != nil && f.Fill(copyPath, f.Settings.MasterPath(place), place.Region)
	return isComing && f.Assets.Exists(sourcePath) && f.Settings.Takes(region, copyPath)
}

// isNewFragment reports whether a node is a fragment's copy that signoff has made since the page last changed, or is about to make.
func (pp *pagePlanner) isNewFragment(node string) bool {
	f, name := pp.f, pp.f.Settings.NodeFile(node)
	if !f.Settings.IsFragment(name) {
		return false
	}
	fragment, _ := ledger.PageAt(f.Records, name)
	if fragment.Head == 0 {
		return !f.Assets.Exists(name)
	}
	first := f.revision(fragment.Head)
	for first.Previous != 0 {
		first = f.revision(first.Previous)
	}
	return first.Cause == ledger.RolledOut && first.ID > pp.head().CountsAs()
}

// readNodes returns the root of the AEM file at a path as it is now, which the ledger may not know yet, or nil.
func (f *family) readNodes(name string) *docview.Node {
	file := f.Assets.Read(name)
	if file.Data == nil {
		return nil
	}
	parsed, err := f.Copies.Parse(name, file.Data)
	if err != nil { // which is that page's own fault
		return nil
	}
	return parsed.Nodes().Root
}

// isLiveCopy reports whether a new page is one: as the nearest page is, at or above its
// place, or else if it is in its source's language. A translation is a language master.
func (pp *pagePlanner) isLiveCopy() bool {
	for name := pp.p.Path; name != ""; name = pp.f.Settings.ParentPage(name) {
		if root := pp.f.readNodes(name); root.PrimaryType() == "cq:Page" && root.Find(msm.Content) != nil {
			return msm.IsLiveCopy(root)
		}
	}
	return pp.readsLikeParent() || pp.readsLikeMaster()
}

// reaches yields the reach of an AEM page and of each above it in its live copy, with the page's path from there.
func (pp *pagePlanner) reaches(yield func(below string, reach msm.Reach) bool) {
	if !pp.isNodes() {
		return
	}
	for name := pp.p.Path; name != ""; name = pp.f.Settings.ParentPage(name) {
		reach := msm.ReachOf(pp.f.readNodes(name))
		below := strings.TrimPrefix(strings.TrimPrefix(site.NodePath(pp.p.Path), site.NodePath(name)), "/")
		if !yield(below, reach) || reach.IsRoot {
			return
		}
	}
}

// isSuspendedAbove reports whether a page above keeps rollouts from this one.
func (pp *pagePlanner) isSuspendedAbove() bool {
	for below, reach := range pp.reaches {
		if below != "" && reach.Stops(below) {
			return true
		}
	}
	return false
}

// refusalToMake is refusal, and also refuses a page that was never made and that its live copy excludes.
func (pp *pagePlanner) refusalToMake() string {
	if refusal := pp.refusal(); refusal != "" || pp.p.Head != 0 {
		return refusal
	}
	for below, reach := range pp.reaches {
		if reach.Excludes(below) {
			return ledger.ExcludedFromLiveCopy
		}
	}
	return ""
}

// resumes reports whether the copy is to take again what it had cancelled.
func (pp *pagePlanner) resumes() bool {
	if !pp.isNodes() || pp.f.regionFollowedBy(pp.head()) != pp.sourceRegion() {
		return false
	}
	c, err := pp.f.load(pp.head())
	return err == nil && len(c.Lineage.Resumed) > 0 && merge.Resumes(c, pp.target())
}

// isSourceEdited reports whether a follower's missing page is to be made, since its parent has approved other text than was
// adopted. A live copy's pages show their parent's fragments, so it gets its own only of those whose master is edited.
func (pp *pagePlanner) isSourceEdited(source ledger.Revision) bool {
	f := pp.f
	return pp.isNodes() && f.revision(source.CountsAs()).Cause != ledger.Adopted && (!f.Settings.IsFragment(pp.p.Path) || f.masterHead().Previous != 0)
}
