package intake

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/git"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/watcher"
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
	if err := ps.sift(suspects); err != nil {
		return err
	}
	if err := ps.widen(); err != nil || len(ps.touched) == 0 {
		return err
	}
	if err := ps.contentIsThere(); err != nil {
		return err
	}
	if err := ps.gather(slices.Collect(maps.Keys(ps.touched))); err != nil {
		return err
	}
	for _, slots := range ps.touched {
		for region := range slots {
			if region != "" && !ps.site.Started && ps.adopt == nil {
				return ErrNotAdopted
			}
		}
	}
	if err := ps.findMoves(); err != nil {
		return err
	}
	ps.askGit()
	return nil
}

// tree is where a site's pages and assets lie.
func tree(root string, s *site.Settings) watcher.Tree {
	dirs := slices.Clone(s.Dirs())
	for _, dir := range s.Assets {
		dirs = append(dirs, path.Join("/", dir))
	}
	return watcher.Tree{Root: root, Dirs: dirs, Skip: s.Skip}
}

// scan lists the paths whose stamps are not the ledger's.
func (ps *pass) scan() (suspects []string, err error) {
	walked := tree(ps.Root, ps.settings)
	listed, err := walked.Walk()
	if err != nil {
		return nil, err
	}
	stamps := make(map[string]watcher.Stamp, len(listed))
	for _, f := range listed {
		stamps[f.Path] = f.Stamp
	}
	err = ps.DB.View(func(tx *store.Tx) error {
		for name, record := range ledger.Files(tx) {
			stamp, there := stamps[name]
			delete(stamps, name)
			switch {
			case there && record.Present && record.Stamp == stamp:
			case there, record.Present, record.Page == 0 && !slices.ContainsFunc(walked.Dirs, func(dir string) bool { return within(name, dir) }):
				suspects = append(suspects, name)
			}
		}
		return nil
	})
	return slices.AppendSeq(suspects, maps.Keys(stamps)), err
}

func within(name, dir string) bool { return strings.HasPrefix(name, strings.TrimSuffix(dir, "/")+"/") }

// sift marks the families of the paths that hold news.
func (ps *pass) sift(paths []string) error {
	type suspect struct {
		path, family string
		record       ledger.File
		page         ledger.Page
	}
	var suspects []suspect
	err := ps.DB.View(func(tx *store.Tx) error {
		for _, name := range paths {
			s, known := suspect{path: name}, false
			_, s.family = Locate(ps.settings, name)
			s.record, known = ledger.GetFile(tx, name)
			if s.page, _ = ledger.GetPage(tx, s.record.Page); s.family != "" || known && s.record.Page == 0 {
				suspects = append(suspects, s)
			}
		}
		return nil
	})
	var assets []string
	for _, s := range suspects {
		if s.family == "" {
			if ps.assetChanged(s.path, s.record) {
				assets = append(assets, s.path)
			}
		} else if f := ps.read(s.path); !s.page.Ours(f.hash) || s.page.ID == 0 && s.record.Present {
			ps.touch(s.family)
		} else {
			f.data = nil // a scan may read the whole site
		}
	}
	if err != nil || len(assets) == 0 {
		return err
	}
	return ps.DB.View(func(tx *store.Tx) error {
		for _, name := range assets {
			for p := range ledger.Wanting(tx, name) {
				ps.touch(p.Family)
			}
		}
		return nil
	})
}

func (ps *pass) touch(family string) {
	if family != "" && ps.touched[family] == nil {
		ps.touched[family] = map[string][]*file{}
	}
}

// widen marks the families that the request itself is about.
func (ps *pass) widen() error {
	all := ps.Scan && ps.site.Assets != strings.Join(ps.settings.Assets, "\n") || ps.adopt != nil
	if !all && ps.fill == nil {
		return nil
	}
	return ps.DB.View(func(tx *store.Tx) error {
		for name := range ledger.Families(tx) {
			if all || ps.lacksCopy(ledger.GetFamily(tx, name)) {
				ps.touch(name)
			}
		}
		return nil
	})
}

func (ps *pass) lacksCopy(family ledger.Family) bool {
	master := family.Master()
	place, _ := Locate(ps.settings, master.Path)
	return master.ID != 0 && slices.ContainsFunc(ps.settings.Regions, func(r site.Region) bool {
		p, known := family[r.Name]
		if !known {
			p = ledger.Page{Path: ps.settings.CopyPath(place, r.Name), Gone: true}
		}
		return p.Gone && ps.fill(p.Path, master.Path, r.Name)
	})
}

// contentIsThere keeps a folder that has vanished from being taken for the deletion of every page.
func (in *Intake) contentIsThere() error {
	dirs := in.Setup.Settings().Dirs()
	for _, dir := range dirs {
		if _, err := os.Stat(filepath.Join(in.Root, dir)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return fmt.Errorf("the content folder %s is gone, so nothing is taken in; put it back, or correct layout in %s", dirs[0][1:], site.File)
}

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
				paths[family] = append(paths[family], p.Path)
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

// askGit finds the commits of the files with news. They are for the history
// alone, so a repository that cannot be read stops nothing.
func (ps *pass) askGit() {
	repo := git.Open(ps.Root)
	if repo == nil {
		return
	}
	var paths []string
	_ = ps.DB.View(func(tx *store.Tx) error {
		for name, f := range ps.files {
			if f.data == nil {
				continue
			}
			if p, _ := ledger.PageAt(tx, name); !p.Ours(f.hash) || ps.adopt != nil {
				paths = append(paths, name)
			}
		}
		return nil
	})
	if len(paths) > 0 {
		ps.commits, _ = repo.LastCommits(ps.ctx, paths)
	}
}
