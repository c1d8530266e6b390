package intake

import (
	"path"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// followLayout gives each page its place in a layout that has changed. One that has
// none keeps its history and whatever of it is live, and is left alone until it has again.
func (ps *pass) followLayout() error {
	if !ps.reconfigured() || !ps.Scan || ps.DryRun || !ps.site.Started {
		return nil
	}
	var misplaced []ledger.PageID
	err := ps.in.DB.View(func(tx *store.Tx) error {
		for p := range ledger.Pages(tx) {
			place, family := ledger.Locate(ps.settings, p.Path)
			record, _ := ledger.GetFile(tx, p.Path)
			if record.Page != p.ID || family == p.Family && (family == "" || place.Region == p.Region) {
				continue
			}
			if ps.movedWithLayout(p) {
				ps.touch(p.Family)
			} else {
				misplaced = append(misplaced, p.ID)
			}
		}
		return nil
	})
	if err != nil || len(misplaced) == 0 {
		return err
	}
	if err := ps.in.contentIsThere(); err != nil {
		return err
	}
	return ps.in.DB.Update(func(tx *store.Tx) error {
		for _, id := range misplaced {
			if err := ps.in.Launcher.Interrupt(tx, id, "the settings changed"); err != nil {
				return err
			}
			p, _ := ledger.GetPage(tx, id)
			place, family := ledger.Locate(ps.settings, p.Path)
			if place.Region == "" && !p.IsMaster() && !rollout.WasMaster(tx, p) { // a copy never becomes a master
				if family != "" && ps.disk.Exists(p.Path) {
					ps.noteFormerCopy(p)
				}
				family = ""
			}
			p.Family = family
			if family != "" {
				p.Region = place.Region
			}
			ps.in.Copies.Store(tx, p)
			ps.in.Publisher.ApplyDue(tx, id)
			ps.touch(family)
		}
		return nil
	})
}

// movedWithLayout reports whether a page's file has left its address for the one that the layout now gives it.
func (ps *pass) movedWithLayout(p ledger.Page) bool {
	if p.Family == "" || !ps.disk.isGone(p.Path) {
		return false
	}
	place := site.Place{Page: strings.TrimSuffix(p.Family, path.Ext(p.Family)), Ext: strings.TrimPrefix(path.Ext(p.Path), ".")}
	to := ps.settings.MasterPath(place)
	if !p.IsMaster() {
		to = ps.settings.CopyPath(place, p.Region)
	}
	_, family := ledger.Locate(ps.settings, to)
	return family == p.Family && ps.disk.Exists(to)
}
