package check

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/check/words"
)

// readNumberInWords adds the number in words that starts at start.
func (s *reading) readNumberInWords(start int) {
	v, end, cardinal := s.spelledNumber(start)
	if end == start {
		s.readNumberLookalike(start)
		return
	}
	f := figure{start: start, end: end, optional: true}
	if v == 0.5 {
		s.addIdiom(f, "50% 0.5 30 6")
		s.done = end
		return
	}
	s.readUnitBefore(&f)
	// "Two point five" is read only in a price, since 三点五 may be a time too.
	if point, ok := s.cueAt(s.skip(end, " "), words.Point); ok {
		from := s.skip(point.End, " ")
		if fraction, to, _ := s.spelledNumber(from); to > from {
			longer := f
			longer.end = to
			s.readUnitAfter(&longer, v+fraction/math.Pow10(len(amountOf(fraction))))
			if longer.isPrice() {
				s.add(longer)
				return
			}
		}
	}
	s.readUnitAfter(&f, v)
	s.readHour(&f)
	if !words.InWord(s.at(start)) { // such a numeral is in many words that count nothing
		_, isCounted := s.cueAt(s.skip(end, " "), words.Counter)
		isCounted = isCounted || f.unit != bare || f.hasSureUnit()
		cardinal = cardinal && isCounted && s.at(start-1) != '第'
		if s.base == "ko" && !isCounted {
			f.silent = true
		}
	}
	f.cardinal = cardinal && v > 1
	s.add(f)
}

// readNumberLookalike adds what a word may stand for: a Roman numeral, a percentage, or two of something.
func (s *reading) readNumberLookalike(start int) {
	f := figure{start: start, end: start + words.Length(s.text[start:])}
	if v := romanValue(s.written[start:f.end]); v > 0 {
		s.addIdiom(f, string(amountOf(v)))
	}
	if s.hasCueAt(start, words.Compound) { // zwanzigprozentig
		for end := f.end - 1; end > start; end-- {
			var n sum
			numbers, _ := s.words.Numbers(string(s.text[start:end]))
			if len(numbers) > 0 && !slices.ContainsFunc(numbers, func(w words.Number) bool { return !n.add(w.Value, s.words) }) {
				s.addIdiom(f, string(amountOf(n.total+n.group))+"%")
				break
			}
		}
	}
	if f.end > start && s.words.IsDual(s.wordAt(start)) {
		f.end = start
		s.readUnitAfter(&f, 2) // the word may itself be the unit
		f.optional, f.silent, f.unit = true, true, bare
		s.figures = append(s.figures, f)
	}
}

// romanValue reads XXI, and French XXIe.
func romanValue(word []rune) (v float64) {
	if len(word) < 2 || !strings.ContainsRune("IVXL", word[0]) {
		return 0
	}
	last := 0.0
	for _, r := range strings.TrimSuffix(strings.TrimSuffix(string(word), "ème"), "e") {
		i := strings.IndexRune("IVXL", r)
		if i < 0 {
			return 0
		}
		digit := [...]float64{1, 5, 10, 50}[i]
		if last < digit {
			v -= 2 * last
		}
		v, last = v+digit, digit
	}
	return v
}

func (s *reading) spelledNumber(start int) (v float64, end int, cardinal bool) {
	if s.base == "ko" {
		return s.koreanNumber(start)
	}
	if v, end := s.hanNumber(start, hanDigits); end > start {
		return v, end, true
	}
	return s.wordNumber(start)
}

// A sum puts number words together: two, hundred, forty, five.
type sum struct {
	total, group, last float64
	words              int
}

// add takes in v, unless it starts another number, as in "two or three".
func (n *sum) add(v float64, l *words.Lexicon) bool {
	switch {
	case n.words == 0 && v < 1000:
		n.group = v
	case v >= 1000 && n.total > 0 && n.total < v: // dos mil millones
		n.total, n.group = (n.total+n.group)*v, 0
	case v >= 1000:
		n.total, n.group = n.total+cmp.Or(n.group, 1)*v, 0
	case v == 100 && n.last < 100:
		n.group *= v
	case l.Has(words.Twenties) && n.last == 4 && v == 20:
		n.group += 80 - 4
	case n.last >= 100 && v < n.last,
		n.last >= 20 && int(n.last)%10 == 0 && v < 10,
		l.Has(words.Twenties) && n.last >= 10 && int(n.last)%10 == 0 && v < min(n.last, 20),
		l.Has(words.UnitsFirst) && n.last < 10 && v >= 20,
		l.Has(words.UnitsFirst) && n.last < 10 && v == 10:
		n.group += v
	default:
		return false
	}
	n.last = v
	n.words++
	return true
}

// wordNumber reads the number words from start on.
func (s *reading) wordNumber(start int) (v float64, end int, cardinal bool) {
	var n sum
	end = start
	for i, joiners := start, 0; ; {
		length := words.Length(s.text[i:])
		numbers, ok := s.words.Numbers(string(s.text[i : i+length]))
		if len(numbers) == 0 {
			joiners++
		}
		if !ok || len(numbers) == 0 && (n.words == 0 || joiners > 1) || n.words > 0 && s.hasCueAt(i, words.Percent) {
			return n.total + n.group, end, cardinal
		}
		if s.words.Has(words.OneWord) && n.words > 0 && n.last < 100 && len(numbers) > 0 && numbers[0].Value < 100 { // ein Zehn-Euro-Schein
			return n.total + n.group, end, cardinal
		}
		next := n
		for _, number := range numbers {
			if !next.add(number.Value, s.words) {
				return n.total + n.group, end, cardinal
			}
		}
		if n.words == 0 {
			cardinal = numbers[0].Cardinal
		}
		n, i = next, i+length
		if len(numbers) > 0 {
			end, joiners = i, 0
		}
		i = s.skip(i, " ", "-")
	}
}

// koreanNumber reads a native number, or a Sino-Korean one that has a unit after it.
func (s *reading) koreanNumber(start int) (v float64, end int, cardinal bool) {
	if unicode.IsLetter(s.at(start - 1)) {
		return 0, start, false
	}
	if v, end := s.hanNumber(start, koreanDigits); end > start {
		if next := s.skip(end, " "); v >= 10 && (s.hasCueAt(next, words.Currency) || s.hasCueAt(next, words.Percent)) && !unicode.IsLetter(s.at(start-1)) {
			return v, end, true
		}
	}
	const longest = 2
	for end = min(start+longest, len(s.text)); end > start; end-- {
		if numbers, _ := s.words.Numbers(string(s.text[start:end])); len(numbers) == 1 {
			return numbers[0].Value, end, numbers[0].Cardinal && s.at(end) == ' '
		}
	}
	return 0, start, false
}

var koreanDigits = map[rune]float64{'일': 1, '이': 2, '삼': 3, '사': 4, '오': 5, '육': 6, '칠': 7, '팔': 8, '구': 9}

var hanDigits = map[rune]float64{
	'〇': 0, '零': 0, '一': 1, '二': 2, '两': 2, '兩': 2, '三': 3, '四': 4, '五': 5, '六': 6, '七': 7, '八': 8, '九': 9,
}

var eastAsianScales = map[rune]float64{
	'十': 10, '百': 100, '千': 1e3, '万': 1e4, '萬': 1e4, '億': 1e8, '亿': 1e8, '兆': 1e12,
	'십': 10, '백': 100, '천': 1e3, '만': 1e4, '억': 1e8, '조': 1e12,
}

// A myriads puts together a number that counts in 万: 1億2,500万, 三千五百, 1만 2천.
type myriads struct{ total, group, digits float64 }

func (n *myriads) scale(by float64) {
	if by < 1e4 {
		n.group += cmp.Or(n.digits, 1) * by
	} else {
		n.total, n.group = n.total+cmp.Or(n.group+n.digits, 1)*by, 0
	}
	n.digits = 0
}

func (n *myriads) value() float64 { return n.total + n.group + n.digits }

// hanNumber reads the numerals from start on, which count as Chinese ones do.
func (s *reading) hanNumber(start int, digits map[rune]float64) (v float64, end int) {
	var n myriads
	for end = start; s.at(end) >= '〇'; end++ {
		if d, ok := digits[s.at(end)]; ok {
			n.digits = n.digits*10 + d
		} else if by := s.eastAsianScale(end); by > 0 {
			n.scale(by)
		} else {
			break
		}
		if s.base == "ko" && s.at(end) == '만' && s.at(end+1) == ' ' && (s.eastAsianScale(end+2) > 0 || s.eastAsianScale(end+3) > 0) {
			end++ // 삼만 오천
		}
	}
	return n.value(), end
}

// eastAsianScale returns what the character at i multiplies by, or 0. The 千 of 千米 is part of the unit.
func (s *reading) eastAsianScale(i int) float64 {
	by := eastAsianScales[s.at(i)]
	if by == 0 || s.hasCueAt(i, words.Unit) || s.hasCueAt(i, words.Percent) {
		return 0
	}
	return by
}

var letterScales = map[string]float64{"k": 1e3, "m": 1e6, "b": 1e9, "bn": 1e9, "mn": 1e6, "md": 1e9, "mds": 1e9}

// scale takes in what multiplies a numeral of value v, and returns the product.
func (s *reading) scale(f *figure, v float64) float64 {
	if i := s.skip(f.end, " "); s.eastAsianScale(i) > 0 && (i == f.end || s.base != "ko" || s.hasCueAt(s.skip(i+1, " "), words.Currency)) {
		if s.base == "ko" { // 만 also means "only", and the others start many words
			f.also = append(f.also, amountOf(v))
		}
		f.end = i
		return s.myriads(f, v)
	}
	word := s.wordAt(f.end)
	if word == "k" || f.isPrice() && letterScales[word] > 0 {
		if !f.isPrice() { // 4K
			f.also = append(f.also, amountOf(v))
		}
		f.end += len(word)
		return v * letterScales[word]
	}
	if letterScales[word] > 0 { // 10m people, or 10m long
		f.also = append(f.also, amountOf(v*letterScales[word]))
	}
	if i := s.skip(f.end, " "); f.unit == bare && letterScales[s.wordAt(i)] > 0 { // 5 M€
		if end := i + words.Length(s.text[i:]); s.hasCueAt(s.skip(end, " "), words.Currency) && !isDigit(s.at(s.skip(end, " ")+1)) {
			f.end = end
			return v * letterScales[s.wordAt(i)]
		}
	}
	return s.scaleByWords(f, v)
}

// scaleByWords reads "2 mil millones", and "1 lakh 50 thousand".
func (s *reading) scaleByWords(f *figure, v float64) float64 {
	for {
		i := s.skip(f.end, " ", "-")
		by := s.words.Scale(s.wordAt(i))
		if by == 0 {
			return v
		}
		f.end, v = i+words.Length(s.text[i:]), v*by
		if s.hasCueAt(s.skip(f.end, ". "), words.Currency) { // 2 Mio. €
			f.end = s.skip(f.end, ".")
		}
		if i := s.skip(f.end, " "); isDigit(s.at(i)) {
			next, length := readNumeral(s.text[i:])
			more, _ := next.value(s.decimal)
			at := s.skip(i+length, " ")
			if smaller := s.words.Scale(s.wordAt(at)); smaller > 0 && more*smaller < by {
				f.end = at + words.Length(s.text[at:])
				return v + more*smaller
			}
		}
	}
}

func (s *reading) myriads(f *figure, v float64) float64 {
	n := myriads{digits: v}
	for at := f.end; s.eastAsianScale(at) > 0; {
		by := s.eastAsianScale(at)
		n.scale(by)
		at++
		f.end = at
		i := s.skip(at, " ")
		if !isDigit(s.at(i)) {
			continue
		}
		next, length := readNumeral(s.text[i:])
		v, ok := next.value(s.decimal)
		beyond := s.skip(i+length, " ")
		after := s.eastAsianScale(beyond)
		if ok && v*max(after, 1) < by && (i == at || after > 0 || s.hasCueAt(beyond, words.Currency)) {
			n.digits, f.end, at = v, i+length, beyond
		}
	}
	return n.value()
}
