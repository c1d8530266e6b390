package site

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// Role is the part that a file plays in the layout.
type Role string

// The roles, as launchers name them.
const (
	Master   Role = "master"
	Regional Role = "regional"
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

// section is one master folder and its copies. Docusaurus has one for its
// docs and one for its blog.
type section struct {
	pagePrefix string // starts each Place.Page in the section
	master     template
	copies     []template // by index in Settings.Regions
	region     template
	anyRegion  *regexp.Regexp

	masterLine, regionLine int // in the settings
}

// Locate returns the place of a site path. It is false for skipped and reserved
// paths, and for files outside the layout, which include those of a language
// that is not a region. It does not judge whether the extension is a page's.
func (s *Settings) Locate(name string) (Place, bool) {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || !isExtension(name[dot+1:]) {
		return Place{}, false
	}
	stem, ext := name[:dot], name[dot+1:]

	// Several templates may match. The one with the most literal text wins.
	var place Place
	var in *section
	best := -1
	try := func(sec *section, t template, role Role, region string) {
		if page, ok := t.match(stem, ext); ok && t.specificity() > best {
			place, in, best = Place{role, region, sec.pagePrefix + page, ext}, sec, t.specificity()
		}
	}
	for i := range s.sections {
		sec := &s.sections[i]
		try(sec, sec.master, Master, "")
		for r, t := range sec.copies {
			try(sec, t, Regional, s.Regions[r].Name)
		}
	}
	if in == nil || s.Reserved(name) || s.Skip(name, false) || place.Role == Master && s.isInOtherLanguage(in, stem) {
		return Place{}, false
	}
	return place, true
}

// isInOtherLanguage reports whether a stem that fits the master's template is really in
// a language that has no region: content/de/a, or a.de.
func (s *Settings) isInOtherLanguage(sec *section, stem string) bool {
	found := sec.anyRegion.FindStringSubmatchIndex(stem)
	for i := 2; i < len(found); i += 2 {
		from, to := found[i], found[i+1]
		inPage := from >= len(sec.master.prefix) && to <= len(stem)-len(sec.master.suffix)
		if inPage && s.namesLanguage(stem[from:to]) {
			return true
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

func (s *Settings) sectionOf(p Place) (sec *section, page string) {
	sec = &s.sections[0]
	for i := range s.sections {
		if other := &s.sections[i]; len(other.pagePrefix) > len(sec.pagePrefix) && strings.HasPrefix(p.Page, other.pagePrefix) {
			sec = other
		}
	}
	return sec, p.Page[len(sec.pagePrefix):]
}

// Dirs returns the site paths of the folders that hold pages, sorted, and none
// inside another. Some may not exist yet.
func (s *Settings) Dirs() []string {
	var outer []string
	for _, dir := range s.templateDirs() {
		if !slices.ContainsFunc(outer, func(o string) bool { return within(dir, o) }) {
			outer = append(outer, dir)
		}
	}
	return outer
}

func (s *Settings) templateDirs() []string {
	var dirs []string
	for _, sec := range s.sections {
		dirs = append(dirs, sec.master.dir())
		for _, t := range sec.copies {
			dirs = append(dirs, t.dir())
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// within reports whether name is dir or lies below it.
func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

const (
	exampleMaster = "content/en/{page}.{ext}"
	exampleRegion = "content/{region}/{page}.{ext}"
)

type layoutFile struct{ Master, Region string }

// layoutList is written as one section or as a list of them.
type layoutList []layoutFile

func (l *layoutList) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.SequenceNode {
		return yamlfile.Strict(n, (*[]layoutFile)(l))
	}
	*l = make(layoutList, 1)
	return yamlfile.Strict(n, &(*l)[0])
}

func (p *parser) layout() {
	p.s.notLanguages = p.NotLanguages
	owners := map[string]string{}
	for i, written := range p.Layout {
		where := at("layout")
		if p.doc.Has("layout", "0") {
			where = item("layout", i)
		}
		sec := p.section(written, where)
		if i > 0 {
			sec.pagePrefix = sec.master.prefix
		}
		for r, t := range append([]template{sec.master}, sec.copies...) {
			owner, fault := "the master", where
			if r > 0 {
				name := p.s.Regions[r-1].Name
				owner, fault = "region "+name, at("regions", name)
			}
			// Folded, because some file systems would make one file of the two.
			shape := strings.ToLower(t.prefix + "{page}" + t.suffix)
			if other, taken := owners[shape]; taken {
				p.refuse(fault, "%s would share its files (%s) with %s; remove it or change the layout", owner, path.Clean(shape)[1:], other)
			}
			owners[shape] = owner
		}
		if slices.ContainsFunc(p.s.sections, func(o section) bool { return o.pagePrefix == sec.pagePrefix }) {
			p.refuse(where, "two sections have their master in %s; give each its own folder", sec.pagePrefix)
		}
		p.s.sections = append(p.s.sections, sec)
	}
}

func (p *parser) section(written layoutFile, where []string) (sec section) {
	master, region := slices.Concat(where, at("master")), slices.Concat(where, at("region"))
	switch {
	case written.Master == "":
		p.refuse(master, `the layout has no "master"; add one, as in "master: %s"`, exampleMaster)
	case written.Region == "":
		p.refuse(region, `the layout has no "region"; add one, as in "region: %s"`, exampleRegion)
	case strings.Contains(written.Master, "{region}"):
		p.refuse(master, "the master is in no region; write its folder out, as in %s", exampleMaster)
	}
	sec.master, sec.region = p.template(written.Master, master), p.template(written.Region, region)
	if p.err != nil {
		return sec
	}
	if !sec.region.variesByRegion() {
		p.refuse(region, "the path needs {region}, as in %s", exampleRegion)
	}
	sec.masterLine, sec.regionLine = p.doc.Line(master...), p.doc.Line(region...)
	sec.master, sec.anyRegion = sec.master.forRegion("", p.Language), sec.region.anyRegion()
	for _, r := range p.s.Regions {
		sec.copies = append(sec.copies, sec.region.forRegion(r.Name, r.Language))
	}
	return sec
}
