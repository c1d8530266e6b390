package page

import "testing"

func TestAHeaderIsReadAsProperties(t *testing.T) {
	for _, c := range []struct {
		name, src, want string
		draft           bool
	}{
		{"a draft", "Title: Sale: today\nDate: 2026-01-01 10:00\nStatus: draft\nLang: en\n\nHello.\n", "Title: mot\nDate: 2026-01-01 10:00\nStatus: draft\nLang: fr\n\nmot\n", true},
		{"continued and empty values", "Tags:\r\ntitle: Sale\r\nSummary: One\r\n    two\r\nSlug: sale", "Tags:\r\ntitle: mot\r\nSummary: mot\r\nSlug: sale", false},
		{"prose with no title", "Note: one\nStatus: draft\n", "mot\n", false},
		{"prose that goes on", "Title: one\nand two\n", "mot\n", false},
	} {
		p := parse(t, "a.md", c.src)
		texts := map[int]Text{}
		for i, s := range p.Segments {
			texts[i] = fill(t, s.Text, "mot")
		}
		next, failed := p.Replace(texts)
		if got := string(next.Localised("fr", nil)); got != c.want || len(failed) > 0 || p.Draft() != c.draft {
			t.Errorf("%s: got %q, draft %v, refused %v; want %q", c.name, got, p.Draft(), failed, c.want)
		}
	}
}
