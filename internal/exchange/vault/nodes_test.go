package vault

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/signoff/signoff/internal/exchange/vault/vaulttest"
	"github.com/signoff/signoff/internal/site"
)

func node(kind, attributes, inside string) string {
	return `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" xmlns:cq="http://www.day.com/jcr/cq/1.0" jcr:primaryType="` + kind + `"` + attributes + `>` + inside + `</jcr:root>`
}

// aemPage has the rest of its jcr:content's start tag, and what follows that.
func aemPage(attributes, components, children string) string {
	return node(pageType, "", `<jcr:content jcr:primaryType="cq:PageContent" `+attributes+`>`+components+`</jcr:content>`+children)
}

func mountAt(t *testing.T, root string) Mount {
	s, err := site.Parse([]byte("language: en\nlayout:\n  - master: " + root + "content/s/en/{page}/.content.xml\n    region: " + root + "content/s/{region}/{page}/.content.xml\nregions: {fr: {}}\n"))
	must(t, err)
	return MountOf(s)
}

func (f files) repository(t *testing.T) vaulttest.Repository {
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name[1:]] = &fstest.MapFile{Data: []byte(text)}
	}
	r, err := vaulttest.Load(tree)
	must(t, err)
	maps.DeleteFunc(r, func(_ string, properties map[string]string) bool { return len(properties) == 0 })
	return r
}

// version is a checkout. In its version "aem", each page has another component, and each node other children.
func version(v string) files {
	all, title := files{}, `jcr:title="`+v+`"`
	own := `<` + v + ` jcr:primaryType="nt:unstructured" text="x"/>`
	add := func(dir, text string) {
		all["/jcr_root/content"+dir+nodeFile] = text
		if v == "aem" {
			all["/jcr_root/content"+dir+"/theirs"+nodeFile] = aemPage(title, own, "")
		}
	}
	for _, dir := range []string{"/s", "/s/en", "/s/en/a", "/s/en/a/b", "/s/en/a-b", "/s/en/__x_y", "/s/en/50%25", "/s/en/folder/c"} {
		add(dir, aemPage(title, own+`<image jcr:primaryType="nt:unstructured"><file/></image>`, "<listed/>"))
		all["/jcr_root/content"+dir+"/_jcr_content/image/file"] = v
	}
	add("/s/en/folder", node("sling:OrderedFolder", " "+title, "<c/>"))
	add("/dam/s", node("sling:Folder", " "+title, ""))
	add("/dam/s/story", node(assetType, "", `<jcr:content jcr:primaryType="dam:AssetContent" contentFragment="{Boolean}true">`+own+`</jcr:content>`))
	const picture = "/jcr_root/content/dam/s/a.jpg"
	all[picture+nodeFile] = node(assetType, "", `<jcr:content jcr:primaryType="dam:AssetContent"><metadata jcr:primaryType="nt:unstructured" `+title+`/></jcr:content>`)
	all[picture+"/_jcr_content/renditions/original"] = v
	if v == "aem" {
		all[picture+"/_jcr_content/renditions/web.jpg"] = v
	}
	return all
}

func TestAPackageChangesInAEMOnlyWhatItHolds(t *testing.T) {
	ours, mount := version("ours"), mountAt(t, "jcr_root/")
	want, before := ours.repository(t), version("aem").repository(t)
	tree := ours.tree()
	tree.Mount = mount
	random := rand.New(rand.NewPCG(1, 7))
	for range 200 {
		c := Contents{Mount: mount, Mode: ReplaceMode, Find: ours.find}
		var packed, removed []string // nodes
		for _, name := range ours.names() {
			at := nodeOf(mount.packed(name))
			switch n := random.IntN(6); {
			case !IsNodeFile(name):
			case n < 2:
				c.Files, packed = slices.Concat(c.Files, []string{name}, tree.Parts(name)), append(packed, at)
			case n == 2 && want.Type(at) != assetType:
				c.Removed, removed = append(c.Removed, name), append(removed, at)
			}
		}
		var out bytes.Buffer
		must(t, Write(&out, Properties{Name: "p"}, c))
		after, empty := before.Clone(), vaulttest.Repository{}
		must(t, after.Import(out.Bytes()))
		must(t, empty.Import(out.Bytes()))

		expected := before.Clone()
		for _, at := range slices.Concat(packed, removed) {
			if !strings.HasSuffix(at, ".jpg") {
				maps.DeleteFunc(expected, func(p string, _ map[string]string) bool { return vaulttest.Within(p, at+"/jcr:content") })
			}
		}
		for p, properties := range want {
			if slices.ContainsFunc(packed, func(at string) bool { return p == at || vaulttest.Within(p, at+"/jcr:content") }) {
				expected[p] = properties
				if !maps.Equal(empty[p], properties) {
					t.Fatalf("an empty AEM gets %s as %v, from %q", p, empty[p], c.Files)
				}
			}
		}
		if !reflect.DeepEqual(after, expected) {
			t.Fatalf("packing %q and removing %q gives\n%v\nwant\n%v", packed, removed, after, expected)
		}
		for p := range empty {
			if empty.Type(p) != want.Type(p) || len(empty[p]) > 1 && !maps.Equal(empty[p], want[p]) {
				t.Fatalf("an empty AEM gets %s as %v, want the type of %v", p, empty[p], want[p])
			}
		}
	}
}

func TestTheModelDeletesWhatAPlainFilterCovers(t *testing.T) {
	aem := version("aem").repository(t)
	must(t, aem.Import(zipped(t, `<filter root="/content/s/en/a"/>`, files{"jcr_root/content/s/en/a/.content.xml": aemPage(`a="b"`, "", "")})))
	if aem["/content/s/en/a/b"] != nil || aem["/content/s/en/a-b"] == nil {
		t.Error("the model keeps a child page, or deletes a sibling")
	}
}

// install returns the site after a package, and each action.
func install(t *testing.T, data []byte, held files, mount Mount) (files, []Action) {
	t.Helper()
	p, err := Read(bytes.NewReader(data), int64(len(data)), "zip")
	must(t, err)
	s := held.site()
	s.Mount, s.IsPage = mount, func(name string) bool { return strings.Contains(name, "/content/s/en/") }
	steps, err := Plan(p, s)
	must(t, err)
	after, actions := maps.Clone(held), []Action{}
	for _, step := range steps {
		actions = append(actions, step.Action)
		if step.Action != Add && step.Action != Replace {
			continue
		}
		next, err := step.File.Read()
		if step.Node {
			next, err = p.NodeBytes(step.File, []byte(held[step.Target]), s)
		}
		must(t, err)
		after[step.Target] = string(next)
	}
	return after, actions
}

func TestATreeComesBackFromItsPackage(t *testing.T) {
	ours := version("ours")
	var out bytes.Buffer
	must(t, Write(&out, Properties{Name: "p"}, Contents{Mount: mountAt(t, "jcr_root/"), Files: ours.names(), Find: ours.find}))
	for root, mount := range map[string]Mount{"/jcr_root": mountAt(t, "jcr_root/"), "/a/jcr_root": mountAt(t, "a/jcr_root/"), "": {}} {
		want := files{}
		for name, text := range ours {
			want[root+strings.TrimPrefix(name, "/jcr_root")] = text
		}
		if got, _ := install(t, out.Bytes(), files{}, mount); !maps.Equal(got, want) {
			t.Errorf("below %q are %q", root, got.names())
		}
	}
}

func TestFiltersAndModesApplyToAPagesNodes(t *testing.T) {
	const (
		at, file = "/content/s/en/a", "/content/s/en/a/.content.xml"
		one, two = `<one text="%s"/>`, `<two text="%s"/>`
	)
	part := fmt.Sprintf
	held := aemPage(`a="old" b="old"`, part(one, "old")+part(two, "old"), "<gone/><kid/>")
	packed := aemPage(`a="new" c="new"`, part(one, "new")+`<three text="new"/>`, "")
	for _, c := range []struct {
		filter, packed string
		action         Action
		want           string // the properties and components, and then the children
	}{
		{`<filter root="/content/s"/>`, packed, Replace, "a=new c=new one=new three=new"},
		{`<filter root="A/jcr:content"/>`, packed, Replace, "a=new c=new one=new three=new kid"},
		{`<filter root="A" mode="update"/>`, packed, Replace, "a=new b=old c=new one=new three=new two=old kid"},
		{`<filter root="A" mode="merge_properties"/>`, packed, Replace, "a=old b=old c=new one=old three=new two=old kid"},
		{`<filter root="A/jcr:content" mode="merge"/>`, packed, Kept, ""},
		{`<filter root="A/jcr:content/one"/>`, packed, Replace, "a=old b=old one=new two=old kid"},
		{`<filter root="A"><exclude pattern=".*/t[a-z]*"/></filter>`, packed, Replace, "a=new c=new one=new two=old"},
		{`<filter root="A"><exclude pattern=".*/[abc]" matchProperties="true"/></filter>`, packed, Replace, "a=old b=old one=new three=new"},
		{`<filter root="/content" mode="merge"><exclude pattern="A.*"/></filter><filter root="A"/>`, packed, Kept, ""},
		{`<filter root="A"><exclude pattern="A(/.*)?"/></filter>`, packed, Outside, ""},
		{`<filter root="A"/>`, aemPage(`a="new"`, "<two/>", ""), Replace, "a=new two=old"},
		{`<filter root="A"/>`, node(pageType, "", "<jcr:content/><kid/>"), Stub, ""},
		{`<filter root="A"/>`, node(pageType, ` jcr:createdBy="x"`, `<jcr:content jcr:primaryType="cq:PageContent"/>`), Stub, ""},
		{`<filter root="A"/>`, `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0"><kid/></jcr:root>`, Stub, ""},
		{`<filter root="A"/>`, packed[:len(packed)-4], Unreadable, ""},
	} {
		data := zipped(t, strings.ReplaceAll(c.filter, `"A`, `"`+at), files{"jcr_root" + file: c.packed})
		after, actions := install(t, data, files{file: held, at + "/kid" + nodeFile: held}, mountAt(t, ""))
		nodes, got := files{"/jcr_root" + file: after[file]}.repository(t), []string{}
		for _, name := range []string{"a", "b", "c", "one", "three", "two"} {
			if value := nodes[at+"/jcr:content"][name] + nodes[path.Join(at, contentNode, name)]["text"]; value != "" {
				got = append(got, name+"="+value)
			}
		}
		for _, child := range []string{"gone", "kid"} {
			if strings.Contains(after[file], "<"+child+"/>") {
				got = append(got, child)
			}
		}
		if actions[0] != c.action || c.want == "" && after[file] != held || c.want != "" && strings.Join(got, " ") != c.want {
			t.Errorf("%s: %s, with %q; want %s, with %s", c.filter, actions, got, c.action, c.want)
		}
	}
}

func TestAncestorsComeOnlyWhereTheSiteHasNone(t *testing.T) {
	bare, full, mine := node(pageType, "", "<jcr:content/>"), aemPage(`a="full"`, "", ""), aemPage(`a="mine"`, "", "")
	data := zipped(t, `<filter root="/content/s/en/a/b/c/jcr:content"/><filter root="/home"/><filter root="/etc"/>`, files{
		"jcr_root/content/s/.content.xml": bare, "jcr_root/content/s/en/.content.xml": bare, "jcr_root/content/s/en/a/.content.xml": full,
		"jcr_root/content/s/en/a/b/.content.xml": full, "jcr_root/content/s/en/a/b/c/.content.xml": full, "jcr_root/content/s/en/z/.content.xml": full,
		"jcr_root/etc/packages/p.zip": "", "jcr_root/home/users/u/.content.xml": node("rep:User", ` password="x"`, ""),
	})
	_, got := install(t, data, files{"/content/s/en/a/b/.content.xml": mine, "/content/s/en/a/b/c/.content.xml": bare}, mountAt(t, ""))
	if want := []Action{Add, Stub, Add, Stub, Replace, Outside, Subpackage, Security}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
	if _, got := install(t, data, files{"/content/en/a.md": ""}, Mount{}); got[4] != NoLayout {
		t.Errorf("a Markdown site: %q", got)
	}
}

func TestAPageWhoseContentHasItsOwnFileIsNoBareNode(t *testing.T) {
	data := zipped(t, `<filter root="/content/s/en/a"/>`, files{
		"jcr_root/content/s/en/a/.content.xml":              node(pageType, "", "<jcr:content/>"),
		"jcr_root/content/s/en/a/_jcr_content/.content.xml": node("cq:PageContent", ` a="b"`, ""),
	})
	if _, got := install(t, data, files{}, mountAt(t, "")); !slices.Equal(got, []Action{Add, Add}) {
		t.Errorf("%q", got)
	}
}

func TestClosureFollowsNodes(t *testing.T) {
	const xf, template = "/content/experience-fragments/s", "/conf/s/settings/wcm/templates/t"
	wanted := files{
		"/content/s/fr/a/.content.xml": aemPage(`cq:template="`+template+`" cq:master="/content/s/en/a" cq:conf="/conf/s"`, `
			<image fileReference="/content/dam/s/a b.jpg"/><list pages="[/content/s/fr/b,/content/s/fr/gone]"/>
			<text text="&lt;a href=&quot;/content/s/fr/c.html?x#y&quot;>c&lt;/a> &lt;img src='/content/dam/s/gone.png'>" link="https://example.com/content/a"/>
			<story fragmentPath="/content/dam/s/story"/>`, ""),
		"/content/s/fr/a/_jcr_content/image/file": "",
		"/content/s/fr/b/.content.xml":            aemPage(`cq:template="/libs/t"`, "", ""),
		"/content/s/fr/c/.content.xml":            "\n<jcr:root",
		"/content/dam/s/a b.jpg/.content.xml":     node(assetType, "", ""),

		"/content/dam/s/a b.jpg/_jcr_content/renditions/original": "",

		"/content/dam/s/story/.content.xml":  node(assetType, "", `<jcr:content author="/content/dam/s/author"/>`),
		"/content/dam/s/author/.content.xml": node(assetType, "", ""),
		template + nodeFile:                  node("cq:Template", "", ""),
		template + "/structure" + nodeFile:   aemPage("", `<head fragmentVariationPath="`+xf+`/masters/en/head/master"/>`, ""),

		xf + "/masters/en/head/master" + nodeFile: aemPage("", "", ""),
		xf + "/fr/head/master" + nodeFile:         aemPage(`cq:xfVariantType="web"`, "", ""),
		xf + "/fr/head" + nodeFile:                aemPage("", "", ""),
	}
	all := files{}
	for _, name := range []string{"/content/s/en/a", "/content/s/fr/a/child", xf + "/de/head/master"} {
		all["/jcr_root"+name+nodeFile] = aemPage("", "", "")
	}
	var want []string
	for _, name := range wanted.names() {
		all["/jcr_root"+name], want = wanted[name], append(want, "/jcr_root"+name)
	}
	tree := all.tree()
	tree.Mount = mountAt(t, "jcr_root/")
	got, broken, err := Closure([]string{"/jcr_root/content/s/fr/a/.content.xml"}, tree)
	must(t, err)
	var lines []string
	for _, b := range broken {
		lines = append(lines, fmt.Sprint(path.Base(path.Dir(b.Page)), ":", b.Line, " ", b.Target))
	}
	if !slices.Equal(got, want) || !slices.Equal(lines, []string{"a:2 /content/s/fr/gone", "a:3 /content/dam/s/gone.png", "c:2 "}) {
		t.Errorf("%q, with broken %q", got, lines)
	}
}

func TestAnAncestorOrdersItsChildrenAndHasNoContent(t *testing.T) {
	ours := files{
		"/content/s/en" + nodeFile:     aemPage(`jcr:title="Home"`, "", "<b/><new/><_x0032_026/>"),
		"/content/s/en/new" + nodeFile: aemPage(`jcr:title="New"`, "", ""),
	}
	c, err := newCover(Contents{Mount: mountAt(t, ""), Files: []string{"/content/s/en/new" + nodeFile}, Find: ours.find})
	must(t, err)
	got := strings.Join(strings.Fields(string(c.ancestors["/content/s/en"+nodeFile])), "")
	if !strings.HasSuffix(got, `jcr:primaryType="cq:Page"><b/><new/><_x0032_026/></jcr:root>`) {
		t.Errorf("the parent is packed as %s", got)
	}
}
