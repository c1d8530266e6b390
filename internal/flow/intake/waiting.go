package intake

import (
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// describeUnknownDrafts is the hold for a broken file that decides which other pages the generator builds.
func describeUnknownDrafts(fault error) string {
	return "held: " + fault.Error() + " (it may make pages drafts, so changes wait until it can be read)"
}

// holdForConfig ends a pass that can take in no change, since a file of the generator's is broken. So that nothing is decided or
// goes live on old news, it marks the pages that have a change among those that it was asked about, and those that wait to go live.
func (ps *pass) holdForConfig(fault error) error {
	if err := ps.hold(describeUnknownDrafts(fault), false); err != nil || ps.DryRun {
		return err
	}
	changes := map[ledger.PageID]bool{}
	err := ps.in.DB.View(func(tx *store.Tx) error {
		asked := lists.Map(ps.Paths, func(path string) ledger.Page { p, _ := ledger.PageAt(tx, path); return p })
		for _, p := range slices.Concat(asked, ps.waiting, slices.Collect(ledger.Appointed(tx))) {
			if differs := p.ID != 0 && ps.differOnDisk(tx, filesOf(tx, []string{p.Path})); differs != ledger.HasWaitingChange(tx, p.ID) {
				changes[p.ID] = differs
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return ps.markWaitingChanges(changes)
}

// clearWaitingChanges follows a pass that has taken in all that it found.
func (ps *pass) clearWaitingChanges() error {
	changes := map[ledger.PageID]bool{}
	for _, p := range ps.waiting {
		if ps.Scan || slices.Contains(ps.Paths, p.Path) {
			changes[p.ID] = false
		}
	}
	return ps.markWaitingChanges(changes)
}

func (ps *pass) markWaitingChanges(changes map[ledger.PageID]bool) error {
	if len(changes) == 0 {
		return nil
	}
	return ps.in.DB.Update(func(tx *store.Tx) error {
		for id, waits := range changes {
			ledger.SetWaitingChange(tx, id, waits)
		}
		for id := range changes { // only now, since pages may go live together
			ps.in.Publisher.ApplyDue(tx, id)
			ps.topics = append(ps.topics, id.Key())
		}
		return nil
	})
}

// differOnDisk reports whether any of some pages and their assets is not as the ledger has it.
func (ps *pass) differOnDisk(tx *store.Tx, names []string) bool {
	var suspects []string
	var pinned []ledger.Asset
	for _, name := range names {
		file, known := ledger.GetFile(tx, name)
		if p, isPage := ledger.GetPage(tx, file.Page); isPage && !p.IsSet() {
			if hash, _, _ := ps.disk.Hash(name); !p.Expects(hash) { // one that cannot be read is as good as gone
				return true
			}
			pinned = append(pinned, ledger.GetRevision(tx, p.Head).Assets...)
		} else if known && !isPage && ps.disk.assetChanged(name, file) {
			suspects = append(suspects, name)
		}
	}
	return slices.ContainsFunc(suspects, func(name string) bool {
		return !slices.ContainsFunc(pinned, func(a ledger.Asset) bool { return a.Hash == ps.disk.Read(name).Hash })
	})
}
