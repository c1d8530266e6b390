package site

import "math"

// A Rate is what a translator charges for the text that it is sent.
type Rate struct {
	Word              float64  `yaml:"word"`
	CloseWord         *float64 `yaml:"close_word"` // nil for the price of any other
	MillionCharacters float64  `yaml:"million_characters"`
	Currency          string   `yaml:"currency"`
}

// Price returns the charge for some text.
func (r Rate) Price(newWords, closeWords, characters int) float64 {
	forClose := r.Word
	if r.CloseWord != nil {
		forClose = *r.CloseWord
	}
	price := r.Word*float64(newWords) + forClose*float64(closeWords) + r.MillionCharacters*float64(characters)/1e6
	return math.Round(price*1e6) / 1e6
}

// maxPrice also keeps out infinity.
const maxPrice = 1e9

func (p *parser) checkRate(t *Translator) {
	if t.Rate == nil {
		return
	}
	where := at("translators", t.Name, "rate")
	prices := []float64{t.Rate.Word, t.Rate.MillionCharacters}
	if t.Rate.CloseWord != nil {
		prices = append(prices, *t.Rate.CloseWord)
	}
	for _, price := range prices {
		if price < 0 || price > maxPrice || math.IsNaN(price) {
			p.refuse(where, `%v is not a price; write it as in "rate: {word: 0.12, currency: EUR}"`, price)
		}
	}
	for _, name := range sortedKeys(p.s.Translators) {
		if other := p.s.Translators[name].Rate; other != nil && other.Currency != t.Rate.Currency {
			p.refuse(where, "this rate is in %q, and that of %s in %q; give all rates in one currency, so that they add up", t.Rate.Currency, name, other.Currency)
			return
		}
	}
}
