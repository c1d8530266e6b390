package check

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// A phone is a run of digits, spaces and brackets that is long enough to be a phone number.
type phone struct {
	text, digits string
	isSure       bool // it is written as only a phone number is
	start, end   int
}

var (
	phoneForm = lazy.Regexp(`^(?:\+[1-9]|\(?0\d|\(\d{3}\)|(?:1-)?\d{3}-\d{3,4}-\d{4}$|1[- ]8\d\d[- ])`)
	dateForm  = lazy.Regexp(`^\d\d?[.-]\d\d?[.-](?:19|20)\d\d\b|^\d\d[.]\d\d[ -]+\d\d[.]\d\d[ -]`)
)

func (s *reading) findPhones() (phones []phone) {
	const fewest, most = 9, 15
	for i := 0; i < s.proseEnd; i++ {
		if !isDigit(s.text[i]) || inCode(s.at(i-1)) {
			continue
		}
		p := phone{start: s.skipBack(i, "+(")}
		var digits []rune
		for gap := 0; i < s.proseEnd && gap <= 2 && (isDigit(s.text[i]) || strings.ContainsRune(" -.()", s.text[i])); i++ {
			gap++
			if isDigit(s.text[i]) {
				digits, gap, p.end = append(digits, s.text[i]), 0, i+1
			} else if s.text[i] == '.' && s.at(i+1) == ' ' {
				break
			}
		}
		i = p.end
		if form := string(s.text[p.start:p.end]); len(digits) >= fewest && len(digits) <= most && len(phones) < mostCodes {
			p.text, p.digits = s.quote(p.start, p.end), strings.TrimLeft(string(digits), "0")
			p.isSure = phoneForm().MatchString(form) && !dateForm().MatchString(form)
			phones = append(phones, p)
		}
	}
	return phones
}

// isSame lets one side add the country's code, and drop the 0 that it replaces.
func (p phone) isSame(other phone) bool {
	return strings.HasSuffix(p.digits, other.digits) || strings.HasSuffix(other.digits, p.digits)
}

// takePhones takes the phone numbers out of both texts, so that their groups of
// digits are not read as figures, and notes those that the other side lacks.
func (c comparison) takePhones() {
	from, to := c.source.findPhones(), c.target.findPhones()
	c.source.takePhones(from, to)
	c.target.takePhones(to, from)
}

func (s *reading) takePhones(own, others []phone) {
	for _, p := range own {
		i := slices.IndexFunc(others, p.isSame)
		if !p.isSure && (i < 0 || !others[i].isSure) {
			continue
		}
		if i < 0 {
			s.phones = append(s.phones, p)
		}
		for at := p.start; at < p.end; at++ {
			s.text[at] = ' '
		}
	}
}

func (c comparison) phoneNumbers() []desk.Check {
	if len(c.source.phones)+len(c.target.phones) == 0 {
		return nil
	}
	text := func(p phone) string { return p.text }
	return warn(Code, "the phone number %s", Difference(lists.Map(c.source.phones, text), lists.Map(c.target.phones, text)))
}
