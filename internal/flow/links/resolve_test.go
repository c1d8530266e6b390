package links

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// A testSite has French copies of its masters, and one config file.
type testSite struct {
	config, text   string
	master, region string
	masters        []string
}

func (ts testSite) open(t *testing.T) *survey {
	t.Helper()
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, ts.config), []byte(ts.text), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := site.ParseAt(root, []byte("language: en\nregions: {fr: {approvers: anne}}\nlayout: {master: \""+ts.master+"\", region: \""+ts.region+"\"}\n"), nil)
	if err != nil {
		t.Fatal(err)
	}
	s := &survey{files: files{resolver: resolver{settings}}, byPath: map[string]entry{}, byName: map[[2]string][]entry{}}
	for _, master := range ts.masters {
		for region, name := range map[string]string{"": master, "fr": s.copyOf(master, "fr")} {
			parsed, err := page.Parse(name, []byte("---\ntitle: A\n---\n"), settings.PageOptions(name))
			if err != nil {
				t.Fatal(err)
			}
			e := entry{Path: name, Region: region}
			e.Address, _ = settings.Address(name, parsed.Properties)
			s.byPath[name] = e
			for _, last := range []string{ledger.LastName(name), ledger.LastName(e.Address)} {
				s.byName[[2]string{region, last}] = append(s.byName[[2]string{region, last}], e)
			}
		}
	}
	return s
}

var (
	hugo = testSite{"hugo.toml", "[languages.en]\n[languages.fr]\n", "content/{page}.{ext}", "content/{page}.{region}.{ext}",
		[]string{"/content/_index.md", "/content/b.md", "/content/docs/_index.md", "/content/docs/a.md", "/content/docs/b.md", "/content/news/Sale/index.md"}}
	jekyll     = testSite{"_config.yml", "baseurl: /shop\n", "{page}.{ext}", "{region}/{page}.{ext}", []string{"/a.md", "/b.md", "/_posts/2020-01-02-sale.md"}}
	docusaurus = testSite{"docusaurus.config.js", "export default {i18n: {defaultLocale: 'en', locales: ['en', 'fr']}}",
		"docs/{page}.{ext}", "i18n/{region}/docusaurus-plugin-content-docs/current/{page}.{ext}", []string{"/docs/x/a.md", "/docs/01-b.md"}}
	unknown = testSite{"notes.txt", "", "docs/{page}.{ext}", "docs/{region}/{page}.{ext}", []string{"/docs/a.md", "/docs/b.md"}}
)

func TestFollow(t *testing.T) {
	const i18n = "/i18n/fr/docusaurus-plugin-content-docs/current"
	ref := func(name string) page.Pointer { return page.Pointer{Form: page.RefPointer, Path: name} }
	link := func(name string) page.Pointer { return page.Pointer{Form: page.LinkPointer, Path: name} }

	for _, c := range []struct {
		site  testSite
		from  string
		wants map[page.Pointer]string
	}{
		{hugo, "/content/docs/a.fr.md", map[page.Pointer]string{
			ref("b.md"): "/content/docs/b.fr.md", ref("/b"): "/content/b.fr.md", ref("../b.md"): "/content/b.fr.md",
			ref("docs"): "/content/docs/_index.fr.md", ref("_index.md"): "/content/docs/_index.fr.md", ref("/"): "/content/_index.fr.md",
			ref("sale"): "/content/news/Sale/index.fr.md", ref("/news/sale/index.md"): "/content/news/Sale/index.fr.md", ref("c.md"): "",
			{Form: page.RefPointer, Path: "b", Language: "en"}: "/content/docs/b.md",
			link("b.md"): "/content/docs/b.fr.md", link("../b/"): "/content/docs/b.fr.md", link("/b/"): "/content/b.md",
			link("/fr/news/sale"): "/content/news/Sale/index.fr.md", link("/fr/"): "/content/_index.fr.md", link("/fr/c/"): "",
		}},
		{jekyll, "/fr/a.md", map[page.Pointer]string{
			{Form: page.ProjectPointer, Path: "b.md"}: "/b.md", {Form: page.ProjectPointer, Path: "/fr/b.md"}: "/fr/b.md",
			{Form: page.NestedPointer, Path: "b.md"}: "/fr/b.md", {Form: page.PostPointer, Path: "2020-01-02-sale"}: "/_posts/2020-01-02-sale.md",
			{Form: page.PostPointer, Path: "fr/2020-01-02-sale"}: "/fr/_posts/2020-01-02-sale.md",
			link("/shop/fr/b.html"):                              "/fr/b.md", link("/b"): "/b.md",
		}},
		{docusaurus, i18n + "/x/a.md", map[page.Pointer]string{
			link("../01-b.md"): i18n + "/01-b.md", link("01-b.md"): i18n + "/01-b.md", link("./01-b.md"): "", link("/docs/b"): i18n + "/01-b.md",
		}},
		{unknown, "/docs/fr/a.md", map[page.Pointer]string{
			link("b.md"): "/docs/fr/b.md", link("b.html"): "/docs/fr/b.md", link("/docs/fr/b/"): "/docs/fr/b.md", link("/en/b/"): "/docs/b.md",
		}},
	} {
		s := c.site.open(t)
		for pointer, want := range c.wants {
			if got, _ := s.follow(s, s.byPath[c.from], pointer); got.Path != want {
				t.Errorf("with %s, the %s %s leads to %q, want %q", c.site.config, pointer.Form, pointer, got.Path, want)
			}
		}
	}
}

func TestAnAddressThatMeansWhatTheMastersDoesFindsNoLess(t *testing.T) {
	folders := []string{"/", "/fr", "/en", "/shop", "/docs", "/news", "/sale", "/a", "/b", "/b.html", "/b.md", "/x", "/..", "/logo.png"}
	random, found := rand.New(rand.NewPCG(1, 2)), 0
	for _, ts := range []testSite{hugo, jekyll, docusaurus, unknown} {
		s := ts.open(t)
		for range 3000 {
			master := s.byPath[ts.masters[random.IntN(len(ts.masters))]]
			own, p := s.byPath[s.copyOf(master.Path, "fr")], page.Pointer{Form: page.LinkPointer}
			for range 1 + random.IntN(3) {
				p.Path += folders[random.IntN(len(folders))]
			}
			p.Path = p.Path[random.IntN(2):]
			if !s.meansWhatMasterDoes(own, p) {
				continue
			}
			_, fromMaster := s.follow(s, master, p)
			_, fromCopy := s.follow(s, own, p)
			sameFiles := slices.Equal(s.filesAt(s.MastersFolder(master.Path), p.Path), s.filesAt(s.MastersFolder(own.Path), p.Path))
			if fromMaster && !fromCopy || !sameFiles || s.Relocate(master.Path, "fr", p) != p {
				t.Fatalf("with %s, %s means something else in %s than in its master", ts.config, p, own.Path)
			}
			if fromMaster {
				found++
			}
		}
	}
	if found < 100 {
		t.Errorf("only %d addresses led to a page", found)
	}
}
