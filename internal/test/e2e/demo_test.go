package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

const sampleSale = "content/mysite/fr/campaigns/summer-sale.md"

func emptySite(t *testing.T) *sitetest.Site {
	testenv.Slow(t)
	t.Parallel()
	return &sitetest.Site{TB: t, Dir: t.TempDir()}
}

func demoOn(s *sitetest.Site, flags ...string) *terminal {
	return onTerminal(s, s.Command(append([]string{"--as", "fr1", "demo", s.Dir}, flags...)...))
}

func TestDemoPlaysToACampaignThatIsLiveEverywhere(t *testing.T) {
	s := emptySite(t)
	term := demoOn(s, "--play", "--speed", "20")
	term.shows("the keyboard is yours", "campaign-2026-08-w4 is live everywhere: 117 pages", "live 117")
	term.quit()

	var story []string
	for _, e := range sitetest.JSON[[]desk.Entry](s, "history", sampleSale) {
		if slices.Contains([]string{"translated", "rejected", "revised", "commented", "approved", "published"}, e.Event) {
			story = append(story, e.Event)
		}
		if e.Event == "revised" && e.Actor != "maya" {
			t.Errorf("the fix is credited to %s", e.Actor)
		}
	}
	if got := strings.Join(story, " "); got != "translated rejected revised commented approved published" {
		t.Errorf("the French sale was %s", got)
	}
	for page, want := range map[string]string{
		"fr/campaigns/summer-sale.md": "**30\u00a0%**", "fr/campaigns/free-returns.md": "leurs étiquettes.",
		"be/campaigns/summer-sale.md": "**30\u00a0%**", "be/campaigns/free-returns.md": "leurs étiquettes.",
		"fr/campaigns/rain-jackets.md": " TTC.", "fr/campaigns/club.md": " TTC.", "be/campaigns/repairs.md": " TTC.", "de/campaigns/club.md": "50",
		"de/campaigns/rain-jackets.md": "89", "ja/campaigns/free-returns.md": "60日", "es/campaigns/repairs.md": "tarjeta regalo",
		"ar/campaigns/camping.md": "٢٥٪", "it/campaigns/repairs.md": "Portaci",
	} {
		if live := s.Read("published/content/mysite/" + page); !strings.Contains(live, want) {
			t.Errorf("%s is live without %q:\n%s", page, want, live)
		}
	}
}

func TestAKeyTakesTheDemoOverAndDecidesNothing(t *testing.T) {
	s := emptySite(t)
	term := demoOn(s, "--play")
	term.shows("Inbox 9", "any key takes over")
	term.press("a", "You have taken over")
	term.quit()
	if items := sitetest.JSON[[]desk.Item](s, "--as", "fr1", "inbox"); len(items) != 9 {
		t.Errorf("%d pages wait, want 9", len(items))
	}
}

func TestKeysPressedAtOnceWaitForTheDemosPages(t *testing.T) {
	s := emptySite(t)
	term := demoOn(s)
	term.shows("You are the French approver.")
	term.press("G", "9 of 9")
	term.quit()
}

func TestTheDemoCarriesOnAndLeavesTheVisitorsPagesAlone(t *testing.T) {
	s := emptySite(t)
	first := demoOn(s)
	first.shows("You are the French approver.")
	first.quit() // in the middle of the opening
	s.Must("sync")
	club := "content/mysite/fr/campaigns/club.md"
	s.Must("--as", "fr1", "reject", club, "--reason", `Say "Devenez adhérent" instead of "Devenez membre"`)
	s.Must("--as", "fr1", "comment", sampleSale, "Is the discount the same in every country?")

	term := demoOn(s, "--speed", "20")
	term.shows("in review 9 → live 99", "Inbox 9")
	term.press("p\r", "You are now de1")
	term.press("N", "in review 13 → live 119", "Inbox 2")
	term.quit()
	if text := s.Read(club); !strings.Contains(text, "[Devenez adhérent]") {
		t.Errorf("the author did not use the wording:\n%s", text)
	}
	if talk := sitetest.JSON[[]desk.Comment](s, "comments", sampleSale); len(talk) != 2 || talk[1].Actor != "maya" || !strings.Contains(talk[1].Text, "30%") {
		t.Errorf("the question got %+v", talk)
	}
}
