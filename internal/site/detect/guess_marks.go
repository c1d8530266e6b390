package detect

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/site"
)

const (
	byName    = "a language at the end of each file's name"
	byFile    = "a folder for each page, and a file for each language"
	byCountry = "a folder for each country, with its language's inside"
)

// nameEnding cuts sale_fr or sale-pt-BR before its language.
var nameEnding = regexp.MustCompile(`^(.+?)([-_])([a-z]{2,3}(?:[-_][a-zA-Z]{2,4})?)$`)

// A marked page ends in a language, after a separator that is not a dot.
type marked struct{ name, page, language string }

// markGuesses reads files such as sale_fr.md and sale/fr.md. Names end in "it"
// or "no" for other reasons too, so only pairs count as evidence.
func (v *survey) markGuesses() []*guess {
	groups := map[string][]marked{} // by separator, then content folder
	for _, name := range v.pages {
		stem := stemOf(name)
		m := []string{"", path.Dir(stem), "/", path.Base(stem)}
		if !site.NamesLanguage(m[3]) {
			m = nameEnding.FindStringSubmatch(stem)
		}
		if m != nil && m[1] != "/" && site.NamesLanguage(m[3]) && !v.isRepositoryFile(name) {
			key := m[2] + contentFolder(m[1])
			groups[key] = append(groups[key], marked{name, m[1], m[3]})
		}
	}
	var guesses []*guess
	for _, key := range sortedKeys(groups) {
		separator, dir, counts := key[:1], key[1:], map[string]int{}
		var pages []string
		for _, m := range groups[key] {
			counts[m.language]++
			pages = append(pages, m.page)
		}
		if dir == "" {
			dir = commonFolder(pages)
		}
		g := v.withMark(dir, groups[key], separator, v.pickMaster(dir, counts))
		if bare := v.withMark(dir, groups[key], separator, ""); separator != "/" && bare.score > g.score {
			g = bare
		}
		if g.score > 0 {
			guesses = append(guesses, g)
		}
	}
	return guesses
}

// withMark reads dir with a master that ends in this language, or in none.
func (v *survey) withMark(dir string, pages []marked, separator, master string) *guess {
	kind, mark := byName, strings.TrimSuffix(separator+master, separator)
	if separator == "/" {
		kind = byFile
	}
	g := newGuess(kind, dir, dir+"{page}"+mark+".{ext}", dir+"{page}"+separator+"{region}.{ext}")
	g.language = master
	overlaps := map[string]overlap{}
	for _, m := range pages {
		if m.language != master {
			_, paired := v.stems[m.page+mark]
			o := overlaps[m.language]
			o.add(m.name, paired)
			overlaps[m.language] = o
		}
	}
	for _, language := range sortedKeys(overlaps) {
		if o := overlaps[language]; 2*o.paired >= o.pages && (o.paired > 1 || master != "" || !slices.Contains(alsoWords, language)) {
			g.regions[language] = language
			g.score += o.weight
		} else if master == "" {
			g.notLanguages = append(g.notLanguages, language)
		}
	}
	// One pair among many pages, as guide.md and guide-de.md, is not the site's layout.
	if master == "" && 10*g.score < v.weigh(dir) {
		g.score = 0
	}
	return g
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
		counts[path.Base(dir)] = max(counts[path.Base(dir)], len(v.under(dir)))
	}
	language := v.pickMaster(parent, counts)
	rank := func(dir string) int {
		if path.Base(dir) != language {
			return -1
		}
		return (1+slices.Index([]string{"us", languageMasters}, countryOf(dir)))*len(v.pages) + len(v.under(dir))
	}
	master := slices.MaxFunc(dirs, func(a, b string) int { return rank(a) - rank(b) })
	g := newGuess(byCountry, master, master+anyPage, parent+"{region}/{language}/"+anyPage)
	g.language = language
	for _, dir := range dirs {
		switch o, country := v.pairs(dir, master), countryOf(dir); {
		case dir == master || 2*o.paired < o.pages:
		case g.regions[country] != "" || country == languageMasters:
			g.doubts = append(g.doubts, fmt.Sprintf("%s is left alone, as a region is one country in one language", dir[1:]))
		default:
			g.regions[country] = path.Base(dir)
			g.score += o.weight
		}
	}
	return g
}
