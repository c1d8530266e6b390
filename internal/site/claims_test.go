package site_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
)

// sites are a config file, its text and a layout, by generator.
var sites = map[string][3]string{
	"unknown":    {"none", "", "{master: 'content/en/{page}.{ext}', region: 'content/{region}/{page}.{ext}'}"},
	"hugo":       {"hugo.yaml", "baseURL: https://example.com/\nlanguages: {en: {}, fr: {timeZone: Europe/Paris}}", "{master: 'content/{page}.{ext}', region: 'content/{page}.{region}.{ext}'}"},
	"hugo-hosts": {"hugo.yaml", "buildFuture: true\nlanguages: {en: {baseURL: 'https://example.com'}, fr: {baseURL: 'https://example.fr'}}", "{master: 'content/{page}.{ext}', region: 'content/{page}.{region}.{ext}'}"},
	"jekyll":     {"_config.yml", "timezone: Asia/Tokyo\npermalink: /blog/:title/\ndefaults: [{scope: {path: soon}, values: {published: false}}]", "{master: '{page}.{ext}', region: '{region}/{page}.{ext}'}"},
	"collection": {"_config.yml", "collections: {guides: {output: true, permalink: '/:path/'}}", "{master: '{page}.{ext}', region: '_guides/{region}/{page}.{ext}'}"},
	"polyglot":   {"_config.yml", "plugins: [jekyll-polyglot]\ndefault_lang: en", "{master: '{page}.{ext}', region: '{region}/{page}.{ext}'}"},
	"docusaurus": {"docusaurus.config.js", "export default {url: 'https://example.com'}", "{master: 'docs/{page}.{ext}', region: 'i18n/{region}/docusaurus-plugin-content-docs/current/{page}.{ext}'}"},
	"starlight":  {"astro.config.mjs", "export default {integrations: [starlight({})]}", "{master: 'src/content/docs/{page}.{ext}', region: 'src/content/docs/{region}/{page}.{ext}'}"},
	"vitepress":  {".vitepress/config.js", "export default {}", "{master: '{page}.{ext}', region: '{region}/{page}.{ext}'}"},
	"mkdocs":     {"mkdocs.yml", "draft_docs: |\n  drafts/\n  *_wip.md\n  !/kept_wip.md", "{master: 'docs/{page}.{ext}', region: 'docs/{region}/{page}.{ext}'}"},
}

func siteOf(t *testing.T, name string) *site.Settings {
	t.Helper()
	root := t.TempDir()
	config := filepath.Join(root, sites[name][0])
	if err := os.MkdirAll(filepath.Dir(config), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(config, []byte(sites[name][1]), 0o644); err != nil {
		t.Fatal(err)
	}
	s, err := site.ParseAt(root, []byte("language: en\nregions: [fr]\nlayout: "+sites[name][2]), nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// pageOf reads a page in which ; is a line break. Unless it is HTML, all of it is front matter.
func pageOf(t *testing.T, s *site.Settings, name, text string) *page.Page {
	t.Helper()
	p, err := page.Parse(name[1:], []byte(sourceOf(text)), s.PageOptions(name))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func sourceOf(text string) string {
	if text = strings.ReplaceAll(text, ";", "\n"); strings.HasPrefix(text, "<") {
		return text
	}
	return "---\n" + text + "\n---\nText.\n"
}

func placeOf(file string) site.Place {
	ext := filepath.Ext(file)
	return site.Place{Page: strings.TrimSuffix(file, ext), Ext: ext[1:]}
}

func TestACopyHasItsOwnAddresses(t *testing.T) {
	const kept = ""
	for _, c := range []struct{ site, file, master, copy string }{
		{"hugo", "a.md", "url: /boots/", "url: /fr/boots/"},
		{"hugo", "a.md", "URL: '/en/boots.html' # old", "URL: '/fr/boots.html' # old"},
		{"hugo", "a.md", "url: boots/", kept},
		{"hugo", "a.md", "slug: boots;params: {url: /x/};menu: {main: {url: /y/}}", kept},
		{"hugo", "gear/a.md", `aliases: ["/old/", /gear/b.html, older]`, `aliases: ["../old/", b.html, older]`},
		{"hugo", "a.md", "url: /b/;aliases:;  - old", "url: /fr/b/;aliases:;  - old"},
		{"hugo", "a.md", "url: /b/;canonicalURL: https://www.example.com/b/", "url: /fr/b/;canonicalURL: https://www.example.com/fr/b/"},
		{"hugo", "a.md", "canonical: https://example.org/a/", kept},
		{"hugo", "_index.md", "seo: {canonical_url: 'https://example.com'}", "seo: {canonical_url: 'https://example.com/fr/'}"},
		{"hugo-hosts", "a.md", "url: /b/;aliases: [/old/];canonical: https://example.com/b/", "url: /b/;aliases: [/old/];canonical: https://example.fr/b/"},
		{"jekyll", "a.md", "permalink: /boots/;redirect_from: old/;url: /x/", "permalink: /fr/boots/;redirect_from: /fr/old/;url: /x/"},
		{"jekyll", "_posts/2024-01-02-rain.md", "title: Rain", "permalink: /fr/blog/rain/;title: Rain"},
		{"jekyll", "a.md", "permalink: /:path/:basename/", kept},
		{"collection", "index.md", "lang: en", "permalink: /fr/;lang: fr"},
		{"polyglot", "a.md", "permalink: /boots/;redirect_from: /old/;lang: en", "permalink: /boots/;redirect_from: /old/;lang: fr"},
		{"docusaurus", "a.md", "slug: /boots;id: b", kept},
		{"docusaurus", "a.mdx", `<head>;  <link rel="canonical" href="https://example.com/docs/a" />;</head>;`, `<head>;  <link rel="canonical" href="https://example.com/fr/docs/a" />;</head>;`},
		{"starlight", "a.md", "slug: gear/boots", "slug: fr/gear/boots"},
		{"starlight", "a.md", "head: [{tag: link, attrs: {rel: canonical, href: /a/}}]", "head: [{tag: link, attrs: {rel: canonical, href: /fr/a/}}]"},
		{"vitepress", "a.md", "head:;  - [meta, {property: 'og:url', content: /a}]", "head:;  - [meta, {property: 'og:url', content: /fr/a}]"},
		{"mkdocs", "a.md", "url: /x/;slug: y", kept},
		{"unknown", "a.md", "url: boots/;aliases: [/old/, Boots];redirect_from: [/older]", "url: /fr/boots/;aliases: [/fr/old/, /fr/Boots];redirect_from: [/fr/older]"},
		{"unknown", "a.md", "slug: /boots", "slug: /fr/boots"},
		{"unknown", "a.md", "slug: boots;url: https://example.org/", kept},
		{"unknown", "a.html", `<link href='https://example.com/en/a.html?x=1' rel=canonical><meta property="og:url" content="https://example.com/shop/1"><p>Text.`, `<link href='https://example.com/fr/a.html?x=1' rel=canonical><meta property="og:url" content="https://example.com/fr/shop/1"><p>Text.`},
		{"unknown", "a.html", `<link rel="canonical" href="{{ page.url }}"><!-- <link rel="canonical" href="/a/"> --><p>Text.`, kept},

		{"unknown", "a.md", "language: python", kept},
		{"unknown", "a.md", "language: English", "language: French"},
		{"unknown", "a.md", "lang: en-GB;language: de;locale: sh", "lang: fr;language: de;locale: sh"},
	} {
		s := siteOf(t, c.site)
		master := pageOf(t, s, s.MasterPath(placeOf(c.file)), c.master)
		made, err := merge.New(master, merge.Target{Name: s.CopyPath(placeOf(c.file), "fr")[1:], Language: "fr", MoveClaims: s.MoveClaims})
		if c.copy == kept {
			c.copy = c.master
		}
		if err != nil || string(made.Page.Source) != sourceOf(c.copy) {
			t.Errorf("%s, %s: %v\n%s", c.site, c.master, err, made.Page.Source)
		} else if found := s.Borrowings(master, made.Page); found != nil {
			t.Errorf("%s, %s: it still borrows %v", c.site, c.master, found)
		}
	}
}

func TestDraftsAndDates(t *testing.T) {
	for _, c := range []struct{ site, file, region, front, want string }{
		{"hugo", "a.md", "", "published: false", "draft"},
		{"hugo", "a.md", "", "Date: 2030-01-02", "from 2030-01-02T00:00"},
		{"hugo", "a.md", "fr", "date: 2020-01-01;pubdate: 2030-01-02T09:00:00", "from 2030-01-02T08:00"},
		{"hugo", "a.md", "fr", "published: 2030-01-02T09:00:00Z;unpublishdate: 2031-01-01", "from 2030-01-02T09:00 until 2030-12-31T23:00"},
		{"hugo", "a.md", "", "params: {date: 2030-01-02};headless: true", ""},
		{"hugo", "a.json", "", `<{"date": "2030-01-02", "published": false}`, ""},
		{"hugo-hosts", "a.md", "", "date: 2030-01-02", ""},
		{"jekyll", "a.md", "", "published: no", "draft"},
		{"jekyll", "a.md", "", "date: 2030-01-02", ""},
		{"jekyll", "_drafts/a.md", "", "title: A", "draft"},
		{"jekyll", "soon/a.md", "", "title: A", "draft"},
		{"jekyll", "soon/a.md", "", "published: true", ""},
		{"jekyll", "_posts/2030-01-02-a.md", "fr", "title: A", "from 2030-01-01T15:00"},
		{"jekyll", "_posts/2020-01-02-a.md", "", "date: 2030-01-02 10:00:00 JST", "from 2030-01-02T01:00"},
		{"docusaurus", "a.md", "", "draft: true", "draft"},
		{"docusaurus", "a.md", "", "unlisted: true;date: 2030-01-02;published: false", ""},
		{"starlight", "a.md", "", "draft: true", "draft"},
		{"mkdocs", "gear/drafts/a.md", "", "title: A", "draft"},
		{"mkdocs", "a_wip.md", "", "title: A", "draft"},
		{"mkdocs", "kept_wip.md", "", "title: A", ""},
		{"unknown", "a.md", "", "published: false", "draft"},
		{"unknown", "_drafts/a.md", "", "title: A", "draft"},
		{"unknown", "a.md", "", "date: 2030-01-02", ""},
		{"unknown", "_posts/2030-01-02-a.md", "", "title: A", "from 2030-01-02T00:00"},
		{"unknown", "a.md", "fr", "pubdate: 2030-01-02;unpublishdate: 2031-01-01", "from 2030-01-02T00:00 until 2031-01-01T00:00"},
		{"unknown", "a.md", "", "date: 2030-01-02;publishAt: 2020-01-01", ""},
		{"unknown", "a.md", "", "date: next summer", ""},
	} {
		s := siteOf(t, c.site)
		name := s.MasterPath(placeOf(c.file))
		if c.region != "" {
			name = s.CopyPath(placeOf(c.file), c.region)
		}
		src := strings.TrimPrefix(sourceOf(c.front), "<")
		p, err := page.Parse(name[1:], []byte(src), s.PageOptions(name))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		if p.Draft() {
			got = append(got, "draft")
		}
		for i, at := range []time.Time{p.Timing().From, p.Timing().Until} {
			if !at.IsZero() {
				got = append(got, []string{"from ", "until "}[i]+at.UTC().Format("2006-01-02T15:04"))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s, %s, %s: %q, want %q", c.site, c.file, c.front, got, c.want)
		}
	}
}

func TestAPageOccupiesNothingWhileACascadeMakesItADraft(t *testing.T) {
	s, isDraft := siteOf(t, "hugo"), false
	const name = "/content/sale.md"
	options := s.PageOptions(name)
	options.Timing = func(string, page.Properties) generator.Timing { return generator.Timing{Draft: isDraft} }
	p, err := page.Parse(name[1:], []byte("Sale\n"), options)
	if err != nil {
		t.Fatal(err)
	}
	for _, isDraft = range []bool{true, false, true} {
		if got := s.Occupied(p); (got == nil) != isDraft {
			t.Errorf("with draft %v, it occupies %q", isDraft, got)
		}
	}
}
