package generator

import (
	"slices"
	"strings"
	"unicode"
)

// A script is a config in JavaScript or TypeScript. It is never run: only its
// literals are read, and the constants that hold them.
type script struct {
	*scriptTokens
	at        int
	constants map[string]*setting
	copied    int // the keys and items that spreads have copied
}

// parseScript returns the object that a script exports. Where a function makes
// that, it is the object with the most keys that the script returns or names.
// The error is for what no script could mean, as in one that is half saved.
func parseScript(name, src string) (*setting, error) {
	s := &script{scriptTokens: tokenize(name, src), constants: map[string]*setting{}}
	var exported, fullest *setting
	hasExport := false
	for s.peek() != "" {
		var value *setting
		switch word := s.next(); {
		case word == "const" || word == "let" || word == "var":
			name := s.next()
			for s.peek() != "" && s.peek() != ";" && s.next() != "=" { // a type may come between
				continue
			}
			value = s.operand(0)
			s.constants[name] = value
		case !hasExport && (word == "export" && s.accept("default") || word == "exports" && s.accept("=")):
			start := s.at
			exported, hasExport = s.operand(0), true
			if exported.names() == nil { // look inside the function
				s.at = start
			}
		case word == "return" || word == "=>" && s.peek() == "(":
			value = s.operand(0)
		}
		if len(value.names()) > len(fullest.names()) {
			fullest = value
		}
	}
	if exported.names() != nil || exported != nil && exported.call == "" && exported.items != nil {
		return exported, s.fault
	}
	return fullest, s.fault
}

func (s *script) peek() string {
	if s.at >= len(s.tokens) {
		return ""
	}
	return s.tokens[s.at]
}

func (s *script) next() string {
	token := s.peek()
	s.at++
	return token
}

func (s *script) accept(token string) bool {
	if s.peek() != token {
		return false
	}
	s.at++
	return true
}

// value reads up to the comma or bracket that ends an expression. Of
// "process.env.BASE || '/docs/'" it returns the default.
func (s *script) value(depth int) *setting {
	value := s.operand(depth)
	for s.accept("||") || s.accept("??") {
		if fallback := s.operand(depth); value == nil {
			value = fallback
		}
	}
	from := s.peek()
	if value != nil && value.call == "" && isScriptWord(from) && s.at+1 < len(s.tokens) && s.tokens[s.at+1] == ":" {
		s.refuse(s.at, "a comma is missing before "+from+"; add it")
	}
	if s.skip() && from != "as" && from != "satisfies" {
		return nil
	}
	return value
}

// skip goes to the end of an expression, and reports whether there was any of it left.
func (s *script) skip() bool {
	start, open := s.at, 0
	for ; s.peek() != ""; s.at++ {
		switch s.peek() {
		case "{", "[", "(":
			open++
		case "}", "]", ")":
			open--
		}
		if open < 0 || open == 0 && s.peek() == "," {
			break
		}
	}
	return s.at > start
}

// maxDepth is how deep a script is read.
const maxDepth = 32

func (s *script) operand(depth int) *setting {
	token := s.peek()
	switch {
	case token == "" || depth > maxDepth:
		return nil
	case s.accept("{"):
		return s.object(depth + 1)
	case s.accept("["):
		return &setting{items: s.items(depth + 1)}
	case s.accept("("):
		return (&setting{call: "(", items: s.items(depth + 1)}).unwrap()
	case strings.ContainsAny(token[:1], "\"'`"):
		s.at++
		if token[0] == '`' && strings.Contains(token, "${") {
			return nil
		}
		return &setting{text: unquoteScript(token)}
	case token == "async" || token == "function" || !isScriptWord(token):
		return nil
	}
	s.at++
	if token == "true" || token == "false" {
		return &setting{text: token}
	}
	value := s.constants[token]
	for s.accept(".") {
		token = s.next()
		value = value.get(token)
	}
	if s.accept("(") {
		return &setting{call: token, items: s.items(depth + 1)}
	}
	return value
}

func (s *setting) unwrap() *setting {
	if len(s.items) != 1 {
		return nil
	}
	return s.items[0]
}

func isScriptWord(token string) bool {
	return strings.IndexFunc(token, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' }) == 0
}

func unquoteScript(token string) string {
	if !strings.ContainsAny(token[:1], "\"'`") {
		return token
	}
	return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(strings.TrimSuffix(token[1:], token[:1]))
}

// closes goes past the comma or the bracket after an entry, and reports whether the list is at its end.
func (s *script) closes() bool {
	s.accept(",")
	if !slices.Contains([]string{"}", "]", ")", ""}, s.peek()) {
		return false
	}
	s.at++
	return true
}

// maxCopied keeps spreads of spreads from growing without bound.
const maxCopied = 100_000

func (s *script) spread(depth int) *setting {
	value := s.value(depth)
	s.copied += len(value.names()) + len(value.list())
	if s.copied > maxCopied {
		return nil
	}
	return value
}

func (s *script) items(depth int) (items []*setting) {
	for !s.closes() {
		if s.accept("...") {
			items = append(items, s.spread(depth).list()...)
		} else {
			items = append(items, s.value(depth))
		}
	}
	return items
}

func (s *script) object(depth int) *setting {
	object := &setting{}
	for !s.closes() {
		key := s.peek()
		switch {
		case s.accept("..."):
			object.merge(s.spread(depth))
		case s.at+1 < len(s.tokens) && s.tokens[s.at+1] == ":":
			s.at += 2
			object.set(unquoteScript(key), s.value(depth))
		case isScriptWord(key): // short for "key: key", or a method
			object.set(key, s.value(depth))
		default:
			s.skip()
		}
	}
	return object
}
