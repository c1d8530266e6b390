package e2e

import (
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

var glossaryRegions = strings.Fields("bn de es fr hi it ja ko pt-br ru ur zh-cn")

func TestTheGlossaryRollsOutToTwelveRegions(t *testing.T) {
	t.Parallel()
	english, apertium := testenv.Corpus(t, "glossary", "content", "en"), testenv.Program(t, "apertium")
	testenv.Program(t, "tf-extract") // Transfuse, without which Apertium moves words out of links
	settings := "language: en\nlayout:\n  master: content/en/{page}.{ext}\n  region: content/{region}/{page}.{ext}\ngroups: {admins: [ops]}\n" +
		"translator: pseudo\ntranslators:\n  machine: {type: command, command: [" + apertium + ", -u, -f, html-noent, eng-spa]}\nregions:\n"
	for _, region := range glossaryRegions {
		settings += fmt.Sprintf("  %s: {approvers: %[1]s1}\n", region)
	}
	s := story{sitetest.New(t, strings.Replace(settings, "es1}", "es1, translator: machine}", 1))}
	s.check(os.CopyFS(s.Path("content/en"), os.DirFS(english)))
	s.Must("sync")
	masters := s.tree("content/en")

	for _, region := range glossaryRegions {
		approve := []string{"approve", "--as", region + "1"}
		for _, it := range sitetest.JSON[[]desk.Item](s.Site, "inbox", "--as", region+"1") {
			approve = append(approve, string(it.ID))
			if it.Region != region {
				t.Errorf("%s1 has %s", region, it.Page)
			}
			for _, c := range it.Checks {
				if c.Level == desk.Block {
					t.Errorf("%s: %s: %s", it.Page, c.Check, c.Message)
				}
			}
		}
		s.Must(approve...)
		if live := s.tree("published/content/" + region); len(live) != len(masters) || !maps.Equal(live, s.tree("content/"+region)) {
			t.Errorf("%s: %d of %d pages are live, or not as they were approved", region, len(live), len(masters))
		}
	}

	opaque := regexp.MustCompile("\\]\\([^)\\s]+\\)|`[^`\n]+`|\\{\\{[<%] */?\\w+")
	found := 0
	for name, master := range masters {
		want, got := opaque.FindAllString(master, -1), opaque.FindAllString(s.Read("published/content/es/"+name), -1)
		found += len(want)
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s has the links, code and shortcodes\n%q, want\n%q", name, got, want)
		}
	}
	if found < 100 {
		t.Errorf("only %d links, code spans and shortcodes were compared", found)
	}
	s.wantText("published/content/es/container.md", " proceso ", "{{")
	s.Must("verify")
}

func TestTheGlossaryIsAdoptedAndItsEditsReplayed(t *testing.T) {
	t.Parallel()
	corpus := story{&sitetest.Site{TB: t, Dir: testenv.Corpus(t, "glossary")}}
	s := bareStory(t)
	s.check(os.CopyFS(s.Path("content"), os.DirFS(corpus.Path("content"))))
	edits := map[string]string{} // each edit's page, and its folder
	for name, before := range corpus.tree("edits") {
		if dir, file := path.Split(name); file == "before.md" {
			page := strings.TrimSuffix(dir[2:], "/") + ".md"
			edits[page] = "edits/" + dir
			s.Write("content/en/"+page, before)
		}
	}
	s.shell(`git init -qb main; git add -A; GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -qm site
		printf '\\nA node is a machine.\\n' >> content/en/nodes.md; git commit -qam later`)
	original := s.tree("content")
	s.initAsOps("translator: counted\ntranslators:\n  counted: {type: command, command: [tee, -a, asked.txt]}\n")
	adoption := sitetest.JSON[desk.Adoption](s.Site, "adopt")
	if len(original) != 429 || len(edits) != 7 || !maps.Equal(s.tree("content"), original) || s.Read("asked.txt") != "" || len(s.instances()) > 0 {
		t.Fatal("adoption changed a page, called the translator or started a review")
	}
	if !maps.Equal(s.tree("published/content"), original) {
		t.Error("what is live is not the site as it was")
	}
	var live, orphaned, missing, unaligned, stale []string
	for _, r := range adoption.Regions {
		live, orphaned, missing = append(live, r.Live...), append(orphaned, r.Orphaned...), append(missing, r.Missing...)
		unaligned, stale = append(unaligned, r.Unaligned...), append(stale, r.Stale...)
	}
	if len(live) != 384 || len(orphaned) != 5 || len(missing) != 68 || 4*len(unaligned) > len(live) || !slices.Contains(stale, "/content/fr/nodes.md") || len(stale) > 12 {
		t.Errorf("%d live, %d orphaned, %d missing, %d unaligned, %d stale", len(live), len(orphaned), len(missing), len(unaligned), len(stale))
	}
	if listed := strings.Count(s.Must("pages"), "unaligned"); listed != len(unaligned) {
		t.Errorf("pages shows %d of the %d unaligned copies", listed, len(unaligned))
	}

	for _, page := range slices.Sorted(maps.Keys(edits)) {
		s.Write("asked.txt", "")
		s.Write("content/en/"+page, corpus.Read(edits[page]+"after.md"))
		s.Must("sync")
		if addsNoWords := page == "devops.md" || page == "cloud-native-apps.md" || page == "virtual-machine.md"; addsNoWords != (s.Read("asked.txt") == "") {
			t.Errorf("%s sent the translator %q", page, s.Read("asked.txt"))
		}
		for _, region := range glossaryRegions {
			if was, had := original[region+"/"+page]; had {
				s.wantWordsKept("/content/"+region+"/"+page, was, slices.Contains(unaligned, "/content/"+region+"/"+page))
			} else if s.Read("content/"+region+"/"+page) != "" {
				t.Errorf("%s/%s was missing, and has been made unasked", region, page)
			}
		}
	}

	added := strings.TrimSpace(corpus.Read(edits["service-mesh.md"] + "after.md"))
	added = added[len(added)-30:]
	for _, region := range strings.Fields("de fr es it ko zh-cn hi bn") {
		s.wantText("content/"+region+"/service-mesh.md", strings.TrimSpace(original[region+"/service-mesh.md"]), added)
	}
	if s.Read("content/ja/service-mesh.md") != original["ja/service-mesh.md"] {
		t.Error("the Japanese had the new paragraphs, and got them again")
	}
	for name, live := range s.tree("published/content") {
		if !strings.HasPrefix(name, "en/") && live != original[name] {
			t.Errorf("%s changed on the live site, with no approval", name)
		}
	}
}

// wantWordsKept checks an adopted copy after its master's edit. It is in review,
// where the reviewer sees all that it said, or else it is live as it was.
func (s story) wantWordsKept(page, was string, unaligned bool) {
	s.Helper()
	review := sitetest.JSON[desk.Review](s.Site, "show", page)
	outdated := slices.ContainsFunc(review.Item.Checks, func(c desk.Check) bool { return c.Check == "outdated" })
	if changed := s.Read(page) != was; unaligned && (changed || !outdated) || changed && review.Item.ID == "" {
		s.Errorf("%s: unaligned %v, changed %v, outdated %v, item %q", page, unaligned, changed, outdated, review.Item.ID)
	}
	shown := review.Raw
	for _, row := range review.Rows {
		shown += " " + row.Previous.String()
		for _, span := range row.TargetDiff {
			shown += " " + span.Text
		}
	}
	prose := regexp.MustCompile(`\]\([^)]*\)`).ReplaceAllString(was, " ")
	for _, word := range regexp.MustCompile(`\pL+`).FindAllString(prose, -1) {
		if !strings.Contains(shown, word) {
			s.Errorf("%s has lost the word %q", page, word)
			return
		}
	}
}
