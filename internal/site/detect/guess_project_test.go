package detect

import (
	"fmt"
	"strings"
	"testing"
)

const (
	starlightConfig  = "astro.config.mjs=export~default~defineConfig({integrations:[starlight({locales:{root:{lang:'en'},'zh-cn':{lang:'zh-CN'},de:{}}})]})"
	docusaurusConfig = "docusaurus.config.js=module.exports={i18n:{defaultLocale:'en',locales:['en','fr']},presets:[['classic',{docs:{path:'../guide'}}]]}"
)

func TestProposeForAGenerator(t *testing.T) {
	for tree, want := range map[string]string{
		// A theme, with its example site.
		"hugo.toml i18n/{en,fr,de}.md demo/hugo.yaml=languages:~{en:~{},zh-cn:~{languageCode:~zh-CN},fr:~{}} demo/content/{a,b}/index.{en,zh-cn}.md demo/static/": "hugo en /demo/content/p.en.x /demo/content/p.R.x fr zh-cn:zh-CN, /fr/b/, [demo/static]",
		"config/_default/hugo.yaml=baseURL:~https://example.com/shop/ content/a.md":                                                                               "hugo en /content/p.x /content/p.R.x, /shop/fr/b/, [static]",
		"hugo.yaml=languages:~{en:~{contentDir:~content/english},fr:~{contentDir:~content/french}} content/{english,french}/a.md":                                 "hugo en /content/english/p.x /content/R/p.x french:fr, off, [static]",

		"docs/" + starlightConfig + " docs/src/content/docs/{,zh-cn/}{a,b}.mdx docs/public/ examples/one/" + starlightConfig + " examples/one/src/content/docs/a.md": "starlight en /docs/src/content/docs/p.x /docs/src/content/docs/R/p.x de zh-cn:zh-CN, /fr/b/, [docs/public]",
		"astro.config.mjs=export~default~{integrations:[starlight({defaultLocale:'ja',locales:{ja:{},en:{}}})]} src/content/docs/{ja,en}/a.md":                       "starlight ja /src/content/docs/ja/p.x /src/content/docs/R/p.x en, /fr/b/, [static]",

		"web/" + docusaurusConfig + " guide/a.md web/static/": "docusaurus en /guide/p.x /web/i18n/R/docusaurus-plugin-content-docs/current/p.x fr, off, [web/static]",

		"docs/.vitepress/config.ts=export~default~{base:'/shop/',locales:{root:{lang:'de'},zh:{lang:'zh-CN'}}} docs/{,zh/}{index,build/a}.md docs/public/": "vitepress de /docs/p.x /docs/R/p.x zh:zh-CN, /fr/b/, [docs/public]",
		"docs/.vitepress/config.ts=export~default~{rewrites:{'en/:rest*':':rest*'},locales:{root:{},fr:{}}} docs/{en,fr}/a.md":                             "vitepress en /docs/en/p.x /docs/R/p.x fr, /fr/b/, [static]",

		"mkdocs.yml=plugins:~[{i18n:~{languages:~[{locale:~de,default:~true},{locale:~fr}]}}] docs/a.md site/{de,fr}/a.html":       "mkdocs de /docs/p.x /docs/p.R.x fr, /fr/b/, [static]",
		"mkdocs.yml=plugins:~[{i18n:~{languages:~[{locale:~en,default:~true},{locale:~fr}]}}] docs/{a,b}.{en,fr}.md":               "mkdocs en /docs/p.en.x /docs/p.R.x fr, /fr/b/, [static]",
		"mkdocs.yml=plugins:~[{i18n:~{docs_structure:~folder,languages:~[{locale:~en,default:~true},{locale:~fr}]}}] docs/en/a.md": "mkdocs en /docs/en/p.x /docs/R/p.x fr, /fr/b/, [static]",
		"docs/en/mkdocs.yml docs/{en,fr}/docs/{a,b}.md":                                                                            "mkdocs en /docs/en/p.x /docs/R/p.x fr, /fr/b/, [static]",

		"_config.yml=exclude:~[docs] index.md docs/{a,b,c}.md":                     "jekyll en /p.x /R/p.x, /fr/b/, [static]",
		"_config.yml=collections:~{guides:~{output:~true}} _guides/{,fr/}{a,b}.md": "jekyll en /_guides/p.x /_guides/R/p.x fr, off, [static]",
		"_config.yml=source_dir:~source source/a.md":                               " en /source/p.x /source/R/p.x, off, [static]",

		// A plugin's own site, beside the larger ones of its tests.
		"mkdocs.yml=plugins:~[{i18n:~{languages:~[{locale:~en,default:~true},{locale:~fr}]}}] docs/a{,.fr}.md tests/mkdocs.yml tests/docs/{a,b,c}{,.fr,.de}.md": "mkdocs en /docs/p.x /docs/p.R.x fr, /fr/b/, [static]",

		// Nigerian Pidgin is a language, and Sanskrit is not Saudi Arabia's.
		"{,fr/,de/}{a,b}.md {fr,de,pcm}/index.md pcm/{a,b}.md=lang:~pcm sa/{a,b}.md=lang:~sa": " en /p.x /R/p.x de fr pcm sa, off, [static]",
		"{,fr/,pcm/}{a,b}.md {fr,pcm}/index.md":                                               " en /p.x /R/p.x fr pcm, off, [static]",
	} {
		p, s := propose(t, plant(t, tree))
		link := "off"
		if s.Link("fr") != nil {
			link = s.Link("fr")(s.Project.Base + "/b/")
			if s.Generator.Name == "vitepress" {
				link = s.Link("fr")("/b/")
			}
		}
		got := fmt.Sprintf("%s %s, %s, %v", s.Generator.Name, summary(s), link, s.Assets)
		if got != want || s.Generator.Name != "" && !strings.Contains(string(p.Settings), "generator: "+s.Generator.Name) {
			t.Errorf("%s:\n got %s\nwant %s\n%q", tree, got, want, p.Found)
		}
	}
}

func TestAHomePageWhoseTranslationsAreInACollection(t *testing.T) {
	_, s := propose(t, plant(t, "_config.yml=collections:~{guides:~{output:~true}} index.html about.md _guides/{,fr/}{a,b}.md _guides/fr/index.html"))
	if place, _ := s.Locate("/_guides/fr/index.html"); s.MasterPath(place) != "/index.html" {
		t.Errorf("its master is %s", s.MasterPath(place))
	}
	if place, ok := s.Locate("/about.md"); ok {
		t.Errorf("a page that nobody translates is %v", place)
	}
}

func TestWhatTheGeneratorsConfigLacks(t *testing.T) {
	for tree, want := range map[string]string{
		"_config.yml {,fr/}a.md": `add these to "exclude": signoff.yaml, workflows/, memory/, published/`,
		"_config.yml=exclude:~[signoff.yaml,workflows,memory,published/] {,fr/}a.md": "",
		"docs/_config.yml docs/{,fr/}a.md":                                           "",
		".vitepress/config.js=export~default~{locales:{fr:{}}} {,fr/}a.md":           `add these to "srcExclude": workflows/**, memory/**, published/**`,
		"hugo.toml content/a{,.fr}.md":                                               `hugo.toml does not name fr, which hugo will not build as a language; add it to "languages" there`,
	} {
		_, s := propose(t, plant(t, tree))
		warnings := s.Warnings()
		if last := warnings[len(warnings)-1]; !strings.HasSuffix(last, want) || want == "" && strings.Contains(last, "build") {
			t.Errorf("%s: %s", tree, last)
		}
	}
}
