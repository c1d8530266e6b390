package detect

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/test/testenv"
)

// plantNodes makes a page of each line: its folder, then any "name=value" of its content. "from" and
// "left" are a live copy's source and excluded paths, and "fragment" makes it a content fragment.
func plantNodes(t *testing.T, lines string) string {
	t.Helper()
	root := t.TempDir()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		words := strings.Fields(line)
		kind, own, sync := "cq:Page", "", ""
		for _, word := range words[1:] {
			switch name, value, _ := strings.Cut(word, "="); name {
			case "from":
				sync += fmt.Sprintf(" cq:master=%q", value)
			case "left":
				sync += fmt.Sprintf(" cq:excludedPaths=%q", value)
			case "fragment":
				kind, own = "dam:Asset", ` contentFragment="{Boolean}true"`
			default:
				own += fmt.Sprintf(" %s=%q", name, value)
			}
		}
		if sync != "" {
			sync = "<cq:LiveSyncConfig" + sync + "/>"
		}
		writeNode(t, root, words[0], fmt.Sprintf(`jcr:primaryType=%q><jcr:content jcr:primaryType="nt:unstructured"%s>%s</jcr:content>`, kind, own, sync))
	}
	return root
}

func writeNode(t *testing.T, root, dir, body string) {
	t.Helper()
	src := "\ufeff" + `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" xmlns:cq="http://www.day.com/jcr/cq/1.0"` + "\r\n" + body + "</jcr:root>\r\n"
	if err := cmp.Or(os.MkdirAll(filepath.Join(root, dir), 0o755), os.WriteFile(filepath.Join(root, dir, ".content.xml"), []byte(src), 0o644)); err != nil {
		t.Fatal(err)
	}
}

// nodeSummary gives the language, each section's folders, and each region with its language and source.
func nodeSummary(p Proposal, s *site.Settings) string {
	words := []string{s.Language}
	for line := range strings.Lines(string(p.Settings)) {
		if layout, ok := strings.CutSuffix(line, anyNode+"\n"); ok {
			words = append(words, layout[strings.LastIndex(layout, " ")+1:])
		}
	}
	for _, r := range s.Regions {
		word := r.Name + "=" + r.Language
		if r.CopiesMaster || r.From != "" {
			word += "<" + cmp.Or(r.From, "master")
		}
		words = append(words, strings.Join(append([]string{word}, r.Exclude...), "-"))
	}
	return strings.Join(words, " ")
}

func TestAEMSites(t *testing.T) {
	const module = "ui.content/src/main/content/jcr_root"
	for name, c := range map[string]struct{ tree, want string }{
		"a folder for each language, and a page named like one": {`
			content/mysite
			content/mysite/en/it
			content/mysite/en/campaigns/sale
			content/mysite/fr from=/content/mysite/en
			content/mysite/de jcr:language=de_DE
			content/dam/mysite/en/offer fragment
			content/dam/other/en/offer fragment`,
			"en content/mysite/en content/mysite/{region} content/dam/mysite/en content/dam/mysite/{language} de=de-DE fr=fr"},
		"the Maven archetype": {strings.ReplaceAll(`
			M/content/site
			M/content/site/us
			M/content/site/us/en jcr:language=en
			M/content/site/us/en/errors
			M/content/experience-fragments/site/us/en/site/header
			ui.content/target/classes/jcr_root/content/site/us/en/a
			ui.content/target/classes/jcr_root/content/site/us/en/b`, "M/", module+"/"),
			strings.ReplaceAll("en M/content/site/us/en M/content/site/{region} M/content/experience-fragments/site/us/en M/content/experience-fragments/site/{region}", "M/", module+"/")},
		"a master in German, and a country that is a live copy as a whole": {`
			jcr_root/content/shop/masters/de/a
			jcr_root/content/shop/masters/en cq:translationSourcePath=/content/shop/masters/de
			jcr_root/content/shop/masters/en/a
			jcr_root/content/shop/at from=/content/shop/masters
			jcr_root/content/shop/at/de/a
			jcr_root/content/shop/emea/uk/en jcr:language=en_gb from=/content/shop/masters/en left=[a,jcr:content/root]`,
			"de jcr_root/content/shop/masters/de jcr_root/content/shop/{region} at/de=de-AT<master emea/uk/en=en-GB<masters/en-content/shop/masters/de/a masters/en=en"},
		"a site for each country": {`
			jcr_root/content/brand jcr:language=en
			jcr_root/content/brand/about
			jcr_root/content/brand-nz from=/content/brand
			jcr_root/content/brand-nl from=/content/brand jcr:language=nl_NL`,
			"en jcr_root/content/brand jcr_root/content/{region} brand-nl=nl-NL brand-nz=en<master"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := nodeSummary(propose(t, plantNodes(t, c.tree))); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestWKND(t *testing.T) {
	p, s := propose(t, testenv.Corpus(t, "aem", "wknd", "jcr_root"))
	want := strings.ReplaceAll("en content/wknd/L/en content/wknd/{region} content/experience-fragments/wknd/L/en content/experience-fragments/wknd/{region} "+
		"content/dam/wknd-shared/en content/dam/wknd-shared/{language} ca/en=en-CA<master ca/fr=fr-CA<L/fr ch/de=de-CH<L/de ch/fr=fr-CH<L/fr ch/it=it-CH<L/it "+
		"de/de=de-DE<L/de es/es=es-ES<L/es fr/fr=fr-FR<L/fr it/it=it-IT<L/it L/de=de L/es=es L/fr=fr L/it=it us/en=en-US<master us/es=es-US<L/es", "L/", "language-masters/")
	if got := nodeSummary(p, s); got != want || slices.ContainsFunc(s.Regions, func(r site.Region) bool { return r.Include != nil }) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestApproverNodes(t *testing.T) {
	const approvers = "jcr_root/conf/mysite/settings/approvers"
	root := plantNodes(t, "jcr_root/content/mysite/en/a\njcr_root/content/mysite/fr\njcr_root/content/mysite/de\njcr_root/content/mysite/fr_ca")
	writeNode(t, root, approvers, `jcr:primaryType="sling:Folder"><fr approverGroup="paris"/>`)
	writeNode(t, root, path.Join(approvers, "de"), `approverGroup="berlin">`)
	p, s := propose(t, root)
	for _, r := range s.Regions {
		if want := map[string]string{"fr": "paris", "de": "berlin", "fr_ca": "approvers-fr_ca"}[r.Name]; !slices.Equal(r.Approvers, []string{want}) || !s.IsGroup(want) {
			t.Errorf("%s has %v, want the group %s", r.Name, r.Approvers, want)
		}
	}

	// The chooser follows a node only to a group, and only where the settings name nobody.
	src := strings.NewReplacer("berlin: []", "berlin: [bernd]", "paris: []", "paris: [anne]\n  lyon: [luc]", "approvers: paris", "",
		"marketing-approvers-default: []", "marketing-approvers-default: [dana]").Replace(string(p.Settings))
	for _, c := range []struct{ locale, group, region, want string }{
		{"fr", "lyon", "fr", "lyon"}, {"fr", "lyon", "fr_ca", site.DefaultApprovers}, {"fr", "luc", "fr", site.DefaultApprovers},
		{"fr_CA", "lyon", "fr_ca", "lyon"}, {"de", "lyon", "de", "berlin"},
	} {
		writeNode(t, root, approvers, fmt.Sprintf(`jcr:primaryType="sling:Folder"><%s approverGroup=%q/>`, c.locale, c.group))
		s, err := site.ParseAt(root, []byte(src), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Approvers(c.region, ""); !slices.Equal(got, []string{c.want}) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestABrokenRootIsNamed(t *testing.T) {
	root := plantNodes(t, "jcr_root/content/mysite/en/a")
	writeNode(t, root, "jcr_root/content/mysite/fr", "><open>")
	p, s := propose(t, root)
	if len(s.Regions) != 1 || !strings.HasPrefix(p.Warnings[0], "jcr_root/content/mysite/fr/.content.xml:2: ") {
		t.Errorf("regions %v, warnings %q", s.Regions, p.Warnings)
	}
}

func TestInitBelowTheRootIsRefused(t *testing.T) {
	root := plantNodes(t, "jcr_root/content/mysite/en/a")
	if _, err := Propose(filepath.Join(root, "jcr_root", "content"), "jo", ""); err == nil || !strings.Contains(err.Error(), "run init in jcr_root") {
		t.Errorf("got %v", err)
	}
}
