package page

import (
	"strings"
)

// maxTag bounds the search for the end of a tag, so that a page full of
// openings is still read in linear time.
const maxTag = 16 << 10

// templateTag measures the Hugo shortcode, the Liquid or Jinja tag, or the
// server's code that s starts with.
func templateTag[S string | []byte](s S) int {
	switch {
	case len(s) < 4:
		return 0
	case s[0] == '<' && (s[1] == '%' || s[1] == '?' && (s[2] == '=' || len(s) > 5 && string(s[2:5]) == "php")):
		return codeLength(s, '>')
	case s[0] == '{' && s[1] == '#' && (isSpace(s[2]) || s[2] == '-'):
		return codeLength(s, '}')
	case s[0] != '{' || s[1] != '{' && s[1] != '%':
		return 0
	}
	closer := "}}"
	switch {
	case s[1] == '%':
		closer = "%}"
	case s[2] == '<':
		closer = ">}}"
	case s[2] == '%':
		closer = "%}}"
	}
	output := closer == "}}" // {{ name }} is also how prose and code spell other things
	for i := 2; i+len(closer) <= min(len(s), maxTag); i++ {
		switch c := s[i]; {
		case c == closer[0] && string(s[i:i+len(closer)]) == closer:
			return i + len(closer)
		case c == '{' && s[i+1] == s[1] && (len(closer) == 2 || s[i+2] == s[2]):
			return 0
		case output && (c == '`' || c == '\n'):
			return 0
		case c == '\n' && endsParagraph(s[i+1:]):
			return 0
		}
	}
	return 0
}

// codeLength measures <?php … ?>, <% … %> or {# … #}, which may hold blank lines.
// One with a backtick is two pieces of Markdown code, each showing a delimiter.
func codeLength[S string | []byte](s S, last byte) int {
	for i := 2; i+2 <= min(len(s), maxTag) && s[i] != '`'; i++ {
		switch {
		case s[i] == s[1] && s[i+1] == last:
			return i + 2
		case s[i] == s[0] && s[i+1] == s[1]:
			return 0
		}
	}
	return 0
}

// isStatement reports whether a template tag steers the template, and prints nothing itself.
func isStatement(tag string) bool {
	return len(tag) > 2 && strings.Contains("%?#", tag[1:2]) && tag[2] != '='
}

// endsParagraph reports whether s starts with a blank line or a code fence.
func endsParagraph[S string | []byte](s S) bool {
	for len(s) > 0 && s[0] != '\n' && isSpace(s[0]) {
		s = s[1:]
	}
	return len(s) == 0 || s[0] == '\n' || len(s) > 2 && (string(s[:3]) == "```" || string(s[:3]) == "~~~")
}

func hasTemplate(s string) bool {
	return strings.Contains(s, "{{") || strings.Contains(s, "{%") || strings.Contains(s, "<%") || strings.Contains(s, "<?")
}
