package rollout

import (
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
)

// finishNodes gives the revision that follows an AEM page's head its marks, and its file's bookkeeping.
func (c *Copies) finishNodes(tx *store.Tx, p ledger.Page, head ledger.Revision, next merge.Copy) (merge.Copy, error) {
	if next.Page.Nodes() == nil {
		return next, nil
	}
	before, err := c.Page(tx, head)
	if err == nil {
		next, err = merge.MarkEdits(before, next, c.Target(p))
	}
	if err != nil {
		return next, err
	}
	return c.KeepBookkeeping(tx, p, ledger.GetRevision(tx, p.Base), nil, next)
}

// KeepBookkeeping returns an AEM page's next revision with the bookkeeping that its file has gained since base,
// the revision that the file was made from. unstored are versions of the file that the ledger does not have yet.
func (c *Copies) KeepBookkeeping(tx *store.Tx, p ledger.Page, base ledger.Revision, unstored []*page.Page, next merge.Copy) (merge.Copy, error) {
	if len(unstored) > 0 {
		return merge.WithBookkeepingOf(next, unstored[len(unstored)-1])
	}
	isAhead := func(i ledger.Intent) bool { return i.Revision != base.ID } // the head has the file's already, or a later commit's
	if p.Disk == "" || base.ID == 0 || p.Disk == base.Hash || !ledger.HasBytes(tx, p.Disk) || slices.ContainsFunc(p.Unwritten, isAhead) {
		return next, nil
	}
	file, err := c.Page(tx, ledger.Revision{Path: p.Path, Hash: p.Disk})
	if err != nil {
		return next, err
	}
	return merge.WithBookkeepingOf(next, file)
}
