package translator

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/site"
)

const boots = "Tom &amp; Jo's boots &lt; 5 kg"

var glossary = site.Glossary{
	Keep:  []string{"Apple", "Apple Watch", "B&B"},
	Terms: map[string]map[string]string{"Cart": {"fr": "panier"}, "sale": {"fr": "soldes"}},
}

func open(t *testing.T, root string, cfg site.Translator) Translator {
	t.Helper()
	tr, err := New(root, cfg)
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func french(texts ...string) Request {
	return Request{Source: "en", Target: "fr", Texts: texts, Glossary: glossary}
}

func expect(t *testing.T, tr Translator, r Request, want ...string) {
	t.Helper()
	got, err := tr.Translate(t.Context(), r)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestPseudoKeepsWhatChecksCompare(t *testing.T) {
	tr := open(t, "", site.Translator{Type: site.Pseudo})
	for text, want := range map[string]string{
		boots: "Töm &amp; Jö'š böötš &lt; 5 kg",
		`Buy <g id="1">an Apple Watch</g><x id="2"/> Apples`: `Büý <g id="1">áñ Apple Watch</g><x id="2"/> Áppléš`,
		"Pay USD 1,299.50, US$5 or 3 euros, 30% off":         "Páý USD 1,299.50, US$5 or 3 euros, 30% off",
		"See https://example.com/a or a cart":                "Šéé https://example.com/a ör á panier",
	} {
		expect(t, tr, french(text), PseudoLabel+want)
	}
	expect(t, tr, french(`<x id="1"/>`, ""), `<x id="1"/>`, "")
}

func TestAnswersAreBroughtBackToOurForm(t *testing.T) {
	for answer, want := range map[string]string{
		`a <X ID='2' ></x> <g  id=1>b</G>`:     `a <x id="2"/> <g id="1">b</g>`,
		"Tom & Jo&#39;s &quot;a&quot; < 5":     `Tom &amp; Jo's "a" &lt; 5`,
		"&amp;lt; R&D&copy &notice; &nbsp;!":   "&amp;lt; R&amp;D&amp;copy &amp;notice; \u00a0!",
		"< g id=« 1 »>a</ g>":                  `<g id="1">a</g>`,
		"<script>a</script>":                   "&lt;script&gt;a&lt;/script&gt;",
		" one\r\n two&#10;three\n":             "one two&#10;three",
		`</g>a<g id="1"><x id="2"/><x id="2">`: `</g>a<g id="1"><x id="2"/><x id="2"/>`, // damage stays, to be flagged
	} {
		if got := normalize(answer, "source"); got != want {
			t.Errorf("%q: got %q, want %q", answer, got, want)
		}
	}
}

func FuzzTidy(f *testing.F) {
	f.Add(`a <g id="1">b &amp; c</g><x id="2"/>`)
	f.Fuzz(func(t *testing.T, answer string) {
		got := normalize(answer, "source")
		if strings.ContainsAny(got, "\r\n") || parse(got).String() != got {
			t.Fatalf("%q became %q", answer, got)
		}
	})
}
