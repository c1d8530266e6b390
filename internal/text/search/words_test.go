package search

import (
	"slices"
	"testing"
)

func TestAReplacerTakesWholeWordsAndKeepsTheirCase(t *testing.T) {
	for _, c := range []struct{ language, old, new, text, want string }{
		{"fr", "panier", "chariot", "Panier : le panier, les paniers, PANIER.", "Chariot : le chariot, les paniers, CHARIOT."},
		{"fr", "été", "hiver", "Été, ete, e\u0301te\u0301, étés, répété", "Hiver, ete, hiver, étés, répété"},
		{"fr", "cafe", "bar", "cafe\u0301", "cafe\u0301"},
		{"fr", "l'article 3", "le texte", "Voir l’article\u00a03 et l'article 30.", "Voir le texte et l'article 30."},
		{"fr", "article", "objet", "l’article", "l’objet"},
		{"fr", "mail", "courriel", "un e-mail, un mail", "un e-mail, un courriel"},
		{"fr", "30", "20", "30 %, 30,5, 1.30, 130, 30.", "20 %, 30,5, 1.30, 130, 20."},
		{"fr", "panier", "panier d'achat", "le panier d’achat et le panier", "le panier d’achat et le panier d'achat"},
		{"fr", "panier d'achat", "panier", "le panier d’achat", "le panier"},
		{"fr", "panier", "chariot", "x.fr/panier panier@x.fr /panier panier.html panier_id panier/sac", "x.fr/panier panier@x.fr /panier panier.html panier_id chariot/sac"},
		{"en", "Apple", "Acme", "Apple sells no apple. APPLE!", "Acme sells no apple. ACME!"},
		{"en", "iphone", "iPhone", "Iphone, iphone, iPhone", "iPhone, iPhone, iPhone"},
		{"en", "Internet", "internet", "Internet is here. The Internet.", "Internet is here. The internet."},
		{"en", "FAQ", "Help", "The FAQ", "The Help"},
		{"en", "Node.js", "Deno", "Use Node.js now", "Use Deno now"},
		{"en", "a.*", "b", "a.* ax", "b ax"},
		{"de", "straße", "Gasse", "Straße STRASSE Hauptstraße", "Gasse GASSE Hauptstraße"},
		{"tr", "indirim", "iskonto", "İndirim ve İNDİRİM", "İskonto ve İSKONTO"},
		{"ru", "корзина", "тележка", "Корзина, корзинами", "Тележка, корзинами"},
		{"hi", "कम", "थोड़ा", "कम कमी", "थोड़ा कमी"},
		{"ja", "カート", "かご", "商品をカートに入れる", "商品をかごに入れる"},
		{"ja", "Pod", "ポッド", "新しいPodを、Podman", "新しいポッドを、Podman"},
		{"ko", "장바구니", "카트", "장바구니에 새장바구니", "카트에 새장바구니"},
	} {
		got := c.text
		for _, change := range slices.Backward(NewReplacer(c.old, c.new, c.language).Changes(c.text)) {
			got = got[:change.Start] + change.New + got[change.End:]
		}
		if got != c.want {
			t.Errorf("%q to %q in %q gives %q, want %q", c.old, c.new, c.text, got, c.want)
		}
	}
}
