package plan

import (
	"bytes"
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
	if err := pp.reviseIfRedrafted(); err != nil {
		return err
	}
	return pp.reviseIfMovedOrRepinned()
}

// reviseIfRedrafted makes a revision of the same words where the generator's config or a section's cascade, and no save, has made a master a draft or ended that.
func (pp *pagePlanner) reviseIfRedrafted() error {
	head := pp.head()
	if pp.p.Gone || head.ID == 0 || head.Path != pp.p.Path || pp.Unreadable != "" {
		return nil
	}
	parsed, err := pp.f.parsed(head)
	if err != nil || parsed.Draft() == head.Draft {
		return err
	}
	return pp.revise(merge.Copy{Page: parsed}, ledger.Revision{Commit: head.Commit, Cause: ledger.Saved}, 0)
}

// reportRepeats tells the author which keys a page gives twice: a master or an adopted copy has no reviewer to see that.
func (pp *pagePlanner) reportRepeats(p *page.Page) {
	const most = 5
	for _, r := range p.Repeats()[:min(len(p.Repeats()), most)] {
		line := 1 + bytes.Count(p.Source[:r.Start], []byte("\n"))
		pp.Slips = append(pp.Slips, fmt.Sprintf("%s:%d: %s", pp.p.Path[1:], line, r.Message()))
	}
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
