package watcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Tree is the part of a directory that matters. Its paths are slash-separated,
// from Root, with a leading slash.
type Tree struct {
	Root string
	// Dirs are the folders taken with all that is below them. One may be "/",
	// or not exist yet. Files directly in Root always belong to the tree.
	Dirs []string
	// Files are taken without what lies beside them. One may not exist yet.
	Files []string
	// Skip, if not nil, leaves out a file or a whole folder.
	Skip func(path string, dir bool) bool
	// Hidden, if not nil, takes a file or folder that [Litter] would leave out.
	Hidden func(path string, dir bool) bool
	// Other, if not nil, hears of each link, pipe or device that Walk passes over.
	Other func(path string)
}

// File is a regular file of a Tree.
type File struct {
	Path  string
	Stamp Stamp
}

// Litter reports whether a file or folder name is hidden, or is one that
// editors use while they save.
func Litter(name string) bool {
	return strings.HasPrefix(name, ".") ||
		strings.HasSuffix(name, "~") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") ||
		strings.HasSuffix(name, "___jb_tmp___") ||
		strings.HasSuffix(name, "___jb_old___") ||
		strings.HasPrefix(name, "~$") || // Word's lock file
		name == "4913" // vim's probe of whether it may write in a folder
}

// Walk lists the tree's regular files, each folder in order of name. It follows
// no symbolic link below Root. A missing root or an unreadable folder is an
// error, so that neither can be mistaken for a deletion.
func (t Tree) Walk() ([]File, error) {
	t = t.clean()
	var files []File
	if err := t.walk("/", &files); err != nil {
		return nil, err
	}
	// A root that went away meanwhile has left the list short.
	if _, err := t.statRoot(); err != nil {
		return nil, err
	}
	return files, nil
}

func (t Tree) walk(dir string, files *[]File) error {
	entries, err := os.ReadDir(t.onDisk(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("list %s: %w", dir, err)
	}
	for _, entry := range entries {
		p := child(dir, entry.Name())
		switch {
		case entry.IsDir() && t.holds(p, true):
			if err := t.walk(p, files); err != nil {
				return err
			}
		case entry.Type().IsRegular() && t.holds(p, false):
			info, err := entry.Info()
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err != nil {
				return fmt.Errorf("list %s: %w", dir, err)
			}
			*files = append(*files, File{p, StampOf(info)})
		case entry.Type()&fs.ModeSymlink != 0 && t.leadsToDir(p):
			return fmt.Errorf("list %s: it is a symbolic link, which is not followed; put the folder itself there", p)
		case t.Other != nil && !entry.IsDir() && t.holds(p, false):
			t.Other(p)
		}
	}
	return nil
}

func (t Tree) statRoot() (fs.FileInfo, error) {
	info, err := os.Stat(t.Root)
	if err != nil {
		return nil, fmt.Errorf("the folder %s is gone or unreadable; put it back or mount it again: %w", t.Root, err)
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", t.Root)
	}
	return info, nil
}

// holds reports whether an entry belongs to the tree, given that its folder does.
func (t Tree) holds(p string, dir bool) bool {
	if Litter(path.Base(p)) && (t.Hidden == nil || !t.Hidden(p, dir)) {
		return false
	}
	inside := slices.ContainsFunc(t.Dirs, func(d string) bool { return below(p, d) })
	if !inside && (dir && !t.leadsToDir(p) || !dir && strings.LastIndexByte(p, '/') > 0 && !slices.Contains(t.Files, p)) {
		return false
	}
	return t.Skip == nil || !t.Skip(p, dir)
}

// leadsToDir reports whether p is one of Dirs or on the way to one, or to one of Files.
func (t Tree) leadsToDir(p string) bool {
	return slices.ContainsFunc(t.Dirs, func(d string) bool { return d == p || below(d, p) }) ||
		slices.ContainsFunc(t.Files, func(f string) bool { return below(f, p) })
}

func (t Tree) clean() Tree {
	t.Root = filepath.Clean(t.Root)
	t.Dirs = slices.Clone(t.Dirs)
	for i, d := range t.Dirs {
		t.Dirs[i] = path.Clean("/" + d)
	}
	return t
}

func (t Tree) onDisk(p string) string { return filepath.Join(t.Root, filepath.FromSlash(p)) }

func child(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

// below reports whether p is strictly inside dir.
func below(p, dir string) bool {
	return len(p) > len(dir) && strings.HasPrefix(p, dir) && (dir == "/" || p[len(dir)] == '/')
}
