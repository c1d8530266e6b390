package review

import (
	"testing"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
)

func TestMDXInAMarkdownCopyIsFound(t *testing.T) {
	const imported, shown = "import Chart from './chart.astro';\n\n<Chart />\n", "```mdx\nimport Chart from './chart.astro';\n```\n"
	for _, c := range []struct {
		name, text string
		generator  *generator.Generator
		found      int
	}{
		{"fr.md", imported, generator.Starlight, 1}, {"fr.md", "<Chart />\n", generator.Starlight, 1},
		{"fr.md", shown, generator.Starlight, 0}, {"fr.mdx", imported, generator.Starlight, 0}, {"fr.md", imported, generator.Docusaurus, 0},
	} {
		read := func(name string) *page.Page {
			p, err := page.Parse(name, []byte(c.text), page.Options{Generator: c.generator})
			if err != nil {
				t.Fatal(err)
			}
			return p
		}
		pc := &pairedCopy{Copy: merge.Unaligned(read("en.mdx"), read(c.name))}
		if pc.findStrayMDX(); len(pc.whole.checks) != c.found {
			t.Errorf("%s on %s with %q has %v", c.name, c.generator.Name, c.text, pc.whole.checks)
		}
	}
}
