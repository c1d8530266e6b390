package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

// An aemSite is a jcr_root tree with the settings that init proposes, and a translator and approvers.
type aemSite struct {
	*sitetest.Site
	root string // where jcr_root is in the site, with a final slash
	name string // of its folder in /content
}

const frenchMaster = "language-masters/fr"

var frenchCopies = []string{"ca/fr", "ch/fr", "fr/fr"}

func initAEMSite(t *testing.T, root, name string, fill func(aemSite)) aemSite {
	t.Helper()
	s := aemSite{&sitetest.Site{TB: t, Dir: t.TempDir()}, root, name}
	fill(s)
	s.Must("init")
	settings := regexp.MustCompile(`(?m)^(  approvers-\S+/fr:) \[\]`).ReplaceAllString(s.Read("signoff.yaml"), "$1 [anne]")
	settings = regexp.MustCompile(`(?m)^  admins: .*`).ReplaceAllString(settings, "  admins: [ops]")
	s.Write("signoff.yaml", settings+"translator: trial\ntranslators: {trial: {type: pseudo}}\n"+
		"agents:\n  live: {type: directory, path: published}\n  aem: {type: package, path: outbox}\n")
	return s
}

func (s aemSite) node(region, page string) string {
	return strings.TrimSuffix("/content/"+s.name+"/"+region+"/"+page, "/")
}

func (s aemSite) file(node string) string { return s.root + node[1:] + "/.content.xml" }

// tree returns the files below a folder, by their paths from it.
func (s aemSite) tree(dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(s.Path(dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = s.Read(filepath.Join(dir, name))
		}
		return nil // an absent folder has no files
	})
	return files
}

// useLauncher puts AEM's files in the place of the starter's review. model may be "", for the starter's.
func (s aemSite) useLauncher(launcher, model string) {
	s.Write("workflows/launchers/regional-campaigns.xml", launcher)
	replaced := []string{"launchers/regional-campaigns.yaml"}
	if model != "" {
		s.Write("workflows/models/regional-campaign-approval.xml", model)
		replaced = append(replaced, "models/regional-campaign-approval.yaml")
	}
	for _, name := range replaced {
		if err := os.Remove(s.Path("workflows/" + name)); err != nil {
			s.Fatal(err)
		}
	}
	s.Must("check")
}

// approveAll approves what anne has in some regions, with no override.
func (s aemSite) approveAll(regions ...string) {
	s.Helper()
	args := []string{"approve", "--as", "anne"}
	for _, it := range sitetest.JSON[[]desk.Item](s.Site, "inbox", "--as", "anne") {
		if slices.Contains(regions, it.Region) {
			args = append(args, string(it.ID))
		}
	}
	s.Must(args...)
}

func (s aemSite) textOf(file string) (texts []string) {
	s.Helper()
	parsed, err := page.Parse(file, []byte(s.Read(file)), page.Options{})
	if err != nil {
		s.Fatal(err)
	}
	for _, segment := range parsed.Segments {
		texts = append(texts, segment.Text.XML())
	}
	return texts
}

// runCampaign adopts the site, gives a master another title, and follows that to an empty site.
func (s aemSite) runCampaign(name, title string) {
	const english, french = "Winter swell", "Houle d'hiver"
	before := s.tree(s.root + "content")
	s.Must("adopt")
	if s.Must("sync"); !maps.Equal(before, s.tree(s.root+"content")) || s.Must("inbox", "--as", "anne") != "" {
		s.Fatal("the adoption changed a file, or started a review")
	}

	s.Write("memory/fr.yaml", fmt.Sprintf("segments:\n  %q: %q\n", english, french))
	s.Replace(s.file(s.node("language-masters/en", name)), `jcr:title="`+title+`"`, `jcr:title="`+english+`"`)
	s.Must("sync")
	if copied := s.Read(s.file(s.node("us/en", name))); !strings.Contains(copied, `jcr:title="`+english+`"`) {
		s.Errorf("the master's live copy lacks its words:\n%s", copied)
	}
	for _, it := range sitetest.JSON[[]desk.Item](s.Site, "inbox") {
		if it.Region == "us/en" && len(it.Checks) > 0 {
			s.Errorf("a live copy that has only its master's change has findings: %+v", it.Checks)
		}
	}
	if strings.Contains(s.Read(s.file(s.node("ca/fr", name))), "Houle") {
		s.Error("ca/fr has text that the language master has not approved")
	}

	s.approveAll(frenchMaster)
	for _, region := range frenchCopies {
		for _, row := range sitetest.JSON[desk.Review](s.Site, "show", s.node(region, name)+".html", "--as", "anne").Rows {
			if row.Origin == "pseudo" || row.Origin == "memory" {
				s.Errorf("%s was translated again: %+v", region, row)
			}
		}
	}
	s.approveAll(frenchCopies...)

	approved := s.textOf("published/" + s.file(s.node(frenchMaster, name)))
	for _, region := range frenchCopies {
		live := "published/" + s.file(s.node(region, name))
		if got := s.textOf(live); !slices.Contains(got, french) || !slices.Equal(got, approved) {
			s.Errorf("%s has %q live, want %q", region, got, approved)
		}
		for above := name; strings.Contains(above, "/"); {
			above = above[:strings.LastIndexByte(above, '/')]
			if s.Read("published/"+s.file(s.node(region, above))) == "" {
				s.Errorf("%s cannot be reached in %s, which has no %s", name, region, above)
			}
		}
	}
	s.wantInstalledAsLive()
}

// wantInstalledAsLive installs the agent's packages on an empty site, which must then have the live pages.
func (s aemSite) wantInstalledAsLive() {
	empty := aemSite{Site: sitetest.New(s.TB, sitetest.Settings)}
	for _, name := range slices.Sorted(maps.Keys(s.tree("outbox"))) {
		if strings.HasSuffix(name, ".zip") {
			empty.Must("package", "install", s.Path("outbox/"+name))
		}
	}
	installed := empty.tree("content")
	for name, live := range s.tree("published/" + s.root + "content") {
		if strings.Contains(name, "/fr/") && installed[name] != live {
			s.Errorf("%s is installed as\n%s\nand is live as\n%s", name, installed[name], live)
		}
	}
}

func TestWKNDFromAnEditToAPackage(t *testing.T) {
	t.Parallel()
	for name, title := range map[string]string{"adventures/bali-surf-camp": "Bali Surf Camp", "": "WKND Adventures and Travel"} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			s := initAEMSite(t, "jcr_root/", "wknd", func(s aemSite) {
				if err := os.CopyFS(s.Dir, os.DirFS(testenv.Corpus(t, "aem", "wknd"))); err != nil {
					t.Fatal(err)
				}
			})
			paths := strings.NewReplacer("/content/mysite/*/campaigns/", "/content/wknd/*/*/", "/content/mysite/en/campaigns/", "/content/wknd/language-masters/en/")
			s.useLauncher(paths.Replace(aemFile(t, "reference", "launcher.xml")), aemFile(t, "reference", "model.xml"))
			s.runCampaign(name, title)
		})
	}
}

const aemSpaces = `xmlns:jcr="http://www.jcp.org/jcr/1.0" xmlns:cq="http://www.day.com/jcr/cq/1.0" xmlns:sling="http://sling.apache.org/jcr/sling/1.0"`

func (s aemSite) writePage(node, title, inside string) {
	s.Write(s.file(node), fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<jcr:root %s
    jcr:primaryType="cq:Page">
    <jcr:content
        jcr:primaryType="cq:PageContent"
        jcr:title="%s">%s
    </jcr:content>
</jcr:root>
`, aemSpaces, title, inside))
}

// writeShop makes a site whose French trees are stubs. Its one deep page has a link, a fragment, a picture and a file of its own.
func writeShop(s aemSite) {
	liveCopyOf := func(region string) string {
		return `<cq:LiveSyncConfig jcr:primaryType="cq:LiveCopy" cq:master="` + s.node(region, "") + `"/>`
	}
	for _, above := range []string{"", "/language-masters", "/us", "/ca", "/ch", "/fr"} {
		s.writePage("/content/shop"+above, "Shop", "")
	}
	for region, sync := range map[string]string{"language-masters/en": "", "us/en": liveCopyOf("language-masters/en")} {
		s.writePage(s.node(region, ""), "Home", sync)
		s.writePage(s.node(region, "contact"), "Contact", "")
		s.writePage(s.node(region, "offers"), "Offers", "")
		s.writePage(s.node(region, "offers/boards"), "Boards", `
        <text jcr:primaryType="nt:unstructured" sling:resourceType="shop/text" textIsRich="true"
            text="&lt;p>Ask &lt;a href=&quot;`+s.node(region, "contact")+`.html&quot;>our team&lt;/a>.&lt;/p>"/>
        <terms jcr:primaryType="nt:unstructured" sling:resourceType="shop/fragment" fragmentPath="/content/dam/shop/en/terms"/>
        <photo jcr:primaryType="nt:unstructured" sling:resourceType="shop/image" fileReference="/content/dam/photos/wave.png"/>`)
	}
	s.Write(s.root+"content/shop/language-masters/en/offers/boards/_jcr_content/image/file", "a thumbnail")
	s.Write(s.file("/content/dam/photos/wave.png"), `<jcr:root `+aemSpaces+` jcr:primaryType="dam:Asset"/>`)
	s.Write(s.root+"content/dam/photos/wave.png/_jcr_content/renditions/original", "a wave")
	s.Write(s.file("/content/dam/shop/en/terms"), `<jcr:root `+aemSpaces+` jcr:primaryType="dam:Asset">
    <jcr:content jcr:primaryType="dam:AssetContent" jcr:title="Terms" contentFragment="{Boolean}true">
        <data jcr:primaryType="nt:unstructured"><master jcr:primaryType="nt:unstructured" body="Boards can be returned unused."/></data>
    </jcr:content>
</jcr:root>`)
	s.writePage(s.node(frenchMaster, ""), "Accueil", "")
	for _, region := range frenchCopies {
		s.writePage(s.node(region, ""), "Accueil", liveCopyOf(frenchMaster))
	}
}

const shopLauncher = `<jcr:root ` + aemSpaces + ` jcr:primaryType="cq:WorkflowLauncher" nodetype="cq:Page" eventType="{Long}17"
    glob="/content/shop/*/*/offers/b*" excludeList="[/content/shop/language-masters/en/*]" conditions="[jcr:content/jcr:title!=Hidden]"
    workflow="/var/workflow/models/regional-campaign-approval"/>`

func TestAnAEMSiteFromAnEditToAPackage(t *testing.T) {
	t.Parallel()
	for name, root := range map[string]string{"in jcr_root": "", "in a Maven project": "ui.content/src/main/content/jcr_root/"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := initAEMSite(t, root, "shop", writeShop)
			s.useLauncher(shopLauncher, "")
			s.runCampaign("offers/boards", "Boards")

			live := s.tree("published/" + root + "content")
			boards := live["shop/ca/fr/offers/boards/.content.xml"]
			if !strings.Contains(boards, "/content/dam/shop/fr/terms") || !strings.Contains(boards, "/content/shop/ca/fr/contact.html") {
				t.Errorf("the page does not show the French fragment, or link within its region:\n%s", boards)
			}
			for _, name := range []string{
				"dam/shop/fr/terms/.content.xml", "shop/ca/fr/offers/boards/_jcr_content/image/file", "shop/.content.xml", "shop/ca/.content.xml",
				"dam/photos/wave.png/.content.xml", "dam/photos/wave.png/_jcr_content/renditions/original",
			} {
				if live[name] == "" {
					t.Errorf("%s is not live", name)
				}
			}
			if s.Read(s.file(s.node(frenchMaster, "contact"))) != "" {
				t.Error("a page that nobody edited, and that no page needs, was translated")
			}
		})
	}
}

func TestAnAEMPageWaitsForThePageAboveIt(t *testing.T) {
	t.Parallel()
	s := initAEMSite(t, "jcr_root/", "shop", writeShop)
	s.Must("adopt")
	s.writePage(s.node("language-masters/en", "offers/fins"), "Fins", "")
	s.Must("sync")
	fins := s.node(frenchMaster, "offers/fins")
	said := s.Must("approve", "https://author.example.com/editor.html"+fins+".html", "--as", "anne")
	if s.Read("published/"+s.file(fins)) != "" || !strings.Contains(said, "the page above it") {
		t.Errorf("the page does not wait for the one above it: %s", said)
	}
	s.Must("approve", s.node(frenchMaster, "offers"), "--as", "anne")
	if s.Read("published/"+s.file(fins)) == "" {
		t.Errorf("the page still waits:\n%s", s.Must("pages", "--region", frenchMaster))
	}

	s.Write("list.csv", "Path\n"+fins+".html\n")
	s.Must("unpublish", "--list", s.Path("list.csv"), "--yes")
	if s.Read("published/"+s.file(fins)) != "" {
		t.Error("the list did not take the page down")
	}
}

func TestAnApproverNodeCannotReplaceARegionsApprovers(t *testing.T) {
	t.Parallel()
	s := initAEMSite(t, "jcr_root/", "shop", writeShop)
	s.Replace("signoff.yaml", "groups:\n", "groups:\n  paris: [paul]\n")
	s.Must("adopt")
	s.Replace(s.file(s.node("language-masters/en", "contact")), "Contact", "Write to us")
	s.Must("sync")
	s.Write(s.file("/conf/shop/settings/approvers/fr"), `<jcr:root `+aemSpaces+` approverGroup="paris"/>`)
	s.Must("sync")
	contact := s.node(frenchMaster, "contact")
	if r := s.Run("approve", contact, "--as", "paul"); r.Code == 0 || !strings.Contains(s.Must("check")+s.Run("check").Err, "come first") {
		t.Errorf("the node overruled the settings, or nothing says that it does not: %+v", r)
	}

	s.Replace("signoff.yaml", "approvers-language-masters/fr: [anne]", "approvers-language-masters/fr: []")
	s.Must("sync")
	s.Must("approve", contact, "--as", "paul")
	if s.Read("published/"+s.file(contact)) == "" {
		t.Error("with no approvers in the settings, the node's group does not speak for the region")
	}
}
