package plan

import (
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// revise is addRevision for words that may have changed, and keeps the ids that links rely on.
// A person's save is recorded as it is, so its repair is a revision of its own.
func (pp *pagePlanner) revise(next merge.Copy, rev ledger.Revision, events watcher.EventMask) error {
	if next.Page.Nodes() != nil {
		return pp.reviseNodes(next, rev, events)
	}
	isReworded := rev.Cause == ledger.RolledOut || rev.IsEdit() || rev.Cause == ledger.Corrected || rev.Cause == ledger.Reset || rev.Cause == ledger.Saved
	if pp.p.IsMaster() || pp.p.Head == 0 || rev.SameAs != 0 || !isReworded {
		return pp.addRevision(next, rev, events)
	}
	before, err := pp.base(pp.head())
	if err != nil {
		return err
	}
	rule := pp.f.Copies.IDRule(pp.f.Records, *pp.p, next.Page)
	if rev.Cause != ledger.Saved {
		return pp.addRevision(merge.KeepIDs(before, next, rule), rev, events)
	}
	if err := pp.addRevision(next, rev, events); err != nil {
		return err
	}
	rule.All, rule.PinsOnly = false, true
	repaired := merge.KeepIDs(before, next, rule)
	if repaired.Page == next.Page {
		return nil
	}
	return pp.addRevision(repaired, ledger.Revision{Master: rev.Master, Commit: rev.Commit, Cause: ledger.RolledOut}, 0)
}
