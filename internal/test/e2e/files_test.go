package e2e

import (
	"archive/zip"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

const wholeSiteSettings = `language: en
regions: {fr: {approvers: fr1}}
groups: {admins: [ops]}
translator: pseudo
translators: {pseudo: {type: pseudo}}
publish_master: true
`

const folderLayout = `layout: {master: "content/en/{page}.{ext}", region: "content/{region}/{page}.{ext}"}` + "\n"

func runIn(s *sitetest.Site, program string, args ...string) {
	s.Helper()
	cmd := exec.Command(testenv.Program(s, program), args...)
	cmd.Dir = s.Dir
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
}

// filesIn returns the content of each file below a folder of the site.
func filesIn(s *sitetest.Site, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(s.Path(dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = s.Read(filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		s.Fatal(err)
	}
	return files
}

func TestHugoBuildsTheSameFromWhatIsLive(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "hugo")
	s := sitetest.New(t, wholeSiteSettings+folderLayout+"generator: hugo\n")
	config := "disableKinds = ['taxonomy', 'term', 'RSS', 'sitemap']\n[languages.en]\ncontentDir = 'content/en'\nweight = 1\n[languages.fr]\ncontentDir = 'content/fr'\nweight = 2\n"
	for _, root := range []string{"", "live/"} {
		s.Write(root+"config.toml", config)
		s.Write(root+"layouts/_default/single.html", "{{ .Content }}{{ range .Resources }}[{{ .RelPermalink }}]{{ end }}")
		s.Write(root+"layouts/_default/list.html", "{{ range .Resources }}[{{ .RelPermalink }}]{{ end }}")
	}
	for name, text := range map[string]string{
		"en/boots/index.md": "![Sole](sole.png)\n\nGood boots.\n", "fr/boots/index.md": "![Semelle](sole.png)\n\nDe bonnes bottes.\n",
		"en/boots/sole.png": "sole", "en/boots/featured.jpg": "boots", "en/boots/data/sizes.csv": "40,41", "fr/boots/tailles.txt": "40",
		"en/docs/_index.md": "Docs.\n", "en/docs/cover.png": "cover", "en/docs/a.md": "![Plan](../d.svg)\n", "en/docs/d.svg": "<svg/>",
		"en/feed.rss": "<rss/>", "fr/robots.txt": "x",
	} {
		s.Write("content/"+name, text)
	}
	build := func() map[string]string {
		if err := os.RemoveAll(s.Path("live/content")); err != nil || os.CopyFS(s.Path("live"), os.DirFS(s.Path("published"))) != nil {
			t.Fatal("cannot copy what is live")
		}
		runIn(s, "hugo", "--quiet", "--source", "live", "--cleanDestinationDir")
		return filesIn(s, "live/public")
	}
	s.Must("adopt", "--force")
	runIn(s, "hugo", "--quiet")
	if live, working := build(), filesIn(s, "public"); !maps.Equal(live, working) {
		t.Fatalf("built from what is live:\n%v\nfrom the working tree:\n%v", live, working)
	}

	s.Write("content/en/tents/index.md", "Dry tents.\n")
	s.Write("content/en/tents/featured.jpg", "tents")
	s.Must("sync")
	s.Must("rollout")
	s.Must("approve", "content/fr/tents/index.md", "content/fr/docs/a.md", "content/fr/docs/_index.md", "--as", "fr1", "--force")
	built := build()
	for _, name := range []string{"fr/tents/featured.jpg", "fr/docs/d.svg", "fr/docs/cover.png"} {
		if built[name] == "" {
			t.Errorf("the built site lacks %s; it has %v", name, slices.Sorted(maps.Keys(built)))
		}
	}
}

func TestAProjectsOwnFilesStayOffTheSiteWhereTheMasterIsAtItsRoot(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, wholeSiteSettings+"layout: {master: \"{page}.{ext}\", region: \"{region}/{page}.{ext}\"}\nignore: [README.md, _site/]\n")
	runIn(s, "git", "init", "--quiet")
	s.Write(".gitignore", "scratch/\n*.local.png\npublished/\n")
	live := []string{"a.md", "fr/a.md", "fr/app.js", "guide.adoc", "img/logo.png"}
	for _, name := range append(live, "README.md", "Gemfile", "deploy.sh", "site.zip", ".env", "_site/a.png", "scratch/plan.png", "fr/shot.local.png") {
		s.Write(name, "Text.\n")
	}
	s.Write("img/film.mp4", "")
	if err := os.Truncate(s.Path("img/film.mp4"), ledger.MaxAsset+1); err != nil {
		t.Fatal(err)
	}
	adoption := sitetest.JSON[desk.Adoption](s, "adopt", "--force")
	if got := slices.Sorted(maps.Keys(filesIn(s, "published"))); !slices.Equal(got, live) {
		t.Errorf("live are %v, want %v", got, live)
	}
	for name, reason := range map[string]string{"/Gemfile": "rest of the project", "/_site/": "a generator", "/scratch/plan.png": "git ignores", "/fr/shot.local.png": "git ignores", "/img/film.mp4": "4 GiB"} {
		if !slices.ContainsFunc(adoption.NotLive, func(o desk.Omission) bool {
			return slices.Contains(o.Paths, name) && strings.Contains(o.Reason, reason)
		}) {
			t.Errorf("%s is not named for %q in %v", name, reason, adoption.NotLive)
		}
	}
}

func TestAFileThatIsNoPageIsDecidedAsAWhole(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, wholeSiteSettings+folderLayout)
	s.Write("content/en/a.md", "Text.\n")
	s.Must("sync")
	files := map[string]string{"/content/fr/prices.csv": "item,price\r\nboots,10\r\n", "/content/fr/guide.pdf": "\x00guide"}
	for name, content := range files {
		s.Write(name, content)
	}
	s.Must("sync")
	d := wfOpen(t, s, "fr1")
	for name, content := range files {
		r := d.review(name)
		for _, kind := range []desk.EditKind{desk.EditRow, desk.EditPage} {
			_, err := d.Edit(t.Context(), desk.Edit{Item: r.Item.ID, Kind: kind, Text: "words"})
			if !r.Opaque || err == nil || !strings.Contains(err.Error(), "save a new version") {
				t.Errorf("%s of %s, opaque %t: %v", kind, name, r.Opaque, err)
			}
		}
		s.Must("approve", name, "--as", "fr1")
		if got := s.Read("published" + name); got != content {
			t.Errorf("%s is live as %q", name, got)
		}
	}
}

func TestAnUpgradedSiteGetsItsFilesWithNoReview(t *testing.T) {
	t.Parallel()
	archive, err := zip.OpenReader("testdata/stores/format-1.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	s := &sitetest.Site{TB: t, Dir: t.TempDir()}
	if err := os.CopyFS(s.Dir, archive); err != nil {
		t.Fatal(err)
	}
	s.Write("signoff.yaml", s.Read("signoff.yaml")+"publish_master: true\n")
	for _, name := range []string{"content/en/feed.rss", "content/fr/feed.rss", "content/de/feed.rss"} {
		s.Write(name, "<rss/>")
	}
	before := len(sitetest.JSON[[]desk.Item](s, "inbox", "--all"))
	if out := s.Run("sync").Out; !strings.Contains(out, `content/de/feed.rss, content/fr/feed.rss: it was in its region's folder before`) {
		t.Errorf("the first sync says: %s", out)
	}
	if s.Read("published/content/en/feed.rss") == "" || s.Read("published/content/fr/feed.rss") != "" {
		t.Error("the master's file should be live, and the region's not yet")
	}
	s.Write("content/de/feed.rss", "<rss>new</rss>")
	s.Run("sync")
	s.Run("adopt")
	if s.Read("published/content/fr/feed.rss") == "" || s.Read("published/content/de/feed.rss") != "" {
		t.Error("only the file that has not changed since the upgrade should be adopted")
	}
	if now := len(sitetest.JSON[[]desk.Item](s, "inbox", "--all")); now != before+1 {
		t.Errorf("%d items were open, and now %d are; want one more", before, now)
	}
}
