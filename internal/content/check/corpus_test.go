package check

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/language"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/testenv"
)

// A pair is a segment of a real translation beside its master's.
type pair struct {
	region, page   string
	checker        *Checker
	source, target Text
}

// corpusPairs returns the segments of the translations that match their master
// block for block: the same kinds of segment in the same order.
func corpusPairs(t *testing.T) (pairs []pair) {
	root := testenv.Corpus(t, "glossary", "content")
	parse := func(region, name string) *page.Page {
		src, err := os.ReadFile(filepath.Join(root, region, name))
		if err != nil {
			return nil
		}
		p, err := page.Parse(name, src, page.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	masters, _ := filepath.Glob(filepath.Join(root, "en", "*.md"))
	pages := 0
	for _, region := range strings.Fields("bn de es fr hi it ja ko pt-br ru ur zh-cn") {
		rules := Rules{Source: language.English, Target: language.MustParse(region), Region: region, Terms: map[string]string{},
			Keep: strings.Fields("Kubernetes CNCF DevOps Netflix Linux Docker GitHub Slack Amazon Google Microsoft YouTube")}
		first := len(pairs)
		for _, name := range masters {
			name = filepath.Base(name)
			master, translated := parse("en", name), parse(region, name)
			if translated == nil {
				continue
			}
			// The site is a glossary, so its titles are each language's own terms.
			if master.Get("status") != "" && !strings.HasPrefix(name, "_") && !strings.ContainsAny(master.Title(), "(") {
				term, _, _ := strings.Cut(strings.ReplaceAll(translated.Title(), "（", "("), "(")
				rules.Terms[master.Title()] = strings.TrimSpace(term)
			}
			if !slices.EqualFunc(master.Segments, translated.Segments, func(a, b page.Segment) bool { return a.Kind == b.Kind && a.Depth == b.Depth }) {
				continue
			}
			pages++
			for i, s := range master.Segments {
				pairs = append(pairs, pair{region, name, nil, TextOf(s.Text), TextOf(translated.Segments[i].Text)})
			}
		}
		checker := New(rules)
		for i := first; i < len(pairs); i++ {
			pairs[i].checker = checker
		}
	}
	t.Logf("%d segments of %d pages", len(pairs), pages)
	if len(pairs) < 1000 {
		t.Fatal("too few to measure on")
	}
	return pairs
}

func share(n, of int) float64 { return 100 * float64(n) / float64(of) }

// Every alarm counts as false here, though the corpus has real mistakes, but
// for two kinds that are reported apart. Many translations are older than their
// master and do link to other pages; and no translator was given our terms.
func TestCorpusFalseAlarms(t *testing.T) {
	pairs := corpusPairs(t)
	for _, c := range []struct {
		name string
		run  func(*Checker, Text, Text) []desk.Check
		most float64
	}{
		{"number", (*Checker).Numbers, 0.25},
		{"code, unit, weekday, qualifier, negation and condition", wordingAlone, 0.05},
		{"link, to the same pages", linksToSamePages, 0.05},
		{"link, all", (*Checker).Links, 5.6},
		{"glossary, names", namesAlone, 0.7},
		{"glossary, names and titles as terms", (*Checker).Glossary, 3.8},
		{"length", (*Checker).Length, 0.95},
		{"language", (*Checker).Language, 0.1},
	} {
		alarms := 0
		for _, p := range pairs {
			if c.run(p.checker, p.source, p.target) != nil {
				alarms++
			}
		}
		t.Logf("%s: %d alarms, %.2f%%", c.name, alarms, share(alarms, len(pairs)))
		if share(alarms, len(pairs)) >= c.most {
			t.Errorf("%s: want under %v%%", c.name, c.most)
		}
	}
}

// linksToSamePages checks the segments whose links end in the same names.
func linksToSamePages(c *Checker, source, target Text) []desk.Check {
	names := func(t Text) (names []string) {
		for _, link := range t.Links {
			link, _, _ = strings.Cut(link, "#")
			names = append(names, path.Base(link))
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
	if !slices.Equal(names(source), names(target)) {
		return nil
	}
	return c.Links(source, target)
}

func wordingAlone(c *Checker, source, target Text) []desk.Check {
	both := c.read(source, target)
	return slices.Concat(both.codes(), both.units(), both.weekdays(), both.qualifiers(), both.negations(), both.conditions())
}

func namesAlone(c *Checker, source, target Text) []desk.Check {
	return New(Rules{Keep: c.rules.Keep}).Glossary(source, target)
}

func TestCorpusPlantedNumbers(t *testing.T) {
	changed, appended, inWords, missed := 0, 0, 0, 0
	for _, p := range corpusPairs(t) {
		before := said(p.checker.Numbers(p.source, p.target))
		prose := []rune(withoutAddresses(p.target.Prose))
		for i, r := range prose {
			for step := rune(1); unicode.IsDigit(r) && step < 10; step++ {
				wrong, digit := p.target, words.FoldRune(r)-'0'
				prose[i] = r - digit + (digit+step)%10
				wrong.Prose, prose[i] = string(prose), r
				caught := said(p.checker.Numbers(p.source, wrong)) != before || p.checker.Codes(p.source, wrong) != nil
				if !strings.ContainsFunc(p.source.Prose, unicode.IsDigit) {
					inWords++
					if !caught {
						missed++
						t.Logf("%s/%s: missed %c for %c", p.region, p.page, []rune(wrong.Prose)[i], r)
					}
				} else if changed++; !caught {
					t.Errorf("%s/%s: missed %c for %c in %q", p.region, p.page, []rune(wrong.Prose)[i], r, wrong.Prose)
				}
			}
		}
		for _, plant := range [][3]string{{" €49.90", " 49,90 €", " 94,90 €"}, {" 30%", " 30 %", " 20 %"}} {
			blocks := func(figure string) bool {
				source, target := p.source, p.target
				source.Prose, target.Prose = source.Prose+plant[0], target.Prose+figure
				return strings.Contains(said(p.checker.Numbers(source, target)), "block")
			}
			appended++
			if !blocks(plant[2]) || blocks(plant[1]) && before == "" {
				t.Errorf("%s/%s: %q is not told from %q", p.region, p.page, plant[2], plant[1])
			}
		}
	}
	t.Logf("%d digits changed, %d wrong prices and percentages appended", changed, appended)
	t.Logf("where the source has only words: %d of %d missed", missed, inWords)
	if share(missed, inWords) > 2 {
		t.Error("want at most 2% missed")
	}
}

// cutSentences cuts prose after each full stop that the count of sentences agrees with.
func cutSentences(prose string) (all []string) {
	start := 0
	for i, r := range prose {
		end := i + len(string(r))
		if unicode.Is(unicode.Sentence_Terminal, r) && sentences(prose[start:]) == 1+sentences(prose[end:]) {
			all, start = append(all, prose[start:end]), end
		}
	}
	return all
}

func TestCorpusPlantedOmissions(t *testing.T) {
	planted, caught := map[int]int{}, map[int]int{}
	for _, p := range corpusPairs(t) {
		all := cutSentences(p.target.Prose)
		if len(all) < 2 || p.checker.Length(p.source, p.target) != nil {
			continue
		}
		for i := range all {
			n := min(len(all), 5)
			planted[n]++
			if p.checker.Length(p.source, Text{Prose: strings.Join(slices.Concat(all[:i], all[i+1:]), "")}) != nil {
				caught[n]++
			}
		}
	}
	for n, least := range []float64{2: 85, 3: 70, 4: 50, 5: 25} {
		if least > 0 {
			t.Logf("one sentence of %d: %d of %d, %.0f%%", n, caught[n], planted[n], share(caught[n], planted[n]))
			if share(caught[n], planted[n]) < least {
				t.Errorf("want at least %v%%", least)
			}
		}
	}
}

func TestCorpusPlantedLanguages(t *testing.T) {
	pairs := corpusPairs(t)
	checkers := map[string]*Checker{}
	for _, p := range pairs {
		checkers[p.region] = p.checker
	}
	planted, caught := 0, 0
	for _, p := range pairs {
		if len(strings.Fields(p.source.Prose)) < 10 {
			continue
		}
		for region, c := range checkers {
			wrong := p.target
			if region == p.region {
				wrong = p.source
			}
			planted++
			if c.Language(p.source, wrong) != nil {
				caught++
			}
		}
	}
	t.Logf("%d of %d, %.1f%%", caught, planted, share(caught, planted))
	if share(caught, planted) < 97 {
		t.Error("want at least 97%")
	}
}
