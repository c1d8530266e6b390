package check

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/testenv"
	"github.com/signoff/signoff/internal/text/lists"
)

// A labelled pair is a row of a file of sentences, with what the checks make of it.
type labelled struct {
	languages, source, target, label string
	found                            []desk.Check
}

func (p labelled) isRight() bool { return strings.HasPrefix(p.label, "ok") }
func (p labelled) isWrong() bool { return !p.isRight() }
func (p labelled) alarms() bool  { return len(p.found) > 0 }
func (p labelled) blocks() bool {
	return slices.ContainsFunc(p.found, func(c desk.Check) bool { return c.Level == desk.Block })
}

func hasLabel(labels ...string) func(labelled) bool {
	return func(p labelled) bool { return slices.Contains(labels, p.label) }
}

func readPairs(t *testing.T, path string) (pairs []labelled) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		f := strings.Split(line, "\t")
		pairs = append(pairs, labelled{f[0], f[1], f[2], f[3], checker(f[0], Rules{}).Segment(Text{Prose: f[1]}, Text{Prose: f[2]})})
	}
	return pairs
}

// rate returns and logs the percentage of the chosen pairs that pass a test.
func rate(t *testing.T, what string, pairs []labelled, chosen, test func(labelled) bool) float64 {
	t.Helper()
	pairs = lists.Filter(pairs, chosen)
	if len(pairs) == 0 {
		t.Fatalf("%s: no pairs", what)
	}
	n := lists.Count(pairs, test)
	t.Logf("%s: %d of %d, %.1f%%", what, n, len(pairs), share(n, len(pairs)))
	return share(n, len(pairs))
}

// logErrors logs the false alarms, and how many mistakes of each kind were caught.
func logErrors(t *testing.T, pairs []labelled) {
	t.Helper()
	kinds := map[string]bool{}
	for _, p := range pairs {
		if p.isRight() && p.alarms() {
			t.Logf("false alarm: %s: %s → %s: %s", p.languages, p.source, p.target, said(p.found))
		} else if p.isWrong() {
			kinds[p.label] = true
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		rate(t, kind, pairs, hasLabel(kind), labelled.alarms)
	}
}

func TestCorpusRetail(t *testing.T) {
	measureRetail(t, readPairs(t, testenv.Corpus(t, "checks", "retail.tsv")))
}

func TestFreshSentences(t *testing.T) { measureRetail(t, readPairs(t, "testdata/fresh.tsv")) }

func measureRetail(t *testing.T, pairs []labelled) {
	t.Helper()
	logErrors(t, pairs)
	if rate(t, "caught", pairs, labelled.isWrong, labelled.alarms) < 85 {
		t.Error("want at least 85% caught")
	}
	if rate(t, "prices blocked", pairs, hasLabel("price", "percent", "currency"), labelled.blocks) < 100 {
		t.Error("want every changed price, percentage and currency blocked")
	}
	if rate(t, "false alarms", pairs, labelled.isRight, labelled.alarms) >= 3 || rate(t, "false blocks", pairs, labelled.isRight, labelled.blocks) > 0 {
		t.Error("want alarms on under 3% of right pairs, and no block")
	}
}

func TestCorpusNews(t *testing.T) {
	pairs := readPairs(t, testenv.Corpus(t, "checks", "news.tsv"))
	logErrors(t, pairs)
	if rate(t, "alarms", pairs, labelled.isRight, labelled.alarms) >= 5 || rate(t, "blocks", pairs, labelled.isRight, labelled.blocks) >= 1 {
		t.Error("want alarms under 5%, and blocks under 1%")
	}
}

func TestCorpusDemetr(t *testing.T) {
	pairs := readPairs(t, testenv.Corpus(t, "checks", "demetr.tsv"))
	logErrors(t, pairs)
	rate(t, "caught", pairs, labelled.isWrong, labelled.alarms)
	rate(t, "false alarms", pairs, labelled.isRight, labelled.alarms)
	if rate(t, "numbers caught", pairs, hasLabel("number"), labelled.alarms) < 87 {
		t.Error("want at least 87% of changed numbers caught")
	}
}

// pofilter returns the pairs with what translate-toolkit's pofilter finds, given these options.
func pofilter(t *testing.T, pairs []labelled, options ...string) []labelled {
	t.Helper()
	program, dir := testenv.Program(t, "pofilter"), t.TempDir()
	pairs = slices.Clone(pairs)
	files := map[string]string{}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
	for i, p := range pairs {
		pairs[i].found = nil
		target := p.languages[strings.Index(p.languages, ">")+1:]
		files[target] += fmt.Sprintf("\nmsgctxt \"%d\"\nmsgid \"%s\"\nmsgstr \"%s\"\n", i, quote(p.source), quote(p.target))
	}
	for language, units := range files {
		path := filepath.Join(dir, language+".po")
		if err := os.WriteFile(path, []byte("msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\n"+units), 0o600); err != nil {
			t.Fatal(err)
		}
		out, err := exec.CommandContext(t.Context(), program, append(options, "--progress=none", "--language="+strings.ReplaceAll(language, "-", "_"), path)...).Output()
		if err != nil {
			t.Fatalf("pofilter: %v", err)
		}
		for line := range strings.Lines(string(out)) {
			if i, err := strconv.Atoi(strings.Trim(strings.TrimPrefix(line, "msgctxt"), " \"\n")); err == nil && strings.HasPrefix(line, "msgctxt") {
				pairs[i].found = []desk.Check{{Level: desk.Warn}}
			}
		}
	}
	return pairs
}

// The checks must tell wrong pairs from right ones better than pofilter does, with all of its tests or with those of content.
func TestCorpusBesidePofilter(t *testing.T) {
	content := strings.Fields("-t numbers -t unchanged -t untranslated -t acronyms -t sentencecount -t short -t long -t urls -t emails -t doublewords")
	for _, path := range []string{testenv.Corpus(t, "checks", "retail.tsv"), testenv.Corpus(t, "checks", "news.tsv"), testenv.Corpus(t, "checks", "demetr.tsv"), "testdata/fresh.tsv"} {
		pairs := readPairs(t, path)
		margin := func(who string, pairs []labelled) (caught float64) {
			who = filepath.Base(path) + ", " + who
			if slices.ContainsFunc(pairs, hasLabel("number")) {
				rate(t, who+", numbers caught", pairs, hasLabel("number"), labelled.alarms)
			}
			if slices.ContainsFunc(pairs, labelled.isWrong) {
				caught = rate(t, who+", caught", pairs, labelled.isWrong, labelled.alarms)
			}
			return caught - rate(t, who+", false alarms", pairs, labelled.isRight, labelled.alarms)
		}
		if margin("signoff", pairs) <= max(margin("pofilter", pofilter(t, pairs)), margin("pofilter's content tests", pofilter(t, pairs, content...))) {
			t.Errorf("%s: pofilter does as well", path)
		}
	}
}
