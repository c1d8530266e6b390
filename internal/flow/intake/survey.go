package intake

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// survey finds the families with news, and reads all their files.
func (ps *pass) survey() error {
	suspects := ps.Paths
	if ps.Scan {
		var err error
		if suspects, err = ps.scan(); err != nil {
			return err
		}
	}
	if err := ps.touchChanged(suspects); err != nil {
		return err
	}
	if err := ps.touchRequested(); err != nil || len(ps.touched) == 0 {
		return err
	}
	if err := ps.in.checkContentFolder(); err != nil {
		return err
	}
	if err := ps.readFamilies(slices.Sorted(maps.Keys(ps.touched))); err != nil { // folder by folder
		return err
	}
	if err := ps.refuseOtherCase(); err != nil {
		return err
	}
	for _, slots := range ps.touched {
		for region := range slots {
			if region != "" && !ps.site.Started && ps.adopt == nil {
				return errNotAdopted
			}
		}
	}
	if err := ps.dropFormerCopies(); err != nil {
		return err
	}
	if err := ps.findMoves(); err != nil {
		return err
	}
	ps.askGit()
	return nil
}

// touchChanged marks the families of the paths that hold news.
func (ps *pass) touchChanged(paths []string) error {
	type suspect struct {
		path, family string
		record       ledger.File
		page         ledger.Page
		included     bool // it is a page that regional pages include
	}
	var suspects []suspect
	err := ps.in.DB.View(func(tx *store.Tx) error {
		for _, name := range paths {
			s, known := suspect{path: name}, false
			_, s.family = ledger.Locate(ps.settings, name)
			s.record, known = ledger.GetFile(tx, name)
			s.page, _ = ledger.GetPage(tx, s.record.Page)
			s.included = s.family != "" && ledger.IsWanted(tx, name)
			if s.family != "" || known && (s.record.Page == 0 || s.page.IsPlain() && ledger.IsWanted(tx, name)) {
				suspects = append(suspects, s)
			}
			if s.family == "" {
				ps.plain.suspects[name] = true
			}
			if s.family == "" && !known {
				ps.touchBundles(tx, name)
			}
		}
		return nil
	})
	var changed []changedPage
	for _, s := range suspects {
		if s.family == "" {
			if ps.disk.assetChanged(s.path, s.record) {
				ps.assets = append(ps.assets, s.path)
			}
			continue
		}
		if s.included && ps.disk.assetChanged(s.path, s.record) {
			ps.assets = append(ps.assets, s.path)
		}
		f := ps.disk.readPage(s.path)
		if !s.page.Expects(f.Hash) || s.page.ID == 0 && s.record.Present {
			ps.touch(s.family)
			changed = append(changed, changedPage{s.page, f})
		} else {
			f.Data = nil // a scan may read the whole site
		}
	}
	if err != nil {
		return err
	}
	return ps.in.DB.View(func(tx *store.Tx) error {
		for _, c := range changed {
			ps.touchCascaded(tx, c)
		}
		for _, name := range ps.assets {
			for p := range ledger.Wanting(tx, name) {
				ps.touch(p.Family)
			}
		}
		return nil
	})
}

type changedPage struct {
	page ledger.Page // the zero one if it is new
	file *plan.File
}

// touchCascaded marks the families of the masters that a section's page may have made drafts, or may no longer.
func (ps *pass) touchCascaded(tx *store.Tx, c changedPage) {
	project, name := ps.settings.Project, c.file.Path
	if !plan.IsIndex(ps.settings, name) {
		return
	}
	before := ledger.PeekBytes(tx, ledger.GetRevision(tx, c.page.Head).Hash)
	if !project.Cascades(name, c.file.Data, before) {
		return
	}
	if c.file.Hash != "" {
		ps.brokenCascade = cmp.Or(ps.brokenCascade, c.file.Fault, generator.CheckSection(name, c.file.Data))
	}
	for master := range ledger.Masters(tx) {
		if strings.HasPrefix(master, path.Dir(name)+"/") {
			_, family := ledger.Locate(ps.settings, master)
			ps.touch(family)
		}
	}
}

// touchBundles marks the families whose bundles a new file may have joined.
func (ps *pass) touchBundles(tx *store.Tx, name string) {
	for _, key := range plan.BundleKeys(name) {
		for p := range ledger.Wanting(tx, key) {
			if place, family := ledger.LocateFile(ps.settings, name); family != "" && place.Region == p.Region && ps.disk.Exists(name) {
				ps.touch(p.Family)
			}
		}
	}
}

// touch marks a family. That of a plain file is left for later in the pass.
func (ps *pass) touch(family string) {
	if ledger.IsPlainFamily(family) {
		name := ledger.PlainPath(family)
		ps.plain.suspects[name], ps.plain.touched[name] = true, true
	} else if family != "" && ps.touched[family] == nil {
		ps.touched[family] = map[string][]*plan.File{}
	}
}

// touchRequested marks the families that the request itself is about.
func (ps *pass) touchRequested() error {
	for _, family := range ps.families {
		ps.touch(family)
	}
	all := ps.Scan && ps.site.Assets != strings.Join(ps.settings.Assets, "\n") || ps.adopt != nil
	all = all || ps.Scan && ps.site.Reading != ps.settings.Reading()
	return ps.in.DB.View(func(tx *store.Tx) error {
		if ps.Scan && ps.reconfigured() {
			for p := range ledger.Faulty(tx) {
				if !p.IsSet() {
					ps.touch(p.Family)
				}
			}
			ps.touchTracked(tx)
		}
		if ps.Scan && ps.site.Upgraded {
			for name := range ledger.Masters(tx) {
				p, _ := ledger.PageAt(tx, name)
				if plan.WaitsWithBundle(p, ledger.GetRevision(tx, p.Head), ledger.GetLive(tx, p.ID)) {
					ps.touch(p.Family)
				}
			}
		}
		if all {
			for name := range ledger.PlainFamilies(tx) {
				ps.touch(name)
			}
		}
		if !all && ps.fill == nil {
			return nil
		}
		for name := range ledger.Families(tx) {
			if all || ps.lacksCopy(ps.getFamily(tx, name)) {
				ps.touch(name)
			}
		}
		return nil
	})
}

func (ps *pass) lacksCopy(family ledger.Family) bool {
	master := family.Master()
	place, _ := ledger.Locate(ps.settings, master.Path)
	return slices.ContainsFunc(ps.settings.Regions, func(r site.Region) bool {
		p, known := family[r.Name]
		if master.ID == 0 && (!known || r.From == "") {
			return false
		}
		if !known {
			p = ledger.Page{Path: ps.settings.CopyPath(place, r.Name), Gone: true}
		}
		return p.Gone && ps.fill(p.Path, master.Path, r.Name)
	})
}

// readFamilies reads every file that could belong to the families, since a change
// to one must not be applied to another that has changed unnoticed.
func (ps *pass) readFamilies(families []string) error {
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
			for _, p := range ps.getFamily(tx, family) {
				note(p.Path)
			}
		}
		return nil
	})
	isRuledOut := ps.disk.ruleOutByFolder()
	for _, family := range families {
		if names := slices.Sorted(slices.Values(members[family])); len(names) > 0 {
			guesses := slices.DeleteFunc(plan.Addresses(ps.settings, names[0]), isRuledOut)
			ps.touched[family] = ps.filesByRegion(family, append(names, guesses...))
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
