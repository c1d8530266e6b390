package check

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/language"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
)

// checker is from English to a language, or between the two of "de>en".
func checker(languages string, r Rules) *Checker {
	from, to, ok := strings.Cut(languages, ">")
	if !ok {
		from, to = "en", from
	}
	r.Source, r.Target = language.MustParse(from), language.MustParse(to)
	return New(r)
}

func said(found []desk.Check) string {
	var all []string
	for _, c := range found {
		all = append(all, fmt.Sprintf("%s: %s", c.Level, c.Message))
	}
	return strings.Join(all, "; ")
}

// A row is languages, source, translation and what the check says, if anything.
type row [4]string

func try(t *testing.T, r Rules, check func(*Checker, Text, Text) []desk.Check, rows []row) {
	t.Helper()
	for _, row := range rows {
		if got := said(check(checker(row[0], r), Text{Prose: row[1]}, Text{Prose: row[2]})); got != row[3] {
			t.Errorf("%s %q → %q\n got %q\nwant %q", row[0], row[1], row[2], got, row[3])
		}
	}
}

func TestVariables(t *testing.T) {
	read := func(value string) Text {
		p, err := page.Parse("a.yaml", []byte("text: a "+value), page.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return TextOf(p.Segments[0].Text)
	}
	for _, c := range [][3]string{
		{"{price} for {{ name }}", "{{name}} pour {price} {tax}"},
		{"%s of %d", "%2$d de %1$s"},
		{"&copy; {.wide} {{< note >}}", "rien"},
		{"{price}", "{prix}", "block: {price} is missing, {prix} is new"},
		{"%s and {{ shop.name }}", "rien", "block: %s and {{ shop.name }} are missing"},
	} {
		if got := said(checker("fr", Rules{}).Variables(read(c[0]), read(c[1]))); got != c[2] {
			t.Errorf("%q → %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestLinks(t *testing.T) {
	toFrench := func(link string) string { return strings.Replace(link, "/en/", "/fr/", 1) }
	for _, c := range [][3]string{
		{"/en/sale/", "/fr/sale/"},
		{"/sale/", "/fr/sale"},
		{"/a/ /b/", "/b/ /a/ /a/"},
		{"/faq#returns", "/faq#retours"},
		{"/caf%C3%A9", "/cafe\u0301"},
		{"https://example.com/en-us/x?hl=en", "https://example.com/fr-fr/x?hl=fr"},
		{"https://www.example.com/x", "https://fr.example.com/x"},
		{"https://en.wikipedia.org/wiki/Linen", "https://fr.wikipedia.org/wiki/Lin"},
		{"/en/sale/", "/en/sale/", "warn: /en/sale/ leads to the master's page; this region's is /fr/sale/"},
		{"/en/sale/", "/de/sale/", "warn: /fr/sale/ is missing, /de/sale/ is new"},
		{"/en/sale/ /b", "", "warn: /fr/sale/ and /b are missing"},
		{"/x?code=SUMMER", "/x?code=WINTER", "warn: /x?code=SUMMER is missing, /x?code=WINTER is new"},
		{"https://example.com/x", "https://example.net/x", "warn: https://example.com/x is missing, https://example.net/x is new"},
		{"https://example.com/x", "javascript://example.com/x", "warn: https://example.com/x is missing, javascript://example.com/x is new"},
		{"tel:+33100", "tel:+33101", "warn: tel:+33100 is missing, tel:+33101 is new"},
	} {
		found := checker("fr", Rules{Link: toFrench}).Links(Text{Links: strings.Fields(c[0])}, Text{Links: strings.Fields(c[1])})
		if got := said(found); got != c[2] {
			t.Errorf("%s → %s\n got %q\nwant %q", c[0], c[1], got, c[2])
		}
	}
	try(t, Rules{}, (*Checker).Links, []row{
		{"ja", "See https://example.com/a.", "https://example.com/aをご覧ください。"},
		{"fr", "Write to help@example.com.", "Écrivez à aide@example.com.", "warn: help@example.com is missing, aide@example.com is new"},
	})
}

func TestGlossary(t *testing.T) {
	keep := []string{"Harbour", "Storm Shell"}
	for terms, rows := range map[[2]string][]row{
		{"gift card", "carte cadeau"}: {
			{"fr", "Gift cards for all", "Des cartes-cadeaux pour tous"},
			{"fr", "A gift cardigan", "Un gilet"},
			{"fr", "A gift\ncard", "Un bon", "warn: “gift card” should be “carte cadeau”"},
			{"fr", "A card", "Un bon", "warn: “card” should be “fiche”"},
			{"fr", "A walk by the harbour", "Une promenade au port"},
			{"fr", "The Harbour range", "La gamme Port", "warn: “Harbour” is missing; it is never translated"},
			{"fi", "Try Storm Shell", "Kokeile Storm\u00a0Shelliä"},
		},
		{"backpack", "Rucksack"}:  {{"de", "School backpacks", "Schulrucksäcke"}},
		{"backpack", "حقيبة ظهر"}: {{"ar", "The backpack", "حَقيبة الظهر"}},
		{"gift card", "ギフトカード"}: {
			{"ja", "A gift card", "ギフト・カードを進呈"},
			{"ja", "A gift card", "商品券を進呈", "warn: “gift card” should be “ギフトカード”"},
		},
		{"礼品卡", "gift card"}: {{"zh>en", "赠送礼品卡一张", "A free voucher", "warn: “礼品卡” should be “gift card”"}},
	} {
		try(t, Rules{Keep: keep, Terms: map[string]string{terms[0]: terms[1], "card": "fiche"}}, (*Checker).Glossary, rows)
	}
}

func TestLength(t *testing.T) {
	const (
		two     = "You have 60 days to return what you buy. Sale items must be unworn and have their labels."
		missing = "warn: a sentence may be missing: the source has 2, this has 1"
	)
	try(t, Rules{}, (*Checker).Length, []row{
		{"fr", "Sale", "Soldes de fin de saison"},
		{"zh", "Frequently asked questions", "常见问题"},
		{"fr", two, "Vous avez 60 jours pour retourner vos achats, les articles soldés devant être non portés et étiquetés."},
		{"zh", two, "所购商品可在60天内退货。特价商品须未经穿着且吊牌完好。"},
		{"fr", two, "Vous avez 60 jours pour retourner vos achats.", missing},
		{"zh", two, "所购商品可在60天内退货。", missing},
		{"ja", two, "お買い上げの商品は60日以内なら返品できます。", missing},
		{"hi", two, "आप 60 दिनों के भीतर सामान लौटा सकते हैं।", missing},
		{"ar", two, "لديك ٦٠ يومًا لإرجاع ما تشتريه.", missing},
		{"de", "Bring us a broken zip or a torn seam and we will mend it for free in any store.", "Wir reparieren.",
			"warn: something may be missing: this is much shorter than its source"},
		{"de", "We mend it.", "Wir reparieren es. Bringen Sie es einfach in eine unserer Filialen und holen Sie es am Abend wieder ab.",
			"warn: something may have been added: this is much longer than its source"},
	})
}

func TestLanguage(t *testing.T) {
	const english = "Delivery is free on all of the orders that you place with us."
	try(t, Rules{}, (*Checker).Language, []row{
		{"fr", english, "La livraison est offerte sur toutes vos commandes."},
		{"fr", "Wrenmoor Club", "Wrenmoor Club"},
		{"ja", "Software as a Service", "Software as a Service"},
		{"ja", "", "The Lord of the Rings and the Hobbit の全巻セットを特別価格で販売します。"},
		{"en-GB", english, english},
		{"gl", "", "O envío é de balde en todos os pedidos que fagas para a túa casa."},
		{"ja", "", "返品無料"},
		{"fr", english, english, "warn: this is still in English"},
		{"eu", "", english, "warn: this is still in English"},
		{"ko", "", english, "warn: this is still in English"},
		{"de", "Striped cotton jumpers, woven locally", "Striped cotton jumpers, woven locally", "warn: this is still in English"},
		{"pt-BR", english, "El envío es gratis en todos los pedidos y devoluciones.", "warn: this reads as Spanish, not Portuguese"},
		{"nl", english, "Wir liefern alle Ihre Bestellungen kostenlos und schnell zu Ihnen.", "warn: this reads as German, not Dutch"},
		{"uk", english, "Доставка бесплатна, если вы закажете это только сегодня.", "warn: this reads as Russian, not Ukrainian"},
		{"ar", english, "ارسال برای همه سفارش های شما رایگان است.", "warn: this reads as Persian, not Arabic"},
		{"fr", english, "Доставка бесплатна", "warn: this reads as Cyrillic script, not French"},
		{"zh", english, "すべてのご注文が送料無料です。", "warn: this reads as Japanese, not Simplified Chinese"},
		{"ja", english, "所有订单均免运费。", "warn: this reads as Chinese, not Japanese"},
		{"ja", english, "모든 주문 무료 배송", "warn: this reads as Korean, not Japanese"},
		{"zh-TW", english, "所有订单均免运费。", "warn: this reads as Simplified Chinese, not Traditional Chinese"},
	})
}

func FuzzSegment(f *testing.F) {
	f.Add("Save 30% until 9 p.m. on 28 August: €1,299.50, S24", "1万2,000円 七五折 ٣٠٪ vingt-cinq 39€90 https://a.b/c")
	f.Add("Up to US$5 – not with code SAVE20, #Sale or +44 20 7946 0958, size XL", "6 至 8 折 삼만 오천 원 بدولارين 5 $ CA (environ 1/3) 午後9時半 XXIe")
	var checkers []*Checker
	for _, l := range []string{"fr", "de", "zh", "ko", "ar", "und"} {
		checkers = append(checkers, checker(l, Rules{Keep: []string{"a"}, Terms: map[string]string{"b": "c d"}}))
	}
	same := checker("en", Rules{})
	f.Fuzz(func(t *testing.T, source, target string) {
		for _, c := range checkers {
			c.Segment(Text{Prose: source}, Text{Prose: target})
		}
		text := Text{Prose: target, Links: []string{source}}
		if found := append(same.Numbers(text, text), same.Links(text, text)...); found != nil {
			t.Errorf("%q differs from itself: %s", target, said(found))
		}
	})
}

func BenchmarkSegment(b *testing.B) {
	c := checker("fr", Rules{Keep: []string{"Wrenmoor"}, Terms: map[string]string{"gift card": "carte cadeau"}})
	source := Text{Prose: "Save 30% at Wrenmoor until Sunday. Spend €1,299.50 or more and get a gift card.", Links: []string{"/sale/"}}
	target := Text{Prose: "Économisez 30 % chez Wrenmoor jusqu’à dimanche. Dès 1 299,50 € d’achat, recevez une carte cadeau.", Links: []string{"/fr/sale/"}}
	for b.Loop() {
		c.Segment(source, target)
	}
}
