package generator

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestAScriptIsReadAndNotRun(t *testing.T) {
	for src, want := range map[string]string{
		`export default {base: '/a/'}`:                                                "/a/",
		"\ufeffmodule.exports = {\r\n \"base\": `/a/`, // base: '/b/'\r\n}":           "/a/",
		`const base: string = "/a/"; export default wrap(define({base}), {base: 1})`:  "/a/",
		`const c = {paths: {base: '/a/'}}; export default {...c.paths} as Config`:     "/a/",
		`export default {x: /['"]/g, y(a, b) { return {base: '/b/'} }, base: '/a/'}`:  "/a/",
		`export default define(async () => { const n = 1; return {base: '/a/'}; })`:   "/a/",
		`export default define(() => ({base: '/a/'}))`:                                "/a/",
		`export default {base: process.env.BASE || '/a/'}`:                            "/a/",
		`export default {base: live ? '/a/' : '/b/'}`:                                 "",
		"export default {base: `/${name}/`}":                                          "",
		`export default {base: '/a/' + name}`:                                         "",
		"export default " + strings.Repeat("[{a:(", 100_000):                          "",
		"const a = [1];" + strings.Repeat("const a = [...a, ...a];", 100) + "base: '": "",
	} {
		if got := parseScript(strings.TrimPrefix(src, "\ufeff")).string("base"); got != want {
			t.Errorf("%.80s: %q, want %q", src, got, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	for _, seed := range []string{
		"", "a: &a [*a]\n<<: 1", "collections: [a]\ndefaults: [1, {scope: 2}]\nplugins: [~, {i18n: {languages: [~]}}]", "languages: {fr: ~}\nmodule: {mounts: [~]}\npermalinks: [~]",
		"export default {presets: [x, []], plugins: [['content-docs']], integrations: [x, starlight()], rewrites: {':a(': ':b'}, locales: {root}}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, src string) {
		for _, g := range All {
			for _, name := range g.Config.Files[:min(2, len(g.Config.Files))] {
				if p := Find(fstest.MapFS{name: {Data: []byte(src)}}, "/", g); p != nil {
					file := File{Path: "/docs/a.md", Master: "/docs/a.md", Page: "a", Values: noValues{}}
					p.Address(file)
					p.Timing(file)
				}
			}
		}
	})
}

type noValues struct{}

func (noValues) Own(string) []string  { return nil }
func (noValues) IsList(string) bool   { return false }
func (noValues) HasFrontMatter() bool { return true }
func (noValues) Title() string        { return "" }
