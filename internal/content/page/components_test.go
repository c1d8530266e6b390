package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/generator"
)

func parseWith(t *testing.T, name, src string, opts Options) *Page {
	t.Helper()
	p, err := Parse(name, []byte(src), opts)
	if err != nil {
		t.Fatal(err)
	}
	checkLayout(t, p)
	return p
}

// Each page is translated into capitals, so what stays in small letters was kept. No want means that all is.
func TestProseInComponentsIsTranslatedAndCodeIsKept(t *testing.T) {
	for _, c := range []struct{ name, file, src, want string }{
		{"link card", "a.mdx", `<LinkCard title="Search" description='Add a box.' href="/s/" />`, `<LinkCard title="SEARCH" description='ADD A BOX.' href="/s/" />`},
		{"several lines", "a.mdx", "<Card\n  icon=\"open book\"\n  title=\"Read\n    on\"\n>\n  text\n</Card>", "<Card\n  icon=\"open book\"\n  title=\"READ ON\"\n>\n  TEXT\n</Card>"},
		{"tabs", "a.mdx", "<Tabs values={[{label: 'An apple', value: 'an apple'}]}>\n<TabItem value=\"Pear\" label=\"Pear\">a pear</TabItem>\n</Tabs>", "<Tabs values={[{label: 'AN APPLE', value: 'an apple'}]}>\n<TabItem value=\"Pear\" label=\"PEAR\">A PEAR</TabItem>\n</Tabs>"},
		{"expressions", "a.mdx", "<Hero title={\"Hi\"} text={`Go`} label={`a ${b}`} alt={a ? 'Yes' : 'No'} caption={t('Key')} />", "<Hero title={\"HI\"} text={`GO`} label={`a ${b}`} alt={a ? 'Yes' : 'No'} caption={t('Key')} />"},
		{"names in prose props", "a.mdx", `<Code title="package.json" /><Box label="fig:one" text="center" alt="/a/b" header="true" content='{"a": "b c"}' />`, ""},
		{"within a sentence", "a.mdx", `## Search <Badge text="New" variant="tip" /> box`, `## SEARCH <Badge text="NEW" variant="tip" /> BOX`},
		{"in a cell", "a.mdx", "| a |\n|---|\n| b <Badge text=\"New\" /> |\n| <Badge text=\"Old\" /> |", "| A |\n|---|\n| B <Badge text=\"NEW\" /> |\n| <Badge text=\"OLD\" /> |"},
		{"shown as code", "a.mdx", "`<Card title=\"Hi\" />`\n\n```mdx\n<Card title=\"Hi\" />\n```\n\n{/* <Card title=\"Hi\" /> */}", ""},
		{"Vue", "a.md", `<my-card sub-title="Hello" :label="'Go on'" :title="name" @click="say hello to all"></my-card>`, `<my-card sub-title="HELLO" :label="'GO ON'" :title="name" @click="say hello to all"></my-card>`},
		{"HTML in Markdown", "a.md", "<iframe src=\"/m\" title=\"A map\"></iframe>\n\nthe <abbr title=\"a tax\">vat</abbr> <img title=\"t\" alt=\"a\" aria-label=\"l\">", "<iframe src=\"/m\" title=\"A MAP\"></iframe>\n\nTHE <abbr title=\"A TAX\">VAT</abbr> <img title=\"T\" alt=\"A\" aria-label=\"L\">"},
		{"HTML", "a.html", `<p><a href="/x" title='Go'>a</a></p><input placeholder="Hi {{ n | e: "x" }}"><p translate="no" title="Kept">b</p>`, `<p><a href="/x" title='GO'>A</a></p><input placeholder="HI {{ n | e: "x" }}"><p translate="no" title="Kept">b</p>`},
		{"figure", "a.md", "{{< figure\n  src=\"a.png\" class=\"w 75\"\n  caption=\"The \\\"best\\\" [boots](/b/)\" alt=`Boots`\n>}}", "{{< figure\n  src=\"a.png\" class=\"w 75\"\n  caption=\"THE \\\"BEST\\\" [BOOTS](/b/)\" alt=`BOOTS`\n>}}"},
		{"positions", "a.md", "{{% admonition tip \"Heading IDs\" false %}}\ntext\n{{% /admonition %}}\n\nsee {{< cite \"a b\" \"The best `x` of all\" >}} {{< ref \"The best page\" >}}", "{{% admonition tip \"HEADING IDS\" false %}}\nTEXT\n{{% /admonition %}}\n\nSEE {{< cite \"a b\" \"THE BEST `x` OF ALL\" >}} {{< ref \"The best page\" >}}"},
		{"no quotes", "a.md", `{{< button label=Go >}}`, `{{< button label="GO" >}}`},
		{"Liquid", "a.md", "{% include note.html content='Hi there' title=page.title %}\n{% render \"card\", label: \"Go\" %}\n{% if title == \"A big sale\" %}a{% endif %}", "{% include note.html content='HI THERE' title=page.title %}\n{% render \"card\", label: \"GO\" %}\n{% if title == \"A big sale\" %}A{% endif %}"},
		{"macro", "a.md", `{{ button(text="Go", id="a") }}`, `{{ button(text="GO", id="a") }}`},
		{"directive", "a.md", ":::card{icon=\"sun\" title=\"Hi\"}\nbody\n:::", ":::card{icon=\"sun\" title=\"HI\"}\nBODY\n:::"},
		{"fence titles", "a.md", "```sh title=\"Set up\" {1}\nls\n```\n\n```js [In a page]\na\n```\n\n```js title=\"a.js\" 'title=\"Hi\"' [npm]\na\n```", "```sh title=\"SET UP\" {1}\nls\n```\n\n```js [IN A PAGE]\na\n```\n\n```js title=\"a.js\" 'title=\"Hi\"' [npm]\na\n```"},
		{"admonish", "a.md", "````admonish tip title=\"Mind\"\ntext\n\n```sh\nls\n```\n````\nafter", "````admonish tip title=\"MIND\"\nTEXT\n\n```sh\nls\n```\n````\nAFTER"},
		{"MyST", "a.md", "```{admonition} a title\n:class: tip\n\ntext\n```\n\n- ~~~{figure} a.png\n  ---\n  name: a\n  ---\n  text\n  ~~~\n\n```{math}\na b\n```", "```{admonition} A TITLE\n:class: tip\n\nTEXT\n```\n\n- ~~~{figure} a.png\n  ---\n  name: a\n  ---\n  TEXT\n  ~~~\n\n```{math}\na b\n```"},
		{"file tree", "a.mdx", "<FileTree>\n\n- src/\n  - **a.md** a page\n  - `b c.md` one more\n\n</FileTree>", "<FileTree>\n\n- src/\n  - **a.md** A PAGE\n  - `b c.md` ONE MORE\n\n</FileTree>"},
		{"a shortcode's namesake", "a.mdx", `<Highlight color="red">green</Highlight> text`, `<Highlight color="red">GREEN</Highlight> TEXT`},
		{"front matter", "a.md", "---\nfeatures:\n  - details: a\n    linkText: b\nbanner: {content: c}\nhead: [{content: d}]\n---\n", "---\nfeatures:\n  - details: A\n    linkText: B\nbanner: {content: C}\nhead: [{content: d}]\n---\n"},

		{"echarts", "a.md", `{{< echarts >}}{"title": {"text": "Sales"}}{{< /echarts >}}`, ""},
		{"JSON", "a.md", "{{< viz >}}\n[\n\n  {\"text\": \"Sales of the year\"}\n]\n{{< /viz >}}", ""},
		{"YAML", "a.md", "{% viz %}\ntitle: Sales of the year\nseries:\n  - name: boots\n  - hats\n{% endviz %}", ""},
		{"TOML", "a.md", "{{% viz %}}\n[title]\ntext = \"Sales of the year\"\n{{% /viz %}}", ""},
		{"diagram", "a.mdx", "<Flow>\ngraph TD\n  a[Start here] --> b\n</Flow>", ""},
		{"maths", "a.md", `{{< eq >}}\frac{a}{b} + c{{< /eq >}}`, ""},
		{"script", "a.md", "<RunIt>\n\nconst a = 1;\nconsole.log(a);\n\n</RunIt>", ""},
		{"commands", "a.html", "<x-run>\nnpm install boots\n</x-run>", ""},
		{"a named language", "a.md", "{{< tab header=\"Go\" lang=\"go\" >}}\nhello\n{{< /tab >}}", "{{< tab header=\"GO\" lang=\"go\" >}}\nhello\n{{< /tab >}}"},
		{"code with a fence", "a.md", "{{< highlight md >}}\ntext\n```\na\n```\n{{< /highlight >}}", ""},
		{"container", "a.md", "::: mermaid\na to b\n:::\n\n:::viz\n{\"a\": \"b\"}\n:::", ""},
		{"code within prose", "a.md", "{{< box >}}\ntext\n{{< viz >}}\na: 1\nb: 2\nc: 3\n{{< /viz >}}\n{{< /box >}}", "{{< box >}}\nTEXT\n{{< viz >}}\na: 1\nb: 2\nc: 3\n{{< /viz >}}\n{{< /box >}}"},
		{"a long run of cards", "a.mdx", "<Grid>\n" + strings.Repeat("<Card\n  a=\"1\"\n  title=\"Hi\"\n/>\n", 150) + "</Grid>", "<Grid>\n" + strings.Repeat("<Card\n  a=\"1\"\n  title=\"HI\"\n/>\n", 150) + "</Grid>"},
		{"prose that is like code", "a.md", "{{< box >}}\nnote: mind the step\n{{< /box >}}\n{{< box >}}\n[a link](/a)\n\n- one\n- two\n{{< /box >}}", "{{< box >}}\nNOTE: MIND THE STEP\n{{< /box >}}\n{{< box >}}\n[A LINK](/a)\n\n- ONE\n- TWO\n{{< /box >}}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := c.want
			if want == "" {
				want = c.src
			}
			for _, eol := range []string{"\n", "\r\n"} {
				p := parseWith(t, c.file, strings.ReplaceAll(c.src+"\n", "\n", eol), Options{})
				equal(t, string(reword(t, p, strings.ToUpper).Source), strings.ReplaceAll(want+"\n", "\n", eol))
				equal(t, len(p.Doubts()), 0)
				reword(t, p, pseudo)
				// A translation is cut as its source is, however it looks.
				for _, words := range []string{"検索", "suche", "a.js", `l'été "chaud" | \ <5 &`} {
					reword(t, p, func(string) string { return words })
				}
			}
		})
	}
}

func TestEachSyntaxHasItsEscapes(t *testing.T) {
	const words = `l'été "A" & B`
	for src, want := range map[string]string{
		`<Card title="a" />`:             `<Card title="l'été &quot;A&quot; &amp; B" />`,
		`<Card title='a' />`:             `<Card title='l&#39;été "A" &amp; B' />`,
		`<Card title={'a'} />`:           `<Card title={'l\'été "A" & B'} />`,
		`<Card :title="'a'" />`:          `<Card :title="'l\'été \u0022A\u0022 & B'" />`,
		`{{< card title="a" >}}`:         `{{< card title="l'été \"A\" & B" >}}`,
		"{{< card title=`a` >}}":         "{{< card title=`l'été \"A\" & B` >}}",
		`{% include c.html title='a' %}`: `{% include c.html title="l'été “A” & B" %}`,
		"```js title='A b'\n```":         "```js title=\"l'été “A” & B\"\n```",
	} {
		equal(t, string(reword(t, parse(t, "a.md", src), func(string) string { return words }).Source), want)
		if src[0] != '`' { // and the same within a sentence
			equal(t, string(reword(t, parse(t, "a.md", "a"+src), func(string) string { return words }).Source), words+want)
		}
	}
}

func TestAFinalBackslashDoesNotEscapeTheQuote(t *testing.T) {
	p := reword(t, parse(t, "a.md", `{% include c.html title="a" %}`), func(string) string { return `b\` })
	equal(t, string(p.Source), `{% include c.html title="b\ " %}`)
}

func TestAnAnswerCannotLeaveItsPropOrAddMarkup(t *testing.T) {
	for _, c := range []struct{ src, answer string }{
		{`{{< card title="a" >}}`, "b >}} c"},
		{`{% card title="a" %}`, "b %} c"},
		{`{% include c.html title="a" %}`, "b {{ site.secret }}"},
		{`<LinkCard title="a" />`, "&lt;script&gt;b"},
		{`a <Badge text="b" />`, `a <x id="1"/> <g id="2">&lt;img src=x&gt; b</g>`},
	} {
		p := parse(t, "a.md", c.src)
		if next, failed := p.Replace(map[int]Text{0: fill(t, p.Segments[0].Text, c.answer)}); failed == nil {
			t.Errorf("%q became %q", c.src, next.Source)
		}
	}
}

func TestPropsFollowTheirSentence(t *testing.T) {
	source := parse(t, "a.md", "See <Tip title=\"Use `x`\" text=\"New\">this</Tip> now").Segments[0].Text
	equal(t, source.XML(), `See <g id="1">this</g> now <g id="2">Use <x id="3"/></g> <g id="4">New</g>`)
	const answer = `<g id="1">ceci</g> voir <g id="2"><x id="3"/> sert</g> <g id="4">Neuf</g>`
	translated := fill(t, source, `<g id="4">Neuf</g><g id="1">ceci</g> voir<g id="2"><x id="3"/> sert</g>`)
	got, _ := translated.XMLLike(source)
	equal(t, got, answer)
	var shown string
	for _, s := range translated.Spans() {
		shown += s.Text
	}
	equal(t, shown, `<Tip title="x sert" text="Neuf">ceci</Tip> voir`)
	if _, err := source.Fill(`<x id="3"/><g id="1">a</g><g id="2">b</g><g id="4">c</g>`); err == nil {
		t.Error("a code left its prop")
	}

	old, now := parse(t, "a.md", `a <Badge text="New" type="tip" />`), parse(t, "a.md", `a <Badge text="New" type="info" />`)
	copied := parse(t, "a.md", `b <Badge text="Neuf" type="tip" />`)
	recoded, err := copied.Segments[0].Text.Recode(old.Segments[0].Text, now.Segments[0].Text)
	next, _ := copied.Replace(map[int]Text{0: recoded})
	equal(t, fmt.Sprint(string(next.Source), err), `b <Badge text="Neuf" type="info" /><nil>`)
}

const doubtful = `---
pitch: The best boots in town.
author: Ludwig van Beethoven
layout: two columns
keywords: boots, hats and coats
---
<Hero title="Hi" slogan="Made for the rain" name="Anne Roux" class="the big one" />

See {{< tip more="Read more" >}} here.

{{< viz >}}
Sales by month
total = 12
{{< /viz >}}

` + "```{tldr}\nBuy the boots.\n```\n"

func TestWhatMayBeProseIsADoubt(t *testing.T) {
	var got []string
	for _, d := range parseWith(t, "a.md", doubtful, Options{}).Doubts() {
		got = append(got, d.Component+" "+d.Name+": "+d.Text)
	}
	equal(t, strings.Join(got, "\n"), ` pitch: The best boots in town.
Hero slogan: Made for the rain
tip more: Read more
viz : Sales by month total = 12
tldr : Buy the boots.`)
}

func TestSettingsSettleEveryDoubt(t *testing.T) {
	segments := func(opts Options) string {
		p := parseWith(t, "a.md", doubtful, opts)
		equal(t, len(p.Doubts()), 0)
		var all []string
		for _, s := range p.Segments {
			all = append(all, s.Text.Plain())
		}
		return strings.Join(all, "|")
	}
	equal(t, segments(Options{Keys: []string{"+pitch"}, Components: map[string]generator.Component{
		"hero": {Translate: []string{"Slogan"}}, "tip": {Translate: []string{"more"}}, "viz": {Body: generator.Prose}, "tldr": {Body: generator.Prose},
	}}), "The best boots in town.|Hi|Made for the rain|See Read more here.|Sales by month total = 12|Buy the boots.")
	equal(t, segments(Options{Keys: []string{"-pitch"}, Components: map[string]generator.Component{
		"hero": {Keep: []string{"*"}}, "tip": {Keep: []string{"more"}}, "viz": {Body: generator.Code}, "tldr": {Body: generator.Code},
	}}), "See here.")
}

func TestSettingsNameAPositionOrAnIncludedFile(t *testing.T) {
	p := parseWith(t, "a.md", "{{< link /a Boots >}}\n\n{% include tips/box.html kind=\"Sale\" %}", Options{Components: map[string]generator.Component{
		"link": {Translate: []string{"1"}}, "tips/box": {Translate: []string{"kind"}},
	}})
	equal(t, string(reword(t, p, strings.ToUpper).Source), "{{< link /a \"BOOTS\" >}}\n\n{% include tips/box.html kind=\"SALE\" %}")
}
