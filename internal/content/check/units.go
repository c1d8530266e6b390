package check

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A unit is what a figure counts: one of these, or a currency's sign.
type unit string

const (
	bare    unit = ""
	percent unit = "%"
	month   unit = "month"
	model   unit = "model" // the digits in a name, such as S24 or IPv6
)

// isPriceUnit reports whether the unit is a currency or percent.
func (u unit) isPriceUnit() bool { return u != bare && u != month && u != model }

// unitWords spells each unit, with _ for a space. A word that ends in * may be
// inflected. Currencies that share a sign are one unit, as the sign alone does
// not tell them apart.
var unitWords = map[unit]string{
	percent: `% percent* per_cent pct pour_cent pourcent* por_ciento por_cento per_cento prozent* procent* prosent* yüzde
		persen phần_trăm процент* відсот* パーセント 퍼센트 百分之 प्रतिशत फ़ीसदी फीसदी শতাংশ فیصد درصد
		في_المئة في_المائة بالمئة بالمائة אחוז* เปอร์เซ็นต์`,
	"€": "€ eur euro euros евро євро ευρώ avro ユーロ 欧元 歐元 유로 यूरो ইউরো يورو یورو אירו ยูโร",
	"$": `$ us$ ca$ c$ a$ au$ nz$ hk$ nt$ s$ mx$ r$ usd cad aud nzd hkd sgd twd mxn brl dollar* us-dollar* dólar* dolar* peso pesos reais
		доллар* долар* ドル 米ドル 美元 美金 加元 澳元 港元 港币 港幣 달러 डॉलर ডলার دولار* ڈالر دلار דולר ดอลลาร์`,
	"£":   "£ gbp livres_sterling libras_esterlinas sterline ポンド 英镑 英鎊 파운드 पाउंड جنيه*",
	"¥":   "¥ jpy cny rmb yen yens yenes yuan yuans 円 元 日元 日圓 人民币 엔 위안 иен* юан*",
	"₹":   "₹ inr rs rs. rupee* roupie* rupie* rupia rupias रुपय* रुपए रु. ルピー 卢比 루피 روبية روپے",
	"₩":   "₩ krw 원 ウォン 韩元",
	"₽":   "₽ rub руб руб. рубл* rouble* ruble* rubel",
	"₺":   "₺ tl lira",
	"zł":  "zł pln złot* zloty*",
	"kr":  "kr kr. sek nok dkk kronor kroner",
	"chf": "chf franken francs franchi",
	"kč":  "kč czk",
	"aed": "aed dirham* درهم* دراهم د.إ",
	"sar": "sar riyal* ريال* ر.س",
}

type spelling struct {
	word     []rune
	inflects bool
	unit     unit
}

// spellings are longest first, so that 日元 is found before 元.
var spellings = listSpellings()

func listSpellings() (all []spelling) {
	for u, words := range unitWords {
		for word := range strings.FieldsSeq(words) {
			word, inflects := strings.CutSuffix(word, "*")
			all = append(all, spelling{[]rune(strings.ReplaceAll(word, "_", " ")), inflects, u})
		}
	}
	slices.SortFunc(all, func(a, b spelling) int { return cmp.Compare(len(b.word), len(a.word)) })
	return all
}

// unitAtStart returns the unit that text starts with, and its length.
func unitAtStart(text []rune) (unit, int) {
	if len(text) == 0 {
		return bare, 0
	}
	for _, s := range spellings {
		n := len(s.word)
		if s.word[0] != text[0] || n > len(text) || !slices.Equal(text[:n], s.word) {
			continue
		}
		if s.inflects {
			return s.unit, n + wordLength(text[n:])
		}
		if !inWord(text[n-1]) || wordLength(text[n:]) == 0 {
			return s.unit, n
		}
	}
	if unicode.Is(unicode.Sc, text[0]) {
		return unit(text[0]), 1
	}
	return bare, 0
}

// unitAtEnd returns the unit that text ends with, and its length. Only signs,
// codes and a few words for percent come before their number.
func unitAtEnd(text []rune) (unit, int) {
	const longestCode = 3
	end := len(text)
	if end == 0 {
		return bare, 0
	}
	for _, s := range spellings {
		n := len(s.word)
		if n > end || s.word[n-1] != text[end-1] || !slices.Equal(text[end-n:], s.word) {
			continue
		}
		word := string(s.word)
		leads := word == "yüzde" || word == "百分之" || n <= longestCode && (inWord(s.word[0]) || !unicode.IsLetter(s.word[0]))
		if leads && (n == end || !inWord(s.word[0]) || !inWord(text[end-n-1])) {
			return s.unit, n
		}
	}
	if unicode.Is(unicode.Sc, text[end-1]) {
		return unit(text[end-1]), 1
	}
	return bare, 0
}

// inWord reports whether r is a letter of a script in which a word ends at a
// space. Korean has spaces, but joins its particles to the word.
func inWord(r rune) bool {
	if r < 0x80 {
		return r|0x20 >= 'a' && r|0x20 <= 'z'
	}
	const thai, latinExtended, punctuation = 0x0E00, 0x1E00, 0x2000
	return (r < thai || r >= latinExtended && r < punctuation) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// wordLength is the length of the word that starts text.
func wordLength(text []rune) int {
	n := 0
	for n < len(text) && inWord(text[n]) {
		n++
	}
	return n
}
