package sampledata

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/test/testenv"
)

func settings(t *testing.T, dir string) *site.Settings {
	t.Helper()
	s, err := site.Parse([]byte(read(t, filepath.Join(dir, settingsFile))))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func parse(t *testing.T, name string) *page.Page {
	t.Helper()
	p, err := page.Parse(name, []byte(read(t, name)), page.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestPeopleAreTheSettings(t *testing.T) {
	dir := written(t)
	s, people := settings(t, dir), People()
	if len(s.Regions) != 13 || len(people) != 16 || people[0].Handle != "fr1" {
		t.Fatalf("%d regions, people %v", len(s.Regions), people)
	}
	for i, r := range s.Regions {
		if !slices.Contains(s.Members(r.Approvers), people[i].Handle) {
			t.Errorf("%s does not approve for %s", people[i].Handle, r.Name)
		}
	}
	for _, p := range people {
		if s.People[p.Handle].Name == "" {
			t.Errorf("%s has no name", p.Handle)
		}
	}
	for _, name := range masters(dir) {
		if p := parse(t, name); !slices.Contains(people, Person{p.Author(), "the author"}) || p.Campaign() == "" || p.Language() != "en" {
			t.Errorf("%s has %v", name, p.All())
		}
	}
}

// translatedRegions returns the regions that follow the master, each of which has a memory.
func translatedRegions(s *site.Settings) []site.Region {
	return slices.DeleteFunc(slices.Clone(s.Regions), func(r site.Region) bool { return r.From != "" })
}

// translate fills a master from the memory, and strikes what it used off unused.
func translate(t *testing.T, master *page.Page, memory map[string]string, unused map[string]bool) *page.Page {
	t.Helper()
	texts := map[int]page.Text{}
	for i, s := range master.Segments {
		answer, ok := memory[s.Text.XML()]
		text, err := s.Text.Fill(answer)
		if !ok || err != nil {
			t.Fatalf("%s: in memory: %v, fills: %v", s.Text.XML(), ok, err)
		}
		texts[i] = text
		delete(unused, s.Text.XML())
	}
	translated, failed := master.Replace(texts)
	if failed != nil {
		t.Fatalf("%s: %v", master.Name, failed)
	}
	return translated
}

func flagged(c *check.Checker, master, translated *page.Page) (names []string) {
	for i, s := range translated.Segments {
		found := c.Language(check.Text{}, check.TextOf(s.Text))
		if i < len(master.Segments) {
			found = c.Segment(check.TextOf(master.Segments[i].Text), check.TextOf(s.Text))
		}
		for _, f := range found {
			names = append(names, f.Check)
		}
	}
	return names
}

func TestExactlyThePlantedMistakesAreFlaggedAndFixed(t *testing.T) {
	testenv.Slow(t)
	dir := written(t)
	if _, err := PushCampaign(dir); err != nil {
		t.Fatal(err)
	}
	s, found := settings(t, dir), 0
	for _, r := range translatedRegions(s) {
		var memory struct {
			Label    string
			Segments map[string]string
		}
		if err := yaml.Unmarshal([]byte(read(t, filepath.Join(dir, s.Memory, r.Language+".yaml"))), &memory); err != nil || memory.Label != "model-written" {
			t.Fatalf("%s: label %q, %v", r.Language, memory.Label, err)
		}
		unused := map[string]bool{}
		for source := range memory.Segments {
			unused[source] = true
		}
		c := check.New(check.Rules{Source: language.English, Target: language.MustParse(r.Language), Keep: s.Glossary.Keep, Terms: s.Glossary.For(r.Language)})
		for _, name := range masters(dir) {
			master, path := parse(t, name), contentDir+r.Name+"/campaigns/"+filepath.Base(name)
			translated := translate(t, master, memory.Segments, unused)
			var want []string
			for _, m := range author().Mistakes {
				if m.Region == r.Name && m.Page == filepath.Base(name) {
					want = append(want, m.Check)
				}
			}
			got := flagged(c, master, translated)
			found += len(got)
			if !slices.Equal(got, want) {
				t.Errorf("%s: flagged %v, want %v", path, got, want)
			}
			mistake, _ := MistakeIn(path, string(translated.Source))
			answer, err := Fix(path, string(translated.Source), []Note{{Text: mistake.Reason}})
			save(t, filepath.Join(dir, path), answer.Source)
			if got := flagged(c, master, parse(t, filepath.Join(dir, path))); err != nil || got != nil || len(answer.Changes) != len(want) {
				t.Errorf("%s: %+v, %v: flagged %v", path, answer, err, got)
			}
		}
		if len(unused) > 0 {
			t.Errorf("%s: no page has %v", r.Language, unused)
		}
	}
	if found != len(author().Mistakes) {
		t.Errorf("%d flagged, %d planted", found, len(author().Mistakes))
	}
}

func TestEveryWrongPriceAndPercentageBlocks(t *testing.T) {
	dir, planted := written(t), 0
	for _, r := range translatedRegions(settings(t, dir)) {
		var memory struct{ Segments map[string]string }
		if err := yaml.Unmarshal([]byte(read(t, filepath.Join(dir, "memory", r.Language+".yaml"))), &memory); err != nil {
			t.Fatal(err)
		}
		c := check.New(check.Rules{Source: language.English, Target: language.MustParse(r.Language)})
		for source, target := range memory.Segments {
			source, target = withoutTags.Replace(source), withoutTags.Replace(target)
			if !strings.ContainsAny(source, "€%") || c.Numbers(check.Text{Prose: source}, check.Text{Prose: target}) != nil {
				continue
			}
			for _, wrong := range withOneDigitWrong(target) {
				planted++
				found := c.Numbers(check.Text{Prose: source}, check.Text{Prose: wrong})
				if len(found) == 0 || found[len(found)-1].Level != "block" {
					t.Errorf("%s: %q for %q: %v", r.Language, wrong, source, found)
				}
			}
		}
	}
	t.Logf("%d planted", planted)
	if planted < 1000 {
		t.Error("too few to tell")
	}
}

var withoutTags = strings.NewReplacer(`<g id="1">`, "", "</g>", "")

// withOneDigitWrong returns text with each digit replaced by each other of its script.
func withOneDigitWrong(text string) (all []string) {
	for _, digits := range []string{"0123456789", "٠١٢٣٤٥٦٧٨٩", "二三四五六七八九"} {
		for i, right := range text {
			for _, wrong := range digits {
				if wrong != right && strings.ContainsRune(digits, right) {
					all = append(all, text[:i]+string(wrong)+text[i+len(string(right)):])
				}
			}
		}
	}
	return all
}
