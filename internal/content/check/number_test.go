package check

import (
	"flag"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
	"pgregory.net/rapid"
)

func TestRightNumbersPass(t *testing.T) {
	try(t, Rules{}, (*Checker).Numbers, []row{
		{"fr", "€1,299.50", "1\u202f299,50\u00a0€"},
		{"fr", "€1,299.50", "1 299,5 euros"},
		{"fr", "$5M or €20k", "5 M$ ou 20 k€"},
		{"fr", "5 m for €20", "5 m pour 20 €"},
		{"fr", "99¢", "0,99 $"},
		{"fr", "Was $50, now $30", "Avant 50 $, puis 30 $"},
		{"fr", "€39.90", "39€90"},
		{"fr", "Save 30%", "-30 %"},
		{"fr", "Save 25%", "vingt-cinq pour cent"},
		{"fr", "97 stores, 71 towns", "quatre-vingt-dix-sept magasins, soixante et onze villes"},
		{"fr", "50% off", "à moitié prix"},
		{"fr", "Size 38, 100% cotton", "Taille 38 100 % coton"},
		{"fr", "10% to 20% off", "de 10 à 20 %"},
		{"fr", "$2.5 million", "2,5 millions de dollars"},
		{"fr", "Open 24/7", "Ouvert 24h/24, 7j/7"},
		{"fr", "Two €50 cards", "2 cartes de 50 €"},
		{"fr", "Get 2 €50 cards", "2 cartes de 50 €"},
		{"fr", "See https://example.com/2026/1", "Voir https://example.com/fr/a"},
		{"fr-CA", "$49.99", "49,99 $"},
		{"de", "€1,299", "1.299,- €"},
		{"de", "€2m", "2 Mio. €"},
		{"de", "€50.00", "EUR 50"},
		{"de", "A €50 card", "Eine 50-Euro-Karte"},
		{"de", "125 stores", "einhundertfünfundzwanzig Filialen"},
		{"de", "Version 1.2.3 or 3.125", "Version 1.2.3 oder 3.125"},
		{"de-CH", "CHF 1,299.50", "1’299.50 Franken"},
		{"de>en", "1.299,50 €", "€1,299.50"},
		{"es", "35 days", "treinta y cinco días"},
		{"es", "$2 billion", "2 mil millones de dólares"},
		{"es-MX", "$1,299", "$1,299"},
		{"tr", "30% off", "%30 indirim"},
		{"sv", "€2 million", "2 miljoner euro"},
		{"ru", "30%, €15", "30 процентов, 15 евро"},
		{"hi", "₹150,000", "₹1,50,000"},
		{"hi", "₹150,000", "१.५ लाख रुपये"},
		{"bn", "30%", "৩০ শতাংশ"},
		{"ar", "€1,299.50 or 30%", "١٬٢٩٩٫٥٠ يورو أو \u200f٣٠٪"},
		{"ar", "25 days", "خمسة وعشرين يومًا"},
		{"fa", "30%", "۳۰ درصد"},
		{"th", "280 g", "๒๘๐ กรัม"},
		{"ja", "¥12,000", "1万2,000円"},
		{"ja", "125 million", "1億2500万"},
		{"ja", "30% or 35%", "３０％か3割5分"},
		{"ja", "50% off", "半額"},
		{"ja", "Three colours, a pocket", "3色、1つのポケット"},
		{"ja", "3,500 stores", "三千五百店"},
		{"zh", "30%, 15% or 25% off", "7折、8.5折或七五折"},
		{"zh", "30%", "百分之三十"},
		{"zh", "$15,000", "1.5万美元"},
		{"zh", "Sizes 10, 200", "尺码10，200"},
		{"ko", "₩35,000", "3만 5천 원입니다"},
		{"ko", "₩35,000", "3만 5000원"},
		{"ko", "Only 30", "30만 남음"},

		{"fr", "9 pm", "21 h"},
		{"fr", "9:30 p.m.", "21h30"},
		{"fr", "6–9pm", "de 18 h à 21 h"},
		{"nl", "9:30 pm", "21.30 uur"},
		{"de", "9 am to 5 pm", "9:00 bis 17:00 Uhr"},
		{"ja", "21:00", "午後9時"},
		{"ja", "28 August 2026", "2026年8月28日"},
		{"de", "August 28, 2026", "28.08.2026"},
		{"de", "28 August", "am 28.8."},
		{"fr", "2026-08-28", "le 28 août 2026"},
		{"fr", "You may return 2", "Vous pouvez en rendre 2 en mars"},
	})
}

func TestWrongNumbersAreNamed(t *testing.T) {
	try(t, Rules{}, (*Checker).Numbers, []row{
		{"fr", "Save 30%", "-20%", "block: 30% is missing, 20% is new"},
		{"fr", "Save 30%", "Économisez", "block: 30% is missing"},
		{"fr", "Save", "Économisez 5 €", "block: 5 € is new"},
		{"fr", "Save 20%", "vingt-cinq pour cent", "block: 20% is missing, vingt-cinq pour cent is new"},
		{"fr", "Save 20%", "20 €", "block: 20% is missing, 20 € is new"},
		{"fr", "Save 1%", "Un rabais", "block: 1% is missing"},
		{"fr", "$50", "50 €", "block: $50 has become 50 €, which is another currency"},
		{"fr", "€12.50", "125,0 €", "block: €12.50 is missing, 125,0 € is new"},
		{"fr", "€2 million", "2 €", "block: €2 million is missing, 2 € is new"},
		{"fr", "10%, 10% and 20%", "10 %, 20 % et 20 %", "block: 10% is missing, 20 % is new"},
		{"fr", "Half price", "-40 %", "block: Half price is missing, 40 % is new"},
		{"de", "€1,299", "1,299 €", "block: 1,299 € is a different amount in this language, where points and commas change places"},
		{"zh", "30% off", "3折", "block: 30% is missing, 3折 (70% off) is new"},
		{"zh", "70% off", "七折", "block: 70% is missing, 七折 (30% off) is new"},
		{"ja", "¥12,000", "12万円", "block: ¥12,000 is missing, 12万円 is new"},
		{"ar", "25%", "٣٥٪", "block: 25% is missing, ٣٥٪ is new"},
		{"hi", "₹150,000", "₹15,00,000", "block: ₹150,000 is missing, ₹15,00,000 is new"},

		{"fr", "Was $50, now $30", "Avant 30 $, puis 50 $", "warn: 30 $ and 50 $ have changed places"},
		{"fr", "100% cotton, size 38", "Coton", "warn: 100% and 38 are missing"},
		{"fr", "100% cotton", "Coton", "warn: 100% is missing"},
		{"fr", "Save 30%", "Économisez 30", "warn: 30% is written as 30"},
		{"fr", "60 days", "30 jours", "warn: 60 is missing, 30 is new"},
		{"fr", "Three days", "5 jours", "warn: Three is missing, 5 is new"},
		{"fr", "2.5 kg", "5,2 kg", "warn: 2.5 is missing, 5,2 is new"},
		{"fr", "1, 2, 3", "rien", "warn: 1, 2 and 3 are missing"},
		{"fr", "9 am", "21 h", "warn: 9 am has become 21 h, which is in the other half of the day"},
		{"fr", "28 August", "28 septembre", "warn: August is missing, septembre is new"},
		{"ja", "28 August", "9月28日", "warn: August is missing, 9月 is new"},
		{"fr", "No. 12345678901234567890", "No 12345678901234567891", "warn: 12345678901234567890 is missing, 12345678901234567891 is new"},
	})
}

func TestBoldTellsWordOrderFromSwappedPrices(t *testing.T) {
	c := New(Rules{Source: language.English, Target: language.BrazilianPortuguese})
	source := Text{Prose: "Now €89 instead of €129.", Bold: "€89"}
	if found := c.Numbers(source, Text{Prose: "De € 129 por € 89.", Bold: "€ 89"}); len(found) > 0 {
		t.Errorf("another word order gives %v", found)
	}
	if found := c.Numbers(source, Text{Prose: "Agora € 129 em vez de € 89.", Bold: "€ 129"}); len(found) != 1 {
		t.Errorf("swapped prices give %v", found)
	}
}

// Unicode's locale data, by way of x/text, is the judge of how a price is written.
func TestPricesInEveryLocale(t *testing.T) {
	locales := []string{"fr", "fr-CA", "de", "de-CH", "de-AT", "es", "es-MX", "it", "nl", "pt-BR", "pt-PT", "pl", "ru", "sv", "tr",
		"ja", "ko", "zh", "hi", "bn", "mr", "ar", "ar-EG", "ar-MA", "fa", "ur", "he", "th", "vi", "id", "my"}
	price := func(locale string, cents int) Text {
		return Text{Prose: message.NewPrinter(language.MustParse(locale)).Sprintf("%v €", number.Decimal(float64(cents)/100))}
	}
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		cents := rapid.IntRange(1, 1e11).Draw(t, "cents")
		other := rapid.SampledFrom([]int{cents + 1, cents * 10, cents * 1000, cents + 100_000}).Draw(t, "other")
		for _, locale := range locales {
			c := checker(locale, Rules{})
			if found := c.Numbers(price("en", cents), price(locale, cents)); found != nil {
				t.Errorf("%s: %s", locale, said(found))
			}
			if found := c.Numbers(price("en", cents), price(locale, other)); len(found) != 1 || found[0].Level != "block" {
				t.Errorf("%s: %v for %v: %s", locale, price(locale, other), price("en", cents), said(found))
			}
		}
	})
}
