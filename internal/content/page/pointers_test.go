package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/text/lists"
)

func TestPointers(t *testing.T) {
	for _, c := range []struct {
		generator *generator.Generator
		src, want string
	}{
		{generator.Unknown, "[a](b%20c.md?x=1#caf%C3%A9) [b](https://example.com/) <a href=\"#top\">c</a> ![d](../d.svg) [e](mailto:a@b.c)", "link b c.md#café, link #top, picture ../d.svg"},
		{generator.Hugo, "[a]({{< relref \"b.md#x\" >}}) [b]({{% ref `/c` %}}#y) [c]({{< ref d.md >}})", "ref b.md#x, ref /c#y, ref d.md"},
		{generator.Hugo, "[a]({{< ref lang=\"de\" path=\"b\" >}})\n\n[b]: {{<relref \"#x\">}}", "ref bde, ref #x"},
		{generator.Hugo, "```\n{{< ref \"run\" >}} {{</* ref \"shown\" */>}}\n```", "ref run"},
		{generator.Unknown, "```\n{{< ref \"a\" >}}\n```\n\nUse `{% link a.md %}`.", ""},
		{generator.Jekyll, "[a]({% link _docs/a b.md %}#x) [b]({{ site.baseurl }}{% post_url 2020-01-02-b %})\n\n{% include_relative c.md %}", "file _docs/a b.md#x, post 2020-01-02-b, include c.md"},
		{generator.Jekyll, "{% raw %}{% link a.md %}{% endraw %} [a]({{ site.baseurl }}/b/#x) [c]({{ '/c/' | relative_url }}) [d]({{ page.url }})", "link /b/#x, link /c/"},
		{generator.Docusaurus, "import Box from '../Box.jsx'\nimport {\n  A,\n} from \"./a\";\nimport './a.css'\nimport T from '@theme/T'\nimport c from '!!raw-loader!./c.js'\n\n<img src={require('./a.png').default} />", "import ../Box.jsx, import ./a, import ./a.css, import ./c.js, import ./a.png"},
		{generator.Docusaurus, "```js\nimport a from './a'\n```\n\nCall `require('./b')`.\n\n```mdx-code-block\nimport c from './c'\n```", "import ./c"},
		{generator.VitePress, "<<< ../a.js#part{2} [A]\n\n<<< @/b.js\n\n<!--@include: ./c.md{3,}-->\n\n<script setup>\nimport D from './D.vue'\n</script>", "import ../a.js, fragment @/b.js, import ./c.md, import ./D.vue"},
		{generator.MkDocs, "--8<-- \"docs/a.md:part\"\n\n{% include-markdown \"../b.md\" %}", "snippet docs/a.md, import ../b.md"},
	} {
		p, err := Parse("a.md", []byte(c.src+"\n"), Options{Generator: c.generator})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, strings.Join(lists.Map(p.Pointers(), func(p Pointer) string { return fmt.Sprint(p.Form, " ", p, p.Language) }), ", "), c.want)
	}
}

func TestRepointed(t *testing.T) {
	p := parse(t, "a.md", "---\nimage: ../a.png\n---\n[a](../b%20c.md#x \"Title\") [b]({{< ref \"../d\" >}}#x)\n")
	got := p.Repointed(func(p Pointer) Pointer {
		p.Path, p.Fragment = "../"+p.Path, "é"
		return p
	})
	equal(t, string(got), "---\nimage: ../../a.png\n---\n[a](../../b%20c.md#é \"Title\") [b]({{< ref \"../../d\" >}}#é)\n")
}
