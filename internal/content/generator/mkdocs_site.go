package generator

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

var mkDocsConfig = Config{Files: []string{"mkdocs.yml", "mkdocs.yaml"}, read: readMkDocs}

type mkDocsSite struct {
	*Project
	config *setting
	dir    string
	i18n   *setting // the options of mkdocs-static-i18n; nil without it
}

func readMkDocs(p *Project, file *setting, files *configFiles) rules {
	config := &setting{}
	if parent := file.string("INHERIT"); parent != "" {
		inherited, _ := files.read(parent)
		config.merge(inherited)
	}
	config.merge(file)
	m := &mkDocsSite{Project: p, config: config, dir: p.folder(cmp.Or(config.string("docs_dir"), "docs"))}
	m.i18n = m.plugin("i18n")
	p.Base, p.Output = basePath(config.string("site_url")), p.folder(cmp.Or(config.string("site_dir"), "site"))
	p.Language = cmp.Or(m.i18n.string("default_language"), config.string("theme", "language"), config.string("theme", "locale"))
	for _, name := range m.i18n.get("languages").names() { // before the plugin's version 1
		p.addLocale(name, "")
	}
	for _, language := range m.i18n.list("languages") {
		p.addLocale(language.string("locale"), "")
		if language.isOn("default") {
			p.Language = language.string("locale")
		}
	}
	p.Static, p.Content = []string{m.dir}, []Folder{{m.dir, m.dir + "{region}/{page}.{ext}"}}
	p.Host, p.Links = hostName(config.string("site_url")), p.Base+"/{region}/"
	if m.i18n != nil {
		p.LocalesKey = "plugins.i18n.languages"
	}
	switch {
	case m.i18n.string("docs_structure") == "folder":
		p.Content[0].Dir += p.Language + "/"
	case m.i18n != nil:
		p.Content[0].Translations = m.dir + "{page}.{region}.{ext}"
	}
	return m
}

// plugin returns a plugin's options, or nil if the site does not use it.
func (m *mkDocsSite) plugin(name string) *setting {
	for _, entry := range append([]*setting{m.config.get("plugins")}, m.config.list("plugins")...) {
		if entry.string() == name || entry.has(name) {
			return cmp.Or(entry.get(name), entry)
		}
	}
	return nil
}

// listed reports whether a file is among the lines of a key, which are as in .gitignore.
func (m *mkDocsSite) listed(key string, f File) (listed bool) {
	name := f.inContent(m.dir)
	for line := range strings.Lines(m.config.string(key)) {
		line, _, _ = strings.Cut(line, " #")
		glob, isException := strings.CutPrefix(strings.TrimSpace(line), "!")
		glob, onlyFolders := strings.CutSuffix(glob, "/")
		if glob == "" || glob[0] == '#' {
			continue
		}
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		glob = strings.TrimPrefix(glob, "/")
		if doublestar.MatchUnvalidated(glob+"/**/*", name) || !onlyFolders && doublestar.MatchUnvalidated(glob, name) {
			listed = !isException
		}
	}
	return listed
}

// cutLanguage returns a name as it is without its language's folder or suffix, and that language or "".
func (m *mkDocsSite) cutLanguage(name, region string) (rest, language string) {
	language, rest, _ = strings.Cut(name, "/")
	if m.i18n.string("docs_structure") != "folder" {
		dir, stem := splitName(name)
		language, rest = strings.TrimPrefix(path.Ext(stem), "."), dir+strings.TrimSuffix(stem, path.Ext(stem))+path.Ext(name)
	}
	if _, known := m.Locale(language); language == "" || !known && language != region || m.i18n == nil && m.File != "" {
		return name, ""
	}
	return rest, language
}

func (m *mkDocsSite) address(f File) (string, bool) {
	name, language := m.cutLanguage(f.inContent(m.dir), f.Region)
	if language == m.Language {
		language = ""
	}
	if strings.HasPrefix(name, "templates/") || m.listed("exclude_docs", f) {
		return "", false
	}
	if !hasExtension(name, markdownExtensions...) {
		return language + "/" + name, hasExtension(name, "html", "htm")
	}
	dir, stem := splitName(cmp.Or(m.postName(f, name), name))
	switch dir = language + "/" + dir; {
	case stem == "index" || stem == "README":
		return dir, true
	case m.config.isOff("use_directory_urls"):
		return dir + stem + ".html", true
	}
	return dir + stem + "/", true
}

// postName returns the name under which Material's blog builds a post, or "" for any other file.
func (m *mkDocsSite) postName(f File, name string) string {
	blog := m.plugin("blog")
	dir := cmp.Or(blog.string("blog_dir"), "blog")
	posts := path.Clean(strings.ReplaceAll(cmp.Or(blog.string("post_dir"), "{blog}/posts"), "{blog}", dir))
	if blog == nil || !strings.HasPrefix(name, posts+"/") {
		return ""
	}
	slug := func(text string) string {
		return strings.NewReplacer(" ", "-", "/", "").Replace(notInSlug().ReplaceAllString(strings.ToLower(text), ""))
	}
	date := timeOf(f.value("date", "date.created"), time.UTC)
	layout := strings.NewReplacer("yyyy", "2006", "MM", "01", "dd", "02").Replace(cmp.Or(blog.string("post_url_date_format"), "yyyy/MM/dd"))
	_, stem := splitName(name)
	return path.Join(dir, strings.NewReplacer(
		"{date}", date.Format(layout), "{file}", stem, "{slug}", cmp.Or(f.value("slug"), slug(f.Title())),
		"{categories}", slug(slices.Concat(f.Own("categories"), []string{""})[0]),
	).Replace(cmp.Or(blog.string("post_url_format"), "{date}/{slug}"))) + ".md"
}
