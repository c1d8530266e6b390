package detect

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
)

// ambiguousCodes are languages' codes that sites also use for other things, and so
// count only when the pages in them are translations.
var ambiguousCodes = strings.Fields("am az be cs cy eu ga ha hr id ig is it km lb lo ml mr ms mt my no pa pl ps si sl sw ta te tl uk vi")

var tagsByEnglishName = sync.OnceValue(listEnglishNames)

func listEnglishNames() map[string]string {
	tags := map[string]string{}
	for _, code := range site.CommonLanguages {
		tag := language.Make(code)
		tags[strings.ToLower(display.English.Languages().Name(tag))] = tag.String()
	}
	return tags
}

// languageNamed returns the language of a folder such as pt-br or french, or "".
func languageNamed(name string) string {
	if site.NamesLanguage(name) {
		return name
	}
	return tagsByEnglishName()[strings.ToLower(name)]
}

// languageOfFolder is [languageNamed], but also knows a rarer language, such as pcm,
// where the folder's own pages or the generator's config say that it is one.
func (v *survey) languageOfFolder(dir string) string {
	name := path.Base(dir)
	if language := languageNamed(name); language != "" || !page.IsLanguage(name) {
		return language
	}
	if _, listed := v.projectOf(dir).Locale(name); listed || site.SameLanguage(v.declaredLanguage(v.pagesUnder(dir)), name) {
		return name
	}
	return ""
}

// languageOfCountry returns the main language of a folder such as jp, or "".
func languageOfCountry(name string) string {
	country, err := language.ParseRegion(name)
	if err != nil || len(name) != 2 || !country.IsCountry() {
		return ""
	}
	tag, _ := language.Compose(country)
	if base, _ := tag.Base(); slices.Contains(site.CommonLanguages, base.String()) {
		return base.String() + "-" + country.String()
	}
	return ""
}

var (
	languageProperty = lazy.Regexp(`(?im)(?:^ {0,2}"?(?:lang|language|locale|jcr:language)"?\s*[:=]|<html\b[^>]*\blang=)[ \t]*["']?([\w-]+)`)
	defaultLanguage  = lazy.Regexp(`(?im)(?:\bdefault_?(?:content_?)?(?:language|locale|lang)["']?|^lang)\s*[:=]\s*["']?([\w-]+)`)
)

// declaredLanguage returns the language that most of pages say they are in, or "".
func (v *survey) declaredLanguage(pages []string) string {
	const frontMatter = 2000
	pages = sample(pages, 9)
	votes := map[string]int{}
	for _, name := range pages {
		head := v.readStart(name)
		if m := languageProperty().FindStringSubmatch(head[:min(len(head), frontMatter)]); m != nil && (site.NamesLanguage(m[1]) || slices.Contains(strings.Split(name, "/"), m[1]) && page.IsLanguage(m[1])) {
			votes[m[1]]++
			if votes[m[1]] > len(pages)/2 {
				return m[1]
			}
		}
	}
	return ""
}

// configuredLanguage returns the default language of the generator that builds dir, or "".
func (v *survey) configuredLanguage(dir string) string {
	p := v.projectOf(dir)
	// A generator's default of English is no evidence where its config lists no languages.
	if tag := masterTag(p); tag != "" && (tag != "en" || len(p.Locales) > 1) {
		return tag
	}
	if p.File != "" {
		if m := defaultLanguage().FindStringSubmatch(v.readStart(p.File)); m != nil && site.NamesLanguage(m[1]) {
			return m[1]
		}
	}
	return ""
}

// isLikelyMaster reports whether a folder in dir is named for the generator's default language or, with none, for English.
func (v *survey) isLikelyMaster(dir, name string) bool {
	return site.RelatedLanguages(languageNamed(name), cmp.Or(v.configuredLanguage(dir), "en"))
}

// pickMaster chooses among languages, given each one's number of pages: the
// generator's default, else English unless it is well short, else the fullest.
func (v *survey) pickMaster(dir string, counts map[string]int) string {
	names := sortedKeys(counts)
	fullest := slices.MaxFunc(names, func(a, b string) int { return counts[a] - counts[b] })
	configured, english := v.configuredLanguage(dir), ""
	for _, name := range names {
		if configured != "" && site.SameLanguage(languageNamed(name), configured) && counts[name] > 0 {
			return name
		}
		if site.RelatedLanguages(languageNamed(name), "en") && (english == "" || counts[name] > counts[english]) {
			english = name
		}
	}
	if english != "" && 3*counts[english] >= 2*counts[fullest] {
		return english
	}
	return fullest
}
