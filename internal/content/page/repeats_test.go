package page

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/generator"
)

func TestTheLastOfARepeatedKeyCounts(t *testing.T) {
	for name, src := range map[string]string{
		"a.md":   "---\r\ntitle: First\r\nseo: {id: 1, id: 2}\r\ntitle: Last\r\n---\r\n",
		"a.json": `{"title": "First", "seo": {"id": 1, "id": 2}, "title": "Last"}`,
		"a.yml":  "title:\n  text: First\nseo: {id: 1, id: 2}\ntitle: Last\n",
	} {
		p, err := Parse(name, []byte(src), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if p.Title() != "Last" || p.Get("seo.id") != "2" || len(p.Segments) != 1 || len(p.Repeats()) != 2 {
			t.Errorf("%s: %q, %v, %v", name, p.Title(), p.Segments, p.Repeats())
		}
		if b := p.Blocks(); len(b) != 3 || !strings.Contains(src[b[0].Start:b[0].End], "First") {
			t.Errorf("%s: a reviewer sees %v", name, b)
		}
	}
	_, err := Parse("a.md", []byte("---\ntitle: a\ntitle: b\n---\n"), Options{Generator: generator.Docusaurus})
	if err == nil || !strings.Contains(err.Error(), `a.md:3: the key "title" is given twice`) {
		t.Errorf("a page that Docusaurus fails on: %v", err)
	}
}

func TestOnlyALanguageIsThePages(t *testing.T) {
	for front, want := range map[string]string{
		"language: python": "", "language: php": "", "language: go\nlocale: pt_BR": "pt_BR", "lang: no": "no", "lang: pcm": "pcm",
		"lang: zh-Hant-TW": "zh-Hant-TW", "language: ts": "", "language: api": "", "language: [de, fr]": "de",
	} {
		if p, err := Parse("a.md", []byte("---\n"+front+"\n---\n"), Options{}); err != nil || p.Language() != want {
			t.Errorf("%s: %q, %v", front, p.Language(), err)
		}
	}
}
