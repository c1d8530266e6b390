package gettext

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

const sample = `# A note
#, fuzzy
msgid ""
msgstr "Language: sr_RS@latin\n"

#. For the menu
#: a.c:1
#, c-format, fuzzy
#| msgid "Old"

msgctxt "menu"
msgid "Say \"%s\"\t"  "\303\251"
msgstr ""
"One "

  "\\two\x21\n"
msgid "hat"
msgid_plural "hats"
msgstr[0] "a"
msgstr [ 1 ] "b"

#~| msgid "Older"
#~ msgid "Gone"
#~ msgstr ""
#~ "Parti"
# The end`

func TestReadKeepsEveryByte(t *testing.T) {
	for _, src := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		f, err := Read(src)
		if err != nil || f.String() != src || len(f.Entries) != 4 || f.Language() != "sr-RS" {
			t.Fatalf("%v: %+v", err, f)
		}
		menu, hats, gone := f.Entries[1], f.Entries[2], f.Entries[3]
		if menu.Key != (Key{"menu", "Say \"%s\"\té", true}) || menu.Forms[0].Value != "One \\two!\n" || !menu.IsFuzzy() || !menu.IsPrintf() {
			t.Errorf("got %+v", menu)
		}
		if hats.Plural != "hats" || !slices.Equal(hats.Values(), []string{"a", "b"}) || !gone.Obsolete || gone.Forms[0].Value != "Parti" {
			t.Errorf("got %+v and %+v", hats, gone)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	const plural = "msgid \"a\"\nmsgid_plural \"b\"\n"
	for src, want := range map[string]string{
		"msgid \"a\"\n":                                    "msgstr is expected",
		"msgid \"a\"\nmsgstr \"b\"\nrest":                  "msgid is expected",
		"msgid \"a\"\nmsgstr \"b":                          "not closed",
		"msgid \"a\"\nmsgstr \"say \"b\"\"":                "after its closing quote",
		"msgid \"a\"\nmsgstr \"l\\'a\"":                    "backslash",
		"msgid \"a\"\nmsgstr \"\\351\"":                    "not UTF-8",
		"msgid \"a\"\n#~ msgstr \"b\"":                     "msgstr is expected",
		plural + "msgstr \"c\"":                            "msgstr[0] is expected",
		plural + "msgstr[0] \"c\"\nmsgstr[2] \"d\"":        "msgstr[1] is expected",
		strings.Repeat("msgid \"a\"\nmsgstr \"b\"\n\n", 2): "given twice",
	} {
		_, err := Read(src)
		if fault, ok := errors.AsType[*SyntaxError](err); !ok || !strings.Contains(fault.Message, want) {
			t.Errorf("%q: got %v, want %q", src, err, want)
		}
	}
}

func TestDirectives(t *testing.T) {
	if got := strings.Join(Directives("%2$-5ld%% of %(name)r, %.2f or 5 % off %"), " "); got != "% %(name)r %d %f %o" {
		t.Errorf("got %s", got)
	}
}

// Whatever is read is written back as it was, and every change to it can be read again.
func FuzzRead(f *testing.F) {
	f.Add(sample, "Some \"words\"\n\x01"+strings.Repeat("and more ", 20))
	f.Add("msgid \"a\"\r\nmsgstr \"\"", "é\\")
	f.Fuzz(func(t *testing.T, src, value string) {
		file, err := Read(src)
		if err != nil || checkValue(value) != "" {
			return
		}
		if file.String() != src {
			t.Fatalf("%q is written as %q", src, file.String())
		}
		entries := file.Entries
		for i, e := range entries {
			if e.Obsolete {
				continue
			}
			changed := e.WithValues([]string{value}).WithFuzzy(!e.IsFuzzy())
			for _, changed := range []Entry{changed, changed.Retired()} {
				file.Entries = slices.Replace(slices.Clone(entries), i, i+1, changed)
				next, err := Read(file.String())
				if err != nil || len(next.Entries) != len(entries) {
					t.Fatalf("%v: %q", err, file.String())
				}
				if got := next.Entries[i]; got.Key != e.Key || got.Forms[0].Value != value || got.IsFuzzy() == e.IsFuzzy() || got.Obsolete != changed.Obsolete {
					t.Fatalf("%q is read as %+v", file.String(), got)
				}
			}
		}
	})
}
