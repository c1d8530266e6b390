package intake

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
)

// gather reads every file that could belong to the families, since a change
// to one must not be applied to another that has changed unnoticed.
func (ps *pass) gather(families []string) error {
	paths := map[string][]string{}
	for name := range ps.files {
		if _, family := Locate(ps.settings, name); ps.touched[family] != nil {
			paths[family] = append(paths[family], name)
		}
	}
	err := ps.DB.View(func(tx *store.Tx) error {
		for _, family := range families {
			for _, p := range ledger.GetFamily(tx, family) {
				if _, in := Locate(ps.settings, p.Path); in == family { // else the layout has moved it
					paths[family] = append(paths[family], p.Path)
				}
			}
		}
		return nil
	})
	for _, family := range families {
		if len(paths[family]) == 0 {
			continue
		}
		slots, seen := map[string][]*file{}, map[string]bool{}
		for _, name := range append(slices.Sorted(slices.Values(paths[family])), ps.places(paths[family][0])...) {
			// On some file systems two spellings are one file.
			if key := strings.ToLower(name); !seen[key] && ps.read(name).hash != "" {
				if place, in := Locate(ps.settings, name); in == family {
					seen[key], slots[place.Region] = true, append(slots[place.Region], ps.read(name))
				}
			}
		}
		ps.touched[family] = slots
	}
	return err
}

// places returns every path at which a member of a page's family could lie.
func (ps *pass) places(member string) (paths []string) {
	place, _ := Locate(ps.settings, member)
	exts := kindred(place.Ext)
	if !slices.Contains(exts, place.Ext) {
		exts = append([]string{place.Ext}, exts...)
	}
	for _, place.Ext = range exts {
		paths = append(paths, ps.settings.MasterPath(place))
		for _, region := range ps.settings.Regions {
			paths = append(paths, ps.settings.CopyPath(place, region.Name))
		}
	}
	return paths
}
