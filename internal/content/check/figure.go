package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/check/words"
)

// A unit is what a figure counts.
type unit uint8

const (
	bare unit = iota
	percent
	money
	month
	model // the digits in a name, such as S24 or IPv6
)

// A figure is a number as a text gives it.
type figure struct {
	text     string // as it is written, with its currency or percent sign
	phrase   string // text, with its measure or its time of day too
	amount   amount
	value    float64
	scale    float64 // what its numeral was multiplied by, as by "million"
	unit     unit
	currency currencies // a bare figure has one too if its word may be a currency's, as "pounds" may
	measures []measure  // the units that its word may name
	digits   string     // its numeral as written, in the digits 0 to 9
	also     []amount   // what else the other side may call it: 9 for 9 pm, which is 21
	plain    amount     // what it is without the unit that it took from the other end of its range
	parts    []figure   // the numbers that it may be instead: 21 and 30 for 21.30
	share    float64    // the percentage that it and its neighbour make, as in 1/4
	exact    bool       // an hour that says which half of the day it is in
	tenths   bool       // a discount that was given as the share left to pay
	inRange  bool
	// An optional figure can match one on the other side, but is reported only
	// where another stands in its place: a number in words, a month's name, the 00 of 21:00.
	optional bool
	silent   bool // optional, and never reported: what an idiom may stand for
	cardinal bool // a word such as "two", unlike "one", "both" or "second"
	repeated bool // the other side has it too, though less often

	start, end int
	tail       int // the end of phrase
}

// isPrice reports whether the figure is a price or a percentage.
func (f figure) isPrice() bool { return f.unit == money || f.unit == percent }

func (f *figure) set(v float64) { f.value, f.amount = v, amountOf(v) }

// setTenths reads 7折, which names the share that is left to pay, as 30% off.
func (f *figure) setTenths(v float64) {
	if v < 10 {
		v *= 10
	}
	f.set(100 - v)
	f.unit, f.tenths = percent, true
}

func (s *reading) add(f figure) {
	f.tail = max(f.tail, f.end)
	f.text, f.phrase = string(s.written[f.start:f.end]), s.quote(f.start, f.tail)
	if f.tenths {
		f.text += fmt.Sprintf(" (%s%% off)", f.amount)
	}
	s.figures, s.done = append(s.figures, f), f.end
}

func (s *reading) numeral(start int) {
	n, length := readNumeral(s.text[start:])
	f := figure{start: start, end: start + length, digits: string(s.text[start : start+length]), scale: 1}
	v, ok := n.value(s.decimal)
	s.readUnitBefore(&f)
	if !ok { // no single number, but a date or a version
		s.readUnitAfter(&f, 0)
		f.amount, f.parts = amount(strings.Join(n.runs, ".")), s.split(f, n)
		s.add(f)
		return
	}
	scaled := s.scale(&f, v)
	if v > 0 {
		f.scale = scaled / v
	}
	s.readUnitAfter(&f, scaled)
	if f.value == v && len(n.runs) == 1 {
		f.amount = amountOfDigits(n.runs[0])
	}
	if other, _ := n.value(','); other > v && s.words.Has(words.EitherPoint) {
		f.also = append(f.also, amountOf(other*f.scale))
	}
	if size, ok := s.cueAt(start, words.Size); ok && s.isUpper(start, size.End) && f.measures == nil { // 2XL
		f.unit, f.optional, f.silent = model, true, true
	}
	if f.unit == bare {
		s.readHour(&f)
		s.markModelName(&f)
		if len(f.digits) == 4 && v >= 1900 && v < 2100 { // the 1990s, 2026–27
			f.also = append(f.also, amountOfDigits(f.digits[2:]))
		}
	}
	if len(n.runs) > 1 && (f.unit == bare || n.separators[0] == ' ') {
		f.parts = s.split(f, n)
	}
	s.add(f)
}

// split returns a numeral's runs as figures. "Size 38 100% cotton" holds 38 and 100%.
func (s *reading) split(f figure, n numeral) (parts []figure) {
	for i, run := range n.runs {
		part := figure{text: run, amount: amountOfDigits(run), optional: i > 0 && run == "00"}
		if hour, _ := strconv.Atoi(run); i == 0 && hour > 12 && hour < 24 {
			part.also = []amount{amountOf(float64(hour - 12))}
		} else if i == 2 && len(run) == 2 {
			part.also = []amount{amount("20" + run)}
		}
		parts = append(parts, part)
	}
	withUnit := &parts[0]
	if isDigit(s.at(f.start)) {
		withUnit = &parts[len(parts)-1]
	}
	withUnit.unit, withUnit.currency = f.unit, f.currency
	return parts
}

// readUnitBefore reads a currency or a percent sign that comes before the figure.
// Only signs, codes in capitals and a few words do.
func (s *reading) readUnitBefore(f *figure) {
	end := f.start
	if s.at(end-1) == ' ' {
		end--
	}
	m, ok := s.cueBefore(end, words.Currency)
	if !ok {
		m, ok = s.cueBefore(end, words.Percent)
	}
	if !ok || m.Start < s.done {
		if end > s.done && unicode.Is(unicode.Sc, s.at(end-1)) {
			f.unit, f.currency, f.start = money, s.currencies(string(s.at(end-1))), end-1
		}
		return
	}
	_, leads := s.cueBefore(end, words.Leads)
	isSign := slices.ContainsFunc(s.text[m.Start:end], func(r rune) bool { return r == '%' || unicode.Is(unicode.Sc, r) })
	isCode := end-m.Start <= 3 && s.at(m.Start) < 0x80 && s.isUpper(m.Start, end)
	switch {
	case !leads && !isSign && !isCode:
	case m.Kind == words.Percent:
		f.unit, f.start = percent, m.Start
	default:
		f.start = m.Start
		s.setCurrency(f, m)
		if country, ok := s.cueBefore(s.skipBack(f.start, " "), words.Country); ok && country.Start >= s.done && s.narrow(f, country) {
			f.start = country.Start
		}
	}
}

// readUnitAfter gives the figure its value v, and reads a unit that comes after it.
func (s *reading) readUnitAfter(f *figure, v float64) {
	f.set(v)
	if f.unit == money {
		s.readCurrencyAgain(f)
	}
	if f.unit != bare || s.readDiscount(f) {
		return
	}
	i := s.skip(s.skip(f.end, ",--", ".--", ",-", ".-", ",–", ".–", ",—"), " ", "-")
	if v >= 1e3 {
		i = s.skip(i, "de ", "d'", "di ", "من ")
	}
	var named words.Match
	for _, m := range s.cuesIn(i, i+1) {
		switch {
		case m.Kind == words.Unit:
			f.measures, f.tail = append(f.measures, measure{unitSizes[m.Key], m.Sure}), m.End
		case m.Kind == words.MonthSign && v >= 1 && v <= 12:
			f.unit, f.end = month, m.End
		case m.Kind != words.Currency && m.Kind != words.Cents && m.Kind != words.Percent:
		case i > f.end && s.belongsToNext(*f, m):
		case named.Key == "" || len(m.Key) < len(named.Key):
			named = m
		}
	}
	switch {
	case named.Kind == words.Percent:
		f.unit, f.end = percent, named.End
	case named.Kind == words.Cents:
		s.setCurrency(f, named)
		if !named.Sure {
			f.plain = f.amount
		}
		f.set(v / 100)
		f.end = named.End
	case named.Kind == words.Currency:
		named.Sure = named.Sure && f.measures == nil
		s.setCurrency(f, named)
		f.end = named.End
		s.readCurrencyAgain(f)
		s.readCents(f)
	case unicode.Is(unicode.Sc, s.at(i)) && !s.hasCueAt(i, words.Currency) && (i == f.end || !isDigit(s.at(i+1))):
		f.unit, f.currency, f.end = money, s.currencies(string(s.at(i))), i+1
	}
}

// belongsToNext reports whether a sign that stands apart after a figure is for
// what follows it, as in "2 €50 cards", "PS5 € 499" and "X11 $DISPLAY".
func (s *reading) belongsToNext(f figure, sign words.Match) bool {
	if !unicode.Is(unicode.Sc, s.at(sign.End-1)) {
		return isDigit(s.at(sign.End))
	}
	mayLead := s.words.Has(words.SignFirst) || f.digits != "" && inCode(s.at(f.start-1))
	return isDigit(s.at(sign.End)) || words.Length(s.text[sign.End:]) > 3 || mayLead && isDigit(s.at(s.skip(sign.End, " ")))
}

// readDiscount reads East Asia's tenths. 3割 is 30%, but 7折 is 30% off.
func (s *reading) readDiscount(f *figure) bool {
	i, v := s.skip(f.end, " "), f.value
	switch r := s.at(i); {
	case r == '折' && v > 0 && v < 100 && s.skip(i+1, "叠", "疊", "り") == i+1 && (s.at(i+1) != '扣' || v < 10):
		f.setTenths(v)
	case r == '割' && v <= 10, r == '成' && v <= 10 && s.base == "zh":
		v *= 10
		if isDigit(s.at(i+1)) && s.at(i+2) == '分' {
			v, i = v+float64(s.at(i+1)-'0'), i+2
		} else if s.at(i+1) == '半' {
			v, i = v+5, i+1
		}
		f.set(v)
		f.scale = 10
		f.unit, f.silent = percent, r == '成' && f.digits == "" // 一成不变
	default:
		return false
	}
	f.end = i + 1
	return true
}

// markModelName marks digits that end a Latin word, or follow its capitals and
// a hyphen. The 30 of 21h30 or 20x30 does not.
func (s *reading) markModelName(f *figure) {
	start := f.start
	_, isName := s.cueBefore(start-1, words.Localised)
	if s.at(start-1) == '-' && start-3 >= s.done && (isName || words.InWord(s.at(start-2)) && s.isUpper(start-3, start)) {
		start--
	}
	if f.amount == "1" && (s.at(start-1) == '#' || s.skip(s.skipBack(start, " ")-len("no."), "no.") == s.skipBack(start, " ")) {
		f.optional = true // "No. 1" is "the leading"
	}
	letters := start
	for start > s.done && s.at(start-1) < 0x80 && words.InWord(s.at(start-1)) {
		start--
	}
	if start < letters && !isDigit(s.at(start-1)) {
		f.unit, f.optional, f.silent, f.measures = model, true, true, nil
		f.start, f.end = start, f.end+words.Length(s.text[f.end:])
	}
}
