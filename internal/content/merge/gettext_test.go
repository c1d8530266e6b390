package merge

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/test/testenv"
	"github.com/signoff/signoff/internal/text/lists"
)

const (
	templateHeader = `#, fuzzy
msgid ""
msgstr ""
"Project-Id-Version: PACKAGE VERSION\n"
"POT-Creation-Date: 2026-08-01 09:00+0000\n"
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"
`
	templateEntries = `
#: shop.c:1
msgid "Boots for the rain"
msgstr ""

#. On the button
msgctxt "verb"
msgid "Open"
msgstr ""

#, c-format
msgid "One hat"
msgid_plural "%d hats"
msgstr[0] ""
msgstr[1] ""

#, c-format
msgid "Half off for %s\n"
msgstr ""

msgid "OK"
msgstr ""
`
	template = templateHeader + templateEntries
)

func readCatalogue(t *testing.T, name, src string) *page.Page {
	t.Helper()
	p, err := page.Parse(name, []byte(src), page.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, src)
	}
	return p
}

var catalogueWords = strings.NewReplacer("Boots", "Bötes", "Open", "Öppna", "hats", "HATS", "hat", "HAT", "Half", "50 %", "Coats", "Cötes")

func translateCatalogue(t *testing.T, c Copy) Copy {
	t.Helper()
	answers := map[string]Answer{}
	for _, source := range Sources(c) {
		answers[source] = Answer{XML: catalogueWords.Replace(source), Wording: Machine}
	}
	c, damaged := Translate(c, Target{}, answers)
	if damaged != nil {
		t.Fatalf("damaged: %v", Flags(c))
	}
	return c
}

func rollCatalogue(t *testing.T, c Copy, master, language string) Copy {
	t.Helper()
	c, _, err := Roll(c, readCatalogue(t, "shop.pot", master), Target{Name: "a.po", Language: language})
	if err != nil || c.Lineage.Outdated {
		t.Fatalf("%v: %v", err, Flags(c))
	}
	return c
}

// checkCatalogue checks a copy's flags and text, and has gettext itself judge it.
func checkCatalogue(t *testing.T, c Copy, flags string, parts ...string) {
	t.Helper()
	src := string(c.Page.Source)
	if got := strings.Join(lists.Map(Flags(c), func(f Flag) string { return f.Check }), " "); got != flags {
		t.Errorf("the flags are %v, want %q, in\n%s", Flags(c), flags, src)
	}
	for _, part := range parts {
		if absent, ok := strings.CutPrefix(part, "!"); ok && strings.Contains(src, absent) || !ok && !strings.Contains(src, part) {
			t.Errorf("want %q in\n%s", part, src)
		}
	}
	t.Run("msgfmt", func(t *testing.T) {
		msgfmt := exec.CommandContext(t.Context(), testenv.Program(t, "msgfmt"), "--check", "--output-file", os.DevNull, "-")
		msgfmt.Stdin = bytes.NewReader(c.Page.Source)
		if out, err := msgfmt.CombinedOutput(); err != nil || len(out) > 0 {
			t.Errorf("%v: %s\n%s", err, out, src)
		}
	})
}

func newTestCatalogue(t *testing.T, master, language string) Copy {
	t.Helper()
	c, err := New(readCatalogue(t, "shop.pot", master), Target{Name: "a.po", Language: language})
	if err != nil {
		t.Fatal(err)
	}
	return translateCatalogue(t, c)
}

func TestANewCatalogueHasItsLanguagesHeaderAndForms(t *testing.T) {
	english := strings.NewReplacer(`"Boots for the rain"`+"\nmsgstr \"\"", `"boots.title"`+"\nmsgstr \"Boots for the rain\"").Replace(template)
	for language, forms := range map[string]string{
		"ja":    "msgstr[0] \"%d HATS\"\n\n",
		"pt-BR": "msgstr[0] \"One HAT\"\nmsgstr[1] \"%d HATS\"\n\n",
		"ru":    "msgstr[0] \"%d HATS\"\nmsgstr[1] \"%d HATS\"\nmsgstr[2] \"%d HATS\"\n\n",
		"ar":    "msgstr[5] \"%d HATS\"\n\n",
	} {
		for _, master := range []string{template, english, templateEntries} {
			checkCatalogue(t, newTestCatalogue(t, master, language), "", forms, "!fuzzy", `"Language: `+strings.Replace(language, "-", "_", 1),
				`msgstr "Bötes for the rain"`, `msgstr "50 %% off for %s\n"`, `msgstr "OK"`, "#. On the button\nmsgctxt \"verb\"")
		}
	}
	c := newTestCatalogue(t, "\ufeff"+strings.ReplaceAll(template, "\n", "\r\n"), "fr")
	if checkCatalogue(t, c, ""); bytes.Count(c.Page.Source, []byte("\n")) != bytes.Count(c.Page.Source, []byte("\r\n")) {
		t.Errorf("the line ends are mixed: %q", c.Page.Source)
	}
}

func TestContextsAreTranslatedAndRememberedApart(t *testing.T) {
	master := readCatalogue(t, "shop.pot", template+"\nmsgctxt \"state (of a shop)\"\nmsgid \"Open\"\nmsgstr \"\"\n")
	c, err := New(master, Target{Name: "a.po", Language: "fr"})
	if err != nil {
		t.Fatal(err)
	}
	const verb, state = `Open <g id="1">(verb)</g>`, `Open <g id="1">(state of a shop)</g>`
	needs := slices.Collect(Needs(c, knownFrom(nil)))
	if note := needs[slices.IndexFunc(needs, func(n Need) bool { return n.Source == verb })].Note; !strings.HasPrefix(note, "Context: verb. On the button") {
		t.Errorf("the note is %q", note)
	}
	c, _ = Translate(c, Target{}, map[string]Answer{verb: {XML: `Ouvrir <g id="1">(verbe)</g>`, Wording: Machine}, state: {XML: "Ouvert", Wording: Machine}})
	if pairs := Pairs(c); len(pairs) != 2 || pairs[0] != (Pair{verb, `Ouvrir <g id="1">(verb)</g>`}) || pairs[1].Source != state {
		t.Errorf("the memory learns %q", pairs)
	}
	checkCatalogue(t, translateCatalogue(t, c), "", `msgstr "Ouvrir"`, `msgstr "Ouvert"`)
}

func TestACatalogueFollowsItsTemplate(t *testing.T) {
	c := newTestCatalogue(t, template, "pl")
	own := strings.NewReplacer("#: shop.c:1", "# Ask Ola\n#: shop.c:1", `"Bötes for the rain"`, "\"\"\n\"Kalo\"\n\"sze\"").Replace(string(c.Page.Source))
	c = Saved(readCatalogue(t, "a.po", own), "ola", []Copy{c})
	if moved := rollCatalogue(t, c, strings.NewReplacer("shop.c:1", "shop.c:9", "09:00", "10:00").Replace(template), "pl"); string(moved.Page.Source) != own {
		t.Errorf("moving the code changed the copy:\n%s", moved.Page.Source)
	}

	reworded := rollCatalogue(t, c, strings.NewReplacer(`the rain"`, `the rains\n"`, `%d hats`, `%d red hats`, "#. On", "msgid \"Coats\"\nmsgstr \"\"\n\n#. On").Replace(template), "pl")
	reworded = translateCatalogue(t, reworded)
	checkCatalogue(t, reworded, "conflict", "# Ask Ola\n#: shop.c:1\nmsgid \"Boots for the rains\\n\"\nmsgstr \"Kalosze\\n\"\n\nmsgid \"Coats\"\nmsgstr \"Cötes\"\n\n#. On", `msgstr[2] "%d red HATS"`, "!#~")

	dropped := rollCatalogue(t, c, strings.Replace(template, "#: shop.c:1\nmsgid \"Boots for the rain\"\nmsgstr \"\"\n", "", 1), "pl")
	checkCatalogue(t, dropped, "", "\n\n# Ask Ola\n#~ msgid \"Boots for the rain\"\n#~ msgstr \"\"\n#~ \"Kalo\"\n#~ \"sze\"\n")
	checkCatalogue(t, rollCatalogue(t, dropped, template, "pl"), "", "# Ask Ola\n#: shop.c:1\nmsgid \"Boots for the rain\"\nmsgstr \"Kalosze\"", "!#~")

	plural := rollCatalogue(t, c, strings.Replace(template, "\"Open\"\nmsgstr \"\"", "\"Open\"\nmsgid_plural \"Open all\"\nmsgstr[0] \"\"\nmsgstr[1] \"\"", 1), "pl")
	plural = translateCatalogue(t, plural)
	checkCatalogue(t, plural, "", "msgstr[0] \"Öppna\"\nmsgstr[1] \"Öppna all\"\nmsgstr[2] \"Öppna all\"")
	checkCatalogue(t, rollCatalogue(t, plural, template, "pl"), "", "msgid \"Open\"\nmsgstr \"Öppna\"")
}

func TestAnAdoptedCatalogueKeepsItsMarks(t *testing.T) {
	header, _, _ := strings.Cut(string(newTestCatalogue(t, template, "de").Page.Source), "\n\n")
	own := header + `

#, fuzzy, no-wrap
#| msgid "Opened"
msgctxt "verb"
msgid "Open"
msgstr "Offen"

msgid "Imprint"
msgstr "Impressum"

msgid "OK"
msgstr ""
`
	c := Align(readCatalogue(t, "shop.pot", template), readCatalogue(t, "a.po", own), Target{Language: "de"})
	checkCatalogue(t, c, "untranslated untranslated", own)
	if pairs := AdoptedPairs(c); pairs != nil {
		t.Errorf("the memory learns %v", pairs)
	}
	c = translateCatalogue(t, rollCatalogue(t, c, template+"\nmsgid \"Coats\"\nmsgstr \"\"\n", "de"))
	checkCatalogue(t, c, "untranslated", "#| msgid \"Opened\"", "Impressum", "Bötes", "Cötes", `msgstr "OK"`)
	checkCatalogue(t, Accepted(c), "", "#, fuzzy")

	kept, err := Keep(c, 1, "uwe")
	if err != nil {
		t.Fatal(err)
	}
	checkCatalogue(t, kept, "", "\n\n#, no-wrap\nmsgctxt \"verb\"\nmsgid \"Open\"\nmsgstr \"Offen\"")

	committed, _ := Committed(kept, Commit{By: "ute", Base: c.Page, Page: readCatalogue(t, "a.po", strings.Replace(string(c.Page.Source), "Cötes", "Mäntel", 1))})
	checkCatalogue(t, committed, "", "Mäntel", "!fuzzy")

	emptied := Saved(readCatalogue(t, "a.po", strings.Replace(string(kept.Page.Source), "Cötes", "", 1)), "ute", []Copy{kept})
	checkCatalogue(t, emptied, "untranslated")
	checkCatalogue(t, Saved(readCatalogue(t, "a.po", strings.Replace(string(kept.Page.Source), "Cötes", "Coats", 1)), "ute", []Copy{emptied}), "")
}
