package page

import (
	"fmt"
	"strings"
	"testing"
)

func TestSupported(t *testing.T) {
	for name, want := range map[string]bool{"a/b.md": true, "B.MDX": true, "b.fr.Htm": true, "b.yml": true, "b.png": false, "b.md~": false, "md": false} {
		equal(t, Supported(name), want)
	}
}

func TestPropertiesReadAlikeHoweverTheyAreWritten(t *testing.T) {
	const yaml = "title: Sale\nlang: no\ncampaignId: 007\nauthor: jo\ndraft: true\nregions: [fr, no]\npublishAt: 2026-08-01\nunpublishAt: 2026-09-01\n"
	for name, src := range map[string]string{
		"clean.md":  "---\n" + yaml + "---\n",
		"untidy.md": bom + "\r\n--- \r\n" + strings.ReplaceAll(yaml, "\n", " \r\n") + "---\t",
		"dots.md":   "---\n" + yaml + "...\n",
		"page.yaml": "---\n" + yaml,
		"other.md": "---\nLOCALE: 'no'\nCampaignID: \"007\"\nAuthors:\n- name: jo\n- name: al\nDraft: Yes\nRegions: fr , no,\n" +
			"PublishDate: 2026-08-01\nExpiryDate: 2026-09-01\n---\n\n`x`\n\n## *Sale*\n# Other",
		"alias.yaml": strings.Replace("all: &all [fr, no]\n"+yaml, "regions: [fr, no]", "regions: *all", 1),
		"toml.md": "+++\ntitle = 'Sale'\ndraft = true\npublishDate = 2026-08-01\nexpiryDate = 2026-09-01\n" +
			"[params]\nlanguage = 'no'\ncampaignId = '007'\nauthor = 'jo'\nregions = ['fr', 'no']\n+++\n",
		"json.md": "{\n" + `"title": "Sale", "jcr:language": "no", "campaignId": "007", "author": "jo", "draft": true, "regions": ["fr", "no"],
			"publishAt": "2026-08-01", "unpublishAt": "2026-09-01"}` + "\nBody",
		"page.html": `<HTML LANG=no><title>Sale</title><meta name=campaignId content=007><meta name="Author" content="jo"><meta name=draft content=true>
			<meta name=regions content="fr, no"><meta name=publishAt content=2026-08-01><meta name=unpublishAt content=2026-09-01>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := parse(t, name, src)
			equal(t, fmt.Sprintln(p.Title(), p.Language(), p.Campaign(), p.Author(), p.Draft(), p.Regions(), p.PublishAt(), p.UnpublishAt()),
				"Sale no 007 jo true [fr no] 2026-08-01 2026-09-01\n")
			equal(t, parse(t, name, string(p.Localised("pt-BR", nil))).Language(), "pt-BR")
		})
	}
}

func TestProperties(t *testing.T) {
	p := parse(t, "a.md", "---\nSEO: {Title: a}\ntags: [b, c]\ndraft: false\n---\n# `kubectl` basics\n")
	equal(t, p.Get("seo.TITLE"), "a")
	equal(t, fmt.Sprint(p.All()), "map[draft:false seo.title:a tags:b, c]")
	equal(t, p.Title(), "kubectl basics")
	equal(t, p.Draft() || p.Regions() != nil, false)
	equal(t, string(p.Localised("fr", nil)), string(p.Source))
	equal(t, p.Blocks()[2].Front && !p.Blocks()[3].Front, true)
}

func TestKeys(t *testing.T) {
	const src = `{"title": "a", "Name": "b", "nav": {"home": "c", "x/y": ["d"]}, "seo": {"name": "e", "hint": "f"}, "home.title": "g", "lang": "en"}`
	for keys, want := range map[string]string{
		"name":            "Name seo.name",
		"nav.* seo.hint":  "nav.home nav.x/y[0] seo.hint",
		"title":           "title home.title",
		"*":               "title Name nav.home nav.x/y[0] seo.name seo.hint home.title",
		"[* nothing.else": "",
	} {
		p, err := Parse("a.json", []byte(src), Options{Keys: strings.Fields(keys)})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, s := range p.Segments {
			got = append(got, s.Key)
		}
		equal(t, strings.Join(got, " "), want)
	}
}

func TestWhatCountsAsAnAsset(t *testing.T) {
	p := parse(t, "a.md", "---\nicon: material/star\nlogo: mdi.star\ncover: https://cdn.example/1\nphoto: a.JPG\n---\n[a](terms.pdf#p2) [b](https://x.example/c.pdf) [d](e.md)")
	var got []string
	for _, r := range p.References() {
		got = append(got, string(r.Kind)+" "+r.URL)
	}
	equal(t, strings.Join(got, ", "), "asset https://cdn.example/1, asset a.JPG, asset terms.pdf#p2, link https://x.example/c.pdf, link e.md")
}

func TestPricesAreNeverFormulas(t *testing.T) {
	for _, src := range []string{"$5 or $10", "US$5/US$10", "5$, 10$", "$10 or 20$", "$5-$10", "价格$5，$10", "$$ for 5"} {
		equal(t, prose(t, src).Plain(), src)
	}
}

const conflict = "<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> other\n"

func TestErrors(t *testing.T) {
	for _, c := range []struct{ name, src, want string }{
		{"a.txt", "a", "a.txt:1: this kind of file is not a page"},
		{"a.md", "a\nb \xe9t\xe9", "a.md:2: the file is not UTF-8"},
		{"a.md", "\xff\xfea\x00", "a.md:1: the file is not UTF-8"},
		{"a.md", "a\x00b\x00", "a.md:1: the file is not UTF-8 text, since it has a NUL byte"},
		{"a.md", "a\rb\r", "a.md:1: lines end with a carriage return alone"},
		{"a.md", "\n---\ntitle: a\n\nBody", "a.md:2: the front matter is never closed; end it with a line of ---"},
		{"a.md", "+++\ntitle = 'a'\n---\n", "a.md:1: the front matter is never closed; end it with a line of +++"},
		{"a.md", "---\nlang: en\ntitle: Sale: 30%\n---\n", "a.md:3: a colon cannot stand here"},
		{"a.md", "---\njust words\n---\n", "a.md:2: the front matter is not keys and values"},
		{"a.md", "+++\ntitle = 'a'\ntitle = 'b'\n+++\n", `a.md:3: the key "title" is given twice`},
		{"a.md", "+++\na = 1\ntitle = Sale\n+++\n", "a.md:3: the value is not in quotes"},
		{"a.toml", "a = 1\n\na = 2", `a.toml:3: the key "a" is given twice`},
		{"a.json", "{\n\"a\": 1,\n}", "a.json:2: a comma follows"},
		{"a.json", `"a"`, "a.json:1: the page is a single value"},
		{"a.md", "a\n\n" + conflict, "a.md:3: the page has git conflict markers"},
		{"a.md", "---\n" + conflict + "---\n", "a.md:2: the page has git conflict markers"},
		{"a.md", "```\n<<<<<<< HEAD\n```\n=======\n>>>>>>> b\n", "a.md:2: the page has git conflict markers"},
		{"a.md", "```\n" + conflict + "```\n" + conflict, "a.md:8: the page has git conflict markers"},
		{"a.html", conflict, "a.html:1: the page has git conflict markers"},
		{"a.yaml", conflict, "a.yaml:1: the page has git conflict markers"},

		{"a.md", strings.Repeat("a", MaxSize+1), "a.md:1: the page is larger than 2 MiB"},
		{"a.md", "\n" + strings.Repeat(">", 5000), "a.md:2: this is nested more than 100 deep"},
		{"a.mdx", strings.Repeat("- ", 5000) + "a", "a.mdx:1: this is nested more than 100 deep"},
		{"a.html", strings.Repeat("<ul><li>", 5000), "a.html:1: this is nested more than 100 deep"},
		{"a.json", strings.Repeat("[", 200) + strings.Repeat("]", 200), "a.json:1: this is nested more than 100 deep"},
		{"a.yaml", strings.Repeat("[", 20000), "a.yaml:1: this is nested more than 100 deep"},
		{"a.toml", "a = " + strings.Repeat("[", 200) + strings.Repeat("]", 200), "a.toml:1: this is nested more than 100 deep"},
		{"a.toml", "title =\u00a0'a'", "a.toml:1: the line has a no-break space"},
		{"a.json", "{\n\u00a0 \"title\": \"a\"}", "a.json:2: the line has a no-break space"},
		{"a.yaml", "lang: en\ntitle:\u00a0a\ntext: b", "a.yaml:2: the line has a no-break space"},
		{"a.md", "---\ntitle:\u00a0a\nlang: en\n---\n", "a.md:2: the line has a no-break space"},
		{"a.md", "---\ntitle:\u00a0a\n---\n", "a.md:2: the line has a no-break space"},
		{"a.yaml", "title: Soldes\u00a0: tout", "a.yaml:1: a colon cannot stand here"},
		{"a.md", strings.Repeat("[a](", 5000), "a.md:1: this text has more than 2000 marks"},
		{"a.md", strings.Repeat("*a ", 500_000), "a.md:1: the page has too many marks"},
		{"a.json", "{\n\"title\": \"Hello " + strings.Repeat("{", 2_000_000) + `"}`, "a.json:2: this text has more than 20000 signs"},
		{"a.yaml", "title: Hello " + strings.Repeat("%", 2_000_000), "a.yaml:1: this text has more than 20000 signs"},
		{"a.md", "---\ntitle: Hello " + strings.Repeat("[", 2_000_000) + "\n---\n", "a.md:2: this text has more than 20000 signs"},
		{"a.po", `msgid "Hello ` + strings.Repeat("{a ", 600_000) + "\"\nmsgstr \"\"\n", "a.po:2: this text has more than 20000 signs"},
		{"a.yaml", strings.Repeat("- title: Hello "+strings.Repeat("{", maxSigns)+"\n", 100), "a.yaml:11: the page has too many marks"},
		{"a.html", strings.Repeat("a<b>", 5000), "a.html:1: this text has more than 2000 marks"},
		{"a.md", strings.Repeat("[a]: b\n", maxLines+1), "a.md:1: this paragraph or table has more than 10000 lines"},
		{"a.md", "a\n" + strings.Repeat("|-", 1000) + strings.Repeat("\nb", 1000), "a.md:2: the page has more than 200000 blocks"},
		{"a.json", `{"` + strings.Repeat("k", maxPath+1) + `": 1}`, "a.json:1: the keys that lead here are longer than 2000 bytes"},
	} {
		if _, err := Parse(c.name, []byte(c.src), Options{}); !strings.HasPrefix(errorText(err), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestWhatOnlyLooksLikeAConflict(t *testing.T) {
	equal(t, len(parse(t, "a.md", "Title\n=======\n\n```\n"+conflict+"```\n\n>>>>>>> deep\n").Segments), 2)
}

func TestEmptyPages(t *testing.T) {
	for name, src := range map[string]string{"a.md": "", "b.md": "---\n---", "c.md": bom, "a.yaml": "", "a.json": "{}", "a.html": "", "a.toml": "\n"} {
		equal(t, len(parse(t, name, src).Blocks()), 0)
	}
}
