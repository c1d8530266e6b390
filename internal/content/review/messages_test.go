package review

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

var update = flag.Bool("update", false, "rewrite what the scenarios in testdata expect")

// A life is that of one copy of a file of messages. Each section of a scenario is a step:
//
//	case NAME FILE LANGUAGE [KEY…]  start afresh; all keys are translated unless some are named
//	master, change      roll out this master, or the last with "old => new" replacements
//	adopt, edit         align this copy; a person saves the copy with replacements
//	translate           answer by "source => answer" lines, and the rest in capitals
//	add                 word the rows of lacking forms, by "label => text" lines
//	accept              approve
//	file, checks, sources, pairs, rows  compare
type life struct {
	*testing.T
	target   merge.Target
	options  page.Options
	settings *site.Settings
	copy     merge.Copy
}

func TestMessages(t *testing.T) {
	files, _ := filepath.Glob("testdata/messages_*.txt")
	if len(files) == 0 {
		t.Fatal("no scenarios")
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for steps := archive.Files; len(steps) > 0; {
			n := 1
			for n < len(steps) && !strings.HasPrefix(steps[n].Name, "case ") {
				n++
			}
			head := strings.Fields(steps[0].Name)
			t.Run(head[1], func(t *testing.T) { newLife(t, head[2], head[3], head[4:]).run(steps[1:n]) })
			steps = steps[n:]
		}
		if *update {
			if err := os.WriteFile(file, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func newLife(t *testing.T, name, language string, keys []string) *life {
	s, err := site.Parse([]byte(layout + "regions: {own: {language: " + language + "}}\nchecks: {language: off}\n"))
	if err != nil {
		t.Fatal(err)
	}
	if len(keys) == 0 {
		keys = []string{"*"}
	}
	return &life{T: t, target: merge.Target{Name: name, Language: language}, options: page.Options{Keys: keys}, settings: s}
}

func (l *life) run(steps []txtar.File) {
	for i, step := range steps {
		switch got, compares := l.report(step.Name); {
		case !compares:
			l.act(step.Name, string(step.Data))
		case *update:
			steps[i].Data = []byte(got)
		case got != string(step.Data):
			l.Fatalf("step %d, %s: got\n%s\nwant\n%s", i+1, step.Name, got, step.Data)
		}
	}
}

func (l *life) parse(src string) *page.Page {
	p, err := page.Parse(l.target.Name, []byte(src), l.options)
	if err != nil {
		l.Fatalf("%v\n%s", err, src)
	}
	return p
}

func (l *life) replaced(p *page.Page, replacements string) string {
	src := string(p.Source)
	for line := range strings.Lines(replacements) {
		old, now, _ := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), `\n`, "\n"), " =>")
		if !strings.Contains(src, old) {
			l.Fatalf("no %q in\n%s", old, src)
		}
		src = strings.ReplaceAll(src, old, strings.TrimPrefix(now, " "))
	}
	return src
}

func (l *life) act(verb, body string) {
	var err error
	switch verb {
	case "change":
		body = l.replaced(l.copy.Master, body)
		fallthrough
	case "master":
		if l.copy.Page == nil {
			l.copy, err = merge.New(l.parse(body), l.target)
		} else {
			l.copy, _, err = merge.Roll(l.copy, l.parse(body), l.target)
		}
	case "adopt":
		l.copy = merge.Align(l.copy.Master, l.parse(body), l.target)
	case "edit":
		l.copy = merge.Saved(l.parse(l.replaced(l.copy.Page, body)), "ana", []merge.Copy{l.copy})
	case "translate":
		l.translate(body)
	case "add":
		l.addForms(body)
	case "accept":
		l.copy = merge.Accepted(l.copy)
	default:
		l.Fatalf("unknown step %q", verb)
	}
	if err != nil || l.copy.Lineage.Unaligned {
		l.Fatalf("%s: unaligned, or %v", verb, err)
	}
	l.copy = merge.Restore(l.copy.Master, l.parse(string(l.copy.Page.Source)), l.copy.Lineage) // as it comes from the store
}

func (l *life) addForms(lines string) {
	for line := range strings.Lines(lines) {
		label, text, _ := strings.Cut(strings.TrimSpace(line), " => ")
		rows := Rows(l.copy, Background{}, nil, l.settings, "own")
		i := slices.IndexFunc(rows, func(r desk.Row) bool { return r.Label == label && r.Lack != nil })
		if i < 0 {
			l.Fatalf("no row lacks %s", label)
		}
		var err error
		if l.copy, err = merge.AddForm(l.copy, rows[i].Lack.Segment, rows[i].Lack.Category, text, "ana"); err != nil {
			l.Fatal(err)
		}
	}
}

func TestFormsAreAlikeInAFileWithABOMAndCRLF(t *testing.T) {
	windows := func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }
	for name, master := range map[string]string{
		"a.json": "{\n  \"hats_one\": \"{{count}} hat\",\n  \"hats_other\": \"{{count}} hats\"\n}\n",
		"a.yml":  "hats_one: one hat\nhats_other: |\n  %{count} hats\n  for you\n",
		"a.toml": "[hats]\none = 'One hat' # only one\nother = '{{ .Count }} hats'\n",
	} {
		for _, language := range []string{"ru", "ja"} {
			file := func(saved func(string) string) string {
				l := newLife(t, name, language, nil)
				l.act("master", saved(master))
				l.act("translate", "")
				l.act("change", " hat =>  cap")
				l.act("translate", "")
				return string(l.copy.Page.Source)
			}
			clean := file(strings.Clone)
			if got := file(windows); got != windows(clean) || strings.Contains(clean, "few") != (language == "ru") {
				t.Errorf("%s in %s: got %q, and from a clean file %q", name, language, got, clean)
			}
		}
	}
}

var (
	tagOrWord = regexp.MustCompile(`<[^>]*>|&\w+;|\pL+`)
	counted   = regexp.MustCompile(`>([\d.]+)</g> (\pL+)`)
	// endings stand for grammar: the word after a sample shows which number it was asked for with.
	endings = map[string]string{"0": "zero", "2": "two", "3": "three", "5": "five", "11": "eleven", "21": "twenty", "100": "hundred", "1.5": "half", "1000000": "million"}
)

func (l *life) translate(given string) {
	answers := map[string]merge.Answer{}
	for _, source := range merge.Sources(l.copy) {
		xml := tagOrWord.ReplaceAllStringFunc(source, func(s string) string {
			if s[0] == '<' || s[0] == '&' {
				return s
			}
			return strings.ToUpper(s)
		})
		xml = counted.ReplaceAllStringFunc(xml, func(s string) string { return s + endings[counted.FindStringSubmatch(s)[1]] })
		answers[source] = merge.Answer{XML: xml, Wording: merge.Machine}
	}
	for line := range strings.Lines(given) {
		source, answer, _ := strings.Cut(strings.TrimSpace(line), " => ")
		if _, ok := answers[source]; !ok {
			l.Fatalf("%q is not among %q", source, merge.Sources(l.copy))
		}
		answers[source] = merge.Answer{XML: answer, Wording: merge.Machine}
	}
	l.copy, _ = merge.Translate(l.copy, l.target, answers)
}

func (l *life) report(verb string) (report string, compares bool) {
	var b strings.Builder
	switch verb {
	case "file":
		b.Write(l.copy.Page.Source)
	case "checks":
		for _, line := range said(Checks(l.copy, Background{}, l.settings, "own")) {
			fmt.Fprintln(&b, line)
		}
	case "sources":
		for _, source := range merge.Sources(l.copy) {
			fmt.Fprintln(&b, source)
		}
	case "pairs":
		for _, p := range merge.Pairs(l.copy) {
			fmt.Fprintln(&b, p.Source, "=>", p.Target)
		}
	case "rows":
		for _, r := range Rows(l.copy, Background{}, nil, l.settings, "own") {
			fmt.Fprintf(&b, "%s: %s => %s\n", r.Name(), r.Source, r.Target)
			if _, typed, _ := r.SplitEditable(); typed != r.Target.String() {
				fmt.Fprintf(&b, "  edited as %s\n", typed)
			}
		}
	default:
		return "", false
	}
	return b.String(), true
}
