package check

import (
	"cmp"
	"unicode"
)

// readNumberInWords adds the number in words, or the month, that starts at start.
func (s *scanner) readNumberInWords(start int) {
	f := figure{start: start, optional: true}
	if s.skip(start, "半額", "半价", "半價", "반값") > start {
		f.amount, f.unit, f.end = "50", percent, start+2
		s.add(f)
		return
	}
	v, end := s.hanNumber(start)
	if end == start && s.words != nil {
		word := s.wordAt(start)
		if m, ok := s.words.months[word]; ok {
			f.amount, f.end = amountOf(m), start+wordLength(s.text[start:])
			// "May" and "march" are only sure to be months beside a day or a year.
			if isDigit(s.at(f.end+1)) || len(s.figures) > 0 && start-s.done <= len(" de ") && isDigit(s.at(s.done-1)) {
				f.unit = month
			}
			s.add(f)
			return
		}
		v, end = s.wordNumber(start)
	}
	if end == start {
		return
	}
	f.amount, f.end = amountOf(v), end
	f.cardinal = v > 1 && s.words != nil && s.words.cardinals[s.wordAt(start)]
	if v == 0.5 { // "half price"
		f.amount, f.unit, f.also = "50", percent, []amount{"0.5"}
	} else {
		s.readUnitBefore(&f)
		s.readUnitAfter(&f, v)
	}
	s.add(f)
}

// A sum puts number words together: two, hundred, forty, five.
type sum struct {
	total, group, last float64
	words              int
}

// add takes in v, unless it starts another number, as in "two or three".
func (n *sum) add(v float64, base string) bool {
	unitsFirst := base == "de" || base == "nl" || base == "ar" // fünfundzwanzig
	switch {
	case n.words == 0 && v < 1000:
		n.group = v
	case v >= 1000:
		n.total, n.group = n.total+max(n.group, 1)*v, 0
	case v == 100 && n.last < 100:
		n.group *= v
	case base == "fr" && n.last == 4 && v == 20:
		n.group += 80 - 4
	case n.last >= 100 && v < n.last,
		n.last >= 20 && int(n.last)%10 == 0 && v < 10,
		base == "fr" && n.last >= 10 && int(n.last)%10 == 0 && v < min(n.last, 20),
		unitsFirst && n.last < 10 && v >= 20:
		n.group += v
	default:
		return false
	}
	n.last = v
	n.words++
	return true
}

// wordNumber reads the number words from start on.
func (s *scanner) wordNumber(start int) (v float64, end int) {
	var n sum
	end = start
	for i := start; ; {
		length := wordLength(s.text[i:])
		if s.base == "ko" {
			length = s.words.longestAt(s.text[i:])
		}
		values, ok := s.words.values(string(s.text[i : i+length]))
		if !ok || len(values) == 0 && (n.words == 0 || i > end+1) {
			return n.total + n.group, end
		}
		next := n
		for _, v := range values {
			if !next.add(v, s.base) {
				return n.total + n.group, end
			}
		}
		n, i = next, i+length
		if len(values) > 0 {
			end = i
		}
		i = s.skip(i, " ", "-")
	}
}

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

// hanNumber reads the Chinese numerals from start on.
func (s *scanner) hanNumber(start int) (v float64, end int) {
	const hangul = 0xAC00
	var n myriads
	for end = start; s.at(end) >= '〇' && s.at(end) < hangul && s.skip(end, "百分之") == end; end++ {
		if d, ok := hanDigits[s.at(end)]; ok {
			n.digits = n.digits*10 + d
		} else if by, ok := eastAsianScales[s.at(end)]; ok {
			n.scale(by)
		} else {
			break
		}
	}
	return n.value(), end
}

var letterScales = map[string]float64{"k": 1e3, "m": 1e6, "bn": 1e9, "md": 1e9, "mds": 1e9}

// scale takes in what multiplies a numeral of value v, and returns the product.
func (s *scanner) scale(f *figure, v float64) float64 {
	if i := s.skip(f.end, " "); eastAsianScales[s.at(i)] > 0 && (i == f.end || s.base != "ko") {
		if s.base == "ko" { // 만 also means "only", and the others start many words
			f.also = append(f.also, amountOf(v))
		}
		f.end = i
		return s.myriads(f, v)
	}
	if word := s.wordAt(f.end); word == "k" || f.unit.isPriceUnit() && (word == "m" || word == "bn") {
		if !f.unit.isPriceUnit() { // 4K
			f.also = append(f.also, amountOf(v))
		}
		f.end += len(word)
		return v * letterScales[word]
	}
	if i := s.skip(f.end, " "); f.unit == bare && letterScales[s.wordAt(i)] > 0 { // 5 M€
		if end := i + wordLength(s.text[i:]); unicode.Is(unicode.Sc, s.at(s.skip(end, " "))) {
			f.end = end
			return v * letterScales[s.wordAt(i)]
		}
	}
	for s.words != nil {
		i := s.skip(f.end, " ")
		by := s.words.numbers[s.wordAt(i)]
		if by < 1000 {
			break
		}
		f.end = i + wordLength(s.text[i:])
		if u, _ := unitAtStart(s.text[s.skip(f.end, ". "):]); u != bare { // 2 Mio. €
			f.end = s.skip(f.end, ".")
		}
		v *= by
	}
	return v
}

func (s *scanner) myriads(f *figure, v float64) float64 {
	n := myriads{digits: v}
	for eastAsianScales[s.at(f.end)] > 0 {
		by := eastAsianScales[s.at(f.end)]
		n.scale(by)
		f.end++
		if i := s.skip(f.end, " "); isDigit(s.at(i)) {
			next, length := readNumeral(s.text[i:])
			v, ok := next.value(s.decimal)
			after := eastAsianScales[s.at(i+length)]
			u, _ := unitAtStart(s.text[s.skip(i+length, " "):])
			if ok && v*max(after, 1) < by && (i == f.end || after > 0 || u != bare && u != percent) {
				n.digits, f.end = v, i+length
			}
		}
	}
	return n.value()
}
