package vault

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/testenv"
)

func (f files) tree(roots ...string) Tree {
	return Tree{Read: f.read, Exists: func(p string) bool { _, ok := f[p]; return ok }, Roots: roots, Below: func(dir string) []string {
		return slices.DeleteFunc(f.names(), func(name string) bool { return !strings.HasPrefix(name, dir+"/") })
	}}
}

const (
	hugoPage = `---
image: /img/cover.png
---
[a](/pod/#x) [b](../sibling/) [c](club.md?y) [d](/fr/) [e](https://example.com/a) [f](#top) [g](mailto:a@example.com)
![h](my%20photo.png) [i]({{< relref "deep/ref.md#z" >}}) {{< ref path="/docs" >}} [j](/de/sale/)
{{% include "footer.md" %}} {{</* include "shown.md" */>}}
[gone](/gone/) [settings](../../../signoff.yaml) [bad](bad.md)
`
	liquidPage = `<link rel="stylesheet" href="{{ site.baseurl }}/a.css">{% include nav.html x=1 %}{%- render 'card' -%}
<a href="{% link _posts/p.md %}">p</a><img src="{{ '/img/l.png' | relative_url }}"><a href="{{ page.url }}">self</a>
{% raw %}{% include shown.html %}
{% endraw %}{% include gone.html %}`
	mdxPage = "import Tabs from '@theme/Tabs'\nimport {\n  A,\n} from './_part.mdx'\nimport B from '@site/src/B'\n\n```js\nimport C from './shown'\n```\n"
)

func TestClosureFollowsEveryKindOfReference(t *testing.T) {
	site := files{
		"/content/en/sale.md": hugoPage, "/index.html": liquidPage, "/docs/a.mdx": mdxPage,
		"/content/en/pod.md": "[back](/sale/) ![far](/img/far.png)", "/content/en/bad.md": "---\na: [\n---\n",
		"/a.css": `@import "b.css"; p { background: url(img/bg.png) }`, "/src/B/index.tsx": "import x from '../x'",
	}
	for _, leaf := range []string{
		"/static/img/cover.png", "/static/img/far.png", "/content/en/sibling/index.md", "/content/en/club.md", "/content/fr/_index.md",
		"/content/en/my photo.png", "/content/en/deep/ref.md", "/content/en/docs/_index.md", "/content/sale.de.md", "/content/en/includes/footer.md",
		"/_includes/nav.html", "/_includes/card.liquid", "/_posts/p.md", "/img/l.png", "/b.css", "/img/bg.png", "/docs/_part.mdx", "/src/x.js",
	} {
		site[leaf] = ""
	}
	want := slices.Sorted(maps.Keys(site))
	site["/signoff.yaml"], site["/content/en/shown.md"], site["/content/fr/pod.md"] = "", "", ""

	got, broken, err := Closure([]string{"content/en/sale.md", "/index.html", "/docs/a.mdx"}, site.tree("/content/en", "content", "/static"))
	must(t, err)
	if !slices.Equal(got, want) {
		t.Errorf("the closure is\n%q, want\n%q", got, want)
	}
	if len(broken) == 0 || broken[0].Page != "/content/en/bad.md" || broken[0].Cause == "" || !slices.Equal(broken[1:], []Broken{
		{"/content/en/sale.md", 7, "../../../signoff.yaml", ""}, {"/content/en/sale.md", 7, "/gone/", ""}, {"/index.html", 4, "gone.html", ""},
	}) {
		t.Errorf("broken are %+v", broken)
	}
}

func TestAGlossaryPageArrivesWhole(t *testing.T) {
	root := testenv.Corpus(t, "glossary")
	glossary := Tree{
		Read: func(p string) ([]byte, error) { return os.ReadFile(filepath.Join(root, p)) },
		Exists: func(p string) bool {
			info, err := os.Stat(filepath.Join(root, p))
			return err == nil && !info.IsDir()
		},
		Roots: []string{"/content/en", "/content"},
	}
	for _, start := range []string{"/content/en/service-mesh.md", "/content/es/service-mesh.md"} {
		paths, before, err := Closure([]string{start}, glossary)
		must(t, err)
		var out bytes.Buffer
		must(t, Write(&out, Properties{Name: "p"}, Contents{Files: paths, Find: func(name string) (Source, error) {
			data, err := glossary.Read(name)
			return SourceOf(data), err
		}}))
		steps, err := plan(out.Bytes(), nil)
		must(t, err)
		site := files{}
		for _, s := range steps {
			data, err := s.File.Read()
			must(t, err)
			site[s.Target] = string(data)
		}
		again, after, err := Closure([]string{start}, site.tree(glossary.Roots...))
		if err != nil || len(paths) < 5 || !slices.Equal(paths, again) || !slices.Equal(before, after) {
			t.Errorf("%d files became %d, and broken %v became %v: %v", len(paths), len(again), before, after, err)
		}
	}
}

func FuzzClosure(f *testing.F) {
	for _, text := range []string{hugoPage, liquidPage, mdxPage} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		site := files{"/c/a.mdx": text, "/c/a.html": text, "/c/a.css": text, "/signoff.yaml": ""}
		paths, _, err := Closure([]string{"/c/a.mdx", "/c/a.html", "/c/a.css"}, site.tree("/c"))
		if err != nil || len(paths) != 3 {
			t.Errorf("%q, %v", paths, err)
		}
	})
}
