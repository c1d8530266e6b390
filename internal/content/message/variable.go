package message

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// maxToken bounds the search for the end of a variable, so that a value is read in linear time.
const maxToken = 400

const (
	printfFlags = `(?:\d{1,2}\$|\[\d\])?[-+0#]?(?:\d{1,2}|\*)?(?:\.\d{1,2})?(?:hh|h|ll|l|z)?`
	messageKey  = `[\w$-]+(?:[./][\w$-]+)*`
)

func anchored(alternatives ...string) lazy.Pattern {
	return lazy.Regexp(`^(?:` + strings.Join(alternatives, "|") + `)`)
}

var (
	braceToken = anchored(
		`\{\{\{[^{}\n]+\}\}\}`, `\{\{[^{}\n]+\}\}`, // Handlebars; i18next and Go
		`\{ *'(?:[^'\\\n]|\\.)*' *\}`, // a literal of vue-i18n
		`\{#[^{}\s]+\}`, `\{\s*`+icuName+`\s*(?:[,:!][^{}\n]*)?\}`, `\{\}`)
	quotedToken = anchored(`'[{}<>#|]+'`, `'\{[^{}'\n]*\}'`)
	dollarToken = anchored(`\$t\((?:[^()\n]|\([^()\n]*\))+\)`, `\$\{[^{}\n]+\}`, `\$[A-Za-z]\w+\$`)
	linkToken   = anchored(`@(?:\.\w+)?:(?:\([^()\s]+\)|\{[^{}\n]+\}|` + messageKey + `)`)
	colonToken  = anchored(`:[A-Za-z_]\w*:?`)
	// namedToken is unmistakable even after a digit, where most percent signs are prose.
	namedToken  = anchored(`%\{[\w|]+\}`, `%(?:<\w+>|\(\w+\))`+printfFlags+`[a-zA-Z]`, `%\d{1,2}\$`+printfFlags+`[a-zA-Z@]`, `%#@\w+@`, `%@`)
	symfonyName = anchored(`%[A-Za-z_][\w.]*\w%`)
	printfToken = anchored(`%`+printfFlags+`[sdifuxXvqg]\b`, `%`+printfFlags+`[sdf]`)
	dateToken   = anchored(`%[-_0^#:]{0,2}\d?[EO]?[a-zA-Z]`)

	// dateMark is a directive of strftime that printf lacks, or the %n of a Rails number format.
	dateMark = lazy.Regexp(`(?:^|[^\d%])%[-_0^]?[aAbBeFHIjklmMnpPSTyYzZ](?:$|[^a-zA-Z\d])`)
	symbol   = lazy.Regexp(`^:[A-Za-z_]\w*(?:\.\w+)*$`)
	// datePattern is a whole date format of Unicode, Moment or Go.
	datePattern = lazy.Regexp(`^(?:(?:y{2,4}|Y{2,4}|M{1,4}|Do|D{1,2}|d{1,4}|E{1,4}|[Hhms]{1,2}|[aAzZ])(?:[ ,./:-]+|$)){2,}$|` +
		`^(?:(?:Jan|January|Mon|Monday|2006|0?[1-6]|_2|15|PM|MST)(?:[ ,./:-]+|$)){2,}$`)
	datePatternMark = lazy.Regexp(`yy|YY|MM|mm|2006`)

	numbered = lazy.Regexp(`\$\d+(?:[.,]\d+|[a-zA-Z])?`)
	price    = lazy.Regexp(`(?i)\b(?:only|just|save|under|over|costs?|pay|worth) \$\d\b|\$\d(?:/| (?:an?|per|off|each|[mb]illion)\b)`)
)

// A Scanner finds the libraries' syntax in one value. Some of it can be told from prose only by the value as a whole.
type Scanner struct {
	isDate    bool // it is a format for strftime
	isOpaque  bool // all of it is syntax: a Ruby symbol, or a date's pattern
	isNumbers bool // $1 and $2 are variables, and no prices
}

// NewScanner returns the scanner for a value and its parts.
func NewScanner(value string) Scanner {
	value = strings.TrimSpace(value)
	return Scanner{
		isDate:    strings.Contains(value, "%") && dateMark().MatchString(value),
		isOpaque:  len(value) < maxToken && (symbol().MatchString(value) || datePatternMark().MatchString(value) && datePattern().MatchString(value)),
		isNumbers: strings.Contains(value, "$1") && countsFromOne(numbered().FindAllString(value, -1)) && !price().MatchString(value),
	}
}

// countsFromOne reports whether amounts are $1, $2 and so on, with none left out.
func countsFromOne(amounts []string) bool {
	slices.Sort(amounts)
	for i, amount := range slices.Compact(amounts) {
		if amount != fmt.Sprint("$", i+1) {
			return false
		}
	}
	return true
}

// Measure returns the length of the variable, link or escape at s[i], or 0.
func (sc Scanner) Measure(s string, i int) int {
	rest := s[i:min(len(s), i+maxToken)]
	before := byte(' ')
	if i > 0 {
		before = s[i-1]
	}
	if sc.isOpaque && i == 0 {
		return len(s)
	}
	switch s[i] {
	case '{':
		return len(braceToken().FindString(rest))
	case '\'':
		if n := len(quotedToken().FindString(rest)); before != '\'' && (!isWordByte(before) || n == len("'{'")) {
			return n
		}
	case '\\':
		if len(rest) > 1 && strings.Contains("{}@|", rest[1:2]) {
			return 2
		}
	case '$':
		if sc.isNumbers && len(rest) > 1 && isDigit(rest[1]) {
			return 2
		}
		return len(dollarToken().FindString(rest))
	case '@':
		return len(linkToken().FindString(rest))
	case ':':
		if !isWordByte(before) && !strings.ContainsRune(":/)]}>*", rune(before)) {
			return len(colonToken().FindString(rest))
		}
	case '%':
		return sc.measurePercent(rest, s[max(0, i-maxToken):i])
	}
	return 0
}

func (sc Scanner) measurePercent(s, before string) int {
	// The second sign of %% starts nothing, unless the first ends a %name%.
	if signs := len(before) - len(strings.TrimRight(before, "%")); signs%2 == 1 && !symfonyName().MatchString(s) {
		return 0
	}
	if n := len(namedToken().FindString(s)); n > 0 {
		return n
	}
	switch {
	case sc.isDate:
		return len(dateToken().FindString(s))
	case before != "" && isDigit(before[len(before)-1]):
		return 0
	}
	if name := symfonyName().FindString(s); len(name) > len("%ds%") || name == "%id%" {
		return len(name)
	}
	return len(printfToken().FindString(s))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// A Variable is something in a message that its library fills in.
type Variable struct {
	Written string
	// Name is the same for the spellings of one variable: {{ x }} and {{x}},
	// # and {n, number}, %1$s and a first %s.
	Name string

	token string
	end   int
}

// Variables returns those of a value, in order.
func Variables(value string) []Variable { return NewScanner(value).variables(value) }

func (sc Scanner) variables(value string) (found []Variable) {
	position := 0
	for i := 0; i < len(value) && !sc.isOpaque; i++ {
		written := value[i : i+sc.Measure(value, i)]
		if written == "" {
			continue
		}
		i += len(written) - 1
		name := nameOf(written)
		switch {
		case sc.isDate && written[0] == '%' && !namedToken().MatchString(written):
			continue // each language has its own way to write a date
		case IsUnnumbered(written):
			position++
			name = fmt.Sprintf("%c%d$%s", written[0], position, written[1:])
		}
		if name != "" {
			found = append(found, Variable{Written(written), name, written, i + 1})
		}
	}
	return found
}

var unnumbered = lazy.Regexp(`^(?:%[-+0#]?[\d*.]*[hlz]*[sdifuxXvqg@]|\{\})$`)

// IsUnnumbered reports whether a variable takes its value by its place among the others, as %s does.
func IsUnnumbered(written string) bool { return unnumbered().MatchString(written) }

var (
	braceParts = lazy.Regexp(`^(\$?\{+)[-#\x{e000}\s]*([^\s,:!{}]*)\s*(?:,\s*(\w+))?`)
	currency   = lazy.Regexp(`currency[/(](?:currency: *)?\w+`)
	goField    = lazy.Regexp(`(?:^|[\s({-])(\$\w*)?(\.[\w.]*)`)
	goControl  = lazy.Regexp(`^\{\{-?\s*(if|else|end|range|with|/\*)(?:\s|-?\}\})`)
	linkSigns  = lazy.Regexp(`^@(?:\.\w+)?:|[(){}' ]`)
	goPosition = lazy.Regexp(`^%\[(\d)\]`)
	railsName  = lazy.Regexp(`^%<(\w+)>.*`)
)

// nameOf returns the name of what a token stands for, or "" for an escape.
func nameOf(token string) string {
	switch {
	case token[0] == '\'' && len(token) > len("'{}'") && token[1] == '{' && token[2] != '{':
		return nameOf(token[1 : len(token)-1])
	case token[0] == '\'' || token[0] == '\\' || strings.HasPrefix(strings.TrimLeft(token, "{ "), "'") || goControl().MatchString(token):
		return ""
	case token[0] == '@':
		return "@:" + linkSigns().ReplaceAllString(token, "")
	case token[0] == ':':
		return strings.ToLower(strings.TrimSuffix(token, ":")) // Laravel's :Name is :name, with a capital
	case token[0] == '%':
		return railsName().ReplaceAllString(goPosition().ReplaceAllString(token, "%$1$$"), "%{$1}")
	case strings.HasPrefix(token, "$t("):
		key, _, _ := strings.Cut(strings.TrimSuffix(token, ")"), ",")
		return strings.TrimSpace(key) + ")"
	}
	parts := braceParts().FindStringSubmatch(token)
	if parts == nil {
		return token
	}
	open, name, format := parts[1], parts[2], parts[3]
	if field := goField().FindStringSubmatch(token); field != nil && open == "{{" {
		name = field[1] + field[2]
	}
	if format != "" && format != "number" {
		name += ", " + format
	}
	if unit := currency().FindString(strings.ReplaceAll(token, " ", "")); unit != "" {
		name += ", " + unit
	}
	return open + name + strings.Repeat("}", strings.Count(open, "{"))
}
