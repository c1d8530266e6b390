package intake

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// followFile is a master's turn.
func (t *turn) followFile() error {
	saved, err := t.absorb()
	if err == nil && saved != nil {
		err = t.revise(merge.Copy{Page: saved}, t.save(), t.difference(saved))
		t.noteUnknownRegions(saved.Regions())
	}
	if err == nil {
		err = t.restate()
	}
	return err
}

// unknownRegions returns the names that are no region's, and never were.
func (t *turn) unknownRegions(named []string) []string {
	known := append(t.regionNames(), ledger.Regions(t.tx)...)
	return slices.DeleteFunc(slices.Clone(named), func(name string) bool {
		return slices.ContainsFunc(known, func(region string) bool { return strings.EqualFold(region, name) })
	})
}

func (ps *pass) regionNames() (names []string) {
	for _, region := range ps.settings.Regions {
		names = append(names, region.Name)
	}
	return names
}

// noteUnknownRegions tells a master's author of a slip that would otherwise leave a region out in silence.
func (t *turn) noteUnknownRegions(named []string) {
	for _, name := range t.unknownRegions(named) {
		text := fmt.Sprintf("%s: skipped %q in regions, which is no region; %s", t.p.Path[1:], name, yamlfile.Suggest(name, t.regionNames()))
		t.report.Skipped = append(t.report.Skipped, text)
		t.Notifier.Tell(t.tx, []string{t.Notifier.Author(t.tx, t.head())}, desk.Notice{Kind: desk.NoticeSkipped, Page: t.p.Path, Text: text})
	}
}

// refuseUnknownExceptions stops a master that a slip would send to the very region that it is to be kept out of.
func (t *turn) refuseUnknownExceptions(master *page.Page) error {
	if len(master.ExceptRegions()) == 0 || !t.p.IsMaster() {
		return nil
	}
	if unknown := t.unknownRegions(master.ExceptRegions()); len(unknown) > 0 {
		return fmt.Errorf("%s: %q in exceptRegions is no region, so the page is held; %s", rollout.LineOf(master, unknown[0]), unknown[0], yamlfile.Suggest(unknown[0], t.regionNames()))
	}
	return nil
}

// publishMaster keeps a master live as it is saved, where the settings ask for
// that. What an admin has taken down or rolled back stays so until it is saved again.
func (t *turn) publishMaster() error {
	head := t.head()
	if !t.settings.PublishMaster || ledger.Unreadable(t.tx, t.p.ID) != "" || head.ID == 0 {
		return nil
	}
	if t.p.Gone || head.Draft {
		t.Publisher.RetireMaster(t.tx, t.p)
		return nil
	}
	if ledger.GetLive(t.tx, t.p.ID).Approved == head.ID {
		return nil
	}
	when, err := t.Publisher.Planned(t.tx, t.p, head)
	if err != nil {
		return err
	}
	t.put()
	return t.Publisher.Release(t.tx, t.p.ID, head.ID, approval.ForMaster(head, ledger.System), when)
}
