package publish_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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
	const sale = "/content/shop/fr/sale"
	approved := s.Read(french("/sale/shoes"))
	s.Must("approve", french("/sale/shoes"), "--as", "fr1")
	s.Write(french("/sale/shoes"), aemPage("Not approved"))
	s.Must("sync")

	mirror := sitetest.New(t, packageSettings)
	for _, name := range zips(s) {
		mirror.Must("package", "install", name)
	}
	if mirror.Read(french("/sale/shoes")) != approved || mirror.Read(french("/sale")) != "" || len(zips(mirror)) > 0 {
		t.Errorf("an empty site gets %q below %q, and delivers %q", mirror.Read(french("/sale/shoes")), mirror.Read(french("/sale")), zips(mirror))
	}
	importAll(s, aem)
	title := aem[sale+"/shoes/jcr:content"]["title"]
	if title == "" || !strings.Contains(approved, title) || aem.Type(sale) != "cq:Page" || aem[sale+"/jcr:content"] != nil {
		t.Fatalf("AEM has %v", aem)
	}

	s.Must("approve", french("/sale"), "--as", "fr1")
	if names := zips(s); len(names) != 1 || filepath.Base(names[0]) <= "00000001-aem.zip" {
		t.Errorf("the next packages are %q", names)
	}
	importAll(s, aem)
	aem[sale+"/theirs"] = map[string]string{"primaryType": "cq:Page"}
	want := aem.Clone()
	maps.DeleteFunc(want, func(node string, _ map[string]string) bool { return vaulttest.Within(node, sale+"/jcr:content") })
	s.Must("unpublish", french("/sale"), "--yes")
	takeDown := zips(s)[0]
	if r := mirror.Run("package", "install", takeDown); r.Code != 0 {
		t.Errorf("a site that never had the page: %+v", r)
	}
	if r := s.Run("package", "install", takeDown); r.Code != 1 || !strings.Contains(r.Err, "an install deletes nothing") {
		t.Errorf("a site that has the page: %+v", r)
	}
	importAll(s, aem)
	if len(want) == 0 || !slices.Equal(slices.Sorted(maps.Keys(aem)), slices.Sorted(maps.Keys(want))) {
		t.Errorf("after a take-down AEM has %v", aem)
	}

	s.Must("unpublish", french("/sale/shoes"), "--yes")
	importAll(s, aem)
	if aem[sale+"/shoes/jcr:content"] != nil || aem[sale+"/theirs"] == nil {
		t.Errorf("after the last take-down AEM has %v", aem)
	}
	s.Must("verify")
}

func TestARepeatedDeliveryKeepsItsPackage(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const after = `, after: [sh, -c, 'cksum "$SIGNOFF_PACKAGE" >> .log && test -e .up']}`
	s := shop(t, strings.Replace(packageSettings, "outbox}", "outbox"+after, 1))
	s.Run("approve", french("/sale"), "--as", "fr1")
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
	s.Must("approve", french("/sale"), "--as", "fr1")
	s.Must("verify")
	s.Write("outbox/00000001-aem.zip", "altered")
	s.Write("outbox/mine.zip", "added")
	if r := s.Run("verify"); r.Code != 1 || !strings.Contains(r.Out, "altered  /00000001-aem.zip") || !strings.Contains(r.Out, "added    /mine.zip") {
		t.Errorf("%+v", r)
	}
	s.Must("verify", "--repair")
	importAll(s, aem)
	if aem["/content/shop/fr/sale/jcr:content"] == nil || s.Read("outbox/mine.zip.set-aside") != "added" {
		t.Errorf("AEM has %v", aem)
	}
}
