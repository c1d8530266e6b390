package site

import (
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

// A FileClass says what a path is to the site, by its name alone.
type FileClass struct {
	// Content is set where what is live stands in for the working file.
	Content bool
	Region  string // whose own file it is; "" for the master's
	// Mark is what the path has in the place of a region's name, if anything: "de" in docs/de/a.png,
	// and also "img" in docs/img/a.png. Foreign is set if that names a language which is no region.
	Mark    string
	Foreign bool
	// Refusal says why the file never goes live, with any remedy. It is "" only for content.
	Refusal string
}

// IsContent reports whether a site path belongs to the content, so that a build must take it from what
// is live and never from the working tree. That holds for pages, for the other files in their folders,
// and for the secrets and backups there, which are never live. It does not hold for the rest of the repository.
func (s *Settings) IsContent(sitePath string) bool { return s.Classify(sitePath).Content }

// Classify says whose file a site path is, and whether it may go live. A page is always content.
func (s *Settings) Classify(name string) FileClass {
	if s.Reserved(name) {
		return FileClass{Refusal: "it is one of signoff's own files"}
	}
	c, folder := s.findOwner(name)
	if place, ok := s.Locate(name); ok && page.Supported(name) {
		return FileClass{Content: true, Region: place.Region, Mark: c.Mark}
	}
	switch {
	case folder == "":
		return FileClass{Refusal: "it is outside the layout in " + File + ", so a build takes it from the repository"}
	case s.isToolOutput(name, folder):
		return FileClass{Refusal: "it is in a folder that a generator or a package manager writes"}
	case s.isPrivate(name):
		c.Refusal = "private in " + File + " names it"
	case mayBeSecret(name):
		c.Refusal = "it may be a key, a database or a backup"
	case isLeftover(name):
		c.Refusal = "an editor or the system left it behind"
	case s.isHidden(name) && !isReadHidden(name):
		return FileClass{Refusal: "it is hidden, so a build takes it from the repository"}
	case folder == "/" && (s.isIgnored(name, false) || !isServed(name)):
		return FileClass{Refusal: "the pages share the site's root with the rest of the project, so a build takes it from the repository"}
	}
	c.Content = true
	return c
}

// findOwner returns whose file a path is, and the layout's folder that makes it so, or "" if none does.
// A section that is only for data shares its folder with other things, and so claims no other file.
func (s *Settings) findOwner(name string) (c FileClass, folder string) {
	stem := name
	if ext := path.Ext(name); ext != path.Base(name) {
		stem = strings.TrimSuffix(name, ext)
	}
	best, literal := -1, 0 // literal is how much of the path the master's template spells out
	try := func(t template, region string, ownsFolder bool) {
		t.ext = ""
		rank := -1
		if _, ok := t.match(stem, ""); ok {
			rank = t.specificity()
		} else if ownsFolder && within(name, t.dir()) {
			rank = template{prefix: t.dir()}.specificity()
		}
		if rank > best {
			c.Region, folder, best, literal = region, t.dir(), rank, len(t.dir())
		}
	}
	sections := s.folderSections()
	for _, sec := range sections {
		try(sec.master, "", true)
		ownsFolder := sec.region.hasRegionFolder()
		for i, t := range sec.copies {
			try(t, s.Regions[i].Name, ownsFolder)
		}
	}
	if c.Region != "" {
		return c, folder
	}
	if node := s.structureOf(name); node != "" {
		return c, node
	}
	for _, sec := range sections {
		if sec.master.nodes && folder == "" { // ca and de are countries there, and a site has other trees than languages
			continue
		}
		marks, end := sec.marksIn(stem, literal)
		if _, isMasters := sec.master.match(stem, sec.master.ext); marks == nil || isMasters && end > len(stem)-len(sec.master.suffix) {
			continue
		}
		c.Mark, c.Foreign = strings.Join(marks, "/"), slices.ContainsFunc(marks, s.namesLanguage)
		if c.Foreign && sec.region.hasRegionFolder() {
			return c, path.Dir(name)
		}
		if c.Foreign {
			break
		}
	}
	return c, folder
}

func (s *Settings) folderSections() (sections []*section) {
	for i := range s.sections {
		if sec := &s.sections[i]; !sec.master.oneFile && !sec.holdsData() {
			sections = append(sections, sec)
		}
	}
	return sections
}

// marksIn returns what stands for the region in a stem, past its first bytes, and where the last of it ends.
func (sec *section) marksIn(stem string, from int) (marks []string, end int) {
	found := sec.anyRegion.FindStringSubmatchIndex(stem)
	for i := 2; i < len(found); i += 2 {
		if found[i] >= from {
			marks, end = append(marks, stem[found[i]:found[i+1]]), found[i+1]
		}
	}
	return marks, end
}

// hasRegionFolder reports whether the template gives each region a folder of its own.
func (t template) hasRegionFolder() bool { return placeholder().MatchString(t.dir()) }

// RegionFolderGlobs returns patterns, as for [path.Match], that fit the folder of any language, a region or not.
func (s *Settings) RegionFolderGlobs() (globs []string) {
	escape := strings.NewReplacer("[", `\[`, "?", `\?`).Replace
	for _, sec := range s.folderSections() {
		if sec.region.hasRegionFolder() && !sec.region.nodes {
			globs = append(globs, placeholder().ReplaceAllString(escape(sec.region.dir()), "*"))
		}
	}
	return globs
}

// IsInnerPage reports whether a page lies in a folder below that of its section.
func (s *Settings) IsInnerPage(p Place) bool {
	sec, name := s.sectionOf(p)
	return strings.Contains(name+sec.master.suffix, "/")
}

// isToolOutput reports whether a file of one of the layout's folders is in a folder that a program fills.
// Names such as "build" and "public" suit a section of a site too, so they count only where the project has its own files.
func (s *Settings) isToolOutput(name, folder string) bool {
	for dir := path.Dir(name); len(dir) > 1 && !s.IsInLayoutPath(dir); dir = path.Dir(dir) {
		if slices.Contains([]string{"node_modules", "_site", "__pycache__"}, path.Base(dir)) {
			return true
		}
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(path.Dir(name)[len(folder):], "/"), "/")
	top := path.Join(folder, first)
	isBuilt := slices.Contains(builtFolders, first) || slices.Contains([]string{"site", "resources", "vendor"}, first)
	return isBuilt && (folder == "/" || s.isIgnored(top, true)) && !slices.Contains(s.Assets, top[1:])
}
