package page

import (
	"regexp"
	"strings"
)

// fieldMarkup matches the markup that people put in a value. A site may show a
// value as it is or render it, so nothing in it is decoded or escaped, and only
// what is unmistakably markup becomes a code.
var fieldMarkup = regexp.MustCompile(`^(?:` + strings.Join([]string{
	"\n\\s*(?:```(?s:.*?)```|(?:(?:[-*+]|\\d{1,3}[.)]|#{1,6}|>) +)*)",
	"`[^`\n]+`",
	`</?[a-zA-Z0-9][\w.:-]*(?:\s[^<>]*=[^<>]*|\s*/?)>`,
	`!?\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]\((?:[^\s(){}]|\([^\s()]*\)|\{[^\n()]*\})+(?: "[^"\n]*")?\)`,
	`\*\*[^\s*](?:[^*\n]*[^\s*])?\*\*`,
	`%(?:\d\$(?:[sd@]|l+[du]|(?:\.\d)?f)|\(\w+\)[sd]|\{\w+\}|@|(?:[sd]|l+[du]|\.\df|0\dd)\b)`,
	`\$t\([^()\n]+\)|\$[A-Z][A-Z\d_]*\$|@(?:\.[a-z]+)?:\w+(?:\.\w+)*`,
	`&(?:#\d+|#x[\da-fA-F]+|[a-zA-Z]{2,8});`,
}, "|") + `)`)

var leadingMarker = regexp.MustCompile(`^(?:[-*+]|1[.)]|#{1,6}|>) +`)

const choice = `\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,\s*(?:offset:\d+\s*)?=?\w+\s*\{`

// An ICU message, such as {n, plural, one {# day} other {# days}}, has prose
// between pieces of syntax. The one group passes over a placeholder's braces.
var (
	choiceOpening = regexp.MustCompile(choice)
	choiceSyntax  = regexp.MustCompile(choice + `|(\{[^{}]*\})|\}\s*=?\w+\s*\{|\}\s*\}|#`)
)

// fieldText reads a value as prose.
func fieldText(value string) Text {
	var b builder
	value = strings.TrimSpace(value)
	if marker := leadingMarker.FindString(value); marker != "" && strings.Contains(value, "\n") {
		b.alone(Code{Kind: BreakCode, Open: marker})
		value = value[len(marker):]
	}
	if strings.Contains(value, "{") && choiceOpening.MatchString(value) {
		at := 0
		for _, m := range choiceSyntax.FindAllStringSubmatchIndex(value, -1) {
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

func (b *builder) field(s string) {
	from := 0
	for i := 0; i < len(s); i++ {
		if _, n := opaqueAt(s, i); n > 0 {
			i += n - 1
			continue
		}
		if strings.IndexByte("\n`<![*%&$@", s[i]) < 0 {
			continue
		}
		markup := fieldMarkup.FindString(s[i:min(len(s), i+maxTag)])
		if markup == "" {
			continue
		}
		b.scan(s[from:i], plainText, nil)
		b.fieldCode(markup)
		from = i + len(markup)
		i = from - 1
	}
	b.scan(s[from:], plainText, nil)
}

func (b *builder) fieldCode(markup string) {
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
