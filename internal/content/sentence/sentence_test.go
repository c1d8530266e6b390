package sentence

import (
	"fmt"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

func text(t testing.TB, markdown string) page.Text {
	t.Helper()
	p, err := page.Parse("page.md", []byte(markdown+"\n\n[^1]: 1\n"), page.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p.Segments[0].Text
}

func TestSplit(t *testing.T) {
	for _, marked := range []string{ // at each ¦
		"One. ¦Two! ¦Three? ¦Four",
		"Ask Dr. Smith, e.g. at the U.S. Embassy. ¦J. K. Rowling did, etc. ¦It is 5 m. ¦Version 1.2 costs $20. ¦Buy it.",
		"Wir haben z. B. Stiefel bzw. Hüte am 3. Oktober. ¦Kommen Sie.",
		`"Really?" she asked. ¦Yahoo! is a name (it is. Really) we know. ¦See file.Name now.`,
		"**One. Two.** ¦Three [is. A](/a/ \"A title. Yes\") link. ¦*Four.* ¦`five` is code.[^1] ¦Six. :tada:",
		"(a) One. ¦(b) Two, etc. (or so) and more. ¦(pseudo) 3 hats.",
		"One.<br>¦Two. ¦![A boot. Red](a.png) Three.",
		"One. ¦{{ if .A }}Two. Three.{{ end }} Four. ¦Five.",
		"暖かいです。¦**軽いです。**¦「買う。すぐに。」と言った。¦本当？",
		"靴子很暖和。¦现在订购！¦好吗？",
		"जूते गरम हैं। ¦डॉ. शर्मा ने कहा। ¦अभी खरीदें।",
		"هل الحذاء دافئ؟ ¦نعم. ¦اطلب الآن.",
		"جوتے گرم ہیں۔ ¦ابھی خریدیں۔",
		"รองเท้าอุ่น สั่งซื้อเลย",
	} {
		whole := text(t, strings.ReplaceAll(marked, "¦", ""))
		got := Split(whole)
		want := lists.Map(strings.Split(marked, "¦"), func(s string) string { return text(t, s).XML() })
		if all := lists.Map(got, func(s page.Slice) string { return s.Text.XML() }); fmt.Sprintf("%q", all) != fmt.Sprintf("%q", want) {
			t.Errorf("got\n%q, want\n%q", all, want)
		}
		for _, one := range append(got[:len(got):len(got)], Alone(whole)) {
			if !page.Join([]page.Slice{one}).Equal(one.Text) {
				t.Errorf("%s changes when it is joined to nothing", one.Text.XML())
			}
		}
		if !page.Join(got).Equal(whole) {
			t.Errorf("%s is joined as %s", marked, page.Join(got).XML())
		}
	}
}

func TestMatch(t *testing.T) {
	const three = "Our boots keep your feet warm in any weather. They cost 89 euros. Order by Friday, and we will ship them to you for free."
	for _, c := range []struct{ source, target, want string }{
		{three, "Nos bottes gardent vos pieds au chaud par tous les temps. Elles coûtent 89 euros. Commandez avant vendredi, et nous vous les livrons gratuitement.", "1:1 1:1 1:1"},
		{three, "Nos bottes gardent vos pieds au chaud par tous les temps, pour 89 euros. Commandez avant vendredi, et nous vous les livrons gratuitement.", "2:1 1:1"},
		{three, "Nos bottes gardent vos pieds au chaud par tous les temps. Elles coûtent 89 euros. Commandez avant vendredi. Nous vous les livrons gratuitement.", "1:1 1:1 1:2"},
		{three, "我们的靴子在任何天气都能保暖。售价89欧元。周五前订购，我们将免费为您送货。", "1:1 1:1 1:1"},
		{three, "हमारे जूते हर मौसम में आपके पैरों को गरम रखते हैं। इनकी कीमत ८९ यूरो है। शुक्रवार तक ऑर्डर करें, और हम इन्हें मुफ़्त भेजेंगे।", "1:1 1:1 1:1"},
		{three, "تبقي أحذيتنا قدميك دافئتين في أي طقس. سعرها ٨٩ يورو. اطلب قبل يوم الجمعة وسنشحنها إليك مجانًا.", "1:1 1:1 1:1"},
		{three, "รองเท้าบูทของเราทำให้เท้าอุ่นในทุกสภาพอากาศ ราคา 89 ยูโร สั่งซื้อภายในวันศุกร์แล้วเราจะจัดส่งให้คุณฟรี", "1:1 1:1 1:1"},
		{"Boots cost 89 euros. Hats cost 20 euros.", "Les chapeaux coûtent 20 euros. Les bottes coûtent 89 euros.", "2:2"},
		{"Our boots are warm. Our hats are soft. Our coats are dry.", "Nos bottes sont chaudes et douces. Nos manteaux sont bien secs ici.", "3:2"},
		{"Order now.", "Commandez.", "1:1"},
	} {
		got := lists.Map(Match(text(t, c.source), text(t, c.target)), func(p Pair) string { return fmt.Sprintf("%d:%d", len(p.Source), len(p.Target)) })
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %s, want %s", c.target, got, c.want)
		}
	}
}

func TestWords(t *testing.T) {
	for plain, want := range map[string]int{
		"": 0, "It's a well-known fact — 30% off—today.": 7, "我们的靴子很暖和。": 4, "Kubernetesはコンテナを動かす": 5,
		"부츠는 따뜻합니다": 2, "जूते गरम हैं।": 3, "รองเท้าอุ่น": 2,
	} {
		if got := Words(plain); got != want {
			t.Errorf("%q has %d words, want %d", plain, got, want)
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	source := text(b, "Our boots keep your feet warm. They cost 89 euros. Order by Friday, and we will ship them for free.")
	target := text(b, "Nos bottes gardent vos pieds au chaud. Elles coûtent 89 euros. Commandez avant vendredi, et nous les livrons gratuitement.")
	for b.Loop() {
		Match(source, target)
	}
}
