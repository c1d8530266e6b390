package page

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// escapedLength measures the quoted string that s starts with, in which a backslash escapes anything.
func escapedLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return i + 1
		}
	}
	return 0
}

// hugoStringLength measures a shortcode's parameter. In double quotes it is one
// line, in which only a quote is escaped; in backticks it is anything.
func hugoStringLength(s string) int {
	if s[0] == '`' {
		if end := strings.IndexByte(s[1:], '`'); end >= 0 {
			return end + 2
		}
		return 0
	}
	for i := 1; i < len(s) && s[i] != '\n' && !strings.HasPrefix(s[i:], "\\`"); i++ {
		if s[i] == '"' && s[i-1] != '\\' {
			return i + 1
		}
	}
	return 0
}

// unescape reads what stands between the quotes of a shortcode's or a Liquid tag's parameter.
func (f form) unescape(inside string) string {
	switch escaped := `\` + f.prefix; {
	case f.prefix == "`" || !strings.Contains(inside, escaped):
		return inside
	case f.syntax == hugoString: // once a quote is escaped, Hugo drops every backslash
		return strings.ReplaceAll(inside, `\`, "")
	default:
		return strings.ReplaceAll(inside, escaped, f.prefix)
	}
}

// unquoteScript reads a JavaScript string. It reports false for one that is worked out.
func unquoteScript(quoted string) (value string, plain bool) {
	var b strings.Builder
	for rest := strings.ReplaceAll(quoted[1:len(quoted)-1], "\r\n", "\n"); rest != ""; {
		switch {
		case quoted[0] == '`' && strings.HasPrefix(rest, "${"):
			return "", false
		case rest[0] != '\\':
			b.WriteByte(rest[0])
			rest = rest[1:]
		case isPunct(rest[1]):
			b.WriteByte(rest[1])
			rest = rest[2:]
		default:
			c, _, tail, err := strconv.UnquoteChar(rest, 0)
			if err != nil {
				return "", false
			}
			b.WriteRune(c)
			rest = tail
		}
	}
	return b.String(), true
}

// quoteParam writes the value of a call's parameter.
func (f form) quoteParam(text, eol string) string {
	// A value with a space at its end is prose whatever it looks like, so a
	// translation of one word is still cut as its source is.
	if !f.look.accepts(text) || strings.HasSuffix(text, `\`) {
		text += " "
	}
	quote := f.prefix
	switch f.syntax {
	case htmlAttribute, componentAttribute:
		return quote + f.escapeAttribute(text) + quote
	case scriptString, boundString:
		text = strings.NewReplacer(`\"`, `"`, "${", `$\{`).Replace(escapeString(text, false))
		if f.syntax == boundString {
			text = strings.ReplaceAll(text, `"`, `\u0022`)
		}
		if f.cell {
			text = strings.ReplaceAll(text, "|", `\u007c`)
		}
	case hugoString:
		if !strings.Contains(text, "`") && (quote == "`" || strings.ContainsAny(text, "\\\n")) {
			return "`" + strings.ReplaceAll(text, "\n", eol) + "`"
		}
		quote = `"`
	default:
		if quote == "[" {
			return "[" + text + "]"
		}
		if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
			quote = `"`
		}
	}
	return quote + strings.NewReplacer(quote, `\`+quote, "\n", eol).Replace(text) + quote
}

// escapeAttribute leaves the template tags of a value that had some as they are.
func (f form) escapeAttribute(text string) string {
	escape := func(s string) string {
		s = attributeEscaper.Replace(s)
		if f.cell {
			s = strings.ReplaceAll(s, "|", "&#124;")
		}
		return strings.ReplaceAll(s, f.prefix, quoteEscaper.Replace(f.prefix))
	}
	if !hasTemplate(f.value) {
		return escape(text)
	}
	var b strings.Builder
	from := 0
	for i := 0; i < len(text); i++ {
		if n := templateTag(text[i:]); n > 0 {
			b.WriteString(escape(text[from:i]) + text[i:i+n])
			from, i = i+n, i+n-1
		}
	}
	return b.String() + escape(text[from:])
}

// fit returns t with look-alikes for the marks in its words that the form has no
// escape for. Liquid's quotes are among them, as a template puts a parameter into
// an HTML attribute just as it is.
func (f form) fit(t Text) Text {
	holds := func(marks string) bool { return strings.ContainsAny(fieldValue(t), marks) }
	var others []string
	switch {
	case f.syntax == fenceTitle && f.prefix == "[":
		others = []string{"`", "’", "[", "(", "]", ")"}
	case f.syntax == fenceTitle:
		others = []string{"`", "’"}
	case f.syntax == liquidString:
		if slices.ContainsFunc(t.parts, func(p part) bool { return strings.Contains(p.markup(), `"`) }) {
			others = []string{"'", "’"}
		}
	case f.syntax != hugoString || !holds(`\`) || !holds("`"):
		return t
	}
	parts, replacer := slices.Clone(t.parts), strings.NewReplacer(others...)
	for i, p := range parts {
		parts[i].words = curlQuotes(replacer.Replace(p.words), i == 0)
	}
	return Text{parts}
}

// curlQuotes replaces each straight double quote. atStart says that nothing precedes s.
func curlQuotes(s string, atStart bool) string {
	opens := atStart
	return strings.Map(func(c rune) rune {
		curled := c
		if c == '"' && opens {
			curled = '“'
		} else if c == '"' {
			curled = '”'
		}
		opens = unicode.IsSpace(c) || strings.ContainsRune("([", c)
		return curled
	}, s)
}
