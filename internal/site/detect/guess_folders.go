package detect

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
)

// folderGuesses reads each folder that has languages' folders in it.
func (v *survey) folderGuesses() []*guess {
	var guesses []*guess
	for _, parent := range sortedKeys(v.folders) {
		counts := map[string]int{}
		for _, name := range v.folders[parent] {
			if v.languageOfFolder(parent+name+"/") != "" {
				counts[name] = len(v.pagesUnder(parent + name + "/"))
			}
		}
		if len(counts) == 0 {
			continue
		}
		master := v.pickMaster(parent, counts)
		best := v.guessLanguageFolders(parent, master)
		for _, dir := range v.masterFolders(parent) {
			g := newGuess(nested, dir, dir+anyPage, parent+"{region}/"+anyPage)
			v.addRegions(g, parent)
			// Where each language has a page more than the top has, the top is still the master.
			fuller := best != nil && (g.score > best.score || dir == parent && best.kind == byFolder && !v.isLikelyMaster(parent, master))
			// A stray page beside content/en does not make English a translation.
			if g.score > 0 && (best == nil || fuller && 2*v.pairs(parent+master+"/", dir).paired > counts[master]) {
				best = g
			}
		}
		if best != nil {
			guesses = append(guesses, best)
		}
	}
	return guesses
}

// guessLanguageFolders reads parent as a folder for each language, one being the master.
func (v *survey) guessLanguageFolders(parent, master string) *guess {
	dir := parent + master + "/"
	g := newGuess(byFolder, dir, dir+anyPage, parent+"{region}/"+anyPage)
	g.language = v.languageOfFolder(dir)
	v.addRegions(g, parent)
	if slices.Contains(ambiguousCodes, master) && !slices.ContainsFunc(sortedKeys(g.Regions), func(name string) bool {
		return !slices.Contains(ambiguousCodes, name) || v.pairs(parent+name+"/", dir).convincing()
	}) {
		return nil // hr/ and it/ are departments
	}
	if g.score > 0 {
		return g
	}
	// With no pairs to go by, languages' folders must hold most of what is there.
	held := v.weigh(dir)
	for name := range g.Regions {
		held += v.weigh(parent + name + "/")
	}
	content := cmp.Or(contentFolder(dir), "/")
	if len(v.pagesUnder(dir)) > 0 && 2*held <= v.weigh(content) || len(v.pagesUnder(dir)) == 0 && len(v.pagesUnder(content)) > 0 {
		return nil
	}
	g.score = held / 2
	return g
}

// translationFolders hold the copies of a master that is above or beside them.
var translationFolders = []string{"i18n", "l10n", "lang", "langs", "languages", "locale", "locales", "translations"}

// masterFolders lists where the master of parent's languages may be, if it is
// not one of them.
func (v *survey) masterFolders(parent string) []string {
	dirs := []string{parent}
	add := func(dir string) {
		for _, name := range v.folders[dir] {
			if folder := dir + name + "/"; folder != parent && v.languageOfFolder(folder) == "" && !v.mirrors(folder, dir) {
				dirs = append(dirs, folder)
			}
		}
	}
	add(parent)
	if slices.Contains(translationFolders, path.Base(parent)) {
		above := ancestors(parent)[1]
		dirs = append(dirs, above)
		add(above)
	}
	return dirs
}

// mirrors reports whether a folder that is named as a language could be has the pages of the one above it.
func (v *survey) mirrors(dir, above string) bool {
	return page.IsLanguage(path.Base(dir)) && v.pairs(dir, above).convincing()
}

func (v *survey) pairs(dir, masterDir string) (o overlap) {
	for _, name := range v.pagesUnder(dir) {
		_, paired := v.stems[masterDir+stemOf(name[len(dir):])]
		o.add(name, paired)
	}
	return o
}

// addRegions gives g the folders in parent that hold translations of its master.
func (v *survey) addRegions(g *guess, parent string) {
	for _, name := range v.folders[parent] {
		dir := parent + name + "/"
		if dir == g.dir || !site.IsRegionName(name) {
			continue
		}
		o, language := v.pairs(dir, g.dir), v.languageOfFolder(dir)
		evident := o.convincing() || g.kind == byFolder && o.paired == o.pages && (o.pages > 0 || v.isEmpty(dir))
		switch {
		case language != "" && (evident || !slices.Contains(ambiguousCodes, name)):
			// ca may be Canada, and uk the United Kingdom.
			if declared := v.declaredLanguage(v.pagesUnder(dir)); declared != "" && !site.RelatedLanguages(declared, language) && !site.SameLanguage(declared, g.language) {
				language = declared
			}
		case language != "":
			if !site.SameLanguage(v.declaredLanguage(v.pagesUnder(dir)), language) {
				if g.dir == parent {
					g.notLanguages = append(g.notLanguages, name)
				} else if o.pages > 0 {
					g.warnings = append(g.warnings, fmt.Sprintf(`%s is left alone, as its pages do not match the master's; if it is a translation, add it under "regions"`, dir[1:]))
				}
				continue
			}
		case !o.convincing():
			continue
		default:
			language = v.languageOfMarket(g, name, dir)
			if language == "" {
				continue
			}
		}
		g.Regions[name] = language
		if o.convincing() || !slices.Contains(ambiguousCodes, name) || g.kind == byFolder {
			g.score += o.weight
		}
	}
}

// languageOfMarket finds the language of a folder of translations whose name is
// not a language's, such as emea or jp.
func (v *survey) languageOfMarket(g *guess, name, dir string) string {
	language := languageOfCountry(name)
	if declared := v.declaredLanguage(v.pagesUnder(dir)); declared != "" && (language != "" || g.kind == byFolder) {
		return declared
	}
	if language == "" && len(name) == len("pcm") && page.IsLanguage(name) && slices.ContainsFunc(v.folders[ancestors(dir)[1]], site.NamesLanguage) {
		language = name
	}
	if language != "" {
		g.warnings = append(g.warnings, fmt.Sprintf(`%s is taken to be in %s, from its name; correct its "language" if it is not`, dir[1:], language))
	} else if g.kind == byFolder {
		g.warnings = append(g.warnings, fmt.Sprintf(`%s has the master's pages but names no language; if it is a region, add "%s: {language: …}" under "regions"`, dir[1:], name))
	}
	return language
}

// docusaurusSections pair a master's folder with its copies' under i18n/{region}/.
var docusaurusSections = [][2]string{
	{"docs/", "docusaurus-plugin-content-docs/current/"},
	{"blog/", "docusaurus-plugin-content-blog/"},
	{"src/pages/", "docusaurus-plugin-content-pages/"},
}

func (v *survey) addDocusaurusRegions(g *guess, i18n string) {
	for _, name := range v.folders[i18n] {
		// i18n/en holds only the master's interface strings.
		if _, ok := site.ParseTag(name); ok && !site.SameLanguage(name, g.language) && (g.language != "" || name != "en") {
			g.Regions[name] = name
		}
	}
}

// docusaurusGuesses reads Docusaurus's folders where they are, even with no config at hand.
func (v *survey) docusaurusGuesses() []*guess {
	var guesses []*guess
	for _, top := range sortedKeys(v.folders) {
		translated := slices.ContainsFunc(v.pagesUnder(top+"i18n/"), func(name string) bool { return strings.Contains(name, "/docusaurus-plugin-content-") })
		if !translated {
			continue
		}
		g := &guess{kind: docusaurus, Regions: map[string]string{}, language: v.configuredLanguage(top)}
		v.addDocusaurusRegions(g, top+"i18n/")
		for _, s := range docusaurusSections {
			if dir := top + s[0]; v.weigh(dir) >= proseWeight {
				g.dir = cmp.Or(g.dir, dir)
				g.Layout = append(g.Layout, section{Master: dir[1:] + anyPage, Region: top[1:] + "i18n/{region}/" + s[1] + anyPage})
				// Above any reading of i18n/ as plain folders.
				g.score += v.weigh(dir) + v.weigh(top+"i18n/")
			}
		}
		if g.dir != "" {
			guesses = append(guesses, g)
		}
	}
	return guesses
}

// countryGuesses reads AEM's usual tree: us/en, fr/fr, br/pt.
func (v *survey) countryGuesses() []*guess {
	var guesses []*guess
	for _, parent := range sortedKeys(v.folders) {
		var dirs []string
		for _, country := range v.folders[parent] {
			for _, language := range v.folders[parent+country+"/"] {
				if site.NamesLanguage(language) && (languageOfCountry(country) != "" || country == languageMasters) {
					dirs = append(dirs, parent+country+"/"+language+"/")
				}
			}
		}
		if len(dirs) > 1 {
			if g := v.countryGuess(parent, dirs); g.score > 0 {
				guesses = append(guesses, g)
			}
		}
	}
	return guesses
}

const languageMasters = "language-masters"

func (v *survey) countryGuess(parent string, dirs []string) *guess {
	countryOf := func(dir string) string { return path.Base(path.Dir(path.Clean(dir))) }
	counts := map[string]int{}
	for _, dir := range dirs {
		counts[path.Base(dir)] = max(counts[path.Base(dir)], len(v.pagesUnder(dir)))
	}
	language := v.pickMaster(parent, counts)
	rank := func(dir string) int {
		if path.Base(dir) != language {
			return -1
		}
		return (1+slices.Index([]string{"us", languageMasters}, countryOf(dir)))*len(v.pages) + len(v.pagesUnder(dir))
	}
	master := slices.MaxFunc(dirs, func(a, b string) int { return rank(a) - rank(b) })
	g := newGuess(byCountry, master, master+anyPage, parent+"{region}/{language}/"+anyPage)
	g.language = language
	for _, dir := range dirs {
		switch o, country := v.pairs(dir, master), countryOf(dir); {
		case dir == master || 2*o.paired < o.pages:
		case g.Regions[country] != "" || country == languageMasters:
			g.warnings = append(g.warnings, fmt.Sprintf("%s is left alone, as a region is one country in one language", dir[1:]))
		default:
			g.Regions[country] = path.Base(dir)
			g.score += o.weight
		}
	}
	return g
}
