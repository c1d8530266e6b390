package detect

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/site"
)

const (
	// fewestMasters is the size from which a site shows that a language is meant to have only a part of it.
	fewestMasters = 10
	// mostPatterns keeps the proposed settings readable.
	mostPatterns = 200
)

var escapePattern = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "!", `\!`).Replace

// addScopes gives each language that has under a third of the pages a scope of just those,
// so that it is not sent every new one. It takes no page away that a region has.
func (d *draft) addScopes(s *site.Settings, pages located) {
	masters := pageNames(s, pages.masters)
	d.Include = map[string][]string{}
	var scoped []string
	for _, region := range sortedKeys(d.Regions) {
		own := slices.DeleteFunc(pageNames(s, pages.copies[region]), func(name string) bool {
			_, hasMaster := slices.BinarySearch(masters, name)
			return !hasMaster
		})
		if len(masters) < fewestMasters || len(own) == 0 || 3*len(own) >= len(masters) {
			continue
		}
		if patterns := coverPages(own, masters); len(patterns) <= mostPatterns {
			d.Include[region] = patterns
			scoped = append(scoped, fmt.Sprintf("%s (%d)", region, len(own)))
		}
	}
	if scoped != nil {
		d.warnings = append(d.warnings, fmt.Sprintf(`languages with few of the %d pages take only those that they have: %s; widen or remove a region's "include" to send it more`, len(masters), strings.Join(scoped, ", ")))
	}
}

// pageNames returns the sorted names by which a scope knows the pages, without the site's strings.
func pageNames(s *site.Settings, paths []string) (names []string) {
	for _, name := range paths {
		if place, ok := s.Locate(name); ok && !s.HoldsStrings(name) {
			names = append(names, strings.TrimPrefix(place.Page, "/"))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// coverPages returns patterns for own: a folder of which it has all the masters, if those are several, and else each page.
func coverPages(own, masters []string) (patterns []string) {
	inFolder := func(names []string) map[string]int {
		counts := map[string]int{}
		for _, name := range names {
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				counts[dir]++
			}
		}
		return counts
	}
	has, all := inFolder(own), inFolder(masters)
	for _, name := range own {
		pattern := escapePattern(name)
		if all[name] > 0 { // the name alone would take in the folder beside the page
			pattern += ".*"
		}
		for dir := path.Dir(name); dir != "." && has[dir] == all[dir]; dir = path.Dir(dir) {
			if has[dir] > 1 {
				pattern = escapePattern(dir) + "/**"
			}
		}
		patterns = append(patterns, pattern)
	}
	return slices.Compact(slices.Sorted(slices.Values(patterns)))
}
