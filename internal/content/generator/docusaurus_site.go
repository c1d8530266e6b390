package generator

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

var docusaurusConfig = Config{Files: withExtensions("docusaurus.config", scriptExtensions...), RefusesRepeats: true, read: readDocusaurus}

type docusaurusSite struct {
	*Project
	config  *setting
	plugins []docusaurusPlugin
}

// A docusaurusPlugin serves a folder: one version of some docs, a blog, or pages.
type docusaurusPlugin struct {
	kind, dir, route string
	keepsNumbers     bool
}

func readDocusaurus(p *Project, config *setting, files *configFiles) rules {
	d := &docusaurusSite{Project: p, config: config}
	p.Base, p.Output, p.Language = basePath(config.string("baseUrl")), p.folder("build"), config.string("i18n", "defaultLocale")
	p.Host, p.LocalesKey = hostName(config.string("url")), "i18n.locales"
	for _, name := range config.strings("i18n", "locales") {
		p.addLocale(name, config.string("i18n", "localeConfigs", name, "htmlLang"))
	}
	for _, dir := range slices.Concat(config.strings("staticDirectories"), []string{"static"}) {
		p.Static = append(p.Static, p.folder(dir))
	}
	preset := docusaurusOptions(config.list("presets"), "classic")
	for _, kind := range []string{"docs", "blog", "pages"} {
		instances := docusaurusOptions(config.list("plugins"), "content-"+kind)
		inPreset := append(preset, nil)[0].get(kind)
		if !inPreset.isOff() && !slices.ContainsFunc(instances, func(o *setting) bool { return !o.has("id") }) {
			instances = slices.Insert(instances, 0, inPreset)
		}
		for _, options := range instances {
			d.addPlugin(kind, options, files)
		}
	}
	return d
}

// docusaurusOptions returns the options of each entry such as ["classic", {…}] whose name ends so.
func docusaurusOptions(entries []*setting, name string) (options []*setting) {
	for _, entry := range entries {
		if pair := entry.list(); len(pair) > 0 && strings.HasSuffix(pair[0].string(), name) {
			options = append(options, pair[len(pair)-1])
		}
	}
	return slices.Clip(options)
}

func (d *docusaurusSite) addPlugin(kind string, options *setting, files *configFiles) {
	plugin := docusaurusPlugin{kind: kind, dir: kind, route: kind, keepsNumbers: options.isOff("numberPrefixParser")}
	if kind == "pages" {
		plugin.dir, plugin.route = "src/pages", ""
	}
	plugin.dir = d.folder(cmp.Or(options.string("path"), plugin.dir))
	if options.has("routeBasePath") {
		plugin.route = options.string("routeBasePath")
	}
	copies, prefix := d.folder(cmp.Or(d.config.string("i18n", "path"), "i18n"))+"{region}/docusaurus-plugin-content-"+kind, ""
	if id := options.string("id"); id != "" && id != "default" {
		copies, prefix = copies+"-"+id, id+"_"
	}
	if kind != "docs" {
		d.plugins, d.Content = append(d.plugins, plugin), append(d.Content, Folder{plugin.dir, copies + "/{page}.{ext}"})
		return
	}
	listed, _ := files.read(prefix + "versions.json")
	last := cmp.Or(options.string("lastVersion"), append(listed.strings(), "current")[0])
	for _, name := range append([]string{"current"}, listed.strings()...) {
		version, folder, route := plugin, name, "next"
		if name != "current" {
			folder, route = "version-"+name, name
			version.dir = d.folder(prefix+"versioned_docs", folder)
		}
		if own := options.get("versions", name, "path"); own != nil || name == last {
			route = own.string()
		}
		version.route += "/" + route
		d.plugins, d.Content = append(d.plugins, version), append(d.Content, Folder{version.dir, copies + "/" + folder + "/{page}.{ext}"})
	}
}

func (d *docusaurusSite) address(f File) (string, bool) {
	plugin, name := docusaurusPlugin{kind: "docs", route: "docs"}, f.Page+path.Ext(f.Path)
	for _, other := range d.plugins {
		if inside, ok := strings.CutPrefix(f.Master, other.dir); ok && len(other.dir) > len(plugin.dir) {
			plugin, name = other, inside
		}
	}
	if hasPartStarting(name, "_") || !hasExtension(name, "md", "mdx") {
		return "", false
	}
	address := f.Region + "/" + plugin.route
	if slug := plugin.slug(f, name); slug != "" {
		address += "/" + slug
	}
	switch address = cleanAddress(address); {
	case d.config.isOn("trailingSlash"):
		return address + "/", true
	case d.config.isOff("trailingSlash") && address != asFolder(f.Region):
		return path.Clean(address), true
	}
	return address, true
}

var datedPost = lazy.Regexp(`^(.*)(\d{4}[-/]\d{1,2}[-/]\d{1,2})[-/]?(.*)$`)

func (plugin docusaurusPlugin) slug(f File, name string) string {
	own := f.value("slug")
	dir, stem := splitName(name)
	switch {
	case own != "" && (plugin.kind != "docs" || own[0] == '/'):
		return own
	case plugin.kind == "pages" && stem == "index":
		return "/" + dir
	case plugin.kind == "pages":
		return dir + stem
	case plugin.kind == "blog":
		name = strings.TrimSuffix(dir+stem, "/index")
		if m := datedPost().FindStringSubmatch(name); m != nil {
			return strings.ReplaceAll(m[2], "-", "/") + "/" + m[1] + m[3]
		}
		return name
	}
	isIndex := slices.Contains([]string{"index", "readme", strings.ToLower(path.Base(dir))}, strings.ToLower(stem))
	if !plugin.keepsNumbers && !isFalse(f.value("parse_number_prefixes")) {
		dir, stem = dropNumberPrefixes(dir), dropNumberPrefixes(stem)
	}
	if own == "" && isIndex {
		return "/" + dir
	}
	return cleanAddress(dir + cmp.Or(own, f.value("id"), stem))
}

var (
	numberPrefix  = lazy.Regexp(`^\d+\s*[-_.]+\s*([^-_.\s].*)$`)
	dateOrVersion = lazy.Regexp(`^\d+[-_.]\d+`)
)

func dropNumberPrefixes(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if !dateOrVersion().MatchString(part) {
			parts[i] = numberPrefix().ReplaceAllString(part, "$1")
		}
	}
	return strings.Join(parts, "/")
}
