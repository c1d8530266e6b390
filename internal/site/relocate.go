package site

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

// Relocate returns a pointer of the master, or a parent's copy, at a site path as its copy
// in a region must write it to find the same file, or that file's copy.
//
// A picture among the masters stays as it is, since it goes live beside the copy too.
func (s *Settings) Relocate(master, region string, p page.Pointer) page.Pointer {
	if path.IsAbs(p.Path) && s.IsNodePage(master) {
		p.Path = s.relocateNode(master, region, p.Path)
		return p
	}
	if p.Path == "" || path.IsAbs(p.Path) || !s.isFromFile(p) && p.Form != page.SnippetPointer {
		return p
	}
	place, ok := s.Locate(master)
	if !ok {
		return p
	}
	from, to := path.Dir(master), path.Dir(s.CopyPath(place, region))
	if p.Form == page.SnippetPointer {
		from, to = s.Project.Dir, s.Project.Dir
	}
	// Levels are added so that a path which leaves the site is not cut short at its root.
	const above = "/.../.../.../..."
	target := path.Join(above, from, p.Path)
	inSite := strings.TrimPrefix(target, above)
	sec, _ := s.sectionOf(place)
	own := sec.templates()[1+slices.Index(s.RegionNames(), place.Region)]
	switch other, isPlaced := s.Locate(inSite); {
	case isPlaced && other.Region == place.Region && page.Supported(inSite):
		if p.Form == page.LinkPointer && from == to { // the generator finds the page's translation by its suffix
			return p
		}
		target = above + s.CopyPath(other, region)
	case p.Form == page.AssetPointer && inSite != target && within(inSite, own.dir()):
		return p
	}
	if path.Join(above, to, p.Path) == target {
		return p
	}
	relative, err := filepath.Rel(above+to, target)
	if err != nil {
		return p
	}
	isExplicit := strings.HasPrefix(p.Path, ".")
	p.Path = filepath.ToSlash(relative)
	if isExplicit && !strings.HasPrefix(p.Path, "../") {
		p.Path = "./" + p.Path
	}
	return p
}

// relocateNode leads an address in the tree of an AEM page's own region into another's. A fragment is
// shared by all who read its language, so only a translation is led to its own, and a picture stays.
func (s *Settings) relocateNode(source, region, address string) string {
	place, _ := s.Locate(source)
	r, _ := s.Region(region)
	file := s.NodeFile(address)
	for i := range s.sections {
		sec, from, to := &s.sections[i], place.Region, region
		if !sec.master.nodes {
			continue
		}
		if sec.holdsFragments() {
			if !s.IsFragment(file) || ReadAlike(s.SourceLanguage(source), r.Language) {
				continue
			}
			from, to = s.Holder(file, from), s.Holder(file, to)
		}
		root := func(region string) string {
			return NodePath(sec.templates()[1+slices.Index(s.RegionNames(), region)].dir())
		}
		rest, isBelow := strings.CutPrefix(address, root(from))
		if !isBelow || rest != "" && !strings.ContainsAny(rest[:1], "/.?#") {
			continue
		}
		if other, isPlaced := s.Locate(file); !isPlaced || other.Region == from { // a region's folder may lie in its master's
			return root(to) + rest
		}
	}
	return address
}

// isFromFile reports whether a relative pointer names a file from its page's folder.
func (s *Settings) isFromFile(p page.Pointer) bool {
	switch p.Form {
	case page.ImportPointer:
		return true
	case page.AssetPointer:
		return !strings.ContainsAny(p.Path[:1], "~@") // which start a bundler's aliases
	case page.LinkPointer:
		isShared := s.Generator.Links.SharesFiles && s.Project.FallsBack()
		return page.FormatOf(p.Path).Class == page.Prose || s.Generator.Links.FromFile && IsAssetURL(p.Path) && !isShared
	}
	return false
}

// MastersFolder returns the folder of the masters of a page's section.
func (s *Settings) MastersFolder(name string) string {
	if len(s.sections) == 1 {
		return s.sections[0].master.dir()
	}
	place, _ := s.Locate(name)
	sec, _ := s.sectionOf(place)
	return sec.master.dir()
}
