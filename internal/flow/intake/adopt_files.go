package intake

import (
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/recorder"
	"github.com/signoff/signoff/internal/ledger"
)

// keepOnSite releases the file of a page that cannot be read, where an adoption would accept the page.
// The revision is no head, so the page is taken in afresh once it is mended.
func (a applier) keepOnSite(p ledger.Page, f *plan.File, seenBefore bool) error {
	adopt := a.pass.adopt
	if p.IsMaster() && !a.pass.settings.PublishMaster || !p.IsMaster() && adopt.Review {
		return nil
	}
	rev := ledger.Revision{Page: p.ID, Path: p.Path, Hash: f.Staged().Put(a.tx), Opaque: true, Cause: ledger.Adopted, Actor: a.pass.By.Person, Time: a.tx.Now()}
	ledger.PutRevision(a.tx, &rev)
	entry, listed := adopt.recorded[p.Path]
	why, ok := approval.ForMaster(rev, ledger.System), true
	switch {
	case p.IsMaster():
	case entry.Live != nil && !a.pass.site.Started:
		why, ok = approval.Recorded(rev, recorder.TextOf(a.tx, rev), *entry.Live)
	default:
		written := listed || seenBefore && a.pass.site.Started && !adopt.first
		why, ok = approval.Adopt(rev, approval.Find{First: adopt.first, Forced: adopt.Force, Written: written, Published: adopt.compare(rev)}, a.pass.By.Person)
	}
	if !ok {
		return nil
	}
	adopt.findings.Unread = append(adopt.findings.Unread, p.Path)
	return a.Publisher.Release(a.tx, p.ID, rev.ID, why, publish.Timing{Ordered: true})
}

// isInherited reports whether a plan takes in a region's plain file that was there before signoff took such files.
func (a applier) isInherited(p plan.Page) bool {
	unchanged := p.Was.Page.Awaited && p.Was.Page.Disk == p.Page.Disk
	return p.Page.IsPlain() && !p.Page.IsMaster() && len(p.Drafts) > 0 && (unchanged || a.pass.plain.inherited[p.Page.Path])
}

// acceptInherited releases such a file. For it, this adoption is the first.
func (a applier) acceptInherited(p ledger.Page) error {
	why, _ := approval.Adopt(ledger.GetRevision(a.tx, p.Head), approval.Find{First: true}, a.pass.By.Person)
	return a.Publisher.Release(a.tx, p.ID, p.Head, why, publish.Timing{Ordered: true})
}
