package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A figure is a number as a text gives it.
type figure struct {
	text   string // as it is written, with its unit
	amount amount
	unit   unit
	digits string   // its numeral as written, in the digits 0 to 9
	also   []amount // what else the other side may call it: 9 for 9 pm, which is 21
	parts  []figure // the numbers that it may be instead: 21 and 30 for 21.30
	exact  bool     // an hour that says which half of the day it is in
	// An optional figure can match one on the other side, but is not reported
	// as missing: a number in words, a month's name, the 00 of 21:00.
	optional   bool
	cardinal   bool // a word such as "two", unlike "one", "both" or "second"
	repeated   bool // the other side has it too, though less often
	start, end int
}

// A scanner reads the figures of one text.
type scanner struct {
	locale
	words   *lexicon
	written []rune
	text    []rune // written, folded rune by rune
	figures []figure
	done    int // the end of the last figure
}

func (l locale) figures(prose string) []figure {
	s := scanner{locale: l, words: lexicons[l.base]}
	for _, r := range norm.NFC.String(prose) {
		if r < 0x80 || !unicode.Is(unicode.Cf, r) {
			s.written, s.text = append(s.written, r), append(s.text, foldRune(r))
		}
	}
	for i := 0; i < len(s.text); {
		if isDigit(s.text[i]) {
			s.numeral(i)
		} else {
			s.readNumberInWords(i)
		}
		i = max(s.done, i+max(1, wordLength(s.text[i:])))
	}
	return s.figures
}

// at returns the rune at i, or 0 outside the text.
func (s *scanner) at(i int) rune {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

// skip returns the place after the first of the prefixes that is at i, or i.
func (s *scanner) skip(i int, prefixes ...string) int {
	for _, p := range prefixes {
		if end := i + utf8.RuneCountInString(p); end <= len(s.text) && string(s.text[i:end]) == p {
			return end
		}
	}
	return i
}

func (s *scanner) wordAt(i int) string { return string(s.text[i : i+wordLength(s.text[i:])]) }

func (s *scanner) add(f figure) {
	f.text = string(s.written[f.start:f.end]) + f.text
	s.figures, s.done = append(s.figures, f), f.end
}

func (s *scanner) numeral(start int) {
	n, length := readNumeral(s.text[start:])
	f := figure{start: start, end: start + length, digits: string(s.text[start : start+length])}
	v, ok := n.value(s.decimal)
	if !ok {
		s.addSeries(f, n)
		return
	}
	s.readUnitBefore(&f)
	scaled := s.scale(&f, v)
	f.amount = amountOf(scaled)
	if scaled == v && len(n.runs) == 1 {
		f.amount = amountOfDigits(n.runs[0])
	}
	s.readUnitAfter(&f, scaled)
	if f.unit == bare {
		s.readHour(&f, n)
		s.markModelName(&f)
	}
	if len(n.runs) > 1 && (f.unit == bare || n.separators[0] == ' ') {
		f.parts = s.split(f, n)
	}
	s.add(f)
}

// addSeries adds a numeral that is no single number, such as a date or a version.
func (s *scanner) addSeries(f figure, n numeral) {
	s.readUnitBefore(&f)
	s.readUnitAfter(&f, 0)
	f.amount, f.parts = amount(strings.Join(n.runs, ".")), s.split(f, n)
	s.add(f)
}

// split returns a numeral's runs as figures. "Size 38 100% cotton" holds 38 and 100%.
func (s *scanner) split(f figure, n numeral) (parts []figure) {
	for i, run := range n.runs {
		part := figure{text: run, amount: amountOfDigits(run), optional: i > 0 && run == "00"}
		if hour, _ := strconv.Atoi(run); i == 0 && hour > 12 && hour < 24 {
			part.also = []amount{amountOf(float64(hour - 12))}
		} else if i == 2 && len(run) == 2 {
			part.also = []amount{amount("20" + run)}
		}
		parts = append(parts, part)
	}
	if isDigit(s.at(f.start)) {
		parts[len(parts)-1].unit = f.unit
	} else {
		parts[0].unit = f.unit
	}
	return parts
}

// readUnitBefore reads a unit that comes before the figure.
func (s *scanner) readUnitBefore(f *figure) {
	end := f.start
	if end > s.done && s.at(end-1) == ' ' {
		end--
	}
	if u, n := unitAtEnd(s.text[s.done:end]); n > 0 {
		f.unit, f.start = u, end-n
	}
}

// readUnitAfter reads a unit that comes after the figure, whose value is v.
func (s *scanner) readUnitAfter(f *figure, v float64) {
	if f.unit != bare || s.readDiscount(f, v) {
		return
	}
	i := s.skip(s.skip(f.end, ",-", ".-", ",–", ".–"), " ", "-")
	if v >= 1e6 {
		i = s.skip(i, "de ", "d'", "di ")
	}
	u, n := unitAtStart(s.text[i:])
	if n == 0 || i > f.end && n == 1 && isDigit(s.at(i+1)) { // in "2 €50 cards" the sign is the next figure's
		return
	}
	f.unit, f.end = u, i+n
	if u == "¢" {
		f.unit, f.amount = "$", amountOf(v/100)
	}
	if u == "€" && n == 1 && isDigit(s.at(f.end)) && isDigit(s.at(f.end+1)) && !isDigit(s.at(f.end+2)) { // 39€90
		cents, _ := strconv.Atoi(string(s.text[f.end : f.end+2]))
		f.amount, f.end = amountOf(v+float64(cents)/100), f.end+2
	}
}

// readDiscount reads East Asia's tenths. 3割 is 30%, but 7折 names the share that
// is left to pay, so it is 30% off.
func (s *scanner) readDiscount(f *figure, v float64) bool {
	i := s.skip(f.end, " ")
	switch r := s.at(i); {
	case r == '折' && v > 0 && v < 100 && s.at(i+1) != '扣':
		if v < 10 {
			v *= 10
		}
		f.amount = amountOf(100 - v)
		f.text = fmt.Sprintf(" (%s%% off)", f.amount)
	case r == '割' && v <= 10, r == '成' && v <= 10 && s.base == "zh" && f.digits != "":
		v *= 10
		if isDigit(s.at(i+1)) && s.at(i+2) == '分' {
			v, i = v+float64(s.at(i+1)-'0'), i+2
		}
		f.amount = amountOf(v)
	default:
		return false
	}
	f.unit, f.end = percent, i+1
	return true
}

// markModelName marks digits that end a Latin word. The 30 of 21h30 or 20x30 does not.
func (s *scanner) markModelName(f *figure) {
	start := f.start
	for start > s.done && s.at(start-1) < 0x80 && inWord(s.at(start-1)) {
		start--
	}
	if start < f.start && !isDigit(s.at(start-1)) {
		f.unit, f.optional, f.start, f.end = model, true, start, f.end+wordLength(s.text[f.end:])
	}
}

// readHour reads hours, so that 9 pm, 21:00 and 21 h are the same.
func (s *scanner) readHour(f *figure, n numeral) {
	if f.digits == "00" {
		f.optional = true
		return
	}
	hour, err := strconv.Atoi(n.runs[0])
	if err != nil || hour > 23 || len(n.runs) > 2 || len(n.runs) == 2 && n.runs[1] != "00" {
		return
	}
	i, minutes := f.end, s.at(f.end) == ':' && isDigit(s.at(f.end+1)) && isDigit(s.at(f.end+2))
	if minutes {
		i += 3
	}
	i = s.skip(i, " ")
	half := s.wordAt(i)
	if end := s.skip(i, "a.m", "p.m", "a. m", "p. m"); end > i {
		half = string(s.at(i)) + "m"
	} else if half == "am" && s.base == "de" { // "9 am Sonntag"
		half = ""
	}
	other := hour
	switch {
	case half == "pm" && hour < 12:
		hour += 12
	case half == "am" && hour == 12:
		hour, f.also = 0, []amount{"24"}
	case half == "am", half == "pm":
	case hour > 12 && (minutes || len(n.runs) == 2 || slices.Contains([]string{"h", "uhr", "uur", "heures"}, half) || s.skip(i, "時", "点", "시") > i):
		other -= 12
	default:
		return
	}
	if !minutes && (half == "am" || half == "pm") && s.wordAt(i) == half {
		f.end = i + len(half)
	}
	f.amount, f.also, f.exact = amountOf(float64(hour)), append(f.also, amountOf(float64(other))), true

	// The first hour of "6–9 pm" may be in the afternoon too.
	const longestLink = len(" until ")
	if last := len(s.figures) - 1; last >= 0 && f.start-s.done <= longestLink && !s.figures[last].exact {
		if from, err := strconv.Atoi(s.figures[last].digits); err == nil && from < 24 {
			s.figures[last].also = append(s.figures[last].also, amountOf(float64((from+12)%24)))
		}
	}
}
