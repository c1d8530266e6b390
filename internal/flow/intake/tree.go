package intake

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/watcher"
)

const (
	// anyPicture is a name that may go live wherever any may, and so asks about its folder.
	anyPicture   = "a.png"
	approvalsDir = "/" + record.Dir
)

// tree is where a site's content and assets lie.
func tree(root string, s *site.Settings) watcher.Tree {
	mayGoLive := func(name string, dir bool) bool {
		if dir {
			name = path.Join(name, anyPicture)
		}
		return s.Classify(name).Refusal == ""
	}
	assets := lists.Map(s.Assets, func(dir string) string { return path.Join("/", dir) })
	nodeFiles, nodeDirs := s.StructureFiles()
	return watcher.Tree{
		Root: root, Dirs: slices.Concat(contentDirs(root, s), assets, nodeDirs), Files: slices.Concat(s.Files(), nodeFiles), Hidden: mayGoLive,
		Skip: func(name string, dir bool) bool { return s.Skip(name, dir) && !mayGoLive(name, dir) },
	}
}

// contentDirs returns the layout's folders, and those beside them of languages that are no region.
func contentDirs(root string, s *site.Settings) []string {
	dirs := s.Dirs()
	for _, glob := range s.RegionFolderGlobs() {
		found, _ := fs.Glob(os.DirFS(root), glob[1:]) // the pattern is valid
		for _, dir := range found {
			full := filepath.Join(site.FollowLinks(root), dir)
			if info, err := os.Stat(full); err == nil && info.IsDir() && site.FollowLinks(full) == full && s.Classify(path.Join("/", dir, anyPicture)).Foreign {
				dirs = append(dirs, "/"+dir)
			}
		}
	}
	return outermost(dirs)
}

// outermost returns the folders that are in none of the others, sorted.
func outermost(dirs []string) (outer []string) {
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		if !slices.ContainsFunc(outer, func(o string) bool { return within(dir, o) }) {
			outer = append(outer, dir)
		}
	}
	return outer
}

// withAssetDirs adds to a tree the folders that only launchers watch.
func withAssetDirs(t watcher.Tree, config *setup.Setup) watcher.Tree {
	for _, dir := range outermost(config.AssetDirs()) {
		if !slices.ContainsFunc(t.Dirs, func(has string) bool { return within(dir, has) }) {
			t.Dirs = append(slices.DeleteFunc(t.Dirs, func(has string) bool { return within(has, dir) }), dir)
		}
	}
	return t
}
