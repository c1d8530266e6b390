package gettext

import (
	"fmt"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/text/cldr"
)

func TestUsualLanguages(t *testing.T) {
	for tag, want := range map[string]string{
		"de":    "nplurals=2; plural=(n != 1);",
		"es":    "nplurals=2; plural=(n != 1);",
		"pt-PT": "nplurals=2; plural=(n != 1);",
		"qaa":   "nplurals=2; plural=(n != 1);",
		"fr":    "nplurals=2; plural=(n > 1);",
		"pt_BR": "nplurals=2; plural=(n > 1);",
		"hi":    "nplurals=2; plural=(n > 1);",
		"ja":    "nplurals=1; plural=0;",
		"cs":    "nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);",
		"ru":    "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);",
	} {
		if got := ForLanguage(tag).Text; got != want {
			t.Errorf("%s: got %s, want %s", tag, got, want)
		}
	}
}

// Every code of two or three letters is tried, so every language that CLDR has.
func TestEachFormulaAgreesWithCLDRsSamples(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	for i := range 26 * 26 * 27 {
		tag := strings.TrimSpace(string([]byte{letters[i%26], letters[i/26%26], (letters + " ")[i/26/26]}))
		if cldr.Cardinal(tag) == nil {
			continue
		}
		forms := ForLanguage(tag)
		categories := forms.Categories(tag)
		for _, f := range cldr.Cardinal(tag) {
			for _, n := range f.Integers {
				if got := categories[forms.index(n)]; n < million && got != f.Category {
					t.Errorf("%s: %d takes %s, not %s, by %s", tag, n, got, f.Category, forms.Text)
				}
			}
		}
	}
}

func TestCategoriesOfOtherPeoplesFormulas(t *testing.T) {
	for _, c := range []struct{ tag, text, want string }{
		{"lv", "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);", "[one other zero]"},
		{"ru", "nplurals=4; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : n%10==0 || (n%10>=5 && n%10<=9) || (n%100>=11 && n%100<=14)? 2 : 3);", "[one few many other]"},
		{"fr", "nplurals=3; plural=(n == 0 || n == 1) ? 0 : n != 0 && n % 1000000 == 0 ? 1 : 2;", "[one many other]"},
		{"tr", "nplurals=1; plural=0", "[other]"},
		{"ja", "nplurals=2; plural=n != 1;", "[one other]"},
		{"", "nplurals=2; plural=!(n==1);", "[one other]"},
	} {
		forms, err := Parse(c.text)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(forms.Categories(c.tag)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.tag, got, c.want)
		}
	}
}

func TestFaultyFormulas(t *testing.T) {
	for text, want := range map[string]string{
		"nplurals=2":                       "cannot be read",
		"nplurals=2; plural=(n != 1;":      "cannot be read",
		"nplurals=2; plural=n ? 1;":        "cannot be read",
		"nplurals=2; plural=x;":            "cannot be read",
		"nplurals=0; plural=0;":            "1 to 6",
		"nplurals=2; plural=n==1 ? 0 : 2;": "form 2 for the number 0",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
