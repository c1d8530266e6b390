package inbox

import (
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
)

// withSourceOf returns an approved revision as it was when it began to follow the page that now follows.
// An adopted copy is first paired with the master, and its parent's text must not then look like a change.
func withSourceOf(tx *store.Tx, approved, now ledger.Revision) ledger.Revision {
	sourceOf := func(rev ledger.Revision) ledger.PageID { return ledger.GetRevision(tx, rev.Master).Page }
	source, joined := sourceOf(now), approved
	if sourceOf(approved) == source {
		return approved
	}
	for rev := now; rev.ID > approved.ID; rev = ledger.GetRevision(tx, rev.Previous) {
		if rev.SameAs == approved.ID && sourceOf(rev) == source {
			joined = rev
		}
	}
	return joined
}
