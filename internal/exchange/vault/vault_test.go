package vault

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/test/testenv"
	"github.com/signoff/signoff/internal/text/docview"
)

// files is a site, or the entries of a zip.
type files map[string]string

func (f files) read(p string) ([]byte, error) {
	if text, ok := f[p]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (f files) find(p string) (Source, error) {
	data, err := f.read(p)
	return SourceOf(data), err
}

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

// site has a layout of plain files.
func (f files) site() Site {
	return Site{Find: f.find, Reserved: func(p string) bool { return p == "/out/live" }, IsPage: func(string) bool { return false }, IsEmpty: func() bool { return len(f) == 0 }}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func zipped(t testing.TB, filters string, entries files, raw ...*zip.FileHeader) []byte {
	all := files{
		filterFile:     "<workspaceFilter>" + filters + "</workspaceFilter>",
		propertiesFile: "\ufeff" + `<properties><entry key="name">p</entry></properties>`,
	}
	maps.Copy(all, entries)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		w, err := archive.Create(name)
		must(t, err)
		_, _ = w.Write([]byte(all[name]))
	}
	for _, header := range raw {
		_, err := archive.CreateRaw(header)
		must(t, err)
	}
	must(t, archive.Close())
	return out.Bytes()
}

func plan(data []byte, site files) ([]Step, error) {
	p, err := Read(bytes.NewReader(data), int64(len(data)), "zip")
	if err != nil {
		return nil, err
	}
	return Plan(p, site.site())
}

func expectPlan(t *testing.T, data []byte, site files, want ...string) {
	t.Helper()
	steps, err := plan(data, site)
	must(t, err)
	var got []string
	for _, s := range steps {
		got = append(got, strings.TrimSpace(string(s.Action)+" "+s.Target))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the plan is %q, want %q", got, want)
	}
}

func TestNamesAreEscapedAsFileVaultDoes(t *testing.T) {
	for name, want := range map[string]string{
		"cq:content": "_cq_content", "_index.md": "_index.md", "a_b_c.jpg": "a_b_c.jpg", "_a_b.jpg": "__a_b.jpg",
		"cq:a:b.jpg": "_cq_a%3ab.jpg", "cq_:a": "cq_%3aa", "_cq_:a": "__cq_%3aa", "50%20 été?": "50%2520 été%3f", "__a": "___a",
	} {
		if got := docview.EscapeFileName(name); got != want || docview.UnescapeFileName(got) != name {
			t.Errorf("%s is written %s and read %s; want %s", name, got, docview.UnescapeFileName(got), want)
		}
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	site := files{"/c/_a_b.md": "1", "/c/été: 50%.md": "2", "/c/empty": ""}
	props := Properties{"sale", "a b/c", "1.0", "<é> &", "ops", time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}
	var out bytes.Buffer
	must(t, Write(&out, props, Contents{Mode: MergeMode, Files: site.names(), Find: site.find}))
	p, err := Read(bytes.NewReader(out.Bytes()), int64(out.Len()), "zip")
	must(t, err)
	if p.Properties != props {
		t.Errorf("read %+v", p)
	}
	expectPlan(t, out.Bytes(), files{"/c/_a_b.md": "1", "/c/empty": "mine"}, "same /c/_a_b.md", "kept /c/empty", "add /c/été: 50%.md")

	for _, bad := range []string{"/published/a.md", "/c/../../a", "c/a.md"} {
		if err := Write(&out, props, Contents{Files: []string{bad}, Find: files{bad: ""}.find}); err == nil {
			t.Errorf("%s was packed", bad)
		}
	}
}

func TestOurOwnPackageIsNeverABomb(t *testing.T) {
	var out bytes.Buffer
	must(t, Write(&out, Properties{Name: "p"}, Contents{Files: []string{"/blank.bmp"}, Find: func(string) (Source, error) { return SourceOf(make([]byte, smallPackage)), nil }}))
	_, err := Read(bytes.NewReader(out.Bytes()), int64(out.Len()), "zip")
	must(t, err)
}

func TestFiltersDecideThePlan(t *testing.T) {
	entries := files{"jcr_root/": "", "__MACOSX/jcr_root/._a": "", `jcr_root\r\new`: "new"}
	for _, name := range []string{"m/new", "m/old", "r/old", "r/same", "r/x/in", "r/x/out", "rest", "u/old", "u/x"} {
		entries["jcr_root/"+name] = "new"
	}
	data := zipped(t, `<filter root="/m" mode="MERGE_PROPERTIES"/>
		<filter root="/r/"><exclude pattern="/r/x(/.*)?"/><include pattern=".*/in"/></filter>
		<filter root="/u" mode="update"><include pattern="/u/(?!x).*"/></filter>`, entries)
	expectPlan(t, data, files{"/m/old": "old", "/r/old": "old", "/r/same": "new", "/u/old": "old"},
		"add /m/new", "kept /m/old", "add /r/new", "replace /r/old", "same /r/same", "add /r/x/in", "outside", "outside", "replace /u/old", "outside")
}

func TestOneBadEntryRefusesThePackage(t *testing.T) {
	refused := func(data []byte, want string) {
		t.Helper()
		if _, err := plan(data, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
	const filter = `<filter root="/c"/>`
	for want, names := range map[string][]string{
		"leads outside": {"../a", "/etc/a", "C:/a", "jcr_root/c/../../a", `jcr_root\..\a`, "jcr_root/%2e%2e/a", "jcr_root/c/..%2fa", "META-INF/../../a/"},
		"no package may write": {
			"jcr_root/signoff.yaml", "jcr_root/SignOff.YAML.", "jcr_root/ſignoff.yaml", "jcr_root/.Signoff/state.db", "jcr_root/PUBLISHED/a",
			"jcr_root/%70ublished/a", "jcr_root/c/.GIT/hooks/a", "jcr_root/Out/Live/a", "jcr_root/signoff.yaml/_jcr_content/renditions/original",
		},
		"the same place": {"jcr_root/c/A.md", "jcr_root/c/a.md/b", "jcr_root/c/%61.md"},
		"not text":       {"jcr_root/c/\x1b[2J", "jcr_root/c/%00"},
	} {
		for _, name := range names {
			refused(zipped(t, filter, files{"jcr_root/c/a.md": "", name: ""}), want)
		}
	}
	link := &zip.FileHeader{Name: "jcr_root/c/link"}
	link.SetMode(fs.ModeSymlink)
	refused(zipped(t, filter, nil, link), "is a link")
	refused(zipped(t, filter, nil, &zip.FileHeader{Name: "jcr_root/c/a", UncompressedSize64: 1 << 63}), "over 4 GiB")
	refused(zipped(t, filter, nil, &zip.FileHeader{Name: "jcr_root/c/a", UncompressedSize64: MaxFile}), "zip bomb")
	refused(zipped(t, filter, nil, &zip.FileHeader{Name: "jcr_root/c/a", UncompressedSize64: 5}), "is damaged")
	refused(zipped(t, filter, nil)[:100], "cut short")
	refused(zipped(t, `<filter root="/c" mode="marge"/>`, nil), `mode "marge"`)
	refused(zipped(t, `<filter root="/c"><include pattern="("/></filter>`, nil), "not a regular expression")
	refused(zipped(t, filter, files{propertiesFile: `<properties><entry key="name">../a</entry></properties>`}), "cannot name a file")
}

func TestAnAEMPackageLandsInWorkflows(t *testing.T) {
	corpus := func(pattern string) string {
		names, _ := filepath.Glob(testenv.Corpus(t, "aem", pattern))
		data, err := os.ReadFile(names[0])
		must(t, err)
		return string(data)
	}
	const node = `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" jcr:primaryType="sling:Folder"/>`
	data := zipped(t, "", files{
		filterFile: corpus("vault/mig17-filter.xml"), propertiesFile: corpus("vault/samples-properties.xml"),
		"jcr_root/apps/other.ecma":                                                 "",
		"jcr_root/conf/global/settings/workflow/.content.xml":                      node,
		"jcr_root/conf/global/settings/workflow/launcher/config/go/.content.xml":   corpus("launchers/*.xml"),
		"jcr_root/conf/global/settings/workflow/models/a/.content.xml":             corpus("models-design/*.xml"),
		"jcr_root/conf/global/settings/workflow/models/b/.content.xml":             corpus("models-design/*.xml"),
		"jcr_root/conf/sample/rule.ecma":                                           "",
		"jcr_root/content/dam/sample/a.jpg/_jcr_content/renditions/cq5dam.web.jpg": "",
		"jcr_root/content/dam/sample/a.jpg/_jcr_content/renditions/original":       "",
		"jcr_root/content/sample/feed.xml":                                         "<rss/>",
		"jcr_root/var/workflow/models/a.xml":                                       corpus("models-runtime/*.xml"),
	})
	expectPlan(t, data, files{"/workflows/models/a.xml": "ours"},
		"outside", "skipped", "add /workflows/launchers/go.xml", "second form", "add /workflows/models/b.xml",
		"add /workflows/scripts/conf/sample/rule.ecma", "skipped", "add /content/dam/sample/a.jpg", "add /content/sample/feed.xml", "kept /workflows/models/a.xml")

	p, err := parseProperties([]byte(corpus("vault/samples-properties.xml")))
	if err != nil || p.Name != "googletranslate-content" || p.Group != "Adobe Marketing Cloud" || p.Version != "2.0" || p.Created.Year() != 2013 {
		t.Errorf("%+v, %v", p, err)
	}
	for name, want := range map[string]int{"mig17": 5, "samples": 4, "we-retail": 9, "wknd": 8} {
		if filters, err := parseFilters([]byte(corpus("vault/" + name + "-filter.xml"))); len(filters) != want || err != nil {
			t.Errorf("%s: %v, %v", name, filters, err)
		}
	}
}

func FuzzPlan(f *testing.F) {
	f.Add(zipped(f, `<filter root="/"/>`, files{"jcr_root/a": "a"}), "_cq_a/%2e.xml", `<include pattern=".*"/>`)
	f.Fuzz(func(t *testing.T, data []byte, name, rules string) {
		named := zipped(t, `<filter root="/">`+rules+`</filter>`, files{"jcr_root/" + name[:min(len(name), 4096)]: ""})
		for _, data := range [][]byte{data, named} {
			steps, _ := plan(data, nil)
			for _, s := range steps {
				if s.Target != "" && (!fs.ValidPath(s.Target[1:]) || strings.HasPrefix(strings.ToLower(s.Target), "/published/")) {
					t.Errorf("it would write %q", s.Target)
				}
			}
		}
		if strings.ToValidUTF8(name, "") == name && docview.UnescapeFileName(docview.EscapeFileName(name)) != name {
			t.Errorf("%q comes back as %q", name, docview.UnescapeFileName(docview.EscapeFileName(name)))
		}
	})
}
