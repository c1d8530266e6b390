package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
)

// wfExamples returns the files that docs/workflows.md shows, by the path on their first line.
func wfExamples(t *testing.T) map[string]string {
	doc, err := os.ReadFile("../../../docs/workflows.md")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, block := range regexp.MustCompile("(?s)```yaml\n# (workflows/\\S+)\n(.*?)```").FindAllStringSubmatch(string(doc), -1) {
		files[block[1]] = block[2]
	}
	return files
}

func TestTheDocumentedLegalReview(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, strings.Replace(sitetest.Settings, "groups:", "groups:\n  legal: [law1]\n  brand: [brand1]", 1))
	examples := wfExamples(t)
	for name, src := range examples {
		s.Write(name, src)
	}
	s.Write(wfMaster, wfPage)
	s.Must("check")
	s.Must("sync")
	const de = "content/de/sale.md"
	s.Must("approve", wfCopy, "--as", "fr1")
	s.Must("approve", de, "--as", "de1")
	if s.Read("published/"+wfCopy) == "" || s.Read("published/"+de) != "" {
		t.Fatal("only de should wait for legal")
	}
	s.Must("back", de, "--as", "law1")
	s.Must("approve", de, "--as", "de1")
	s.Must("approve", de, "--as", "law1")
	if s.Read("published/"+de) != s.Read(de) {
		t.Error("de is not live")
	}
}

func TestTheDocumentedReworkLoops(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, strings.Replace(sitetest.Settings, "groups:", "groups:\n  legal: [law1]\n  brand: [brand1]", 1))
	s.Write("workflows/models/two-desks.yaml", wfExamples(t)["workflows/models/two-desks.yaml"])
	s.Write(wfMaster, wfPage)
	s.Must("start", "two-desks", wfMaster, "--as", "maya")
	s.Must("reject", wfMaster, "--as", "law1", "--reason", "no")
	s.Must("complete", wfMaster, "--as", "maya")
	s.Must("approve", wfMaster, "--as", "brand1")
	s.Must("approve", wfMaster, "--as", "law1")
	if s.Read("published/"+wfMaster) != wfPage {
		t.Error("the page is not live")
	}
}
