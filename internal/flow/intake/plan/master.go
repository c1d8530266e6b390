package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

func (pp *pagePlanner) planMaster() error {
	if saved := pp.readFile(); saved != nil {
		if err := pp.revise(merge.Copy{Page: saved}, pp.savedRevision(), pp.eventsOf(saved)); err != nil {
			return err
		}
		for _, name := range pp.f.unknownRegions(saved.Regions()) { // which would otherwise leave a region out in silence
			pp.Slips = append(pp.Slips, fmt.Sprintf("%s: skipped %q in regions, which is no region; %s", pp.p.Path[1:], name, yamlfile.Suggest(name, pp.f.Settings.RegionNames())))
		}
	}
	return pp.reviseIfMovedOrRepinned()
}

// unknownRegions returns the names that are no region's, and never were.
func (pl Planner) unknownRegions(named []string) []string {
	return slices.DeleteFunc(slices.Clone(named), func(name string) bool {
		known := append(pl.Settings.RegionNames(), ledger.Regions(pl.Records)...)
		return slices.ContainsFunc(known, func(region string) bool { return strings.EqualFold(region, name) })
	})
}

// refuseUnknownExceptions stops a master that a slip would send to the very region that it is to be kept out of.
func (pl Planner) refuseUnknownExceptions(master *page.Page) error {
	unknown := pl.unknownRegions(master.ExceptRegions())
	if len(unknown) == 0 {
		return nil
	}
	return fmt.Errorf("%s: %q in exceptRegions is no region, so the page is held; %s", rollout.LineOf(master, unknown[0]), unknown[0], yamlfile.Suggest(unknown[0], pl.Settings.RegionNames()))
}
