package site

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

const minimal = `language: en
layout:
  master: content/en/{page}.{ext}
  region: content/{region}/{page}.{ext}
regions:
  fr: {approvers: anne}
`

func parse(t testing.TB, src string) *Settings {
	t.Helper()
	s, err := Parse([]byte(src))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestDefaults(t *testing.T) {
	s := parse(t, minimal+"runner: {retries: 0}\n")
	if want := (Runner{Workers: 4, RetryDelay: 2 * time.Second, StepTimeout: 10 * time.Minute, Cooldown: 5 * time.Second}); s.Runner != want {
		t.Errorf("runner: %+v", s.Runner)
	}
	if !reflect.DeepEqual(s.Agents, []Agent{{Name: "live", Type: Directory, Path: "published", Master: true}}) || s.Memory != "memory" || s.Keys != nil || s.Link("fr") != nil {
		t.Errorf("%+v", s)
	}
}

func TestRegionsKeepTheirOrderAndResolveTheirTranslator(t *testing.T) {
	src := minimal + `  no:
  ca: {language: fr_CA, approvers: [ca1, ca2], translator: agency}
  de: {translator: none}
translator: pseudo
translators:
  agency: {type: XLIFF}
`
	want := []Region{
		{Name: "fr", Language: "fr", Approvers: []string{"anne"}, Translator: "pseudo"},
		{Name: "no", Language: "no", Translator: "pseudo"},
		{Name: "ca", Language: "fr-CA", Approvers: []string{"ca1", "ca2"}, Translator: "agency"},
		{Name: "de", Language: "de"},
	}
	for _, saved := range []string{src, "\ufeff" + strings.ReplaceAll(src, "\n", "\r\n")} {
		s := parse(t, saved)
		if !reflect.DeepEqual(s.Regions, want) || s.Translators["agency"].Inbox != "xliff/in" || s.Translators["pseudo"].Type != Pseudo {
			t.Errorf("%+v\n%+v", s.Regions, s.Translators)
		}
	}
}

func TestBadSettings(t *testing.T) {
	layout := func(master, region string) string {
		return "language: en\nlayout:\n  master: " + master + "\n  region: " + region + "\nregions: [fr]\n"
	}
	for src, want := range map[string]string{
		"":                                            `1: "language" is missing`,
		"language: en":                                `1: "layout" is missing`,
		minimal + "  de: {aprovers: x}":               `7: unknown key "aprovers"; did you mean "approvers"?`,
		minimal + "  emea: {}":                        `7: region "emea" is not named after a language`,
		minimal + "  x: {language: Welsh}":            `7: "Welsh" is not a language tag`,
		minimal + "  FR: {}":                          `7: region "FR" repeats "fr"`,
		minimal + "  en: {}":                          `7: region en would share its files`,
		minimal + "  ../x: {}":                        `7: "../x" cannot name a region`,
		minimal + "  de:\n    approvers: a, b":        `8: "a, b" reads as one name`,
		minimal + "translator: machine":               `7: unknown translator "machine"`,
		minimal + "translators: {m: {type: depl}}":    `7: unknown translator type "depl"; did you mean "deepl"?`,
		minimal + "second_opinion: {url: 'http://a'}": `7: the second opinion has no model`,
		minimal + "second_opinion: {model: m, url: 'http://a:secret@b'}":       `7: "url" holds a login`,
		minimal + "second_opinion: {model: m, regions: [xx]}":                  `7: unknown region "xx"`,
		minimal + "checks: {opinion: block}":                                   `7: unknown check "opinion"`,
		minimal + "translators: {m: {type: command}}":                          `7: translator "m" has no command`,
		minimal + "translators: {m: {type: pseudo, url: x}}":                   `7: a translator of type pseudo has no "url"`,
		minimal + "translators: {m: {type: deepl, key_env: 1-secret}}":         `7: "key_env" must be the name`,
		minimal + "translators: {m: {type: openai, url: 'http://a:secret@b'}}": `7: "url" holds a login`,
		minimal + "translators: {m: {type: xliff, inbox: xliff/out}}":          `7: "xliff/out", for incoming XLIFF, overlaps`,
		minimal + "agents: {a: {type: directory, path: content}}":              `7: "content", for agent a, overlaps "content/en"`,
		minimal + "agents: {a: {type: directory, path: content/fr/x}}":         `7: "content/fr/x", for agent a, overlaps "content/fr"`,
		minimal + "agents: {a: {type: directory, path: ./.signoff/}}":          `7: ".signoff", for agent a, overlaps`,
		minimal + "agents: {a: {type: directory, path: ..}}":                   `7: ".." holds the whole site`,
		minimal + "agents: {a: {path: out}}":                                   `7: the agent type is missing`,
		minimal + "assets: ../static":                                          `7: "../static" is outside the site`,
		minimal + "people: {admins: {}}":                                       `7: "admins" is both a person and a group`,
		minimal + "people: {a: {email: nobody}}":                               `7: "nobody" is not a mail address`,
		minimal + "people: {a: {ssh_keys: secret}}":                            `7: this is not a public key`,
		minimal + "ignore:\n- a\n- '[b'":                                       `9: "[b" is not a valid pattern`,
		minimal + "links: /fr/":                                                `7: "links" must start with /`,
		minimal + "checks: {numbers: off}":                                     `7: unknown check "numbers"; did you mean "number"?`,
		minimal + "checks: {number: warning}":                                  `7: unknown level "warning"; did you mean "warn"?`,
		minimal + "glossary: {terms: {cart: {french: panier}}}":                `7: "french" is not a language tag`,
		minimal + "runner: {workers: 0}":                                       `7: "workers" must be from 1`,
		layout("en/{page}.{ext}", "fr/{page}.{ext}"):                           `4: the path needs {region}`,
		layout("en/{pages}.{ext}", exampleRegion):                              `3: unknown placeholder "{pages}"; did you mean "{page}"?`,
		layout("en/{page}", exampleRegion):                                     `3: the path must end in .{ext}`,
		layout("../en/{page}.md", exampleRegion):                               `3: the path leaves the site`,
		layout("workflows/{page}.md", exampleRegion):                           `2: pages cannot be in workflows`,
	} {
		_, err := Parse([]byte(src))
		if err == nil || !strings.HasPrefix(err.Error(), File+":"+want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q:\n got %v\nwant %s", strings.TrimPrefix(src, minimal), err, want)
		}
	}
}

func TestLoadSeesWhereAnAgentReallyWrites(t *testing.T) {
	root := filepath.Join(t.TempDir(), "site")
	if err := os.MkdirAll(filepath.Join(root, "content", "fr"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("content", filepath.Join(root, "link")); err != nil {
		t.Skip(err)
	}
	for folder, want := range map[string]string{
		root + "/content/fr": "overlaps", "../site/.signoff": "overlaps", "link/fr/new": "overlaps",
		filepath.Dir(root): "holds the whole site", "../www": "", root + "/www": "",
	} {
		src := fmt.Sprintf("%sagents: {a: {type: directory, path: %q}}", minimal, folder)
		if err := os.WriteFile(filepath.Join(root, File), []byte(src), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(root); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", folder, err, want)
		}
	}
}

func TestWhoReviews(t *testing.T) {
	regions := strings.Replace(minimal, "  fr: {", "  ca: {language: fr-CA, approvers: cara}\n  fr: {", 1) + `  be: {language: fr, approvers: bea}
  zh-cn: {approvers: chen}
  zh-tw: {approvers: tsai}
  de: {approvers: empty}
  ja:
`
	s := parse(t, regions+"groups: {empty: [], marketing-approvers-default: lead}")
	for _, c := range [][3]string{
		{"fr", "", "anne"},
		{"be", "FR", "bea"},
		{"fr", "fr_ca", "cara"},
		{"ca", "fr", "anne"},
		{"ca", "fr-CH", "cara"},
		{"ja", "fr-CH", "anne"},
		{"ja", "zh-Hant", "tsai"},
		{"zh-cn", "zh-Hant", "tsai"},
		{"ja", "", DefaultApprovers},
		{"fr", "de", DefaultApprovers},
		{"fr", "en", DefaultApprovers},
		{"fr", "not a tag", DefaultApprovers},
		{"", "", DefaultApprovers},
	} {
		if got := s.Approvers(c[0], c[1]); !slices.Equal(got, c[2:]) {
			t.Errorf("region %q, language %q: got %v, want %s", c[0], c[1], got, c[2])
		}
	}
	if got := parse(t, regions).Approvers("ja", ""); !slices.Equal(got, []string{Admins}) {
		t.Errorf("with no default group: %v", got)
	}
}

func TestGroupsNestAndMayLoop(t *testing.T) {
	s := parse(t, minimal+"groups: {admins: [ops, it], it: [ida, admins, ops], other: [anne]}")
	if got := s.Members([]string{"admins", "zoe"}); !slices.Equal(got, []string{"ops", "ida", "zoe"}) {
		t.Errorf("members: %v", got)
	}
	if got := s.Names("ida"); !slices.Equal(got, []string{"ida", "admins", "it"}) {
		t.Errorf("names: %v", got)
	}
	if !s.IsAdmin("ida") || s.IsAdmin("anne") || s.IsAdmin("admins") || !s.Knows("anne") || s.Knows("it") {
		t.Error("wrong admins or people")
	}
}

func TestFindPerson(t *testing.T) {
	s := parse(t, minimal+`people:
  jo: {name: Jo Park, email: jo@example.com}
  sam1: {name: Sam Lee, email: sam1@example.com}
  sam2: {name: Sam Lee}
`)
	for author, want := range map[string]string{
		"anne": "anne", " Anne ": "anne", "@anne": "anne", "jo  park": "jo", "JO@example.com": "jo",
		"Anne <jo@example.com>": "jo", `"Jo Park" <jo@home.example>`: "jo",
		"Sam Lee <sam1@example.com>": "sam1", "Sam Lee": "", "": "", "<>": "", "stranger": "",
	} {
		if got, ok := s.FindPerson(author); got != want || ok != (want != "") {
			t.Errorf("%q: got %q, want %q", author, got, want)
		}
	}
}

func TestLanguages(t *testing.T) {
	if !SameLanguage("fr_ca", "fr-CA") || !SameLanguage("iw", "he") || SameLanguage("fr", "fr-CA") || SameLanguage("what?", "who?") {
		t.Error("SameLanguage")
	}
}

func TestGlossaryFor(t *testing.T) {
	g := parse(t, minimal+"glossary: {terms: {cart: {fr: panier, fr-CA: chariot, pt-BR: carrinho}, sale: {fr: soldes}}}").Glossary
	if got := g.For("fr_ca"); !maps.Equal(got, map[string]string{"cart": "chariot", "sale": "soldes"}) {
		t.Error(got)
	}
	if got := g.For("pt-PT"); len(got) != 0 {
		t.Error(got)
	}
}

func TestLink(t *testing.T) {
	link := parse(t, minimal+"links: /{region}/").Link("fr")
	for url, want := range map[string]string{
		"/pod/": "/fr/pod/", "/": "/fr/", "/pod#a.b": "/fr/pod#a.b", "/en/pod/?q=1": "/fr/pod/?q=1", "/en": "/fr",
		"/api/": "/fr/api/", "/a.html": "/fr/a.html", "/v1.2": "/fr/v1.2", "/french/": "/fr/french/",
	} {
		if got := link(url); got != want || link(got) != got {
			t.Errorf("%s: got %s, want %s", url, got, want)
		}
	}
	for _, url := range []string{"", "#top", "pod/", "../pod", "https://example.com/pod", "//example.com/pod", "mailto:a@example.com", "/a.PNG?v=2", "/fr/pod/", "/de/pod/"} {
		if got := link(url); got != url {
			t.Errorf("%s became %s", url, got)
		}
	}
	link = parse(t, minimal+"links: /shop/{region}").Link("fr")
	if link("/shop/en/a") != "/shop/fr/a" || link("/blog/a") != "/blog/a" {
		t.Error("a base path is not respected")
	}
}

func TestWarnings(t *testing.T) {
	got := strings.Join(parse(t, minimal+"  de: {approvers: aprovers-de, translator: manual}\n  ja:\ngroups: {approvers-de: [dirk]}").Warnings(), "\n")
	for _, want := range []string{"no approvers for ja,", "no translator for fr, ja,", "nobody translates for de,", "no admins", `did you mean "approvers-de"?`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if got := parse(t, minimal+"translator: pseudo\ngroups: {admins: ops}").Warnings(); got != nil {
		t.Error(got)
	}
}
