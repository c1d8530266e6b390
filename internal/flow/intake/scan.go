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
	"unicode/utf8"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/watcher"
)

// scan lists the paths whose stamps are not the ledger's.
func (ps *pass) scan() (suspects []string, err error) {
	walked := withAssetDirs(tree(ps.in.Root, ps.settings), ps.config)
	walked.Other = func(name string) {
		if _, family := ledger.Locate(ps.settings, name); family != "" {
			ps.report.Skipped = append(ps.report.Skipped, fmt.Sprintf("skipped %q, which is a link, a pipe or a device; put a plain file there", name[1:]))
		}
	}
	listed, err := walked.Walk()
	if err != nil {
		return nil, err
	}
	stamps := make(map[string]watcher.Stamp, len(listed))
	for _, f := range listed {
		stamps[f.Path] = f.Stamp
		if !utf8.ValidString(f.Path) && (page.Supported(f.Path) || ps.settings.IsContent(f.Path)) {
			ps.report.Skipped = append(ps.report.Skipped, fmt.Sprintf("skipped %q, whose name is not UTF-8; rename it", f.Path[1:]))
		}
	}
	err = ps.in.DB.View(func(tx *store.Tx) error {
		for name, record := range ledger.Files(tx) {
			stamp, there := stamps[name]
			delete(stamps, name)
			if !there && record.Present && record.Page == 0 {
				ps.in.included.note(ps.settings, name)
			} else if !there && record.Present {
				if p, _ := ledger.GetPage(tx, record.Page); p.Tracking != "" && ps.disk.Exists(name) {
					ps.in.included.add(name)
				}
			}
			switch {
			case there && record.Present && record.Stamp == stamp:
				if record.Page == 0 { // the last page may have stopped showing it
					ps.plain.suspects[name] = true
				}
			case there, record.Present, record.Page == 0: // the walk passes over links, and all outside the content
				suspects = append(suspects, name)
			}
		}
		return nil
	})
	return slices.AppendSeq(suspects, maps.Keys(stamps)), err
}

func within(name, dir string) bool { return strings.HasPrefix(name, strings.TrimSuffix(dir, "/")+"/") }

// HasCopies reports whether the site at root has a regional page on disk.
func HasCopies(root string, s *site.Settings) bool {
	listed, _ := tree(root, s).Walk()
	return hasCopies(s, listed)
}

func hasCopies(s *site.Settings, files []watcher.File) bool {
	return slices.ContainsFunc(files, func(f watcher.File) bool {
		place, family := ledger.Locate(s, f.Path)
		return family != "" && place.Region != ""
	})
}

// checkContentFolder keeps a folder that has vanished from being taken for the
// deletion of every page: all of the content, or the masters'. Git removes a
// folder with its last file, so one master alone is an ordinary deletion.
func (in *Intake) checkContentFolder() error {
	settings := in.Setup.Settings()
	there := func(dir string) bool {
		_, err := os.Stat(filepath.Join(in.Root, dir))
		return !errors.Is(err, fs.ErrNotExist)
	}
	dir := masterDir(settings)
	if there(dir) {
		return nil
	}
	vanished := 0
	err := in.DB.View(func(tx *store.Tx) error {
		for name := range ledger.Masters(tx) {
			if record, _ := ledger.GetFile(tx, name); record.Present && within(name, dir) && page.Supported(name) {
				vanished++
			}
		}
		return nil
	})
	if err != nil || vanished < 2 && slices.ContainsFunc(settings.Dirs(), there) {
		return err
	}
	return fmt.Errorf("the content folder %s is gone, so nothing is taken in; put it back, if only empty, or correct layout in %s", dir[1:], site.File)
}

// masterDir is the folder of the masters of the layout's first section.
func masterDir(s *site.Settings) string {
	return path.Dir(s.MasterPath(site.Place{Page: "page", Ext: "md"}))
}
