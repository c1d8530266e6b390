package check

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A locale is what the checks need to know of a language tag.
type locale struct {
	base    string // "pt" for pt-BR
	script  string // ISO 15924, such as "Latn" or "Jpan"; "" if it is unknown
	decimal rune   // the decimal mark that goes with the digits 0 to 9
}

func newLocale(tag language.Tag) locale {
	l := locale{decimal: '.'}
	if tag == language.Und {
		return l
	}
	base, _ := tag.Base()
	l.base = base.String()
	if l.base == "nb" || l.base == "nn" {
		l.base = "no"
	}
	if script, confidence := tag.Script(); confidence != language.No {
		l.script = script.String()
	}
	if strings.Contains(message.NewPrinter(tag).Sprint(1.5), ",") {
		l.decimal = ','
	}
	return l
}
