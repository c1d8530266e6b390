package generator

import (
	"fmt"
	"io/fs"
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
		"// old\rexport default {base: '/a/'}":                                        "/a/",
		`export default {base: live ? '/a/' : '/b/'}`:                                 "",
		"export default {base: `/${name}/`}":                                          "",
		`export default {base: '/a/' + name}`:                                         "",
		"export default " + strings.Repeat("[{a:(", 100_000):                          "",
		"const a = [1];" + strings.Repeat("const a = [...a, ...a];", 100) + "base: '": "",
	} {
		config, _ := parseScript("a.js", strings.TrimPrefix(src, "\ufeff"))
		if got := config.string("base"); got != want {
			t.Errorf("%.80s: %q, want %q", src, got, want)
		}
	}
}

func TestAConfigIsReadInEachOfItsSpellings(t *testing.T) {
	for _, c := range []struct{ name, src string }{
		{"a.toml", "\ufeff[[m.list]]\r\nk = 'x'\r\n[[m.list]]\r\n[m.list.to]\r\nbase = \"/\\u0061/\""},
		{"a.toml", "m.List = [{k = 'x'}, {to.base = '/a/'}]"},
		{"a.toml", "[m.other]\n[m]\nlist = [ # two\n1,\n{to = {'base' = '/a/'}}]"},
		{"a.yml", "d: &d {base: /b/}\nm: {list: [x, {to: {base: /a/, <<: *d}}]}"},
		{"a.yml", "d: &d {base: /a/}\ne: &e {base: /b/}\nm: {list: [x, {to: {<<: [*d, *e]}}]}"},
	} {
		config, err := parseConfig(c.name, []byte(c.src))
		if list := config.list("m", "list"); err != nil || len(list) != 2 || list[1].string("to", "base") != "/a/" {
			t.Errorf("%q: %d items, %v", c.src, len(list), err)
		}
	}
}

func TestAConfigThatCannotBeReadIsNamed(t *testing.T) {
	var keys strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&keys, " k%d: v\n", i)
	}
	for _, c := range []struct{ name, src, want string }{
		{"hugo.toml", "a = 1\nb =\u00a0'x'\nc = 2", "www/hugo.toml:2: this is not TOML"},
		{"hugo.toml", strings.Repeat("a.", maxKeys) + "a = 1", "www/hugo.toml: the file has more than 100000 keys"},
		{"mkdocs.yml", "a:\n\tb: c", "www/mkdocs.yml:2: the line is indented with a tab"},
		{"mkdocs.yml", "a: &a\n" + keys.String() + strings.Repeat("b: {<<: *a}\n", 100), "www/mkdocs.yml: the file has more than 100000 keys"},
		{"config.yaml", "baseURL: /\ntitle: 'Sho", "www/config.yaml:2: "},
		{"hugo.json", "{\n\"a\": 1\n\"b\": 2}", "www/hugo.json:3: this is not JSON"},
		{"config.json", "{\"baseURL\": \"/\",\n\"b\":", "www/config.json:2: this is not JSON"},
		{"docusaurus.config.js", "export default {\n i18n: {\n  locales: ['en'],", "www/docusaurus.config.js:2: this { is never closed; add its }"},
		{"docusaurus.config.js", "export default {\n title: 'Shop,\n}", "www/docusaurus.config.js:2: this string is never closed"},
		{"docusaurus.config.js", "export default {\n title: 'Shop'\n baseUrl: '/a/'}", "www/docusaurus.config.js:3: a comma is missing before baseUrl"},
		{"astro.config.mjs", "export default {integrations: [starlight({})\n}", "www/astro.config.mjs:2: this } does not fit"},
		{".vitepress/config.ts", "export default {\n<<<<<<< HEAD\n}", "www/.vitepress/config.ts:2: the file has git's conflict markers"},
		{"docusaurus.config.js", strings.Repeat(" ", MaxConfigSize+1), "www/docusaurus.config.js: the file is larger than the limit of 1 MiB"},
	} {
		p := Find(fstest.MapFS{"www/" + c.name: {Data: []byte(c.src)}}, "/www/", All...)
		if p == nil || !strings.HasPrefix(fmt.Sprint(p.Fault), c.want) {
			t.Errorf("got %+v, want %s", p, c.want)
		}
	}
}

func TestASoundScriptHasNoFault(t *testing.T) {
	for _, src := range []string{
		"const a = `<ul>${list.map(x => `<li class=\"${x}\">it's (new</li>`).join('}')}</ul>`",
		"function f(s) { return /[(']/.test(s) || s.split(/\\)/).length / 2 > (1 / 3) }",
		"const a = 'one \\\r\n two' // it's (\n/* ] */",
		"interface A {\n a: 'x'\n b: string\n}\nconst f = ({a}: A, b: number): A => ({a: a ? 'x' : b, async b(): Promise<A> {}})",
		"const a = 'x'\nouter: for (;;) { switch (a) { case 'x': break\n default: return 'y' } }",
	} {
		if _, err := parseScript("a.js", src); err != nil {
			t.Errorf("%s: %v", src, err)
		}
	}
}

// lockedFS refuses to open its files, as for an account with no right to them.
type lockedFS struct{ fstest.MapFS }

func (l lockedFS) Open(name string) (fs.File, error) {
	if l.MapFS[name] != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return l.MapFS.Open(name)
}

func TestTheLastGoodConfigStandsInForABrokenOne(t *testing.T) {
	saved := func(src string) fstest.MapFS { return fstest.MapFS{"config.yaml": {Data: []byte(src)}} }
	good := Find(saved("baseURL: https://example.com/shop/\ncascade: {draft: true}"), "/", All...)
	for want, tree := range map[string]fs.FS{
		"config.yaml:1: ":                                saved("title: 'Sho"),
		"config.yaml:1: the file has become empty":       saved("\r\n"),
		"config.yaml cannot be read (permission denied)": lockedFS{saved("baseURL: /")},
	} {
		p := good.Files.Find(tree, "/", All...)
		if p == nil || !strings.HasPrefix(fmt.Sprint(p.Fault), want) {
			t.Fatalf("got %+v, want %s", p, want)
		}
		if p.Sum != good.Sum || p.Base != "/shop" || !p.Timing(File{Path: "/content/a.md", Page: "a", Values: noValues{}}).Draft {
			t.Errorf("%s: got %+v", want, p)
		}
	}
	if p := Find(saved("database: [a"), "/", All...); p != nil {
		t.Errorf("another program's broken file is taken for a config of %s", p.Generator.Name)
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
