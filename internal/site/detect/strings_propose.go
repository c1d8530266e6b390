package detect

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/plural"
)

// addStrings adds a section for each set of the site's own strings. s is the draft so
// far, with its pages. If those are only catalogues of messages, the new sections take their place.
func (d *draft) addStrings(v *survey, s *site.Settings, pages located) {
	onlyStrings := pages.masters == nil && len(pages.copies) == 0 || allStrings(pages.masters)
	isRegion := func(name string) bool {
		return slices.ContainsFunc(s.Regions, func(r site.Region) bool { return r.Name == name || site.SameLanguage(r.Language, name) })
	}
	sets := v.findStringSets(func(name string) bool { return site.NamesLanguage(name) || isRegion(name) })
	if d.kind == docusaurus {
		sets = withDocusaurusStrings(sets, d.Layout[0].Region)
	}
	if !onlyStrings {
		sets = slices.DeleteFunc(sets, func(set *stringSet) bool { return !v.belongsToSite(set, s) })
	}
	leftAlone := map[string]bool{}
	for _, set := range sets {
		master := set.masterSpelling(d.Language, func(name string) bool { return !onlyStrings && isRegion(name) })
		hasCopy := slices.ContainsFunc(sortedKeys(set.files), isRegion)
		if master == "" && set.template == "" && (onlyStrings && set.keys != nil || !onlyStrings && !hasCopy && set.files != nil) {
			continue
		}
		for name := range set.files {
			switch {
			case name == master:
			case onlyStrings:
				d.Regions[name] = cmp.Or(d.Regions[name], name)
			case !isRegion(name):
				leftAlone[name] = true
			}
		}
		keepSpelling := slices.ContainsFunc(slices.Concat(d.Layout, d.Strings), func(sec section) bool { return strings.Contains(sec.Region, "{language}") })
		sec := set.section(cmp.Or(master, d.Language), d.Regions, s.Project, keepSpelling)
		if set.keys == nil && master == "" && set.template == "" {
			d.warnings = append(d.warnings, fmt.Sprintf("the catalogues at %s have no .pot and none in %s; they are reviewed, but get no new messages until there is a %s", sec.Region, d.Language, sec.Master))
		}
		d.Strings = append(d.Strings, sec)
	}
	if onlyStrings && d.Strings != nil {
		d.Layout, d.Strings, d.kind, d.Existing, d.AllKeys = d.Strings, nil, catalogues, true, false
		d.Ignore = nil
		d.dir = folderOf("/" + strings.Split(d.Layout[0].Master, "{")[0])
	}
	if len(leftAlone) > 0 {
		d.warnings = append(d.warnings, fmt.Sprintf(`%s strings but no pages, and %s left alone: %s; add any that the site is built in to "regions"`,
			plural.Count(len(leftAlone), "language")+plural.Word(len(leftAlone), " has", " have"), plural.Word(len(leftAlone), "is", "are"), strings.Join(sortedKeys(leftAlone), ", ")))
	}
	d.warnings = append(d.warnings, v.findUncopiedStrings(s)...)
}

// withDocusaurusStrings makes sure of the set that "docusaurus write-translations" writes, which
// need not exist yet. pagesAt is the layout's path for copies of pages.
func withDocusaurusStrings(sets []*stringSet, pagesAt string) []*stringSet {
	before, _, _ := strings.Cut("/"+pagesAt, "{region}")
	sets = slices.DeleteFunc(sets, func(set *stringSet) bool { return set.before == before })
	return append(sets, &stringSet{before: before, after: "/{page}.json", keys: allKeys})
}

// belongsToSite is false for the strings of another project in the repository, and for data files that are among the pages.
func (v *survey) belongsToSite(set *stringSet, s *site.Settings) bool {
	pagesAt := folderOf(s.MasterPath(site.Place{Page: "page", Ext: "md"}))
	for _, dir := range ancestors(folderOf(set.before)) {
		if !strings.HasPrefix(pagesAt, dir) && (v.projects[dir] != nil || v.has(dir+"package.json")) {
			return false
		}
	}
	for name := range maps.Values(set.files) {
		if place, ok := s.Locate(name); ok && place.Role == site.Regional {
			return false
		}
	}
	return true
}

// Sections returns the whole layout.
func (d draft) Sections() []section { return slices.Concat(d.Layout, d.Strings) }

// foundStrings describes the sections of strings.
func (d draft) foundStrings() []string {
	if d.Strings == nil {
		return nil
	}
	var places []string
	for _, sec := range d.Strings {
		places = append(places, sec.Region)
	}
	return []string{"the site's own strings, in " + strings.Join(places, " and ")}
}

// isCovered reports whether all the translations that another guess explains are in the layout already.
func (v *survey) isCovered(other *guess, s *site.Settings) bool {
	found := false
	for _, name := range v.pagesUnder(other.dir) {
		if s.HoldsStrings(name) {
			found = true
		} else if weight(name) != dataWeight && len(other.Regions)*proseWeight <= other.score {
			return false
		}
	}
	return found
}

// stringsInConfig is where a generator's one config file may hold words that readers see.
var stringsInConfig = []struct {
	generator    *generator.Generator
	sign         lazy.Pattern
	what, remedy string
}{
	{generator.Hugo, lazy.Regexp(`(?mi)^\s*(?:\[+(?:languages\.[\w-]+\.)?menus?[.\]]|"?menus?"?\s*:)`), "menus", "translate them there, or move each language's to config/_default/menus.LANGUAGE.toml and add that to the layout"},
	{generator.Starlight, lazy.Regexp(`\blabel\s*:\s*\S+[^{}]*\b(?:items|autogenerate|link|slug)\s*:`), "sidebar labels", `translate them there, under each label's "translations"`},
	{generator.VitePress, lazy.Regexp(`\b(?:nav|sidebar)\s*:`), "navigation and sidebar", `translate them there, under "locales"`},
	{generator.MkDocs, lazy.Regexp(`(?m)^nav\s*:\s*\n(?:\s*(?:-|#).*\n)*?\s*-[^:\n]+:`), "navigation's titles", `translate them there, under the i18n plugin's "nav_translations"`},
}

// findUncopiedStrings returns a line for each place in which all languages' strings share one file, which no section can copy.
func (v *survey) findUncopiedStrings(s *site.Settings) (lines []string) {
	const line = "the %s in %s, one file for all languages, which signoff does not copy or review; %s"
	for _, place := range stringsInConfig {
		if place.generator == s.Generator && s.Project.File != "" && place.sign().MatchString(v.readStart(s.Project.File)) {
			lines = append(lines, fmt.Sprintf(line, place.what+" are", s.Project.File[1:], place.remedy))
		}
	}
	for _, name := range v.pagesUnder(s.Project.Dir) {
		top, _, _ := strings.Cut(name[len(s.Project.Dir):], "/")
		if !slices.Contains(dataFolders, top) && !isCatalogueFolder(top) || weight(name) != dataWeight || len(s.Regions) == 0 {
			continue
		}
		text := v.readStart(name)
		hasKey := func(key string) bool {
			return regexp.MustCompile(`(?m)^\s*(?:["']?` + regexp.QuoteMeta(key) + `["']?\s*[:=]|\[` + regexp.QuoteMeta(key) + `[.\]])`).MatchString(text)
		}
		if !site.NamesLanguage(path.Base(stemOf(name))) && hasKey(s.Language) &&
			slices.ContainsFunc(s.Regions, func(r site.Region) bool { return hasKey(r.Name) }) {
			lines = append(lines, fmt.Sprintf(line, "strings are", name[1:], "translate them there, or give each language a file and add those to the layout"))
		}
	}
	return lines
}
