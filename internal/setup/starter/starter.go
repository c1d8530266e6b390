// Package starter holds the models and launchers that a new site starts with.
// It must not know how they are run.
package starter

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/signoff/signoff/internal/sys/disk"
)

//go:embed workflows
var workflows embed.FS

// Files returns the files, at their paths from a site's root.
func Files() fs.FS { return workflows }

// Write gives the site at root each starter file that it lacks, and returns
// their paths. A model or launcher of the same name in another format counts.
func Write(root string) (written []string, err error) {
	err = fs.WalkDir(Files(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		stem := filepath.Join(root, strings.TrimSuffix(name, path.Ext(name)))
		for _, ext := range []string{".yaml", ".yml", ".xml"} {
			if _, err := os.Lstat(stem + ext); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		data, err := fs.ReadFile(Files(), name)
		if err == nil {
			err = disk.WriteNew(filepath.Join(root, name), 0o666, disk.Bytes(data))
		}
		written = append(written, name)
		return err
	})
	return written, err
}

// IsWritten reports whether the site at root has most of the starter files, as one does that signoff has set up.
func IsWritten(root string) bool {
	names, _ := fs.Glob(Files(), "workflows/*/*") // the pattern is sound
	there := 0
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(root, name)); err == nil {
			there++
		}
	}
	return 2*there > len(names)
}
