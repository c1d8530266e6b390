package intake

import (
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
)

// pinInheritedIncludes is for an upgraded store, whose revisions know nothing of what they include.
// Those files are on the site as they stand, so they are pinned with no review, and any later change has one.
func (ps *pass) pinInheritedIncludes() error {
	if !ps.site.Upgraded || ps.DryRun {
		return nil
	}
	var families []string
	if err := ps.in.DB.View(func(tx *store.Tx) error { families = slices.Collect(ledger.Families(tx)); return nil }); err != nil {
		return err
	}
	for some := range slices.Chunk(families, familiesAtOnce) {
		err := ps.in.DB.Update(func(tx *store.Tx) error {
			for _, family := range some {
				ps.applier(tx).pinIncludes(ps.readInput(tx, family))
			}
			return ps.ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (a applier) pinIncludes(in plan.Input) {
	for _, region := range append([]string{""}, a.pass.settings.RegionNames()...) { // a copy may include what its master does
		state := in.States[region]
		if !ledger.GetRevision(a.tx, state.Page.Head).NamedOnly {
			continue
		}
		ids := []ledger.RevisionID{state.Page.Head, ledger.GetRevision(a.tx, state.Page.Head).CountsAs()}
		for _, r := range state.Live.Releases() {
			ids = append(ids, r.Revision)
		}
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			rev := ledger.GetRevision(a.tx, id)
			pins, files := a.pass.planner(a.tx).UnpinnedIncludes(in, region, rev)
			if len(pins) == 0 {
				continue
			}
			a.pass.touch(in.Family) // its plan notes which files to watch
			a.recordFiles(plan.Page{Assets: files})
			rev.Assets = slices.SortedFunc(slices.Values(append(rev.Assets, pins...)), ledger.CompareAssets)
			ledger.PutRevision(a.tx, &rev)
			if region != "" && state.Live.Released(id) {
				a.Publisher.AddPins(a.tx, state.Page, id, pins)
			}
		}
	}
}
