// Package script runs the ECMAScript that models bring: rules, choosers and
// small steps. A script sees a page's properties and an instance's metadata,
// and has no files, no network, and little time and memory. The package must
// not know where any of these come from.
package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/signoff/signoff/engine"
)

// An Env is all that a script can see.
type Env struct {
	Page       string            // its path, with a leading slash
	Properties map[string]string // the page's; keys count in any letter case
	Metadata   map[string]string
	Initiator  string
	Args       map[string]string // the step's
	// Changes, if not nil, receives what a script that succeeds has put in the
	// metadata, with "" for what it has removed.
	Changes map[string]string
}

// Rule evaluates a script that defines check(), as AEM's do, or a bare
// expression such as `page.region == "de"`.
func Rule(src string, env Env) (bool, error) {
	found, err := run(request{asRule, src, env})
	return found.Verdict, err
}

// Choose returns the people and groups that a script names: by the result of
// getParticipant(), or by task.setCurrentAssignee.
func Choose(src string, env Env) ([]string, error) {
	found, err := run(request{asChooser, src, env})
	return engine.List(found.Names), err
}

// Run runs a script for what it puts in the metadata.
func Run(src string, env Env) error {
	_, err := run(request{asStep, src, env})
	return err
}

// Compile finds the faults in a rule that can be found with no page at hand.
func Compile(src string) error {
	s, err := parse(src)
	if err != nil {
		return err
	}
	_, err = run(request{compileOnly, src, Env{}})
	if err != nil || s.expression == nil {
		return err
	}
	if err := findMistake(s.expression); err != nil {
		return err
	}
	if _, err := Rule(src, Env{}); err != nil && strings.Contains(err.Error(), "ReferenceError") {
		return fmt.Errorf("%w; use page.NAME, metadata.NAME or initiator, and put text in quotes", err)
	}
	return nil
}

// A purpose is what a script is run for.
type purpose int

const (
	compileOnly purpose = iota
	asRule
	asChooser
	asStep
)

// A request is one run of a script.
type request struct {
	Purpose purpose
	Source  string
	Env     Env
}

// A result is what a script that succeeded has found and changed.
type result struct {
	Verdict bool   // a rule's
	Names   string // a chooser's
	Changes map[string]string
}

// run evaluates a plain comparison in this process, and any other script in the worker.
func run(r request) (result, error) {
	s, err := parse(r.Source)
	if err != nil {
		return result{}, err
	}
	where := evaluateInWorker
	if onlyCompares(s.expression) {
		where = evaluate
	}
	found, err := where(r)
	if err != nil {
		return result{}, err
	}
	if r.Env.Changes != nil {
		maps.Copy(r.Env.Changes, found.Changes)
	}
	return found, nil
}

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
