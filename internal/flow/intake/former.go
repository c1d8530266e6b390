package intake

import (
	"fmt"
	"path"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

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
		_, family := ledger.Locate(ps.settings, p.Path)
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
