package xliff

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/signoff/signoff/internal/test/testenv"
)

var batch = []File{
	{Original: "/content/fr/a&b.md", Source: "en", Target: "fr", Units: []Unit{
		{ID: "1", Source: `Tom &amp; Jo's "boots" &lt; 5 kg`, Notes: []string{"a <title>\nKeep it short"}},
		{ID: "2", Source: `See <g id="1">the <g id="2">café</g></g>  or <x id="3"/>.`},
	}},
	{Original: "/content/fr/b.md", Source: "en", Target: "fr", Notes: []string{"Due soon"}, Units: []Unit{{ID: "1", Source: "Sale"}}},
}

func written(t testing.TB, files []File) string {
	t.Helper()
	var b strings.Builder
	if err := Write(&b, files); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func read(t *testing.T, src string) []File {
	t.Helper()
	files, err := Read("a.xlf", strings.NewReader(src))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestADocumentReadsTheSameHoweverItWasSaved(t *testing.T) {
	src := written(t, batch)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(src, "UTF-8", "UTF-16", 1))
	latin := strings.NewReplacer("UTF-8", "ISO-8859-1", "é", "\xe9").Replace(src)
	for _, saved := range []string{src, "\ufeff" + strings.ReplaceAll(src, "\n", "\r\n"), wide, latin} {
		if got := read(t, saved); !reflect.DeepEqual(got, batch) {
			t.Errorf("%.50q: %+v", saved, got)
		}
	}
}

func TestWriteRefusesWhatNoToolCouldRead(t *testing.T) {
	for _, units := range [][]Unit{{{ID: "1", Source: `<g id="1">a`}}, {{ID: "1", Source: "a"}, {ID: "1", Source: "b"}}} {
		var b bytes.Buffer
		if err := Write(&b, []File{{Original: "/a.md", Units: units}}); err == nil || b.Len() > 0 {
			t.Errorf("%v: %v", units, err)
		}
	}
	if got := read(t, written(t, []File{{Units: []Unit{{ID: "1", Source: "a\x1b"}}}})); got[0].Units[0].Source != "a\uFFFD" {
		t.Errorf("%q", got[0].Units[0].Source)
	}
}

func v12(unit string) string {
	return `<xliff version="1.2"><file original="a"><body><group><trans-unit id="1">` + unit + `</trans-unit></group></body></file></xliff>`
}

func v20(unit string) string {
	return `<xliff version="2.0"><file id="a"><unit id="1">` + unit + `</unit></file></xliff>`
}

func TestCodesComeBackWhateverTheToolMadeOfThem(t *testing.T) {
	const source, target = `a <g id="1">b</g><x id="2"/>`, `<x id="2"/>c <g id="1">d</g>`
	sides := func(opens, closes, alone string) string {
		return "<source>a " + opens + "b" + closes + alone + "</source><target>" + alone + "c " + opens + "d" + closes + "</target>"
	}
	for _, src := range []string{
		v12(sides(`<g id="17">`, `</g>`, `<x id="0"></x>`)),
		v12(sides(`<bx id="a" rid="r"/>`, `<ex id="b" rid="r"/>`, `<ph id="c">{2}</ph>`)),
		v12(sides(`<bpt id="1">&lt;b></bpt>`, `<ept id="1">&lt;/b></ept>`, `<x id="2"/>`)),
		v12(sides(`<ph id="5">&lt;g id="1"></ph>`, `<ph id="6">&lt;/g></ph>`, `<ph id="7">&lt;x id="2"/></ph>`)),
		v12(sides(`&lt;g id="1"&gt;`, `&lt;/g&gt;`, `<![CDATA[<x id="2"/>]]>`)),
		v12("<source>" + source + `</source><target>
			<mrk mtype="seg"><x id="2"/>c</mrk>
			<mrk mtype="seg"><g id="1"><mrk mtype="x-sdl-deleted">old</mrk>d</g></mrk>
		</target><alt-trans><target>no</target></alt-trans>`),
		v20("<segment>" + sides(`<pc id="1">`, `</pc>`, `<ph id="2"/>`) + "</segment>"),
		v20("<segment>" + sides(`<sc id="s"/><sm id="m"/>`, `<em startRef="m"/><ec startRef="s"/>`, `<ph id="p"/>`) + "</segment>"),
		v20(`<originalData><data id="o">&lt;g id="1"></data><data id="c">&lt;/g></data></originalData><segment>` +
			sides(`<ph id="a" dataRef="o"/>`, `<ph id="b" dataRef="c"/>`, `<ph id="2"/>`) + "</segment>"),
		v20(`<segment><source>a</source><target order="3"><pc id="1">d</pc></target></segment><ignorable><source> </source></ignorable>
			<segment><source><pc id="1">b</pc><ph id="2"/></source><target order="1"><ph id="2"/><cp hex="63"/></target></segment>`),
	} {
		if u := read(t, src)[0].Units[0]; u.Source != source || u.Target != target {
			t.Errorf("%s:\n%+v", src, u)
		}
	}
}

func TestWhichTargetsCount(t *testing.T) {
	for src, want := range map[string]string{
		v12(`<source>a</source><target state="new">b</target>`):                                             "b",
		v12(`<source>a</source><target>b</target><target state="needs-translation"/>`):                      "b",
		v12(`<source>a</source><target state="final">a</target>`):                                           "a",
		v12(`<source>a</source><target state="needs-translation">a </target>`):                              "",
		v12(`<source>a</source><target state="final"> </target>`):                                           "",
		v12(`<source>a b</source><target><mrk mtype="seg">c</mrk> <mrk mtype="seg"/></target>`):             "",
		v12(`<source><x id="1"/>a</source><target><x id="1"/><x id="1"/><x id="9"/></target>`):              `<x id="1"/><x id="1"/><x id="2"/>`,
		v20(`<segment state="reviewed"><source>a</source><target>a</target></segment>`):                     "a",
		v20(`<segment><source>a</source><target>a</target></segment>`):                                      "",
		v20(`<segment><source>a</source><target>c</target></segment><segment><source>b</source></segment>`): "",
	} {
		if got := read(t, src)[0].Units[0].Target; got != want {
			t.Errorf("%s: got %q, want %q", src, got, want)
		}
	}
}

func TestAUnitIsMatchedToWhatWasSent(t *testing.T) {
	for _, c := range []struct{ sent, returned, want string }{
		{`See <g id="1">boots</g> and <g id="3">more</g>. <g id="2">Our boots</g>`, "", `<g id="3">Plus</g> et <g id="1">bottes</g>. <g id="2">Nos bottes</g>`},
		{`Close it with &lt;/g&gt;.`, "", `Fermez avec &lt;/g&gt;.`},
		{`Write &lt;g id="7"&gt;a&lt;/g&gt; or &lt;x id="1"/&gt;`, "", `Tapez &lt;g id="7"&gt;a&lt;/g&gt; ou &lt;x id="1"/&gt;`},
		{"a\x1b b", "", "c"},
		{`<x id="2"/> a <x id="1"/>`, `<source>&lt;x id="2"/>&#160;a &lt;x id="1"/></source><target>&lt;x id="1"/> b &lt;x id="2"/></target>`, `<x id="1"/> b <x id="2"/>`},
		{`<x id="2"/> a <x id="1"/>`, `<source><ph id="p"/> a <ph id="q"/></source><target><ph id="q"/><ph id="z"/></target>`, `<x id="1"/><x id="3"/>`},
	} {
		src := v12(c.returned)
		if c.returned == "" {
			src = written(t, []File{{Units: []Unit{{ID: "1", Source: c.sent, Target: c.want}}}})
		}
		got, found := read(t, src)[0].Units[0].Match(func(source string) (string, bool) { return c.sent, Key(source) == Key(c.sent) })
		if !found || got.Source != c.sent || got.Target != c.want {
			t.Errorf("%s: got %+v", c.sent, got)
		}
	}
}

func TestCommentsAreReadWhereverToolsKeepThem(t *testing.T) {
	const trados = `<xliff xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" version="1.2"><doc-info><cmt-defs><cmt-def id="c"><Comments>
		<Comment user="jo">Why?</Comment></Comments></cmt-def></cmt-defs></doc-info><file original="a"><body><trans-unit id="1"><source>a</source>
		<target><mrk mtype="seg"><mrk mtype="x-sdl-comment" sdl:cid="c">a</mrk></mrk></target><sdl:seg-defs><sdl:seg conf="Translated"/></sdl:seg-defs></trans-unit></body></file></xliff>`
	for _, src := range []string{
		trados, v12(`<source>a</source><target state="final">a</target><note> Why? </note><note/>`),
		v12(`<source>a</source><target state="final"><mrk mtype="x-note" comment="Why?">a</mrk></target>`),
		v20(`<notes><note>Why?</note></notes><segment state="final"><source>a</source><target>a</target></segment>`),
		v20(`<segment state="final"><source>a</source><target><mrk id="m" type="comment" value="Why?">a</mrk></target></segment>`),
	} {
		if got := read(t, src)[0].Units[0]; got.Target != "a" || !slices.Equal(got.Notes, []string{"Why?"}) {
			t.Errorf("%s: %+v", src, got)
		}
	}
}

func TestBadDocuments(t *testing.T) {
	for src, want := range map[string]string{
		"":                       ":1: the file holds no XML",
		"<tmx/>":                 ":1: the document is <tmx>",
		"\n<xliff version='3'/>": `:2: the XLIFF version is "3"`,
		"<xliff version='1.2'/>": ":1: the document has no <file>",
		strings.Split(written(t, batch), "Keep")[0]: ":9: the document is cut off",
		v12("\n\n<source>a & b</source>"):           ":3: the document is not valid XML",
		v12("\n<source>caf\xe9</source>"):           ":2: the document is not valid XML (invalid UTF-8)",
		v12("") + "\n" + v12(""):                    ":2: a second document",
		v20("</unit>\n<unit>"):                      ":2: this unit has no id",
		v12(strings.Repeat("<g>", 1000)):            ":1: the document nests too deeply",
		strings.Repeat(" ", MaxSize+1):              ": the file is larger",
		`<!DOCTYPE x [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>` + v12("<source>&b;</source>"): ":1: the document defines entities",
	} {
		if _, err := Read("a.xlf", strings.NewReader(src)); err == nil || !strings.HasPrefix(err.Error(), "a.xlf"+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRoundTripThroughTranslateToolkit(t *testing.T) {
	podebug, dir := testenv.Program(t, "podebug"), t.TempDir()
	out, in := filepath.Join(dir, "out.xlf"), filepath.Join(dir, "in.xlf")
	if err := os.WriteFile(out, []byte(written(t, batch)), 0o644); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command(podebug, "--progress=none", "--rewrite=xxx", out, in).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	src, _ := os.ReadFile(in)
	files := read(t, string(src))
	codes := regexp.MustCompile(`<[^>]+>`)
	for i, sent := range batch {
		for j, want := range sent.Units {
			got := files[i].Units[j]
			if files[i].Original != sent.Original || got.ID != want.ID || got.Source != want.Source ||
				!strings.Contains(got.Target, "xxx") || strings.ReplaceAll(got.Target, "xxx", "") != want.Source ||
				!slices.Equal(codes.FindAllString(got.Target, -1), codes.FindAllString(want.Source, -1)) {
				t.Errorf("sent %+v\n got %+v", want, got)
			}
		}
	}
}

func TestOtherToolsFiles(t *testing.T) {
	for name, want := range map[string]struct{ units, translated, coded int }{
		"v12-cdata.xlf":         {3, 3, 0},
		"v12-inline-g.xlf":      {3, 3, 3},
		"v12-multi-file.xlf":    {4, 2, 0},
		"v12-target-state.xlf":  {1, 1, 0},
		"v20-inline-pc.xlf":     {3, 3, 3},
		"v20-multi-segment.xlf": {1, 1, 0},
	} {
		src, err := os.ReadFile(testenv.Corpus(t, "xliff", name))
		if err != nil {
			t.Fatal(err)
		}
		left := want
		for _, f := range read(t, string(src)) {
			for _, u := range f.Units {
				left.units--
				if u.Target != "" && u.Target == strings.Join(strings.Fields(u.Target), " ") {
					left.translated--
				}
				left.coded -= strings.Count(u.Target, `<g id="1">`)
			}
		}
		if left.units != 0 || left.translated != 0 || left.coded != 0 {
			t.Errorf("%s: short of %+v by %+v", name, want, left)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(written(f, batch))
	f.Add(v20(`<segment><source><sc id="1"/>a</source><target order="2"><cp hex="A"/>b</target></segment><ignorable/>`))
	f.Fuzz(func(t *testing.T, src string) {
		files, err := Read("a.xlf", strings.NewReader(src))
		if err != nil && !strings.HasPrefix(err.Error(), "a.xlf:") {
			t.Fatal(err)
		}
		for _, file := range files {
			for _, u := range file.Units {
				if rest := ourTag().ReplaceAllString(u.Source+u.Target, ""); strings.ContainsAny(rest, "<>\r\n") {
					t.Fatalf("%+v", u)
				}
			}
		}
	})
}
