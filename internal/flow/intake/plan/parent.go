package plan

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lists"
)

// A parent is the page of the region that a copy follows in place of its master.
type parent struct {
	Region   string // empty if the copy follows the master
	State    State  // with the page as planned
	Approved ledger.Revision
}

// findParent is for a page whose parent is planned already, or not at all.
func (f *family) findParent(region, name string) parent {
	if r, _ := f.Settings.Region(region); r.From == "" || ledger.IsPlainFamily(f.Input.Family) {
		return parent{}
	}
	p := parent{Region: ledger.Parent(f.Settings, f.masterHead(), cmp.Or(f.master.Page.Path, name), region)}
	if p.Region == "" {
		return p
	}
	p.State = f.States[p.Region]
	if planned, ok := f.planned[p.Region]; ok {
		p.State = planned.Was
		p.State.Page = planned.Page
	}
	p.Approved = ledger.ApprovedText(f.Records, p.State.Page, p.State.Live, f.revision)
	return p
}

// source returns the revision that the copy is to be made from, or the zero one while there is none.
func (pp *pagePlanner) source() ledger.Revision {
	switch {
	case pp.parent.Region == "":
		return pp.f.masterHead()
	case ledger.IsCatalogue(pp.p.Family):
		return pp.f.root(pp.parent.Approved)
	}
	return pp.parent.Approved
}

// sourceRegion returns the region of source, which is "" for a master.
func (pp *pagePlanner) sourceRegion() string {
	if ledger.IsCatalogue(pp.p.Family) {
		return ""
	}
	return pp.parent.Region
}

// regionFollowedBy returns the region whose text a revision is made from, or "".
func (f *family) regionFollowedBy(rev ledger.Revision) string {
	if rev.Master >= rollout.FirstDraftID {
		return f.draftRegions[rev.Master-rollout.FirstDraftID]
	}
	source := f.revision(rev.Master)
	if source.ID == 0 || source.Page == f.master.Page.ID {
		return ""
	}
	p, _ := ledger.GetPage(f.Records, source.Page)
	return p.Region
}

// root returns the revision at the top of those that a copy's is made from.
func (f *family) root(rev ledger.Revision) ledger.Revision {
	root := f.revision(rev.Master)
	for root.Master != 0 {
		root = f.revision(root.Master)
	}
	return root
}

// load returns a stored revision or a draft with its lineage.
func (f *family) load(rev ledger.Revision) (merge.Copy, error) {
	if rev.ID >= rollout.FirstDraftID {
		return f.drafts[rev.ID-rollout.FirstDraftID].Copy, nil
	}
	return f.Copies.Load(f.Records, rev)
}

// sourcePage returns a revision as the copies that are made from it see it.
func (f *family) sourcePage(rev ledger.Revision) (*page.Page, error) {
	if rev.Master == 0 {
		return f.parsed(rev)
	}
	c, err := f.load(rev)
	return c.Page, err
}

// withdrawal says why a copy has lost the parent's text that it is made from, or is "".
func (pp *pagePlanner) withdrawal() string {
	p := pp.parent
	if p.Region == "" || p.Approved.ID != 0 || p.State.Live.IsUp() || pp.f.regionFollowedBy(pp.head()) != p.Region {
		return ""
	}
	return "it follows " + p.Region + ", which no longer has the page approved"
}

// hasNewSource reports whether a copy that has a file is to be made from something else than it is.
func (pp *pagePlanner) hasNewSource() bool {
	f, head, source := pp.f, pp.head(), pp.source()
	if f.regionFollowedBy(head) != pp.sourceRegion() {
		return pp.parent.Region == "" || pp.canJoinParent()
	}
	if pp.parent.Region == "" {
		return f.revision(head.Master).Hash != source.Hash
	}
	if ledger.IsCatalogue(pp.p.Family) {
		return pp.isCatalogueBehind()
	}
	was := f.revision(head.Master)
	return was.Hash != source.Hash || f.root(was).Hash != f.root(source).Hash || !slices.Equal(pp.parentsFiles(was), pp.parentsFiles(source))
}

// parentsFiles returns the files of a parent's revision that are in its own region, and not shared.
func (pp *pagePlanner) parentsFiles(rev ledger.Revision) []ledger.Asset {
	return lists.Filter(rev.Assets, func(a ledger.Asset) bool { return pp.f.Settings.Classify(a.Path).Region == pp.parent.Region })
}

// isCatalogueBehind reports whether the parent has approved a newer master, or other wording.
func (pp *pagePlanner) isCatalogueBehind() bool {
	head, source := pp.head(), pp.source()
	if pp.f.revision(head.Master).Hash != source.Hash {
		return source.ID > head.Master || source.Hash == pp.f.masterHead().Hash
	}
	c, err := pp.f.load(head)
	if err != nil || c.Lineage.Unaligned || head.MadeFrom != "" {
		return false
	}
	next, err := pp.inherit(c)
	return err == nil && !bytes.Equal(next.Page.Source, c.Page.Source)
}

// canJoinParent reports whether a copy can start to follow its parent's text with no step back: the two
// are of the same master, or the parent's is of the newest. A stale copy waits until it is asked, or the parent changes.
func (pp *pagePlanner) canJoinParent() bool {
	f, head, source := pp.f, pp.head(), pp.source()
	own, theirs := f.rootHash(head), f.rootHash(source)
	if own == theirs || own == "" || theirs == "" || pp.parent.State.Page.Detached {
		return true
	}
	return theirs == f.masterHead().Hash && (head.MadeFrom == "" || pp.isAskedToCatchUp() || source.CountsAs() > head.ID && source.Cause != ledger.Adopted)
}

// rootHash returns the hash of the master that a copy's wording is of, through any parents, or "".
func (f *family) rootHash(rev ledger.Revision) disk.Hash {
	for f.regionFollowedBy(rev) != "" {
		rev = f.revision(rev.Master)
	}
	return cmp.Or(rev.MadeFrom, f.revision(rev.Master).Hash)
}

// lift returns c, the copy of a revision, as a copy of the master itself.
func (f *family) lift(c merge.Copy, rev ledger.Revision, t merge.Target) (merge.Copy, error) {
	for f.regionFollowedBy(rev) != "" {
		rev = f.revision(rev.Master)
		above, err := f.load(rev)
		if err != nil {
			return c, err
		}
		c = merge.Lift(c, above, t)
	}
	return c, nil
}

// changeSource gives c, the copy of a revision, the lineage that it would have if it had always followed what it is to follow now.
func (pp *pagePlanner) changeSource(c merge.Copy, rev ledger.Revision, t merge.Target) (merge.Copy, error) {
	c, err := pp.f.lift(c, rev, t)
	if err != nil || pp.sourceRegion() == "" {
		return c, err
	}
	source, err := pp.f.load(pp.source())
	if err != nil {
		return c, err
	}
	lifted, err := pp.f.lift(source, pp.source(), pp.f.Copies.Target(pp.parent.State.Page))
	if err != nil {
		return c, err
	}
	if c.Master != nil && lifted.Master != nil && !pp.parent.State.Page.Detached {
		if c, _, err = merge.Roll(c, lifted.Master, t); err != nil {
			return c, err
		}
	}
	c = merge.Lower(c, source.Page, lifted, t)
	if !pp.readsLikeParent() {
		return c, nil
	}
	if !pp.Was.Live.Released(rev.CountsAs()) { // nobody has approved a machine's words, and somebody has the parent's
		c = merge.PendingMachine(c)
	}
	return merge.OwnWhereDifferent(c), nil
}

func (pp *pagePlanner) readsLikeParent() bool {
	own, _ := pp.f.Settings.Region(pp.p.Region)
	theirs, _ := pp.f.Settings.Region(pp.parent.Region)
	return pp.parent.Region != "" && site.ReadAlike(own.Language, theirs.Language)
}

// inherit gives a copy its parent's wording, or its master's, where that needs no translation.
func (pp *pagePlanner) inherit(c merge.Copy) (merge.Copy, error) {
	if pp.readsLikeMaster() {
		return merge.Inherit(c, pp.f.Copies.Target(*pp.p), site.FromMaster), nil
	}
	if !pp.readsLikeParent() {
		return c, nil
	}
	target := pp.f.Copies.Target(*pp.p)
	if !ledger.IsCatalogue(pp.p.Family) {
		return merge.Inherit(c, target, pp.parent.Region), nil
	}
	approved, err := pp.f.load(pp.parent.Approved)
	if err != nil {
		return c, err
	}
	return merge.InheritPairs(c, target, approved, pp.parent.Region), nil
}

// hasOtherRootDates reports whether the master's dates are others in the parent's approved text than in what a revision is made from.
func (pp *pagePlanner) hasOtherRootDates(rev ledger.Revision) bool {
	if pp.parent.Region == "" {
		return false
	}
	was, err := pp.f.parsed(pp.f.root(rev))
	now, other := pp.f.parsed(pp.f.root(ledger.Revision{Master: pp.source().ID}))
	return err != nil || other != nil || hasOtherDates(was, now)
}

// lentFiles returns the files that the parent has approved beside its page, each at its place beside the copy.
// A new store has no approvals yet, and lends what the record shows the copy to have been approved with.
func (pp *pagePlanner) lentFiles() (lent []ledger.Asset) {
	lender := pp.parent.Approved
	switch {
	case pp.parent.Region == "":
		return nil
	case pp.f.Adopt && pp.p.Head == 0:
		lender = pp.f.revision(pp.parent.State.Page.Head)
	case (lender.ID == 0 || pp.p.Detached) && pp.f.regionFollowedBy(pp.head()) != "":
		lender = pp.f.revision(pp.head().Master)
	case pp.p.Detached:
		return nil
	}
	from, to := path.Dir(lender.Path), path.Dir(pp.p.Path)
	for _, a := range pp.parentsFiles(lender) {
		name := relativeName(from, a.Path)
		own := ledger.Asset{Path: path.Join(to, name), Hash: a.Hash}
		isRecorded := !pp.f.Adopt || pp.p.Head != 0 || pp.wasRecordedWith(own)
		if from != to && isRecorded && pp.f.Settings.Classify(own.Path).Region == pp.p.Region {
			lent = append(lent, own)
		}
	}
	return lent
}

func (pp *pagePlanner) wasRecordedWith(a ledger.Asset) bool {
	entry := pp.f.Recorded[pp.p.Path]
	release := cmp.Or(entry.Next, entry.Live)
	return release != nil && release.Files[a.Path] == a.Hash
}

// relativeName returns the way from a folder to a file, both site paths.
func relativeName(dir, name string) (up string) {
	for ; dir != "/" && !strings.HasPrefix(name, dir+"/"); dir = path.Dir(dir) {
		up += "../"
	}
	return up + strings.TrimPrefix(name[len(dir):], "/")
}

// borrowFile gives the page the parent's approved version of a file that it does not have itself, and reports whether there is one.
func (pp *pagePlanner) borrowFile(address string, found *shown) bool {
	lent := pp.lentFiles()
	i := slices.IndexFunc(lent, func(a ledger.Asset) bool { return a.Path == address })
	if i >= 0 {
		found.assets = append(found.assets, lent[i])
	}
	return i >= 0
}
