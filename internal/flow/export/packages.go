package export

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

const packagesDir = "node_modules"

// linkPackages lends the export what npm has installed beside each package.json. Each package has a link
// of its own, so that an install in the export removes only links. Caches, which hold pages, are not lent.
func (s *sources) linkPackages(files map[string]desk.ExportFile) error {
	var dirs []string
	has := map[string]bool{} // the folders of packages that are committed, or are links
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if before, _, found := strings.Cut("/"+name+"/", "/"+packagesDir+"/"); found {
			has[path.Join(before, packagesDir)[min(len(before), 1):]] = true
		} else if path.Base(name) == "package.json" {
			dirs = append(dirs, path.Join(path.Dir(name), packagesDir))
		}
	}
	for _, dir := range dirs {
		entries, err := os.ReadDir(s.full(dir))
		if has[dir] || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") || entry.Name() == ".bin" {
				name := path.Join(dir, entry.Name())
				files[name] = desk.ExportFile{Path: name, Link: s.full(name)}
			}
		}
	}
	return nil
}
