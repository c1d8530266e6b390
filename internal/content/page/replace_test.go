package page

import (
	"strings"
	"testing"
)

func TestReplace(t *testing.T) {
	for _, c := range []struct {
		name, file, src string
		answers         []string // by segment
		want            string
	}{
		{"emphasis ending in a stop", "a.md", "**Note:** now", []string{`<g id="1">注意：</g>今すぐ`}, "**注意**：今すぐ"},
		{"emphasis in brackets", "a.md", "a **b** c", []string{`は<g id="1">「注意」</g>を`}, "&#12399;**「注意」**&#12434;"},
		{"emphasis around spaces", "a.md", "a *b* c", []string{`x<g id="1"> y </g>z`}, "x *y* z"},
		{"emphasis inside a word", "a.md", "a _b_ c", []string{`これ<g id="1">は</g>です`}, "これ*は*です"},
		{"emphasis side by side", "a.md", "*a* *b*", []string{`<g id="1">x</g><g id="2">y</g>`}, "*x*_y_"},
		{"emphasis nested", "a.md", "**a *b* c**", []string{`<g id="1"><g id="2">x</g></g>`}, "***x***"},
		{"pipe and line break in a cell", "a.md", "| a | b |\n|-|-|\n", []string{"x | y\nz"}, "| x \\| y z | b |\n|-|-|\n"},
		{"escaped once", "a.md", "a", []string{"Tom &amp; Jo's boots &lt; 5 kg"}, "Tom & Jo's boots < 5 kg"},
		{"escaped once in HTML", "a.html", "<p>a</p>", []string{"Tom &amp; Jo's boots &lt; 5 kg"}, "<p>Tom &amp; Jo's boots &lt; 5 kg</p>"},
		{"leading marks", "a.md", "a\n\nb\n\n- c", []string{"# x", "1. Mai", "- y"}, "\\# x\n\n1\\. Mai\n\n- \\- y"},
		{"what needs no escape has none", "a.md", "a", []string{"-20 % (ou $5, $10) [sic] snake_case #1!"}, "-20 % (ou $5, $10) [sic] snake_case #1!"},
		{"words are never markup", "a.md", "a", []string{"&lt;b&gt; {{&lt; x &gt;}} [y](z)"}, `\<b> \{\{< x >}} [y\](z)`},
		{"words that are a label", "a.md", "a\n\n[x]: /x", []string{"[x]"}, "\\[x\\]\n\n[x]: /x"},
		{"shortcut links", "a.md", "[A] [B][]\n\n[a]: /a\n[b]: /b", []string{`<g id="2">y</g> <g id="1">x</g>`}, "[y][B] [x][A]\n\n[a]: /a\n[b]: /b"},
		{"hard break in a quoted list", "a.md", "> - a\\\r\n>   b\r\n", []string{`x<x id="1"/>+ y`}, "> - x\\\r\n>   \\+ y\r\n"},
		{"address before a word", "a.md", "See https://a.example/ now", []string{`<x id="1"/>を見る`}, "https://a.example/ を見る"},
		{"formula among Chinese", "a.md", "a $x$ b", []string{`当<x id="1"/>时`}, "当$x$时"},
		{"callout", "a.md", ":::caution Mind the date\nBody\n:::\n", []string{"Attention", "Corps"}, ":::caution Attention\nCorps\n:::\n"},
		{
			"MDX", "a.mdx", "import Tabs from 'x';\n\n<Tabs values={[{value: 'A'}]}>\nProse\n</Tabs>\n", []string{"import a {b} &lt; c"},
			"import Tabs from 'x';\n\n<Tabs values={[{value: 'A'}]}>\n&#105;mport a \\{b\\} \\< c\n</Tabs>\n",
		},
		{
			"MDX named .md", "a.md", "import Tabs from 'x';\n\n<Tabs values={[{value: 'A b'}]}>\n\n    Prose\n\n</Tabs>\n", []string{"Texte"},
			"import Tabs from 'x';\n\n<Tabs values={[{value: 'A b'}]}>\n\n    Texte\n\n</Tabs>\n",
		},
		{"component with no import", "a.md", "<Tabs values={[{value: 'A b'}]}>\nProse\n</Tabs>", []string{"Texte"}, "<Tabs values={[{value: 'A b'}]}>\nTexte\n</Tabs>"},
		{"JSX over two lines", "a.mdx", "> A <B\n> c={[1, 'd e']} /> f", []string{`<x id="1"/> x`}, "> <B c={[1, 'd e']} /> x"},
		{
			"YAML keeps keys, types, style and comments", "a.yaml", "no: No\nzip: \"01234\"\ntitle: Yes please # c\nbody: |\n  a\n  b\ntext: 'c'\n",
			[]string{"No", `x: 1<x id="1"/># y`, "l'été"}, "no: No\nzip: \"01234\"\ntitle: \"No\" # c\nbody: |\n  x: 1\n  # y\ntext: 'l''été'\n",
		},
		{"YAML that needs quotes", "a.yml", "text: [a, b, c]\ntitle: d", []string{"x, y", "2026", "z", "Sale: 30% #1"}, "text: [\"x, y\", \"2026\", z]\ntitle: \"Sale: 30% #1\""},
		{"a title is not Markdown", "a.md", "---\ntitle: a\n---\n", []string{"C* &amp; my_name &lt; b"}, "---\ntitle: C* & my_name < b\n---\n"},
		{"JSON", "a.json", `{"title": "a"}`, []string{`"é" \ &lt;`}, `{"title": "\"é\" \\ <"}`},
		{"JSON in ASCII", "a.json", `{"title": "\u00e9"}`, []string{"à😀"}, `{"title": "\u00e0\ud83d\ude00"}`},
		{"TOML literal", "a.toml", "title = 'a'\ntext = 'b'", []string{"l'été", `c\d`}, "title = \"l'été\"\ntext = 'c\\d'"},
		{"alt text", "a.html", `<img alt="a" src=b.png>`, []string{`<g id="1">"x"</g>`}, `<img alt="&quot;x&quot;" src=b.png>`},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := parse(t, c.file, c.src)
			texts := map[int]Text{}
			for i, answer := range c.answers {
				texts[i] = fill(t, p.Segments[i].Text, answer)
			}
			next, failed := p.Replace(texts)
			equal(t, len(failed), 0)
			equal(t, string(next.Source), c.want)
			equal(t, string(p.Source), c.src)
		})
	}
}

func TestAChangedLinkChangesNothingElse(t *testing.T) {
	const src = "---\ntext: >\n  A [b](/old)\n  c\n---\n> Tom &amp;  _Jo_ [x]\n> [see\n> this](/old) `/old`\n\n<p>\n  A\n  <a href='/old'>b</a>\n</p>\n\n[x]: /x\n"
	p := parse(t, "a.md", src)
	texts := map[int]Text{}
	for i, s := range p.Segments {
		texts[i] = s.Text.MapURLs(strings.NewReplacer("/old", "/new").Replace)
	}
	next, failed := p.Replace(texts)
	equal(t, len(failed), 0)
	equal(t, string(next.Source), strings.NewReplacer("(/old)", "(/new)", "'/old'", "'/new'").Replace(src))
}

func TestReplaceLeavesOutOnlyWhatDoesNotSurvive(t *testing.T) {
	p := parse(t, "a.md", "one\n\n# two\n\nthree\n\nfour\n\nfive\n\nsix\n")
	next, failed := p.Replace(map[int]Text{
		0: prose(t, "un"),
		1: prose(t, "de\\\nux"),               // a heading has one line
		2: prose(t, "[trois]\n\n[trois]: /3"), // this page lacks the definition
		3: prose(t, "quatre"),
		4: {},
		5: prose(t, "6"),
		9: prose(t, "neuf"),
	})
	equal(t, string(next.Source), "un\n\n# two\n\nthree\n\nquatre\n\nfive\n\n6\n")
	equal(t, len(failed), 4)
	equal(t, errorText(failed[1]), "the text cannot be written here: it would change the structure of the page")
	equal(t, errorText(failed[2]), "the text cannot be written here: its markup would not be read as it is meant")
	equal(t, errorText(failed[4]), "the text cannot be written here: it has no words")
	equal(t, errorText(failed[9]), "the page has no segment 9")
}

func TestReplaceSparesWhatFollowsTheDamage(t *testing.T) {
	p := parse(t, "a.md", "a <!-- b -->\n\nc\n\nd\n")
	next, failed := p.Replace(map[int]Text{0: prose(t, "x <script>"), 1: fill(t, prose(t, "x <script>"), `<x id="1"/> y`), 2: prose(t, "z")})
	equal(t, string(next.Source), "x <script>\n\nc\n\nz\n")
	equal(t, len(failed), 1)
}

func TestReplaceFindsWhatBreaksThePage(t *testing.T) {
	p := parse(t, "a.md", "a\n\nb\n\nc\n")
	next, failed := p.Replace(map[int]Text{0: prose(t, "x"), 1: fill(t, Text{}, strings.Repeat("y", MaxSize)), 2: prose(t, "z")})
	equal(t, string(next.Source), "x\n\nb\n\nz\n")
	equal(t, errorText(failed[1]), "the text cannot be written here: the page is larger than 2 MiB; split it")
}

func TestARenderedValueTakesNoNewMarkup(t *testing.T) {
	p := parse(t, "a.json", `{"body": "<b>a</b>"}`)
	next, failed := p.Replace(map[int]Text{0: fill(t, p.Segments[0].Text, `<g id="1">x</g>&lt;script&gt;`)})
	equal(t, next, p)
	equal(t, len(failed), 1)
}

func TestRawAndRetype(t *testing.T) {
	const src = "---\r\ntitle: 'Jo''s'\r\n---\r\n# Head {#h}\r\n\r\n> - one *two*\r\n>   three\r\n\r\n| a | b |\r\n|-|-|\r\n\r\nLast [x]\r\n"
	p := parse(t, "a.md", src)
	equal(t, p.Raw(0), "Jo's")
	equal(t, p.Raw(2), "one *two*\nthree")
	for _, c := range []struct {
		segment                int
		typed, old, new, error string
	}{
		{0, " L'été: 1\n", "'Jo''s'", "'L''été: 1'", ""},
		{1, "[Tête](/t)", "Head", "[Tête](/t)", ""},
		{2, "un\n**deux**", "one *two*\r\n>   three", "un\r\n>   **deux**", ""},
		{3, `x \| y`, "| a |", `| x \| y |`, ""},
		{3, "x | y", "", "", "one cell"},
		{4, "x\ny", "", "", "one cell"},
		{1, "x\ny", "", "", "one heading"},
		{5, "x\n\ny", "", "", "structure"},
		{5, "# x", "", "", "structure"},
		{5, "```\nx", "", "", "structure"},
		{5, "[x]: /y", "", "", "structure"},
		{5, " ", "", "", "no words"},
		{5, "x\xff", "", "", "not UTF-8"},
		{6, "x", "", "", "no segment 6"},
	} {
		next, err := p.Retype(c.segment, c.typed)
		if (err == nil) != (c.error == "") || !strings.Contains(errorText(err), c.error) {
			t.Errorf("typing %q: got error %v, want %q", c.typed, err, c.error)
		} else if err == nil {
			equal(t, string(next.Source), strings.Replace(src, c.old, c.new, 1))
		}
	}
}
