package translate_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
)

// program notes what it is asked. It answers with its argument before each text, and not at all for "Skip.".
const program = `tee -a "asked-$SIGNOFF_TARGET" | sed -e "s/^/$1 /" -e 's/.*Skip\..*//'`

type step func(*sitetest.Site)

func write(name, content string) step { return func(s *sitetest.Site) { s.Write(name, content) } }

func run(args ...string) step { return func(s *sitetest.Site) { s.Must(args...) } }

// rollOut saves a master, and asserts its French copy and all that the translator was asked for it.
func rollOut(page, text, wantCopy string, wantAsked ...string) step {
	return func(s *sitetest.Site) {
		s.Write("asked-fr", "")
		s.Write("content/en/"+page+".md", text+"\n")
		s.Must("sync")
		if got := strings.TrimSpace(s.Read("content/fr/" + page + ".md")); got != wantCopy {
			s.Errorf("the copy of %s is %q, want %q", page, got, wantCopy)
		}
		if got := strings.Fields(s.Read("asked-fr")); !slices.Equal(got, wantAsked) {
			s.Errorf("for %s the translator was asked %q, want %q", page, got, wantAsked)
		}
	}
}

func TestWhatIsServedAndWhatIsAskedFor(t *testing.T) {
	if _, err := os.Stat("/bin/sh"); err != nil {
		t.Skip("the translator is a shell script")
	}
	first := rollOut("a", "Sale.", "m1 Sale.", "Sale.")
	reworded := func(s *sitetest.Site) {
		s.Write("content/fr/a.md", "Soldes.\n")
		s.Must("sync")
	}
	approve := run("approve", "content/fr/a.md", "--as", "fr1")
	houseStyle := write("memory/fr.yaml", "segments:\n  Sale.: Promo.\n")
	const shipping = "The sale is on. We ship for free."
	paragraph := rollOut("a", shipping, "m1 "+shipping, strings.Fields(shipping)...)
	corrected := func(s *sitetest.Site) {
		s.Replace("content/fr/a.md", "We ship for free.", "Nous livrons gratis.")
		s.Must("sync")
	}
	another := func(s *sitetest.Site) { s.Replace("signoff.yaml", "m1]", "m2]") }
	for name, steps := range map[string][]step{
		"a text that occurs twice is asked for once": {rollOut("a", "Sale.\n\nSale.", "m1 Sale.\n\nm1 Sale.", "Sale.")},
		"only what is new is asked for":              {first, rollOut("a", "Sale.\n\nNow.", "m1 Sale.\n\nm1 Now.", "Now.")},
		"an answer serves other pages":               {first, rollOut("b", "Sale.", "m1 Sale.")},
		"approved wording comes before an answer":    {first, reworded, approve, rollOut("b", "Sale.", "Soldes.")},
		"wording that is not approved is not served": {first, reworded, rollOut("b", "Sale.", "m1 Sale.")},
		"rejected wording is not served": {
			first, reworded, run("reject", "content/fr/a.md", "--as", "fr1", "--reason", "No"), rollOut("b", "Sale.", "m1 Sale.", "Sale."),
		},
		"another language's wording is not served": {
			first, write("content/de/a.md", "Angebot.\n"), run("sync"), run("approve", "content/de/a.md", "--as", "de1"), rollOut("b", "Sale.", "m1 Sale."),
		},
		"the memory folder comes before an answer":        {first, houseStyle, rollOut("b", "Sale.", "Promo.")},
		"approved wording comes before the memory folder": {first, reworded, approve, houseStyle, rollOut("b", "Sale.", "Soldes.")},
		"adopted wording is not served": {
			write("content/en/a.md", "Sale.\n"), write("content/fr/a.md", "Soldes.\n"), run("adopt"), rollOut("b", "Sale.", "m1 Sale.", "Sale."),
		},
		"a translator that is set up anew is asked again": {first, another, rollOut("b", "Sale.", "m2 Sale.", "Sale.")},
		"approved wording outlasts the translator":        {first, approve, another, rollOut("b", "Sale.", "m1 Sale.")},
		"only the changed sentence is asked for": {
			rollOut("a", "Sale. Boots.", "m1 Sale. Boots.", "Sale.", "Boots."), rollOut("a", "Sale. Hats.", "m1 Sale. m1 Hats.", "Hats."),
		},
		"a sentence that is approved serves another paragraph": {
			paragraph, corrected, approve, rollOut("b", "Hats. We ship for free.", "m1 Hats. Nous livrons gratis.", "Hats."),
		},
		"a sentence's latest wording comes before that of its paragraph": {
			paragraph, approve, rollOut("b", "We ship for free.", "We ship for free."), write("content/fr/b.md", "Nous livrons gratis.\n"), run("sync"),
			run("approve", "content/fr/b.md", "--as", "fr1"), rollOut("c", shipping, "m1 The sale is on. Nous livrons gratis."),
		},
		"an empty answer is asked for again": {rollOut("a", "Skip.", "Skip.", "Skip."), rollOut("b", "Skip.", "Skip.", "Skip.")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := sitetest.New(t, strings.Replace(sitetest.Settings, "{type: pseudo}", "{type: command, command: [/bin/sh, translate.sh, m1]}", 1))
			s.Write("translate.sh", program)
			for _, do := range steps {
				do(s)
			}
		})
	}
}
