package intake

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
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
	for name := range ps.files {
		note(name)
	}
	err := ps.DB.View(func(tx *store.Tx) error {
		for _, family := range families {
			for _, p := range ledger.GetFamily(tx, family) {
				note(p.Path)
			}
		}
		return nil
	})
	for _, family := range families {
		if names := slices.Sorted(slices.Values(members[family])); len(names) > 0 {
			ps.touched[family] = ps.slots(family, append(names, ps.places(names[0])...))
		}
	}
	if err != nil {
		return err
	}
	return ps.DB.View(func(tx *store.Tx) error {
		for _, family := range families {
			ps.dropFormerCopies(tx, family)
		}
		return nil
	})
}

// slots returns, by region, the files of a family that are at the paths.
func (ps *pass) slots(family string, paths []string) map[string][]*file {
	slots := map[string][]*file{}
	for _, name := range paths {
		f := ps.read(name)
		if f.hash == "" {
			continue
		}
		// On some file systems two spellings are one file, and a folder's fault is that of every name in it.
		same := func(other *file) bool {
			return strings.EqualFold(other.path, name) || f.fault != nil && other.hash == f.hash
		}
		if place, in := ledger.Locate(ps.settings, name); in == family && !slices.ContainsFunc(slots[place.Region], same) {
			slots[place.Region] = append(slots[place.Region], f)
		}
	}
	return slots
}

// places returns every path at which a member of a page's family could lie.
func (ps *pass) places(member string) (paths []string) {
	place, _ := ledger.Locate(ps.settings, member)
	others := slices.DeleteFunc(slices.Clone(page.FormatOf("."+place.Ext).Extensions), func(ext string) bool { return ext == place.Ext })
	for _, place.Ext = range append([]string{place.Ext}, others...) {
		paths = append(paths, ps.settings.MasterPath(place))
		for _, region := range ps.settings.Regions {
			paths = append(paths, ps.settings.CopyPath(place, region.Name))
		}
	}
	return paths
}
