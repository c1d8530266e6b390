//go:build !race

package faults

import (
	"bytes"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/xuri/excelize/v2"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/exchange/aem"
	"github.com/signoff/signoff/internal/exchange/pathlist"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/exchange/tmx"
	"github.com/signoff/signoff/internal/exchange/vault"
	"github.com/signoff/signoff/internal/exchange/xliff"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// numbered repeats a text, with # for the count from 1 and @ for the one after.
func numbered(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "#", fmt.Sprint(i+1)), "@", fmt.Sprint(i+2)))
	}
	return all.String()
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const prose = "Each pair of model # is made by hand, and comes with free repairs for as long as you wear it."

// A growth is one kind of input, with the work that signoff does on n units of it.
type growth struct {
	name    string
	usual   int
	prepare func(t testing.TB, n int) (work func())
}

var growths = []growth{
	{"markdown", 20, pageOf(".md", "---\ntitle: Sale\n---\n", "\nBoots #\n---\n\nSave **30%** on [model #](/boots/#/).\n\n- "+prose+"\n", "")},
	{"mdx", 20, pageOf(".mdx", "import Tab from './tab'\n", "\nBoots #\n---\n\n<Tab n={#}>\n\nSave **30%** on [model #](/boots/#/).\n\n</Tab>\n\n"+prose+"\n", "")},
	{"html", 20, pageOf(".html", "<html><body>\n", `<h2>Boots #</h2><p>Save <b>30%</b> on <a href="/boots/#/">model #</a>.</p><p>`+prose+"</p>\n", "</body></html>\n")},
	{"json", 20, pageOf(".json", "{", `"k#": {"title": "Boots #", "lead": "Save 30% on model #.", "text": "`+prose+"\"},\n", `"title": "Sale"}`)},
	{"yaml", 20, pageOf(".yaml", "", "k#:\n  title: Boots #\n  lead: Save 30% on model #.\n  text: "+prose+"\n", "")},
	{"toml", 20, pageOf(".toml", "", "[k#]\ntitle = 'Boots #'\nlead = 'Save 30% on model #.'\ntext = '"+prose+"'\n", "")},
	{"gettext", 20, pageOf(".po", "", "msgid \"Save 30% on model #.\"\nmsgstr \"\"\n\nmsgid \""+prose+"\"\nmsgstr \"\"\n\n", "")},
	{"aem page", 20, pageOf("/.content.xml", `<jcr:root jcr:primaryType="cq:Page"><jcr:content>`,
		`<t# sling:resourceType="s/text" jcr:title="Save 30% on model #." text="`+prose+"\"/>\n", "</jcr:content></jcr:root>")},
	{"config in toml", 200, configOf("hugo.toml", "", "[languages.l#]\nweight = #\n", "")},
	{"config in yaml", 200, configOf("hugo.yaml", "d: &d {weight: 1}\nlanguages:\n", "  l#: {<<: *d}\n", "")},
	{"config in a script", 200, configOf("docusaurus.config.js", "export default {i18n: {locales: [", "'l#', ", "]}}")},
	{"tmx", 200, func(t testing.TB, n int) func() {
		src := "<tmx>" + numbered(n, `<tu><tuv lang="en"><seg>`+prose+`</seg></tuv><tuv lang="fr"><seg>é `+prose+"</seg></tuv></tu>\n") + "</tmx>"
		return func() {
			ok(t, tmx.Read("m.tmx", strings.NewReader(src), func(u tmx.Unit) { _, _, err := tmx.Pair(u.Variants[0], u.Variants[1]); ok(t, err) }))
		}
	}},
	{"record", 200, func(t testing.TB, n int) func() {
		src := []byte(numbered(n, `{"page": "/content/fr/#.md", "live": {"revision": "#", "by": ["anne"]}}`+"\n\n"))
		return func() { _, err := record.Parse("fr", src); ok(t, err) }
	}},
	{"model", 20, func(t testing.TB, n int) func() {
		src := []byte(modelOf(n))
		return func() { _, err := engine.ParseModel("m.yaml", src); ok(t, err) }
	}},
	{"aem", 20, func(t testing.TB, n int) func() {
		src := []byte(aemOf(n))
		return func() { _, _, err := aem.ParseModel("m.xml", src, aem.Options{}); ok(t, err) }
	}},
	{"settings", 100, func(t testing.TB, n int) func() {
		people := strings.Replace(sitetest.Settings, "people:\n", "people:\n"+numbered(n, "  p#: {name: Person #}\n"), 1)
		src := []byte(people + "glossary:\n  terms:\n" + numbered(n, "    boot #: {fr: botte #, de: Stiefel #}\n"))
		return func() { _, err := site.Parse(src); ok(t, err) }
	}},
	{"xliff", 500, func(t testing.TB, n int) func() {
		src := xliffOf(numbered(n, `<trans-unit id="#"><source>`+prose+`</source><target>é `+prose+"</target></trans-unit>\n"))
		return func() { _, err := xliff.Read("a.xlf", strings.NewReader(src)); ok(t, err) }
	}},
	{"csv", 1000, func(t testing.TB, n int) func() { return listOf(t, n, numbered(n, "Offer #,/content/fr/#.md\n")) }},
	{"xlsx", 1000, func(t testing.TB, n int) func() {
		book := excelize.NewFile()
		defer book.Close()
		for i := range n {
			ok(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &[]string{fmt.Sprint("Offer ", i), fmt.Sprintf("/content/fr/%d.md", i)}))
		}
		src, err := book.WriteToBuffer()
		ok(t, err)
		return listOf(t, n, src.String())
	}},
	{"package", 100, func(t testing.TB, n int) func() {
		paths, content := strings.Fields(numbered(n, "/content/fr/#.md ")), []byte(numbered(20, prose))
		return func() {
			var zipped bytes.Buffer
			ok(t, vault.Write(&zipped, vault.Properties{Group: "g", Name: "n"}, vault.Contents{Files: paths, Find: func(string) (vault.Source, error) { return vault.SourceOf(content), nil }}))
			p, err := vault.Read(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()), "n")
			ok(t, err)
			_, err = vault.Plan(p, vault.Site{Find: func(string) (vault.Source, error) { return vault.Source{}, fs.ErrNotExist }, Reserved: func(string) bool { return false }})
			ok(t, err)
		}
	}},
}

// pageOf makes and translates a copy, changes a third of its master, merges, translates again, and lays out the review.
func pageOf(extension, head, section, tail string) func(testing.TB, int) func() {
	return func(t testing.TB, n int) func() {
		settings, err := site.Parse([]byte(sitetest.Settings))
		ok(t, err)
		src, target := head+numbered(n, section)+tail, merge.Target{Name: "sale" + extension, Language: "fr"}
		parse := func(src string) *page.Page {
			p, err := page.Parse(target.Name, []byte(src), page.Options{})
			ok(t, err)
			return p
		}
		translate := func(c merge.Copy) merge.Copy {
			answers := map[string]merge.Answer{}
			for _, source := range merge.Sources(c) {
				answers[source] = merge.Answer{XML: "é " + source, Wording: merge.Machine}
			}
			c, damaged := merge.Translate(c, target, answers)
			if len(answers) < n || damaged != nil {
				t.Fatalf("%d translated; damaged: %q", len(answers), damaged)
			}
			return c
		}
		return func() {
			first, err := merge.New(parse(src), target)
			ok(t, err)
			first = translate(first)
			next, _, err := merge.Roll(first, parse(strings.ReplaceAll(src, "30%", "40%")), target)
			ok(t, err)
			review.Rows(translate(next), review.Background{}, &first, settings, "fr")
		}
	}
}

// configOf reads a generator's config that has n languages.
func configOf(name, head, language, tail string) func(testing.TB, int) func() {
	return func(t testing.TB, n int) func() {
		tree := fstest.MapFS{name: {Data: []byte(head + numbered(n, language) + tail)}}
		return func() {
			if p := generator.Find(tree, "/", generator.All...); len(p.Locales) < n {
				t.Fatalf("%d languages: %v", len(p.Locales), p.Fault)
			}
		}
	}
}

func modelOf(steps int) string {
	return "steps:\n" + numbered(steps, "  - {id: s#, assign: ops, routes: {approve: s@, reject: end}}\n") + fmt.Sprintf("  - {id: s%d, run: publish}\n", steps+1)
}

func aemOf(steps int) string {
	return `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" jcr:primaryType="cq:WorkflowModel"><nodes><start type="START"/>` +
		numbered(steps, `<s# type="PARTICIPANT"><metaData PARTICIPANT="ops"/></s#>`) + fmt.Sprintf(`<s%d type="END"/>`, steps+1) +
		`</nodes><transitions><t from="start" to="s1"/>` + numbered(steps, `<t from="s#" to="s@"/>`) + `</transitions></jcr:root>`
}

func xliffOf(body string) string {
	return `<xliff version="1.2"><file original="a.md"><body>` + body + `</body></file></xliff>`
}

func listOf(t testing.TB, n int, src string) func() {
	return func() {
		rows, err := pathlist.Read("list", strings.NewReader(src), func(p string) bool { return strings.HasPrefix(p, "/content/") })
		if err != nil || len(rows) != n {
			t.Fatalf("%d rows: %v", len(rows), err)
		}
	}
}

// BenchmarkGrowth has each input at its usual size and at ten times that.
func BenchmarkGrowth(b *testing.B) {
	for _, g := range growths {
		for _, n := range []int{g.usual, 10 * g.usual} {
			b.Run(fmt.Sprint(g.name, "/", n), func(b *testing.B) {
				work := g.prepare(b, n)
				b.ReportAllocs()
				for b.Loop() {
					work()
				}
			})
		}
	}
}

func TestMemoryGrowsLinearly(t *testing.T) {
	for _, g := range growths {
		allocated := func(n int) float64 {
			var before, after runtime.MemStats
			work := g.prepare(t, n)
			work() // which fills what is made once
			runtime.ReadMemStats(&before)
			work()
			runtime.ReadMemStats(&after)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if ratio := allocated(10*g.usual) / allocated(g.usual); ratio > 16 {
			t.Errorf("ten times the %s takes %.0f times the memory", g.name, ratio)
		}
	}
}
