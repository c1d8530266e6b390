package page

import (
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/testenv"
)

// The generator itself must read each translated parameter as it was meant.
func TestGeneratorsReadTranslatedParameters(t *testing.T) {
	testenv.Slow(t)
	answers := []string{`l'été "chaud" & <5 | 50% = a`, `C:\dir\`, "検索", `a\"b`}
	for _, g := range []struct {
		program, page, built string
		args, calls          []string
		files                map[string]string
	}{
		{
			program: "hugo", page: "content/a.md", built: "public/a/index.html", args: []string{"--quiet"},
			calls: []string{`{{< box title="a" >}}`, "{{< box title=`a` >}}", `{{< box title=a >}}`, `{{< box "Read the rest" >}}`, `b {{< box title="a" >}}`},
			files: map[string]string{
				"config.toml": `baseURL = "/"`, "layouts/_default/single.html": "{{ .Content }}",
				"layouts/shortcodes/box.html": `«{{ if .IsNamedParams }}{{ .Get "title" }}{{ else }}{{ .Get 0 }}{{ end }}»`,
			},
		},
		{
			program: "jekyll", page: "a.html", built: "_site/a.html", args: []string{"build", "--quiet"},
			calls: []string{`{% include box.html title="a" %}`, `{% include box.html title='a' %}`, `b {% include box.html title='a' %}`},
			files: map[string]string{"_includes/box.html": "«{{ include.title | escape }}»"},
		},
	} {
		t.Run(g.program, func(t *testing.T) {
			build := exec.CommandContext(t.Context(), testenv.Program(t, g.program), g.args...)
			build.Dir = t.TempDir()
			src := "---\n---\n"
			for _, answer := range answers {
				for _, call := range g.calls {
					src += string(reword(t, parse(t, g.page, call), func(string) string { return answer }).Source) + "\n\n"
				}
			}
			g.files[g.page] = src
			for name, content := range g.files {
				name = filepath.Join(build.Dir, name)
				if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if out, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s\n%s", err, out, src)
			}
			built, err := os.ReadFile(filepath.Join(build.Dir, g.built))
			if err != nil {
				t.Fatal(err)
			}
			shown := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(html.UnescapeString(string(built))), "«")[1:]
			equal(t, len(shown), len(answers)*len(g.calls))
			for i, rest := range shown {
				value, _, _ := strings.Cut(rest, "»")
				equal(t, strings.TrimSpace(value), answers[i/len(g.calls)])
			}
		})
	}
}
