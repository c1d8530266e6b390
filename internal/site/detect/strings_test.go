package detect

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var sectionLine = regexp.MustCompile(`(?m)^[ -]+(?:master|region|keys): (.*)$`)

func TestProposeSectionsOfStrings(t *testing.T) {
	const hugo = "hugo.toml content/{a,a.fr,a.pt-br}.md "
	for _, c := range []struct{ tree, want string }{
		{hugo + "i18n/{en,fr,de}.toml", `i18n/en.toml i18n/{region}.toml ["*"]`},
		{hugo + "i18n/en.yaml", `i18n/en.yaml i18n/{region}.yaml ["*"]`},
		{hugo + "i18n/fr.toml", `i18n/en.toml i18n/{region}.toml ["*"]`},
		{hugo + "i18n/{en-US,fr,pt-BR}.toml", `i18n/en-US.toml i18n/{language}.toml ["*"]`},
		{hugo + "config/_default/menus.{en,fr}.toml config/_default/params.toml", `config/_default/menus.en.toml config/_default/menus.{region}.toml [name, title, description]`},
		{hugo + "data/{en,fr}/{team,faq}.yml data/prices.yml", `data/en/{page}.yml data/{region}/{page}.yml ["*"]`},
		{hugo + "data/team.{en,fr}.json", `data/team.en.json data/team.{region}.json ["*"]`},
		{hugo + "themes/x/i18n/{en,fr}.toml data/it.yml i18n/de.toml", ``},
		{"_config.yml {,fr/}{a,b}.md _data/locales/{en,fr}.yml _data/fields.yml", `_data/locales/en.yml _data/locales/{region}.yml ["*"]`},
		{"docusaurus.config.js docs/a.md i18n/fr/code.json i18n/fr/docusaurus-plugin-content-docs/current/a.md", `i18n/en/{page}.json i18n/{region}/{page}.json ["*"]`},
		{"web/package.json web/docs/{,fr/}{a,b}.md web/src/i18n/{en,fr}.json lib/package.json lib/translations/{en,fr}.json", `web/src/i18n/en.json web/src/i18n/{region}.json ["*"]`},

		{"package.json public/locales/{en,fr}/{common,cart}.json", `public/locales/en/{page}.json public/locales/{region}/{page}.json ["*"]`},
		{"package.json src/locales/{en,fr}.json", `src/locales/en.json src/locales/{region}.json ["*"]`},
		{"config/locales/{,devise.}{en,pt-BR}.yml", `config/locales/en.yml config/locales/{region}.yml ["*"] config/locales/devise.en.yml config/locales/devise.{region}.yml ["*"]`},
		{"_locales/{en,pt_BR}/messages.json", `_locales/en/{page}.json _locales/{locale}/{page}.json ["*"]`},
		{"po/{shop.pot,fr.po,pt_BR.po}", `po/shop.pot po/{locale}.po`},
		{"po/shop.pot", `po/shop.pot po/{locale}.po`},
		{"locale/messages.pot locale/{fr,de}/LC_MESSAGES/messages.{po,mo}", `locale/messages.pot locale/{locale}/LC_MESSAGES/messages.po`},
		{"locale/{en,fr}/LC_MESSAGES/django.po", `locale/en/LC_MESSAGES/django.po locale/{locale}/LC_MESSAGES/django.po`},
		{"lib/l10n/app_{en,fr}.arb", `lib/l10n/app_en.arb lib/l10n/app_{locale}.arb ["*"]`},
	} {
		root := plant(t, c.tree)
		p, s := propose(t, root)
		var words []string
		for _, m := range sectionLine.FindAllStringSubmatch(string(p.Settings), -1) {
			if !strings.Contains(m[1], "{ext}") {
				words = append(words, m[1])
			}
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.tree, got, c.want)
			continue
		}
		if err := s.CheckLayout(os.DirFS(root)); err != nil {
			t.Errorf("%s: %v", c.tree, err)
		}
		if master, _, _ := strings.Cut(c.want, " "); master != "" {
			if _, ok := s.Locate("/" + strings.Replace(master, "{page}", "a", 1)); !ok {
				t.Errorf("%s: the settings leave %s out:\n%s", c.tree, master, p.Settings)
			}
		}
		if warnings := strings.Join(p.Warnings, "\n"); c.want != "" && strings.Contains(warnings, "there are also") {
			t.Errorf("%s: %s", c.tree, warnings)
		}
	}
}

func TestStringsThatCannotBeCopiedAreNamed(t *testing.T) {
	for tree, want := range map[string]string{
		"hugo.toml=[[languages.fr.menu.main]] content/{a,a.fr}.md": "the menus are in hugo.toml",
		"hugo.toml content/{a,a.fr}.md i18n/{en,fr,de,ja}.toml":    "2 languages have strings but no pages, and are left alone: de, ja",
	} {
		p, _ := propose(t, plant(t, tree))
		if warnings := strings.Join(p.Warnings, "\n"); !strings.Contains(warnings, want) {
			t.Errorf("%s: got %s, want %q", tree, warnings, want)
		}
	}
	root := plant(t, "_config.yml {,fr/}{a,b}.md _data/")
	if err := os.WriteFile(root+"/_data/ui.yml", []byte("en:\n  home: Home\nfr:\n  home: Accueil\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if p, _ := propose(t, root); !strings.Contains(strings.Join(p.Warnings, "\n"), "the strings are in _data/ui.yml") {
		t.Errorf("got %q", p.Warnings)
	}
}
