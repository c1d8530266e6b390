package site

import (
	"fmt"
	"slices"
	"testing"
)

func withLayout(t testing.TB, master, region, more string) *Settings {
	t.Helper()
	return parse(t, fmt.Sprintf("language: en\nlayout: {master: %q, region: %q}\nregions: [fr, pt-br]\n%s", master, region, more))
}

func TestLayouts(t *testing.T) {
	for _, c := range []struct {
		name, master, region string
		masterPath, copyPath string
		outside              []string
	}{
		{"folder per language", exampleMaster, exampleRegion, "/content/en/a/b.md", "/content/fr/a/b.md",
			[]string{"/content/de/a.md", "/content/a.md", "/content/en", "/content/en/.md", "/published/content/fr/a.md"}},
		{"suffix on both", "content/{page}.en.{ext}", "content/{page}.{region}.{ext}", "/content/a/b.en.md", "/content/a/b.fr.md",
			[]string{"/content/a.md", "/content/a.de.md"}},
		{"suffix on copies", "content/{page}.{ext}", "content/{page}.{region}.{ext}", "/content/de/node.js.md", "/content/de/node.js.fr.md",
			[]string{"/content/a.de.md", "/content/a.zh-Hans.md"}},
		{"nested", "./docs/{page}.{ext}", "docs/{region}/{page}.{ext}", "/docs/api/de/b.md", "/docs/fr/api/de/b.md",
			[]string{"/docs/de/a.md", "/docs/zh_CN/a.md", "/docs/en/a.md"}},
		{"nested at the root", "{page}.{ext}", "{region}/{page}.{ext}", "/a.md", "/fr/a.md",
			[]string{"/signoff.yaml", "/published/a.md", "/workflows/models/a.yaml", "/memory/fr.yaml", "/.signoff/a.md", "/.github/a.md", "/x/node_modules/a.md"}},
		{"fixed extensions", "en/{page}.md", "{region}/{page}.mdx", "/en/a.md", "/fr/a.mdx", []string{"/en/a.html"}},
		{"a file per language", "pages/{page}/en.{ext}", "pages/{page}/{language}.{ext}", "/pages/a/en.json", "/pages/a/fr.json", []string{"/pages/a/de.json"}},
		{"editor litter", exampleMaster, exampleRegion, "/content/en/a.md", "/content/fr/a.md",
			[]string{"/content/en/a.md~", "/content/en/.a.md.swp", "/content/en/.#a.md", "/content/en/a.md___jb_tmp___"}},
		{"hidden by choice", ".docs/en/{page}.{ext}", ".docs/{region}/{page}.{ext}", "/.docs/en/a.md", "/.docs/fr/a.md", []string{"/.docs/en/.b/a.md"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := withLayout(t, c.master, c.region, "")
			checkPair(t, s, c.masterPath, c.copyPath)
			for _, name := range c.outside {
				if place, ok := s.Locate(name); ok {
					t.Errorf("%s is located as %+v", name, place)
				}
			}
		})
	}
}

func checkPair(t *testing.T, s *Settings, masterPath, copyPath string) {
	t.Helper()
	master, _ := s.Locate(masterPath)
	regional, _ := s.Locate(copyPath)
	if master.Role != Master || regional.Role != Regional || regional.Region != "fr" || master.Page != regional.Page {
		t.Fatalf("%s is %+v and %s is %+v", masterPath, master, copyPath, regional)
	}
	if m, c := s.MasterPath(regional), s.CopyPath(master, "fr"); m != masterPath || c != copyPath {
		t.Errorf("got %s and %s", m, c)
	}
}

func TestSectionsKeepTheirPagesApart(t *testing.T) {
	s := parse(t, `language: en
regions: [fr]
layout:
  - master: docs/{page}.{ext}
    region: i18n/{region}/docusaurus-plugin-content-docs/current/{page}.{ext}
  - master: blog/{page}.{ext}
    region: i18n/{region}/docusaurus-plugin-content-blog/{page}.{ext}
`)
	checkPair(t, s, "/docs/blog/a.mdx", "/i18n/fr/docusaurus-plugin-content-docs/current/blog/a.mdx")
	checkPair(t, s, "/blog/a.mdx", "/i18n/fr/docusaurus-plugin-content-blog/a.mdx")
}

func TestAFolderCanBeDeclaredNotALanguage(t *testing.T) {
	checkPair(t, withLayout(t, "docs/{page}.{ext}", "docs/{region}/{page}.{ext}", "not_languages: [hr]"), "/docs/hr/leave.md", "/docs/fr/hr/leave.md")
}

func TestDirs(t *testing.T) {
	if got := withLayout(t, exampleMaster, exampleRegion, "").Dirs(); !slices.Equal(got, []string{"/content/en", "/content/fr", "/content/pt-br"}) {
		t.Error(got)
	}
	if got := withLayout(t, "{page}.{ext}", "{region}/{page}.{ext}", "").Dirs(); !slices.Equal(got, []string{"/"}) {
		t.Error(got)
	}
}

func TestIgnore(t *testing.T) {
	s := withLayout(t, exampleMaster, exampleRegion, "ignore: [_TEMPLATE.md, 'content/*/legal', 'old*/', /README.md, '**/*.draft.md']")
	for name, want := range map[string]bool{
		"/content/en/a/_TEMPLATE.md": true, "/content/fr/legal/a/b.md": true, "/content/en/older/a.md": true,
		"/README.md": true, "/published/a.md": true, "/signoff.yaml": false, "/workflows/models/a.yaml": false, "/content/en/a.draft.md": true,
		"/content/en/old.md": false, "/content/en/README.md": false, "/content/en/a/legal/b.md": false, "/static/a.png": false,
	} {
		if s.Skip(name, false) != want {
			t.Errorf("Skip(%s) is not %v", name, want)
		}
	}
	if !s.Skip("/content/en/old", true) || s.Skip("/", true) || s.Skip("/content", true) {
		t.Error("folders")
	}
}

func BenchmarkLocate(b *testing.B) {
	s := parse(b, minimal+"  de:\n  es:\n  it:\n  ja:\n  ko:\n  ru:\n  hi:\n  bn:\n  ur:\n  pt-br:\n  zh-cn:\nignore: [_TEMPLATE.md, 'content/*/legal']")
	names := []string{"/content/en/campaigns/2026/sale.md", "/content/zh-cn/campaigns/2026/sale.md"}
	for i := 0; b.Loop(); i++ {
		if _, ok := s.Locate(names[i%2]); !ok {
			b.Fatal("not located")
		}
	}
}
