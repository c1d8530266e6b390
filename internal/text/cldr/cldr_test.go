package cldr

import (
	"encoding/xml"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/text/lists"
)

func describe(forms []Form) string {
	return strings.Join(lists.Map(forms, func(f Form) string { return string(f.Category) + " " + f.Sample }), ", ")
}

func TestForms(t *testing.T) {
	for _, c := range []struct{ tag, cardinal, ordinal string }{
		{"en", "one 1, other 2", "one 1, two 2, few 3, other 4"},
		{"ru", "one 1, few 2, many 5, other 1.5", "other 2"},
		{"pl-PL", "one 1, few 2, many 5, other 1.5", "other 2"},
		{"cs", "one 1, few 2, many 1.5, other 5", "other 2"},
		{"ar", "zero 0, one 1, two 2, few 3, many 11, other 100", "other 2"},
		{"fr-CA", "one 1, many 1000000, other 2", "one 1, other 2"},
		{"pt_BR", "one 1, many 1000000, other 2", "other 2"},
		{"JA", "other 2", "other 2"},
		{"zh-Hant-TW", "other 2", "other 2"},
		{"cmn", "other 2", "other 2"},
		{"iw", "one 1, two 2, other 3", "other 2"},
		{"tlh", "", ""},
		{"und", "", ""},
		{"", "", ""},
	} {
		if cardinal, ordinal := describe(Cardinal(c.tag)), describe(Ordinal(c.tag)); cardinal != c.cardinal || ordinal != c.ordinal {
			t.Errorf("%q has %q and %q, want %q and %q", c.tag, cardinal, ordinal, c.cardinal, c.ordinal)
		}
	}
	if brazil, portugal := Cardinal("pt-BR")[0].Integers, Cardinal("pt-PT")[0].Integers; len(brazil) != 2 || len(portugal) != 1 {
		t.Errorf("the singular is for %v in Brazil and %v in Portugal", brazil, portugal)
	}
}

// The system's copy may be of another release than ours, so the languages whose
// forms have changed since release 41 are passed over.
func TestAgainstTheSystemsData(t *testing.T) {
	changed := strings.Fields("root af bg ca cv gl he iw mt scn vi")
	for file, forms := range map[string]func(string) []Form{"plurals": Cardinal, "ordinals": Ordinal} {
		data, err := os.ReadFile("/usr/share/unicode/cldr/common/supplemental/" + file + ".xml")
		if err != nil {
			t.Skip("CLDR is not installed")
		}
		var theirs struct {
			Groups []struct {
				Locales string `xml:"locales,attr"`
				Rules   []struct {
					Count Category `xml:"count,attr"`
				} `xml:"pluralRule"`
			} `xml:"plurals>pluralRules"`
		}
		if err := xml.Unmarshal(data, &theirs); err != nil || len(theirs.Groups) == 0 {
			t.Fatalf("%s: no rules: %v", file, err)
		}
		for _, group := range theirs.Groups {
			var want []Category
			for _, rule := range group.Rules {
				want = append(want, rule.Count)
			}
			for tag := range strings.FieldsSeq(group.Locales) {
				got := lists.Map(forms(tag), func(f Form) Category { return f.Category })
				if !slices.Equal(got, want) && !slices.Contains(changed, tag) {
					t.Errorf("%s of %s: got %v, want %v", file, tag, got, want)
				}
			}
		}
	}
}
