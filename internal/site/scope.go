package site

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxScopePatterns is the most patterns that one region's include or exclude may have.
const maxScopePatterns = 1000

// scope reads one of a region's lists of patterns.
func (p *parser) scope(region, key string, written []string) (patterns []string) {
	where := at("regions", region, key)
	switch {
	case len(written) > maxScopePatterns:
		p.refuse(where, "%s has over %d patterns; name folders in place of their pages", key, maxScopePatterns)
		return nil
	case key == "include" && len(written) == 0 && p.doc.Has(where...):
		p.refuse(where, `"include" is empty; name the pages that %s takes, or leave it out for all`, region)
	}
	for _, text := range written {
		pattern := strings.Trim(strings.TrimPrefix(strings.TrimSpace(text), "./"), "/")
		switch {
		case strings.HasPrefix(pattern, "!"):
			p.refuse(where, `%q makes an exception; put it under "exclude", without the !`, text)
		case pattern == "" || !doublestar.ValidatePattern(pattern):
			p.refuse(where, `%q is not a valid pattern; write one such as "shop/**"`, text)
		}
		patterns = append(patterns, strings.ToLower(pattern))
	}
	return patterns
}

// Takes reports whether a region's own scope has the page at a site path, be that the master or any copy.
// Every page needs the site's strings, so only Exclude keeps those out.
func (s *Settings) Takes(region Region, name string) bool {
	if strings.HasSuffix(name, nodeSuffix) && s.IsNodePage(name) && s.Holder(name, region.Name) != region.Name {
		return false
	}
	if region.Include == nil && region.Exclude == nil {
		return true
	}
	names := s.scopeNames(name)
	fits := func(pattern string) bool { return fitsAny(pattern, names) }
	isIncluded := region.Include == nil || s.HoldsStrings(name) || slices.ContainsFunc(region.Include, fits) || s.leadsToIncluded(region, name, names)
	return isIncluded && !slices.ContainsFunc(region.Exclude, fits)
}

// leadsToIncluded reports whether an AEM page lies above what a region includes, which is reached through it.
func (s *Settings) leadsToIncluded(region Region, name string, names []string) bool {
	return s.IsNodePage(name) && slices.ContainsFunc(region.Include, func(pattern string) bool {
		return slices.ContainsFunc(names, func(own string) bool { return own == "." || strings.HasPrefix(pattern, own+"/") })
	})
}

// scopeNames returns the ways in which a pattern may name a page: with and without its extension, and by its master's path or node.
func (s *Settings) scopeNames(name string) []string {
	place, in := s.matchSection(name)
	if in == nil {
		return nil
	}
	page := strings.ToLower(strings.TrimPrefix(place.Page, "/"))
	names := []string{page, page + "." + strings.ToLower(place.Ext), strings.ToLower(s.MasterPath(place)[1:])}
	if in.master.nodes {
		names = append(names, path.Dir(page), strings.ToLower(NodePath(s.MasterPath(place))[1:]))
	}
	return names
}

// fitsAny reports whether a pattern fits one of the names, or a folder that one is in.
func fitsAny(pattern string, names []string) bool {
	start := pattern // which rules out most names quickly
	if i := strings.IndexAny(pattern, `*?[{\`); i >= 0 {
		start = strings.TrimSuffix(pattern[:i], "/")
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.HasPrefix(name, start) && (doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/*/**", name))
	})
}

// ScopeWarnings names each pattern of a scope that fits none of the tree's pages.
func (s *Settings) ScopeWarnings(tree fs.FS) (warnings []string) {
	if !slices.ContainsFunc(s.Regions, func(r Region) bool { return r.Include != nil || r.Exclude != nil }) {
		return nil
	}
	pages := slices.Clone(s.Files())
	for _, dir := range s.Dirs() {
		pages = slices.AppendSeq(pages, layoutCheck{Settings: s, files: tree}.pagesIn(dir))
	}
	var names []string
	for _, name := range pages {
		names = append(names, s.scopeNames(name)...)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, r := range s.Regions {
		for _, pattern := range slices.Concat(r.Include, r.Exclude) {
			if len(names) > 0 && !fitsAny(pattern, names) {
				warnings = append(warnings, fmt.Sprintf(`%q in the scope of %s fits no page; a pattern starts at the masters' folder, so write "**/name" for any depth`, pattern, r.Name))
			}
		}
	}
	return warnings
}
