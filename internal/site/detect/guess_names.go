package detect

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/plural"
)

var kindBySeparator = map[string]string{".": bySuffix, "-": byName, "_": byName, "/": byFile}

// nameEnding cuts sale_fr or sale-pt-BR before its language.
var nameEnding = lazy.Regexp(`^(.+?)([-_])([a-z]{2,3}(?:[-_][a-zA-Z]{2,4})?)$`)

// A marked page has a name that ends in a separator and a language. page is the part before them.
type marked struct{ name, page, language string }

// markGuesses reads files such as sale_fr.md and sale/fr.md.
func (v *survey) markGuesses() []*guess {
	groups := map[string][]marked{} // by separator, then content folder
	for _, name := range v.pages {
		stem := stemOf(name)
		m := []string{"", path.Dir(stem), "/", path.Base(stem)}
		if !site.NamesLanguage(m[3]) {
			m = nameEnding().FindStringSubmatch(stem)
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
		dir = cmp.Or(dir, commonFolder(pages))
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
	mark := strings.TrimSuffix(separator+master, separator)
	g := newGuess(kindBySeparator[separator], dir, dir+"{page}"+mark+".{ext}", dir+"{page}"+separator+"{region}.{ext}")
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
		o, ambiguous := overlaps[language], slices.Contains(ambiguousCodes, language)
		isRegion := o.paired > 0 || !ambiguous
		if g.kind != bySuffix { // names end in "-it" or "_no" for other reasons too, so more pairs are needed
			isRegion = 2*o.paired >= o.pages && (o.paired > 1 || master != "" || !ambiguous)
		}
		if isRegion {
			g.Regions[language] = language
			g.score += o.weight
		} else if master == "" {
			g.notLanguages = append(g.notLanguages, language)
		}
	}
	// One pair among many pages, as guide.md and guide-de.md, is not the site's layout.
	if g.kind != bySuffix && master == "" && 10*g.score < v.weigh(dir) {
		g.score = 0
	}
	return g
}

// suffixGuesses reads each content folder that has files such as sale.fr.md.
func (v *survey) suffixGuesses() []*guess {
	groups := map[string][]string{}
	for _, name := range v.pages {
		if site.NamesLanguage(suffixOf(name)) && !v.isRepositoryFile(name) {
			groups[contentFolder(name)] = append(groups[contentFolder(name)], name)
		}
	}
	var guesses []*guess
	for _, dir := range sortedKeys(groups) {
		if g := v.suffixGuess(cmp.Or(dir, commonFolder(groups[dir])), groups[dir]); g.score > 0 {
			guesses = append(guesses, g)
		}
	}
	return guesses
}

func suffixOf(name string) string { return strings.TrimPrefix(path.Ext(stemOf(name)), ".") }

func (v *survey) suffixGuess(dir string, suffixed []string) *guess {
	counts := map[string]int{}
	var pages []marked
	for _, name := range suffixed {
		counts[suffixOf(name)]++
		pages = append(pages, marked{name, stemOf(stemOf(name)), suffixOf(name)})
	}
	master := v.pickMaster(dir, counts)
	bare, withSuffix := v.withMark(dir, pages, ".", ""), v.withMark(dir, pages, ".", master)
	unmarked := len(v.pagesUnder(dir)) - len(suffixed)
	if withSuffix.score == 0 && bare.score == 0 && counts[master] > unmarked && !slices.Contains(ambiguousCodes, master) {
		withSuffix.score = v.weigh(dir) / 2 // nothing is translated yet
	}
	if withSuffix.score > bare.score {
		if unmarked > 0 {
			withSuffix.warnings = append(withSuffix.warnings, fmt.Sprintf("%s in %s no language suffix and will be left alone; to make one a master, name it like sale.%s.md",
				plural.Count(unmarked, "page"), describeFolder(dir)+plural.Word(unmarked, " has", " have"), master))
		}
		return withSuffix
	}
	// Hugo takes a.md and b.en.md alike for English. A layout names one form.
	if own := v.masterLanguage(bare); counts[own] > 0 {
		delete(bare.Regions, own)
		bare.warnings = append(bare.warnings, fmt.Sprintf("%s in %s the master's own suffix and will be left alone; to make one a master, drop .%s from its name",
			plural.Count(counts[own], "page"), describeFolder(dir)+plural.Word(counts[own], " has", " have"), own))
	}
	return bare
}
