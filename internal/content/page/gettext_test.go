package page

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/text/lists"
)

const catalogueSample = `msgid ""
msgstr ""
"Language: ru\n"
"Plural-Forms: nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && "
"n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;\n"

#. On the button
#: shop.py:1
msgctxt "verb"
msgid "Open [0]"
msgstr "Открыть [0]"

msgid "Open [0]"
msgstr ""

#, python-format
msgid "%(n)d hat\n"
msgid_plural "%(n)d hats\n"
msgstr[0] ""
msgstr[1] ""
msgstr[2] ""

msgid "%s: %s"
msgstr "%s : %s"

#~ msgid "Gone"
#~ msgstr "Нет"
`

func TestACatalogueReadsAsTheSiteShowsIt(t *testing.T) {
	checkPage(t, "ru.po", []byte(catalogueSample))
	p := parse(t, "ru.po", catalogueSample)
	var shown []string
	for i, key := range p.FormKeys() {
		shown = append(shown, p.Raw(i)+"/"+key.Category)
	}
	equal(t, strings.Join(shown, "|"), "Открыть [0]/|Open [0]/|%(n)d hat/one|%(n)d hats/few|%(n)d hats/many")
	equal(t, p.Language(), "ru")
	equal(t, strings.Join(lists.Map(p.Blocks(), func(b Block) string { return b.Label }), " "), "  verb message message message message message")

	next, err := p.Retype(3, `%(n)d "шляпы" `+strings.Repeat("и ещё ", 12)+"\nодна")
	if err != nil {
		t.Fatal(err)
	}
	want := "msgstr[1] \"\"\n\"%(n)d \\\"шляпы\\\" " + strings.Repeat("и ещё ", 10) + "\"\n\"и ещё и ещё \\n\"\n\"одна\\n\""
	equal(t, string(next.Source), strings.Replace(catalogueSample, `msgstr[1] ""`, want, 1))
}

func TestABrokenCatalogueNamesItsLine(t *testing.T) {
	for src, want := range map[string]string{
		strings.Replace(catalogueSample, "nplurals=3", "nplurals=2", 1): "ru.po:4: Plural-Forms chooses form 2",
		strings.Replace(catalogueSample, `msgctxt "verb"`, "", 1):       `ru.po:13: the message "Open [0]" is given twice`,
	} {
		if _, err := Parse("ru.po", []byte(src), Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
