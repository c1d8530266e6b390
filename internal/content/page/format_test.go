package page

import (
	"strings"
	"testing"
)

func TestEveryExtensionHasItsFormat(t *testing.T) {
	for _, c := range []struct {
		extensions, src string
		class           Class
	}{
		{"md mdx markdown mdown MD", "Hello there\n", Prose},
		{"html htm", "<p>Hello there</p>", Markup},
		{"json", `{"title": "Hello there"}`, Data},
		{"yaml yml", "title: Hello there\n", Data},
		{"toml", `title = "Hello there"`, Data},
		{"po pot", "msgid \"Hello there\"\nmsgstr \"\"\n", Data},
	} {
		extensions := strings.Fields(c.extensions)
		for _, ext := range extensions {
			name := "/a.fr." + ext
			if f := FormatOf(name); f.Class != c.class || f.Extensions[0] != extensions[0] || f.Empty == "" {
				t.Errorf("%s: the format is %+v", name, f)
			}
			p, err := Parse(name, []byte(c.src), Options{})
			if err != nil || len(p.Segments) != 1 || p.Raw(0) != "Hello there" {
				t.Fatalf("%s: read as %+v, %v", name, p, err)
			}
			if _, err := p.AddParagraph(0, "More"); (err != nil) != (c.class == Data) {
				t.Errorf("%s: adding a paragraph: %v", name, err)
			}
		}
	}
	for _, name := range []string{"md", "/a.md/b", "a.", "a.png"} {
		if Supported(name) {
			t.Errorf("%s is taken for a page", name)
		}
	}
}
