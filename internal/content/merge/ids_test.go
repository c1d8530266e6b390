package merge

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
)

// An idSite takes a copy through its steps as the flow does.
type idSite struct {
	*testing.T
	generator *generator.Generator
	linked    []string // by other pages
}

func (s idSite) parse(src string) *page.Page {
	p, err := page.Parse("a.md", []byte(src), page.Options{Generator: s.generator})
	if err != nil {
		s.Fatal(err)
	}
	return p
}

func (s idSite) keep(before, after Copy) Copy {
	s.Helper()
	rule := IDRule{All: s.generator != generator.Unknown, Linked: func(id string) bool { return slices.Contains(s.linked, id) }}
	kept := stored(s, KeepIDs(before, after, rule))
	if again := KeepIDs(before, kept, rule); string(again.Page.Source) != string(kept.Page.Source) {
		s.Errorf("a second repair made\n%s\nof\n%s", again.Page.Source, kept.Page.Source)
	}
	return kept
}

// translate puts an x after each word.
func (s idSite) translate(c Copy) Copy {
	answers := map[string]Answer{}
	for _, source := range Sources(c) {
		answers[source] = Answer{Wording: Machine, XML: tagOrWord.ReplaceAllStringFunc(source, func(word string) string {
			if word[0] == '<' || word[0] == '&' {
				return word
			}
			return word + "x"
		})}
	}
	next, _ := Translate(c, Target{}, answers)
	return s.keep(c, next)
}

func (s idSite) first(master string) Copy {
	c, err := New(s.parse(master), Target{})
	if err != nil {
		s.Fatal(err)
	}
	return s.translate(c)
}

func (s idSite) roll(c Copy, master string) Copy {
	s.Helper()
	next, flagged, err := Roll(c, s.parse(master), Target{})
	if err != nil || next.Lineage.Outdated || len(next.Lineage.Notes) > 0 {
		s.Fatalf("%v, flagged %v: %+v", err, flagged, next.Lineage)
	}
	return s.translate(s.keep(c, next))
}

func (s idSite) want(c Copy, src string) {
	s.Helper()
	if string(c.Page.Source) != src || len(Flags(c)) > 0 {
		s.Errorf("got\n%s\nwith the flags %v, want\n%s", c.Page.Source, Flags(c), src)
	}
}

func TestPinsOfEachGenerator(t *testing.T) {
	for _, c := range []struct {
		generator    *generator.Generator
		master, want string
	}{
		{generator.Unknown, "## Washing wool\n", "## Washingx woolx\n"},
		{generator.Unknown, "[a](#washing-wool)\n\n## Washing wool\n\n## Other\n", "[ax](#washing-wool)\n\n## Washingx woolx<a id=\"washing-wool\"></a>\n\n## Otherx\n"},
		{generator.Unknown, "[a](#use_1)\n\n## Use\n\n## Use\n", "[ax](#use_1)\n\n## Usex\n\n## Usex<a id=\"use_1\"></a>\n"},
		{generator.Hugo, "# Top\n\n## Use `go`, *now*!\r\n", "# Topx\n\n## Usex `go`, *nowx*! {#use-go-now}\r\n"},
		{generator.Hugo, "## Use\n\n## Use\n\n## Own {#mine}\n\n## Wide {.wide}\n", "## Usex {#use}\n\n## Usex {#use-1}\n\n## Ownx {#mine}\n\n## Widex {.wide #wide}\n"},
		{generator.Hugo, "[a](#top)\n\nTop\n===\n\n> ## In ##\n", "[ax](#top)\n\nTopx {#top}\n===\n\n> ## Inx {#in} ##\n"},
		{generator.Hugo, "## `go`\n\n## Go\n", "## `go`\n\n## Gox {#go-1}\n"},
		{generator.Jekyll, "## Café -- bar\n\n## 1. Step\n", "## Caféx -- barx {#café--bar}\n\n## 1\\. Stepx<a id=\"1-step\"></a>\n"},
		{generator.Docusaurus, "## Q & A\n\n## Own {/* #mine */}\n", "## Qx & Ax \\{#q--a}\n\n## Ownx {/* #mine */}\n"},
		{generator.Starlight, "## Q & A\n", "## Qx & Ax<a id=\"q--a\"></a>\n"},
		{generator.Starlight, "## Go\n\n### `Go`\n", "## Gox<a id=\"go-1\"></a>\n\n### `Go`\n"},
		{generator.VitePress, "## 1. What's néw?\n", "## 1\\. Whatx'sx néwx? {#_1-what-s-new}\n"},
		{generator.MkDocs, "# Top\nSee [it](#top).\n\n## Café & tea\n", "# Topx\n\n<a id=\"top\"></a>\n\nSeex [itx](#top).\n\n## Caféx & teax<a id=\"cafe-tea\"></a>\n"},
	} {
		s := idSite{T: t, generator: c.generator}
		translated := s.first(c.master)
		s.want(translated, c.want)
		s.want(s.roll(translated, "New.\n\n"+c.master), "Newx.\n\n"+c.want)
	}
}

func TestPinsFollowTheMaster(t *testing.T) {
	const master = "One.\n\n## Wool\n\nTwo.\n"
	for _, g := range []*generator.Generator{generator.Hugo, generator.Starlight} {
		s := idSite{T: t, generator: g}
		pin := func(id string) string {
			if g == generator.Hugo {
				return " {#" + id + "}"
			}
			return `<a id="` + id + `"></a>`
		}
		c := s.first(master)
		s.want(s.roll(c, "One.\n\n### Silk\n\nTwo.\n"), "Onex.\n\n### Silkx"+pin("silk")+"\n\nTwox.\n")
		s.want(s.roll(c, "One.\n\nTwo.\n"), "Onex.\n\nTwox.\n")
		s.want(s.roll(c, "One.\n\n## Wool {#own}\n\nTwo.\n"), "Onex.\n\n## Woolx {#own}\n\nTwox.\n")

		edited, err := Retype(c, 1, "Laine", "anne")
		if err != nil {
			t.Fatal(err)
		}
		s.want(s.keep(c, edited), "Onex.\n\n## Laine"+pin("wool")+"\n\nTwox.\n")
	}
}

func TestLinkedIDOutlivesItsHeading(t *testing.T) {
	s := idSite{T: t, generator: generator.Hugo, linked: []string{"wool"}}
	c := s.roll(s.first("[a](#wool)\n\n## Wool\n"), "[a](#silk)\n\n## Silk\n")
	s.want(c, "[ax](#wool)\n\n## Silkx {#wool}\n")
	s.want(s.roll(c, "[a](#linen)\n\n## Linen\n"), "[ax](#wool)\n\n## Linenx {#wool}\n")

	s.generator = generator.MkDocs
	s.want(s.roll(s.first("## Wool\n"), "## Silk\n"), "## Silkx<a id=\"wool\"></a><a id=\"silk\"></a>\n")
}

func TestAdoptedIDsStay(t *testing.T) {
	const master, adopted = "Buy 3 hats.\n\n## Wool\n\nAt 30 degrees.\n", "Achetez 3 chapeaux.\n\n## La laine\n\nÀ 30 degrés.\n"
	s := idSite{T: t, generator: generator.Hugo, linked: []string{"la-laine"}}
	c := Align(s.parse(master), s.parse(adopted), Target{})
	s.want(s.roll(c, master+"\nSee [it](#wool).\n"), adopted+"\nSeex [itx](#la-laine).\n")
	s.want(s.roll(c, strings.Replace(master, "Wool", "Fine wool", 1)), strings.Replace(adopted, "La laine", "Finex woolx {#la-laine}", 1))
	edited, err := Retype(c, 1, "Lainages", "anne")
	if err != nil {
		t.Fatal(err)
	}
	s.want(s.keep(c, edited), strings.Replace(adopted, "La laine", "Lainages {#la-laine}", 1))
}

func TestPinnedCopyAlignsWithItsMaster(t *testing.T) {
	const master = "## Wool\n\nAt 30 degrees.\n\n## Silk\n\nAt 20 degrees.\n"
	s := idSite{T: t, generator: generator.Hugo}
	c := Align(s.parse(master), s.first(master).Page, Target{})
	for i, o := range c.Lineage.Segments {
		if o.From != i || o.Loose || o.Unsure {
			t.Errorf("segment %d is from %+v", i, o)
		}
	}
}
