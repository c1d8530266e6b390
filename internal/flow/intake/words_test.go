package intake

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
)

func TestOnlyLettersAndDigitsTellTextsApart(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"", "…", true}, {"L'été, 30 %.", "L’été 30%", true}, {"靴は、暖かい。", "靴は暖かい", true}, {"a b\xff", "ab", true},
		{"été", "ete", false}, {"30 %", "31 %", false}, {"boot.", "boots.", false}, {"", "a", false}, {"कि", "क", false},
	} {
		if haveSameLetters(c.a, c.b) != c.same || haveSameLetters(c.b, c.a) != c.same {
			t.Errorf("%q and %q: want %v", c.a, c.b, c.same)
		}
	}
}

func TestAnEarlierVersionIsJudgedAsIfItWereParsed(t *testing.T) {
	const today = "---\ntitle: Été\nweight: 1\n---\n\nUn [café](/a) & *deux* thés.\n\n    buy\n"
	read := func(source string) *words {
		parsed, _ := page.Parse("a.md", []byte(source), page.Options{})
		return wordsOf(parsed, []byte(source))
	}
	now := read(today)
	for _, c := range []struct {
		is, was            string
		isSame, isRuledOut bool
	}{
		{"weight: 1", "weight: 2\nslug: ete", true, false},
		{"title: Été\nweight: 1", "weight: 1\ntitle: 'Été'", true, false},
		{"title: Été", "title: Été indien", false, false},
		{"title: Été", "title: [Été", false, false},
		{"Été", `"\u00c9t\xe9"`, true, false},
		{"café", "caf&eacute;", true, false},
		{"café", "caf&#233;", true, false},
		{"(/a) & *deux*", "(/b) &amp;\n**deux**", true, false},
		{"\n", "\r\n", true, false},
		{"buy", "sell", true, false},
		{"thés", "thés verts", false, false},
		{"& *deux*", "&amp; trois", false, true},
		{"Été", "Hiver", false, true},
	} {
		source := strings.ReplaceAll(today, c.is, c.was)
		was, mayMatch := now.readEarlier("/a.md", []byte(source), page.Options{})
		if isSame := mayMatch && haveSameLetters(was.prose, now.prose); isSame != c.isSame || mayMatch == c.isRuledOut {
			t.Errorf("%q: the same is %v, and may match is %v", c.was, isSame, mayMatch)
		}
		if whole := read(source); haveSameLetters(whole.prose, now.prose) != c.isSame || mayMatch && was.code != whole.code {
			t.Errorf("%q: parsed, it has %q and %q", c.was, whole.prose, whole.code)
		}
	}
}
