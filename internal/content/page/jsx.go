package page

import (
	"bytes"

	"github.com/signoff/signoff/internal/text/lazy"
)

var jsxName = lazy.Regexp(`^</?(?:>|[a-zA-Z][\w.-]*(?:[\s>]|/>))`)

// jsxLength measures the JSX tag or the expression that s starts with.
func jsxLength(s []byte) int {
	if len(s) > 0 && s[0] == '{' {
		return expressionLength(s)
	}
	if bytes.HasPrefix(s, []byte("<!--")) {
		if end := bytes.Index(s, []byte("-->")); end >= 0 {
			return end + len("-->")
		}
	}
	i := len(jsxName().Find(s[:min(len(s), 100)]))
	for i--; i > 0 && i < len(s); i++ {
		switch c := s[i]; c {
		case '>':
			return i + 1
		case '<':
			return 0
		case '{':
			n := expressionLength(s[i:])
			if n == 0 {
				return 0
			}
			i += n - 1
		case '"', '\'':
			n := bytes.IndexByte(s[i+1:], c)
			if n < 0 {
				return 0
			}
			i += n + 1
		}
	}
	return 0
}

var closers = [256]byte{'{': '}', '(': ')', '[': ']'}

// expressionLength measures the JavaScript in brackets of any kind that s starts with.
func expressionLength[S string | []byte](s S) int {
	if len(s) == 0 {
		return 0
	}
	depth, closer := 0, closers[s[0]]
	for i := 0; i < len(s); i++ {
		switch c := s[i]; c {
		case s[0]:
			depth++
			if depth > maxDepth {
				return 0
			}
		case closer:
			depth--
			if depth == 0 {
				return i + 1
			}
		case '/':
			if i+1 < len(s) && s[i+1] == '*' {
				for i += 3; i < len(s) && (s[i-1] != '*' || s[i] != '/'); {
					i++
				}
			}
		case '"', '\'', '`':
			// A quote that its line does not close is an apostrophe in JSX text.
			for j := i + 1; j < len(s) && (s[j] != '\n' || c == '`') && !isAlnum(s[i-1]); j++ {
				if s[j] == '\\' {
					j++
				} else if s[j] == c {
					i = j
					break
				}
			}
		}
	}
	return 0
}
