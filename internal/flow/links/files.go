package links

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// files are what a built site has besides its pages: those that went live, and the repository's others.
type files struct {
	resolver
	tx     *store.Tx
	root   string
	pinned map[string]bool // false where a release says that nothing is there
}

func (v *View) newFiles(assets []ledger.Asset) files {
	f := files{v.resolver, v.tx, v.root, map[string]bool{}}
	for _, a := range assets {
		f.pinned[a.Path] = true
	}
	return f
}

func (f files) has(name string) bool {
	if there, known := f.pinned[name]; known {
		return there
	}
	type fileName string
	return store.Memo(f.tx, fileName(name), func() bool { // a campaign's pages have the same links
		if _, family := ledger.Locate(f.Settings, name); family != "" {
			return false // a page is there only if it is live
		}
		info, err := os.Stat(filepath.Join(f.root, filepath.FromSlash(name)))
		return err == nil && !info.IsDir()
	})
}

// moduleEndings are what a bundler tries after an import's path.
var moduleEndings = strings.Fields(".js .jsx .ts .tsx .mjs .json .vue .astro /index.js /index.jsx /index.ts /index.tsx")

// hasFile reports whether a pointer finds a file that is no page.
func (f files) hasFile(from entry, p page.Pointer) bool {
	switch {
	case p.Form == page.RefPointer || p.Form == page.PostPointer:
		return false
	case p.Form == page.PartialPointer || p.Form == page.FragmentPointer:
		return true // a theme or a template may find it where signoff does not look
	case p.IsInclude() && len(f.files(from, p)) == 0, f.Generator.Links.FromFile && !isAddress(p) && strings.HasPrefix(path.Join(path.Dir(from.Path[1:]), p.Path), "../"):
		return true // it is above the site, where signoff does not look
	case p.Form == page.AssetPointer || isAddress(p):
		return slices.ContainsFunc(f.servedFiles(from, p.Path), f.has)
	case p.Form == page.ImportPointer:
		name := f.files(from, p)[0]
		isCompiled := path.Ext(name) == ".js" && f.has(strings.TrimSuffix(name, ".js")+".ts")
		return f.has(name) || isCompiled || slices.ContainsFunc(moduleEndings, func(ending string) bool { return f.has(name + ending) })
	}
	return slices.ContainsFunc(f.files(from, p), f.has)
}

// servedFiles returns each file that may be served at an address in a page.
func (f files) servedFiles(from entry, address string) (names []string) {
	masters := f.MastersFolder(from.Path)
	if alias, rest, _ := strings.Cut(address, "/"); alias != "" && strings.ContainsAny(alias[:1], "~@") {
		return []string{path.Join(f.Project.Dir, rest), path.Join(f.Project.Dir, "src", rest), path.Join(f.Project.Dir, "src", alias[1:], rest), path.Join(masters, rest)}
	}
	if path.IsAbs(address) {
		type question struct {
			settings         *site.Settings
			masters, address string
		}
		return store.Memo(f.tx, question{f.Settings, masters, address}, func() []string { return f.filesAt(masters, address) })
	}
	place, isPage := f.Locate(from.Path)
	dirs := []string{path.Dir(from.Path)}
	if isPage && f.Generator.Links.SharesFiles {
		dirs = append(dirs, path.Dir(f.MasterPath(place)))
	}
	for _, dir := range dirs {
		// A browser starts from the page's address, which may be one folder deeper than its file.
		names = append(names, path.Join(dir, address), path.Join(dir, path.Base(place.Page), address))
	}
	names = append(names, f.filesAt(masters, path.Join(path.Dir(from.Address+"x"), address))...)
	if !f.Generator.Links.FromFile && !strings.HasPrefix(address, ".") { // a theme may look for it from the top
		names = append(names, f.filesAt(masters, "/"+address)...)
	}
	return names
}

// filesAt is servedFiles for an address from the site's top, in a page whose masters are in a folder.
func (r resolver) filesAt(masters, address string) (names []string) {
	address = path.Join("/", strings.TrimPrefix(path.Clean(address), r.Project.Base+"/"))
	region, rest := r.cutRegion(address)
	inMasters := path.Join(masters, rest)
	if region == "" || r.Project.FallsBack() {
		names = append(names, inMasters)
	}
	names = append(names, r.copyOf(inMasters, region), address)
	for _, root := range slices.Concat(r.Project.Static, r.Assets, []string{path.Join(r.Project.Dir, "assets")}) {
		names = append(names, path.Join("/", root, address), path.Join("/", root, address, "index.html"))
		if r.Project.FallsBack() {
			names = append(names, path.Join("/", root, rest))
		}
	}
	return names
}
