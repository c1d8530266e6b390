package detect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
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
var absoluteURL = regexp.MustCompile(`(?m)(?:\]\(<?|^\[[^\]]+\]:\s*|\b(?:href|src)=["'])(/[^/\s"'<>)?#][^\s"'<>)?#]*)`)

func (v *survey) absoluteURLs(pages []string) []string {
	var urls []string
	for _, name := range sample(pages, 100) {
		for _, m := range absoluteURL.FindAllStringSubmatch(v.readStart(name), -1) {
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

// assets returns the folders in which the master's absolute asset URLs are
// found, and any folder named static, which is never anything else.
func (v *survey) assets(g *guess, l located) []string {
	urls := slices.DeleteFunc(v.absoluteURLs(l.masters), func(url string) bool { return !site.IsAssetURL(url) })
	var folders []string
	for _, name := range []string{"static", "public", ""} {
		for _, dir := range ancestors(g.dir) {
			folder, before := dir+name, len(urls)
			if name == "public" && v.generators[dir].name == "Hugo" {
				continue // its output
			}
			urls = slices.DeleteFunc(urls, func(url string) bool { return v.has(folder + path.Clean(url)) })
			if len(urls) < before || name == "static" && v.has(folder) {
				folders = append(folders, path.Join(".", folder))
			}
		}
	}
	return folders
}

// allStrings reports whether the masters are catalogues of messages, as
// locales/en.json is, in which every value is to be translated.
func allStrings(masters []string) bool {
	return masters != nil && !slices.ContainsFunc(masters, func(name string) bool {
		return weight(name) != dataWeight || !slices.ContainsFunc(strings.Split(name, "/"), func(folder string) bool {
			return folder == "messages" || slices.Contains(translationFolders, folder)
		})
	})
}

var scaffolding = regexp.MustCompile(`(?i)^(_template|_category_)\.`)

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
	_, project := v.generators[g.dir]
	project = project || g.dir == "/"
	var patterns []string
	for _, name := range l.masters {
		place, _ := s.Locate(name)
		switch base := path.Base(name); {
		case scaffolding.MatchString(base) && !translated[place.Page]:
			patterns = append(patterns, escapeGlob(base))
		case weight(name) == dataWeight && (project || g.kind == docusaurus) && !translated[path.Ext(name)]:
			patterns = append(patterns, "*"+path.Ext(name))
		case v.isRepositoryFile(name) && !translated[place.Page]:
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

var escapeGlob = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace
