package site

import (
	"fmt"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
)

func TestRelocate(t *testing.T) {
	layouts := map[string][2]string{
		"apart":  {"docs/{page}.{ext}", "i18n/{region}/docs/current/{page}.{ext}"},
		"within": {"src/docs/{page}.{ext}", "src/docs/{region}/{page}.{ext}"},
		"beside": {"content/en/{page}.{ext}", "content/{region}/{page}.{ext}"},
		"suffix": {"content/{page}.{ext}", "content/{page}.{region}.{ext}"},
	}
	for _, c := range []struct {
		layout, master string
		form           page.PointerForm
		path, want     string
	}{
		{"apart", "/docs/a.mdx", page.ImportPointer, "../src/Box.jsx", "../../../../src/Box.jsx"},
		{"apart", "/docs/a.mdx", page.ImportPointer, "./Box", "../../../../docs/Box"},
		{"apart", "/docs/a.mdx", page.ImportPointer, "./_part.mdx", "./_part.mdx"},
		{"apart", "/docs/a.mdx", page.ImportPointer, "../../above/x.js", "../../../../../above/x.js"},
		{"apart", "/docs/x/a.md", page.AssetPointer, "../img/a.png", "../img/a.png"},
		{"apart", "/docs/x/a.md", page.LinkPointer, "../b.md", "../b.md"},
		{"apart", "/docs/a.md", page.LinkPointer, "../blog/", "../blog/"},
		{"apart", "/docs/a.md", page.SnippetPointer, "docs/b.md", "i18n/fr/docs/current/b.md"},
		{"apart", "/docs/a.md", page.SnippetPointer, "code/b.py", "code/b.py"},
		{"within", "/src/docs/a.md", page.AssetPointer, "../assets/x.png", "../../assets/x.png"},
		{"within", "/src/docs/a.md", page.AssetPointer, "~/assets/x.png", "~/assets/x.png"},
		{"within", "/src/docs/a.md", page.ImportPointer, "./Box.astro", "../Box.astro"},
		{"beside", "/content/en/a.md", page.AssetPointer, "../d.svg", "../d.svg"},
		{"beside", "/content/en/a.md", page.LinkPointer, "../en/b.md", "./b.md"},
		{"suffix", "/content/a.md", page.LinkPointer, "b.md", "b.md"},
		{"suffix", "/content/a.md", page.ImportPointer, "./b.md", "./b.fr.md"},
	} {
		layout := layouts[c.layout]
		s, err := Parse(fmt.Appendf(nil, "language: en\nlayout: {master: %q, region: %q}\nregions: {fr: {approvers: anne}}\n", layout[0], layout[1]))
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Relocate(c.master, "fr", page.Pointer{Form: c.form, Path: c.path}).Path; got != c.want {
			t.Errorf("%s in %s (%s) became %s, want %s", c.path, c.master, c.layout, got, c.want)
		}
	}
}
