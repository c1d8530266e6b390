package packages

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/exchange/vault"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/watcher"
)

// A Recipe says what to build.
type Recipe struct {
	vault.Properties
	Paths      []string
	Children   bool // a folder brings all below it, and a page the folder of its name
	References bool // each file brings all that it refers to
	Mode       vault.Mode
}

// Built is a package that has been built.
type Built struct {
	Entry
	Paths  []string       `json:"paths"`
	Broken []vault.Broken `json:"broken"`
}

// Build puts a package of the site's files in the library, in place of any with the same id.
// It tells packing of each file that it comes to.
func (l Library) Build(ctx context.Context, s *site.Settings, r Recipe, packing func(done, total int)) (Built, error) {
	built := Built{Broken: []vault.Broken{}}
	if err := r.Check(); err != nil {
		return built, err
	}
	folder, err := disk.Open(l.Root)
	if err != nil {
		return built, err
	}
	defer folder.Close()
	src := source{l.Root, s, folder}
	for _, name := range r.Paths {
		files, err := src.expand(name, r.Children)
		if err != nil {
			return built, fmt.Errorf("pack %s: %w", name, err)
		}
		built.Paths = append(built.Paths, files...)
	}
	built.Paths = slices.Compact(slices.Sorted(slices.Values(built.Paths)))
	if r.References {
		var broken []vault.Broken
		if built.Paths, broken, err = vault.Closure(built.Paths, vault.Tree{Read: src.read, Exists: src.has, Roots: servedRoots(s)}); err != nil {
			return built, err
		}
		built.Broken = append(built.Broken, broken...)
	}
	place, err := l.prepareFile(r.Properties)
	if err == nil {
		done := 0
		err = disk.Write(place, 0o666, func(w io.Writer) error {
			return vault.Write(w, r.Properties, r.Mode, built.Paths, func(name string) (vault.Content, error) {
				packing(done, len(built.Paths))
				done++
				data, info, err := folder.Read(name, vault.MaxFile)
				if err != nil {
					return vault.Content{}, err
				}
				return vault.Content{Data: data, Executable: info.Mode()&0o100 != 0}, ctx.Err()
			})
		})
	}
	built.Entry = describe(place)
	return built, err
}

// servedRoots returns the folders that a site generator may serve as "/": the
// master's and those above it, and the assets'.
func servedRoots(s *site.Settings) (roots []string) {
	for dir := path.Dir(s.MasterPath(site.Place{Page: "page", Ext: "md"})); dir != "/"; dir = path.Dir(dir) {
		roots = append(roots, dir)
	}
	for _, dir := range slices.Concat(s.Assets, []string{"static", "public"}) {
		roots = append(roots, path.Join("/", dir))
	}
	return roots
}

type source struct {
	root     string
	settings *site.Settings
	folder   *disk.Folder
}

func (s source) read(name string) ([]byte, error) {
	data, _, err := s.folder.Read(name, vault.MaxFile)
	return data, err
}

// mayPack reports whether a path may be packed: it is content, or a workflow.
func (s source) mayPack(name string, dir bool) bool {
	if watcher.Litter(path.Base(name)) {
		return false
	}
	return strings.HasPrefix(name+"/", "/"+site.WorkflowsDir+"/") || !s.settings.Reserved(name) && !s.settings.Skip(name, dir)
}

func (s source) has(name string) bool {
	_, err := s.folder.Stat(name)
	return err == nil && s.mayPack(name, false)
}

// expand returns the files that a path stands for. Without children, a folder stands for those directly in it.
func (s source) expand(name string, children bool) (files []string, err error) {
	name = filepath.ToSlash(strings.TrimPrefix(strings.TrimSpace(name), s.root+string(filepath.Separator)))
	if slices.Contains(strings.Split(name, "/"), "..") {
		return nil, errors.New(`it holds ".."; give the path from the site's root`)
	}
	name = path.Join("/", name)
	info, err := os.Lstat(filepath.Join(s.root, name))
	switch {
	case err != nil:
		return nil, fmt.Errorf("there is no such file or folder in %s", s.root)
	case !s.mayPack(name, info.IsDir()):
		return nil, errors.New("it is hidden, ignored, or one of signoff's own files")
	case info.IsDir():
		files, err = s.walk(name, children)
		if err == nil && files == nil {
			err = errors.New("the folder has no files of its own; --children takes those of its folders")
		}
		return files, err
	}
	if _, err := s.folder.Stat(name); err != nil || !children {
		return []string{name}, err
	}
	below := strings.TrimSuffix(name, path.Ext(name))
	if base := path.Base(below); base == "index" || base == "_index" {
		below = path.Dir(name)
	}
	if info, absent := os.Lstat(filepath.Join(s.root, below)); absent == nil && info.IsDir() {
		files, err = s.walk(below, true)
	}
	return append(files, name), err
}

func (s source) walk(top string, deep bool) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(filepath.Join(s.root, top)), ".", func(rel string, entry fs.DirEntry, err error) error {
		switch name := path.Join(top, rel); {
		case err != nil || rel == ".":
			return err
		case entry.IsDir() && (!deep || !s.mayPack(name, true)):
			return fs.SkipDir
		case entry.Type().IsRegular() && s.mayPack(name, false):
			files = append(files, name)
		}
		return nil
	})
	return files, err
}
