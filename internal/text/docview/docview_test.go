package docview

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const sample = `<?xml version="1.0" encoding="UTF-8"?>
<!-- kept -->
<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" xmlns:c="http://www.day.com/jcr/cq/1.0"
    jcr:primaryType="cq:Page">
    <jcr:content
        c:tags="[a,b\,c]"
        jcr:title = 'Tom &amp; "Jo"'
        hidden="{Boolean}true" >
        <_x0032_024 text_x0040_Type="\[x]"/>
    </jcr:content >
    <child/>
</jcr:root>
`

func mustParse(t testing.TB, src string) *Document {
	t.Helper()
	d, err := Parse([]byte(src))
	if err != nil {
		t.Fatalf("%v in\n%s", err, src)
	}
	return d
}

func TestNodesAndProperties(t *testing.T) {
	for _, src := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		d := mustParse(t, src)
		var got []string
		for path, n := range d.Root.All() {
			for _, p := range n.Properties {
				got = append(got, fmt.Sprintf("%d %s %s %s%q %s", p.Line, path, p.Name, p.Type, p.Items, src[p.ValueStart:p.ValueEnd]))
			}
		}
		want := []string{
			`4  jcr:primaryType ["cq:Page"] cq:Page`,
			`6 jcr:content cq:tags ["a" "b,c"] [a,b\,c]`,
			`7 jcr:content jcr:title ["Tom & \"Jo\""] Tom &amp; "Jo"`,
			`8 jcr:content hidden Boolean["true"] {Boolean}true`,
			`9 jcr:content/2024 text@Type ["[x]"] \[x]`,
		}
		if !slices.Equal(got, want) || !d.Root.Find("child").IsPlaceholder() || string(d.Clone().Bytes()) != src {
			t.Errorf("got\n%s\n%s", strings.Join(got, "\n"), d.Bytes())
		}
	}
}

func TestValues(t *testing.T) {
	for raw, want := range map[string]Value{
		``: String(""), `[]`: List(), `[\0]`: List(""), `[,]`: List("", ""), `[[a],b]]`: List("[a]", "b]"),
		`{Long}[1,2]`: {"Long", true, []string{"1", "2"}}, `\{a}, [b]`: String("{a}, [b]"), `a\\b\u0001`: String("a\\b\x01"),
		`\ud83d\ude00`: String("😀"), "a\r\n b&#xa;&#65;": String("a  b\nA"), `{String}x`: String("x"), `&#91;a]`: List("a"),
	} {
		p, _ := mustParse(t, `<a v="`+raw+`"/>`).Root.Property("v")
		again, _ := mustParse(t, `<a v="`+want.encode(false)+`"/>`).Root.Property("v")
		if !p.Equal(want) || !again.Equal(want) {
			t.Errorf("%s is %+v, and %+v when written again", raw, p.Value, again.Value)
		}
	}
}

func TestChanges(t *testing.T) {
	d := mustParse(t, strings.ReplaceAll(sample, "\n", "\r\n"))
	other := mustParse(t, `<r xmlns:my="urn:my"><my:box my:size="1" b="2"><in a='"'/></my:box></r>`)
	content := d.Root.Find("jcr:content")
	content.Set("cq:tags", List("a", "b,c"))
	content.Set("jcr:title", String("[new]\n"))
	content.Set("cq:z", Typed("Long", "1"))
	content.Delete("hidden")
	content.Children[0].Set("sling:resourceType", String("x"))
	content.Children[0].Children = other.Root.Children
	d.Root.Children = d.Root.Children[:1]
	want := `<?xml version="1.0" encoding="UTF-8"?>
<!-- kept -->
<jcr:root xmlns:my="urn:my" xmlns:sling="http://sling.apache.org/jcr/sling/1.0" xmlns:jcr="http://www.jcp.org/jcr/1.0" xmlns:c="http://www.day.com/jcr/cq/1.0"
    jcr:primaryType="cq:Page">
    <jcr:content
        c:tags="[a,b\,c]"
        c:z="{Long}1"
        jcr:title="\[new]&#xa;" >
        <_x0032_024
            sling:resourceType="x"
            text_x0040_Type="\[x]">
            <my:box
                my:size="1"
                b="2">
                <in a='"'/>
            </my:box>
        </_x0032_024>
    </jcr:content >
</jcr:root>
`
	if got := string(d.Bytes()); got != strings.ReplaceAll(want, "\n", "\r\n") {
		t.Errorf("got\n%s", got)
	}
	if fresh := mustParse(t, string(NewDocument("cq:Page").Bytes())); fresh.Root.PrimaryType() != "cq:Page" || len(fresh.spaces) != 2 {
		t.Errorf("a new document is %s", fresh.Bytes())
	}
}

func TestFaults(t *testing.T) {
	for src, want := range map[string]string{
		"<a>\n<b>\n</a>":                       "3: malformed XML: element <b> closed by </a>",
		"<a\nv='&nbsp;'/>":                     "2: malformed XML: invalid character entity &nbsp;; write & as &amp;",
		"<a\nv='<p>'/>":                        "2: malformed XML: unescaped < inside quoted string; write < as &lt;",
		"<a>\n<b/>":                            "2: malformed XML: the file ends too early",
		"<a v='1'\nv='2'/>":                    "2: malformed XML: the property v is given twice",
		"<a>\n<b/>\n<b/></a>":                  "3: a second node is called b",
		"<a>\n\n words</a>":                    "3: text stands outside",
		"<a\nv='{Dat}1'/>":                     `2: v has the unknown value type "Dat"`,
		"<a v='[new] sale'/>":                  `1: v starts a list and does not end with ]`,
		`<a v='C:\users'/>`:                    `1: v has \u without four hex digits`,
		"\n<!DOCTYPE a [<!ENTITY e 'x'>]><a/>": "2: the file declares XML entities",
		`<?xml version="1.0" encoding="ISO-8859-1"?><a/>`: "1: the file declares the encoding",
		strings.Repeat("<a>", 101):                        "1: the elements nest more than 100 deep",
		"<a><" + strings.Repeat("b", MaxPath) + "/></a>":  "1: the names that lead",
		"<a" + strings.Repeat(` b=""`, 2001) + "/>":       "1: this node has more than 2000 properties",
		strings.Repeat(" ", MaxSize+1):                    "1: the file is larger",
	} {
		if _, err := Parse([]byte(src)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.50q: %v; want %s", src, err, want)
		}
	}
}

func TestPaths(t *testing.T) {
	for file, node := range map[string]string{
		"content/a/.content.xml": "/content/a", ".content.xml": "/", "a/_jcr_content/x.png.dir/.content.xml": "/a/jcr:content/x.png",
	} {
		if got := NodePath(file); got != node {
			t.Errorf("%s is %s", file, got)
		}
	}
	if got := FilePath("/a/jcr:content/b?"); got != "a/_jcr_content/b%3f" {
		t.Error(got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample, "[a,\\\"'\n\x01{é_x0041_")
	f.Add(`<a xmlns="u" b="{Name}[\0]" xmlns:x="y"><![CDATA[]]><?p?></a>`, "{Long}")
	f.Fuzz(func(t *testing.T, src, text string) {
		d, err := Parse([]byte(src))
		if err != nil || !utf8.ValidString(text) {
			return
		}
		if !bytes.Equal(d.Bytes(), []byte(src)) {
			t.Fatalf("it comes back as %q", d.Bytes())
		}
		for _, n := range d.Root.All() {
			for _, p := range n.Properties {
				for i, at := range p.Offsets() {
					if got := Unescape(src[at[0]:at[len(at)-1]]); len(at) != len(p.Items[i])+1 || got != p.Items[i] {
						t.Fatalf("item %d of %s is %q by its offsets, not %q", i, p.Name, got, p.Items[i])
					}
				}
			}
		}
		name := "n" + strings.ReplaceAll(text, ":", "")
		d.Root.Set(name, String(text))
		d.Root.Set("list", List(text, text))
		root := mustParse(t, string(d.Bytes())).Root
		if root.Text(name) != text || !slices.Equal(root.Values("list"), []string{text, text}) {
			t.Fatalf("%q comes back in %s", text, d.Bytes())
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, nodes := range []int{1000, 10000} {
		var src bytes.Buffer
		for i := range nodes {
			fmt.Fprintf(&src, "\n<text_%d jcr:primaryType=\"nt:unstructured\" text=\"&lt;p>Some words, and more.&lt;/p>\"/>", i)
		}
		whole := []byte("<r>" + src.String() + "</r>")
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			b.SetBytes(int64(len(whole)))
			for b.Loop() {
				if _, err := Parse(whole); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
