package page

import (
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain seeds the property tests. A seed on the command line still wins.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "26", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func joined(pieces []string, most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, most), func(s []string) string { return strings.Join(s, "") })
}

// anyWords is text made of what some format takes for syntax.
var anyWords = joined(append(strings.Fields(`a é 今 1 1. - + # ## > | * ** _ ~ ~~ [ ] ( ) [c] ! { } {{ }} {% %} {x} < <b> </b> <!-- & &amp; &#1;
	\ " ' ''' """ : :: ::: , $ $x$ = --- === http:// www. a.b [^1] import export no true @ % 。 「 」 `+"` ```"), " ", " ", "\n", "\t", "\u00a0"), 6)

func TestAnyWordsCanBeWrittenAnywhere(t *testing.T) {
	pages := samples(t)
	rapid.Check(t, func(t *rapid.T) {
		for _, p := range pages {
			i := rapid.IntRange(0, len(p.Segments)-1).Draw(t, "segment")
			s := p.Segments[i]
			text := translate(t, s.Text, func(string) string {
				return anyWords.Draw(t, "before") + "word" + anyWords.Draw(t, "after")
			})
			next, failed := p.Replace(map[int]Text{i: text})
			if between(next) != between(p) {
				t.Fatalf("more than the segment changed:\n%s", next.Source)
			}
			if value := fieldValue(text); s.form.holdsValue() && failed != nil && (text.activeCodes() != nil || s.form.gainsMarkup(text, fieldText(value)) || !fieldText(value).hasWords() || isAddress(value)) {
				continue // a value has no escapes, and refuses instead
			}
			if failed != nil {
				t.Fatalf("%s:%d: %v: %q as %q", p.Name, s.Line, failed[i], text.XML(), p.spellings(s.form, text)[0].raw)
			}
			if got := next.Segments[i].Text; !s.form.holdsValue() && letters(got) != letters(text) {
				t.Fatalf("%s:%d reads %q, want %q", p.Name, s.Line, got.XML(), text.XML())
			}
		}
	})
}

var anyMarkup = joined(append(strings.Fields(`word word 今 1. # | |-| * ** _ ~~ [ ] ](/u) ](/u "t") ![ [c] [c]: { } {{< {{% >}} %}} {%if%} {%endif%} {x} {#id}
	< > <b> </b> <div> </div> <code> </code> <Tabs> <!-- --> & \ " ' : ::: $ $$ = --- +++ http://a.b [^1] [^1]: [!NOTE] title text lang , !!! &a *a`+" ` ```"),
	" ", " ", "\n", "\n", "\n\n", "\r\n", "\t", "    ", "- ", "> ", ": ", " = ", "import ", `<img alt="a" src="b">`, `"text":`), 30)

func TestAnyMarkupIsReadOrRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src := anyMarkup.Draw(t, "source")
		for _, extension := range Extensions(Prose, Markup, Data) {
			checkPage(t, "page"+extension, []byte(src))
		}
	})
}

// checkPage checks what must hold of any bytes at all.
func checkPage(t failer, name string, src []byte) {
	t.Helper()
	p, err := read(name, src, Options{}) // Parse would hide a panic
	if err != nil {
		if e, ok := errors.AsType[*Error](err); !ok || e.Line < 1 || !strings.Contains(e.Message, "; ") {
			t.Fatalf("the error has no line or no remedy: %v", err)
		}
		return
	}
	checkLayout(t, p)
	p.Localised("fr", nil)
	texts := map[int]Text{}
	for i, s := range p.Segments {
		xml := s.Text.XML()
		if like, ok := s.Text.XMLLike(s.Text); !ok || like != xml || strings.ContainsAny(xml, "\r\n") || len(s.Text.Spans()) == 0 {
			t.Fatalf("%s: %q of %q is numbered as %q", name, xml, src, like)
		}
		if same, err := p.Retype(i, p.Raw(i)); err != nil || same != p {
			t.Fatalf("%s: retyping %q of %q: %v", name, p.Raw(i), src, err)
		}
		texts[i] = translate(t, s.Text, func(s string) string { return "é" + s }).MapURLs(func(url string) string { return url + "/" })
	}
	next, failed := p.Replace(texts)
	if len(next.Segments) != len(p.Segments) || between(next) != between(p) {
		t.Fatalf("%s: %q became %q", name, src, next.Source)
	}
	for i := range failed {
		if next.Raw(i) != p.Raw(i) {
			t.Fatalf("%s: segment %d of %q was refused and written", name, i, src)
		}
	}
}
