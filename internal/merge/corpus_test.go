package merge

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/page"
	"github.com/signoff/signoff/internal/testenv"
)

func read(t testing.TB, path ...string) *page.Page {
	t.Helper()
	name := testenv.Corpus(t, append([]string{"glossary"}, path...)...)
	src, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, filepath.Base(name), string(src))
}

// translations returns the languages that have a page.
func translations(t testing.TB, name string) []string {
	paths, _ := filepath.Glob(testenv.Corpus(t, "glossary", "content", "*", name))
	var languages []string
	for _, p := range paths {
		if language := filepath.Base(filepath.Dir(p)); language != "en" {
			languages = append(languages, language)
		}
	}
	return languages
}

func englishPages(t testing.TB) []string {
	paths, _ := filepath.Glob(testenv.Corpus(t, "glossary", "content", "en", "*.md"))
	for i, p := range paths {
		paths[i] = filepath.Base(p)
	}
	return paths
}

func TestMostOfTheGlossaryAligns(t *testing.T) {
	pairs, aligned := 0, 0
	for _, name := range englishPages(t) {
		for _, language := range translations(t, name) {
			if pairs++; !stored(t, Align(read(t, "content", "en", name), read(t, "content", language, name), Target{})).Lineage.Unaligned {
				aligned++
			}
		}
	}
	if t.Logf("%d of %d translations are aligned", aligned, pairs); aligned*4 < pairs*3 || pairs == 0 {
		t.Error("that is under 75%")
	}
}

// The translation of another page has the same skeleton, and none of the content.
func TestTranslationsOfOtherPagesSeldomAlign(t *testing.T) {
	names, pairs, aligned := englishPages(t), 0, 0
	for i, name := range names {
		for _, language := range translations(t, name) {
			if pairs++; !Align(read(t, "content", "en", names[(i+7)%len(names)]), read(t, "content", language, name), Target{}).Lineage.Unaligned {
				aligned++
			}
		}
	}
	if t.Logf("%d of %d mismatched pages are aligned", aligned, pairs); aligned*10 > pairs {
		t.Error("that is over 10%")
	}
}

func TestTheGlossarysRealEdits(t *testing.T) {
	for _, edit := range []string{"1-service-mesh", "2-cloud-computing", "3-containerization", "4-cloud-native-apps", "5-observability", "6-virtual-machine", "7-devops"} {
		name := edit[2:] + ".md"
		before, after := read(t, "edits", edit, "before.md"), read(t, "edits", edit, "after.md")
		for _, language := range translations(t, name) {
			t.Run(edit+"/"+language, func(t *testing.T) {
				target := Target{Name: name, Language: language}
				c := Align(before, read(t, "content", language, name), target)
				next, flagged, err := Roll(c, after, target)
				if err != nil {
					t.Fatal(err)
				}
				old, merged := string(c.Page.Source), string(next.Page.Source)
				t.Logf("unaligned %v, written %v, %d to translate, flags %v", c.Lineage.Unaligned, old != merged, len(Sources(next)), checks(next))
				if next.Lineage.Outdated && (old != merged || !flagged) || c.Lineage.Unaligned && !next.Lineage.Outdated {
					t.Error("a copy that cannot follow must keep its bytes and be flagged")
				}
				keepsEveryWord(t, c, next)
				switch {
				case edit[0] == '4' || edit[0] == '7':
					if len(Sources(next)) > 0 || strings.Contains(merged, "coupled-architectures/") && !flagged {
						t.Errorf("the link was not carried over: %q", Sources(next))
					}
				case edit[0] == '1' && language == "ja":
					if old != merged || len(Sources(next)) > 0 {
						t.Errorf("got duplicates:\n%s", merged)
					}
				case edit[0] == '1':
					_, added, _ := strings.Cut(string(after.Source), "technical debt.\n")
					if want := strings.TrimSpace(old) + " " + added; !slices.Equal(strings.Fields(merged), strings.Fields(want)) || len(Sources(next)) != 2 {
						t.Errorf("the new paragraphs are not in place:\n%s", merged)
					}
				}
			})
		}
	}
}

func checks(c Copy) []string {
	var names []string
	for _, f := range Flags(c) {
		names = append(names, f.Check)
	}
	return names
}

// keepsEveryWord checks that each segment is still in the page, or can be had back.
func keepsEveryWord(t *testing.T, c, next Copy) {
	var kept []string
	for i, s := range next.Page.Segments {
		previous, _ := next.Previous(i)
		kept = append(kept, s.Text.XML(), previous.XML())
	}
	for _, v := range next.Lineage.Removed {
		kept = append(kept, v.Text.text(next.Page).XML())
	}
	for _, s := range c.Page.Segments {
		if !slices.Contains(kept, s.Text.XML()) {
			t.Errorf("lost %q", s.Text.XML())
		}
	}
}
