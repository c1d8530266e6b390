package generator

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

var vitePressConfig = Config{
	Files:          slices.Concat(withExtensions(".vitepress/config", scriptExtensions...), withExtensions(".vitepress/config/index", scriptExtensions...)),
	RefusesRepeats: true,
	read:           readVitePress,
}

type vitePressSite struct {
	dir      string
	config   *setting
	rewrites []rewrite
}

// A rewrite serves the files that match as if they had another name.
type rewrite struct {
	from *regexp.Regexp
	to   string // a template for from
}

func readVitePress(p *Project, file *setting, files *configFiles) rules {
	config := &setting{}
	// A site in several languages often keeps what they share in a file beside the config.
	for _, name := range withExtensions(".vitepress/config/shared", scriptExtensions...) {
		shared, _ := files.read(name)
		config.merge(shared)
	}
	config.merge(file)
	v := vitePressSite{dir: p.folder(config.string("srcDir")), config: config}
	p.Base, p.Output = basePath(config.string("base")), p.folder(cmp.Or(config.string("outDir"), ".vitepress/dist"))
	p.Static, p.Links = []string{v.dir + "public/"}, "/{region}/" // it puts the base before each link
	p.Host = hostName(config.string("sitemap", "hostname"))
	p.addFolderLocales(v.dir, config.get("locales"), "", config.string("lang"))
	for _, from := range config.get("rewrites").names() {
		to := config.string("rewrites", from)
		v.addRewrite(from, to)
		if folder, ok := strings.CutSuffix(from, "/"+to); ok && strings.HasPrefix(to, ":") { // "en/:rest*": ":rest*"
			p.Content[0].Dir, p.Language = v.dir+folder+"/", cmp.Or(p.Language, folder)
		}
	}
	return v
}

var routeParameter = lazy.Regexp(`:(\w+)([*+]|\(\.\*\))?|\(\.\*\)|[^:(]+|.`)

func (v *vitePressSite) addRewrite(from, to string) {
	translate := func(pattern string, literal func(string) string, parameter func(name, accepts string) string) string {
		return routeParameter().ReplaceAllStringFunc(pattern, func(part string) string {
			switch m := routeParameter().FindStringSubmatch(part); {
			case part == "(.*)":
				return parameter("unnamed", ".*")
			case m[1] == "":
				return literal(part)
			case m[2] == "":
				return parameter(m[1], "[^/]+?")
			default:
				return parameter(m[1], ".*")
			}
		})
	}
	pattern, err := regexp.Compile("^" + translate(from, regexp.QuoteMeta, func(name, accepts string) string { return "(?P<" + name + ">" + accepts + ")" }) + "$")
	if err == nil && to != "" {
		escape := strings.NewReplacer("$", "$$").Replace
		v.rewrites = append(v.rewrites, rewrite{pattern, translate(to, escape, func(name, _ string) string { return "${" + name + "}" })})
	}
}

func (v vitePressSite) address(f File) (string, bool) {
	name := f.inContent(v.dir)
	if v.excludes(f.Path) || !hasExtension(name, "md") || strings.Contains(name, "[") { // [name].md is a template for many pages
		return "", false
	}
	if i := slices.IndexFunc(v.rewrites, func(r rewrite) bool { return r.from.MatchString(name) }); i >= 0 {
		name = v.rewrites[i].from.ReplaceAllString(name, v.rewrites[i].to)
	}
	switch dir, stem := splitName(name); {
	case stem == "index":
		return "/" + dir, true
	case v.config.isOn("cleanUrls"):
		return dir + stem, true
	default:
		return dir + stem + ".html", true
	}
}
