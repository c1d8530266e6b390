package site

import (
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// CheckLayout returns an error if the layout misses pages that the tree has, as
// when a folder's name is mistyped. A site with no content yet fits any layout.
func (s *Settings) CheckLayout(tree fs.FS) error {
	f := layoutCheck{Settings: s, files: tree}
	for i := range s.sections {
		sec := &s.sections[i]
		check := f.checkMasters
		switch {
		case sec.master.oneFile:
			check = f.checkOneFile
		case f.hasPages(sec.master):
			check = f.checkCopies
		case f.needsNoMaster(sec):
			continue
		}
		if err := check(sec); err != nil {
			return err
		}
	}
	return nil
}

// CheckMasterFolders returns an error if a master's folder is absent and one with a
// similar name has pages. Unlike CheckLayout, it is cheap enough for every reload.
func (s *Settings) CheckMasterFolders(tree fs.FS) error {
	for i := range s.sections {
		sec, f := &s.sections[i], layoutCheck{Settings: s, files: tree}
		if _, err := fs.Stat(tree, inFS(sec.master.dir())); err == nil || sec.master.oneFile || f.needsNoMaster(sec) {
			continue
		}
		if sec.region.hasRegionFolder() { // none of those is the master's misspelt, and they may be large
			f.passedOver = lists.Map(sec.copies, template.dir)
		}
		near, isMistake := f.nearestFolder(sec.master.dir())
		if isMistake && yamlfile.Nearest(sec.master.dir(), []string{near}) != "" {
			return sec.noFolder(near)
		}
	}
	return nil
}

// A layoutCheck compares the layout with a site's files.
type layoutCheck struct {
	*Settings
	files      fs.FS
	passedOver []string // folders that count as having no pages
}

func inFS(name string) string { return path.Join(".", name) }

func layoutError(line int, format string, args ...any) error {
	return &yamlfile.Error{File: File, Line: line, Err: fmt.Errorf(format, args...)}
}

func (sec *section) noFolder(near string) error {
	return layoutError(sec.masterLine, "the master's folder %s does not exist, and the nearest is %s; correct the layout, or make the folder", inFS(sec.master.dir()), inFS(near))
}

// builtFolders hold what generators make of the pages.
var builtFolders = []string{"public", "_site", "build", "dist", "out"}

// pagesIn yields the files below dir that are in a page's format.
func (f layoutCheck) pagesIn(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// A folder that cannot be listed is for a scan to report.
		_ = fs.WalkDir(f.files, inFS(dir), func(name string, entry fs.DirEntry, _ error) error {
			name = path.Join("/", name)
			switch {
			case slices.Contains(f.passedOver, name):
				return fs.SkipDir
			case entry == nil, name == dir:
			case entry.IsDir() && (f.Skip(name, true) || f.Reserved(name) || slices.Contains(builtFolders, entry.Name()) && !f.IsInLayoutPath(name)):
				return fs.SkipDir
			case !entry.IsDir() && page.Supported(name) && !f.Skip(name, false) && !f.Reserved(name) && !yield(name):
				return fs.SkipAll
			}
			return nil
		})
	}
}

// endings returns, for each page that the layout gives to one of the templates,
// the part of its path that a master and its copies share: "/campaigns/sale.md".
func (f layoutCheck) endings(templates ...template) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, t := range templates {
			for name := range f.pagesIn(t.dir()) {
				place, ok := f.Locate(name)
				_, shared := f.sectionOf(place)
				if ok && t.path(shared, place.Ext) == name && !yield("/"+shared+"."+place.Ext) {
					return
				}
			}
		}
	}
}

func (f layoutCheck) hasPages(t template) bool {
	for range f.endings(t) {
		return true
	}
	return false
}

// findPageLeftOut returns a page below dir that the layout leaves out, or "". A project's own files do not count.
func (f layoutCheck) findPageLeftOut(dir string) string {
	for name := range f.pagesIn(dir) {
		ofProject := IsRepositoryFile(name) || dir == "/" && page.FormatOf(name).Class != page.Prose
		if _, ok := f.Locate(name); !ok && !ofProject {
			return name
		}
	}
	return ""
}

// nearestFolder returns the existing folder that dir most likely stands for.
// isMistake says that it is not dir, and has pages that the layout leaves out.
func (f layoutCheck) nearestFolder(dir string) (near string, isMistake bool) {
	near = "/"
	parts := strings.Split(inFS(dir), "/")
	for i, part := range parts {
		entries, _ := fs.ReadDir(f.files, inFS(near))
		if part == "." || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == part }) {
			near = path.Join(near, part)
			continue
		}
		var others, complete []string // those with pages that are left out, and those that have the rest of the path too
		rest := path.Join(parts[i+1:]...)
		for _, e := range entries {
			sibling := path.Join(near, e.Name())
			if !e.IsDir() || f.findPageLeftOut(sibling) == "" {
				continue
			}
			others = append(others, e.Name())
			if rest != "" && f.findPageLeftOut(path.Join(sibling, rest)) != "" {
				complete = append(complete, e.Name())
			}
		}
		switch guess := yamlfile.Nearest(part, others); {
		case guess != "":
			near = path.Join(near, guess)
		case len(complete) > 0:
			near = path.Join(near, complete[0])
		case near != "/" && slices.Contains(others, f.Language):
			return path.Join(near, f.Language), true
		case near != "/" && len(others) > 0:
			return path.Join(near, others[0]), true
		default:
			return near, near != "/" && f.findPageLeftOut(near) != ""
		}
	}
	return near, near != dir && f.findPageLeftOut(near) != ""
}

// checkMasters is for a section in which the layout finds no master.
func (f layoutCheck) checkMasters(sec *section) error {
	dir := sec.master.dir()
	near, isMistake := f.nearestFolder(dir)
	if near != dir {
		if isMistake {
			return sec.noFolder(near)
		}
		return f.findMastersOfCopies(sec)
	}
	if leftOut := f.findPageLeftOut(dir); leftOut != "" {
		return layoutError(sec.masterLine, "no master fits the layout, although the folder %s has pages such as %s; correct the layout's folder or extension, or ignore them", inFS(dir), leftOut[1:])
	}
	return nil
}

// findMastersOfCopies looks in the whole site for the master of one of the section's copies.
func (f layoutCheck) findMastersOfCopies(sec *section) error {
	endings := slices.Sorted(f.endings(sec.copies...))
	for name := range f.pagesIn("/") {
		if _, ok := f.Locate(name); !ok && endingIn(name, endings) != "" {
			return sec.noFolder(strings.TrimSuffix(name, endingIn(name, endings)))
		}
	}
	return nil
}

// endingIn returns the longest of the sorted endings that name has, or "".
func endingIn(name string, endings []string) string {
	for i := range name {
		if _, found := slices.BinarySearch(endings, name[i:]); found {
			return name[i:]
		}
	}
	return ""
}

// checkCopies looks elsewhere for the copies of each region that has none where the layout says.
func (f layoutCheck) checkCopies(sec *section) error {
	var lacking []int
	for i, t := range sec.copies {
		if !f.hasPages(t) {
			lacking = append(lacking, i)
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	// A language's root in AEM ends as any node's file does, and so is no sign of a copy.
	endings := slices.DeleteFunc(slices.Sorted(f.endings(sec.master)), func(ending string) bool { return ending == nodeSuffix })
	for name := range f.pagesIn("/") {
		if place, ok := f.Locate(name); ok && place.Role == Regional || sec.master.nodes && !isOfSameSite(name, sec.master.dir()) {
			continue
		}
		for _, i := range lacking {
			region := f.Regions[i].Name
			if looksLikeCopy(name, region, endings) {
				return layoutError(sec.regionLine, "the layout looks for the copies of %s at %s, but they are in %s, as %s is; correct the layout, or move or ignore them",
					region, sec.copies[i], inFS(path.Dir(name)), name[1:])
			}
		}
	}
	return nil
}

// isOfSameSite reports whether a file is in the folder of /content, or of a root of fragments, that holds dir.
// AEM has folders that are named after languages all over its repository, as for tags, dictionaries and other sites.
func isOfSameSite(name, dir string) bool {
	top := NodePath(dir)
	for !isRepositoryFolder(path.Dir(top)) {
		top = path.Dir(top)
	}
	return within(NodePath(name), top)
}

// looksLikeCopy reports whether a path ends as a master's does, and has a region's name as a folder or a suffix.
func looksLikeCopy(name, region string, endings []string) bool {
	ext := path.Ext(name)
	if stem, ok := strings.CutSuffix(name, "."+region+ext); ok {
		return endingIn(stem+ext, endings) != ""
	}
	_, below, ok := strings.Cut(name, "/"+region+"/")
	return ok && endingIn("/"+below, endings) != ""
}

var repositoryFile = lazy.Regexp(`(?i)^(readme|changelog|changes|contributing|code.of.conduct|license|licence|security|maintainers|governance|support|authors|notice|agents)([._-].*)?$`)

// IsRepositoryFile reports whether a file is named like those that describe a repository, such as README.md.
func IsRepositoryFile(name string) bool { return repositoryFile().MatchString(path.Base(name)) }
