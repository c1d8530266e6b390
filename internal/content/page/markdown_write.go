package page

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/lazy"
)

// markdown writes t, escaping what usually needs it or, if thorough, all that might.
func (f form) markdown(t Text, eol string, thorough bool) string {
	if t.isBare() {
		return escaping{form: f, thorough: thorough, lineStart: true}.escape(t.parts[0].words)
	}
	t = t.chooseDelimiters(thorough)
	spelled := make([]string, len(t.parts))
	links := 0
	for i, p := range t.parts {
		switch {
		case p.role == words:
			e := escaping{form: f, thorough: thorough, inLink: links > 0, lineStart: i == 0 || t.parts[i-1].endsLine()}
			e.afterCode, e.beforeCode = !e.lineStart, i+1 < len(t.parts)
			e.quotes = t.titleQuotes(i)
			spelled[i] = e.escape(p.words)
		case p.role == opens && p.code.isBracketed():
			links++
		case p.role == closes && p.code.isBracketed():
			links--
		}
	}
	t.encodeFlankingLetters(spelled)
	t = t.mapCodes(func(c *Code) Code {
		code := *c
		if code.Kind == BreakCode {
			code.Open = strings.ReplaceAll(code.Open, "\n", "\n"+f.prefix)
		}
		return code
	})
	return t.write(eol, func(i int, inTag bool) string {
		if inTag {
			return strings.ReplaceAll(escapeHTML(t.parts[i].words, true), "|", "&#124;")
		}
		return spelled[i]
	})
}

// escaping describes the surroundings of a run of words.
type escaping struct {
	form
	thorough, inLink, lineStart, afterCode, beforeCode bool

	quotes string // that would end it, if it is a link's title
}

var blockOpening = lazy.Regexp(`^(?:\d{1,9}[.)](?: |$)|#{1,6}(?: |$)|[-+:](?: |$)|[-=:| ]+$|>|::|///|!!!|\?\?\?)`)

func (e escaping) escape(s string) string {
	var b strings.Builder
	marker := -1
	if e.lineStart && strings.ContainsRune("0123456789#-+:=| >/!?", firstRune(s)) && blockOpening().MatchString(s) {
		marker = strings.IndexFunc(s, func(c rune) bool { return c < '0' || c > '9' })
	}
	if e.lineStart && e.mdx && moduleLine().MatchString(s) {
		b.WriteString(asEntity(rune(s[0])))
		s = s[1:]
	}
	written := 0
	for i := range len(s) {
		if s[i:] == "~" && e.beforeCode { // even escaped, it would spoil a ~~ after it
			return b.String() + s[written:i] + asEntity('~')
		}
		if i == marker || isPunct(s[i]) && (e.needsBackslash(s, i) || strings.IndexByte(e.quotes, s[i]) >= 0) {
			b.WriteString(s[written:i] + `\`)
			written = i
		}
	}
	return b.String() + s[written:]
}

func (e escaping) needsBackslash(s string, i int) bool {
	before, after := s[:i], s[i+1:]
	atCode := after == "" && e.beforeCode
	switch s[i] {
	case '\\', '*', '`', '{', '~':
		return true
	case '_':
		return !isWordRune(lastRune(before)) || !isWordRune(firstRune(after))
	case '[':
		return e.thorough || e.inLink || before == "" && e.afterCode || strings.HasPrefix(after, "^")
	case ']':
		return e.thorough || e.inLink || atCode || after != "" && strings.IndexByte("([:", after[0]) >= 0
	case '<':
		return e.thorough || e.mdx || !strings.HasPrefix(after, " ")
	case '&':
		return entityLength(s[i:]) > 0
	case '|':
		return e.thorough || e.cell
	case '}':
		return e.thorough || e.mdx
	case '%':
		return strings.HasSuffix(before, "{") || strings.HasSuffix(before, "<")
	case '?':
		return strings.HasSuffix(before, "<")
	case '+', '=', '@', '$':
		return e.thorough
	case '!':
		return atCode
	case '(':
		return e.thorough && before == "" && e.afterCode
	case '#':
		return e.thorough || strings.HasSuffix(before, " ") && strings.Trim(after, "#") == ""
	case ':':
		return strings.HasPrefix(after, "//") || e.thorough
	case '.':
		return strings.HasSuffix(before, "www")
	}
	return false
}

func firstRune(s string) rune {
	c, _ := utf8.DecodeRuneInString(cmp.Or(s, " "))
	return c
}

func lastRune(s string) rune {
	c, _ := utf8.DecodeLastRuneInString(cmp.Or(s, " "))
	return c
}

func asEntity(c rune) string { return fmt.Sprintf("&#%d;", c) }
