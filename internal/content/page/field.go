package page

import (
	"strings"

	"github.com/signoff/signoff/internal/content/message"
	"github.com/signoff/signoff/internal/text/lazy"
)

// fieldMarkup matches the markup that people put in a value. A site may show a
// value as it is or render it, so nothing in it is decoded or escaped, and only
// what is unmistakably markup becomes a code.
var fieldMarkup = lazy.Regexp(`^(?:` + strings.Join([]string{
	"\n\\s*(?:```(?s:.*?)```|(?:(?:[-*+]|\\d{1,3}[.)]|#{1,6}|>) +)*)",
	"`[^`\n]+`",
	`</?[a-zA-Z0-9][\w.:-]*(?:\s[^<>]*=[^<>]*|\s*/?)>`,
	`!?\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]\((?:[^\s(){}]|\([^\s()]*\)|\{[^\n()]*\})+(?: "[^"\n]*")?\)`,
	`\*\*[^\s*](?:[^*\n]*[^\s*])?\*\*`,
	`%(?:\d\$(?:[sd@]|l+[du]|(?:\.\d)?f)|\(\w+\)[sd]|\{\w+\}|@|(?:[sd]|l+[du]|\.\df|0\dd)\b)`,
	`\$t\([^()\n]+\)|\$[A-Z][A-Z\d_]*\$|@(?:\.[a-z]+)?:\w+(?:\.\w+)*`,
	`&(?:#\d+|#x[\da-fA-F]+|[a-zA-Z]{2,8});`,
}, "|") + `)`)

var leadingMarker = lazy.Regexp(`^(?:[-*+]|1[.)]|#{1,6}|>) +`)

const choice = `\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,\s*(?:offset:\d+\s*)?=?\w+\s*\{`

// An ICU message, such as {n, plural, one {# day} other {# days}}, has prose
// between pieces of syntax. The one group passes over a placeholder's braces.
var (
	choiceOpening = lazy.Regexp(choice)
	choiceSyntax  = lazy.Regexp(choice + `|(\{[^{}]*\})|\}\s*=?\w+\s*\{|\}\s*\}|#`)
)

// A fieldReader reads a value.
type fieldReader struct {
	builder
	syntax *message.Scanner // nil unless the value is a message
}

// fieldText reads a value as prose.
func fieldText(value string) Text { return new(fieldReader).read(value) }

// messageText is fieldText for a value in a page of keys and values, where the
// message libraries' variables are codes too.
func messageText(value string) Text {
	return (&fieldReader{syntax: new(message.NewScanner(value))}).read(value)
}

// valueText reads a value that is translated, and notes in its form whether it is a message.
func (r *reader) valueText(v *value, at valuePath) Text {
	switch {
	case !r.countSigns(v.start, v.text):
		return Text{}
	case r.page.catalog == nil:
		return fieldText(v.text)
	case v.item && strings.HasSuffix(at.keys, "date.order"): // Rails makes symbols of year, month and day
		return Text{}
	}
	v.form.isMessage, v.form.keyStart = true, v.keyStart
	return messageText(v.text)
}

func (b *fieldReader) read(value string) Text {
	value = strings.TrimSpace(value)
	if marker := leadingMarker().FindString(value); marker != "" && strings.Contains(value, "\n") {
		b.alone(Code{Kind: BreakCode, Open: marker})
		value = value[len(marker):]
	}
	if strings.Contains(value, "{") && choiceOpening().MatchString(value) {
		at := 0
		for _, m := range choiceSyntax().FindAllStringSubmatchIndex(value, -1) {
			if m[2] >= 0 {
				continue
			}
			b.field(value[at:m[0]])
			code := Code{Kind: ChoiceCode, Open: value[m[0]:m[1]]}
			at = m[1]
			if code.Open == "#" {
				code.Kind = PlaceholderCode
			}
			b.alone(code)
		}
		value = value[at:]
	}
	b.field(value)
	return pairTags(b.text())
}

func (b *fieldReader) field(s string) {
	from := 0
	for i := 0; i < len(s); i++ {
		_, opaque := opaqueAt(s, i)
		variable := 0
		if b.syntax != nil {
			variable = b.syntax.Measure(s, i)
		}
		switch {
		case variable > opaque:
			b.scan(s[from:i], plainText, nil)
			b.alone(Code{Kind: PlaceholderCode, Open: s[i : i+variable]})
			from = i + variable
			i = from - 1
		case opaque > 0:
			i += opaque - 1
		case b.syntax != nil && strings.HasPrefix(s[i:], "%%"):
			i++
		case strings.IndexByte("\n`<![*%&$@", s[i]) >= 0:
			if markup := fieldMarkup().FindString(s[i:min(len(s), i+maxTag)]); markup != "" {
				b.scan(s[from:i], plainText, nil)
				b.fieldCode(markup)
				from = i + len(markup)
				i = from - 1
			}
		}
	}
	b.scan(s[from:], plainText, nil)
}

func (b *fieldReader) fieldCode(markup string) {
	switch markup[0] {
	case '\n':
		b.alone(Code{Kind: BreakCode, Open: markup})
	case '`':
		b.alone(Code{Kind: LiteralCode, Open: markup})
	case '<':
		b.tag(parseTag(markup))
	case '%', '&', '$', '@':
		b.alone(Code{Kind: PlaceholderCode, Open: markup})
	case '*':
		b.pair(Code{Kind: BoldCode, Open: "**", Close: "**"}, func() { b.field(markup[2 : len(markup)-2]) })
	default:
		open, end := strings.IndexByte(markup, '[')+1, labelEnd(markup)
		code := Code{Kind: LinkCode, Open: markup[:open], Close: markup[end:]}
		if markup[0] == '!' {
			code.Kind = ImageCode
		}
		if strings.TrimSpace(markup[open:end]) == "" {
			b.alone(Code{Kind: code.Kind, Open: markup}.withURL())
		} else {
			b.pair(code.withURL(), func() { b.field(markup[open:end]) })
		}
	}
}

// labelEnd finds the bracket that closes a link's words.
func labelEnd(link string) int {
	depth := 0
	return strings.IndexFunc(link, func(c rune) bool {
		switch c {
		case '[':
			depth++
		case ']':
			depth--
		}
		return c == ']' && depth == 0
	})
}

// fieldValue writes prose as a value.
func fieldValue(t Text) string {
	return t.write("\n", func(i int, inTag bool) string {
		if inTag {
			return quoteEscaper.Replace(t.parts[i].words)
		}
		return t.parts[i].words
	})
}

var quoteEscaper = strings.NewReplacer(`"`, "&quot;", "'", "&#39;")
