package sampledata

import (
	"strings"
	"testing"
)

const (
	salePath = "/content/mysite/fr/campaigns/summer-sale.md"
	salePage = "---\ntitle: Soldes d’été\n---\n\nProfitez de **30\u00a0%** de remise jusqu’à dimanche.\n\nLa livraison est offerte pour toute commande.\n\n| Sac | Gourde |\n|---|---|\n"
)

func TestTheAuthorsAnswerFitsTheReason(t *testing.T) {
	for _, c := range []struct {
		note            Note
		old, new, reply string
	}{
		{Note{Text: `Say "gratuite" instead of "offerte"`}, "offerte", "gratuite", "It now says “gratuite”"},
		{Note{Text: `«offerte» sounds odd, «gratuite» is better`, Line: 7}, "offerte", "gratuite", "gratuite"},
		{Note{Text: `replace remise with réduction.`}, "remise", "réduction", "réduction"},
		{Note{Text: `jusqu'à dimanche -> avant lundi`}, "jusqu’à dimanche", "avant lundi", "avant lundi"},
		{Note{Text: `Use 'achat' rather than 'commande'`}, "commande", "achat", "achat"},
		{Note{Text: `The title should be “Grands soldes”`}, "Soldes d’été", "Grands soldes", "Grands soldes"},
		{Note{Text: `Better: Nous livrons gratuitement chez vous.`, Line: 7}, "La livraison est offerte pour toute commande.", "Nous livrons gratuitement chez vous.", "Nous"},
		{Note{Text: `Write "toutes commandes"`, Line: 7}, "toute commande", "toutes commandes", "toutes"},
		{Note{Text: `"Bidon"`, Line: 9, Quote: "Gourde"}, "Gourde", "Bidon", "Bidon"},
		{Note{Text: `Say "commande" instead of "toute commande"`, Line: 7}, "toute commande", "commande", "It now says"},
		{Note{Text: `"réduction" rather than "remise", please`, Line: 7}, "remise", "réduction", "It now says"},
		{Note{Text: `Say "offerte" instead of "gratis"`}, "", "", "left it as it is"},
		{Note{Text: "This is just not good", Line: 7}, "", "", "left it as it is"},
		{Note{Text: "Too formal", Line: 7}, "", "", "tone"},
		{Note{Text: "It is 30%, not 20%", Line: 5}, "", "", "30%"},
		{Note{Text: `The master says "until Sunday"`, Line: 5}, "", "", "left it as it is"},
		{Note{Text: "Hm", Line: 7, Source: "Delivery is free."}, "", "", "“Delivery is free.”"},
		{Note{Text: "No"}, "", "", "read the page against its master"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(salePage, "\n", newline)
			answer, err := Fix(salePath, text, []Note{c.note})
			if err != nil {
				t.Fatal(err)
			}
			if got := answer.Source; got != strings.Replace(text, c.old, c.new, 1) || !strings.Contains(answer.Replies[0], c.reply) {
				t.Errorf("%s: %+v\n%s", c.note.Text, answer, got)
			}
		}
	}
}

func TestTheAuthorCorrectsAPlantedMistakeWhateverTheReason(t *testing.T) {
	for _, reason := range []string{"No", "It is 30%, not 20%", "30% is missing, 20% is new", `It should say "30 %"`, "20 -> 30"} {
		answer, err := Fix(salePath, strings.Replace(salePage, "30", "20", 1), []Note{{Text: reason, Line: 5}})
		if got := answer.Source; err != nil || got != salePage || answer.Replies[0] != "Thank you. I have corrected the discount to 30%." {
			t.Errorf("%s: %+v, %v\n%s", reason, answer, err, got)
		}
	}
}

func TestFixOnlyTouchesRegionalPages(t *testing.T) {
	for _, page := range []string{
		"content/mysite/en/campaigns/club.md",
		"content/mysite/fr/../en/campaigns/club.md",
		settingsFile,
	} {
		if answer, err := Fix(page, salePage, nil); err == nil {
			t.Errorf("Fix(%s): %+v", page, answer)
		}
	}
}
