package site

import (
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
)

// project reads the generator's own config, which also says which generator it is if the settings do not.
func (p *parser) project() {
	var tree fs.FS
	if p.projectRoot != "" {
		tree = os.DirFS(p.projectRoot)
	}
	p.s.namedGenerator = p.s.Generator
	p.s.Project, p.s.ApproverNodes = p.s.FindProject(tree, p.lastGood), p.s.FindApproverNodes(tree)
	p.s.Generator, p.s.headings = p.s.Project.Generator, p.s.Project.Headings()
}

// FindProject returns the project whose config is nearest above the master's pages
// in tree, which may be nil. With none, the generator's defaults hold. lastGood stands in for files that cannot be read.
func (s *Settings) FindProject(tree fs.FS, lastGood generator.Files) *generator.Project {
	among := generator.All
	if s.namedGenerator != generator.Unknown {
		among = []*generator.Generator{s.namedGenerator}
	}
	for _, sec := range s.sections {
		for dir := sec.master.dir(); ; dir = path.Dir(dir) {
			if found := lastGood.Find(tree, strings.TrimSuffix(dir, "/")+"/", among...); found != nil {
				return found
			}
			if dir == "/" {
				break
			}
		}
	}
	if found := s.findProjectBeside(tree, lastGood, among); found != nil {
		return found
	}
	for _, sec := range s.sections {
		// No other program keeps its translations there.
		if dir, _, ok := strings.Cut(sec.region.prefix, "i18n/{region}/docusaurus-plugin-content-"); ok && (len(among) > 1 || among[0] == generator.Docusaurus) {
			return generator.Docusaurus.Default(dir)
		}
	}
	return s.namedGenerator.Default("/")
}

// findProjectBeside finds a project in a folder such as website/, whose config names the pages as ../docs.
func (s *Settings) findProjectBeside(tree fs.FS, lastGood generator.Files, among []*generator.Generator) *generator.Project {
	if tree == nil {
		return nil
	}
	entries, _ := fs.ReadDir(tree, ".") // what cannot be read builds no site
	for _, e := range entries {
		if !e.IsDir() || s.Skip("/"+e.Name(), true) {
			continue
		}
		found := lastGood.Find(tree, "/"+e.Name()+"/", among...)
		if found == nil {
			continue
		}
		if found.Fault != nil && len(found.Files) == 0 && len(among) == 1 { // it cannot say where its pages are
			return found
		}
		for _, folder := range found.Content {
			if within(s.sections[0].master.dir(), path.Clean(folder.Dir)) {
				return found
			}
		}
	}
	return nil
}
