package detect

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/test/testenv"
)

// plant makes a tree of files, "name" or "name=text", and folders, "name/".
// A name may hold choices: "{en,fr}/a.md". In text, ~ is a space.
func plant(t *testing.T, tree string) string {
	t.Helper()
	root := t.TempDir()
	for todo := strings.Fields(tree); len(todo) > 0; todo = todo[1:] {
		name, text, _ := strings.Cut(todo[0], "=")
		if before, rest, ok := strings.Cut(name, "{"); ok {
			choices, after, _ := strings.Cut(rest, "}")
			for choice := range strings.SplitSeq(choices, ",") {
				todo = append(todo, before+choice+after+"="+text)
			}
			continue
		}
		dir, file := path.Split(name)
		err := os.MkdirAll(filepath.Join(root, dir), 0o755)
		if err == nil && file != "" {
			err = os.WriteFile(filepath.Join(root, name), []byte(strings.ReplaceAll(text, "~", " ")), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func propose(t *testing.T, root string) (Proposal, *site.Settings) {
	t.Helper()
	p, err := Propose(root, `CORP\jo`, "main")
	if err != nil {
		t.Fatal(err)
	}
	s, err := site.ParseAt(root, p.Settings, nil)
	if err != nil {
		t.Fatal(err)
	}
	if !s.IsAdmin(`CORP\jo`) {
		t.Error("the admin is not one")
	}
	return p, s
}

// summary gives the language, a master's path, its copy's, and the regions.
func summary(s *site.Settings) string {
	place := site.Place{Page: "p", Ext: "x"}
	words := []string{s.Language, s.MasterPath(place), s.CopyPath(place, "R")}
	for _, r := range s.Regions {
		words = append(words, strings.TrimSuffix(r.Name+":"+r.Language, ":"+r.Name))
	}
	return strings.Join(words, " ")
}

func TestProposeLayouts(t *testing.T) {
	for tree, want := range map[string]string{
		"":                       "en /content/en/p.x /content/R/p.x",
		"README.md package.json": "en /content/en/p.x /content/R/p.x",

		"content/{en,fr,pt-br}/{a,b}.md content/ja/":                                   "en /content/en/p.x /content/R/p.x fr ja pt-br",
		"content/mysite/en/campaigns/a.md":                                             "en /content/mysite/en/p.x /content/mysite/R/p.x",
		"content/mysite/{en,fr,it}/":                                                   "en /content/mysite/en/p.x /content/mysite/R/p.x fr it",
		"content/en/a.md content/{it,de}/":                                             "en /content/en/p.x /content/R/p.x de it",
		"content/en/{_index,a}.md content/_index.md":                                   "en /content/en/p.x /content/R/p.x",
		"content/{en,id}/{a,b}.md content/{api,img,js,it}/x.md":                        "en /content/en/p.x /content/R/p.x id",
		"content/en/sale.md content/fr/soldes.md":                                      "en /content/en/p.x /content/R/p.x fr",
		"de/{a,b,c}.md {en,fr}/a.mdx":                                                  "de /de/p.x /R/p.x en fr",
		"content/{en,fr}/a.md hugo.toml=defaultContentLanguage='fr'":                   "fr /content/fr/p.x /content/R/p.x en",
		"content/{english,french}/a.md":                                                "en /content/english/p.x /content/R/p.x french:fr",
		"content/{en,jp}/a.md content/ca/a.md=lang:~fr-CA content/dach/a.md=lang:~de":  "en /content/en/p.x /content/R/p.x ca:fr-CA dach:de jp:ja-JP",
		"content/{master,fr,de}/{a,b}.md":                                              "en /content/master/p.x /content/R/p.x de fr",
		"web/content/{en,fr}/a.md {web/public,node_modules/x}/{en,de,ja}/{a,b,c}.html": "en /web/content/en/p.x /web/content/R/p.x fr",
		"public/{en,fr}/a.html":                                                        "en /public/en/p.x /public/R/p.x fr",
		"locales/{en,fr}/a.json":                                                       "en /locales/en/p.json /locales/R/p.json fr",

		"content/blog/{a,a.fr,b,b.zh-cn,node.js}.md README.{de,ja}.md README.md": "en /content/p.x /content/p.R.x fr zh-cn",
		"content/{a,b}.{en,fr}.md content/c.md":                                  "en /content/p.en.x /content/p.R.x fr",
		"content/{a,b}.en.md":                                                    "en /content/p.en.x /content/p.R.x",
		"content/{a,a.fr,b.en}.md":                                               "en /content/p.x /content/p.R.x fr",
		"hugo.toml content/a.md public/{en,fr}/a.html":                           "en /content/p.x /content/p.R.x",

		"docs/{a,b}{,_fr,_pt_BR}.md docs/fix_it.md": "en /docs/p.x /docs/p_R.x fr pt_BR:pt-BR",
		"pages/{a,how-to}-{en,de}.html":             "en /pages/p-en.x /pages/p-R.x de",
		"docs/{fix,fix-it,say-no,a}.md":             "en /docs/p.x /docs/R/p.x",
		"content/{a,b}/{en,fr,ja}.md":               "en /content/p/en.x /content/p/R.x fr ja",
		"src/locales/{en,fr}.json":                  "en /src/locales/en.json /src/locales/R.json fr",

		"content/shop/{us/en,ca/en,ca/fr,fr/fr,jp/ja}/{a,b}.md": "en /content/shop/us/en/p.x /content/shop/R/R/p.x ca:en fr jp:ja",
		"content/{language-masters/en,us/en,de/de}/a.md":        "en /content/language-masters/en/p.x /content/R/R/p.x de us:en",

		"docs/{,fr/,it/}{index,a}.md docs/{api,id}/index.md":            "en /docs/p.x /docs/R/p.x fr it",
		"{a,b}.md=lang:~de {en,fr}/{a,b}.md":                            "de /p.x /R/p.x en fr",
		"docs/{index,a,b}.md docs/id/{index,x}.md docs/hr/{index,y}.md": "en /docs/p.x /docs/R/p.x",
		"{docs,translations/fr,translations/ko}/{a,b}.md":               "en /docs/p.x /translations/R/p.x fr ko",
		"docs/{a,b}.md src/locales/{en,fr}/ui.json":                     "en /docs/p.x /docs/R/p.x",

		"web/docs/a.md web/i18n/{fr,de}/docusaurus-plugin-content-docs/current/a.md web/i18n/en/code.json": "en /web/docs/p.x /web/i18n/R/docusaurus-plugin-content-docs/current/p.x de fr",
		"docs/a.md docusaurus.config.ts=export~default~{i18n:{defaultLocale:'ja'}}":                        "ja /docs/p.x /i18n/R/docusaurus-plugin-content-docs/current/p.x",
	} {
		if p, s := propose(t, plant(t, tree)); summary(s) != want {
			t.Errorf("%s:\n got %s\nwant %s\n%q", tree, summary(s), want, p.Found)
		}
	}
}

func TestEveryValueOfACatalogueIsTranslated(t *testing.T) {
	for tree, want := range map[string]string{"public/locales/{en,fr}/shop.json": "*", "messages/{en,fr}.json": "*", "content/{en,fr}/sale.json": ""} {
		if _, s := propose(t, plant(t, tree)); strings.Join(s.PageOptions(s.MasterPath(site.Place{Page: "a", Ext: "json"})).Keys, ",") != want {
			t.Errorf("%s: the keys are not %q", tree, want)
		}
	}
}

func TestProposalTakesPagesAndNothingElse(t *testing.T) {
	for tree, pages := range map[string]string{
		"{,fr/}{index,a}.md id/card.md README.md _config.yml package.json _data/x.yml {_site,_layouts}/a.html _TEMPLATE.md": "/a.md /fr/a.md /fr/index.md /id/card.md /index.md",
		"src/content/{blog,docs}/{en,fr}/a.md old/{en,fr}/a.html":                                                           "/src/content/blog/en/a.md /src/content/blog/fr/a.md /src/content/docs/en/a.md /src/content/docs/fr/a.md",
		"{,fr/}a.md=![](/b.png) static/b.{png,htm,mdown,yml}":                                                               "/a.md /fr/a.md",
		"docusaurus.config.js {docs,blog}/a.md docs/_category_.json blog/authors.yml i18n/fr/code.json":                     "/blog/a.md /docs/a.md /i18n/fr/code.json",
	} {
		root := plant(t, tree)
		_, s := propose(t, root)
		v, _ := surveyTree(root, true)
		got := slices.DeleteFunc(v.pages, func(name string) bool { _, ok := s.Locate(name); return !ok })
		if strings.Join(got, " ") != pages {
			t.Errorf("%s:\n got %s\nwant %s", tree, got, pages)
		}
	}
}

func TestProposalForAnExistingSite(t *testing.T) {
	p, s := propose(t, plant(t, "web/content/en/a.md=[b](/shop/b/)![c](/c.png) web/content/fr/a.md=[b](/shop/fr/b/)![c](/c.png) web/public/c.png"))
	if s.Link("fr")("/shop/b/") != "/shop/fr/b/" || !slices.Equal(s.Assets, []string{"web/public"}) || s.Branch != "main" || !s.PublishMaster || s.Limits.Reviews == 0 {
		t.Errorf("%s", p.Settings)
	}
	if !strings.Contains(strings.Join(p.Warnings, "\n"), `build the site from "signoff export DIR"`) {
		t.Error(p.Warnings)
	}
	p, s = propose(t, plant(t, "content/{en,fr}/a.md=[b](/b/)"))
	if s.Link("fr") != nil {
		t.Errorf("%s", p.Settings)
	}
	p, s = propose(t, t.TempDir())
	if s.Branch != "" || s.PublishMaster || p.Warnings != nil {
		t.Errorf("%s", p.Settings)
	}
}

func TestProposeForTheGlossary(t *testing.T) {
	p, s := propose(t, testenv.Corpus(t, "glossary"))
	t.Logf("%s\n%s\n%s", p.Settings, strings.Join(p.Found, "\n"), strings.Join(p.Warnings, "\n"))
	if got := summary(s); got != "en /content/en/p.x /content/R/p.x bn de es fr hi it ja ko pt-br ru ur zh-cn" {
		t.Error(got)
	}
	if s.Link("fr") == nil || s.Link("fr")("/pod/") != "/fr/pod/" {
		t.Error("links are not localised")
	}
}
