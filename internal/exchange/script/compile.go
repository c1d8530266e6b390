package script

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"
	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	maxSize = 64 << 10
	cached  = 512
)

// A source is a script that has been parsed.
type source struct {
	expression ast.Expression // if that is all there is
	// compile must be called in the worker unless the script only compares,
	// since compiling works out constants such as 9n ** 9999999999n.
	compile func() (*goja.Program, error)
}

var sources, _ = lru.New[string, source](cached) // fails only for a size below 1

func parse(src string) (source, error) {
	s, ok := sources.Get(src)
	if ok {
		return s, nil
	}
	if len(src) > maxSize {
		return s, fmt.Errorf("the script is larger than the limit of %d KiB", maxSize>>10)
	}
	// A source map comment would make the parser read a file.
	tree, err := parser.ParseFile(nil, "", src, 0, parser.WithDisableSourceMaps)
	if faults, ok := errors.AsType[parser.ErrorList](err); ok && len(faults) > 0 {
		at := faults[0].File.Position(faults[0].Offset)
		return s, fmt.Errorf("syntax error at line %d, column %d of the script: %s", at.Line, at.Column, faults[0].Message)
	}
	if err != nil {
		return s, err
	}
	if len(tree.Body) == 1 {
		if statement, ok := tree.Body[0].(*ast.ExpressionStatement); ok {
			s.expression = statement.Expression
		}
	}
	s.compile = sync.OnceValues(func() (*goja.Program, error) { return goja.CompileAST(tree, false) })
	sources.Add(src, s)
	return s, nil
}

// onlyCompares reports whether an expression does nothing but read and compare
// values. It then needs no more time or memory than its text does.
func onlyCompares(e ast.Expression) bool {
	switch e := e.(type) {
	case *ast.Identifier, *ast.StringLiteral, *ast.BooleanLiteral, *ast.NullLiteral, *ast.NumberLiteral:
		return true
	case *ast.DotExpression:
		return onlyCompares(e.Left)
	case *ast.UnaryExpression:
		return e.Operator == token.NOT && onlyCompares(e.Operand)
	case *ast.BinaryExpression:
		allowed := e.Comparison || e.Operator == token.LOGICAL_AND || e.Operator == token.LOGICAL_OR
		return allowed && onlyCompares(e.Left) && onlyCompares(e.Right)
	}
	return false
}

// findMistake finds what is valid in an expression, but would silently route every page one way.
func findMistake(e ast.Expression) error {
	switch e := e.(type) {
	case *ast.AssignExpression:
		return errors.New(`the expression assigns with "="; compare with "=="`)
	case *ast.UnaryExpression:
		return findMistake(e.Operand)
	case *ast.BinaryExpression:
		_, value := e.Left.(*ast.DotExpression)
		if literal, ok := e.Right.(*ast.BooleanLiteral); ok && value && e.Comparison {
			return fmt.Errorf("properties and metadata are text; write %q, in quotes", literal.Literal)
		}
		return cmp.Or(findMistake(e.Left), findMistake(e.Right))
	}
	return nil
}
