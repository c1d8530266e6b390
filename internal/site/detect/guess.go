package detect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/site"
)

// The kinds of layout, as init describes them.
const (
	byFolder   = "a folder for each language"
	nested     = "the master at the top, and translations in folders of their own"
	bySuffix   = "a language suffix on each file"
	byName     = "a language at the end of each file's name"
	byFile     = "a folder for each page, and a file for each language"
	byCountry  = "a folder for each country, with its language's inside"
	docusaurus = "Docusaurus's i18n folders"
	liveCopies = "AEM's language masters and live copies"
	catalogues = "catalogues of messages"
)

// A guess is one layout that a tree may have. Its exported fields are for draft.yaml.tmpl.
type guess struct {
	kind         string // one of the kinds above, or "" for a tree with no pages
	dir          string // the master's folder
	Layout       []section
	language     string            // "" if nothing says
	Regions      map[string]string // name to language
	notLanguages []string
	warnings     []string
	score        int // the weight of the translations that it explains
}

// A section is one entry of the layout setting.
type section struct {
	Master, Region string
	Keys           []string
}

func newGuess(kind, dir, master, region string) *guess {
	return &guess{kind: kind, dir: dir, Layout: []section{{Master: master[1:], Region: region[1:]}}, Regions: map[string]string{}}
}

const anyPage = "{page}.{ext}"

// bestGuess returns the guess that explains the most translations, and the others.
func (v *survey) bestGuess() (best *guess, others []*guess) {
	all := slices.Concat(v.docusaurusGuesses(), v.folderGuesses(), v.suffixGuesses(), v.markGuesses(), v.countryGuesses())
	slices.SortStableFunc(all, func(a, b *guess) int { return cmp.Compare(b.score, a.score) })
	alone := v.guessUntranslated()
	// A few translated interface strings are not the site, if it has prose.
	if len(all) == 0 || all[0].score < proseWeight && all[0].score < v.weigh(alone.dir) && !strings.HasPrefix(all[0].dir, alone.dir) {
		return alone, all
	}
	best = all[0]
	for _, g := range all[1:] {
		switch {
		case strings.HasPrefix(g.dir, best.dir) && len(g.Regions) == 0:
		case best.isSibling(g):
			best.Layout = append(best.Layout, g.Layout...)
			best.notLanguages = append(best.notLanguages, g.notLanguages...)
			for name, language := range g.Regions {
				best.Regions[name] = cmp.Or(best.Regions[name], language)
			}
		default:
			others = append(others, g)
		}
	}
	return best, others
}

// isSibling reports whether g is another section of the same site, as
// content/blog/{region} is beside content/docs/{region}.
func (g *guess) isSibling(other *guess) bool {
	above := func(g *guess) string {
		dir, _, _ := strings.Cut(g.Layout[0].Region, "/{region}/")
		return path.Dir(dir)
	}
	return g.kind == other.kind && g.language == other.language && strings.Contains(g.Layout[0].Region, "/{region}/") &&
		above(g) == above(other) && above(g) != "."
}

// weigh returns the weight of the pages in dir, a repository's own files aside.
func (v *survey) weigh(dir string) (total int) {
	for _, name := range v.pagesUnder(dir) {
		if !v.isRepositoryFile(name) {
			total += weight(name)
		}
	}
	return total
}

func (v *survey) isRepositoryFile(name string) bool {
	dir := folderOf(name)
	return (dir == "/" || v.projects[dir] != nil) && (site.IsRepositoryFile(name) || weight(name) == dataWeight)
}

// contentFolders are where generators keep pages, the surest first.
var contentFolders = []string{"content", "docs", "pages", "doc"}

// contentFolder returns the conventional folder that a page is in, or "".
func contentFolder(name string) string {
	for _, folder := range contentFolders {
		if i := strings.Index(name, "/"+folder+"/"); i >= 0 {
			return name[:i+len(folder)+2]
		}
	}
	return ""
}

// guessUntranslated is the guess for a tree that has no translations yet. It puts them
// where the tree's generator expects them.
func (v *survey) guessUntranslated() *guess {
	weights := map[string]int{}
	var loose []string
	for _, name := range v.pages {
		if v.isRepositoryFile(name) {
			continue
		}
		dir := contentFolder(name)
		weights[dir] += weight(name)
		if dir == "" && weight(name) > dataWeight {
			loose = append(loose, name)
		}
	}
	if loose == nil {
		delete(weights, "")
	}
	if len(weights) == 0 {
		g := newGuess("", "/content/en/", "/content/en/"+anyPage, "/content/{region}/"+anyPage)
		g.language = "en"
		return g
	}
	dir := slices.MaxFunc(sortedKeys(weights), func(a, b string) int { return weights[a] - weights[b] })
	if dir == "" {
		dir = commonFolder(loose)
	}
	if v.projectOf(dir).Generator == generator.Hugo {
		return newGuess(bySuffix, dir, dir+anyPage, dir+"{page}.{region}.{ext}")
	}
	g := newGuess(nested, dir, dir+anyPage, dir+"{region}/"+anyPage)
	v.addRegions(g, dir)
	return g
}

// commonFolder returns the top-level folder that holds all of names, or the root.
func commonFolder(names []string) string {
	above := ancestors(folderOf(names[0]))
	top := above[max(0, len(above)-2)]
	if slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, top) }) {
		return "/"
	}
	return top
}

// overlap is how a language's pages pair up with a master's.
type overlap struct {
	pages, paired int
	distinctive   int // the pairs whose name is not a common one, such as index.md
	weight        int
}

func (o *overlap) add(name string, paired bool) {
	o.pages++
	if paired {
		o.paired++
		o.weight += weight(name)
		if distinctive(name) {
			o.distinctive++
		}
	}
}

func (o overlap) convincing() bool { return o.distinctive > 0 && 2*o.paired >= o.pages }
