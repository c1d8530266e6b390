package intake

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
)

// gather reads every file that could belong to the families, since a change
// to one must not be applied to another that has changed unnoticed.
func (ps *pass) gather(families []string) error {
	members := map[string][]string{}
	note := func(name string) {
		if _, family := ledger.Locate(ps.settings, name); ps.touched[family] != nil {
			members[family] = append(members[family], name)
		}
	}
	for name := range ps.disk.pages {
		note(name)
	}
	err := ps.in.DB.View(func(tx *store.Tx) error {
		for _, family := range families {
			for _, p := range ledger.GetFamily(tx, family) {
				note(p.Path)
			}
		}
		return nil
	})
	for _, family := range families {
		if names := slices.Sorted(slices.Values(members[family])); len(names) > 0 {
			ps.touched[family] = ps.filesByRegion(family, append(names, plan.Addresses(ps.settings, names[0])...))
		}
	}
	return err
}

// filesByRegion returns, by region, the files of a family that are at the paths.
func (ps *pass) filesByRegion(family string, paths []string) map[string][]*plan.File {
	files := map[string][]*plan.File{}
	for _, name := range paths {
		f := ps.disk.readPage(name)
		if f.Hash == "" {
			continue
		}
		// On some file systems two spellings are one file, and a folder's fault is that of every name in it.
		same := func(other *plan.File) bool {
			return strings.EqualFold(other.Path, name) || f.Fault != nil && other.Hash == f.Hash
		}
		if place, in := ledger.Locate(ps.settings, name); in == family && !slices.ContainsFunc(files[place.Region], same) {
			files[place.Region] = append(files[place.Region], f)
		}
	}
	return files
}
