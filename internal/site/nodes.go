package site

import (
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
)

// An AEM page is the .content.xml in a folder of its name. A section of them is written
// "jcr_root/content/shop/en/{page}/.content.xml". Its Place.Page keeps the file's stem, as in
// "faqs/.content", so that the language's root, ".content", is a page like any other.

const (
	nodeStem   = ".content"
	nodeSuffix = "/" + docview.FileName
	// PartsFolder holds the files that are part of the page or picture whose folder it is in.
	PartsFolder = "_jcr_content"
)

// fragmentRoots hold what pages include.
var fragmentRoots = []string{"/content/dam", "/content/experience-fragments"}

// isNodePage reports whether a stem, from its section's folder, is that of a page or of a folder
// of pages. Parts of a page, access rules, pictures and downloads have such files too.
func isNodePage(stem string) bool {
	dir, base := path.Split(stem)
	for part := range strings.SplitSeq(dir, "/") {
		if strings.Contains(docview.UnescapeFileName(part), ":") || IsAssetURL(part) {
			return false
		}
	}
	return base == nodeStem
}

// IsPartOfNode reports whether a file is a part of an AEM page, or describes a picture or a download.
func IsPartOfNode(name string) bool {
	return strings.Contains(name, "/"+PartsFolder+"/") || strings.HasSuffix(name, nodeSuffix) && IsAssetURL(path.Dir(name))
}

// HasNodes reports whether the layout has AEM's pages.
func (s *Settings) HasNodes() bool {
	return slices.ContainsFunc(s.sections, func(sec section) bool { return sec.master.nodes })
}

// IsNodePage reports whether the layout takes a site path for an AEM page, fragment or folder.
func (s *Settings) IsNodePage(name string) bool {
	if !strings.HasSuffix(name, nodeSuffix) {
		return false
	}
	_, sec := s.matchSection(name)
	return sec != nil && sec.master.nodes
}

// ParentPage returns the site path of the page or folder that an AEM page lies below.
// It is "" for the root of a language, and for any other file.
func (s *Settings) ParentPage(name string) string {
	if !s.IsNodePage(name) {
		return ""
	}
	place, _ := s.matchSection(name)
	if _, stem := s.sectionOf(place); stem == nodeStem {
		return ""
	}
	return path.Dir(path.Dir(name)) + nodeSuffix
}

// IsFragment reports whether a site path is in a section of experience fragments or content fragments.
func (s *Settings) IsFragment(name string) bool {
	_, sec := s.matchSection(name)
	return sec != nil && sec.holdsFragments()
}

func (sec *section) holdsFragments() bool {
	node := NodePath(sec.master.dir())
	return sec.master.nodes && slices.ContainsFunc(fragmentRoots, func(root string) bool { return within(node, root) })
}

// sharesFragments reports whether a region has no copies in a section. Where fragments have a folder
// for each language, and not for each region, a live copy shows those of what it follows.
func (s *Settings) sharesFragments(sec *section, r Region) bool {
	if !sec.holdsFragments() || strings.Contains(sec.region.prefix, "{region}") {
		return false
	}
	if parent, follows := s.Region(r.From); follows {
		return ReadAlike(r.Language, parent.Language)
	}
	return ReadAlike(r.Language, s.Language)
}

// languageFolder returns what stands for {language} in a region's paths. AEM names a language's folders alike everywhere.
func (s *Settings) languageFolder(sec *section, r Region, written string) string {
	switch {
	case s.sharesFragments(sec, r): // it takes none of them, and a page that is not taken still has an address
		return strings.ReplaceAll(r.Name, "/", "--") + "--"
	case sec.holdsFragments() && NamesLanguage(path.Base(r.Name)):
		return path.Base(r.Name)
	}
	return written
}

// Holder returns the region whose copy of the page at a site path serves a region, or "" for the master.
// That is the region itself, unless it shares fragments with what it follows.
func (s *Settings) Holder(name, region string) string {
	_, sec := s.matchSection(name)
	r, _ := s.Region(region)
	for sec != nil && r.Name != "" && s.sharesFragments(sec, r) {
		r, _ = s.Region(r.From)
	}
	return r.Name
}

// Structure returns, sorted, the site paths of the nodes that lie above the languages' roots: a site's own page,
// its countries' and the folder of its language masters. Their files belong to no region, and are the master's.
func (s *Settings) Structure() []string { return s.structure }

func (s *Settings) listStructure() {
	for _, sec := range s.sections {
		if !sec.master.nodes {
			continue
		}
		top := commonFolder(sec.master.dir(), sec.region.dir())
		for _, t := range sec.templates() {
			for dir := path.Dir(t.dir()); within(dir, top) && !isRepositoryFolder(dir); dir = path.Dir(dir) {
				if !s.IsNodePage(dir + nodeSuffix) {
					s.structure = append(s.structure, dir)
				}
			}
		}
	}
	s.structure = slices.Compact(slices.Sorted(slices.Values(s.structure)))
}

// isRepositoryFolder reports whether a folder is one that AEM comes with, and so no site's own.
func isRepositoryFolder(dir string) bool {
	node := NodePath(dir)
	return node == "/" || node == "/content" || slices.Contains(fragmentRoots, node)
}

// StructureFiles returns the .content.xml of each node of [Settings.Structure], and the folder of its other files.
func (s *Settings) StructureFiles() (files, dirs []string) {
	for _, dir := range s.structure {
		files, dirs = append(files, dir+nodeSuffix), append(dirs, dir+"/"+PartsFolder)
	}
	return files, dirs
}

// structureOf returns the node of [Settings.Structure] that has a file, or "".
func (s *Settings) structureOf(name string) string {
	dir, _, isPart := strings.Cut(name, "/"+PartsFolder+"/")
	if !isPart {
		dir = strings.TrimSuffix(name, nodeSuffix)
	}
	if _, found := slices.BinarySearch(s.structure, dir); !found || dir == name {
		return ""
	}
	return dir
}

// commonFolder returns the deepest folder that holds both, or is one of them.
func commonFolder(a, b string) string {
	for len(a) > 1 && !within(b, a) {
		a = path.Dir(a)
	}
	return a
}
