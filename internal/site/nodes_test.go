package site

import (
	"slices"
	"strings"
	"testing"
)

const nodeSettings = `language: en
layout:
  - master: ROOT/content/shop/language-masters/en/{page}/.content.xml
    region: ROOT/content/shop/{region}/{page}/.content.xml
  - master: ROOT/content/dam/shop/en/{page}/.content.xml
    region: ROOT/content/dam/shop/{language}/{page}/.content.xml
regions:
  language-masters/fr: {}
  ca/fr: {from: language-masters/fr, exclude: [/content/shop/language-masters/en/legal]}
  us/en: {include: [faqs]}
`

// forEachRoot runs a test for a site whose root is jcr_root, and for one above it.
func forEachRoot(t *testing.T, test func(t *testing.T, s *Settings, root string)) {
	for _, root := range []string{"", "/ui.content/src/main/content/jcr_root"} {
		t.Run("root"+root, func(t *testing.T) { test(t, parse(t, strings.ReplaceAll(nodeSettings, "ROOT", "."+root)), root) })
	}
}

func TestNodePagesPairByPath(t *testing.T) {
	forEachRoot(t, func(t *testing.T, s *Settings, root string) {
		for _, c := range []struct{ master, region, copy string }{
			{"/content/shop/language-masters/en", "ca/fr", "/content/shop/ca/fr"},
			{"/content/shop/language-masters/en/de/index", "us/en", "/content/shop/us/en/de/index"},
			{"/content/dam/shop/en/trips/bali", "language-masters/fr", "/content/dam/shop/fr/trips/bali"},
		} {
			master, own := root+c.master+nodeSuffix, root+c.copy+nodeSuffix
			place, ok := s.Locate(master)
			other, _ := s.Locate(own)
			if !ok || s.CopyPath(place, c.region) != own || s.MasterPath(other) != master || other.Region != c.region || NodePath(own) != c.copy {
				t.Errorf("%s is at %+v, and %s at %+v", master, place, own, other)
			}
		}
	})
}

func TestOtherNodeFilesAreNoPages(t *testing.T) {
	forEachRoot(t, func(t *testing.T, s *Settings, root string) {
		for name, want := range map[string]string{
			"/content/shop/ca/fr/_jcr_content/image/.content.xml":    "ca/fr",
			"/content/shop/ca/fr/a/_jcr_content/image/file":          "ca/fr",
			"/content/dam/shop/en/a.jpeg/.content.xml":               "master",
			"/content/shop/.content.xml":                             "master",
			"/content/shop/ca/.content.xml":                          "master",
			"/content/shop/_jcr_content/image/file.dir/.content.xml": "master",
			"/content/shop/de/de/.content.xml":                       "outside",
			"/content/shop/ca/drafts/.content.xml":                   "outside",
			"/content/.content.xml":                                  "outside",
		} {
			class := s.Classify(root + name)
			got := class.Region
			switch {
			case class.Refusal != "":
				got = "outside"
			case got == "":
				got = "master"
			}
			if _, isPage := s.Locate(root + name); isPage || got != want {
				t.Errorf("%s is %s (a page: %t), want %s", name, got, isPage, want)
			}
		}
	})
}

func TestAEMsNamesLeadToFiles(t *testing.T) {
	forEachRoot(t, func(t *testing.T, s *Settings, root string) {
		faqs := root + "/content/shop/us/en/faqs" + nodeSuffix
		for _, name := range []string{
			"/content/shop/us/en/faqs", "content/shop/us/en/faqs/", " /content/shop/us/en/faqs.html ", "/content/shop/us/en/faqs.print.html?a=b#c",
			"https://author.example.com/editor.html/content/shop/us/en/faqs.html", "https://example.com/us/en/faqs.html", "us/en/faqs",
			"/content/shop/us/en/faqs/jcr:content/root", "/content/shop/us/en/faqs/.content.xml", root + "/content/shop/us/en/faqs", faqs,
		} {
			if got, ok := s.FileNamed(name); got != faqs && (ok || name != faqs) {
				t.Errorf("%q names %q", name, got)
			}
		}
		for _, name := range []string{"/README.md", "/workflows/models/a.xml", "/content/shop/us/en/../../x", root + "/content/shop/us/en/_jcr_content/file"} {
			if got, ok := s.FileNamed(name); ok && got != name {
				t.Errorf("%q names %q", name, got)
			}
		}
		if got, ok := s.FileNamed("/content/dam/shop/en/a.png"); root != "" && got != root+"/content/dam/shop/en/a.png" || root == "" && ok {
			t.Errorf("a picture is at %q", got)
		}
	})
}

func TestWhichRegionsTakeANode(t *testing.T) {
	forEachRoot(t, func(t *testing.T, s *Settings, root string) {
		for node, want := range map[string][]string{
			"/content/shop/language-masters/en/faqs":        {"language-masters/fr", "ca/fr", "us/en"},
			"/content/shop/language-masters/en/legal/terms": {"language-masters/fr"},
			"/content/dam/shop/en/bali":                     {"language-masters/fr"},
		} {
			got := slices.DeleteFunc(slices.Clone(s.Regions), func(r Region) bool { return !s.Takes(r, s.NodeFile(node)) })
			if !slices.Equal(regionNames(got), want) {
				t.Errorf("%s is taken by %v, want %v", node, regionNames(got), want)
			}
		}
		bali := s.NodeFile("/content/dam/shop/en/bali")
		if s.Holder(bali, "ca/fr") != "language-masters/fr" || s.Holder(bali, "us/en") != "" {
			t.Errorf("the live copies show the fragments of %q and %q", s.Holder(bali, "ca/fr"), s.Holder(bali, "us/en"))
		}
		if top := s.ParentPage(bali); top != root+"/content/dam/shop/en"+nodeSuffix || s.ParentPage(top) != "" {
			t.Errorf("above %s is %q, and above that %q", bali, top, s.ParentPage(top))
		}
	})
}
