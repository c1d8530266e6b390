package generator

import (
	"cmp"
	"path"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

var starlightConfig = Config{
	Files:          withExtensions("astro.config", scriptExtensions...),
	AddressKey:     "slug",
	RefusesRepeats: true,
	owns:           func(_ string, config *setting) bool { return starlightCall(config) != nil },
	read:           readStarlight,
}

func starlightCall(config *setting) *setting {
	for _, integration := range config.list("integrations") {
		if integration != nil && integration.call == "starlight" {
			return integration
		}
	}
	return nil
}

type starlightSite struct{ dir, ending string }

func readStarlight(p *Project, config *setting, _ *configFiles) rules {
	s := starlightSite{p.folder(cmp.Or(config.string("srcDir"), "src"), "content/docs"), "/"}
	switch {
	case config.string("trailingSlash") == "never":
		s.ending = ""
	case config.string("build", "format") == "file":
		s.ending = ".html"
	}
	p.Base, p.Output = basePath(config.string("base")), p.folder(cmp.Or(config.string("outDir"), "dist"))
	p.Static = []string{p.folder(cmp.Or(config.string("publicDir"), "public"))}
	p.Host, p.Links = hostName(config.string("site")), p.Base+"/{region}/"
	options := starlightCall(config)
	p.addFolderLocales(s.dir, options.get("locales"), options.string("defaultLocale"), "en")
	return s
}

// addFolderLocales reads locales that each have a folder in dir, but for the one named "root".
func (p *Project) addFolderLocales(dir string, locales *setting, main, rootTag string) {
	p.LocalesKey = "locales"
	p.Language, p.Content = main, []Folder{{dir, dir + "{region}/{page}.{ext}"}}
	if main == "" || main == "root" {
		p.Language = cmp.Or(locales.string("root", "lang"), rootTag)
	} else {
		p.Content[0].Dir += main + "/"
	}
	for _, name := range locales.names() {
		if name != "root" {
			p.addLocale(name, locales.string(name, "lang"))
		}
	}
	if _, listed := p.Locale(p.Language); !listed && p.Language != "" {
		p.addLocale(p.Language, "")
	}
}

var notInSlug = lazy.Regexp(`[^\pL\pM\pN_ /-]`)

func (s starlightSite) address(f File) (string, bool) {
	name := f.inContent(s.dir)
	dir, stem := splitName(name)
	if strings.HasPrefix(stem, "_") || !hasExtension(name, markdownExtensions...) && !hasExtension(name, "mdx", "mdoc") {
		return "", false
	}
	slug := strings.ReplaceAll(notInSlug().ReplaceAllString(strings.ToLower(dir+stem), ""), " ", "-")
	slug = strings.TrimSuffix(path.Clean("/"+cmp.Or(f.value("slug"), slug)), "/index")
	if slug == "" || slug == "/" {
		return "/", true
	}
	return slug + s.ending, true
}
