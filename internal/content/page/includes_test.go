package page

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/generator"
)

func TestAnIncludeOnTheFirstLineIsFoundAsWindowsSavesIt(t *testing.T) {
	for _, c := range []struct {
		of               *generator.Generator
		name, line, want string
	}{
		{generator.Docusaurus, "a.mdx", "import A from './_a.mdx';", "./_a.mdx"},
		{generator.Docusaurus, "a.md", "import A from '@site/_a.mdx'", "@site/_a.mdx"},
		{generator.Docusaurus, "a.mdx", "export {default} from './_a.mdx'", "./_a.mdx"},
		{generator.VitePress, "a.md", "<<< ./a.js", "./a.js"},
		{generator.VitePress, "a.md", "<!--@include: ./a.md-->", "./a.md"},
		{generator.MkDocs, "a.md", `--8<-- "a.md"`, "a.md"},
		{generator.Jekyll, "a.md", "{% include a.html %}", "a.html"},
	} {
		clean := c.line + "\n\nWarm boots.\n"
		for _, src := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")} {
			p := parseWith(t, c.name, src, Options{Generator: c.of})
			if found := p.Includes(); len(found) != 1 || found[0].Path != c.want || len(p.Segments) != 1 {
				t.Errorf("%q includes %v, and has %d segments", src, found, len(p.Segments))
			}
		}
	}
}
