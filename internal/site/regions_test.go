package site

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
)

func TestFaultsOfRegionsNameTheirLineAndRemedy(t *testing.T) {
	for regions, want := range map[string]string{
		"be: {from: fra}": `signoff.yaml:7: be follows "fra", which is no region; did you mean "fr"`,
		"be: {from: en}":  `signoff.yaml:7: "en" is the master, and no region; leave "from" out`,
		"be: {from: be}":  `signoff.yaml:7: regions follow each other in a circle (be → be); remove`,
		"de: {from: be}|be: {from: nl}|nl: {from: be}":        `signoff.yaml:8: regions follow each other in a circle (be → nl → be)`,
		"de: {include: []}":                                   `signoff.yaml:7: "include" is empty`,
		"de: {exclude: '!a'}":                                 `signoff.yaml:7: "!a" makes an exception`,
		"de: {exclude: 'a['}":                                 `signoff.yaml:7: "a[" is not a valid pattern`,
		"de: {exclude: [" + strings.Repeat("a,", 1001) + "]}": `signoff.yaml:7: exclude has over 1000 patterns`,
		"fr/de: {}":   `signoff.yaml:7: the pages of "fr/de" and "fr" would lie inside one another`,
		"ch/../x: {}": `signoff.yaml:7: "ch/../x" cannot name a region`,
	} {
		_, err := Parse([]byte(minimal + "  " + strings.ReplaceAll(regions, "|", "\n  ")))
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", regions, err, want)
		}
	}
	suffixed := strings.Replace(minimal, "{region}/{page}", "{page}.{region}", 1) + "  ch/de: {}"
	if _, err := Parse([]byte(suffixed)); err == nil || !strings.Contains(err.Error(), "call the region ch-de") {
		t.Errorf("a country and language as a suffix: %v", err)
	}
}

const countries = `language: en
layout:
  - {master: "content/us/en/{page}.{ext}", region: "content/{region}/{page}.{ext}"}
  - {master: i18n/en.toml, region: "i18n/{region}.toml"}
links: /{region}/
regions:
  lu: {language: fr-LU, from: CH/FR}
  ch/fr: {from: fr/fr}
  ch/de: {include: [Shop, about.md, content/us/en/news/a.md], exclude: ["shop/outlet/**", "**/terms"]}
  fr/fr: {}
  tw: {language: zh-TW}
`

func TestAScopeGoesByThePagesName(t *testing.T) {
	s := parse(t, countries)
	r, _ := s.Region("ch/de")
	for name, want := range map[string]bool{
		"shop/boots": true, "shop/a/_index": true, "about": true, "news/a": true,
		"shopping": false, "x/about": false, "news/b": false, "shop/outlet/old": false, "shop/a/terms": false,
	} {
		for _, folder := range []string{"/content/us/en/", "/content/ch/de/"} {
			if got := s.Takes(r, folder+name+".md"); got != want {
				t.Errorf("%s%s is taken: %t", folder, name, got)
			}
		}
	}
	if !s.Takes(r, "/i18n/en.toml") {
		t.Error("the site's strings are left out")
	}
}

func TestAFollowersAddressesLeadIntoItsOwnRegion(t *testing.T) {
	s := parse(t, countries)
	for from, want := range map[string]string{
		"/fr/fr/a/#b": "/lu/a/#b", "/ch/fr": "/lu", "/us/en/a/": "/lu/a/", "/a/": "/lu/a/", "/ch/de/a/": "/ch/de/a/", "/ch/fr/a.png": "/ch/fr/a.png",
	} {
		if got := s.Link("lu")(from); got != want {
			t.Errorf("%s became %s, want %s", from, got, want)
		}
	}
	for from, want := range map[string]string{"./hero.png": "./hero.png", "../../../src/a.png": "../../src/a.png"} {
		if got := s.Relocate("/content/ch/fr/a.md", "lu", page.Pointer{Form: page.AssetPointer, Path: from}); got.Path != want {
			t.Errorf("%s became %s, want %s", from, got.Path, want)
		}
	}
	if place, _ := s.Locate("/i18n/de-CH.toml"); place.Region != "ch/de" {
		t.Errorf("the strings of ch/de are in %q", place.Region)
	}
}

func TestAVariantsMemoryIsInItsOwnScript(t *testing.T) {
	s := parse(t, countries)
	for name, want := range map[string][]string{"lu": {"fr-CH", "fr-FR", "fr"}, "ch/de": {"de"}, "tw": nil} {
		if r, _ := s.Region(name); !slices.Equal(s.Variants(r), want) {
			t.Errorf("%s uses %v, want %v", name, s.Variants(r), want)
		}
	}
}
