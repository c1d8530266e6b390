package jobs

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

	"github.com/signoff/signoff/internal/text/yamlfile"
	"github.com/signoff/signoff/watcher"
)

// A listing finds files by the names in their folders. Where the file system
// ignores letter case, another spelling of a regional page must not pass for a plain file.
type listing struct {
	root    string
	folders map[string]folder
	hints   int // that have been given
}

type folder struct {
	entries map[string]fs.DirEntry
	fault   error
}

func (l *listing) entry(name string) (fs.DirEntry, error) {
	f := l.folder(path.Dir(name))
	entry, ok := f.entries[path.Base(name)]
	switch {
	case f.fault != nil:
		return nil, f.fault
	case !ok:
		return nil, fs.ErrNotExist
	case entry.Type()&fs.ModeSymlink != 0:
		return nil, fmt.Errorf("%s is a link, which signoff does not follow", name)
	}
	return entry, nil
}

func (l *listing) folder(dir string) folder {
	f, known := l.folders[dir]
	if known {
		return f
	}
	if dir != "/" {
		var entry fs.DirEntry
		entry, f.fault = l.entry(dir)
		if f.fault == nil && !entry.IsDir() {
			f.fault = fs.ErrNotExist
		}
	}
	if f.fault == nil {
		var entries []fs.DirEntry
		entries, f.fault = os.ReadDir(filepath.Join(l.root, dir))
		f.entries = make(map[string]fs.DirEntry, len(entries))
		for _, entry := range entries {
			f.entries[entry.Name()] = entry
		}
	}
	l.folders[dir] = f
	return f
}

// stamp returns the stamp of a plain file, or [fs.ErrNotExist] if nothing is there.
func (l *listing) stamp(name string) (none watcher.Stamp, err error) {
	entry, err := l.entry(name)
	switch {
	case name == "/" || err == nil && entry.IsDir():
		return none, errors.New("it is a folder; list the files in it")
	case err != nil:
		return none, err
	case !entry.Type().IsRegular():
		return none, errors.New("it is not a plain file")
	}
	info, err := entry.Info()
	if err != nil {
		return none, err
	}
	return watcher.StampOf(info), nil
}

// maxHints bounds the search for near names, which is slow in a large folder.
const maxHints = 20

// notFound returns the error for a missing file, which names one that may have been meant.
func (l *listing) notFound(name string) error {
	l.hints++
	if l.hints > maxHints {
		return errNoFile
	}
	meant := "/"
	for part := range strings.SplitSeq(name[1:], "/") {
		entries := l.folder(meant).entries
		if entries[part] == nil {
			names := slices.Sorted(maps.Keys(entries))
			if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(stem(n), stem(part)) }); i >= 0 {
				part = names[i]
			} else {
				part = yamlfile.Nearest(part, names)
			}
		}
		if part == "" {
			return errNoFile
		}
		meant = path.Join(meant, part)
	}
	return fmt.Errorf("%w; did you mean %s?", errNoFile, meant)
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
