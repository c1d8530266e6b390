// Package script runs the ECMAScript that models bring: rules, choosers and
// small steps. A script sees a page's properties and an instance's metadata,
// and has no files, no network and little time. The package must not know
// where any of these come from.
package script

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"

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
	return run(src, env, func(vm *goja.Runtime, last goja.Value) (bool, error) {
		verdict, err := call(vm, "check", last)
		if err != nil {
			return false, err
		}
		if goja.IsUndefined(verdict) && vm.Get("check") == nil {
			return false, errors.New("the rule has no result; write an expression, or a function check()")
		}
		// Properties and metadata are text, in which "false" must not be true.
		return verdict.ToBoolean() && !strings.EqualFold(verdict.String(), "false"), nil
	})
}

// Choose returns the people and groups that a script names: by the result of
// getParticipant(), or by task.setCurrentAssignee.
func Choose(src string, env Env) ([]string, error) {
	return run(src, env, func(vm *goja.Runtime, last goja.Value) ([]string, error) {
		if task := vm.Get("task"); task != nil {
			last = task.ToObject(vm).Get("assignee")
		}
		names, err := call(vm, "getParticipant", last)
		if err != nil || names == nil || !names.ToBoolean() {
			return nil, err
		}
		return engine.List(names.String()), nil
	})
}

// Run runs a script for what it puts in the metadata.
func Run(src string, env Env) error {
	_, err := run(src, env, func(*goja.Runtime, goja.Value) (bool, error) { return true, nil })
	return err
}

// Compile finds the faults in a rule that can be found with no page at hand.
func Compile(src string) error {
	p, err := compile(src)
	if err != nil || p.expression == nil {
		return err
	}
	if err := slip(p.expression); err != nil {
		return err
	}
	if _, err := Rule(src, Env{}); err != nil && strings.Contains(err.Error(), "ReferenceError") {
		return fmt.Errorf("%w; use page.NAME, metadata.NAME or initiator, and put text in quotes", err)
	}
	return nil
}

// call calls a global function, or returns otherwise if there is none.
func call(vm *goja.Runtime, name string, otherwise goja.Value) (goja.Value, error) {
	if fn, ok := goja.AssertFunction(vm.Get(name)); ok {
		return fn(goja.Undefined())
	}
	return otherwise, nil
}
