package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

const (
	exampleMaster = "content/en/{page}.{ext}"
	exampleRegion = "content/{region}/{page}.{ext}"
)

type layoutFile struct {
	Master, Region string
	Keys           yamlfile.List
}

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
	var folders, files []section
	for i, written := range p.Layout {
		where := at("layout")
		if p.doc.Has("layout", "0") {
			where = item("layout", i)
		}
		sec := p.section(written, where)
		if p.err != nil {
			return
		}
		p.claimFiles(&sec, owners, where)
		if sec.master.oneFile {
			files = append(files, sec)
		} else {
			folders = append(folders, sec)
		}
	}
	// Wherever a section of one file is written, it changes no other page's name.
	p.s.sections = append(folders, files...)
	p.s.nameSections()
	p.s.listLayoutPaths()
	p.s.listStructure()
}

// claimFiles refuses a section whose master or copies have the paths of others.
func (p *parser) claimFiles(sec *section, owners map[string]string, where []string) {
	for r, t := range sec.templates() {
		owner, fault := "the master", where
		if r > 0 {
			name := p.s.Regions[r-1].Name
			owner, fault = "region "+name, at("regions", name)
		}
		// Folded, because some file systems would make one file of the two.
		shape := strings.ToLower(t.prefix + "{page}" + t.suffix)
		format := ""
		if extensions := page.FormatOf("." + cmp.Or(sec.master.ext, t.ext)).Extensions; extensions != nil {
			format = "." + extensions[0]
		}
		if t.nodes {
			format = nodeSuffix
		}
		if t.oneFile {
			shape = strings.ToLower(t.prefix)
		}
		if other, taken := owners[shape+format]; taken {
			p.refuse(fault, "%s would share its files (%s) with %s; remove it or change the layout", owner, shape[1:]+format, other)
		}
		owners[shape+format] = owner
	}
}

// nameSections sets what surrounds {page} in the names of each section's pages. The store keeps these names.
func (s *Settings) nameSections() {
	for i := range s.sections {
		if sec := &s.sections[i]; i > 0 || sec.master.oneFile {
			sec.pagePrefix = sec.master.prefix
		}
	}
	for i := range s.sections {
		sec := &s.sections[i]
		sharesFolder := func(o section) bool { return o.pagePrefix == sec.pagePrefix && o.master.suffix != sec.master.suffix }
		if slices.ContainsFunc(s.sections, sharesFolder) {
			sec.pageSuffix = sec.master.suffix
		}
	}
}

func (s *Settings) listLayoutPaths() {
	var dirs, files []string
	for i := range s.sections {
		for _, t := range s.sections[i].templates() {
			if t.oneFile {
				files = append(files, t.files()...)
			} else {
				dirs = append(dirs, t.dir())
			}
		}
	}
	slices.Sort(dirs)
	slices.Sort(files)
	s.layoutDirs, s.layoutFiles = slices.Clip(slices.Compact(dirs)), slices.Clip(files)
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
	switch {
	case p.err != nil:
		return sec
	case sec.master.oneFile && !sec.region.oneFile:
		p.refuse(master, "the path needs {page} once, as in %s; for a section of one file, leave it out of both paths", exampleMaster)
	case sec.region.oneFile && !sec.master.oneFile:
		p.refuse(region, "the path needs {page} once, as in %s; for a section of one file, leave it out of both paths", exampleRegion)
	case sec.master.nodes != sec.region.nodes:
		p.refuse(region, "a copy has its master's format; end both paths in /{page}%s, or neither", nodeSuffix)
	case !sec.region.variesByRegion():
		p.refuse(region, "the path needs {region}, as in %s", exampleRegion)
	case !sec.master.oneFile:
	case !page.Supported("." + sec.master.ext):
		p.refuse(master, "a section of one file needs that file's extension, which is one of %s", strings.Join(page.Extensions(page.Data, page.Prose, page.Markup), " "))
	case sec.region.ext == "":
		sec.region.ext = sec.master.ext
	case !sameFormat(sec.master.ext, sec.region.ext):
		p.refuse(region, "a copy has its master's format; end the path in .%s", sec.master.ext)
	}
	sec.keys = written.Keys
	sec.masterLine, sec.regionLine = p.doc.Line(master...), p.doc.Line(region...)
	sec.master, sec.anyRegion, sec.regionAt = sec.master.forRegion("", p.Language), sec.region.anyRegion(), sec.region.regionAt()
	for _, r := range p.s.Regions {
		spelled := strings.TrimSpace(cmp.Or(p.Regions.details[r.Name].Language, path.Base(r.Name))) // pt_BR keeps its underscore
		if sec.master.nodes {
			spelled = p.s.languageFolder(&sec, r, spelled)
		}
		if strings.Contains(r.Name, "/") && strings.Count(written.Region, "{region}") != strings.Count("/"+written.Region, "/{region}/") {
			if !sec.master.oneFile && !sec.holdsData() {
				p.refuse(at("regions", r.Name), "%q is two folders, and %s has {region} in a name; call the region %s", r.Name, written.Region, strings.ReplaceAll(r.Name, "/", "-"))
			}
			sec.copies = append(sec.copies, sec.region.forRegion(r.Language, spelled)) // generators name a file of strings after its language
			continue
		}
		sec.copies = append(sec.copies, sec.region.forRegion(r.Name, spelled))
	}
	return sec
}
