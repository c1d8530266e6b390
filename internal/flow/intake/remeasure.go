package intake

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// remap gives each page its place in a layout that has changed. One that has
// none rests, with its history and whatever of it is live, until it has again.
func (ps *pass) remap() error {
	if !ps.reconfigured() || !ps.Scan || ps.DryRun || !ps.site.Started {
		return nil
	}
	var strays []ledger.PageID
	err := ps.DB.View(func(tx *store.Tx) error {
		for p := range ledger.Pages(tx) {
			place, family := ledger.Locate(ps.settings, p.Path)
			record, _ := ledger.GetFile(tx, p.Path)
			if record.Page != p.ID || family == p.Family && (family == "" || place.Region == p.Region) {
				continue
			}
			if ps.movedWithLayout(p) {
				ps.touch(p.Family)
			} else {
				strays = append(strays, p.ID)
			}
		}
		return nil
	})
	if err != nil || len(strays) == 0 {
		return err
	}
	if err := ps.contentIsThere(); err != nil {
		return err
	}
	return ps.DB.Update(func(tx *store.Tx) error {
		for _, id := range strays {
			t := &turn{pass: ps, tx: tx}
			t.p, _ = ledger.GetPage(tx, id)
			if err := t.interrupt("the settings changed"); err != nil {
				return err
			}
			place, family := ledger.Locate(ps.settings, t.p.Path)
			if family != "" && place.Region == "" && !t.p.IsMaster() && !rollout.WasMaster(tx, t.p) {
				family = ""
				ps.noteFormerCopy(t.p)
			}
			t.p.Family = family
			if family != "" {
				t.p.Region = place.Region
			}
			t.put()
			ps.Publisher.ApplyDue(tx, id)
			if !t.p.IsMaster() && t.p.Head != 0 {
				ps.Queue.Add(tx, ledger.RecordTask(t.p.Region, t.p.Path))
			}
			ps.touch(family)
		}
		return nil
	})
}

// movedWithLayout reports whether a page's file has left its address for the one that the layout now gives it.
func (ps *pass) movedWithLayout(p ledger.Page) bool {
	if _, err := ps.folder.Stat(p.Path); p.Family == "" || !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	place := site.Place{Page: strings.TrimSuffix(p.Family, path.Ext(p.Family)), Ext: strings.TrimPrefix(path.Ext(p.Path), ".")}
	to := ps.settings.MasterPath(place)
	if !p.IsMaster() {
		to = ps.settings.CopyPath(place, p.Region)
	}
	_, err := ps.folder.Stat(to)
	_, family := ledger.Locate(ps.settings, to)
	return err == nil && family == p.Family
}

// remeasure applies changed settings to a page that has not changed: its
// agents, its checks, and who reviews it.
func (t *turn) remeasure() error {
	t.Publisher.Converge(t.tx, t.p)
	for _, c := range slices.Collect(ledger.OpenCards(t.tx, t.p.ID)) {
		if c.Item.Opened.Equal(t.tx.Now()) {
			continue
		}
		head := t.head()
		rerouted := c.Routed && !slices.Equal(c.Assignees, t.settings.Approvers(t.p.Region, head.Language))
		if rerouted && !c.Held && len(head.Approvers(c.Instance, c.Item.TakeDown)) == 0 {
			return t.withEngine(func() error { return t.Engine.Reopen(t.tx, c.Instance, nil, nil) })
		}
		before := c.Item.Checks
		if err := t.Cards.RunChecks(t.tx, &c); err != nil {
			return err
		}
		if !slices.Equal(before, c.Item.Checks) {
			ledger.PutCard(t.tx, c)
		}
	}
	return nil
}
