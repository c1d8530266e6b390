package detect

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/plural"
)

const bySuffix = "a language suffix on each file"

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
		names := groups[dir]
		if dir == "" {
			dir = commonFolder(names)
		}
		if g := v.suffixGuess(dir, names); g.score > 0 {
			guesses = append(guesses, g)
		}
	}
	return guesses
}

func suffixOf(name string) string { return strings.TrimPrefix(path.Ext(stemOf(name)), ".") }

func (v *survey) suffixGuess(dir string, suffixed []string) *guess {
	counts := map[string]int{}
	for _, name := range suffixed {
		counts[suffixOf(name)]++
	}
	master := v.pickMaster(dir, counts)
	bare, marked := v.withSuffix(dir, suffixed, ""), v.withSuffix(dir, suffixed, master)
	unmarked := len(v.under(dir)) - len(suffixed)
	if marked.score == 0 && bare.score == 0 && counts[master] > unmarked && !slices.Contains(alsoWords, master) {
		marked.score = v.weigh(dir) / 2 // nothing is translated yet
	}
	if marked.score > bare.score {
		if unmarked > 0 {
			marked.doubts = append(marked.doubts, fmt.Sprintf("%s in %s no language suffix and will be left alone; to make one a master, name it like sale.%s.md",
				plural.Count(unmarked, "page"), describeFolder(dir)+plural.Word(unmarked, " has", " have"), master))
		}
		return marked
	}
	// Hugo takes a.md and b.en.md alike for English. A layout names one form.
	if own := v.masterLanguage(bare); counts[own] > 0 {
		delete(bare.regions, own)
		bare.doubts = append(bare.doubts, fmt.Sprintf("%s in %s the master's own suffix and will be left alone; to make one a master, drop .%s from its name",
			plural.Count(counts[own], "page"), describeFolder(dir)+plural.Word(counts[own], " has", " have"), own))
	}
	return bare
}

// withSuffix reads dir with a master that has this suffix, or none.
func (v *survey) withSuffix(dir string, suffixed []string, master string) *guess {
	mark := strings.TrimSuffix("."+master, ".")
	g := newGuess(bySuffix, dir, dir+"{page}"+mark+".{ext}", dir+"{page}.{region}.{ext}")
	g.language = master
	overlaps := map[string]overlap{}
	for _, name := range suffixed {
		if suffix := suffixOf(name); suffix != master {
			_, paired := v.stems[stemOf(stemOf(name))+mark]
			o := overlaps[suffix]
			o.add(name, paired)
			overlaps[suffix] = o
		}
	}
	for _, suffix := range sortedKeys(overlaps) {
		if o := overlaps[suffix]; o.paired > 0 || !slices.Contains(alsoWords, suffix) {
			g.regions[suffix] = suffix
			g.score += o.weight
		} else if master == "" {
			g.notLanguages = append(g.notLanguages, suffix)
		}
	}
	return g
}
