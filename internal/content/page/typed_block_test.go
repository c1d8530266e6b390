package page

import (
	"strings"
	"testing"
)

const everyRow = `---
title: Sale
price: 20
tags:
  - boots
---
{{< echarts >}}
{"text": "Sales"}
{{< /echarts >}}

{{< note kind="a" >}}
Text.
{{< /note >}}

<Card icon="star" title="Boots" href="/b/" />

| Item |
|---|
| ` + "`sku`" + ` |

` + "```sh\nmake\n```\n"

func TestRetypeBlock(t *testing.T) {
	for _, c := range []struct{ old, typed, refusal string }{
		{"price: 20", "price: 25", ""},
		{"price: 20", "price: 25\ndetails: Warm", ""},
		{"- boots", "- bottes\n  - pluie", ""},
		{`"Sales"`, `"Ventes"`, ""},
		{`kind="a"`, `kind="b" title="Note"`, ""},
		{`href="/b/"`, `href="/fr/b/"`, ""},
		{"make", "make all\n\nmake test", ""},
		{"`sku`", "Réf. `sku`", ""},

		{"price: 20", "price: [20", "would be broken"},
		{"price: 20", "title: Again", "given twice"},
		{"price: 20", "price: 20\n---", "read differently|shown as text"},
		{`"Sales"`, `"Ventes`, "no longer be JSON"},
		{"{{< /echarts >}}", "", "in pairs"},
		{`kind="a"`, `kind="a`, "close each quote"},
		{`kind="a"`, `kind="a" b`, "names or positions"},
		{"{{< note", "{{< notes", "in pairs"},
		{"{{< /note >}}", "{{< /note", "in pairs|shown as text"},
		{`href="/b/"`, `href="/b/`, "close each quote"},
		{`"/b/" />`, `"/b/">`, "in pairs"},
		{"make\n```", "make", "close each quote, tag and fence"},
	} {
		for _, eol := range []string{"\n", "\r\n"} {
			p := parse(t, "a.md", strings.ReplaceAll(everyRow, "\n", eol))
			var next *Page
			var err error
			for _, b := range p.Blocks() {
				if raw := p.RawBlock(b); b.Segment < 0 && strings.Contains(raw, c.old) {
					next, err = p.RetypeBlock(b.Start, strings.Replace(raw, c.old, c.typed, 1))
					break
				}
			}
			if c.refusal == "" && err == nil {
				equal(t, string(next.Source), strings.ReplaceAll(strings.Replace(everyRow, c.old, c.typed, 1), "\n", eol))
				continue
			}
			first, second, _ := strings.Cut(c.refusal, "|")
			if err == nil || c.refusal == "" || !strings.Contains(err.Error(), first) && (second == "" || !strings.Contains(err.Error(), second)) {
				t.Errorf("%q for %q: got %v, want %q", c.typed, c.old, err, c.refusal)
			}
		}
	}
}

func TestTypingNothingRemovesABlock(t *testing.T) {
	p := parse(t, "a.md", "---\na: 1\nb: 2\n---\n")
	next, err := p.RetypeBlock(p.Blocks()[0].Start, " ")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, string(next.Source), "---\nb: 2\n---\n")
}
