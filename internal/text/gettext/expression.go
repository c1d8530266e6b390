package gettext

import (
	"slices"
	"strconv"

	"github.com/signoff/signoff/internal/text/lazy"
)

// An expression is the part of C that Plural-Forms may use, compiled.
type expression func(n int) int

var token = lazy.Regexp(`\d+|&&|\|\||[<>=!]=|\S`)

// operators are the binary ones, the loosest first.
var operators = [][]string{{"||"}, {"&&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"+", "-"}, {"*", "/", "%"}}

// A compiler reads tokens from the front. After a fault it has none left.
type compiler struct {
	tokens []string
	failed bool
}

func compile(text string) (expression, bool) {
	c := &compiler{tokens: token().FindAllString(text, -1)}
	e := c.conditional()
	return e, !c.failed && len(c.tokens) == 0
}

func (c *compiler) take(choices ...string) string {
	if len(c.tokens) == 0 || !slices.Contains(choices, c.tokens[0]) {
		return ""
	}
	taken := c.tokens[0]
	c.tokens = c.tokens[1:]
	return taken
}

func (c *compiler) expect(text string) {
	if c.take(text) == "" {
		c.tokens, c.failed = nil, true
	}
}

func (c *compiler) conditional() expression {
	test := c.binary(0)
	if c.take("?") == "" {
		return test
	}
	yes := c.conditional()
	c.expect(":")
	no := c.conditional()
	return func(n int) int {
		if test(n) != 0 {
			return yes(n)
		}
		return no(n)
	}
}

func (c *compiler) binary(level int) expression {
	if level == len(operators) {
		return c.operand()
	}
	e := c.binary(level + 1)
	for {
		operator := c.take(operators[level]...)
		if operator == "" {
			return e
		}
		left, right := e, c.binary(level+1)
		e = func(n int) int { return apply(operator, left(n), right(n)) }
	}
}

func (c *compiler) operand() expression {
	switch c.take("!", "(", "n") {
	case "!":
		inner := c.operand()
		return func(n int) int { return truth(inner(n) == 0) }
	case "(":
		inner := c.conditional()
		c.expect(")")
		return inner
	case "n":
		return func(n int) int { return n }
	}
	number := 0
	if len(c.tokens) > 0 {
		number, _ = strconv.Atoi(c.tokens[0])
	}
	c.expect(strconv.Itoa(number))
	return func(int) int { return number }
}

func apply(operator string, a, b int) int {
	switch operator {
	case "||":
		return truth(a != 0 || b != 0)
	case "&&":
		return truth(a != 0 && b != 0)
	case "==":
		return truth(a == b)
	case "!=":
		return truth(a != b)
	case "<":
		return truth(a < b)
	case ">":
		return truth(a > b)
	case "<=":
		return truth(a <= b)
	case ">=":
		return truth(a >= b)
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / max(b, 1)
	}
	return a % max(b, 1)
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}
