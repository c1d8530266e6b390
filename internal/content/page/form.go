package page

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/gettext"
)

// A syntax is the way that a segment is written in its file.
type syntax uint8

const (
	markdownProse syntax = iota
	htmlProse

	// The rest hold a value.
	htmlAttribute
	componentAttribute // written alike, but the component may render what it holds
	scriptString       // in a JSX expression
	boundString        // in the expression that a Vue attribute holds
	hugoString
	liquidString
	fenceTitle
	doubleQuoted // JSON, TOML and YAML agree on the escapes that are needed
	yamlPlain
	yamlPlainInFlow
	yamlSingleQuoted
	yamlLiteral
	yamlFolded
	tomlLiteral
	tomlMultiline
	tomlMultilineLiteral
	headerValue // one line, with no quotes or escapes
	gettextString
	nodeValue // of an AEM page; see [form.inFile] for its escapes
)

// A form is what must be known to write a segment in its place.
type form struct {
	syntax syntax
	prefix string // what its further lines start with; for some TOML, what follows the quotes; for gettext, as wide as its keyword
	value  string // a value as it reads, with the white space around it
	look   look   // for a param, what it must look like to be read as prose again
	mdx    bool
	cell   bool
	ascii  bool // a JSON file that escapes everything else

	inNode bool // it is in a property of an AEM page, at place
	place  docview.Place

	isMessage bool // see [Page.IsMessage]
	keyStart  int  // where a message's entry starts
}

func (f form) holdsValue() bool { return f.syntax >= htmlAttribute }

func (f form) holdsParam() bool { return f.holdsValue() && f.syntax <= fenceTitle }

// quote writes a value in the style of the one that it replaces, or in double
// quotes where that style cannot hold it.
func (f form) quote(text, eol string) string {
	if f.syntax == yamlLiteral || f.syntax == yamlFolded {
		return yamlBlock(text, f.prefix, eol, f.syntax == yamlFolded)
	}
	if old := strings.TrimSpace(f.value); old != "" {
		lead, trail, _ := strings.Cut(f.value, old)
		text = lead + text + trail
	}
	lines := strings.ReplaceAll(text, "\n", "")
	switch {
	case f.syntax == headerValue:
		return oneLine(text)
	case f.syntax == nodeValue:
		return text
	case f.syntax == gettextString:
		return gettext.Quote(text, len(f.prefix), eol)
	case f.holdsParam():
		return f.quoteParam(text, eol)
	case (f.syntax == yamlPlain || f.syntax == yamlPlainInFlow) && isPlainYAML(text, f.syntax == yamlPlainInFlow):
		return text
	case f.syntax == yamlSingleQuoted && !needsEscapes(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case f.syntax == tomlLiteral && !needsEscapes(text) && !strings.Contains(text, "'"):
		return "'" + text + "'"
	case f.syntax == tomlMultilineLiteral && !needsEscapes(lines) && !strings.Contains(text+"'", "''"):
		return "'''" + strings.ReplaceAll(f.prefix+text, "\n", eol) + "'''"
	case f.syntax == tomlMultiline || f.syntax == tomlMultilineLiteral:
		return `"""` + strings.ReplaceAll(f.prefix+escapeString(text, true), "\n", eol) + `"""`
	case f.ascii:
		return `"` + asciiOnly(escapeString(text, false)) + `"`
	}
	return `"` + escapeString(text, false) + `"`
}

func needsEscapes(s string) bool { return strings.ContainsFunc(s, needsEscape) }

func needsEscape(c rune) bool {
	return unicode.IsControl(c) || c == 0x2028 || c == 0x2029 || c == 0xfeff || c == 0xfffe || c == 0xffff
}

func escapeString(s string, multiline bool) string {
	var b strings.Builder
	for _, c := range s {
		switch {
		case c == '"' || c == '\\':
			b.WriteString(`\` + string(c))
		case c == '\n' && !multiline:
			b.WriteString(`\n`)
		case c != '\n' && needsEscape(c):
			fmt.Fprintf(&b, `\u%04x`, c)
		default:
			b.WriteRune(c)
		}
	}
	return b.String()
}

func asciiOnly(s string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(s)) {
		if unit < utf8.RuneSelf {
			b.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// write returns the codes as they are spelled and the words as escape spells
// part i, which may be inside a tag, as an image's alt text is.
func (t Text) write(newline string, escape func(i int, inTag bool) string) string {
	var b strings.Builder
	inTag := false
	for i, p := range t.parts {
		switch p.role {
		case words:
			b.WriteString(escape(i, inTag))
		case closes:
			b.WriteString(strings.ReplaceAll(p.code.Close, "\n", newline))
			inTag = false
		default:
			b.WriteString(strings.ReplaceAll(p.code.Open, "\n", newline))
			inTag = inTag || p.role == opens && p.code.Kind == ImageCode && p.code.isTag()
		}
	}
	return b.String()
}

var attributeEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "{{", "&#123;&#123;", "{%", "&#123;%")

var htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "{", "&#123;", "://", "&#58;//", "www.", "www&#46;")

func escapeHTML(s string, inTag bool) string {
	s = htmlEscaper.Replace(s)
	if inTag {
		return quoteEscaper.Replace(s)
	}
	return s
}
