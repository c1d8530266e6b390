package page

import (
	"strings"
	"testing"
)

// Each page is translated into capitals, so what stays in small letters was kept.
func TestGeneratorsSyntaxIsKept(t *testing.T) {
	for _, c := range []struct{ name, file, src, want string }{
		{"definition list", "a.md", "term\n: one\nwrapped\n: two\n\nnext\n\n:   three\n\n    more\n", "TERM\n: ONE WRAPPED\n: TWO\n\nNEXT\n\n:   THREE\n\n    MORE\n"},
		{"emoji", "a.md", "go :tada: :+1::zap: at 10:30:45, note:this:way", "GO :tada: :+1::zap: AT 10:30:45, NOTE:THIS:WAY"},
		{"attribute lists", "a.md", "[buy](/x){ .button } ![cap](c.png){width=50%}\n\n# top { #top }", "[BUY](/x){ .button } ![CAP](c.png){width=50%}\n\n# TOP { #top }"},
		{"wiki links", "a.md", "see [[returns]], ![[a.png]] and [[note]](/n)", `SEE [[returns]], ![[a.png]] AND [\[NOTE\]](/n)`},
		{"citations and keys", "a.md", "press ++ctrl+c++ [@roux, p. 3] in c++ or c++, [@anne](/a)", "PRESS ++ctrl+c++ [@roux, p. 3] IN C++ OR C++, [@ANNE](/a)"},
		{"abbreviation", "a.md", "*[vat]: a tax\n*[eu]: a union\n", "*[vat]: A TAX\n*[eu]: A UNION\n"},
		{"contents", "a.md", "[toc]\n\n[[toc]]\n\n(intro)=\n# a\n", "[toc]\n\n[[toc]]\n\n(intro)=\n# A\n"},
		{"includes", "a.md", "--8<-- \"a.md\"\n\n<<< @/a.js\n\n[!include [a](a.md)]\n", "--8<-- \"a.md\"\n\n<<< @/a.js\n\n[!include [a](a.md)]\n"},
		{"component", "a.md", "::card{icon=\"sun\"}\nbody\n::\n\n::video[watch]{#a}", "::card{icon=\"sun\"}\nBODY\n::\n\n::video[WATCH]{#a}"},
		{"slashed block", "a.md", "/// tip | title\nbody\n///\n", "/// tip | TITLE\nBODY\n///\n"},
		{"callout with no title", "a.md", "::: zone pivot=\"web\"\nbody\n::: zone-end\n\n::: shop.cart\n\n:::image source=\"a.png\":::", "::: zone pivot=\"web\"\nBODY\n::: zone-end\n\n::: shop.cart\n\n:::image source=\"a.png\":::"},
		{"export with a blank line", "a.mdx", "export const A = () => (\n  <p>\n\n  hi\n  </p>\n);\nexport const b = `x\n\ny`, c = [\n\n  d]\n\ntext", "export const A = () => (\n  <p>\n\n  hi\n  </p>\n);\nexport const b = `x\n\ny`, c = [\n\n  d]\n\nTEXT"},
		{"ERB", "a.md", "<% if a > b %>\nhi <%= name %>\n<% end %>\n\nuse `<%` and `%>` here", "<% if a > b %>\nHI <%= name %>\n<% end %>\n\nUSE `<%` AND `%>` HERE"},
		{"PHP", "a.html", "<?php if ($a > 1) {\n\n echo \"x\"; } ?>\n<p>hi <?= $u->name ?>, <a href=\"<?= u(\"a\") ?>\">go</a></p>", "<?php if ($a > 1) {\n\n echo \"x\"; } ?>\n<p>HI <?= $u->name ?>, <a href=\"<?= u(\"a\") ?>\">GO</a></p>"},
		{"Jinja comment", "a.html", "{# a note #}\n<p>hi {#- b -#}</p>", "{# a note #}\n<p>HI {#- b -#}</p>"},
		{"message placeholders", "a.json", `{"text": "a $t(shop.name) b @:nav.home. c %.2f %ld %@ $USER$ 5%f"}`, `{"text": "A $t(shop.name) B @:nav.home. C %.2f %ld %@ $USER$ 5%F"}`},
		{"named front matter", "a.md", "---json\n{\"title\": \"a\"}\n---\nb", "---json\n{\"title\": \"A\"}\n---\nB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := parse(t, c.file, c.src)
			checkLayout(t, p)
			equal(t, string(reword(t, p, strings.ToUpper).Source), c.want)
			reword(t, p, pseudo)
			reword(t, p, hostile)
		})
	}
}

func TestWordsNeverBecomeAGeneratorsSyntax(t *testing.T) {
	p := parse(t, "a.md", "term\n\ntext\n")
	for _, words := range []string{
		": a", "a :tada:", "[[a]]", "[@a]", "++a++", "[TOC]", "::a", "/// a", "(a)=", "--8<--", "*[a]: b", "<<< @/a", "<% a %>", "<?php a ?>", "{# a #}",
	} {
		next := reword(t, p, func(string) string { return words })
		equal(t, len(next.Segments[1].Text.Codes()), 0)
	}
}

func TestJavaScriptFrontMatterIsRefused(t *testing.T) {
	_, err := Parse("a.md", []byte("---js\n{draft: true}\n---\ntext"), Options{})
	if err == nil || !strings.Contains(err.Error(), "a.md:1: the front matter is JavaScript") {
		t.Errorf("got %v", err)
	}
}
