package generator

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/signoff/signoff/internal/text/lazy"
)

var jekyllConfig = Config{
	Files:      []string{"_config.yml", "_config.yaml", "_config.toml"},
	AddressKey: "permalink",
	owns: func(_ string, config *setting) bool { // Hexo and Jupyter Book use the name too
		return !config.has("source_dir", "public_dir", "new_post_name", "execute", "sphinx")
	},
	read: readJekyll,
}

type jekyllSite struct {
	*Project
	config      *setting
	source      string
	zone        *time.Location
	rendersBare bool // a Markdown file with no front matter is a page, as on GitHub Pages
	polyglot    bool // the plugin serves each language under its name, whatever the permalink
}

func readJekyll(p *Project, config *setting, files *configFiles) rules {
	j := &jekyllSite{Project: p, config: config, source: p.folder(config.string("source")), zone: zoneNamed(config.string("timezone"))}
	j.polyglot = slices.Contains(config.strings("plugins"), "jekyll-polyglot") || config.has("default_lang") && config.has("exclude_from_localization")
	gems := files.bytes("Gemfile")
	j.rendersBare = bytes.Contains(gems, []byte("github-pages")) || slices.Contains(config.strings("plugins"), "jekyll-optional-front-matter") ||
		gems == nil && (config.has("remote_theme") || strings.HasPrefix(config.string("theme"), "jekyll-theme-"))
	p.Base, p.Output = basePath(config.string("baseurl")), p.folder(cmp.Or(config.string("destination"), "_site"))
	p.Language = cmp.Or(config.string("default_lang"), config.string("lang"), config.string("locale"))
	p.Host, p.Static = hostName(config.string("url")), []string{j.source}
	p.Content, p.Links = []Folder{{j.source, j.source + "{region}/{page}.{ext}"}}, p.Base+"/{region}/"
	for _, name := range config.get("collections").names() {
		if dir := p.folder(config.string("source"), config.string("collections_dir"), "_"+name); name != "posts" && config.isOn("collections", name, "output") {
			p.Content = append(p.Content, Folder{dir, dir + "{region}/{page}.{ext}"})
		}
	}
	if j.polyglot {
		p.Links, p.LocalesKey = "", "languages"
	}
	for _, name := range config.strings("languages") {
		p.addLocale(name, "")
	}
	return j
}

// A jekyllPage is a file as Jekyll names it.
type jekyllPage struct {
	File
	name       string // from the source, or from the collections' folder
	collection string // "" for a plain page
	above      string // the folders above _posts, which are categories
	inside     string // the path in its collection
}

func (j *jekyllSite) locate(f File) jekyllPage {
	p := jekyllPage{File: f, name: f.inContent(j.source)}
	p.inside = p.name
	name, inCollections := strings.CutPrefix("/"+p.name, asFolder(j.config.string("collections_dir")))
	if !inCollections {
		return p
	}
	for _, collection := range []string{"posts", "drafts"} {
		if above, inside, ok := strings.Cut("/"+name, "/_"+collection+"/"); ok {
			return jekyllPage{f, name, collection, above, inside}
		}
	}
	top, inside, _ := strings.Cut(name, "/")
	if collection, ok := strings.CutPrefix(top, "_"); ok && j.config.get("collections").has(collection) {
		return jekyllPage{f, name, collection, "", inside}
	}
	return p
}

// values returns a key of the page, or else that of the narrowest of the config's defaults.
func (j *jekyllSite) values(p jekyllPage, key string) []string {
	if own := p.Own(key); own != nil {
		return own
	}
	var values []string
	narrowest := -1
	for _, d := range j.config.list("defaults") {
		scope, kind := strings.TrimPrefix(d.string("scope", "path"), "/"), d.string("scope", "type")
		rank := 2*len(scope) + min(len(kind), 1)
		fits := (kind == "" || strings.TrimSuffix(kind, "s") == strings.TrimSuffix(cmp.Or(p.collection, "pages"), "s")) && startsWithGlob(p.name, scope)
		if fits && rank >= narrowest && d.get("values").has(key) {
			values, narrowest = d.strings("values", key), rank
		}
	}
	return values
}

func (j *jekyllSite) value(p jekyllPage, key string) string {
	return strings.Join(j.values(p, key), " ")
}

func startsWithGlob(name, glob string) bool {
	return strings.HasPrefix(name, glob) || doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}

// skips reports whether Jekyll leaves a file out for its name.
func (j *jekyllSite) skips(p jekyllPage) bool {
	matches := func(glob string) bool { return startsWithGlob(p.name, strings.TrimPrefix(glob, "/")) }
	if slices.ContainsFunc(j.config.strings("include"), matches) {
		return false
	}
	return hasPartStarting(p.inside, "._#~") || slices.ContainsFunc(append(j.config.strings("exclude"), "vendor/bundle/", "node_modules/"), matches)
}

var postName = lazy.Regexp(`^(\d{2,4}-\d{1,2}-\d{1,2})-(.*)$`)

var jekyllStyles = map[string]string{
	"none":     "/:categories/:title:output_ext",
	"date":     "/:categories/:year/:month/:day/:title:output_ext",
	"ordinal":  "/:categories/:year/:y_day/:title:output_ext",
	"pretty":   "/:categories/:year/:month/:day/:title/",
	"weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
}

func (j *jekyllSite) address(f File) (string, bool) {
	p := j.locate(f)
	_, stem := splitName(p.name)
	switch {
	case j.skips(p), p.collection == "drafts", p.collection == "posts" && !postName().MatchString(stem):
		return "", false
	case p.collection != "" && p.collection != "posts" && !j.config.isOn("collections", p.collection, "output"):
		return "", false
	case f.HasFrontMatter() || p.collection == "posts":
	case p.collection != "":
		return "", false
	case !hasExtension(p.name, markdownExtensions...): // it is copied as it is
		return p.name, true
	case !j.rendersBare:
		return "", false
	}
	address := j.expand(cmp.Or(j.value(p, "permalink"), j.template(p)), p)
	if language := cmp.Or(j.value(p, "lang"), f.Region); j.polyglot && language != j.Language {
		address = language + "/" + address
	}
	return address, true
}

func (j *jekyllSite) template(p jekyllPage) string {
	style := cmp.Or(j.config.string("permalink"), "date")
	pattern, ending := cmp.Or(jekyllStyles[style], style), ""
	for _, suffix := range []string{"/", ":output_ext"} {
		if strings.HasSuffix(pattern, suffix) {
			ending = suffix
		}
	}
	_, stem := splitName(p.name)
	switch own := j.config.string("collections", p.collection, "permalink"); {
	case own != "":
		return own
	case p.collection == "posts":
		return pattern
	case p.collection != "":
		return "/:collection/:path" + ending
	case stem == "index":
		return "/:path/"
	}
	return "/:path/:basename" + ending
}

// date returns a page's date as it is written, in its front matter or its name, or "".
func (j *jekyllSite) date(p jekyllPage) string {
	_, stem := splitName(p.name)
	if own := j.value(p, "date"); isDate(own) {
		return own
	}
	if named := postName().FindStringSubmatch(stem); named != nil && isDate(named[1]) {
		return named[1]
	}
	return ""
}

var (
	jekyllToken       = lazy.Regexp(`:[a-z]+(?:_[a-z]+)?`)
	jekyllUnsafe      = lazy.Regexp(`[^\pM\pL\p{Nd}]+`)
	jekyllTitleUnsafe = lazy.Regexp(`[^\pM\pL\p{Nd}._~!$&'()+,;=@]+`)
	jekyllDateLayouts = map[string]string{
		"year": "2006", "short_year": "06", "month": "01", "i_month": "1", "short_month": "Jan", "long_month": "January",
		"day": "02", "i_day": "2", "y_day": "002", "short_day": "Mon", "long_day": "Monday", "hour": "15", "minute": "04", "second": "05",
	}
)

func jekyllSlug(text string) string {
	return strings.ToLower(strings.Trim(jekyllUnsafe().ReplaceAllString(text, "-"), "-"))
}

func (j *jekyllSite) expand(pattern string, p jekyllPage) string {
	dir, stem := splitName(p.inside)
	ext := path.Ext(p.name)
	if hasExtension(p.name, markdownExtensions...) {
		ext = ".html"
	}
	if p.collection == "" {
		return strings.NewReplacer(":path", dir, ":basename", stem, ":output_ext", ext).Replace(pattern)
	}
	slug := stem
	if named := postName().FindStringSubmatch(stem); named != nil {
		slug = named[2]
	}
	slug = cmp.Or(j.value(p, "slug"), slug)
	date := timeOf(j.date(p), j.zone) // a document with no date has the build's, which nobody puts in an address
	date = date.In(j.zone)
	weekYear, week := date.ISOWeek()
	categories := j.categories(p)
	words := map[string]string{
		"collection": p.collection, "path": dir + stem, "output_ext": ext, "name": jekyllSlug(stem), "slug": jekyllSlug(slug),
		"title":      strings.Trim(jekyllTitleUnsafe().ReplaceAllString(slug, "-"), "-"),
		"categories": strings.Join(categories, "/"),
		"week":       fmt.Sprintf("%02d", week), "w_year": fmt.Sprint(weekYear), "w_day": fmt.Sprint((int(date.Weekday())+6)%7 + 1),
	}
	for _, category := range categories {
		words["slugified_categories"] += "/" + jekyllSlug(category)
	}
	return jekyllToken().ReplaceAllStringFunc(pattern, func(token string) string {
		if layout, ok := jekyllDateLayouts[token[1:]]; ok {
			return date.Format(layout)
		}
		return words[token[1:]]
	})
}

func (j *jekyllSite) categories(p jekyllPage) (categories []string) {
	listed := j.values(p, "categories")
	if len(listed) == 1 && !p.IsList("categories") {
		listed = strings.Fields(listed[0])
	}
	for _, category := range slices.Concat(strings.Split(p.above, "/"), listed, j.values(p, "category")) {
		if category = strings.ToLower(category); category != "" && !slices.Contains(categories, category) {
			categories = append(categories, category)
		}
	}
	return categories
}
