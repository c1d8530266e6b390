package e2e

import (
	"encoding/xml"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

// An element is XML as the standard library reads it, so that the comparison shares nothing with the merge.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Children []element  `xml:",any"`
}

// ownToACopy matches what AEM records by itself, and the tags, which Adobe's copy has emptied on three pages.
var ownToACopy = regexp.MustCompile(`^(created|last(Modified|Rolledout|Replicat)|uuid$|isCheckedOut$|tags$)`)

func (e element) flatten(at string, into map[string]string) {
	into[at] = ""
	for _, a := range e.Attrs {
		if a.Name.Space != "xmlns" && !ownToACopy.MatchString(a.Name.Local) {
			into[at+"@"+a.Name.Space+" "+a.Name.Local] = strings.Replace(a.Value, ",mix:versionable", "", 1)
		}
	}
	for _, child := range e.Children {
		if child.XMLName.Local != "cugPolicy" { // Adobe's copy has it in another place
			into[at] += child.XMLName.Local + " "
		}
		child.flatten(at+"/"+child.XMLName.Local, into)
	}
}

// readNodeTree returns the order of each node's children, and each property, of all the pages in a folder.
func readNodeTree(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path.Join(dir, name))
		var root element
		if err == nil {
			err = xml.Unmarshal(data, &root)
		}
		root.flatten(name+":", all)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestALiveCopyRolledOutAfreshIsAdobes(t *testing.T) {
	const liveCopy = "jcr_root/content/wknd/us/en"
	wknd := testenv.Corpus(t, "aem", "wknd")
	s := sitetest.New(t, `language: en
layout:
  - master: jcr_root/content/wknd/language-masters/en/{page}/.content.xml
    region: jcr_root/content/wknd/{region}/{page}/.content.xml
  - master: jcr_root/content/experience-fragments/wknd/language-masters/en/{page}/.content.xml
    region: jcr_root/content/experience-fragments/wknd/{region}/{page}/.content.xml
regions:
  us/en: {from: master}
groups:
  admins: [ops]
translator: pseudo
`)
	if err := os.CopyFS(s.Path("jcr_root"), os.DirFS(path.Join(wknd, "jcr_root"))); err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(s.Path(liveCopy)); err != nil {
		t.Fatal(err)
	}
	s.Must("adopt")
	s.Must("rollout", liveCopy)
	want, got := readNodeTree(t, path.Join(wknd, liveCopy)), readNodeTree(t, s.Path(liveCopy))
	if len(want) < 5000 || !maps.Equal(got, want) {
		t.Errorf("Adobe's copy has %d nodes and properties, and ours %d", len(want), len(got))
	}
	for key, value := range want {
		if own, has := got[key]; !has || own != value {
			t.Errorf("%s is %q, and Adobe's is %q", key, own, value)
		}
	}
}

func TestPulledBookkeepingStartsNoReview(t *testing.T) {
	const (
		master, liveCopy = "content/shop/en/.content.xml", "content/shop/us/.content.xml"
		home             = `<jcr:root jcr:primaryType="cq:Page"><jcr:content jcr:mixinTypes="[cq:LiveRelationship]" jcr:title="Home" cq:lastModifiedBy="ana"/></jcr:root>`
	)
	authors := newAuthors(t, "")
	authors.shell("rm -r content")
	authors.Write("signoff.yaml", "language: en\nlayout: {master: 'content/shop/en/{page}/.content.xml', region: 'content/shop/{region}/{page}/.content.xml'}\n"+
		"regions:\n  us: {language: en-US, from: master}\ngroups:\n  admins: [ops]\n")
	authors.Write(master, home)
	authors.Write(liveCopy, home)
	cloned{authors: authors}.push()
	c := cloneFor(t, authors, "")
	c.Must("adopt")
	c.commit(liveCopy, "ana", "bo")
	c.commit(master, "ana", "cy")
	if report := c.pull(); report.Reviews != 0 || c.Read(liveCopy) != strings.Replace(home, "ana", "bo", 1) {
		t.Errorf("the pull gives %+v, and the copy is %s", report, c.Read(liveCopy))
	}
	c.Must("verify", "--tree")
	c.commit(liveCopy, "Home", "Welcome")
	c.pull()
	c.wantText(liveCopy, "Welcome", `"bo"`, `cq:propertyInheritanceCancelled="[jcr:title]"`)
}
