package page

import (
	"bytes"
	"strings"
	"testing"
	"unicode"
)

// A failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t failer, name, src string) *Page {
	t.Helper()
	p, err := Parse(name, []byte(src), Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, src)
	}
	return p
}

func fill(t failer, source Text, xml string) Text {
	t.Helper()
	text, err := source.Fill(xml)
	if err != nil {
		t.Fatalf("fill %q with %q: %v", source.XML(), xml, err)
	}
	return text
}

var accents = strings.NewReplacer("a", "á", "e", "é", "o", "ö")

func pseudo(s string) string { return "[" + accents.Replace(s) + "]" }

func hostile(s string) string {
	return "# 1. - " + s + ` | *a* _b_ ~~c~~ [d] \ ` + "` \"e\": 'f' #g & &amp; < 5 $h$ {i} ---\n\n> http://j.example ! ##"
}

// translate rewrites each run of words, by way of XML as a translator would.
func translate(t failer, source Text, f func(string) string) Text {
	t.Helper()
	reworded := Text{append([]part(nil), source.parts...)}
	for i, p := range reworded.parts {
		if p.role == words {
			reworded.parts[i].words = f(p.words)
		}
	}
	return fill(t, source, reworded.XML())
}

// reword translates every segment, and checks that each was taken.
func reword(t failer, p *Page, f func(string) string) *Page {
	t.Helper()
	texts := map[int]Text{}
	for i, s := range p.Segments {
		texts[i] = translate(t, s.Text, f)
		if s.form.holdsValue() && s.Text.activeCodes() != nil && (s.Kind == Field || f("a") == hostile("a")) { // it would refuse hostile text
			texts[i] = translate(t, s.Text, pseudo)
		}
	}
	next, failed := p.Replace(texts)
	for i, err := range failed {
		t.Fatalf("%s:%d: %v\n%s\n%s", p.Name, p.Segments[i].Line, err, p.Raw(i), p.spellings(p.Segments[i].form, texts[i])[0].raw)
	}
	if len(next.Segments) != len(p.Segments) || between(next) != between(p) {
		t.Fatalf("%s: more than its segments changed:\n%s", p.Name, next.Source)
	}
	for i, s := range next.Segments {
		if got, want := letters(s.Text), letters(texts[i]); got != want && !s.form.holdsValue() {
			t.Fatalf("%s:%d reads %q, want %q", p.Name, s.Line, got, want)
		}
	}
	return next
}

func letters(t Text) string {
	return strings.Join(strings.Fields(t.without(part.opensProp).Plain()), "")
}

// between returns the bytes that are in no segment.
func between(p *Page) string {
	var edits []edit
	for _, s := range p.Segments {
		edits = append(edits, edit{span{s.Start, s.End}, "§"})
	}
	return string(splice(p.Source, edits))
}

// checkLayout checks what every page promises of its blocks, segments and references.
func checkLayout(t failer, p *Page) {
	t.Helper()
	r := newReader(p.Name, p.Source, p.opts)
	_ = r.frontMatter()                // a data page has none
	checkGap := func(start, end int) { // in the body of a Markdown page, it is only syntax
		if gap := p.Source[start:end]; FormatOf(p.Name).Class == Prose && start >= r.body && bytes.ContainsFunc(gap, unicode.IsLetter) {
			t.Fatalf("%s: %q of %q is in no block", p.Name, gap, p.Source)
		}
	}
	at, segments := 0, 0
	for _, b := range p.Blocks() {
		if b.Start < at || b.End < b.Start || b.End > len(p.Source) {
			t.Fatalf("%s: block %+v is out of order after %d in %q", p.Name, b, at, p.Source)
		}
		if b.Kind != Prop { // whose name is its key
			checkGap(at, b.Start)
		}
		at = b.End
		if b.Segment >= 0 {
			if s := p.Segments[b.Segment]; b.Segment != segments || s.Start != b.Start || s.End != b.End || s.Line != b.Line {
				t.Fatalf("%s: block %+v is not segment %d", p.Name, b, segments)
			}
			segments++
		}
	}
	checkGap(at, len(p.Source))
	if segments != len(p.Segments) {
		t.Fatalf("%s: %d of %d segments are blocks", p.Name, segments, len(p.Segments))
	}
	for _, r := range p.References() {
		if r.Start >= r.End || r.End > len(p.Source) || r.URL == "" {
			t.Fatalf("%s: reference %+v is not in %q", p.Name, r, p.Source)
		}
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}
