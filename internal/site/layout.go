package site

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

// Role is the part that a file plays in the layout.
type Role string

// The roles, as launchers name them.
const (
	Master   Role = "master"
	Regional Role = "regional"

	// No place has these two, which only launchers and rules see.
	Asset Role = "asset"
	Set   Role = "set"
)

// Place is where a file stands in the layout.
type Place struct {
	Role   Role
	Region string // "" for a master
	// Page is what a master and its copies have in common, whatever their
	// extensions: "campaigns/sale". Past the first section of a layout it
	// starts with the master's folder, "/blog/hello", which keeps it unique.
	Page string
	Ext  string // without the dot
}

// section is one master folder, or one master file, and its copies. Docusaurus
// has one for its docs and one for its blog.
type section struct {
	pagePrefix string // starts each Place.Page in the section
	pageSuffix string // ends each, where sections share a folder
	master     template
	copies     []template // by index in Settings.Regions
	region     template
	anyRegion  *regexp.Regexp
	regionAt   int      // see [template.regionAt]
	keys       []string // nil for the site's

	masterLine, regionLine int // in the settings
}

// templates returns the master's and then each region's.
func (sec *section) templates() []template { return append([]template{sec.master}, sec.copies...) }

// Locate returns the place of a site path. It is false for skipped and reserved
// paths, and for files outside the layout, which include those of a language
// that is not a region. It does not judge whether the extension is a page's.
func (s *Settings) Locate(name string) (Place, bool) {
	place, in := s.matchSection(name)
	if in == nil || s.Reserved(name) || s.Skip(name, false) || place.Role == Master && s.isInOtherLanguage(in, name, place.Ext) {
		return Place{}, false
	}
	return place, true
}

// matchSection returns the section with the most specific template for a site path, or nil.
func (s *Settings) matchSection(name string) (place Place, in *section) {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || !isExtension(name[dot+1:]) {
		return Place{}, nil
	}
	stem, ext := name[:dot], name[dot+1:]
	best := -1
	try := func(sec *section, t template, role Role, region string) {
		if page, ok := t.match(stem, ext); ok && t.specificity() > best {
			place, in, best = Place{role, region, sec.pagePrefix + page + sec.pageSuffix, ext}, sec, t.specificity()
		}
	}
	for i := range s.sections {
		sec := &s.sections[i]
		try(sec, sec.master, Master, "")
		for r, t := range sec.copies {
			try(sec, t, Regional, s.Regions[r].Name)
		}
	}
	return place, in
}

// isInOtherLanguage reports whether a path that fits a section's master is really in
// a language that has no region: content/de/a.md, a.de.md, or another section's i18n/de.toml.
func (s *Settings) isInOtherLanguage(in *section, name, ext string) bool {
	if in.master.oneFile || in.master.nodes && in.master.dir() != path.Dir(in.region.dir()) {
		return false
	}
	stem := name[:len(name)-len(ext)-1]
	for i := range s.sections {
		sec := &s.sections[i]
		if sec != in && !sec.region.takes(ext) || sec.regionAt < len(in.master.prefix) {
			continue
		}
		found := sec.anyRegion.FindStringSubmatchIndex(stem)
		for i := 2; i < len(found); i += 2 {
			from, to := found[i], found[i+1]
			inPage := from >= len(in.master.prefix) && to <= len(stem)-len(in.master.suffix)
			if inPage && s.namesLanguage(stem[from:to]) {
				return true
			}
		}
	}
	return false
}

// MasterPath returns the site path of a place's master, given p's extension.
func (s *Settings) MasterPath(p Place) string {
	sec, page := s.sectionOf(p)
	return sec.master.path(page, p.Ext)
}

// CopyPath returns the site path of a place's copy in region, given p's
// extension.
func (s *Settings) CopyPath(p Place, region string) string {
	sec, page := s.sectionOf(p)
	if i := slices.IndexFunc(s.Regions, func(r Region) bool { return r.Name == region }); i >= 0 {
		return sec.copies[i].path(page, p.Ext)
	}
	return sec.region.forRegion(region, region).path(page, p.Ext)
}

// sectionOf returns a place's section, and what stands for {page} in it.
func (s *Settings) sectionOf(p Place) (sec *section, page string) {
	sec = &s.sections[0]
	best := -1
	for i := range s.sections {
		other := &s.sections[i]
		names := other.master
		names.prefix, names.suffix = other.pagePrefix, other.pageSuffix
		ext := p.Ext
		if sameFormat(names.ext, ext) {
			ext = names.ext
		}
		if rest, ok := names.match(p.Page, ext); ok && names.specificity() > best {
			sec, page, best = other, rest, names.specificity()
		}
	}
	if best < 0 && !sec.master.oneFile {
		page = p.Page
	}
	return sec, page
}

// Dirs returns the site paths of the folders that hold pages, sorted, and none
// inside another. Some may not exist yet. The rest of the content is [Settings.Files].
func (s *Settings) Dirs() []string {
	var outer []string
	for _, dir := range s.templateDirs() {
		if !slices.ContainsFunc(outer, func(o string) bool { return within(dir, o) }) {
			outer = append(outer, dir)
		}
	}
	return outer
}

// Files returns the site paths that the sections of one file name, sorted. Some may not
// exist. They are content, and what lies beside them is not, unless it is in [Settings.Dirs].
func (s *Settings) Files() []string { return s.layoutFiles }

func (s *Settings) templateDirs() []string { return s.layoutDirs }

// IsOneFile reports whether a site path belongs to a section of one file.
func (s *Settings) IsOneFile(name string) bool {
	_, found := slices.BinarySearch(s.layoutFiles, name)
	return found
}

// keysOf returns the translated keys of the page at a site path; nil for the default ones.
func (s *Settings) keysOf(name string) []string {
	_, sec := s.matchSection(path.Join("/", name))
	switch {
	case sec != nil && sec.keys != nil:
		return sec.keys
	case sec != nil && s.Keys == nil && sec.master.oneFile && sec.holdsData():
		return []string{"*"}
	}
	return s.Keys
}

// HoldsStrings reports whether a site path is in a section for the site's own strings:
// one of keys and values that is a single file, or has keys of its own.
func (s *Settings) HoldsStrings(name string) bool {
	_, sec := s.matchSection(path.Join("/", name))
	return sec != nil && page.FormatOf(name).Class == page.Data && (sec.master.oneFile || sec.keys != nil)
}

// overrules reports whether a section of strings takes a file although a pattern such as "*.yml" ignores all of its kind.
func (s *Settings) overrules(glob, name string) bool {
	ext, ok := strings.CutPrefix(glob, "*.")
	return ok && isExtension(ext) && s.HoldsStrings(name)
}

// languages returns the master's, and then each way in which a file may name a region's.
func (s *Settings) languages() []string {
	all := append(make([]string, 0, 1+2*len(s.Regions)), s.Language)
	for _, r := range s.Regions {
		all = append(all, r.Language, r.Name)
	}
	return all
}

// holdsData reports whether the section is only for keys and values, as a site's strings are.
func (sec *section) holdsData() bool { return page.FormatOf("."+sec.master.ext).Class == page.Data }

// within reports whether name is dir or lies below it.
func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}
