package intake

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// followLayout gives each page its place in a layout that has changed. One that has
// none keeps its history and whatever of it is live, and is left alone until it has again.
func (ps *pass) followLayout() error {
	if !ps.reconfigured() || !ps.Scan || !ps.site.Started {
		return nil
	}
	var misplaced []ledger.PageID
	err := ps.in.DB.View(func(tx *store.Tx) error {
		for p := range ledger.Pages(tx) {
			place, family := ps.placeNow(p)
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
	if err := ps.in.checkContentFolder(); err != nil {
		return err
	}
	if ps.DryRun {
		return ps.in.DB.View(func(tx *store.Tx) error {
			for _, id := range misplaced {
				p, _ := ledger.GetPage(tx, id)
				p = ps.relocate(tx, p)
				ps.relocated[id], ps.joining[p.Family] = p, append(ps.joining[p.Family], id)
			}
			return nil
		})
	}
	return ps.in.DB.Update(func(tx *store.Tx) error {
		for _, id := range misplaced {
			if err := ps.in.Launcher.Interrupt(tx, id, "the settings changed"); err != nil {
				return err
			}
			was, _ := ledger.GetPage(tx, id)
			p := ps.relocate(tx, was)
			if was.IsPlain() && was.IsMaster() {
				if p.Family == "" {
					ps.in.Publisher.RetireMaster(tx, was)
				}
				ledger.SetFault(tx, id, ledger.Reading, ledger.Fault{})
			}
			ps.in.Copies.Store(tx, p)
			ps.in.Publisher.ApplyDue(tx, id)
		}
		return nil
	})
}

// relocate returns a page as the layout now has it, and marks its family. A master's plain
// file is taken in anew, and what is live of it stays meanwhile.
func (ps *pass) relocate(tx *store.Tx, p ledger.Page) ledger.Page {
	place, family := ps.placeNow(p)
	if place.Region == "" && !p.IsMaster() && !rollout.WasMaster(tx, p) { // a copy never becomes a master
		if family != "" && !p.IsPlain() && ps.disk.Exists(p.Path) {
			ps.noteFormerCopy(p)
		}
		family = ""
	}
	if p.IsPlain() && p.IsMaster() {
		p.Head, p.Base, p.Disk, p.Gone, p.Wants = 0, 0, "", true, nil
	}
	p.Family, p.Tracking = family, ""
	if family != "" {
		p.Region = place.Region
	}
	ps.touch(family)
	return p
}

// getFamily returns a family's pages. In a dry run, those are the ones that it would have.
func (ps *pass) getFamily(tx *store.Tx, name string) ledger.Family {
	family := ledger.GetFamily(tx, name)
	maps.DeleteFunc(family, func(_ string, p ledger.Page) bool { return ps.relocated[p.ID].ID != 0 })
	for _, id := range ps.joining[name] {
		family[ps.relocated[id].Region] = ps.relocated[id]
	}
	return family
}

// placeNow returns a page's place and family under the settings in force. A master that is no longer translated
// is a plain file. A copy rests instead.
func (ps *pass) placeNow(p ledger.Page) (site.Place, string) {
	place, family := ledger.LocateFile(ps.settings, p.Path)
	if p.Tracking != "" {
		place, family = ps.placeFile(p, p.Path)
	}
	if ledger.IsPlainFamily(family) && !p.IsPlain() && (!p.IsMaster() || place.Region != "" || p.Gone) {
		return site.Place{}, ""
	}
	return place, family
}

// movedWithLayout reports whether a page's file has left its address for the one that the layout now gives it.
func (ps *pass) movedWithLayout(p ledger.Page) bool {
	if p.Family == "" || p.IsPlain() || !ps.disk.isGone(p.Path) {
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

// dropFormerCopies keeps a file that was a regional copy from being read as a
// master. Other settings can make it look like one, and so can moving it.
func (ps *pass) dropFormerCopies() error {
	var former []ledger.Page
	err := ps.in.DB.View(func(tx *store.Tx) error {
		unknown := map[string]disk.Hash{} // the new masters, by path
		for _, files := range ps.touched {
			for _, f := range files[""] {
				if p, _ := ledger.PageAt(tx, f.Path); p.Path != f.Path {
					unknown[f.Path] = f.Hash
				} else if !p.IsMaster() {
					former = append(former, p)
				}
			}
		}
		former = append(former, ps.findMovedCopies(tx, unknown)...)
		return nil
	})
	for _, p := range former {
		_, family := ledger.LocateFile(ps.settings, p.Path)
		delete(ps.touched[family], "")
		ps.noteFormerCopy(p)
	}
	moved := slices.DeleteFunc(former, func(p ledger.Page) bool { return p.ID != 0 })
	if err != nil || len(moved) == 0 || ps.DryRun {
		return err
	}
	return ps.in.DB.Update(func(tx *store.Tx) error {
		for _, p := range moved {
			ps.in.Copies.Store(tx, p)
		}
		return nil
	})
}

// findMovedCopies returns a page outside the layout for each file that has the bytes
// of a copy which has vanished, or its name in a folder that moved with such a copy.
func (ps *pass) findMovedCopies(tx *store.Tx, files map[string]disk.Hash) (moved []ledger.Page) {
	seen := map[disk.Hash][]string{}
	for name, hash := range files {
		if ledger.HasBytes(tx, hash) {
			seen[hash] = append(seen[hash], name)
		}
	}
	if len(seen) == 0 {
		return nil
	}
	formerly := map[string]string{} // by the file's path, and by that of each folder that moved
	for p := range ledger.Pages(tx) {
		if p.IsMaster() || p.Disk != "" && seen[p.Disk] == nil || !ps.disk.isGone(p.Path) {
			continue
		}
		head := ledger.GetRevision(tx, p.Head)
		if head.Hash == ledger.GetRevision(tx, head.Master).Hash { // then it may be the master that has moved
			continue
		}
		for _, now := range seen[head.Hash] {
			formerly[now] = p.Path
			noteMovedFolders(formerly, now, p.Path)
		}
	}
	for name := range files {
		for at := name; at != "/"; at = path.Dir(at) {
			was, _ := ledger.PageAt(tx, formerly[at]+name[len(at):])
			if formerly[at] != "" && was.ID != 0 && !was.IsMaster() && ps.disk.isGone(was.Path) {
				moved = append(moved, ledger.Page{Path: name, Region: was.Region, Gone: true})
				break
			}
		}
	}
	return moved
}

// noteMovedFolders adds the folders that a file's move implies: those above it, for as long as the names below them are the same.
func noteMovedFolders(formerly map[string]string, now, was string) {
	for now != was && path.Base(now) == path.Base(was) {
		now, was = path.Dir(now), path.Dir(was)
		formerly[now] = was
	}
}

func (ps *pass) noteFormerCopy(p ledger.Page) {
	line := fmt.Sprintf("skipped %q, which was a copy for the region %s, and never becomes a master; delete it, or save its text in a new file", p.Path[1:], p.Region)
	if !slices.Contains(ps.report.Skipped, line) {
		ps.report.Skipped = append(ps.report.Skipped, line)
	}
}
