package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
)

// located is a survey's pages under the proposed layout.
type located struct {
	masters []string
	copies  map[string][]string // by region
}

func (v *survey) locate(s *site.Settings) located {
	l := located{copies: map[string][]string{}}
	for _, name := range v.pages {
		if place, ok := s.Locate(name); ok && place.Role == site.Master {
			l.masters = append(l.masters, name)
		} else if ok {
			l.copies[place.Region] = append(l.copies[place.Region], name)
		}
	}
	return l
}

// absoluteURL finds site-absolute targets in Markdown and HTML.
var absoluteURL = lazy.Regexp(`(?m)(?:\]\(<?|^\[[^\]]+\]:\s*|\b(?:href|src)=["'])(/[^/\s"'<>)?#][^\s"'<>)?#]*)`)

func (v *survey) absoluteURLs(pages []string) []string {
	var urls []string
	for _, name := range sample(pages, 100) {
		for _, m := range absoluteURL().FindAllStringSubmatch(v.readStart(name), -1) {
			urls = append(urls, m[1])
		}
	}
	return urls
}

// links returns the "links" setting that most of the copies' links already
// follow, or "", with the counts behind it.
func (v *survey) links(l located) (setting string, following, total int) {
	bases := map[string]int{}
	for region, pages := range l.copies {
		for _, url := range slices.DeleteFunc(v.absoluteURLs(pages), site.IsAssetURL) {
			total++
			if i := strings.Index(strings.ToLower(url)+"/", "/"+strings.ToLower(region)+"/"); i >= 0 && !strings.ContainsAny(url, "{}") {
				bases[url[:min(i, len(url))]]++
			}
		}
	}
	for _, base := range sortedKeys(bases) {
		if 2*bases[base] > total {
			return base + "/{region}/", bases[base], total
		}
	}
	return "", 0, total
}

// assets returns the folders that the site serves as they are: those in which the master's
// absolute asset URLs are found, and those that are never anything else.
func (v *survey) assets(g *guess, p *generator.Project, l located) (folders []string) {
	candidates := p.Static
	if p.File == "" {
		candidates = nil
		for _, name := range []string{"static/", "public/", ""} {
			for _, dir := range ancestors(g.dir) {
				candidates = append(candidates, dir+name)
			}
		}
	}
	urls := slices.DeleteFunc(v.absoluteURLs(l.masters), func(url string) bool { return !site.IsAssetURL(url) })
	for _, dir := range candidates {
		before := len(urls)
		urls = slices.DeleteFunc(urls, func(url string) bool { return v.has(dir + path.Clean(strings.TrimPrefix(url, p.Base))) })
		onlyAssets := path.Base(dir) == "static" || p.File != "" && !holdsContent(p, dir)
		if folder := path.Join(".", dir); (len(urls) < before || onlyAssets && v.has(dir)) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// allStrings reports whether the masters are catalogues of messages, as
// locales/en.json is, in which every value is to be translated.
func allStrings(masters []string) bool {
	return masters != nil && !slices.ContainsFunc(masters, func(name string) bool {
		return weight(name) != dataWeight || !slices.ContainsFunc(strings.Split(name, "/"), isCatalogueFolder)
	})
}

var scaffolding = lazy.Regexp(`(?i)^(_template|_category_)\.`)

// ignore returns patterns for what the layout would take for master pages and
// is not: scaffolding, and where the master is a project's own folder, the rest
// of the project.
func (v *survey) ignore(g *guess, s *site.Settings, l located, assets []string) []string {
	translated := map[string]bool{} // pages, and extensions
	for _, pages := range l.copies {
		for _, name := range pages {
			place, _ := s.Locate(name)
			translated[place.Page], translated[path.Ext(name)] = true, true
		}
	}
	// No generator makes a web page of a data file among its pages.
	dataIsNoPage := v.projects[g.dir] != nil || g.dir == "/" || s.Generator != generator.Unknown
	var patterns []string
	for _, name := range l.masters {
		place, _ := s.Locate(name)
		switch base := path.Base(name); {
		case scaffolding().MatchString(base) && !translated[place.Page]:
			patterns = append(patterns, escapeGlob(base))
		case weight(name) == dataWeight && dataIsNoPage && !translated[path.Ext(name)]:
			patterns = append(patterns, "*"+path.Ext(name))
		case translated[place.Page]:
		case s.Project.Excludes(name):
			patterns = append(patterns, escapeGlob(widestExcluded(s.Project, g, name)))
		case v.isRepositoryFile(name):
			patterns = append(patterns, escapeGlob(name))
		}
	}
	for _, dir := range v.skipped {
		switch place, ok := s.Locate(dir + "/a.md"); {
		case !ok || place.Role != site.Master:
		case slices.Contains(assets, dir[1:]):
			extensions := strings.Join(page.Extensions(page.Prose, page.Markup, page.Data), ",")
			patterns = append(patterns, escapeGlob(dir)+"/**/*.{"+strings.ReplaceAll(extensions, ".", "")+"}")
		default:
			patterns = append(patterns, escapeGlob(dir)+"/")
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// widestExcluded returns the highest folder around a file, below the master's, that the generator leaves out, or else the file.
func widestExcluded(p *generator.Project, g *guess, name string) string {
	for _, dir := range ancestors(folderOf(name)) {
		if len(dir) > len(g.dir) && p.Excludes(dir+"index.md") {
			name = dir
		}
	}
	return name
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace
