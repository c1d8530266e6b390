package publish_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/vault/vaulttest"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

const packageSettings = `language: en
layout:
  - master: jcr_root/content/shop/en/{page}/.content.xml
    region: jcr_root/content/shop/{region}/{page}/.content.xml
regions:
  fr: {approvers: fr1}
groups: {admins: [ops]}
translator: pseudo
translators: {pseudo: {type: pseudo}}
agents:
  aem: {type: package, path: outbox}
`

func aemPage(title string) string {
	return `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" jcr:primaryType="cq:Page">
    <jcr:content jcr:primaryType="cq:PageContent" jcr:title="` + title + `">
        <image jcr:primaryType="nt:unstructured" fileReference="/content/dam/shop/a.png"/>
    </jcr:content>
</jcr:root>
`
}

// shop has a root, a page and its child in review in French.
func shop(t *testing.T, settings string) *sitetest.Site {
	s := sitetest.New(t, settings)
	for page, title := range map[string]string{"": "Home", "/sale": "Sale", "/sale/shoes": "Shoes"} {
		s.Write("jcr_root/content/shop/en"+page+"/.content.xml", aemPage(title))
	}
	s.Write("jcr_root/content/dam/shop/a.png/.content.xml", `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" jcr:primaryType="dam:Asset"><jcr:content jcr:primaryType="dam:AssetContent" size="1"/></jcr:root>`)
	s.Write("jcr_root/content/dam/shop/a.png/_jcr_content/renditions/original", "picture")
	s.Write("jcr_root/content/shop/.content.xml", aemPage("Never released"))
	s.Must("sync")
	return s
}

func french(page string) string { return "jcr_root/content/shop/fr" + page + "/.content.xml" }

func zips(s *sitetest.Site) []string {
	names, _ := filepath.Glob(s.Path("outbox/*.zip")) // the pattern is valid
	return names
}

// importAll installs an agent's packages in order, and takes them away.
func importAll(s *sitetest.Site, aem vaulttest.Repository) {
	s.Helper()
	for _, name := range zips(s) {
		data, err := os.ReadFile(name)
		if err == nil {
			err = aem.Import(data)
		}
		if err != nil || os.Remove(name) != nil {
			s.Fatal(name, err)
		}
	}
}

func TestAPackageAgentDeliversOnlyWhatWasApproved(t *testing.T) {
	t.Parallel()
	s, aem := shop(t, packageSettings), vaulttest.Repository{}
	const sale, picture = "/content/shop/fr/sale", "/content/dam/shop/a.png/jcr:content/renditions/original"
	approved := s.Read(french("/sale"))
	s.Must("approve", french(""), "--as", "fr1")
	s.Must("approve", french("/sale"), "--as", "fr1")
	s.Write(french("/sale"), aemPage("Not approved"))
	s.Must("sync")

	mirror := sitetest.New(t, packageSettings)
	for _, name := range zips(s) {
		mirror.Must("package", "install", name)
	}
	if mirror.Read(french("/sale")) != approved || mirror.Read(french("/sale/shoes")) != "" || len(zips(mirror)) > 0 {
		t.Errorf("an empty site gets %q and %q, and delivers %q", mirror.Read(french("/sale")), mirror.Read(french("/sale/shoes")), zips(mirror))
	}
	importAll(s, aem)
	title := aem[sale+"/jcr:content"]["title"]
	if title == "" || !strings.Contains(approved, title) || aem.Type("/content/shop") != "cq:Page" || aem["/content/shop/jcr:content"] != nil || aem[picture]["data"] != "picture" {
		t.Fatalf("AEM has %v", aem)
	}

	s.Must("approve", french("/sale/shoes"), "--as", "fr1")
	if names := zips(s); len(names) != 1 || filepath.Base(names[0]) <= "00000002-aem.zip" {
		t.Errorf("the next packages are %q", names)
	}
	importAll(s, aem)
	if aem[sale+"/jcr:content"]["title"] != title {
		t.Errorf("a child's package changed its parent to %v", aem[sale+"/jcr:content"])
	}
	aem[sale+"/theirs"] = map[string]string{"primaryType": "cq:Page"}
	want := aem.Clone()
	maps.DeleteFunc(want, func(node string, _ map[string]string) bool { return vaulttest.Within(node, sale+"/jcr:content") })
	s.Must("unpublish", french("/sale"), "--yes")
	takeDown := zips(s)[0]
	if r := sitetest.New(t, packageSettings).Run("package", "install", takeDown); r.Code != 0 {
		t.Errorf("a site that never had the page: %+v", r)
	}
	if r := s.Run("package", "install", takeDown); r.Code != 1 || !strings.Contains(r.Err, "an install deletes nothing") {
		t.Errorf("a site that has the page: %+v", r)
	}
	importAll(s, aem)
	if len(want) == 0 || !slices.Equal(slices.Sorted(maps.Keys(aem)), slices.Sorted(maps.Keys(want))) {
		t.Errorf("after a take-down AEM has %v", aem)
	}

	s.Must("unpublish", french("/sale/shoes"), french(""), "--yes")
	importAll(s, aem)
	if aem[sale+"/shoes/jcr:content"] != nil || aem[sale+"/theirs"] == nil || aem[picture] == nil {
		t.Errorf("after the last take-down AEM has %v", aem)
	}
	s.Must("verify")
}

func TestARepeatedDeliveryKeepsItsPackage(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const after = `, after: [sh, -c, 'cksum "$SIGNOFF_PACKAGE" >> .log && test -e .up']}`
	s := shop(t, strings.Replace(packageSettings, "outbox}", "outbox"+after, 1))
	s.Run("approve", french(""), "--as", "fr1")
	if r := s.Run("status"); r.Code == 0 || !strings.Contains(r.Out+r.Err, "agent aem") {
		t.Errorf("status: %+v", r)
	}
	s.Write(".up", "")
	s.Must("sync")
	runs := strings.Split(strings.TrimSpace(s.Read(".log")), "\n")
	if len(runs) < 2 || len(slices.Compact(runs)) != 1 || len(zips(s)) != 1 {
		t.Errorf("the command got %q, and the folder has %q", s.Read(".log"), zips(s))
	}
	s.Must("status")
}

func TestAnAlteredPackageIsSetAsideAndDeliveredAgain(t *testing.T) {
	t.Parallel()
	s, aem := shop(t, packageSettings), vaulttest.Repository{}
	s.Must("approve", french(""), "--as", "fr1")
	s.Must("verify")
	s.Write("outbox/00000001-aem.zip", "altered")
	s.Write("outbox/mine.zip", "added")
	if r := s.Run("verify"); r.Code != 1 || !strings.Contains(r.Out, "altered  /00000001-aem.zip") || !strings.Contains(r.Out, "added    /mine.zip") {
		t.Errorf("%+v", r)
	}
	s.Must("verify", "--repair")
	importAll(s, aem)
	if aem["/content/shop/fr/jcr:content"] == nil || s.Read("outbox/mine.zip.set-aside") != "added" {
		t.Errorf("AEM has %v", aem)
	}
}

func TestAPictureIsDeliveredAsItWasApproved(t *testing.T) {
	t.Parallel()
	s, aem := shop(t, packageSettings), vaulttest.Repository{}
	const folder, content = "jcr_root/content/dam/shop/a.png", "/content/dam/shop/a.png/jcr:content"
	expect := func(data string, reviews int) {
		t.Helper()
		s.Must("sync")
		importAll(s, aem)
		items := sitetest.JSON[[]desk.Item](s, "inbox", "--as", "fr1")
		if aem[content+"/renditions/original"]["data"] != data || aem[content]["size"] != "1" || len(items) != reviews {
			t.Fatalf("want %q and %d reviews; there are %d, and AEM has %v", data, reviews, len(items), aem)
		}
	}
	approveAll := func() {
		for _, page := range []string{"", "/sale", "/sale/shoes"} {
			s.Must("approve", french(page), "--as", "fr1")
		}
	}
	approveAll()
	expect("picture", 0)
	s.Replace(folder+"/.content.xml", `size=`, `jcr:lastModifiedBy="ann" size=`)
	expect("picture", 0)
	s.Write(folder+"/_jcr_content/renditions/original", "another")
	expect("picture", 3)
	approveAll()
	expect("another", 0)
}
