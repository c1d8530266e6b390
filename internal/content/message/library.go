package message

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A Library is what reads a file's messages, as far as that decides how words must be escaped.
type Library int

// The libraries.
const (
	Lenient Library = iota // any for which a brace, a bar or an apostrophe alone is a word
	Braces                 // one with {name}, which may be either of the next two
	ICU
	Vue
)

var (
	icuMark = lazy.Regexp(`(?:^|[^{])\{\s*` + icuName + `\s*,\s*(?:plural|select|selectordinal|number|date|time)\s*[,}]|'[{}]'`)
	vueMark = lazy.Regexp(`@(?:\.\w+)?:[\w({]|(?:^|[^{'])\{ *'[^'\n]+' *\}`)
)

// Detect tells a file's library from its values.
func Detect(values []string) Library {
	library := Lenient
	for _, value := range values {
		if !strings.ContainsAny(value, "{@") {
			continue
		}
		hasBraces := slices.ContainsFunc(Variables(value), func(v Variable) bool { return isVueName(v.Name) })
		switch pipes := parsePipes(value, Lenient); {
		case icuMark().MatchString(value):
			return ICU
		case vueMark().MatchString(value), hasBraces && pipes != nil && pipes.Kind == VuePipes:
			library = Vue
		case hasBraces && pipes == nil:
			library = max(library, Braces)
		}
	}
	return library
}

// A Style is how the words of one sentence are escaped.
type Style struct {
	library  Library
	source   string
	inPlural bool // # is the number
	inPipes  bool // | parts forms
	isHTML   bool

	doublesQuotes, doublesPercent bool
}

var (
	htmlKey      = lazy.Regexp(`[._]html(?:\.(?:zero|one|two|few|many|other))?$`)
	doubledQuote = lazy.Regexp(`\pL''|''\{`)
)

// Style returns the style of a sentence of the message under a key.
func (l Library) Style(key string, s Sentence) Style {
	st := Style{library: l, source: s.Text, isHTML: htmlKey().MatchString(key)}
	for _, f := range s.Forms {
		switch f.choice.Kind {
		case Plural, Select:
			st.library, st.inPlural = ICU, st.inPlural || f.choice.Kind == Plural
		case VuePipes:
			st.library = Vue
		case PHPPipes:
			st.inPipes = true
		}
	}
	st.doublesQuotes = (st.library == ICU || st.library == Braces) && doubledQuote().MatchString(s.Text)
	st.doublesPercent = strings.Contains(s.Text, "%%") && !strings.Contains(s.Text, "%count%") || isPrintf(s.Text) && !hasLonePercent(s.Text)
	return st
}

// ForPrintf returns the style for a message that is known to be a format for printf.
func (st Style) ForPrintf() Style {
	st.doublesPercent = !hasLonePercent(st.source)
	return st
}

var printfName = lazy.Regexp(`^%(?:\d+\$|\()`)

func isPrintf(text string) bool {
	return slices.ContainsFunc(Variables(text), func(v Variable) bool { return printfName().MatchString(v.Name) })
}

func hasLonePercent(text string) bool {
	return strings.Contains(strings.ReplaceAll(withoutVariables(text), "%%", ""), "%")
}

// Decode returns words as a reader sees them.
func (st Style) Decode(words string) string {
	if st.doublesQuotes {
		words = strings.ReplaceAll(words, "''", "'")
	}
	if st.doublesPercent {
		words = strings.ReplaceAll(words, "%%", "%")
	}
	return words
}

var (
	icuSigns    = lazy.Regexp(`[{}]+`)
	pluralSigns = lazy.Regexp(`[{}#]+`)
	vueSigns    = lazy.Regexp(`[{}@|]`)
	htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;")
)

// Encode escapes a translator's words. next is the code that follows them, if
// any. It refuses a sign that the source lacks and that has no sure escape.
func (st Style) Encode(words, next string) (string, error) {
	words = st.Decode(words) // a person may have escaped them already
	if st.doublesPercent {
		words = strings.ReplaceAll(words, "%", "%%")
	}
	if st.isHTML {
		words = htmlEscaper.Replace(words)
	}
	if st.inPipes && strings.Contains(strings.ReplaceAll(words, "||", ""), "|") {
		return "", errors.New("the translation has a |, which would start another plural form")
	}
	switch st.library {
	case Lenient:
		if strings.Contains(words, "{{") && !st.hasBare("{") {
			return "", errors.New("the translation has a {{, which the site may read as the start of a variable")
		}
	case ICU:
		return st.encodeICU(words, next), nil
	case Vue:
		return vueSigns().ReplaceAllStringFunc(words, func(sign string) string {
			if st.hasBare(sign) { // an older vue-i18n, or a plural that was not recognised
				return sign
			}
			return "{'" + sign + "'}"
		}), nil
	case Braces:
		for _, sign := range vueSigns().FindAllString(words, -1) {
			if !st.hasBare(sign) {
				return "", fmt.Errorf("the translation has a %s, which the site may read as part of the message's syntax", sign)
			}
		}
		if st.doublesQuotes {
			return strings.ReplaceAll(words, "'", "''"), nil
		}
		// ICU wants two apostrophes here and the others one, but all take a curved one.
		if rest, ok := strings.CutSuffix(words, "'"); ok && st.wouldQuote(next) {
			return rest + "’", nil
		}
	}
	return words, nil
}

func (st Style) hasBare(sign string) bool {
	sc := NewScanner(st.source)
	for i := 0; i < len(st.source); i++ {
		n := sc.Measure(st.source, i)
		if n == 0 && st.source[i] == sign[0] {
			return true
		}
		i += max(n-1, 0)
	}
	return false
}

// wouldQuote reports whether an apostrophe would make a code literal that the source does not.
func (st Style) wouldQuote(code string) bool {
	return code != "" && strings.ContainsAny(code[:1], "{<'") && !strings.HasPrefix(code, "{{") && !strings.Contains(st.source, "'"+code)
}

var quoteBeforeSign = lazy.Regexp(`'(['<>|])`)

func (st Style) encodeICU(words, next string) string {
	signs := icuSigns
	if st.inPlural {
		signs = pluralSigns
	}
	if st.doublesQuotes || signs().MatchString(words) || quoteBeforeSign().MatchString(words) {
		return signs().ReplaceAllString(strings.ReplaceAll(words, "'", "''"), "'$0'")
	}
	// At the end of a form, the next thing is its closing brace.
	if strings.HasSuffix(words, "'") && (next == "" && !strings.HasSuffix(st.source, "'") || st.wouldQuote(next)) {
		return words + "'"
	}
	return words
}

// Separate returns a code and the words after it, changed where the words would be read as part of the code.
func (st Style) Separate(code, words string) (string, string) {
	switch {
	case words == "" || words[0] == ' ' || strings.Contains(st.source, code+words[:1]):
	case code[0] == '@' && linkToken().MatchString(code) && !strings.ContainsAny(code, "({"):
		// The key of a linked message runs on to the next space.
		modifier, key, _ := strings.Cut(code, ":")
		return modifier + ":{'" + key + "'}", words
	case code[0] == ':' && isWordByte(words[0]), len(code) == 2 && code[0] == '$' && isDigit(words[0]):
		return code, " " + words
	}
	return code, words
}
