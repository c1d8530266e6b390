package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/desk"
)

// currencies are those that a sign or a word may name. "$" may be any dollar, and "R$" only one.
type currencies struct {
	codes  string   // ISO 4217, with a space between; the commonest is first
	likely []string // those that a reader would take it for
	local  bool     // the reader's own is among them
}

// currencies reads a list of codes. One that follows a ? counts only where it is the reader's own.
func (l locale) currencies(list string) (c currencies) {
	var codes []string
	for code := range strings.FieldsSeq(list) {
		if code, onlyLocal := strings.CutPrefix(code, "?"); !onlyLocal || code == l.currency {
			codes = append(codes, code)
		}
	}
	c.codes, c.local = strings.Join(codes, " "), slices.Contains(codes, l.currency)
	if c.local {
		c.likely = append(c.likely, l.currency)
	}
	if !c.local || !l.regional {
		c.likely = append(c.likely, codes[0])
	}
	return c
}

func (c currencies) isNamed() bool { return c.codes != "" }

func (c currencies) isOne() bool { return !strings.Contains(c.codes, " ") }

// overlaps reports whether the two may be one currency.
func (c currencies) overlaps(other currencies) bool {
	return slices.ContainsFunc(strings.Fields(c.codes), func(code string) bool { return strings.Contains(other.codes, code) })
}

// agrees reports whether readers would take the two for one currency.
func (c currencies) agrees(other currencies) bool {
	if !c.isOne() && !other.isOne() {
		return c.overlaps(other)
	}
	return slices.ContainsFunc(c.likely, func(code string) bool { return slices.Contains(other.likely, code) })
}

// setCurrency makes the figure a price, or one that may be a price if the phrase is doubtful.
func (s *reading) setCurrency(f *figure, m words.Match) {
	f.currency = s.currencies(m.Key)
	if m.Sure {
		f.unit = money
	}
}

// narrow says which dollar a figure is in, by capitals such as the CA of "5 $ CA".
func (s *reading) narrow(f *figure, country words.Match) bool {
	next := s.skip(country.End, " ")
	isShouted := next+1 < len(s.text) && unicode.IsUpper(s.written[next]) && unicode.IsUpper(s.written[next+1]) // 5 $ AU LIEU DE
	if f.currency.isOne() || !strings.Contains(f.currency.codes, "USD") || !s.isUpper(country.Start, country.End) || isShouted {
		return false
	}
	f.currency = s.currencies(country.Key)
	return true
}

// readCurrencyAgain reads what follows a price and says more of its currency, as in "$5 CAD" or "$25 pesos".
func (s *reading) readCurrencyAgain(f *figure) {
	i := s.skip(f.end, " ")
	if m, ok := s.cueAt(i, words.Currency); ok && m.Sure && unicode.IsLetter(s.at(m.End-1)) && !isDigit(s.at(s.skip(m.End, " "))) {
		named := s.currencies(m.Key)
		switch overlaps := named.overlaps(f.currency); {
		case overlaps && len(named.codes) >= len(f.currency.codes):
			f.end = m.End
		case overlaps, !f.currency.isOne() && words.InWord(s.at(i)):
			f.currency, f.end = named, m.End
		}
	} else if country, ok := s.cueAt(i, words.Country); ok && s.narrow(f, country) {
		f.end = country.End
	}
}

// readCents reads the cents that follow the currency: 39€90, "1 euro 50", 19ドル99セント, "19 euros y 99 céntimos".
func (s *reading) readCents(f *figure) {
	i := s.skip(f.end, " and ", " et ", " und ", " y ", " con ", " e ", " ")
	if !isDigit(s.at(i)) || !isDigit(s.at(i+1)) || isDigit(s.at(i+2)) {
		return
	}
	end := i + 2
	isJoined := i == f.end && strings.ContainsRune("€$", s.at(i-1))
	isLast := i == f.end+1 && words.InWord(s.at(f.end-1)) && strings.ContainsRune("\x00.,!)", s.at(end)) && !isDigit(s.at(end+1))
	if m, ok := s.cueAt(s.skip(end, " "), words.Cents); ok {
		end = m.End
	} else if !isJoined && !isLast {
		return
	}
	f.set(f.value + float64((s.at(i)-'0')*10+s.at(i+1)-'0')/100)
	f.end = end
}

// isAside reports whether a price is in brackets just after another, as a conversion is.
func (s *reading) isAside(f figure) bool {
	const longestLead = len("(approximately ")
	return f.unit == money && slices.ContainsFunc(s.figures, func(before figure) bool {
		open := s.skip(before.end, " ")
		return before.unit == money && !before.currency.overlaps(f.currency) && s.at(open) == '(' && open < f.start && f.start-open <= longestLead
	})
}

// removeDoubtfulCurrencies pairs prices that may or may not be in one currency, and warns of each.
func (s *sides) removeDoubtfulCurrencies() (found []desk.Check) {
	s.removePairs(func(a, b figure) bool {
		from, to := a.currency, b.currency
		// A master's "$" is its own dollar, unless the site's authors meant the region's.
		if a.amount != b.amount || !from.overlaps(to) || !from.isOne() && from.local && !to.local {
			return false
		}
		if from.isOne() {
			found = append(found, warn(Number, "%s has become %s, which readers may take for another currency", a.text, b.text)...)
		} else {
			found = append(found, warn(Number, "%s has become %s; the master does not say that it is that currency", a.text, b.text)...)
		}
		return true
	})
	return found
}
