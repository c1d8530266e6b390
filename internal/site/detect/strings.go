package detect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/gettext"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A stringSet is the files of a site's own strings whose paths differ only in a language.
type stringSet struct {
	before, after string            // the path around the language; after has {page} if the language is a folder of files
	files         map[string]string // one of them, by the language as it is spelled
	template      string            // the .pot file that is the master, or ""
	keys          []string
}

var (
	// catalogueFolders hold nothing but strings, beside translationFolders.
	catalogueFolders = []string{"_i18n", "_locales", "messages", "po"}
	dataFolders      = []string{"data", "_data"}
	hugoConfig       = lazy.Regexp(`/config/[^/]+/(menus?|params)\.$`)

	allKeys    = []string{"*"}
	menuKeys   = []string{"name", "title", "description"}
	paramsKeys = []string{"title", "subtitle", "description", "tagline", "text", "label", "copyright"}
)

func isCatalogueFolder(name string) bool {
	return slices.Contains(translationFolders, name) || slices.Contains(catalogueFolders, name)
}

// findStringSets groups the data files that lie where sites keep strings, and whose paths name a language.
func (v *survey) findStringSets(isLanguage func(string) bool) []*stringSet {
	sets := map[string]*stringSet{}
	for _, name := range v.dataFiles() {
		set, language := setOf(name, isLanguage)
		if set == nil {
			continue
		}
		// YAML has two extensions, and a set may mix them.
		id := set.before + "\x00" + stemOf(set.after) + page.FormatOf(name).Extensions[0]
		if sets[id] == nil {
			sets[id] = set
		}
		if strings.Contains(set.after, "{page}") && sets[id].after != set.after {
			sets[id].after = stemOf(set.after) + ".{ext}"
		}
		sets[id].files[language] = name
	}
	var all []*stringSet
	for _, id := range sortedKeys(sets) {
		all = append(all, sets[id])
	}
	return v.addTemplates(all)
}

// dataFiles returns the survey's, and those that an app serves from public/locales, as i18next does.
func (v *survey) dataFiles() []string {
	files := slices.Clone(v.pages)
	for _, dir := range v.skipped {
		for _, folder := range translationFolders {
			served := dir + "/" + folder
			if base := path.Base(dir); base != "public" && base != "static" || v.projectOf(dir+"/").Output == dir+"/" || !v.has(served) {
				continue
			}
			inner, _ := surveyTree(v.root+served, true) // what cannot be read cannot be content
			for _, name := range inner.pages {
				files = append(files, served+name)
			}
		}
	}
	return slices.DeleteFunc(files, func(name string) bool { return weight(name) != dataWeight })
}

// setOf returns a set that a file would belong to, and the file's language, or nil.
func setOf(name string, isLanguage func(string) bool) (*stringSet, string) {
	folders := strings.Split(strings.Trim(folderOf(name), "/"), "/")
	top := slices.IndexFunc(folders, func(f string) bool { return isCatalogueFolder(f) || slices.Contains(dataFolders, f) })
	isGettext := path.Ext(name) == ".po"
	set := &stringSet{files: map[string]string{}, keys: allKeys}
	if isGettext {
		set.keys, top = nil, max(top, 0)
	}
	if language := languageInName(name, isLanguage); language != "" {
		set.before, set.after = strings.TrimSuffix(stemOf(name), language), path.Ext(name)
		switch config := hugoConfig().FindStringSubmatch(set.before); {
		case config != nil && config[1] == "params":
			set.keys = paramsKeys
			return set, language
		case config != nil:
			set.keys = menuKeys
			return set, language
		case top >= 0 && !slices.ContainsFunc(folders[top:], isLanguage):
			return set, language
		}
	}
	for i := top; top >= 0 && i < len(folders); i++ {
		if !isLanguage(folders[i]) {
			continue
		}
		set.before, set.after = strings.TrimSuffix(path.Join("/", path.Join(folders[:i]...)), "/")+"/", "/{page}"+path.Ext(name)
		if isGettext { // its folder also holds compiled files
			set.after = name[len(set.before)+len(folders[i]):]
		}
		return set, folders[i]
	}
	return nil, ""
}

// languageInName returns the language that ends a file's name, as in pt_BR.json, menus.fr.toml or app_fr.arb, or "".
func languageInName(name string, isLanguage func(string) bool) string {
	stem := stemOf(path.Base(name))
	for i := range stem {
		if (i == 0 || strings.IndexByte("._-", stem[i-1]) >= 0) && isLanguage(stem[i:]) {
			return stem[i:]
		}
	}
	return ""
}

// addTemplates gives each set of .po files its .pot, and makes a set for a .pot that has no translations yet.
func (v *survey) addTemplates(sets []*stringSet) []*stringSet {
	for _, pot := range v.pages {
		if path.Ext(pot) != ".pot" {
			continue
		}
		domain, dir := path.Base(stemOf(pot)), folderOf(pot)
		i := slices.IndexFunc(sets, func(s *stringSet) bool {
			named := strings.HasSuffix(s.after, "/"+domain+".po") || strings.TrimRight(path.Base(s.before), "._-") == domain
			return s.keys == nil && s.template == "" && (s.before == dir && s.after == ".po" || named && strings.HasPrefix(dir, folderOf(s.before)))
		})
		switch {
		case i >= 0:
			sets[i].template = pot
		case path.Base(dir) == "po" && !slices.ContainsFunc(sets, func(s *stringSet) bool { return s.before == dir }):
			sets = append(sets, &stringSet{before: dir, after: ".po", template: pot})
		case isCatalogueFolder(path.Base(dir)):
			sets = append(sets, &stringSet{before: dir, after: "/LC_MESSAGES/" + domain + ".po", template: pot})
		}
	}
	return sets
}

// masterSpelling returns how the set's files spell the master's language, as en or en-US, or "" if none is in it.
func (s *stringSet) masterSpelling(language string, isRegion func(string) bool) string {
	spellings := sortedKeys(s.files)
	i := slices.IndexFunc(spellings, func(name string) bool { return site.SameLanguage(name, language) })
	if i < 0 {
		i = slices.IndexFunc(spellings, func(name string) bool { return site.RelatedLanguages(name, language) && !isRegion(name) })
	}
	if i < 0 {
		return ""
	}
	return spellings[i]
}

// section returns the set as a section of the layout, with the placeholder that spells the most of its files.
// It may respell a region's language, as zh-CN for zh-cn, unless keepSpelling is set.
func (s *stringSet) section(master string, regions map[string]string, p *generator.Project, keepSpelling bool) section {
	fits := map[string]int{}
	respelled := map[string]string{}
	for name, language := range regions {
		language = cmp.Or(language, name)
		for spelling := range s.files {
			if spelling == name {
				fits["{region}"]++
			}
			if spelling == gettext.LocaleName(language) {
				fits["{locale}"]++
			}
			if spelling == language || !keepSpelling && strings.EqualFold(spelling, language) {
				fits["{language}"]++
				respelled[name] = spelling
			}
		}
	}
	choices := []string{"{region}", "{language}", "{locale}"} // of equals, the first is taken
	switch {
	case s.keys == nil || s.after == ".arb" || strings.HasSuffix(s.before, "/_locales/"):
		slices.Reverse(choices)
	case p.Generator == generator.Starlight:
		choices = []string{"{language}", "{region}", "{locale}"}
	}
	placeholder := slices.MaxFunc(choices, func(a, b string) int { return fits[a] - fits[b] })
	if placeholder == "{language}" {
		for name, spelling := range respelled {
			regions[name] = spelling
		}
	}
	masterPath := s.before + master + s.after
	if !strings.Contains(s.after, "{page}") {
		masterPath = cmp.Or(s.template, s.files[master], masterPath)
	}
	after := s.after
	if s.template == "" && !strings.Contains(after, "{page}") {
		after = stemOf(after) + path.Ext(masterPath)
	}
	return section{Master: masterPath[1:], Region: s.before[1:] + placeholder + after, Keys: s.keys}
}
