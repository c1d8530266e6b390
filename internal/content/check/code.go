package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// Codes compares what must be copied letter for letter. A promo code that
// differs blocks; a model number, a size, a phone number or a hashtag warns.
func (c *Checker) Codes(source, target Text) []desk.Check { return c.read(source, target).codes() }

type codeKind uint8

const (
	capitals codeKind = iota // a word in capitals, which is what a code may be translated into
	promoCode
	likelyPromoCode // by its looks, though nothing calls it one
	modelNumber
	hashtag
)

// A code is a word that is not one of the language's.
type code struct {
	kind       codeKind
	text       string
	start, end int
}

// mostCodes bounds the work on one text.
const mostCodes = 200

func (c comparison) codes() (found []desk.Check) {
	from, to := c.source.findCodes(), c.target.findCodes()
	lost, gained := c.source.notIn(from, c.target, to), c.target.notIn(to, c.source, from)
	for _, own := range from {
		if own.kind != promoCode && own.kind != likelyPromoCode || slices.Contains(lost, own) {
			continue
		}
		// A shop may accept a code in other capitals, but not in other digits.
		switch written := string(c.target.written); {
		case strings.Contains(written, own.text):
		case own.kind == promoCode && !strings.Contains(strings.ToUpper(written), strings.ToUpper(own.text)):
			lost = append(lost, own)
		default:
			found = append(found, warn(Code, "the promo code %s is not written exactly as the master has it", own.text)...)
		}
	}
	take := func(codes *[]code, kinds ...codeKind) []string {
		isWanted := func(c code) bool { return slices.Contains(kinds, c.kind) }
		taken := lists.Map(lists.Filter(*codes, isWanted), func(c code) string { return c.text })
		*codes = slices.DeleteFunc(*codes, isWanted)
		return lists.Distinct(taken)
	}
	if missing := take(&lost, promoCode, likelyPromoCode); len(missing) > 0 {
		added := take(&gained, promoCode, likelyPromoCode, modelNumber)
		if len(added) == 0 {
			added = take(&gained, capitals)
		}
		found = append(found, changedPromoCodes(missing, added)...)
	}

	// A short name such as G7 or B2B may be put into words, so it counts only where another has come.
	isNewPromo := slices.ContainsFunc(gained, func(c code) bool { return c.kind == promoCode && strings.ContainsFunc(c.text, isDigit) })
	missing, added := take(&lost, modelNumber), take(&gained, modelNumber, promoCode, likelyPromoCode)
	if len(missing) > 0 && len(added) > 0 || slices.ContainsFunc(missing, isLongCode) || isNewPromo {
		found = append(found, warn(Code, "%s", Difference(missing, added))...)
	}
	// A hashtag that is gone along with a link is likely to be its text, and that loss is reported already.
	missing, added = take(&lost, hashtag), take(&gained, hashtag)
	isLinkGone := slices.ContainsFunc(c.source.from.Links, func(link string) bool { return hasAddress(link) && !slices.Contains(c.target.from.Links, link) })
	if len(missing) > 0 && (len(added) > 0 || !isLinkGone) {
		found = append(found, warn(Code, "%s", Difference(missing, added))...)
	}
	return slices.Concat(found, c.sizes(), c.phoneNumbers())
}

func isLongCode(text string) bool { return len(text) >= 5 && lists.Count([]rune(text), isDigit) >= 3 }

// inCode reports whether r is a digit or a Latin letter.
func inCode(r rune) bool { return isDigit(r) || r < 0x250 && words.InWord(r) }

// findCodes returns the text's codes, in order.
func (s *reading) findCodes() (codes []code) {
	for i := 0; i < len(s.text) && len(codes) < mostCodes; i++ {
		start := i
		if (s.text[i] == '#' || s.text[i] == '@') && i < s.proseEnd && !inCode(s.at(i-1)) && unicode.IsLetter(s.at(i+1)) {
			isLatin := inCode(s.at(i + 1))
			for i++; inCode(s.at(i)) || s.at(i) == '_' || !isLatin && (unicode.IsLetter(s.at(i)) || unicode.IsMark(s.at(i))); {
				i++
			}
			codes = append(codes, code{hashtag, s.quote(start, i), start, i})
			continue
		}
		// A hyphen joins capitals and digits, as in XR-500B, and not the words of "SAVE20-Code".
		for inCode(s.at(i)) || i > start && s.at(i) == '-' && s.isUpper(start, i) && s.startsCapitals(i+1) {
			i++
		}
		if kind, ok := s.kindOfCode(start, i); ok {
			codes = append(codes, code{kind, s.quote(start, i), start, i})
		}
	}
	return codes
}

func (s *reading) startsCapitals(start int) bool {
	end := start
	for inCode(s.at(end)) {
		end++
	}
	return end > start && s.isUpper(start, end)
}

func (s *reading) kindOfCode(start, end int) (kind codeKind, ok bool) {
	const longest = 40
	if end-start < 2 || end-start > longest {
		return 0, false
	}
	digits, upper := 0, 0
	for i, r := range s.written[start:end] {
		if isDigit(s.text[start+i]) {
			digits++
		} else if unicode.IsUpper(r) {
			upper++
		}
	}
	letters := words.Length(s.text[start:end])
	if digits == 0 && upper < 4 || digits == end-start || s.isFigure(start, end) {
		return 0, false
	}
	if localised, ok := s.cueAt(start, words.Localised); ok && localised.End == start+letters { // Q3 is T3 in French
		return 0, false
	}
	isCapitals := s.isUpper(start, end)
	own, _ := s.cueAt(start, words.Code)
	isEmphasis := own.Key == "emphasis" && own.End == end // "enter the code HERE"
	switch cue, isNamed := s.codeCueBeside(start, end); {
	case cue.Key == "none":

	case isNamed && cue.Sure && digits > 0 && (letters >= 2 || upper >= 3) && end-start >= 4,
		isNamed && cue.Sure && digits == 0 && isCapitals && !s.isUpper(0, s.proseEnd) && (s.isOffer() || s.hasCheckoutWord()) &&
			cue.Start < start && !isEmphasis:
		return promoCode, true
	case isCapitals && digits > 0 && s.looksLikePromo(start, end, isNamed):
		return likelyPromoCode, true
	}
	if digits == 0 {
		return capitals, isCapitals
	}
	return modelNumber, upper > 0 && start < s.proseEnd && (letters > 0 || upper >= 2 && isDigit(s.at(end-1)))
}

// isFigure reports whether a word is a price or a measure with no space in it, as EUR50 and 256GB are.
func (s *reading) isFigure(start, end int) bool {
	for _, m := range s.cuesIn(start, end) {
		isUnit := m.Kind == words.Currency && m.Sure || m.Kind == words.Size && m.End-m.Start > 1
		if isUnit && m.Start == start && !slices.ContainsFunc(s.text[min(m.End, end):end], unicode.IsLetter) ||
			(isUnit || m.Kind == words.Unit) && m.End == end && m.Start > start && !slices.ContainsFunc(s.text[start:m.Start], unicode.IsLetter) {
			return true
		}
	}
	return false
}

// codeCueBeside returns a word such as "code" or "use" that leads to a stretch, or a "code" that follows it.
func (s *reading) codeCueBeside(start, end int) (words.Match, bool) {
	const quotes = " \n:\"'“”„«»「」『』(`"
	if start >= s.proseEnd { // inline code is read after the prose, so any "code" may be its own
		cues := s.proseCues(words.Code)
		i := slices.IndexFunc(cues, func(m words.Match) bool { return m.Sure && m.Key != "emphasis" })
		if i < 0 || !s.isOffer() && !s.hasCheckoutWord() || s.at(start-1) != '`' && s.at(start-1) != '\n' {
			return words.Match{}, false
		}
		return cues[i], true
	}
	before := s.skipBack(start, quotes)
	if link := before - len(" is"); s.skip(link, " is") == before {
		before = link
	}
	cue, ok := s.cueBefore(before, words.Code)
	if after, follows := s.cueAt(s.skip(end, " ", "-"), words.Code); follows && after.Key == "" && after.Sure && !cue.Sure && s.isOffer() {
		return after, true
	}
	return cue, ok && cue.Key != "emphasis"
}

// looksLikePromo reports whether capitals and digits that nothing calls a code are one: a word
// and the size of the offer, as in WELCOME10, or a word and a number that are to be used.
func (s *reading) looksLikePromo(start, end int, isUsed bool) bool {
	text := string(s.text[start:end])
	word := strings.Trim(text, "0123456789")
	number := strings.Replace(text, word, "", 1)
	if len(word) < 3 || strings.ContainsAny(word, "0123456789-") || !strings.ContainsAny(word, "aeiouy") {
		return false
	}
	isOffersSize := slices.ContainsFunc(s.figures, func(f figure) bool { return f.isPrice() && !f.silent && f.amount == amount(number) })
	speaksOfCodes := slices.ContainsFunc(s.cues, func(m words.Match) bool { return m.Kind == words.Code && m.Key == "" && m.Sure })
	return isOffersSize || len(word) >= 4 && (isUsed || speaksOfCodes) && (s.isOffer() || s.hasCheckoutWord())
}

// isOffer reports whether the text has a price or a percentage, or gives something for free.
func (s *reading) isOffer() bool {
	return slices.ContainsFunc(s.figures, func(f figure) bool { return f.isPrice() && !f.silent }) ||
		slices.ContainsFunc(s.cues, func(m words.Match) bool { return m.Kind == words.Free && m.Sure })
}

func (s *reading) hasCheckoutWord() bool {
	return slices.ContainsFunc(s.cues, func(m words.Match) bool { return m.Kind == words.Checkout })
}

// notIn returns those of its codes that the other side lacks. A model number may be spaced in another way.
func (s *reading) notIn(own []code, other *reading, others []code) []code {
	joined := func(text []rune) string {
		return string(lists.Filter(text, func(r rune) bool { return r != ' ' && r != '-' }))
	}
	var all string
	return slices.DeleteFunc(slices.Clone(own), func(c code) bool {
		if other.has(s.text[c.start:c.end]) {
			return true
		}
		if all == "" {
			all = joined(other.text)
		}
		// What follows may be the next word, but not more of the number.
		_, rest, ok := strings.Cut(all, joined(s.text[c.start:c.end]))
		isLonger := slices.ContainsFunc(others, func(o code) bool {
			return o.end-o.start > c.end-c.start && strings.Contains(string(other.text[o.start:o.end]), string(s.text[c.start:c.end]))
		})
		return (c.kind == modelNumber || c.kind == likelyPromoCode) && ok && !isLonger && (rest == "" || !isDigit(rune(rest[0])) || !isDigit(s.at(c.end-1)))
	})
}

// promoSetting matches a promo code as a key's or a parameter's value.
var promoSetting = lazy.Regexp(`(?:(?i:coupon|voucher|promo|discount)[_-]?(?i:code)?\s*[:=]\s*["']?|\bcode=["'])([A-Z0-9]*[A-Z][A-Z0-9-]{3,})(?:["'\s]|$)`)

// PromoSettings blocks a promo code that differs in front matter or a shortcode, each given as it is written.
func PromoSettings(source, target string) []desk.Check {
	codes := func(text string) []string {
		return lists.Map(promoSetting().FindAllStringSubmatch(text, mostCodes), func(m []string) string { return m[1] })
	}
	from, to := codes(source), codes(target)
	missing := lists.Filter(from, func(code string) bool { return !slices.Contains(to, code) })
	if len(missing) == 0 {
		return nil
	}
	return changedPromoCodes(missing, lists.Filter(to, func(code string) bool { return !slices.Contains(from, code) }))
}

func changedPromoCodes(missing, added []string) []desk.Check {
	message := "the promo code " + Difference(missing, added)
	if len(missing) == 1 && len(added) == 1 {
		message = "the promo code " + missing[0] + " has become " + added[0]
	}
	return []desk.Check{{Check: Code, Level: desk.Block, Message: message}}
}
