package detect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
)

// mainProject returns the project with the most content, or nil. A theme's repository, or one
// with examples, has several. One among tests or examples counts only if there is no other.
func (v *survey) mainProject() (main *generator.Project) {
	for _, takesSamples := range []bool{false, true} {
		most := 0
		for _, dir := range sortedKeys(v.projects) {
			if held := v.weighProject(v.projects[dir]); held > most && isSample(dir) == takesSamples {
				main, most = v.projects[dir], held
			}
		}
		if main != nil {
			break
		}
	}
	return main
}

var sampleFolders = strings.Fields("test tests __tests__ e2e __e2e__ fixtures __fixtures__ examples")

// isSample reports whether a folder is among a program's tests or examples.
func isSample(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool { return slices.Contains(sampleFolders, name) })
}

func (v *survey) weighProject(p *generator.Project) (total int) {
	for _, folder := range p.Content {
		for _, name := range v.pagesUnder(folder.Dir) {
			if v.isPageOf(p, name) {
				total += weight(name)
			}
		}
	}
	return total
}

// isPageOf reports whether a project builds a web page from a file in its content.
func (v *survey) isPageOf(p *generator.Project, name string) bool {
	nearest := v.projectOf(folderOf(name))
	return weight(name) > dataWeight && !p.Excludes(name) && !v.isRepositoryFile(name) && (nearest == p || !strings.HasPrefix(nearest.Dir, p.Dir) || nearest.Dir == "/")
}

// chooseGuess returns the layout of the main project, or with no such project
// the best that the files suggest. The others are the guesses that it passed over.
func (v *survey) chooseGuess() (chosen *guess, others []*guess) {
	seen, others := v.bestGuess()
	p := v.mainProject()
	if p == nil {
		return seen, others
	}
	all := slices.DeleteFunc(append([]*guess{seen}, others...), func(g *guess) bool {
		return isSample(g.dir) && !isSample(p.Dir) && !g.touches(p)
	})
	configured := v.projectGuess(p)
	if configured == nil {
		return seen, others
	}
	if len(all) == 0 {
		return configured, nil
	}
	seen, others = all[0], all[1:]
	switch {
	case seen.score < proseWeight && len(seen.Regions) == 0 && seen.language == "":
		return configured, others
	case !seen.touches(p) && v.weigh(seen.dir) > v.weighProject(p):
		return seen, others // the project is an example beside the site
	case seen.touches(p) && !seen.yieldsTo(configured, p):
		v.addCollections(seen, p)
		v.addPagesAbove(seen, p)
		v.addLocales(seen, p)
		return seen, others
	}
	sameFiles := func(g *guess) bool { return g.touches(p) }
	return configured, slices.DeleteFunc(append([]*guess{seen}, others...), sameFiles)
}

// yieldsTo reports whether a project's config leaves only one place for translations.
// Only the files can tell whether a master has a suffix too.
func (g *guess) yieldsTo(configured *guess, p *generator.Project) bool {
	switch p.Generator {
	case generator.Docusaurus:
		return true
	case generator.Hugo, generator.Jekyll:
		return false
	}
	return len(p.Locales) > 1 && (g.kind != bySuffix || configured.kind != bySuffix)
}

// touches reports whether a guess is about a project's content, and not about some other folder.
func (g *guess) touches(p *generator.Project) bool {
	return slices.ContainsFunc(p.Content, func(f generator.Folder) bool {
		copies, _, _ := strings.Cut(f.Translations, "{")
		inside := strings.HasPrefix(g.dir, f.Dir) || strings.HasPrefix(g.dir, folderOf(copies))
		return inside && !p.Excludes(g.dir+"index.md") || strings.HasPrefix(f.Dir, g.dir)
	})
}

// projectGuess puts translations where a project's generator looks for them. It is nil if that is outside the tree.
func (v *survey) projectGuess(p *generator.Project) *guess {
	g := &guess{kind: nested, Regions: map[string]string{}, language: masterTag(p)}
	for _, folder := range p.Content {
		if !v.hasOwnPages(p, folder) {
			continue
		}
		g.dir = cmp.Or(g.dir, folder.Dir)
		g.Layout = append(g.Layout, section{Master: folder.Dir[1:] + anyPage, Region: folder.Translations[1:]})
		switch parent, _, inFolders := strings.Cut(folder.Translations, "{region}/"); {
		case p.Generator == generator.Docusaurus:
			g.kind = docusaurus
			v.addDocusaurusRegions(g, parent)
		case !inFolders:
			g.kind = bySuffix
		default:
			if parent != folder.Dir {
				g.kind = byFolder
			}
			part := &guess{kind: g.kind, dir: folder.Dir, language: g.language, Regions: g.Regions}
			v.addRegions(part, parent)
			g.notLanguages, g.warnings = append(g.notLanguages, part.notLanguages...), append(g.warnings, part.warnings...)
		}
	}
	if g.dir == "" {
		return nil
	}
	v.addLocales(g, p)
	return g
}

// hasOwnPages reports whether a folder has a page that is not in another of the project's folders.
func (v *survey) hasOwnPages(p *generator.Project, folder generator.Folder) bool {
	return slices.ContainsFunc(v.pagesUnder(folder.Dir), func(name string) bool {
		return v.isPageOf(p, name) && !slices.ContainsFunc(p.Content, func(other generator.Folder) bool {
			return len(other.Dir) > len(folder.Dir) && strings.HasPrefix(name, other.Dir)
		})
	})
}

// addCollections gives a section to each of Jekyll's collections that a guess would
// copy into a region's folder, where Jekyll does not build it.
func (v *survey) addCollections(g *guess, p *generator.Project) {
	if g.kind != nested || g.dir != p.Content[0].Dir {
		return
	}
	for _, folder := range p.Content[1:] {
		if v.hasOwnPages(p, folder) && !slices.ContainsFunc(g.Layout, func(s section) bool { return strings.HasPrefix("/"+s.Master, folder.Dir) }) {
			g.Layout = append(g.Layout, section{Master: folder.Dir[1:] + anyPage, Region: folder.Translations[1:]})
		}
	}
}

// addPagesAbove gives a section to each page at the top of a site, such as its home page, whose
// translations most regions keep with those of a collection.
func (v *survey) addPagesAbove(g *guess, p *generator.Project) {
	top := p.Content[0].Dir
	if g.kind != nested || g.dir == top || !strings.HasPrefix(g.dir, top) {
		return
	}
	for _, name := range v.pagesUnder(top) {
		base := name[len(top):]
		if strings.Contains(base, "/") || !v.isPageOf(p, name) || v.stems[g.dir+stemOf(base)] != "" {
			continue
		}
		copies := strings.Replace(g.Layout[0].Region, anyPage, base, 1)
		lacking := slices.DeleteFunc(sortedKeys(g.Regions), func(region string) bool {
			return v.has(strings.Replace(copies, "{region}", region, 1))
		})
		if 2*len(lacking) < len(g.Regions) {
			g.Layout = append(g.Layout, section{Master: name[1:], Region: copies})
		}
	}
}

// masterTag returns the language of a project's default locale, or "".
func masterTag(p *generator.Project) string {
	locale, _ := p.Locale(p.Language)
	for _, tag := range []string{p.Language, locale.Tag} {
		if _, ok := site.ParseTag(tag); ok {
			return tag
		}
	}
	return ""
}

// addLocales makes a region of each language that the project builds, with the tag that its config gives.
func (v *survey) addLocales(g *guess, p *generator.Project) {
	for _, locale := range p.Locales {
		name := locale.Name
		for known, language := range g.Regions {
			if strings.EqualFold(known, name) || languageNamed(known) != known && g.Regions[locale.Name] == "" && site.SameLanguage(language, locale.Name) {
				name = known
			}
		}
		_, hasTag := site.ParseTag(locale.Tag)
		switch {
		case strings.EqualFold(locale.Name, p.Language) || site.SameLanguage(locale.Name, g.language) || !site.IsRegionName(name):
		case g.Regions[name] != "" && (!hasTag || locale.Tag == locale.Name): // what its pages say is as good
		case hasTag:
			g.Regions[name] = locale.Tag
		default:
			g.warnings = append(g.warnings, fmt.Sprintf(`%s names the locale %s but not its language; add "%s: {language: …}" under "regions"`, p.File[1:], name, name))
		}
		if g.Regions[name] != "" {
			g.notLanguages = slices.DeleteFunc(g.notLanguages, func(other string) bool { return other == name })
		}
	}
}

// generatorLinks returns the "links" setting that a known generator needs, or "".
func generatorLinks(s *site.Settings) string {
	blank, _ := page.Parse("sale.md", []byte("---\n---\n"), page.Options{}) // it is sound
	regions := s.RegionNames()
	if len(regions) == 0 {
		regions = []string{"fr"}
	}
	for _, region := range regions {
		// A folder named french may be served as /fr/.
		address, ok := s.Address(s.CopyPath(site.Place{Page: "sale", Ext: "md"}, region), blank.Properties)
		if ok && !strings.HasPrefix(address, s.Project.Base+"/"+region+"/") {
			return ""
		}
	}
	return s.Project.Links
}
