package packages

import (
	"cmp"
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
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/watcher"
)

// A Recipe says what to build.
type Recipe struct {
	vault.Properties
	Paths      []string
	Children   bool // a folder brings all below it, a page the folder of its name, and an AEM page its child pages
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
	tree := vault.Tree{Read: src.read, Exists: src.has, Roots: servedRoots(s), Mount: vault.MountOf(s), Below: src.below}
	for _, name := range r.Paths {
		files, err := src.expand(name, r.Children)
		if err != nil {
			return built, fmt.Errorf("pack %s: %w", name, err)
		}
		for _, file := range files {
			built.Paths = append(append(built.Paths, file), tree.Parts(file)...)
		}
	}
	built.Paths = slices.Compact(slices.Sorted(slices.Values(built.Paths)))
	if r.References {
		var broken []vault.Broken
		if built.Paths, broken, err = vault.Closure(built.Paths, tree); err != nil {
			return built, err
		}
		built.Broken = append(built.Broken, broken...)
	}
	place, err := l.prepareFile(r.Properties)
	if err == nil {
		find := Finder(folder)
		contents := vault.Contents{Mount: tree.Mount, Mode: r.Mode, Files: built.Paths, Packing: packing, Find: func(name string) (vault.Source, error) {
			file, err := find(name)
			return file, cmp.Or(ctx.Err(), err)
		}}
		err = disk.Write(place, 0o666, func(w io.Writer) error { return vault.Write(w, r.Properties, contents) })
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
	const maxText = 256 << 20
	data, _, err := s.folder.Read(name, maxText)
	return data, err
}

// mayPack reports whether a path may be packed: it is content, or a workflow.
func (s source) mayPack(name string, dir bool) bool {
	if vault.IsNodeFile(name) && !dir { // it is not hidden, and stands for its folder
		name, dir = path.Dir(name), true
	}
	if watcher.Litter(path.Base(name)) {
		return false
	}
	return strings.HasPrefix(name+"/", "/"+site.WorkflowsDir+"/") || !s.settings.Reserved(name) && !s.settings.Skip(name, dir)
}

func (s source) has(name string) bool {
	_, err := s.folder.Stat(name)
	return err == nil && s.mayPack(name, false)
}

// locate returns the site path of what one of AEM's paths or addresses names. Any other name stays as it is.
func (s source) locate(name string) string {
	if slices.Contains(strings.Split(name, "/"), "..") {
		return name
	}
	named, _ := s.settings.FileNamed(name)
	node := site.PageNode(name)
	for _, place := range []string{name, named, s.settings.NodeFolder(path.Join("/", name)), s.settings.NodeFolder(node)} {
		if _, err := os.Lstat(filepath.Join(s.root, place)); place != "" && err == nil {
			return place
		}
	}
	if page := path.Join("/", docview.FilePath(node), docview.FileName); s.has(page) { // the layout does not know of AEM
		return page
	}
	return name
}

// below returns all the files of a folder that may not be there.
func (s source) below(dir string) []string {
	if info, err := os.Lstat(filepath.Join(s.root, dir)); err != nil || !info.IsDir() {
		return nil
	}
	files, err := s.walk(dir, true)
	if err != nil { // so that packing fails on it: in AEM, a page without its parts would delete them
		return []string{dir}
	}
	return files
}

// expand returns the files that a path stands for. Without children, a folder stands for those directly in it.
func (s source) expand(name string, children bool) (files []string, err error) {
	name = s.locate(filepath.ToSlash(strings.TrimPrefix(strings.TrimSpace(name), s.root+string(filepath.Separator))))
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
	if base := path.Base(below); base == "index" || base == "_index" || vault.IsNodeFile(name) {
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
