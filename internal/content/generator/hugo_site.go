package generator

import (
	"cmp"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
)

var hugoConfig = Config{
	Files: slices.Concat(
		withExtensions("hugo", hugoSyntaxes...), withExtensions("config", hugoSyntaxes...),
		withExtensions("config/_default/hugo", hugoSyntaxes...), withExtensions("config/_default/config", hugoSyntaxes...),
	),
	AddressKey: "url",
	owns: func(file string, config *setting) bool {
		isZola := config.has("base_url")
		return !strings.HasPrefix(file, "config.") ||
			!isZola && (file == "config.toml" || config.has("baseURL", "languageCode", "defaultContentLanguage", "permalinks"))
	},
	read: readHugo,
}

var hugoSyntaxes = []string{"toml", "yaml", "yml", "json"}

type hugoSite struct {
	*Project
	config *setting
	mounts []hugoMount
	tree   fs.FS // for the sections' cascades, which are read when they are needed; nil for no files

	sections *lru.Cache[string, sectionFile] // by path
	held     atomic.Pointer[sync.Map]        // cascades by section, or nil; see [Project.HoldCascades]
}

// A hugoMount is a folder of content. Its language is "" if each file's name says.
type hugoMount struct{ dir, target, language string }

func readHugo(p *Project, file *setting, files *configFiles) rules {
	config := &setting{}
	config.merge(file)
	mergeHugoFolder(config, files, "config/_default")
	mergeHugoFolder(config, files, "config/production")
	h := &hugoSite{Project: p, config: config, tree: files.tree}
	h.sections, _ = lru.New[string, sectionFile](cachedSections) // fails only for a size under 1

	p.Base, p.Output = basePath(config.string("baseURL")), p.folder(cmp.Or(config.string("publishDir"), "public"))
	p.Host = hostName(config.string("baseURL"))
	p.Links, p.LocalesKey = p.Base+"/{region}/", "languages"
	p.Language = strings.ToLower(cmp.Or(config.string("defaultContentLanguage"), "en"))
	for _, name := range config.get("languages").names() {
		h.addLanguage(strings.ToLower(name), config.get("languages", name))
	}
	if p.Locales == nil {
		p.addLocale(p.Language, cmp.Or(config.string("locale"), config.string("languageCode")))
	}
	for _, m := range config.list("module", "mounts") {
		dir, language := p.folder(m.string("source")), slices.Concat(m.strings("lang"), m.strings("sites", "matrix", "languages"), []string{""})[0]
		switch top, below, _ := strings.Cut(m.string("target"), "/"); top {
		case "content":
			h.mounts = append(h.mounts, hugoMount{dir, below, strings.ToLower(language)})
		case "static":
			p.Static = append(p.Static, dir)
		}
	}
	if dir := config.string("contentDir"); dir != "" || !slices.ContainsFunc(h.mounts, h.isMain) {
		h.mounts = append(h.mounts, hugoMount{dir: p.folder(cmp.Or(dir, "content"))})
	}
	for _, dir := range slices.Concat(config.strings("staticDir"), []string{"static"}) {
		p.Static = append(p.Static, p.folder(dir))
	}
	main := h.mounts[slices.IndexFunc(h.mounts, h.isMain)]
	p.Content = []Folder{{main.dir, main.dir + "{page}.{region}.{ext}"}}
	if strings.EqualFold(path.Base(main.dir), p.Language) {
		p.Content[0].Translations = asFolder(path.Dir(path.Clean(main.dir))) + "{region}/{page}.{ext}"
	}
	return h
}

func (h *hugoSite) isMain(m hugoMount) bool {
	return m.target == "" && (m.language == "" || m.language == h.Language)
}

func (h *hugoSite) addLanguage(name string, config *setting) {
	if config.isOn("disabled") || slices.Contains(h.config.strings("disableLanguages"), name) {
		return
	}
	h.addLocale(name, cmp.Or(config.string("locale"), config.string("languageCode")))
	if own, err := url.Parse(config.string("baseURL")); err == nil && own.Host != "" {
		h.Locales[len(h.Locales)-1].Host, h.Base, h.Links = own.Scheme+"://"+own.Host, "", ""
	}
	if dir := config.string("contentDir"); dir != "" {
		h.mounts = append(h.mounts, hugoMount{dir: h.folder(dir), language: name})
	}
}

// mergeHugoFolder takes in a folder of config, where languages.toml has the key "languages" and languages.fr.toml one language.
func mergeHugoFolder(config *setting, files *configFiles, dir string) {
	for _, e := range files.list(dir) {
		_, stem := splitName(e.Name())
		key, language, _ := strings.Cut(stem, ".")
		isRoot := key == "hugo" || key == "config"
		if !hasExtension(e.Name(), hugoSyntaxes...) || !isRoot && !slices.Contains([]string{"languages", "permalinks", "module", "frontmatter", "markup", "cascade"}, key) {
			continue
		}
		var keys []string
		if language != "" {
			keys = []string{"languages", language}
		}
		if !isRoot && (key != "languages" || language == "") {
			keys = append(keys, key)
		}
		into := config
		for _, key := range keys {
			if into.get(key) == nil {
				into.set(key, &setting{})
			}
			into = into.get(key)
		}
		part, _ := files.read(dir + "/" + e.Name())
		into.merge(part)
	}
}

// setting returns a language's own value of a key, or else the site's.
func (h *hugoSite) setting(language, key string) *setting {
	return cmp.Or(h.config.get("languages", language, key), h.config.get(key))
}

// A hugoPage is a file as Hugo names it.
type hugoPage struct {
	File
	language  string
	dir, name string // from the content's top, with no language and no extension
}

func (h *hugoSite) mountOf(name string) (best hugoMount) {
	for _, m := range h.mounts {
		if strings.HasPrefix(name, m.dir) && len(m.dir) > len(best.dir) {
			best = m
		}
	}
	return best
}

// locate takes a region that the config does not name yet for a language of that name.
func (h *hugoSite) locate(f File) hugoPage {
	mount, region := h.mountOf(f.Path), strings.ToLower(f.Region)
	p := hugoPage{File: f, language: cmp.Or(mount.language, h.Language)}
	name := path.Join(mount.target, strings.TrimPrefix(f.Path, mount.dir))
	if h.File == "" || mount.dir == "" {
		name, p.language = f.Page+path.Ext(f.Path), cmp.Or(region, h.Language)
	}
	p.dir, p.name = splitName(strings.TrimPrefix(name, "/"))
	suffix := strings.ToLower(strings.TrimPrefix(path.Ext(p.name), "."))
	if _, known := h.Locale(suffix); suffix != "" && (known || suffix == region) {
		p.language, p.name = suffix, strings.TrimSuffix(p.name, path.Ext(p.name))
	}
	return p
}
