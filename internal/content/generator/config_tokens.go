package generator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// scriptTokens are a script's words, strings and signs.
type scriptTokens struct {
	name, src string
	tokens    []string // a string keeps its quotes
	offsets   []int
	fault     error // the first
}

var (
	scriptToken = lazy.Regexp(`^(?s:\s+|//[^\r\n]*|/\*.*?(?:\*/|$)|"(?:[^"\\\n]|\\\r\n|\\.)*"?|'(?:[^'\\\n]|\\\r\n|\\.)*'?|` +
		`[\pL\pN_$]+|\.\.\.|=>|\|\||\?\?|<{7}|.)`)
	scriptRegexp = lazy.Regexp(`^/(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*/?`)

	beforeRegexp = strings.Fields("( , = : [ ! & | || ? ?? { ; => + return case typeof")
	closers      = map[string]string{"{": "}", "[": "]", "(": ")"}
)

func tokenize(name, src string) *scriptTokens {
	s, last := &scriptTokens{name: name, src: src}, ";"
	for at := 0; at < len(src); {
		token := nextToken(src[at:], last, 0)
		if !isScriptSpace(token) {
			s.tokens, s.offsets, last = append(s.tokens, token), append(s.offsets, at), token
		}
		at += len(token)
	}
	s.checkClosed()
	return s
}

func isScriptSpace(token string) bool {
	return strings.TrimSpace(token) == "" || strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*")
}

// nextToken returns the token that src starts with. depth counts the templates around it.
func nextToken(src, last string, depth int) string {
	switch token := scriptToken().FindString(src); {
	case token == "/" && slices.Contains(beforeRegexp, last):
		return scriptRegexp().FindString(src)
	case token == "`":
		return src[:measureTemplate(src, depth)]
	default:
		return token
	}
}

// measureTemplate returns the length of the template that src starts with, whose ${…} may hold others.
func measureTemplate(src string, depth int) int {
	for at := 1; at < len(src); {
		switch {
		case src[at] == '`':
			return at + 1
		case src[at] == '\\':
			at += 2
		case strings.HasPrefix(src[at:], "${") && depth < maxDepth:
			at += 2
			for open, last := 1, "{"; open > 0 && at < len(src); {
				token := nextToken(src[at:], last, depth+1)
				at += len(token)
				switch token {
				case "{":
					open++
				case "}":
					open--
				}
				if !isScriptSpace(token) {
					last = token
				}
			}
		default:
			at++
		}
	}
	return len(src)
}

// checkClosed refuses a script whose quotes or brackets do not pair up, or that has git's conflict markers.
func (s *scriptTokens) checkClosed() {
	var open []int
	for i, token := range s.tokens {
		switch {
		case token == "<<<<<<<":
			s.refuse(i, "the file has git's conflict markers; resolve the conflict")
		case strings.ContainsAny(token[:1], "\"'`") && !strings.HasSuffix(token[1:], token[:1]):
			s.refuse(i, "this string is never closed; end it with "+token[:1])
		case closers[token] != "":
			open = append(open, i)
		case !strings.ContainsAny(token[:1], "}])"):
		case len(open) == 0 || closers[s.tokens[open[len(open)-1]]] != token:
			s.refuse(i, "this "+token+" does not fit the bracket before it; check the brackets")
		default:
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		last := open[len(open)-1]
		s.refuse(last, "this "+s.tokens[last]+" is never closed; add its "+closers[s.tokens[last]])
	}
}

// refuse records a fault at a token, unless one is known already.
func (s *scriptTokens) refuse(token int, text string) {
	if s.fault == nil {
		s.fault = fmt.Errorf("%s:%d: %s", s.name, 1+strings.Count(s.src[:s.offsets[token]], "\n"), text)
	}
}
