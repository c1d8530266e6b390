package page

import "testing"

func TestAnAnswerAddsNoMarkupToAPlainValue(t *testing.T) {
	for _, c := range []struct {
		source, answer string
		written        bool
	}{
		{"Sale", `Soldes &lt;script&gt;x()&lt;/script&gt;`, false},
		{"Sale", `Soldes &lt;img/src=x onerror=x()&gt;`, false},
		{"Sale", `Soldes &lt;!--`, false},
		{"Sale", `[Soldes](https://example.com/)`, false},
		{"Sale", `Soldes {{&lt; include x &gt;}}`, false},
		{"Sale", `Soldes &lt; 5 € &amp; [plus]`, true},
		{"If a<b then stop", `Si a&lt;b, stop`, true},
	} {
		for name, src := range map[string]string{"a.json": `{"title": "` + c.source + `"}`, "a.md": "---\ntitle: " + c.source + "\n---\n"} {
			p := parse(t, name, src)
			next, failed := p.Replace(map[int]Text{0: fill(t, p.Segments[0].Text, c.answer)})
			if written := len(failed) == 0; written != c.written || !written && string(next.Source) != src {
				t.Errorf("%s: the answer %q gave %q, %v", name, c.answer, next.Source, failed)
			}
		}
	}
}
