package yamlfile

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

type sample struct {
	Title   string
	Workers int
	Enabled bool
	Delay   Duration `yaml:"retry_delay"`
	Regions map[string]struct{ Approvers List }
	Steps   []struct{ ID, Run string }
}

func TestErrorsNameLineCauseAndRemedy(t *testing.T) {
	for src, want := range map[string]string{
		"regions:\n  fr:\n    aprovers: a\n":                 `f.yaml:3: unknown key "aprovers"; did you mean "approvers"?`,
		"retryDelay: 2s":                                     `f.yaml:1: unknown key "retryDelay"; did you mean "retry_delay"?`,
		"steps:\n- {id: a}\n- {colour: b}\n":                 `f.yaml:3: unknown key "colour"; use one of id, run`,
		"steps:\n- {id:a}\n":                                 `f.yaml:2: unknown key "id:a"; put a space`,
		"title: a\nworkers: many\n":                          `f.yaml:2: "workers" must be a whole number, not "many"`,
		"```yaml\ntitle: a\n```\n":                           `f.yaml:1: a Markdown fence`,
		"title:\u00a0a\nworkers: 1\n":                        `f.yaml:1: the line has a no-break space`,
		`workers: "500"`:                                     `f.yaml:1: "workers" must be a whole number, not "500"; remove the quotes`,
		"workers: 1,200":                                     `f.yaml:1: "workers" must be a whole number, not "1,200"; write it as 1200`,
		"workers: 80%":                                       `f.yaml:1: "workers" must be a whole number, not "80%"; write it as 80`,
		"workers: 2.5":                                       `f.yaml:1: "workers" must be a whole number`,
		"enabled: maybe":                                     `f.yaml:1: "enabled" must be true or false`,
		"title: [a]":                                         `f.yaml:1: "title" must be a single value, not a list`,
		"title: {page}":                                      `f.yaml:1: "title" must be a single value; put text`,
		"steps: a":                                           `f.yaml:1: "steps" must be a list`,
		"\nretry_delay: 24":                                  `f.yaml:2: "24" is not a length of time`,
		"retry_delay: 9999999d":                              `f.yaml:1: "9999999d" is longer`,
		"title: a\n\ntitle: b\n":                             `f.yaml:3: "title" is already set on line 1`,
		"title: a\n---\ntitle: b\n":                          `f.yaml:2: a second document`,
		"title: a\nregions:\n\tfr: {}\n":                     `f.yaml:3: the line is indented with a tab`,
		"title: a\nsteps: [a, b\nworkers: 1\n":               `f.yaml:2: a list is not closed`,
		"workers: 1\ntitle: \"a\nenabled: true\n":            `f.yaml:2: a quote is not closed`,
		"workers: 1\ntitle: a: b\n":                          `f.yaml:2: a colon cannot`,
		"title: a\nregions:\n    fr: {}\n  de: {}\nsteps:\n": `f.yaml:4: the line does not fit`,
		"workers: 1\n\ntitle: **/a\n":                        `f.yaml:3: a value that starts with *`,
		"workers: 1\ntitle: caf\xe9 noir\nsteps:\n":          `f.yaml:2: the text is not UTF-8`,
		"regions:\n  fr: {approvers: {a: b}}":                `f.yaml:2: expected a value or a list`,
		"steps: &a [*a]":                                     `f.yaml: the file nests too deeply`,
		strings.Repeat("#", MaxSize+1):                       `f.yaml: the file is larger`,
	} {
		_, err := Decode("f.yaml", []byte(src), new(sample))
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q:\n got %v\nwant %s", src, err, want)
		}
	}
}

func TestAliasBombIsRefused(t *testing.T) {
	src := "a: &a [x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c < 'm'; c++ {
		src += string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+", ", 8) + "]\n"
	}
	if _, err := Decode("f.yaml", []byte(src), new(any)); err == nil || !strings.Contains(err.Error(), "aliases") {
		t.Fatal(err)
	}
}

const clean = `title: no
retry_delay: 1d12h
regions:
  no: &base {approvers: a}
  fr: {<<: *base}
  de:
    approvers: [b, c]
steps:
  - id: one
  - id: two
    run: x
`

func TestAFileMeansTheSameHoweverItWasSaved(t *testing.T) {
	var want sample
	if _, err := Decode("f.yaml", []byte(clean), &want); err != nil {
		t.Fatal(err)
	}
	if want.Title != "no" || time.Duration(want.Delay) != 36*time.Hour || !slices.Equal(want.Regions["fr"].Approvers, List{"a"}) {
		t.Fatalf("got %+v", want)
	}
	for _, src := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "---\n" + clean + "---\n"} {
		var got sample
		if _, err := Decode("f.yaml", []byte(src), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", src, got, err)
		}
	}
}

func TestDocFindsLinesAndOrder(t *testing.T) {
	doc, err := Decode("f.yaml", []byte(clean), new(sample))
	if err != nil {
		t.Fatal(err)
	}
	if got := doc.Keys("regions"); !slices.Equal(got, []string{"no", "fr", "de"}) {
		t.Errorf("keys: %v", got)
	}
	if got := doc.Errorf([]string{"steps", "1", "run"}, "no step %q", "x").Error(); got != `f.yaml:11: no step "x"` {
		t.Error(got)
	}
	if doc.Has("steps", "0", "run") || doc.Line("steps", "0", "run") != 9 {
		t.Error("an absent key should have its parent's line")
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(clean))
	f.Fuzz(func(t *testing.T, src []byte) {
		if _, err := Decode("f.yaml", src, new(sample)); err != nil && (strings.Contains(err.Error(), "\n") || !strings.HasPrefix(err.Error(), "f.yaml:")) {
			t.Fatalf("%q", err)
		}
	})
}
