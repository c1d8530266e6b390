package tmx

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// read returns each unit's first two variants, or why they cannot be used.
func read(document string) (string, error) {
	var lines []string
	err := Read("m.tmx", strings.NewReader(document), func(u Unit) {
		if len(u.Variants) < 2 {
			return
		}
		source, target, err := Pair(u.Variants[0], u.Variants[1])
		if err != nil {
			lines = append(lines, fmt.Sprintf("%d: %v", u.Line, err))
		} else {
			lines = append(lines, source+" => "+target)
		}
	})
	return strings.Join(lines, "\n"), err
}

func document(source, target string) string {
	return `<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="1.4"><header><note>n</note></header><body>` + "\n" +
		`<tu><prop type="x">p</prop><tuv xml:lang="en"><seg>` + source + `</seg></tuv><tuv lang="FR"><note>n</note><seg>` + target + "</seg></tuv></tu></body></tmx>"
}

func TestInlineCodes(t *testing.T) {
	for _, c := range [][3]string{
		{"\n  Tom &amp; Jo\r\n say <![CDATA[<hi>]]> ", "20&#160;%", "Tom &amp; Jo say &lt;hi&gt; => 20\u00a0%"},
		{
			`<bpt i="7" x="3">&lt;b></bpt>Red<ept i="7">&lt;/b></ept> <bpt i="8" x="4"/>hats<ept i="8"/>`, `<bpt i="1" x="4"/>Chapeaux<ept i="1"/> <bpt i="2" x="3"/>rouges<ept i="2"/>`,
			`<g id="1">Red</g> <g id="2">hats</g> => <g id="2">Chapeaux</g> <g id="1">rouges</g>`,
		},
		{"<ph>{a}</ph> of <ph>{b}</ph>", "<ph>{b}</ph>の<ph>{a}</ph>", `<x id="1"/> of <x id="2"/> => <x id="2"/>の<x id="1"/>`},
		{`A <hi>b <ph>&lt;img alt="<sub>c<ph/></sub>"></ph></hi><it pos="begin"/>`, `<hi>d <ut/></hi><it pos="begin">x</it>`, `A <g id="1">b <x id="2"/></g><x id="3"/> => <g id="1">d <x id="2"/></g><x id="3"/>`},
		{`A <ph x="1"/>`, "B", "2: its two sides have different inline codes"},
		{`A <ph x="1"/>`, `B <ph x="2"/>`, "2: its two sides have different inline codes"},
		{`<bpt i="1"/>a<bpt i="2"/>b<ept i="1"/>c<ept i="2"/>`, `<bpt i="1"/>a<ept i="1"/><bpt i="2"/>c<ept i="2"/>`, "2: its inline codes overlap, or are not closed"},
		{"A", " ", "2: one of its sides is empty"},
		{"A" + strings.Repeat("<ph/>", 201), "B", "2: it has more than 200 inline codes"},
	} {
		if got, err := read(document(c[0], c[1])); got != c[2] || err != nil {
			t.Errorf("got %s, %v\nwant %s", got, err, c[2])
		}
	}
}

func TestEncodings(t *testing.T) {
	plain := document("Summer", "Été")
	encoded := []string{"\ufeff" + plain, `<?xml version="1.0" encoding="ISO-8859-1"?>` + document("Summer", "\xc9t\xe9")}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + plain)
		if err != nil {
			t.Fatal(err)
		}
		encoded = append(encoded, wide)
	}
	for i, d := range encoded {
		if got, err := read(d); got != "Summer => Été" || err != nil {
			t.Errorf("%d: got %q, %v", i, got, err)
		}
	}
}

func TestFaultsHaveTheirLine(t *testing.T) {
	for d, want := range map[string]string{
		"":                                       "m.tmx:1: the file holds no XML",
		"\n<xliff/>":                             "m.tmx:2: the document is <xliff>, not <tmx>",
		document("a", "b")[:150]:                 "m.tmx:2: the document is cut off",
		document("a & b", "c"):                   "m.tmx:2: the document is not valid XML",
		"<tmx>\n<tu>\n<tuv>":                     "m.tmx:3: this <tuv> names no language",
		"<tmx><tu><seg>":                         "m.tmx:1: this <seg> is in no <tuv>",
		`<!DOCTYPE t [<!ENTITY a "b">]><tmx/>`:   "m.tmx:1: the document defines entities",
		document(strings.Repeat("<hi>", 99), ""): "m.tmx:2: the document nests too deeply",
		"<tmx><tu>" + strings.Repeat(`<tuv lang="a"/>`, 501): "m.tmx:1: this unit has more than 500 languages",
	} {
		if _, err := read(d); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestASegmentPastALimitIsSkipped(t *testing.T) {
	for d, want := range map[string]string{
		document("a"+strings.Repeat("<ph/>", maxCodes+1), "b"):      "more than 200 inline codes",
		document("a", strings.Repeat("<hi>b</hi>", maxPieces)):      "more than 200 inline codes",
		document("a", strings.Repeat("b<!-- cut -->", 2*maxPieces)): "more than 200 inline codes",
		document("a", strings.Repeat("b", maxText+1)):               "more than 64 KiB",
	} {
		if got, err := read(d); !strings.Contains(got, want) || err != nil {
			t.Errorf("got %.80q, %v; want %s", got, err, want)
		}
	}
}

var sample = Entry{"en", "fr-CA", `"A" &amp; <g id="1">b <g id="2">c</g></g><x id="3"/> &lt;d&gt;`, `<x id="3"/>l'<g id="1"><g id="2">é</g> b</g>`, "a <file>"}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	if got, err := read(string(Write("en", "1", []Entry{sample}))); got != sample.Source+" => "+sample.Target || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(Write("en", "1", []Entry{sample}))
	f.Fuzz(func(t *testing.T, data []byte) {
		err := Read("m.tmx", bytes.NewReader(data), func(u Unit) {
			for _, v := range u.Variants {
				if source, target, err := Pair(u.Variants[0], v); err == nil && strings.Count(source, "<") != strings.Count(target, "<") {
					t.Errorf("%s => %s", source, target)
				}
			}
		})
		if err != nil && !strings.HasPrefix(err.Error(), "m.tmx:") {
			t.Error(err)
		}
	})
}
