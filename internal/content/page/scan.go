package page

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A dialect is how a run of text spells its characters.
type dialect uint8

const (
	plainText dialect = iota
	htmlText
	markdownText
)

func (d dialect) decode(s string) string {
	switch d {
	case htmlText:
		return html.UnescapeString(s)
	case markdownText:
		return decodeMarkdown(s)
	}
	return s
}

// scan adds a run of text, making codes of what is opaque in every format:
// template tags, placeholders and bare addresses. If found is not nil, it is called
// with each code and its offset.
func (b *builder) scan(s string, d dialect, found func(offset int, c Code)) {
	from := 0
	for i := 0; i < len(s); i++ {
		if d == markdownText && s[i] == '\\' && i+1 < len(s) && isPunct(s[i+1]) {
			i++
			continue
		}
		if s[i] != '{' && s[i] != '<' && s[i] != 'h' && s[i] != 'w' {
			continue
		}
		c, n := opaqueAt(s, i)
		if n == 0 {
			continue
		}
		b.words(d.decode(s[from:i]))
		if found != nil {
			found(i, c)
		}
		c.Open = strings.ReplaceAll(c.Open, "\r\n", "\n")
		b.alone(c)
		from = i + n
		i = from - 1
	}
	b.words(d.decode(s[from:]))
}

func opaqueAt(s string, i int) (Code, int) {
	switch s[i] {
	case '{', '<':
		if n := templateTag(s[i:]); n > 0 {
			return Code{Kind: ShortcodeCode, Open: s[i : i+n]}.withURL(), n
		}
		if n := placeholderLength(s[i:]); n > 0 {
			return Code{Kind: PlaceholderCode, Open: s[i : i+n]}, n
		}
	case 'h', 'w':
		if n := addressLength(s[i:]); n > 0 && (i == 0 || !isAlnum(s[i-1])) {
			return Code{Kind: AddressCode, Open: s[i : i+n], URL: s[i : i+n]}, n
		}
	}
	return Code{}, 0
}

// placeholder matches {name}, {0}, {price, number} and attribute lists such as {: .wide} and {width=50%}.
var placeholder = lazy.Regexp(`^\{(?:[\w$][\w.$-]*(?:[,:][^{}\n]{0,60})?| ?(?:[:#.]|[\w-]+=)[^{}\n]+)\}`)

const maxPlaceholder = 200

func placeholderLength(s string) int {
	if !strings.HasPrefix(s, "{") {
		return 0
	}
	s = s[:min(len(s), maxPlaceholder)]
	return len(placeholder().FindString(s[:strings.IndexByte(s, '}')+1]))
}

// addressLength measures the bare address that s starts with. Letters beyond
// ASCII belong to it only as a whole piece of its path, since scripts without
// spaces run straight on from an address.
func addressLength(s string) int {
	start := 0
	for _, scheme := range [...]string{"https://", "http://", "www."} {
		if strings.HasPrefix(s, scheme) {
			start = len(scheme)
		}
	}
	if start == 0 {
		return 0
	}
	end, depth, last := start, 0, rune(0)
	for i, c := range s[start:] {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		foreign := c >= utf8.RuneSelf && (isWordRune(c) || unicode.IsMark(c)) && (last >= utf8.RuneSelf || strings.ContainsRune("/=#_-", last))
		if !foreign && (c <= ' ' || c >= 0x7f || depth < 0 || strings.ContainsRune("<>\"`\\[]{}|*", c)) {
			break
		}
		last = c
		if !strings.ContainsRune(".,:;!?'_~(&", c) {
			end = start + i + utf8.RuneLen(c)
		}
	}
	if end == start {
		return 0
	}
	if amp := strings.LastIndexByte(s[:end], '&'); amp > start && entityLength(s[amp:]) == end-amp+1 {
		return amp
	}
	return end
}

func isAddress(s string) bool { return s != "" && addressLength(s) == len(s) }

var entity = lazy.Regexp(`^&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});`)

func entityLength(s string) int { return len(entity().FindString(s[:min(len(s), 34)])) }

// decodeEntities decodes only entities that end in a semicolon, so that
// "?a=1&copy=2" stays as it is.
func decodeEntities(s string) string { return decode(s, "&") }

func decodeMarkdown(s string) string { return decode(s, `&\`) }

func decode(s, triggers string) string {
	i := strings.IndexAny(s, triggers)
	if i < 0 {
		return s
	}
	var b strings.Builder
	for ; i >= 0; i = strings.IndexAny(s, triggers) {
		b.WriteString(s[:i])
		s = s[i:]
		text, n := s[:1], 1
		if s[0] == '\\' && len(s) > 1 && isPunct(s[1]) {
			text, n = s[1:2], 2
		} else if size := entityLength(s); size > 0 {
			// A longer result is a prefix such as "&not" taken out of an unknown name.
			if decoded := html.UnescapeString(s[:size]); decoded == ";" || !strings.HasSuffix(decoded, ";") {
				text, n = decoded, size
			}
		}
		b.WriteString(text)
		s = s[n:]
	}
	return b.String() + s
}

func isPunct(c byte) bool { return c > ' ' && c < 0x7f && !isAlnum(c) }

func isAlnum(c byte) bool { return '0' <= c && c <= '9' || isLetter(c) }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
