package script

import (
	"errors"
	"fmt"
	"sync"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	maxSize = 64 << 10
	cached  = 512
)

type program struct {
	*goja.Program
	expression ast.Expression // if that is all there is
}

// goja cannot interrupt a backtracking match, and has no setting of its own for it.
func init() { regexp2.DefaultMatchTimeout = 2 * timeLimit }

var programs = sync.OnceValue(func() *lru.Cache[string, program] {
	cache, _ := lru.New[string, program](cached) // fails only for a size below 1
	return cache
})

func compile(src string) (program, error) {
	p, ok := programs().Get(src)
	if ok {
		return p, nil
	}
	if len(src) > maxSize {
		return p, fmt.Errorf("the script is larger than the limit of %d KiB", maxSize>>10)
	}
	// A source map comment would make the parser read a file.
	tree, err := parser.ParseFile(nil, "", src, 0, parser.WithDisableSourceMaps)
	if faults, ok := errors.AsType[parser.ErrorList](err); ok && len(faults) > 0 {
		at := faults[0].File.Position(faults[0].Offset)
		return p, fmt.Errorf("syntax error at line %d, column %d of the script: %s", at.Line, at.Column, faults[0].Message)
	}
	if err != nil {
		return p, err
	}
	if len(tree.Body) == 1 {
		if statement, ok := tree.Body[0].(*ast.ExpressionStatement); ok {
			p.expression = statement.Expression
		}
	}
	if p.Program, err = goja.CompileAST(tree, false); err != nil {
		return p, err
	}
	programs().Add(src, p)
	return p, nil
}

// slip finds what is valid in an expression, but would silently route every page one way.
func slip(e ast.Expression) error {
	switch e := e.(type) {
	case *ast.AssignExpression:
		return errors.New(`the expression assigns with "="; compare with "=="`)
	case *ast.UnaryExpression:
		return slip(e.Operand)
	case *ast.BinaryExpression:
		_, value := e.Left.(*ast.DotExpression)
		if literal, ok := e.Right.(*ast.BooleanLiteral); ok && value && e.Comparison {
			return fmt.Errorf("properties and metadata are text; write %q, in quotes", literal.Literal)
		}
		if err := slip(e.Left); err != nil {
			return err
		}
		return slip(e.Right)
	}
	return nil
}
