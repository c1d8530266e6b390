package jobs_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/packages"
	"github.com/signoff/signoff/internal/exchange/vault"
	"github.com/signoff/signoff/internal/exchange/vault/vaulttest"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

const (
	propertiesFile = "META-INF/vault/properties.xml"
	filterFile     = "META-INF/vault/filter.xml"
)

// zipped is a package of the files, which covers the whole site unless they have a filter.
func zipped(t *testing.T, files map[string]string) string {
	all := map[string]string{
		propertiesFile: `<properties><entry key="name">p</entry></properties>`,
		filterFile:     `<workspaceFilter version="1.0"><filter root="/"/></workspaceFilter>`,
	}
	maps.Copy(all, files)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		must(must(archive.Create(name))(t).Write([]byte(all[name])))(t)
	}
	must(0, archive.Close())(t)
	return out.String()
}

// snapshot is the site's files and, in place of the store's bytes, its history and jobs.
func snapshot(s *sitetest.Site) map[string]string {
	all := map[string]string{"history": s.Must("history"), "jobs": s.Must("jobs")}
	err := fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != ".signoff/state.db" {
			all[name] = s.Read(name)
		}
		return err
	})
	if err != nil {
		s.Fatal(err)
	}
	return all
}

func TestBadInputIsRefusedWithItsCauseAndChangesNothing(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := listed(t, "agents: {live: {type: directory, path: out/www}}\n", 1)
	s.Must("publish", path(0), "--yes")
	with := func(name string) string { return zipped(t, map[string]string{"jcr_root/a.txt": "a", name: "x"}) }
	book, install := s.Read("list.xlsx"), []string{"package", "install"}
	bomb := zipped(t, map[string]string{"jcr_root/a.txt": strings.Repeat("0", 80<<20)})
	for _, c := range []struct {
		command             []string
		name, content, want string
	}{
		{install, "bomb.zip", bomb, "unpack"},
		{[]string{"package", "upload"}, "bomb.zip", bomb, "unpack"},
		{[]string{"publish", "--yes", "--list"}, "bomb.xlsx", bomb, "unpack"},
		{install, "text.zip", "no zip", "zip"},
		{install, "escape.zip", with("jcr_root/../../x"), "../x"},
		{install, "settings.zip", with("jcr_root/signoff.yaml"), "no package may write"},
		{install, "store.zip", with("jcr_root/.signoff/state.db"), "no package may write"},
		{install, "live.zip", with("jcr_root/published/a.md"), "no package may write"},
		{install, "agent.zip", with("jcr_root/out/www/a.md"), "no package may write"},
		{[]string{"delete", "--yes", "--list"}, "cut.xlsx", book[:len(book)/2], "cut.xlsx"},
		{[]string{"delete", "--yes", "--list"}, "unknown.txt", path(0) + "\n" + strings.Repeat("/static/0/none.png\n/nowhere/at/all.md\n", 5000), "row 3: /nowhere/at/all.md: there is no such file"},
	} {
		name := filepath.Join(t.TempDir(), c.name)
		must(0, os.WriteFile(name, []byte(c.content), 0o644))(t)
		before := snapshot(s)
		if r := s.Run(append(slices.Clip(c.command), name)...); r.Code != 1 || !strings.Contains(r.Err, c.want) {
			t.Errorf("%s: exit %d: %.300s", c.name, r.Code, r.Err)
		}
		if !maps.Equal(before, snapshot(s)) {
			t.Errorf("%s changed the site", c.name)
		}
	}
}

func TestAPerfectPackageOfAGlossaryPageBreaksNoReference(t *testing.T) {
	t.Parallel()
	from, to := sitetest.New(t, sitetest.Settings), sitetest.New(t, sitetest.Settings)
	must(0, os.CopyFS(from.Path("content/en"), os.DirFS(testenv.Corpus(t, "glossary", "content", "en"))))(t)
	build := []string{"package", "build", "mesh", "content/en/service-mesh.md", "--references"}
	before := sitetest.JSON[packages.Built](from, build...)
	to.Must("package", "install", before.File)
	after := sitetest.JSON[packages.Built](to, build...)
	if len(before.Paths) < 5 || !slices.Equal(before.Paths, after.Paths) || !slices.Equal(before.Broken, after.Broken) {
		t.Errorf("%d files became %d, and broken %v became %v", len(before.Paths), len(after.Paths), before.Broken, after.Broken)
	}
	if items := sitetest.JSON[[]desk.Item](to, "inbox", "--as", "fr1"); len(items) != len(before.Paths) {
		t.Errorf("%d pages are in review, of %d", len(items), len(before.Paths))
	}
}

func TestAEMsOwnPackagesAreRead(t *testing.T) {
	t.Parallel()
	corpus := func(path ...string) string { return string(must(os.ReadFile(testenv.Corpus(t, path...)))(t)) }
	s := sitetest.New(t, sitetest.Settings)
	for _, filter := range must(filepath.Glob(testenv.Corpus(t, "aem", "vault", "*-filter.xml")))(t) {
		s.Write("p.zip", zipped(t, map[string]string{
			filterFile: corpus("aem", "vault", filepath.Base(filter)), propertiesFile: corpus("aem", "vault", "samples-properties.xml"),
			"jcr_root/elsewhere/a.txt": "a",
		}))
		if out := s.Must("package", "install", "p.zip", "--dry-run"); !strings.Contains(out, "outside the package's filters") {
			t.Errorf("%s: %s", filter, out)
		}
	}
	model := must(os.ReadDir(testenv.Corpus(t, "aem", "models-runtime")))(t)[0].Name()
	files := map[string]string{
		"jcr_root/var/workflow/models/theirs.xml":                           corpus("aem", "models-runtime", model),
		"jcr_root/conf/global/settings/workflow/launcher/config/theirs.xml": corpus("aem", "launchers", "mig-parse_word_doc_mod.xml"),
	}
	s.Write("p.zip", zipped(t, files))
	r := s.Run("package", "install", "p.zip")
	if r.Code != 0 || !strings.Contains(r.Err, "warning: workflows/launchers/theirs.xml") {
		t.Errorf("the launcher's model is absent: %+v", r)
	}
	if s.Read("workflows/models/theirs.xml") == "" || s.Read("workflows/launchers/theirs.xml") == "" {
		t.Error("the model and the launcher are not in workflows/")
	}
}

func TestAnInstallOnARunningSiteKeepsItsOwnCopies(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	s.Write("content/en/home.md", "Home.\n")
	s.Serve()
	files := map[string]string{}
	for n := range 140 {
		files["jcr_root/content/en"+path(n)+".md"], files["jcr_root/content/fr"+path(n)+".md"] = "Save.\n", "Soldes.\n"
	}
	s.Write("p.zip", zipped(t, files))
	s.Must("package", "install", "p.zip")
	for name, content := range files {
		if got := s.Read(strings.TrimPrefix(name, "jcr_root")); got != content {
			t.Fatalf("%s is %q", name, got)
		}
	}
}

// wknd returns Adobe's sample site as a checkout's files, and zipped as people zip one: with its folder, and no properties.xml.
func wknd(t *testing.T) (files map[string]string, archive string) {
	files = map[string]string{}
	tree := os.DirFS(testenv.Corpus(t, "aem", "wknd"))
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(must(fs.ReadFile(tree, name))(t))
			_, err = must(w.Create("wknd/" + name))(t).Write([]byte(files[name]))
		}
		return err
	})
	must(0, errors.Join(err, w.Close()))(t)
	archive = filepath.Join(t.TempDir(), "wknd.zip")
	must(0, os.WriteFile(archive, out.Bytes(), 0o644))(t)
	return files, archive
}

const wkndSettings = `language: en
layout:
  - master: jcr_root/content/wknd/language-masters/en/{page}/.content.xml
    region: jcr_root/content/wknd/{region}/{page}/.content.xml
regions:
  us/en: {approvers: ann}
groups: {admins: [ops]}
`

func TestWKNDIsInstalledForReviewAndPackedAgain(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	files, archive := wknd(t)
	s := sitetest.New(t, wkndSettings)
	if r := s.Run("package", "install", archive); r.Code != 0 || !strings.Contains(r.Err, "Passed over 30 files, such as /content/dam/wknd-shared/") {
		t.Fatalf("exit %d: %s", r.Code, r.Err)
	}
	for name, text := range files {
		if strings.HasPrefix(name, "jcr_root/") && !strings.Contains(name, "/dam/") && s.Read(name) != text {
			t.Errorf("%s is not as in the package", name)
		}
	}
	if items := sitetest.JSON[[]desk.Item](s, "inbox", "--as", "ann"); len(items) != 33 || s.Read("published/jcr_root/content/wknd/us/en/.content.xml") != "" {
		t.Errorf("%d pages are in review, of 33", len(items))
	}
	if r := s.Run("package", "install", archive); r.Code != 0 || strings.Contains(r.Out, "\tdone\t") {
		t.Errorf("a second install: %+v", r)
	}

	built := sitetest.JSON[packages.Built](s, "package", "build", "faqs", "/content/wknd/us/en/faqs.html", "--references")
	for _, node := range []string{"content/wknd/us/en/faqs", "conf/wknd/settings/wcm/templates/content-page-template/structure", "content/experience-fragments/wknd/language-masters/en/site/header/master"} {
		if !slices.Contains(built.Paths, "/jcr_root/"+node+"/.content.xml") {
			t.Errorf("%s is not packed", node)
		}
	}
	if !slices.ContainsFunc(built.Broken, func(b vault.Broken) bool {
		return strings.HasPrefix(b.Target, "/content/dam/") && strings.Contains(strings.Split(files[b.Page[1:]], "\n")[b.Line-1], b.Target)
	}) {
		t.Errorf("no missing picture is named at its line: %v", built.Broken)
	}
	aem := must(vaulttest.Load(os.DirFS(testenv.Corpus(t, "aem", "wknd"))))(t)
	before := aem.Clone()
	for _, file := range []string{built.File, sitetest.JSON[packages.Built](s, "package", "build", "xf", "/content/experience-fragments/wknd/us", "/content/wknd/us", "--children").File} {
		must(0, aem.Import(must(os.ReadFile(file))(t)))(t)
	}
	if !reflect.DeepEqual(aem, before) {
		t.Errorf("the site's own pages changed AEM: it had %d nodes, and has %d", len(before), len(aem))
	}
}

func TestAnInstallThatBringsNothingFails(t *testing.T) {
	t.Parallel()
	const page = `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" jcr:primaryType="cq:Page">` + "\n" + `<jcr:content jcr:title="Sale"/></jcr:root>`
	files := map[string]string{"jcr_root/content/wknd/us/en/a/.content.xml": page, "jcr_root/content/wknd/us/en/b/.content.xml": page}
	s := sitetest.New(t, sitetest.Settings)
	s.Write("content/en/home.md", "Home.\n")
	s.Write("p.zip", zipped(t, files))
	if r := s.Run("package", "install", "p.zip"); r.Code != 1 || !strings.Contains(r.Err, "Passed over 2 files, such as /content/wknd/us/en/a/.content.xml: an AEM page") {
		t.Errorf("a Markdown site: %+v", r)
	}

	files["jcr_root/content/wknd/us/en/b/.content.xml"] = strings.Replace(page, "Sale", "{Money}1", 1)
	s = sitetest.New(t, wkndSettings)
	s.Write("p.zip", zipped(t, files))
	r := s.Run("package", "install", "p.zip")
	if r.Code != 1 || !strings.Contains(r.Err, "b/.content.xml:2: ") || s.Read("jcr_root/content/wknd/us/en/a/.content.xml") != page {
		t.Errorf("a page that cannot be read must stop only itself: %+v", r)
	}
}
