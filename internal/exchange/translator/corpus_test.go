package translator

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/test/testenv"
)

var apertium = site.Translator{Type: site.Command, Command: []string{"apertium", "-u", "-f", "html-noent", "eng-spa"}}

func TestRealPagesSurviveTranslation(t *testing.T) {
	names, _ := filepath.Glob(testenv.Corpus(t, "glossary/content/en/*.md"))
	testenv.Program(t, "apertium")
	testenv.Program(t, "tf-extract") // Transfuse, without which Apertium moves words out of links
	var pages []*page.Page
	r := Request{Source: "en", Target: "es", Glossary: site.Glossary{Keep: []string{"Kubernetes", "DevOps"}}}
	for _, name := range names {
		src, _ := os.ReadFile(name)
		p, err := page.Parse(name, src, page.Options{})
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, p)
		for _, s := range p.Segments {
			r.Texts = append(r.Texts, s.Text.XML())
		}
	}
	for _, cfg := range []site.Translator{{Type: site.Pseudo}, apertium} {
		answers, err := open(t, t.TempDir(), cfg).Translate(t.Context(), r)
		if err != nil || len(answers) == 0 {
			t.Fatalf("%d answers: %v", len(answers), err)
		}
		t.Logf("%s: %d segments of %d pages", cfg.Type, len(answers), len(pages))
		for _, p := range pages {
			texts := map[int]page.Text{}
			for i, s := range p.Segments {
				if texts[i], err = s.Text.Fill(answers[i]); err != nil {
					t.Errorf("%s: %s:%d: %v: %q", cfg.Type, p.Name, s.Line, err, answers[i])
					delete(texts, i)
				}
			}
			if _, faults := p.Replace(texts); faults != nil {
				t.Errorf("%s: %s: %v", cfg.Type, p.Name, faults)
			}
			answers = answers[len(p.Segments):]
		}
	}
}
