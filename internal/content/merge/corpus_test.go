package merge

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/test/testenv"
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
			pairs++
			if !stored(t, Align(read(t, "content", "en", name), read(t, "content", language, name), Target{})).Lineage.Unaligned {
				aligned++
			}
		}
	}
	t.Logf("%d of %d translations are aligned", aligned, pairs)
	if aligned*4 < pairs*3 || pairs == 0 {
		t.Error("that is under 75%")
	}
}

// The translation of another page has the same skeleton, and none of the content.
func TestTranslationsOfOtherPagesSeldomAlign(t *testing.T) {
	names, pairs, aligned := englishPages(t), 0, 0
	for i, name := range names {
		for _, language := range translations(t, name) {
			pairs++
			if !Align(read(t, "content", "en", names[(i+7)%len(names)]), read(t, "content", language, name), Target{}).Lineage.Unaligned {
				aligned++
			}
		}
	}
	t.Logf("%d of %d mismatched pages are aligned", aligned, pairs)
	if aligned*10 > pairs {
		t.Error("that is over 10%")
	}
}

func TestFewLabelledPairsAreWrong(t *testing.T) {
	data, err := os.ReadFile("testdata/pairs.tsv")
	if err != nil {
		t.Fatal(err)
	}
	labels, made, headings := map[string]int{}, 0, 0
	for line := range strings.Lines(string(data)) {
		if line[0] == '#' {
			continue
		}
		var language, name, label string
		var segment, source int
		if _, err := fmt.Sscan(line, &language, &name, &segment, &source, &label); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		c := Align(read(t, "content", "en", name), read(t, "content", language, name), Target{})
		switch o := c.Lineage.Segments[segment]; {
		case o.From == Local:
			continue
		case o.From != source && label != "wrong":
			label = "wrong"
		case label == "part" && !o.Loose:
			t.Errorf("%s/%s: segment %d is a part of its source, and could be overwritten", language, name, segment)
		}
		labels[label]++
		made++
		if c.Page.Segments[segment].Kind == page.Heading {
			headings++
		}
	}
	t.Logf("%d pairs, of which %d are headings: %v", made, headings, labels)
	if made < 380 || labels["wrong"]*100 >= made {
		t.Error("want under 1% wrong; if many of the pairs are no longer made, label a new sample")
	}
}

// The paragraph goes before the master's last heading, so its place in a
// translation is known in any language.
func TestAParagraphInsertedMidPageLandsInItsPlace(t *testing.T) {
	const added = "A [new paragraph](/new/) about 42 things."
	landed, claimed := 0, 0
	for _, name := range englishPages(t) {
		master, heading := read(t, "content", "en", name), none
		for j, s := range master.Segments {
			if s.Kind == page.Heading {
				heading = j
			}
		}
		if heading == none {
			continue
		}
		lines := strings.SplitAfter(string(master.Source), "\n")
		after := parse(t, name, strings.Join(slices.Insert(lines, master.Segments[heading].Line-1, "\n"+added+"\n\n"), ""))
		for _, language := range translations(t, name) {
			target := Target{Name: name, Language: language}
			c := Align(master, read(t, "content", language, name), target)
			at := holders(c.Lineage.Segments, len(master.Segments))[heading]
			if at == none {
				continue
			}
			next, _, err := Roll(c, after, target)
			if err != nil {
				t.Fatal(err)
			}
			rest := strings.Replace(string(next.Page.Source), added, "", 1)
			if !slices.Equal(strings.Fields(rest), strings.Fields(string(c.Page.Source))) {
				t.Errorf("%s/%s: more changed:\n%s", language, name, next.Page.Source)
			}
			switch got := holders(next.Lineage.Segments, len(after.Segments))[heading]; {
			case got != none && next.Lineage.Segments[got].Claimed:
				claimed++
			case got == none || got > at || next.Page.Raw(got) != added ||
				slices.ContainsFunc(c.Lineage.Segments[got:at], func(o Origin) bool { return o.From != Local }):
				t.Errorf("%s/%s: it is segment %d, and belongs before %d:\n%s", language, name, got, at, next.Page.Source)
			default:
				landed++
			}
		}
	}
	t.Logf("%d landed in place, %d were taken to be there already", landed, claimed)
	if landed < 250 || claimed*50 > landed {
		t.Error("too few landed")
	}
}

func TestTheGlossarysRealEdits(t *testing.T) {
	var copies, unaligned, caughtUp int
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
				copies++
				if c.Lineage.Unaligned {
					unaligned++
				}
				if edit[0] != '4' && edit[0] != '7' && old == merged && !flagged {
					t.Error("the edit was neither merged nor flagged")
				}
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
					caughtUp++
				}
			})
		}
	}
	t.Logf("%d copies, %d unaligned", copies, unaligned)
	if caughtUp != 8 {
		t.Errorf("%d stale translations of service-mesh, want 8", caughtUp)
	}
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

func TestMostOfTheGlossarysParagraphsPairBySentence(t *testing.T) {
	paragraphs, divided := 0, 0
	for _, name := range englishPages(t) {
		for _, language := range translations(t, name) {
			c := Align(read(t, "content", "en", name), read(t, "content", language, name), Target{})
			for i, o := range c.Lineage.Segments {
				if o.From == Local || o.Loose || len(sentence.Split(c.Master.Segments[o.From].Text)) == 1 {
					continue
				}
				paragraphs++
				if len(c.Sentences(i)) > 1 {
					divided++
				}
			}
		}
	}
	t.Logf("%d of %d paragraphs with several sentences are divided", divided, paragraphs)
	if divided*10 < paragraphs*8 || paragraphs == 0 {
		t.Error("that is under 80%")
	}
}
