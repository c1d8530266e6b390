package intake

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// ignoresCase reports whether names that differ only in letter case are one file in a site, as is usual on Windows and macOS.
func ignoresCase(root string) bool {
	upper, err := os.Lstat(filepath.Join(root, strings.ToUpper(site.File)))
	if err != nil {
		return false
	}
	lower, _ := os.Lstat(filepath.Join(root, site.File))
	return os.SameFile(upper, lower)
}

// refuseOtherCase stops a new family whose name is an earlier one's in another letter case, on a disk that ignores that.
// The two would share their files, on the live site too, where the take-down of one would remove the other.
func (ps *pass) refuseOtherCase() error {
	if !ignoresCase(ps.in.Root) {
		return nil
	}
	earlier, err := ps.findNamesakes()
	for family, other := range earlier {
		for region, files := range ps.touched[family] {
			for _, f := range files {
				if ps.disk.isSpelledAs(f.Path) {
					*f = *plan.Unreadable(f.Path, fmt.Errorf("its name and that of the page %s differ only in letter case, "+
						"which this disk ignores; give it the old name back, or one that differs in more", other))
				} else { // it is the earlier family's file
					*f = plan.File{Path: f.Path}
				}
			}
			if !slices.ContainsFunc(files, func(f *plan.File) bool { return f.Hash != "" }) {
				delete(ps.touched[family], region)
			}
		}
	}
	return err
}

// findNamesakes returns, for each touched family that has no revision yet, the one in use that has its name in another letter case.
func (ps *pass) findNamesakes() (map[string]string, error) {
	fresh, earlier := map[string]string{}, map[string]string{}
	err := ps.in.DB.View(func(tx *store.Tx) error {
		for family := range ps.touched {
			isFresh := true
			for _, p := range ledger.GetFamily(tx, family) {
				isFresh = isFresh && p.Head == 0
			}
			if isFresh {
				fresh[strings.ToLower(family)] = family
			}
		}
		if len(fresh) == 0 {
			return nil
		}
		for p := range ledger.Pages(tx) {
			if family, ok := fresh[strings.ToLower(p.Family)]; ok && p.Head != 0 && (!p.Gone || ledger.GetLive(tx, p.ID).IsUp()) {
				earlier[family] = p.Family
			}
		}
		return nil
	})
	return earlier, err
}

// isSpelledAs reports whether the folders list a path letter for letter, below those that the layout names.
func (r *reader) isSpelledAs(name string) bool {
	for ; len(name) > 1 && !r.settings.IsInLayoutPath(name); name = path.Dir(name) {
		if !slices.ContainsFunc(r.List(path.Dir(name)), func(e fs.DirEntry) bool { return e.Name() == path.Base(name) }) {
			return false
		}
	}
	return true
}
