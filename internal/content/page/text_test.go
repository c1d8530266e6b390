package page

import (
	"fmt"
	"strings"
	"testing"
)

func prose(t *testing.T, markdown string) Text {
	t.Helper()
	return parse(t, "a.md", markdown).Segments[0].Text
}

// spelled returns a text as Markdown.
func spelled(t Text) string { return form{}.markdown(t, "\n", false) }

func TestXMLIgnoresWrappingSpellingAndTargets(t *testing.T) {
	want := `Tom &amp; Jo's <g id="1">boots</g> &lt; 5 kg, <g id="2">see</g> <x id="3"/>`
	for _, src := range []string{
		"Tom & Jo's *boots* < 5 kg, [see](/a) `a`",
		"Tom &amp; Jo&#39;s _boots_\n   \\< 5  kg,\r\n[see](/b) ``b``",
		"> Tom & Jo\\'s <em>boots</em> &lt;\n> 5 kg, [see] <https://c.example>\n\n[see]: /c",
	} {
		equal(t, prose(t, src).XML(), want)
	}
}

func TestPlainHasOnlyWords(t *testing.T) {
	equal(t, prose(t, "Un**be**lievable: `v2` 5<br>6 [at](/7) https://a.example/8 ![a boot](9.png)").Plain(), "Unbelievable: 5 6 at a boot")
}

func TestSpansHideNothing(t *testing.T) {
	var got []string
	for _, s := range prose(t, "**A _b_** [c](/d \"e\") `f`  \n<b x=1>g</b> ~~h~~ {{< i >}}j{{< /i >}} <http://k.example>").Spans() {
		style := ""
		for i, on := range []bool{s.Bold, s.Italic, s.Strike, s.Code, s.Link, s.URL != ""} {
			if on {
				style += string("BISCLU"[i])
			}
		}
		got = append(got, style+"("+s.Text+")")
	}
	equal(t, strings.Join(got, ""), `B(A )BI(b)( )L(c)LU(/d)( ")(e)(")( )C(f)(`+"\n"+`)C(<b x=1>)B(g)C(</b>)( )S(h)( )C({{< i >}})(j)C({{< /i >}})( )LU(http://k.example)`)
}

func TestCodes(t *testing.T) {
	got := prose(t, "[a](/b\\_c?d&amp;e) ![f][g] `h`\n\n[g]: i.png").Codes()
	equal(t, fmt.Sprint(got), fmt.Sprint([]Code{
		{Kind: LinkCode, Open: "[", Close: `](/b\_c?d&amp;e)`, URL: "/b_c?d&e"}, {Kind: ImageCode, Open: "![", Close: "][g]", URL: "i.png"}, {Kind: LiteralCode, Open: "`h`"},
	}))
}

func TestFillToleratesHarmlessSpelling(t *testing.T) {
	source := prose(t, "*a* `b`")
	for answer, want := range map[string]string{
		`<x id='2' /> <g id='1' >c</g >`:                                 `<x id="1"/> <g id="2">c</g>`,
		`<G ID=1>c</G><x id="2"></x>`:                                    `<g id="1">c</g><x id="2"/>`,
		` <g id="1" ctype="b">c</g>` + "\n<x id=2>\r":                    `<g id="1">c</g> <x id="2"/>`,
		`<g id="1">A & B < 5 &copy=1</g><x id="2"/>`:                     `<g id="1">A &amp; B &lt; 5 &amp;copy=1</g><x id="2"/>`,
		`<g id="1">&eacute;&#39;&#x4eca;&amp;amp;&notit;</g><x id="2"/>`: `<g id="1">é'今&amp;amp;&amp;notit;</g><x id="2"/>`,
		"<g id=\"1\"><script>\x1b&#27;</g><x id=\"2\"/>":                 `<g id="1">&lt;script&gt;</g><x id="2"/>`,
	} {
		equal(t, fill(t, source, answer).XML(), want)
	}
}

func TestFillNamesTheDamage(t *testing.T) {
	source := prose(t, "[a](/shop) `b`")
	for answer, want := range map[string]string{
		`c <x id="2"/>`:   "drops code 1 (link /shop)",
		`<g id="1">c</g>`: "drops code 2 (code `b`)",
		`<g id="1">c</g><g id="1">c</g><x id="2"/>`: "doubles code 1 (link /shop)",
		`</g>c<g id="1"><x id="2"/>`:                "reverses code 1 (link /shop): it is closed before it is opened",
		`<g id="1">c</g></g><x id="2"/>`:            "closes a code that it has not opened",
		`<g id="1">c<x id="2"/>`:                    "never closes code 1 (link /shop)",
		`<g id="1">c</g><x id="2"/><x id="3"/>`:     "has an unknown code 3, which the source does not",
		`<g id="1"> </g>c<x id="2"/>`:               "leaves code 1 (link /shop) with no words in it",
		`<x id="1"/>c<x id="2"/>`:                   "leaves code 1 (link /shop) with no words in it",
		`<g id="1">c</g><g id="2">d</g>`:            "puts words inside code 2 (code `b`), which holds none",
		`<g id="1">c</g><x id="2"`:                  "has a broken tag that starts <x id",
		`<g>c</g>`:                                  `has a code with no id: "<g>"`,
		` `:                                         "is empty",
	} {
		_, err := source.Fill(answer)
		equal(t, fmt.Sprint(err), "the translation "+want)
	}
}

func TestFillKeepsBranchesInOrder(t *testing.T) {
	_, err := prose(t, "{{ if .A }}a{{ end }} b").Fill(`b <x id="2"/>a<x id="1"/>`)
	equal(t, fmt.Sprint(err), "the translation reverses code 1 (shortcode {{ if .A }}) and code 2 (shortcode {{ end }})")
}

func TestXMLLike(t *testing.T) {
	source := prose(t, "[One](/1/) and [two](/2/), *now* `x`")
	for translation, want := range map[string]string{
		"`x` [Deux](/2/) _et_ [un](/fr/1/)":      `<x id="4"/> <g id="2">Deux</g> <g id="3">et</g> <g id="1">un</g>`,
		"[Un](/1/ 'a') [b](/2/), *vite* `x`":     "",
		"[Un](/1/) et [deux](/3/), *vite* `x`":   "",
		"[Un](/1/) et [deux](/2/), **vite** `x`": "",
		"[Un](/1/) et [deux](/2/), *vite* `y`":   "",
		"[Un](/1/) et [deux](/2/), *vite*":       "",
	} {
		got, ok := prose(t, translation).XMLLike(source)
		equal(t, got, want)
		equal(t, ok, want != "")
	}
}

func TestRecode(t *testing.T) {
	for _, c := range []struct{ name, old, updated, translation, want, problem string }{
		{"reordered", "[a](/1) [b](/2) `c`", "[a](/3) [b](/2) `d`", "`c` [B](/2) [A](/1)", "`d` [B](/2) [A](/3)", ""},
		{"swapped", "[a](/1) [b](/2)", "[a](/2) [b](/1)", "[B](/2) [A](/1)", "[B](/1) [A](/2)", ""},
		{"translated title", `[a](/1 "one")`, `[a](/2 "one")`, `[A](/1 "un")`, `[A](/2 "un")`, ""},
		{"title left out", `[a](/1 "one")`, `[a](/2 'one')`, `[A](/1)`, `[A](/2)`, ""},
		{"title added", `[a](/1)`, `[a](/2)`, `[A](/1 "un")`, `[A](/2 "un")`, ""},
		{"localised", "[a](/pod/)", "[a](/pods/)", "[A](/fr/pod/)", "[A](/fr/pods/)", ""},
		{"localised elsewhere", "[a](https://k.io/a)", "[a](https://k.io/b)", "[A](https://k.io/fr/a)", "[A](https://k.io/fr/b)", ""},
		{"localised, now external", "[a](/pod/)", "[a](https://k.io/pod)", "[A](/fr/pod/)", "[A](https://k.io/pod)", ""},
		{"done already", "[a](/1)", "[a](/2)", "[A](/2)", "[A](/2)", ""},
		{"own link, unchanged", "[a](/1) `b`", "[a](/1) `c`", "[A](/mine) `b`", "[A](/mine) `c`", ""},
		{"own link, changed", "[a](/1)", "[a](/2)", "[A](/mine)", "[A](/mine)", "link /1 became link /2 in the source, and the translation has its own or none"},
		{"other words", "[a](/1)", "[b](/2)", "[A](/1)", "[A](/1)", "the source's wording changed, and not only its links or code"},
	} {
		t.Run(c.name, func(t *testing.T) {
			old, updated, translation := prose(t, c.old), prose(t, c.updated), prose(t, c.translation)
			recoded, err := translation.Recode(old, updated)
			equal(t, spelled(recoded), c.want)
			equal(t, errorText(err), c.problem)
		})
	}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func TestMapURLs(t *testing.T) {
	src := `[/a](/a "/a") ![b](</b c.png>) <a href='/d'>d</a> <img alt="e" src="/e.png"> [f][g] {{< h src="/h.png" >}}`
	text := prose(t, src+"\n\n[g]: /g")
	mapped := text.MapURLs(func(url string) string { return "/fr" + url })
	equal(t, spelled(mapped), `[/a](/fr/a "/a") ![b](</fr/b%20c.png>) <a href='/fr/d'>d</a> <img alt="e" src="/fr/e.png"> [f][g] {{< h src="/fr/h.png" >}}`)
	equal(t, mapped.Codes()[0].URL, "/fr/a")
	equal(t, spelled(text), src)
}
