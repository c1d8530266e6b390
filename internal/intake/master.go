package intake

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/approval"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/merge"
	"github.com/signoff/signoff/internal/yamlfile"
)

// followFile is a master's turn.
func (t *turn) followFile() error {
	saved, err := t.absorb()
	if err == nil && saved != nil {
		err = t.revise(merge.Copy{Page: saved}, t.save(), t.difference(saved))
		t.noteUnknownRegions("regions", saved.Regions())
		t.noteUnknownRegions("exceptRegions", saved.ExceptRegions())
	}
	if err == nil {
		err = t.restate()
	}
	return err
}

// noteUnknownRegions tells a master's author of a slip that would otherwise leave a region out, or in, in silence.
func (t *turn) noteUnknownRegions(key string, named []string) {
	var known []string
	for _, region := range t.settings.Regions {
		known = append(known, region.Name)
	}
	for _, name := range named {
		if slices.ContainsFunc(known, func(region string) bool { return strings.EqualFold(region, name) }) {
			continue
		}
		text := fmt.Sprintf("%s: skipped %q in %s, which is no region; %s", t.p.Path[1:], name, key, yamlfile.Suggest(name, known))
		t.report.Skipped = append(t.report.Skipped, text)
		t.Notifier.Tell(t.tx, []string{t.Notifier.Author(t.tx, t.head())}, desk.Notice{Kind: desk.NoticeSkipped, Page: t.p.Path, Text: text})
	}
}

// publishMaster keeps a master live as it is saved, where the settings ask for
// that. What an admin has taken down or rolled back stays so until it is saved again.
func (t *turn) publishMaster() error {
	head := t.head()
	if !t.settings.PublishMaster || t.p.Unreadable() != "" || head.ID == 0 {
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
