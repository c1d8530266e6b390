package site

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const withStrings = `language: en
regions: {fr: {}, pt-br: {language: pt-BR}}
keys: [title]
layout:
  - {master: i18n/en.toml, region: "i18n/{region}.toml", keys: ["*"]}
  - {master: "{page}.{ext}", region: "{region}/{page}.{ext}"}
  - {master: config/_default/menus.en.toml, region: "config/_default/menus.{region}.toml", keys: name}
  - {master: config/_default/params.en.toml, region: "config/_default/params.{region}.{ext}"}
  - {master: _data/locales/en.yml, region: "_data/locales/{language}.yml"}
  - {master: en.json, region: "{locale}.json"}
  - {master: "locales/en/{page}.json", region: "locales/{region}/{page}.json", keys: ["*"]}
  - {master: "locales/en/{page}.yml", region: "yaml/{region}/{page}.yml", keys: [text]}
  - {master: "data/{page}.en.yml", region: "data/{page}.{region}.yml"}
  - {master: "data/{page}/en.yml", region: "data/{page}/{region}.yml"}
`

func TestSectionsOfStrings(t *testing.T) {
	s := parse(t, withStrings)
	for _, c := range []struct{ master, copy, page, keys string }{
		{"/a.md", "/fr/a.md", "a", "title"},
		{"/i18n/en.toml", "/i18n/fr.toml", "/i18n/en", "*"},
		{"/i18n/english.md", "/fr/i18n/english.md", "i18n/english", "title"},
		{"/config/_default/menus.en.toml", "/config/_default/menus.fr.toml", "/config/_default/menus.en", "name"},
		{"/config/_default/params.en.toml", "/config/_default/params.fr.toml", "/config/_default/params.en", "title"},
		{"/_data/locales/en.yml", "/_data/locales/fr.yml", "/_data/locales/en", "title"},
		{"/en.json", "/fr.json", "/en", "title"},
		{"/locales/en/shop.json", "/locales/fr/shop.json", "/locales/en/shop", "*"},
		{"/locales/en/shop.yml", "/yaml/fr/shop.yml", "/locales/en/shop", "text"},
		{"/data/a.en.yml", "/data/a.fr.yml", "/data/a.en", "title"},
		{"/data/a/en.yml", "/data/a/fr.yml", "/data/a/en", "title"},
	} {
		checkPair(t, s, c.master, c.copy)
		if place, _ := s.Locate(c.copy); place.Page != c.page {
			t.Errorf("%s is named %s, not %s", c.copy, place.Page, c.page)
		}
		for _, name := range []string{c.master, c.copy, c.copy[1:]} {
			if keys := strings.Join(s.PageOptions(name).Keys, " "); keys != c.keys {
				t.Errorf("%s has the keys %q, not %q", name, keys, c.keys)
			}
		}
	}
	for _, name := range []string{"/_data/locales/pt-BR.yml", "/_data/locales/pt-BR.yaml", "/pt_BR.json", "/i18n/pt-br.toml"} {
		if place, _ := s.Locate(name); place.Region != "pt-br" {
			t.Errorf("%s is %+v", name, place)
		}
	}
	for _, name := range []string{"/i18n/de.toml", "/_data/locales/de.yml", "/locales/de/shop.json"} {
		if place, ok := s.Locate(name); ok {
			t.Errorf("%s, which is in no region, is %+v", name, place)
		}
	}
}

func TestOneFileDoesNotMakeItsFolderContent(t *testing.T) {
	s := withLayout(t, "i18n/en.toml", "i18n/{region}.toml", "")
	if want := []string{"/i18n/en.toml", "/i18n/fr.toml", "/i18n/pt-br.toml"}; len(s.Dirs()) > 0 || !slices.Equal(s.Files(), want) {
		t.Errorf("the folders are %v and the files %v", s.Dirs(), s.Files())
	}
	if keys := s.PageOptions("/i18n/fr.toml").Keys; !slices.Equal(keys, []string{"*"}) {
		t.Errorf("the keys are %v", keys)
	}
}

func TestMistakesInSectionsOfStrings(t *testing.T) {
	for _, c := range []struct{ master, region, files, want string }{
		{"i18n/en.toml", "i18n/{region}/{page}.toml", "", "leave it out of both"},
		{"i18n/en.toml", "i18n/{region}.json", "", "end the path in .toml"},
		{"i18n/en.{ext}", "i18n/{region}.{ext}", "", "needs that file's extension"},
		{"i18n/fr.toml", "i18n/{region}.toml", "", "would share its files"},
		{"i18n/en.toml", "i18n/{region}.toml", "i18n/en.yaml i18n/fr.yaml", "the nearest is i18n/en.yaml"},
		{"i18n/en.toml", "i18n/{region}.toml", "i18n/en-US.toml i18n/fr.toml", "the nearest is i18n/en-US.toml"},
		{"locale/en.json", "locale/{region}.json", "locales/en.json", "the nearest is locales/en.json"},
		{"i18n/en.json", "i18n/{region}.json", "i18n/en.json i18n/pt_BR.json", "it is i18n/pt_BR.json"},
		{"i18n/en.json", "i18n/{region}.json", "i18n/en.json i18n/pt.json", ""},
		{"i18n/en.json", "i18n/{region}.json", "i18n/fr.json i18n/de.json", ""},
		{"i18n/en.json", "i18n/{region}.json", "i18n/es.json", ""},
		{"i18n/en/{page}.json", "i18n/{region}/{page}.json", "i18n/fr/code.json i18n/de/code.json", ""},
	} {
		tree := fstest.MapFS{}
		for name := range strings.FieldsSeq(c.files) {
			tree[name] = &fstest.MapFile{}
		}
		s, err := Parse([]byte("language: en\nregions: [fr, pt-br]\nlayout: {master: '" + c.master + "', region: '" + c.region + "'}"))
		if err == nil {
			err = s.CheckMasterFolders(tree)
		}
		if err == nil {
			err = s.CheckLayout(tree)
		}
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s: got %v, want %q", c.master, c.files, err, c.want)
		}
	}
}

func TestALanguageIsSpelledAsInTheSettings(t *testing.T) {
	s := parse(t, "language: en\nregions: {br: {language: pt_BR}}\nlayout: {master: i18n/en.json, region: 'i18n/{language}.json'}")
	if place, _ := s.Locate("/i18n/pt_BR.json"); place.Region != "br" {
		t.Errorf("got %+v", place)
	}
}
