package page

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzParse(f *testing.F) {
	extensions := []string{".md", ".mdx", ".html", ".json", ".yaml", ".toml", ".po"}
	for _, p := range samples(f) {
		for format, extension := range extensions {
			if "."+extensionOf(p.Name) != extension {
				continue
			}
			f.Add(uint8(format), p.Source)
			for piece := range strings.SplitSeq(string(p.Source), "\n\n") {
				f.Add(uint8(format), []byte(piece))
			}
		}
	}
	f.Add(uint8(5), []byte("title = 'a'\n[[b]]\ntext = \"\"\"\nc\"\"\"\nd = {e = [1]}"))
	f.Add(uint8(6), []byte(catalogueSample))
	f.Fuzz(func(t *testing.T, format uint8, src []byte) {
		checkPage(t, "page"+extensions[int(format)%len(extensions)], src)
	})
}

// fuzzSegments runs check on any text in any segment of the sample pages.
func fuzzSegments(f *testing.F, seed func(p *Page, i int) string, check func(t *testing.T, p *Page, i int, text string) *Page) {
	pages := samples(f)
	for n, p := range pages {
		for i := range p.Segments {
			f.Add(uint8(n), uint8(i), seed(p, i))
		}
	}
	f.Fuzz(func(t *testing.T, n, segment uint8, text string) {
		p := pages[int(n)%len(pages)]
		i := int(segment) % len(p.Segments)
		next := check(t, p, i, text)
		if between(next) != between(p) || !utf8.Valid(next.Source) {
			t.Fatalf("%s: %q in segment %d changed the rest:\n%s", p.Name, text, i, next.Source)
		}
		for k := range p.Segments {
			if k != i && next.Raw(k) != p.Raw(k) {
				t.Fatalf("%s: %q in segment %d changed segment %d", p.Name, text, i, k)
			}
		}
	})
}

// FuzzAnswer writes whatever a translator may return.
func FuzzAnswer(f *testing.F) {
	fuzzSegments(f, func(p *Page, i int) string { return p.Segments[i].Text.XML() }, func(t *testing.T, p *Page, i int, answer string) *Page {
		text, err := p.Segments[i].Text.Fill(answer)
		if err != nil {
			return p
		}
		next, failed := p.Replace(map[int]Text{i: text})
		if got := next.Segments[i]; failed != nil && next != p || failed == nil && !got.form.holdsValue() && letters(got.Text) != letters(text) {
			t.Fatalf("%s: %q is read as %q (%v)", p.Name, answer, got.Text.XML(), failed)
		}
		return next
	})
}

// FuzzRetype writes whatever a person may type.
func FuzzRetype(f *testing.F) {
	fuzzSegments(f, (*Page).Raw, func(t *testing.T, p *Page, i int, typed string) *Page {
		next, err := p.Retype(i, typed)
		if err != nil {
			return p
		}
		checkLayout(t, next)
		return next
	})
}
